"""What people at the table can ask for. Pages and bots send the same commands."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from d6bridge.advice.captains import Captain
from d6bridge.rules.actions import (
    AddEffect,
    Disable,
    End,
    EndEffect,
    Hide,
    Modify,
    PickSlot,
    Place,
    PlayOn,
    RuleBoarding,
    SetDamage,
    SetObjectives,
    SetOfficer,
    Spend,
    Spring,
    Throw,
    Withdraw,
)
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.adventure import MAX_SHIPS
from d6bridge.rules.setup.entries import MAX_FIGHTERS
from d6bridge.rules.stations import Station
from d6bridge.table.battle.seating import SlotChoice
from d6bridge.table.campaign.commands import CampaignCommand, PlayerCampaignCommand
from d6bridge.table.combined.task_commands import PlayerTaskCommand, TaskCommand
from d6bridge.table.drafts.edits import Edit, SetOrders
from d6bridge.table.ideas.commands import IdeaCommand, PlayerIdeaCommand
from d6bridge.table.lone_bridge.commands import AddEnemyBridge, BridgeCommand, StartBridge

_Stations = Annotated[tuple[Station, ...], Meta(max_length=20)]


class Sit(Record, frozen=True, tag="sit"):
    """One `station`, the free ones of several, or else all that are free. The gamemaster may take one from a player."""

    ship: Name
    station: Station | None = None
    stations: _Stations = ()


class Stand(Record, frozen=True, tag="stand"):
    """One `station`, several, or else all of one's own. The gamemaster may free anyone's."""

    ship: Name
    station: Station | None = None
    stations: _Stations = ()


class Suggest(Record, frozen=True, tag="suggest"):
    """Fill in one station, or those of one's own that are undecided, or else all of them."""

    ship: Name
    station: Station | None = None


class Ready(Record, frozen=True, tag="ready"):
    """Any `orders` are given first, as part of the same tap."""

    ship: Name
    ready: bool = True
    orders: Annotated[tuple[SetOrders, ...], Meta(max_length=20)] = ()


class RollTheRest(Record, frozen=True, tag="roll_the_rest"):
    """Leave the roll that is waiting, and one's others this turn, to the program."""


class TakeBack(Record, frozen=True, tag="take_back"):
    """Be asked again for the real dice that one has just entered."""


class Prefer(Record, frozen=True, tag="prefer"):
    """For the rest of this battle. What is left out stays as it is."""

    ask_points: bool | None = None
    slot: SlotChoice | None = None
    every_roll: bool | None = None


class Reinforce(Record, frozen=True, tag="reinforce"):
    """Add a ship of a class in the library, or a squadron of so many `fighters`, behind the others of its side."""

    sheet: Name
    side: Name
    name: Name | None = None
    hidden: bool = False
    fighters: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] | None = None


class StartBattle(Record, frozen=True, tag="start_battle"):
    scenario: Name
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None


class Resume(Record, frozen=True, tag="resume"):
    battle: int


class Proceed(Record, frozen=True, tag="proceed"):
    """Go on without waiting: begin the turn, or settle the slot, orders or roll that is due."""


class Pause(Record, frozen=True, tag="pause"):
    """Playing on from a pause drops any steps that were undone."""

    paused: bool = True


class Undo(Record, frozen=True, tag="undo"):
    """Undo the last step that a person took, or go back to before step number `step`."""

    step: Annotated[int, Meta(ge=1, le=2**62)] | None = None


class Redo(Record, frozen=True, tag="redo"):
    pass


class SetCaptain(Record, frozen=True, tag="set_captain"):
    """Who commands a ship that nobody plays; with no ship, all of them."""

    captain: Captain
    ship: Name | None = None


class Configure(Record, frozen=True, tag="configure"):
    """What is left out stays as it is. An empty `shared_side` shows the TV only what everyone knows."""

    real_dice: bool | None = None
    every_shot: bool | None = None
    boardings_at_table: bool | None = None
    seats_locked: bool | None = None
    shared_side: Annotated[str, Meta(max_length=80)] | None = None
    open_sides: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] | None = None


class MovePlayer(Record, frozen=True, tag="move_player"):
    """Put a player on another side, whether or not it is open."""

    player: Name
    side: Name


class Dismiss(Record, frozen=True, tag="dismiss"):
    """Forget a player, freeing their name and seats."""

    player: Name


Drafting = Edit | Suggest | Ready
Playing = Sit | Stand | Drafting | PickSlot | Spend | Throw | RollTheRest | TakeBack | Prefer
# Every override but `AddUnit`, for which `Reinforce` stands in.
Ruling = (
    SetDamage | Place | Disable | Modify | AddEffect | EndEffect | Hide | Spring | Withdraw
    | SetObjectives | RuleBoarding | PlayOn | End
)  # fmt: skip
Overriding = Ruling | Reinforce
Running = Ruling | Proceed | Pause | Undo | Redo | SetCaptain | Configure
GameCommand = Playing | Running
PlayerCommand = Playing | PlayerIdeaCommand | BridgeCommand | PlayerTaskCommand | PlayerCampaignCommand
Command = (
    GameCommand | TaskCommand | CampaignCommand | BridgeCommand | IdeaCommand
    | StartBattle | StartBridge | AddEnemyBridge | SetOfficer | Resume | Reinforce | MovePlayer | Dismiss
)  # fmt: skip


def changes_in(command: Record) -> dict[str, Any]:
    """The settings that a command gives. What it leaves out stays as it is."""
    return {field: value for field, value in asdict(command).items() if value is not None and field != "ship"}
