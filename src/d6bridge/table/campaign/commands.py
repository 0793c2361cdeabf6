"""The commands of a campaign. Each one that changes it can be undone."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, field

from d6bridge.rules.actions import Throw
from d6bridge.rules.campaign.record import MAX_CREDITS, MAX_DAYS, MAX_EPISODES, Credits, Days
from d6bridge.rules.orders import Part
from d6bridge.rules.schema import Count, Line, Name, Record
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.entries import MAX_FIGHTERS
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.stations import Station

PointChange = Annotated[int, Meta(ge=-1000, le=1000)]
Place = Annotated[int, Meta(ge=0, le=MAX_EPISODES)]


class NewCampaign(Record, frozen=True, tag="new_campaign"):
    """An empty one or, `from_battle`, one that begins with the battle on the table and its survivors."""

    name: Name | None = None
    from_battle: bool = False


class RecordBattle(Record, frozen=True, tag="record_battle"):
    """Write the battle on the table back to the campaign that it started from."""


class _InCampaign(Record, frozen=True):
    campaign: Name


class _OnShip(_InCampaign, frozen=True):
    ship: Name


class OpenCampaign(_InCampaign, frozen=True, tag="open_campaign"):
    """Show it on the campaign page, to the players too. Any other command for a campaign opens it as well."""


class StartCampaignBattle(_InCampaign, frozen=True, tag="start_campaign_battle"):
    """With no scenario, the next that the campaign has planned."""

    scenario: Name | None = None
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None


class UnpackBattle(_InCampaign, frozen=True, tag="unpack_battle"):
    """Put the battle that came in the campaign's file on the table."""


class PlanBattle(_InCampaign, frozen=True, tag="plan_battle"):
    """Add a scenario after those that are planned."""

    scenario: Name
    days: Days = 0
    reward: Credits = 0


class ChangePlan(_InCampaign, frozen=True, tag="change_plan"):
    """`place` and `to` count from 0, among the battles that are still to come."""

    place: Place
    days: Days | None = None
    reward: Credits | None = None
    to: Place | None = None


class DropPlan(_InCampaign, frozen=True, tag="drop_plan"):
    place: Place


class CallOffBattle(_InCampaign, frozen=True, tag="call_off_battle"):
    """Stop waiting for a battle, which then never counts."""


class Award(_InCampaign, frozen=True, tag="award"):
    """Points go `to` one character, or else to each. A number below 0 takes away."""

    character_points: PointChange = 0
    force_points: PointChange = 0
    to: Name | None = None
    credits: Annotated[int, Meta(ge=-MAX_CREDITS, le=MAX_CREDITS)] = 0
    days: Annotated[int, Meta(ge=-MAX_DAYS, le=MAX_DAYS)] = 0
    note: Line = ""


class SetPoints(_InCampaign, frozen=True, tag="set_points"):
    """Correct what a character has. What is left out stays as it is."""

    character: Name
    character_points: Count | None = None
    force_points: Count | None = None


class Improve(_InCampaign, frozen=True, tag="improve"):
    """Raise a skill a pip, for Character Points. A new skill that the game does not know needs its `attribute`."""

    character: Name
    skill: Name
    attribute: Name | None = None


class PlayAs(_InCampaign, frozen=True, tag="play_as"):
    """Say that a character is one's own, or is not. The gamemaster can free anyone's."""

    character: Name
    playing: bool = True


class BeginRepair(_OnShip, frozen=True, tag="begin_repair"):
    """Make this repair the table's combined action, with its best team."""

    system: Annotated[str, Meta(max_length=200)]


class ForceRepair(Record, frozen=True, tag="force_repair"):
    """Say whether the leader will spend a Force Point on their roll."""

    force_point: bool = True


class PushRepair(Record, frozen=True, tag="push_repair"):
    """The leader spends a Character Point on a roll that has just failed, and adds its die."""

    dice: Throw = Throw()


class RollRepair(Record, frozen=True, tag="roll_repair"):
    """Make every roll that is due from a character whom nobody plays."""


class CloseRepair(Record, frozen=True, tag="close_repair"):
    """Put the repair away. One that is unfinished is called off, at no cost."""


class Resupply(_OnShip, frozen=True, tag="resupply"):
    """Buy shots for a battery or fighters for a squadron; with no `amount`, all that are missing."""

    name: Annotated[str, Meta(max_length=200)]
    amount: Annotated[int, Meta(ge=1)] | None = None


class MakeWhole(_OnShip, frozen=True, tag="make_whole"):
    """Mend and rearm a ship with no roll, cost or time."""


class DamageVessel(_OnShip, frozen=True, tag="damage_vessel"):
    """Set how much a part has `lost`, by the story."""

    part: Part
    lost: Count


class FitUpgrade(_OnShip, frozen=True, tag="fit_upgrade"):
    effect: Effect
    price: Credits = 0


class RemoveUpgrade(_OnShip, frozen=True, tag="remove_upgrade"):
    name: Name


class AddVessel(_InCampaign, frozen=True, tag="add_vessel"):
    """With `buy`, the party pays the class's price."""

    sheet: Name = field(name="class")
    name: Name | None = None
    buy: bool = False


class AddFlight(_OnShip, frozen=True, tag="add_flight"):
    sheet: Name = field(name="class")
    fighters: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] = 12
    buy: bool = False


class RemoveFlight(_OnShip, frozen=True, tag="remove_flight"):
    name: Name


class ChangeVessel(_OnShip, frozen=True, tag="change_vessel"):
    name: Name | None = None
    in_port: bool | None = None
    picture: Picture | UnsetType | None = UNSET


class SellVessel(_OnShip, frozen=True, tag="sell_vessel"):
    price: Credits = 0


class PostOfficer(_OnShip, frozen=True, tag="post_officer"):
    station: Station
    character: Name | None = None


class AddPeople(_InCampaign, frozen=True, tag="add_people"):
    """`name` is a party or a character in the library."""

    name: Name


class RemovePerson(_InCampaign, frozen=True, tag="remove_person"):
    name: Name


class ChangeCampaign(_InCampaign, frozen=True, tag="change_campaign"):
    name: Name | None = None
    short_of_parts: bool | None = None
    makeshift_tools: bool | None = None
    rules: Annotated[str, Meta(max_length=80)] | None = None  # empty for the default
    free_training: bool | None = None


class UndoCampaign(_InCampaign, frozen=True, tag="undo_campaign"):
    pass


class DeleteCampaign(_InCampaign, frozen=True, tag="delete_campaign"):
    """A bundled one goes back to its beginning. The library can restore either."""


RepairCommand = ForceRepair | PushRepair | RollRepair | CloseRepair
PlayerCampaignCommand = ForceRepair | PushRepair | Improve | PlayAs
Refit = Resupply | MakeWhole | DamageVessel | FitUpgrade | RemoveUpgrade
ShipChange = Refit | ChangeVessel | SellVessel | PostOfficer | AddFlight | RemoveFlight
PlanChange = PlanBattle | ChangePlan | DropPlan
PartyChange = Award | SetPoints | AddPeople | RemovePerson
Change = ShipChange | PlanChange | PartyChange | CallOffBattle | AddVessel | ChangeCampaign
CampaignCommand = (
    NewCampaign
    | OpenCampaign
    | RecordBattle
    | StartCampaignBattle
    | UnpackBattle
    | BeginRepair
    | UndoCampaign
    | DeleteCampaign
    | Change
    | RepairCommand
    | Improve
    | PlayAs
)
