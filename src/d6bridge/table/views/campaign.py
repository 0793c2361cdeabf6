"""A campaign as its page shows it. Players see the same, less the battles that are still to come."""

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.odds import pool_chance
from d6bridge.dice.pool import Wild
from d6bridge.formats.bundle import original
from d6bridge.rules.campaign import refit
from d6bridge.rules.campaign.advancement import Lesson, hindrance, lessons_for
from d6bridge.rules.campaign.plans import to_come
from d6bridge.rules.campaign.record import Campaign, Report, Vessel
from d6bridge.rules.campaign.repairs import Repair, price_of
from d6bridge.rules.campaign.wear import as_ship, most_damage
from d6bridge.rules.crews.combined import Member
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.point_offers import POINT_DIE
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.stations import Station
from d6bridge.store.campaign_battle import battle_key, stored_battle
from d6bridge.table.campaign import mending
from d6bridge.table.campaign.players import players_of
from d6bridge.table.people import Actor
from d6bridge.table.table import Table


class RepairView(Struct, frozen=True):
    """The `chance` is that of the best `team`, whose leader comes first. `price` is what the parts would cost."""

    system: str
    harm: str
    difficulty: int
    minutes: int
    price: int
    short_of_parts: bool
    chance: float
    team: tuple[str, ...]


class VesselView(Struct, frozen=True):
    name: str
    sheet: str
    prize: bool
    in_port: bool
    out: bool
    officers: dict[Station, str]
    stations: tuple[Station, ...]
    is_craft: bool
    fighters: dict[str, int]
    price: int
    price_is_estimate: bool
    resale_price: int
    repairs: list[RepairView]
    supplies: list[refit.Supply]
    upgrades: tuple[Effect, ...]
    formerly: tuple[str, ...]
    picture: Picture | None


class PersonView(Struct, frozen=True):
    """`player` is the name of whoever plays them."""

    name: str
    character_points: int
    force_points: int
    attributes: dict[str, Code]
    skills: dict[str, Code]
    player: str = ""


class PartView(Struct, frozen=True):
    name: str
    lost: int
    most: int


class CampaignView(Struct, frozen=True):
    name: str
    description: str
    day: int
    credits: int
    short_of_parts: bool
    makeshift_tools: bool
    free_training: bool
    people: list[PersonView]
    ships: list[VesselView]
    reports: tuple[Report, ...]
    ledger: tuple[str, ...]


class PlannedView(Struct, frozen=True):
    scenario: str
    description: str
    days: int
    reward: int


class PlansView(Struct, frozen=True):
    """For the gamemaster. `battle` is the number of the one that is awaited, if it is stored here.

    `played` names the battles that this table has seen, so that another can be offered next.
    """

    planned: list[PlannedView]
    waiting_for: str | None
    battle: int | None
    is_packed: bool
    on_table: bool
    is_over: bool
    finished: bool
    is_stored: bool
    is_bundled: bool
    undo: str | None
    played: list[str]


class JobView(Struct, frozen=True):
    """The repair that the combined action is for. After a failure that a Character Point could still turn, it is
    `short` by so much, and `push_chance` is that of the point's die making that up."""

    campaign: str
    name: str
    leader: PersonView | None
    may_spend: bool
    cost: int = 0
    minutes: int = 0
    force_point: bool = False
    has_unplayed_roll: bool = False
    result: str = ""
    short: int = 0
    push_chance: float = 0


def campaign_view(table: Table, campaign: Campaign) -> CampaignView:
    people, players = table.campaigns.people(campaign), players_of(table, campaign)
    return CampaignView(
        campaign.name,
        campaign.description,
        campaign.day,
        campaign.credits,
        campaign.short_of_parts,
        campaign.makeshift_tools,
        campaign.free_training,
        [_person(character, table.name_of(players.get(character.name, ""))) for character in people],
        [_vessel(table, campaign, vessel, people) for vessel in campaign.ship],
        campaign.report,
        campaign.ledger,
    )


def plans_view(table: Table, campaign: Campaign) -> PlansView:
    sortie, game = campaign.sortie, table.game
    on_table = game is not None and campaign.is_waiting_for(battle_key(game.journal))
    journal = sortie and stored_battle(table.database, sortie)
    planned = [
        PlannedView(each.scenario, table.catalog.find(Scenario, each.scenario).description, each.days, each.reward)
        for each in to_come(campaign)
    ]
    return PlansView(
        planned,
        sortie.scenario if sortie else None,
        journal.id if journal else None,
        bool(sortie and sortie.packed),
        on_table,
        on_table and game is not None and game.battle.phase == "over",
        bool(campaign.episode) and not planned,
        table.library.has(Campaign, campaign.name),
        original(Campaign, campaign.name) is not None,
        table.library.last_change(Campaign, campaign.name),
        sorted({battle.name for battle in table.battles.summaries()}),
    )


def job_view(table: Table, actor: Actor) -> JobView | None:
    campaigns, task = table.campaigns, table.task
    begun = campaigns.showing.mending
    if begun is None or not task.members or (campaign := campaigns.shown) is None:
        return None
    leader = mending.leader_of(campaigns, campaign, task)
    view = JobView(
        campaign.name, task.name, _person(leader) if leader else None, mending.speaks_for_leader(actor, task)
    )
    if mending.can_push(campaigns, task):
        short = task.difficulty - task.rolls[task.chief.name].total
        return replace(view, result=begun.result, short=short, push_chance=pool_chance(POINT_DIE, "explode", short))
    if begun.result:
        return replace(view, result=begun.result)
    if (job := mending.job_under_way(campaigns)) is None:
        return None
    unplayed = any(mending.unplayed_rolls(task))
    return replace(
        view, cost=job.repair.cost, minutes=job.repair.minutes, force_point=task.force_point, has_unplayed_roll=unplayed
    )


def lessons_view(table: Table, campaign: Campaign, name: str) -> list[tuple[Lesson, str | None]]:
    """What a character could raise next, each with any reason why they cannot now."""
    character = campaign.as_played(table.catalog.find(Character, name))
    return [(lesson, hindrance(campaign, character, lesson)) for lesson in lessons_for(character)]


def parts_view(table: Table, vessel: Vessel) -> list[PartView]:
    ship = as_ship(vessel, table.campaigns.sheets(vessel)[vessel.sheet])
    parts = (PartView(part, ship.damage.get(part, 0), most_damage(ship, part)) for part in parts_of(ship))
    return [part for part in parts if part.most > 0]


def _person(character: Character, player: str = "") -> PersonView:
    points = character.character_points, character.force_points
    return PersonView(character.name, *points, character.attributes, character.skills, player)


def _vessel(table: Table, campaign: Campaign, vessel: Vessel, people: list[Character]) -> VesselView:
    sheets = table.campaigns.sheets(vessel)
    sheet, wild = sheets[vessel.sheet], mending.wild_die(table)
    ship = as_ship(vessel, sheet)
    return VesselView(
        vessel.name,
        vessel.sheet,
        vessel.prize,
        vessel.in_port,
        campaign.sortie is not None and vessel.name in campaign.sortie.ships,
        vessel.officers,
        ship.crew.stations,
        ship.cockpit is not None,
        {flight.name: flight.fighters - flight.lost for flight in vessel.squadron},
        price_of(sheet),
        not sheet.cost,
        refit.resale_price(vessel, sheet),
        [
            _repair(repair, mending.hands(people, sheet, repair), wild)
            for repair in refit.repairs_due(campaign, vessel, sheet)
        ],
        refit.supplies_due(vessel, sheets),
        vessel.effect,
        vessel.formerly,
        vessel.picture,
    )


def _repair(repair: Repair, members: tuple[Member, ...], wild: Wild) -> RepairView:
    task, chance = mending.best_task(members, repair.difficulty, wild)
    return RepairView(
        repair.system,
        repair.harm,
        repair.difficulty,
        repair.minutes,
        repair.price,
        repair.short_of_parts,
        chance,
        task.helping,
    )
