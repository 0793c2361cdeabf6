"""The commands that only a bridge by itself has."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from d6bridge.dice.code import Code
from d6bridge.formats.orders_file import BridgeTerms
from d6bridge.rules.actions import Throw
from d6bridge.rules.calls import Guns, Hands, Members, Number, RollName, Shots
from d6bridge.rules.orders import Part
from d6bridge.rules.schema import Count, Line, Name, Record
from d6bridge.rules.stations import BridgeStation, Station, System


class StartBridge(BridgeTerms, frozen=True, tag="start_bridge"):
    """The class `sheet` gives the crew's skills and the guns, and the `party` the officers. `crew` is a plain grade."""

    sheet: Name | None = None
    party: Name | None = None
    crew: Code | None = None
    rules: Name | None = None
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None


class AddEnemyBridge(Record, frozen=True, tag="add_bridge"):
    """One that the players do not see."""

    name: Line = ""
    command: dict[Station, Code] = {}
    sheet: Name | None = None
    party: Name | None = None
    crew: Code | None = None
    squadrons: Count = 0
    group_commanders: Count = 0
    disabled: tuple[Station, ...] = ()


class CallRoll(Record, frozen=True, tag="call_roll"):
    """Pick a station's `roll`, or change the one that is waiting. What is left out stays as it is, and null clears it.

    A number takes the place of an opposing pool, and the other way about.
    """

    ship: Name
    station: BridgeStation
    roll: RollName | None = None
    needed: Number | UnsetType | None = UNSET
    against: Line | UnsetType | None = UNSET
    modifier: Line | UnsetType | None = UNSET
    skill: Line | UnsetType | None = UNSET
    note: Line | UnsetType = UNSET
    team: Members | UnsetType = UNSET
    helpers: Hands | UnsetType = UNSET
    system: System | UnsetType | None = UNSET
    battery: Part | UnsetType | None = UNSET
    guns: Guns | UnsetType = UNSET
    shots: Shots | UnsetType = UNSET
    fire_control: Line | UnsetType | None = UNSET
    damage: Line | UnsetType | None = UNSET


class DropRoll(Record, frozen=True, tag="drop_roll"):
    ship: Name
    station: BridgeStation


class RollCalled(Record, frozen=True, tag="make_roll"):
    """Roll what a station has called for, with real `dice` or the program's."""

    ship: Name
    station: BridgeStation
    dice: Throw = Throw()


class RepeatTurn(Record, frozen=True, tag="repeat_turn"):
    """Give last turn's orders again: a player's own on a `ship`, or for the gamemaster everyone's."""

    ship: Name | None = None


BridgeCommand = CallRoll | DropRoll | RollCalled | RepeatTurn
