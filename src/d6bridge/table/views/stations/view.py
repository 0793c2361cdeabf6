"""One station's whole view, put together from the parts that it has."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.stakes import way_to
from d6bridge.advice.rehearsal import PlannedRoll
from d6bridge.rules.fire.unfired import unfired
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.teams import team_leader
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ESSENTIAL, GUN_SEATS, Station
from d6bridge.table.drafts.drafting import seat_for
from d6bridge.table.views.mission import mission_of
from d6bridge.table.views.results import own_results
from d6bridge.table.views.stations import captain, comms, engineering, gunnery, pilot, shields, turret, wing
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.effects import effects_at
from d6bridge.table.views.stations.news import news_for
from d6bridge.table.views.stations.offers import Offer, offers_for
from d6bridge.table.views.stations.plays import (
    AskView,
    PlayView,
    ask_views,
    plays_for,
    repeat_for,
    shown_play,
    still_open,
)
from d6bridge.table.views.stations.standing import Standing, standing_of
from d6bridge.table.views.stations.teams import Person, Teams, people_at, teams_at
from d6bridge.table.views.stations.volleys import VolleyView, volley_view
from d6bridge.table.views.viewpoint import Viewpoint

Panel = (
    captain.Leadership | pilot.Helm | gunnery.Gunnery | shields.Shields | comms.Comms
    | engineering.Engineering | wing.Wing | turret.Turret
)  # fmt: skip

_PANELS: dict[Station, Callable[[Console, Station], Panel]] = {
    "captain": captain.panel,
    "first_officer": captain.panel,
    "pilot": pilot.panel,
    "gunnery": gunnery.panel,
    "shields": shields.panel,
    "comms": comms.panel,
    "engineering": engineering.panel,
    "wing": wing.panel,
}
_COCKPIT_PANELS = {seat: _PANELS[seat] for seat in ESSENTIAL} | dict.fromkeys(GUN_SEATS, turret.panel)


_HOW = {"capture": "Stop it, then board."}


class Depth(IntEnum):
    """How much of a station is in sight, and so is worked out."""

    ASIDE = 0  # one play, on the screen of another station
    SCREEN = 1
    SHEETS = 2  # its further orders and its full odds, too


class StationView(Struct, frozen=True, omit_defaults=True):
    """`held` are those of its `orders` that wait for the captain, and it may be `asking` for a command with none.

    `panel` is what only this station has. `news` is what has changed for it, and `results` what its last orders
    did. Its odds take the rolls in `relies_on` to succeed.

    Once the orders are closed, `drafting` is false and there are no plays, offers or odds.
    """

    ship: str
    station: Station
    officer: str | None
    standing: Standing
    dice: int
    spent: int
    keeps: int
    spare: int
    drafting: bool
    plan: Plan
    orders: list[Order]
    held: list[Order] = []
    decided: bool = False
    asking: bool = False
    goals: list[str] = []
    tips: list[str] = []
    effects: list[str] = []
    news: list[str] = []
    results: list[str] = []
    plays: list[PlayView] = []
    repeat: PlayView | None = None
    asks: list[AskView] = []
    panel: Panel | None = None
    offers: list[Offer] = []
    rolls: list[PlannedRoll] = []
    volleys: list[VolleyView] = []
    relies_on: list[PlannedRoll] = []
    teams: list[Teams] = []
    people: list[Person] = []
    ammunition: dict[str, int] = {}
    unfired: list[str] = []


def station_view(shared: Console, station: Station, depth: Depth, kept: Sequence[PlayView] = ()) -> StationView:
    """Plays that are `kept` from an earlier view stand in for new ones, if any of them is still open."""
    console = shared.at(station)
    ship, budget, known = console.ship, console.budget, console.known
    view = StationView(
        ship=ship.name,
        station=station,
        officer=ship.officers.get(station),
        standing=standing_of(shared, station),
        dice=budget.dice[station],
        spent=budget.dice[station] - budget.left[station],
        keeps=min(budget.left[station], ship.bridge.keeps(station)),
        spare=budget.spare[station],
        drafting=console.drafting,
        plan=shared.plan,
        orders=list(console.orders_of(station)),
    )
    if not console.drafting:
        return view
    seats = console.seats_at(station)
    held = [order for order in console.draft.held if order.by in seats and _is_known(known, order)]
    panel = (_COCKPIT_PANELS if ship.cockpit else _PANELS).get(station)
    silent = unfired(console.forecast.battle, console.forecast.ship, console.forecast.volleys)
    tips = (tip for tip in console.game.journal.scenario.tip if tip.turn == known.turn)
    view = replace(
        view,
        orders=[*shared.orders_of(station), *held],
        held=held,
        decided=station in console.draft.decided,
        asking=any(ask.to == station and ask.do == "command" for ask in console.draft.asks),
        goals=console.remembered("goals", known, lambda: _goals(console)),
        tips=[tip.text for tip in tips if tip.station in (None, station) and known.settings.has(tip.about)],
        effects=effects_at(known, ship, seats, fires=bool(turret.mounts_at(console, station))),
        news=console.remembered(
            ("news", station), known, lambda: news_for(console.last_turn, known, ship.name, station)
        ),
        results=console.remembered(("results", station), known, lambda: own_results(console.game, ship.name, station)),
        plays=still_open(console, kept) or (plays_for if depth > Depth.ASIDE else shown_play)(console, station),
        asks=ask_views(shared, station),
        panel=panel(console, station) if panel else None,
        rolls=_rolls(console, station),
        teams=teams_at(console, station),
        ammunition=_ammunition(console, station),
        unfired=[f"{guns.battery}: {guns.why}" for seat, guns in silent if seat in seats],
    )
    if depth < Depth.SHEETS:
        return view
    return replace(
        view,
        repeat=repeat_for(console, station),
        offers=offers_for(console, station),
        volleys=[volley_view(console, volley) for volley in console.volleys_at(station)],
        relies_on=console.forecast.counts_on(seats),
        people=people_at(console, station),
    )


def _goals(console: Console) -> list[str]:
    mission = mission_of(console.game, Viewpoint(console.ship.side))
    ours = (progress for progress in console.known.objectives if progress.objective.side == console.ship.side)
    how = dict.fromkeys(_HOW.get(progress.objective.goal, "") for progress in ours if progress.standing == "open")
    goals = [*(goal.text for goal in mission.objectives if goal.standing == "open"), *filter(None, how)]
    return [*(goals if mission.objectives else ["Defeat the enemy."]), *_ways_to_go(console), *mission.countdowns]


def _ways_to_go(console: Console) -> Iterator[str]:
    """For each place that the side must reach, the ship that is farthest from it."""
    known = console.known
    for progress in known.objectives:
        place = progress.objective
        if (place.side, place.goal, progress.standing) == (console.ship.side, "reach", "open"):
            ships = (known.unit(name) for name in progress.ships if name not in progress.done)
            for way, name in sorted((way_to(place, ship), ship.name) for ship in ships if ship.fighting)[-1:]:
                yield f"{name} has {way:.0f} to go."


def _ammunition(console: Console, station: Station) -> dict[str, int]:
    """The shots left in those of a station's guns that can run out."""
    ship = console.ship
    fired_here = {mount.battery for mount in turret.mounts_at(console, station)}
    return {
        name: battery.weapon.ammo - ship.shots_fired.get(name, 0)
        for name, battery in ship.sheet.batteries.items()
        if battery.weapon.ammo and (name in fired_here if ship.cockpit else station == "gunnery")
    }


def _is_known(known: Battle, order: Order) -> bool:
    """An order may name a ship that has since been hidden."""
    return all(known.find(name) for name in (order.target, order.ally) if name)


def _rolls(console: Console, station: Station) -> list[PlannedRoll]:
    """A first officer also sees the rolls of those in their charge, and anyone who evades sees the evasion.

    A team's roll is made at its leader's post, and is also shown to the station that formed it.
    """
    budget = console.budget
    concerned = {*console.seats_at(station), *(budget.charge if station == "first_officer" else ())}
    concerned |= {"pilot"} if any(order.by == station for order in budget.given["evade"]) else set()
    ship = console.ship
    teams = [team for team in console.plan.teams if seat_for(ship, team.station) in concerned]
    leaders = {team_leader(ship, team, team.skill).name for team in teams}
    return [
        roll
        for roll in console.forecast.rolls
        if roll.station in concerned or (roll.by_team and ship.officers.get(roll.station) in leaders)
    ]
