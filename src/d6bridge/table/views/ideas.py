"""Ideas and crises, as a player and as the gamemaster see them."""

from msgspec import Struct

from d6bridge.advice.odds.teams import best_team, team_distribution
from d6bridge.dice.odds import pool_chance
from d6bridge.dice.pool import DIFFICULTIES, Pool
from d6bridge.formats.story import actor_in
from d6bridge.rules.crews.combined import leader_pool
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.events import Event
from d6bridge.rules.knowledge import hidden_from
from d6bridge.rules.pools.modifiers import effects_on
from d6bridge.rules.procedures import attempts
from d6bridge.rules.setup.attempts import Attempt, Stake
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.ideas import ready_made
from d6bridge.table.ideas.commands import Idea
from d6bridge.table.ideas.handling import given_up_for, open_ideas
from d6bridge.table.people import Actor
from d6bridge.table.views.viewpoint import Viewpoint, heard, hidden_to


class Terms(Struct, frozen=True):
    """What a ruling comes to. `closed` says why it cannot be tried now, and `people` are those who could help."""

    attempt: Attempt
    pool: Pool
    chance: float
    cost: str
    closed: str | None
    people: dict[str, str]
    best_helpers: list[str]
    has_force_point: bool


class Menu(Struct, frozen=True):
    """What the gamemaster can pick from. `chances` are those of each named difficulty, and `parts` by unit."""

    skills: list[str]
    chances: dict[str, float]
    rewards: dict[str, Stake]
    setbacks: dict[str, Stake]
    parts: dict[str, list[str]]


class IdeaView(Struct, frozen=True):
    """A player has no `terms` until it is `ruled` on, and never a `menu`."""

    number: int
    ship: str
    station: Station
    who: str
    line: str
    ruled: bool
    refused: bool
    is_played: bool
    terms: Terms | None
    menu: Menu | None


class CrisisView(Struct, frozen=True):
    """With the roll by which one station could end it."""

    ship: str
    station: Station
    name: str
    does: str
    pool: Pool
    chance: float


class Complication(Struct, frozen=True):
    ship: str
    who: str
    roll: str
    crises: list[Effect]


def idea_views(game: Game, actor: Actor) -> list[IdeaView]:
    """A player's own, or all of them for the gamemaster."""
    gm = actor.is_gamemaster
    ideas = (idea for idea in open_ideas(game) if gm or idea.station in game.stations_of(actor.id, idea.ship))
    return [idea_view(game, idea, gm) for idea in ideas if not (gm and idea.refused)]


def idea_view(game: Game, idea: Idea, gm: bool = False) -> IdeaView:
    ship, station, attempt = game.battle.ships[idea.ship], idea.station, idea.attempt
    own, helpers = attempts.pools_for(game.battle, ship, station, attempt)
    totals, terms, menu = team_distribution(own, helpers, game.battle.settings.wild), None, None
    unseen = hidden_from(game.battle, ship.side)
    # A ruling that names a ship which has since been hidden goes back to the gamemaster.
    is_ruled = idea.ruled and not unseen & {*attempt.success.units, *attempt.failure.units}
    if gm or is_ruled:
        terms = _terms(game, ship, idea, leader_pool(own, len(helpers), 0), totals.at_least(attempt.difficulty))
    if gm:
        units = () if game.battle.bridges else game.battle.units()
        menu = Menu(
            skills=ready_made.skills(ship, station),
            chances={name: totals.at_least(number) for name, number in DIFFICULTIES.items()},
            rewards=ready_made.rewards(game.known(ship.name), ship, station),
            setbacks=ready_made.setbacks(ship),
            parts={unit.name: parts_of(unit) for unit in units if unit.fighting and unit.name not in unseen},
        )
    who, is_played = attempts.who_is_at(ship, station), station in game.seated(ship.name)
    return IdeaView(
        attempt.number, ship.name, station, who, attempt.line, is_ruled, idea.refused, is_played, terms, menu
    )


def _terms(game: Game, ship: Ship, idea: Idea, pool: Pool, chance: float) -> Terms:
    battle, station, attempt = game.battle, idea.station, idea.attempt
    able, leader, best = attempts.helpers_for(ship, station), attempts.character_at(ship, station), []
    members = {name: ship.aboard[name].member(attempt.skill, ship.sheet) for name in (leader, *able) if name}
    if able:
        lineup = best_team(list(members.values()), attempt.difficulty, leader=leader, wild=battle.settings.wild)
        best = [member.name for member in lineup.helpers]
    cost = _usual_cost(ship, station, attempt)
    if instead := given_up_for(game, idea):
        cost = f"It takes the Command die from: {instead[0]}."
    waits = "Another roll is being made." if battle.pending else "The battle is paused." if game.paused else None
    return Terms(
        attempt=attempt,
        pool=pool,
        chance=chance,
        cost=cost,
        closed=attempts.objection(battle, ship, station) or waits,
        people={name: str(members[name].skill) for name in able},
        best_helpers=best,
        has_force_point=attempts.may_spend_force_point(ship, station),
    )


def _usual_cost(ship: Ship, station: Station, attempt: Attempt) -> str:
    if not (cockpit := ship.cockpit):
        return "It takes a Command die."
    cost = "It is an action, so all else that you roll this turn is at -1D."
    if cockpit.person("pilot") in (cockpit.person(station), *attempt.helpers):
        cost += " The pilot cannot then evade fully."
    return cost


def crisis_views(game: Game, ship: Ship, stations: list[Station]) -> list[CrisisView]:
    """Each crisis aboard, for whichever of these stations is best placed, unless one of them has taken it on."""
    taken = {i.attempt.success.ends for i in open_ideas(game) if i.ship == ship.name and i.station in stations}
    crises = {effect.name: effect for effect in effects_on(game.battle, ship) if effect.name not in taken}
    able, views = [station for station in stations if station not in ship.crew.disabled], []
    for effect in crises.values() if able and game.battle.phase != "over" else ():
        if not (remedy := effect.until):
            continue
        attempt, options = Attempt(0, "", remedy.skill, remedy.difficulty), []
        for station in able:
            pool = attempts.pools_for(game.battle, ship, station, attempt).own
            chance = pool_chance(pool, game.battle.settings.wild, remedy.difficulty)
            options.append(CrisisView(ship.name, station, effect.name, effect.does, pool, chance))
        views.append(
            max(options, key=lambda view: (not attempts.objection(game.battle, ship, view.station), view.chance))
        )
    return views


def results_at(game: Game, ship: str, stations: list[Station]) -> list[Event]:
    """What came of these stations' ideas in this turn."""
    if not game.battle.ships[ship].crew.tried:
        return []
    viewpoint, turn = Viewpoint(game.battle.ships[ship].side), game.battle.turn
    tried = [event for _, events in game.recent for event in events if (event.turn, event.kind) == (turn, "idea")]
    own = [event for event in tried if actor_in(event) == ship and event.station in stations]
    return heard(own, viewpoint, hidden_to(game.battle, viewpoint))


def complication(game: Game) -> Complication | None:
    """The latest roll of the players' own whose Wild Die showed 1, unless it is old or has been passed over."""
    battle = game.battle
    seen = game.seating.complications_seen
    for step, events in reversed(game.recent if battle.phase != "over" else ()):
        for event in reversed(events if step > seen else ()):
            ship = battle.ships.get(actor_in(event) or "")
            if not ship or not ship.fighting or not event.station or event.turn < battle.turn - (not battle.bridges):
                continue
            if event.station not in game.crew(ship.name) and not (battle.bridges and not ship.hidden):
                continue
            for rolled in event.rolls:
                if rolled.side == ship.side and rolled.roll.complication and rolled.kind not in ("opposition", "size"):
                    aboard = {effect.name for effect in effects_on(battle, ship)}
                    crises = [crisis for crisis in ready_made.crises(ship) if crisis.name not in aboard]
                    return Complication(ship.name, attempts.who_is_at(ship, event.station), rolled.what, crises)
    return None
