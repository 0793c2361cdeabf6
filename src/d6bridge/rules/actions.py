"""Everything that can be done to a battle. `rules.play` applies one."""

from typing import Annotated, Literal

from msgspec import Meta

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Effort, Pool, Wild
from d6bridge.dice.throw import MAX_TOTAL, Roll, read_faces, read_total
from d6bridge.rules.calls import Call
from d6bridge.rules.orders import MAX_ORDERS, Order, Part, Plan
from d6bridge.rules.schema import Coordinate, Count, Degrees, Line, Name, Record
from d6bridge.rules.setup.adventure import MAX_OBJECTIVES, Objective
from d6bridge.rules.setup.attempts import Attempt
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.entries import MAX_SQUADRONS, LoneSquadronEntry, ShipEntry
from d6bridge.rules.setup.people import MAX_PARTY, Character
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import BridgeStation, Station, spoken


class Advance(Record, frozen=True, tag="advance"):
    """Play the next step that needs no decision.

    The step stops to ask the stations in `hands` (ship, station) for their characters' team rolls and, with
    `real_dice`, for every roll; but of a ship's shots in one turn, for only `shots_by_hand` if that is set. With
    `lie_in_wait`, a hidden ship that nobody plays does nothing until it is revealed or told to spring. With
    `offer_points`, it also stops where a Character Point could turn a failed roll of theirs. With
    `boardings_at_table`, no dice are rolled for a boarding that begins: the gamemaster says who wins.
    """

    hands: tuple[tuple[Name, Station], ...] = ()
    real_dice: bool = False
    shots_by_hand: Count | None = None
    lie_in_wait: bool = False
    offer_points: bool = False
    boardings_at_table: bool = False


class Throw(Record, frozen=True, tag="throw"):
    """Answer the roll that is asked for, with real faces, a real total, or neither for the program's dice.

    An offer of a Character Point is turned down unless `point` is set; the faces or total are then the new die's.
    """

    faces: Annotated[tuple[int, ...], Meta(max_length=5000)] | None = None
    total: Annotated[int, Meta(ge=-MAX_TOTAL, le=MAX_TOTAL)] | None = None
    point: bool = False

    def read(self, pool: Pool, wild: Wild) -> Roll | None:
        """The real roll, or None if it is left to the program."""
        if self.faces is not None:
            return read_faces(pool, wild, self.faces)
        return None if self.total is None else read_total(pool, wild, self.total)


class PickSlot(Record, frozen=True, tag="pick_slot"):
    ship: Name
    slot: int


class Declare(Record, frozen=True, tag="declare"):
    ship: Name
    plan: Plan


class Spend(Record, frozen=True, tag="spend"):
    """Set points aside for a named character's own roll: the next, or the next that is called `on`."""

    ship: Name
    character: Name
    effort: Effort
    on: Line | None = None


class Try(Record, frozen=True, tag="try"):
    """A character tries something, at once. The `step` says who is asked for dice and points."""

    ship: Name
    station: Station
    attempt: Attempt
    step: Advance = Advance()


class SetDamage(Record, frozen=True, tag="set_damage"):
    unit: Name
    part: Part
    lost: Annotated[int, Meta(ge=0, le=100_000)]

    def __str__(self) -> str:
        return f"sets the damage to {self.unit}'s {self.part} at {self.lost}"


class Place(Record, frozen=True, tag="place"):
    unit: Name
    x: Coordinate
    y: Coordinate
    heading: Degrees

    def __str__(self) -> str:
        return f"puts {self.unit} at ({self.x:g}, {self.y:g}), heading {self.heading % 360:g}°"


class Disable(Record, frozen=True, tag="disable"):
    ship: Name
    station: Station
    disabled: bool = True

    def __str__(self) -> str:
        return f"{'disables' if self.disabled else 'restores'} {spoken(self.station)} on {self.ship}"


class Modify(Record, frozen=True, tag="modify"):
    """Short for an effect on one station's skill rolls, or on all the ship's, until the turn ends."""

    ship: Name
    code: Code
    station: Station | None = None
    reason: Name = "gamemaster"

    def effect(self, squadrons: tuple[str, ...]) -> Effect:
        ships = (self.ship,) if self.station else (self.ship, *squadrons)
        return Effect(self.reason, self.code, ships=ships, station=self.station, turns=1)

    def __str__(self) -> str:
        whom = f"{spoken(self.station)} on {self.ship}" if self.station else self.ship
        return f"gives {whom} {self.code.signed}: {self.reason}"


class AddEffect(Record, frozen=True, tag="add_effect"):
    effect: Effect

    def __str__(self) -> str:
        return f"rules that {self.effect}"


class EndEffect(Record, frozen=True, tag="end_effect"):
    """Every effect of that name or, with a `ship`, only for it."""

    name: Name
    ship: Name | None = None

    def __str__(self) -> str:
        return f"ends {self.name}" + f" on {self.ship}" * bool(self.ship)


class Hide(Record, frozen=True, tag="hide"):
    ship: Name
    hidden: bool = True

    def __str__(self) -> str:
        return f"{'hides' if self.hidden else 'reveals'} {self.ship}"


class Spring(Record, frozen=True, tag="spring"):
    """A hidden ship stops lying in wait. It appears when it fires."""

    ship: Name

    def __str__(self) -> str:
        return f"tells {self.ship} to spring"


class Withdraw(Record, frozen=True, tag="withdraw"):
    ship: Name
    withdrawn: bool = True

    def __str__(self) -> str:
        return f"rules that {self.ship} is {'withdrawn' if self.withdrawn else 'fighting'}"


class AddUnit(Record, frozen=True, tag="add_unit"):
    """A `ship` or a lone `squadron`, with the classes and characters that it names. It acts from next initiative."""

    ship: ShipEntry | None = None
    squadron: LoneSquadronEntry | None = None
    sheets: Annotated[tuple[Sheet, ...], Meta(max_length=MAX_SQUADRONS + 1)] = ()
    characters: Annotated[tuple[Character, ...], Meta(max_length=2 * MAX_PARTY)] = ()

    def __str__(self) -> str:
        return f"adds {' and '.join(entry.name for entry in (self.ship, self.squadron) if entry)}"


class SetObjectives(Record, frozen=True, tag="set_objectives"):
    """All of them, in place of those there were. What ships have done towards one that stays is kept."""

    objectives: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()

    def __str__(self) -> str:
        return "changes the objectives"


class RuleBoarding(Record, frozen=True, tag="rule_boarding"):
    """Take the fight aboard `ship` away from the dice to play it at the table, hand it back, or say who won."""

    ship: Name
    outcome: Literal["at_table", "by_dice", "boarders", "defenders"]

    def __str__(self) -> str:
        ruled = {"at_table": "is played at the table", "by_dice": "goes back to the dice"}
        return f"rules that the fight aboard {self.ship} {ruled.get(self.outcome, f'is won by the {self.outcome}')}"


class PlayOn(Record, frozen=True, tag="play_on"):
    """Go on past the end, until the gamemaster calls a result or sets new objectives."""

    def __str__(self) -> str:
        return "plays on"


class End(Record, frozen=True, tag="end"):
    winner: Name | None = None


class GiveOrders(Record, frozen=True, tag="give_orders"):
    """On a bridge by itself, as are the next four. These take the place of all that the station had ordered."""

    ship: Name
    station: Station
    orders: Annotated[tuple[Order, ...], Meta(max_length=MAX_ORDERS)] = ()


class RepeatOrders(Record, frozen=True, tag="repeat_orders"):
    """Last turn's, on one ship or on all, and by some stations or by all."""

    ship: Name | None = None
    stations: tuple[Station, ...] = ()


class SetCall(Record, frozen=True, tag="set_call"):
    ship: Name
    station: Station
    call: Call | None = None


class MakeRoll(Record, frozen=True, tag="make_roll"):
    """Roll a station's call. The `step` says who is asked for dice and points."""

    ship: Name
    station: Station
    step: Advance = Advance()


class AddBridge(Record, frozen=True, tag="add_bridge"):
    entry: ShipEntry
    sheet: Sheet
    characters: tuple[Character, ...] = ()
    squadrons: Count = 0
    group_commanders: Count = 0
    disabled: tuple[Station, ...] = ()


class SetOfficer(Record, frozen=True, tag="set_officer"):
    """What is left out stays as it is. An empty `character` leaves the station to a nameless officer."""

    ship: Name
    station: BridgeStation
    command: Code | None = None
    character: Line | None = None


Preparation = GiveOrders | RepeatOrders | SetCall | AddBridge  # none of them waits for a roll that is being made
Override = (
    SetDamage | Place | Disable | Modify | Hide | Spring | Withdraw | End
    | AddUnit | SetObjectives | RuleBoarding | PlayOn | AddEffect | EndEffect
)  # fmt: skip
Action = Advance | Throw | PickSlot | Declare | Spend | Try | Override | Preparation | MakeRoll | SetOfficer
