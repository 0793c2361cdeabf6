"""What a bridge by itself keeps in place of a map: the rolls that are called for, and the dice that they have used."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from d6bridge.dice.code import Code
from d6bridge.dice.pool import MAX_DIFFICULTY, Pool
from d6bridge.rules.orders import Order, Part
from d6bridge.rules.schema import Line, Name, Record
from d6bridge.rules.setup.people import MAX_PARTY
from d6bridge.rules.setup.sheets import MAX_GUNS
from d6bridge.rules.stations import Station, System

MAX_SHOTS = 20

RollName = Literal[
    "tactics", "maneuver", "evasion", "astrogation", "to_hit", "brace", "overload", "backup", "shut_down", "scan",
    "punch_through", "decipher", "repair", "transfer",
]  # fmt: skip
Number = Annotated[int, Meta(ge=0, le=MAX_DIFFICULTY)]
Guns = Annotated[int, Meta(ge=1, le=MAX_GUNS)]
Shots = Annotated[int, Meta(ge=1, le=MAX_SHOTS)]
Hands = Annotated[tuple[Code, ...], Meta(max_length=MAX_PARTY)]
Members = Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTY)]


class Call(Record, frozen=True):
    """A roll that a department is about to make: against the number `needed`, the pool `against`, or nothing.

    `skill` stands in for the crew's, and `team` are the named characters who make it together, leader first. Or the
    officer leads nameless `helpers`, who have those skills. Guns that are no `battery` of the ship's sheet have the
    `fire_control` and `damage` that are given here.
    """

    station: Station
    roll: RollName
    needed: Number | None = None
    against: Code | None = None
    note: Line = ""
    skill: Code | None = None
    modifier: Code | None = None
    team: Members = ()
    helpers: Hands = ()
    system: System | None = None
    battery: Part | None = None
    guns: Guns = 1
    shots: Shots = 1
    fire_control: Code | None = None
    damage: Code | None = None

    @property
    def team_size(self) -> int:
        """With the leader, or 0 if it is no combined action."""
        return len(self.helpers) + 1 if self.helpers else len(self.team)


class Rolling(Struct, frozen=True, omit_defaults=True):
    """A call whose dice are falling. Its pools are fixed, so that the bridge can go on giving orders meanwhile."""

    call: Call
    pool: Pool
    assist: int = 0
    backers: tuple[str, ...] = ()
    damage: Pool | None = None
    needed: int | None = None
    made: int = 0


class BridgeTurn(Struct, frozen=True, omit_defaults=True):
    """`spent` are the orders that a roll has used, and `held` those that someone else's change has made illegal.

    `made` are this turn's calls, and `usual` the last of each kind in any turn.
    """

    calls: tuple[Call, ...] = ()
    rolling: Rolling | None = None
    spent: tuple[Order, ...] = ()
    held: tuple[Order, ...] = ()
    made: tuple[RollName, ...] = ()
    usual: tuple[Call, ...] = ()
    last_orders: tuple[Order, ...] = ()

    def call_of(self, station: Station) -> Call | None:
        return next((call for call in self.calls if call.station == station), None)
