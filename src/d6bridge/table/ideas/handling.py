"""What each command does to an idea. Ideas lie beside the battle, so that nobody waits for one."""

from msgspec.structs import replace

from d6bridge.dice.pool import MODERATE
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.actions import Advance, Try
from d6bridge.rules.crews.budget import legal_orders, without
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.modifiers import effects_on
from d6bridge.rules.procedures.attempts import check_attempt, objection, pay_for, who_is_at
from d6bridge.rules.setup.attempts import Attempt, Stake
from d6bridge.rules.stations import Station
from d6bridge.table import commands
from d6bridge.table.battle import history, seats
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts.drafting import draft_of, filled
from d6bridge.table.drafts.readiness import rechecked
from d6bridge.table.ideas.commands import (
    BackIdea,
    DropIdea,
    GoAhead,
    Idea,
    IdeaCommand,
    IgnoreComplications,
    RuleIdea,
    TrySomething,
)
from d6bridge.table.ideas.ready_made import likely_skill, rewards
from d6bridge.table.people import Actor, NotYours


def open_ideas(game: Game) -> list[Idea]:
    """One that was tried comes back if its roll is undone. One that would end a crisis goes when the crisis does."""

    def is_open(idea: Idea) -> bool:
        ship, crisis = game.battle.ships.get(idea.ship), idea.attempt.success.ends
        if not ship or not ship.fighting or idea.attempt.number in ship.attempts:
            return False
        return not crisis or any(effect.name == crisis for effect in effects_on(game.battle, ship))

    return [idea for idea in game.seating.ideas if is_open(idea)] if game.battle.phase != "over" else []


def after_idea(game: Game, actor: Actor, command: IdeaCommand) -> Game:
    if isinstance(command, IgnoreComplications):
        return game.with_seating(complications_seen=game.position)
    if isinstance(command, TrySomething):
        seats.require_ship(game, actor, command.ship)
        _require_station(game, actor, command.ship, command.station)
        return _proposed(game, command)
    visible = seats.visible_ships(game, actor)
    idea = next((i for i in open_ideas(game) if i.attempt.number == command.idea and i.ship in visible), None)
    if not idea:
        raise NotYours("You have no such idea now. It may have been tried, changed or dropped.")
    _require_station(game, actor, idea.ship, idea.station)
    others = tuple(other for other in game.seating.ideas if other is not idea)
    match command:
        case DropIdea():
            return game.with_seating(ideas=others)
        case GoAhead():
            return _tried(game, actor, idea)
        case RuleIdea() | BackIdea():
            changes = {key: new for key, new in commands.changes_in(command).items() if key not in ("idea", "refuse")}
            changed = replace(idea, attempt=replace(idea.attempt, **changes))
            check_attempt(game.battle, game.battle.ships[idea.ship], idea.station, changed.attempt)
            if isinstance(command, RuleIdea):
                is_ruled = not command.refuse and (idea.ruled or command.difficulty is not None)
                changed = replace(changed, ruled=is_ruled, refused=command.refuse)
            return game.with_seating(ideas=tuple(changed if other is idea else other for other in game.seating.ideas))


def _require_station(game: Game, actor: Actor, ship: str, station: Station) -> None:
    if not actor.is_gamemaster:
        seats.require_station(game, actor, ship, station)


def _proposed(game: Game, command: TrySomething) -> Game:
    """It takes the place of the station's last go at the same crisis, or of its last line until that has a ruling."""
    battle, station, line = game.battle, command.station, " ".join(command.line.split())
    ship, number = battle.ships[command.ship], game.seating.ideas_had + 1
    objection(battle, ship, station)
    if command.crisis:
        remedies = {effect.name: effect.until for effect in effects_on(battle, ship) if effect.until}
        if not (remedy := remedies.get(command.crisis)):
            raise Unreadable(unknown("crisis", command.crisis, remedies))
        line = line or f"Deal with {command.crisis}"
        attempt = Attempt(number, line, remedy.skill, remedy.difficulty, Stake(ends=command.crisis))
    elif line:
        reward = next(iter(rewards(game.known(ship.name), ship, station).values()))
        attempt = Attempt(number, line, likely_skill(ship, station, line), MODERATE, reward)
    else:
        raise Unreadable("Say in a line what your character tries.")
    slot = (ship.name, station, command.crisis)
    ruled = [] if command.crisis else [idea for idea in open_ideas(game) if idea.ruled]
    others = (i for i in game.seating.ideas if i in ruled or (i.ship, i.station, i.attempt.success.ends) != slot)
    return game.with_seating(ideas=(*others, Idea(ship.name, station, attempt, bool(command.crisis))), ideas_had=number)


def given_up_for(game: Game, idea: Idea) -> tuple[Order, ...]:
    """The orders in a battle's draft that would lose their die to it."""
    if game.battle.bridges or not game.is_drafting(idea.ship) or not game.crew(idea.ship):
        return ()
    pay_for(poorer := replace(game.battle.ships[idea.ship]), idea.station, idea.attempt)
    orders = draft_of(game, idea.ship).plan.orders
    return tuple(order for order in without(orders, legal_orders(poorer.crew, orders)) if order.by == idea.station)


def _tried(game: Game, actor: Actor, idea: Idea) -> Game:
    if not idea.ruled:
        raise Forbidden("The gamemaster has not given it a difficulty.")
    history.require_running(game)
    ship, seated = game.battle.ships[idea.ship], game.seated(idea.ship)
    posts = (s for s in ship.crew.stations if s in seated or (actor.is_gamemaster and game.battle.bridges))
    step = Advance(tuple((ship.name, post) for post in posts), game.seating.real_dice, offer_points=True)
    after = game.after(
        Try(ship.name, idea.station, idea.attempt, step), f"{who_is_at(ship, idea.station)} tries an idea"
    )
    if game.battle.bridges or not game.crew(ship.name) or not after.is_drafting(ship.name):
        return after
    # The order that loses its die is held, and so comes back if this is undone.
    return rechecked(game, filled(after, ship.name, draft_of(after, ship.name)), ship.name)
