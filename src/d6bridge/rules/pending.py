"""A step that has stopped to wait for someone's dice, as it is stored."""

from typing import Any

from msgspec import Struct

from d6bridge.dice.pool import Pool
from d6bridge.rules.actions import Advance, Throw
from d6bridge.rules.orders import Team
from d6bridge.rules.stations import RollKind, Station


class RollNote(Struct, frozen=True, gc=False):
    """What a roll is for, in more than its name; what its number is made of; and whether real dice ask for it."""

    detail: str = ""
    because: tuple[tuple[str, int], ...] = ()
    by_hand: bool = True
    helps: str = ""  # the leader, if this is a helper's roll
    backers: tuple[str, ...] = ()  # who may spend Character Points on it
    adds_up: bool = False  # what falls short is kept, for the next roll to add to


NO_NOTE = RollNote()
ADDING_UP = RollNote(adds_up=True)


class PointOffer(Struct, frozen=True):
    """A roll has come to `total`. A character could add a die to it, and up to `left` dice one at a time."""

    character: str
    total: int
    left: int


class Request(Struct, frozen=True, omit_defaults=True):
    """A roll that someone at the table is asked to make or, with an `offer`, to spend a Character Point on."""

    ship: str
    station: Station
    what: str
    pool: Pool
    needed: int | None
    detail: str = ""
    because: tuple[tuple[str, int], ...] = ()
    helps: str = ""
    offer: PointOffer | None = None
    adds_up: bool = False
    kind: RollKind | None = None  # stored from format 3 on

    def is_same_roll(self, other: "Request") -> bool:
        keys = ("ship", "station", "pool", "needed", "offer")
        return self.kind in (None, other.kind) and all(getattr(self, key) == getattr(other, key) for key in keys)


class Task(Struct, frozen=True, tag="task", gc=False):
    """A small piece of a step, for one ship or for all: a stage of the turn, or the kind of order to resolve."""

    do: str
    ship: str = ""


class StoredVolley(Struct, frozen=True, tag="volley"):
    """A volley that is aimed, with names in place of its units and batteries."""

    attacker: str
    battery: str
    target: str
    partner: tuple[str, str] | None
    attack: Pool
    damage: Pool
    team: Team | None
    backers: tuple[str, ...]
    rest: dict[str, Any]


class Pending(Struct, frozen=True, omit_defaults=True):
    """The battle holds all that the finished tasks did, so that nothing which has been told is played again.

    The task at the head of the `agenda` starts afresh with each new answer. `asked` are the rolls that its `answers`
    were for, and `stream` and `faces_used` the place reached in the program's dice.
    So many of its events as `events_told` are in the log already.
    """

    step: Advance
    answers: tuple[Throw, ...]
    request: Request
    events_told: int
    agenda: tuple[Task | StoredVolley, ...] = ()
    asked: tuple[Request, ...] = ()
    stream: int | None = None
    faces_used: int = 0
