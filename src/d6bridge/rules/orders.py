"""What a bridge decides for one turn."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from d6bridge.errors import Unreadable, keyword
from d6bridge.rules.schema import Count, Line, Name, Record
from d6bridge.rules.setup.settings import Addition, Settings
from d6bridge.rules.setup.sheets import MAX_GUNS, Arc
from d6bridge.rules.stations import AssistedRoll, Station, System, spoken

if TYPE_CHECKING:
    from d6bridge.rules.crews.ledger import Ledger

MAX_ORDERS = 2000

OrderKind = str
Step = Literal[
    "all turn", "tactics", "power", "shields", "move", "ram", "scans", "signals", "guns", "squadrons", "boarding",
    "jump", "records",
]  # fmt: skip
SLOT_STEPS: tuple[Step, ...] = get_args(Step)[2:-1]  # what a ship does in its slot, in sequence (4.4)

Part = Line  # `hull`, `front shields`, `engines`, or a battery's name
Parts = Annotated[tuple[Part, ...], Meta(max_length=24)]


class Order(Record, frozen=True, cache_hash=True, repr_omit_defaults=True):
    """One decision, which usually costs a Command die. The rule for `do` says which of the other fields it takes.

    A transfer moves one die from each part in `take` to the part in the same place in `give`; with neither it
    returns power to normal.
    """

    by: Station
    do: Name
    to: Station | None = None
    skill: Literal["duty", "command"] = "duty"
    roll: AssistedRoll | None = None
    system: System | None = None
    mode: Name | None = None
    target: Name | None = None
    battery: Part | None = None
    guns: Annotated[int, Meta(ge=1, le=MAX_GUNS)] | None = None
    shots: Annotated[int, Meta(ge=1, le=10_000)] = 1
    ally: Name | None = None
    ally_battery: Part | None = None
    arc: Arc | None = None
    part: Part | None = None
    squadron: Name | None = None
    take: Parts = ()
    give: Parts = ()
    arcs: Annotated[tuple[Arc, ...], Meta(max_length=12)] = ()
    note: Line = ""  # on a bridge by itself, a few words in place of a target, an arc or a part

    def __post_init__(self) -> None:
        if self.do not in ORDER_FORMS:
            force_setattr(self, "do", keyword("order", self.do, ORDER_FORMS))
        rule = self.rule
        if self.mode is not None and self.mode not in rule.modes:
            force_setattr(self, "mode", keyword(f"mode of {self.do}", self.mode, rule.modes))
        for field, meaning in rule.required:
            if getattr(self, field) is None:
                raise Unreadable(f"An order to {self.do} needs `{field}`, {meaning}.")
        if len(self.take) != len(self.give):
            raise Unreadable("A transfer needs as many parts in `give` as in `take`: one pair for each die.")

    @property
    def rule(self) -> "OrderForm":
        return ORDER_FORMS[self.do]

    @property
    def effective_mode(self) -> str:
        """The mode that was given, or else the first that this kind of order has."""
        return self.mode or next(iter(self.rule.modes))

    @property
    def addition(self) -> Addition | None:
        """The one that a table must be playing with, to give this order."""
        return self.rule.addition_for(self.mode or self.roll)

    def __str__(self) -> str:
        if words := self.rule.words:
            return words(self)
        particulars = (self.squadron, self.mode, self.arc, self.part, self.target)
        return " ".join(filter(None, (spoken(self.do), *particulars)))


class OrderForm(Struct, frozen=True, dict=True, eq=False):
    """As much of a kind of order as needs no battle, and so serves an orders file too. `OrderRule` adds the rest.

    `who` are the stations of a bridge that may give it. `check_bridge` sees only the other orders, and may object.
    """

    kind: OrderKind
    title: str
    summary: str
    who: tuple[Station, ...]
    step: Step
    seats: tuple[Station, ...] = ()  # who may give it on a small craft
    modes: dict[str, str] = {}  # with their labels; the first is the default
    required: tuple[tuple[str, str], ...] = ()  # fields without which it cannot even be read, and what they mean
    cost: int = 1  # in Command dice
    actions: Callable[[Order], int] = lambda _: 1  # what it counts as, on a small craft (15.1)
    once: str | None = None  # why a second one in a turn is refused
    delegable: bool = True  # to a first officer in charge of someone in `who`
    check_bridge: Callable[["Ledger", Order], str | None] | None = None
    was_ordered: Callable[["Ledger", Order], bool] | None = None  # so that an uncommanded officer may give it (3.3)
    warnings: Callable[["Ledger"], Iterable[str]] | None = None
    words: Callable[[Order], str] | None = None
    addition: Addition | None = None  # the one that it belongs to
    variants: dict[str, Addition] = {}  # its modes, or the rolls that it assists, that belong to one
    more: dict[Addition, str] = {}  # the rest of its summary, where those are played

    def addition_for(self, variant: str | None) -> Addition | None:
        return self.addition or self.variants.get(variant or "")

    def described(self, settings: Settings) -> str:
        summary = self.summary.format(settings=settings)
        return " ".join([summary, *(words for addition, words in self.more.items() if settings.has(addition))])

    def is_open_to(self, role: Station, charge: Collection[Station]) -> bool:
        """A first officer can also take the actions of the officers in their `charge` (3.5)."""
        return role in self.who or (role == "first_officer" and self.delegable and any(o in self.who for o in charge))


ORDER_FORMS: dict[OrderKind, OrderForm] = {}  # `departments.registry` enters them, as this package is imported

TeamJob = Literal["repair", "plot_jump", "board"]

_JOBS: dict[TeamJob, tuple[Station, str]] = {
    "repair": ("engineering", "repair"),
    "plot_jump": ("pilot", "astrogation"),
    "board": ("captain", "blaster"),
}


class Team(Record, frozen=True):
    """Named characters who man guns of a battery (5.6) or, with no battery, do the `job` together (2.7)."""

    members: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=100)]
    leader: Name | None = None
    battery: Part | None = None
    job: TeamJob = "repair"

    @property
    def station(self) -> Station:
        return "gunnery" if self.battery else _JOBS[self.job][0]

    @property
    def skill(self) -> str:
        return "gunnery" if self.battery else _JOBS[self.job][1]


class Plan(Record, frozen=True, dict=True):
    """All that a ship declares.

    `turn` is in degrees, to the right. `shots` is by weapon name, one if left out and 0 to hold fire. With no
    `repair` named, the free roll goes to the worst damage.
    """

    orders: Annotated[tuple[Order, ...], Meta(max_length=MAX_ORDERS)] = ()
    turn: Annotated[float, Meta(ge=-180, le=180)] = 0
    speed: Annotated[float, Meta(ge=0, le=10_000)] = 0
    target: Name | None = None
    shots: Annotated[dict[Name, Count], Meta(max_length=100)] = {}
    repair: Part | None = None
    teams: Annotated[tuple[Team, ...], Meta(max_length=100)] = ()
    auto_evade: bool = True
    joint_fire: bool = True

    def team_for(self, job: TeamJob) -> Team | None:
        return next((team for team in self.teams if not team.battery and team.job == job), None)


NO_PLAN = Plan()


def switched_off(settings: Settings, order: Order) -> str | None:
    """The objection to an order that belongs to an addition which the table does without."""
    if settings.without and not settings.has(order.addition):
        return f"this table plays without {spoken(str(order.addition))}"
    return None
