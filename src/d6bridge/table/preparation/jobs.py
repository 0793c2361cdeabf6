"""What the gamemaster can ask of the library and the scenario builder."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta

from d6bridge.formats.kinds import KINDS
from d6bridge.rules.schema import Coordinate, Name, Record
from d6bridge.rules.setup.adventure import Goal, TerrainKind
from d6bridge.rules.setup.effects import Effect

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[*KINDS]
Index = Annotated[int, Meta(ge=0, le=10_000)]
Path = Annotated[tuple[Name | Index, ...], Meta(min_length=1, max_length=3)]
# From `builder.stamp`, with which a job that goes by place in a list is refused if the list has changed.
Stamp = Name | None


class Written(Record, frozen=True):
    """An entry as its TOML file would have it. When saved, it may `replace` the gamemaster's own of that name."""

    kind: Kind
    data: dict[str, Any]
    replace: bool = False


class Save(Record, frozen=True, tag="save"):
    """Add entries. `party` also groups the characters under that name, and `battle` lines the ships up to fight."""

    entries: Annotated[tuple[Written, ...], Meta(min_length=1)]
    party: Name | None = None
    battle: bool = False


class Update(Record, frozen=True, tag="update"):
    """With `was`, the entry as it was read, the update is refused if someone has changed it since."""

    name: Name
    entry: Written
    was: dict[str, Any] | None = None


class Revert(Record, frozen=True, tag="revert"):
    """Undo the last change to an entry."""

    kind: Kind
    name: Name


class Copy(Record, frozen=True, tag="copy"):
    kind: Kind
    name: Name


class Delete(Record, frozen=True, tag="delete"):
    kind: Kind
    name: Name


class Undelete(Record, frozen=True, tag="undelete"):
    pass


class NewEntry(Record, frozen=True, tag="new_entry"):
    """A blank one to fill in. A party starts with the gamemaster's first character."""

    kind: Literal["ship", "character", "party", "rules"]


class NewScenario(Record, frozen=True, tag="new_scenario"):
    pass


class UseRules(Record, frozen=True, tag="use_rules"):
    """Make a rule set the default, for every battle that starts from now on and names none."""

    name: Name


class RenameBattle(Record, frozen=True, tag="rename_battle"):
    battle: int
    name: Name


class DeleteBattle(Record, frozen=True, tag="delete_battle"):
    battle: int


class AddShip(Record, frozen=True, tag="add_ship"):
    scenario: Name
    sheet: Name
    side: Name


class AddSquadron(Record, frozen=True, tag="add_squadron"):
    """To a `ship`'s wing, or by itself on a `side`."""

    scenario: Name
    sheet: Name
    ship: Name | None = None
    side: Name | None = None


class RemoveUnit(Record, frozen=True, tag="remove_unit"):
    scenario: Name
    unit: Name


class SeatParty(Record, frozen=True, tag="seat_party"):
    """Seat a ship's party afresh, by their best skills."""

    scenario: Name
    unit: Name


class MoveShip(Record, frozen=True, tag="move_ship"):
    scenario: Name
    unit: Name
    x: Coordinate
    y: Coordinate


class AddObjective(Record, frozen=True, tag="add_objective"):
    scenario: Name
    side: Name
    goal: Goal


class AddTerrain(Record, frozen=True, tag="add_terrain"):
    scenario: Name
    kind: TerrainKind


class AddEffect(Record, frozen=True, tag="add_effect"):
    scenario: Name
    effect: Effect


class DropEffect(Record, frozen=True, tag="drop_effect"):
    scenario: Name
    effect: Effect


class MoveZone(Record, frozen=True, tag="move_zone"):
    """A piece of terrain or the place to `reach`, by its index in the scenario's list."""

    scenario: Name
    of: Literal["terrain", "objective"]
    index: Index
    x: Coordinate
    y: Coordinate
    stamp: Stamp = None


class Amend(Record, frozen=True, tag="amend"):
    """Set one key of a scenario, or of a unit in it, by its path in the TOML. With no value, remove the key."""

    scenario: Name
    path: Path
    unit: Name | None = None
    value: Any = None
    stamp: Stamp = None


class Include(Record, frozen=True, tag="include"):
    """Put a name in one of a scenario's lists, such as `players`, or take it out."""

    scenario: Name
    path: Path
    name: Name
    included: bool = True
    unit: Name | None = None
    stamp: Stamp = None


UnitJob = AddShip | AddSquadron | RemoveUnit | SeatParty | MoveShip
BuildJob = UnitJob | AddObjective | AddTerrain | AddEffect | DropEffect | MoveZone | Amend | Include
Job = Save | Update | Revert | Copy | Delete | Undelete | NewEntry | NewScenario | UseRules | BuildJob
BattleJob = RenameBattle | DeleteBattle
