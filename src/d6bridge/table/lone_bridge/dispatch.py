"""What each command does to a bridge by itself. The gamemaster may work any station without sitting at it."""

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import (
    AddEffect,
    Advance,
    Disable,
    EndEffect,
    GiveOrders,
    Modify,
    RepeatOrders,
    SetCall,
    SetOfficer,
    Spend,
    Throw,
    Withdraw,
)
from d6bridge.rules.crews.budget import without
from d6bridge.rules.lone_bridge.orders import orders_of
from d6bridge.rules.lone_bridge.play import NEEDS_BATTLE
from d6bridge.rules.orders import NO_PLAN, Order
from d6bridge.rules.play import play
from d6bridge.rules.stations import STATIONS, Station, spoken
from d6bridge.table import commands
from d6bridge.table.battle import seats
from d6bridge.table.battle.dispatch import game_after
from d6bridge.table.battle.game import Draft, Game
from d6bridge.table.drafts import edits
from d6bridge.table.lone_bridge import calling
from d6bridge.table.lone_bridge.commands import CallRoll, DropRoll, RepeatTurn, RollCalled
from d6bridge.table.people import Actor, NotYours

_AS_IN_A_BATTLE = (
    commands.Sit | commands.Stand | commands.Undo | commands.Redo | commands.Configure | commands.Prefer
    | commands.RollTheRest | commands.TakeBack | Throw | Spend | Disable | Modify | Withdraw | AddEffect | EndEffect
)  # fmt: skip


def bridge_after(game: Game, actor: Actor, command: commands.Command, sure: bool | None) -> Game:
    if ship := getattr(command, "ship", None):
        seats.require_ship(game, actor, ship)
    match command:
        case edits.AddOrder() | edits.DropOrder() | edits.SetOrders():
            return _ordered(game, actor, command)
        case edits.Ask():
            return _asked(game, actor, command)
        case commands.Ready():
            if not (mine := game.stations_of(actor.id, command.ship)):
                raise NotYours(f"You have no station on {command.ship}.")
            for orders in command.orders:
                game = bridge_after(game, actor, orders, sure)
            draft = notes_of(game, command.ship)
            ready = tuple(s for s in draft.ready if s not in mine) + tuple(mine) * command.ready
            return game.with_draft(command.ship, replace(draft, ready=ready, as_left={}))
        case CallRoll():
            _require_station(game, actor, command.ship, command.station)
            return calling.called(game, actor, command)
        case DropRoll():
            _require_station(game, actor, command.ship, command.station)
            if not game.battle.bridges[command.ship].call_of(command.station):
                return game
            return game.after(SetCall(command.ship, command.station), f"{spoken(command.station)} drops a roll")
        case RollCalled():
            _require_station(game, actor, command.ship, command.station)
            return calling.rolled(game, actor, command.ship, command.station, command.dice, sure)
        case SetOfficer():
            return game.after(command, f"the gamemaster corrects {spoken(command.station)}")
        case RepeatTurn():
            return _repeated(game, actor, command.ship)
        case commands.Proceed() if not game.battle.pending:
            return seats.released(game.after(Advance(), "the turn ends"))
        case Throw() if not game.battle.pending and len(calls := _calls_of(game, actor)) == 1:
            return calling.rolled(game, actor, *calls[0], command, sure)
    if isinstance(command, _AS_IN_A_BATTLE | commands.Proceed):
        return game_after(game, actor, command, sure)
    raise Forbidden(NEEDS_BATTLE)


def notes_of(game: Game, ship: str) -> Draft:
    """Who is ready and who is asking. The orders themselves are in the battle, since they count at once."""
    draft = game.drafts.get(ship)
    return draft if draft and draft.turn == game.battle.turn else Draft(game.battle.turn, NO_PLAN)


def _require_station(game: Game, actor: Actor, ship: str, station: Station) -> None:
    if not actor.is_gamemaster:
        seats.require_station(game, actor, ship, station)


def _ordered(game: Game, actor: Actor, edit: edits.AddOrder | edits.DropOrder | edits.SetOrders) -> Game:
    station = edit.station if isinstance(edit, edits.SetOrders) else edit.order.by
    _require_station(game, actor, edit.ship, station)
    own = orders_of(game.battle.ships[edit.ship].plan.orders + game.battle.bridges[edit.ship].held, station)
    wanted: tuple[Order, ...]
    match edit:
        case edits.AddOrder():
            wanted = (*own, edit.order)
        case edits.DropOrder():
            wanted = without(own, [edit.order])
        case edits.SetOrders():
            if other := next((order.by for order in edit.orders if order.by != station), None):
                raise NotYours(f"Part of that is for {spoken(other)} to decide, and not {spoken(station)}.")
            wanted = edit.orders
    action = GiveOrders(edit.ship, station, wanted)
    if not (events := play(game.battle, action)[1]):
        return game
    game = game.after(action, next((event for event in events if event.station == station), events[0]).text)
    draft = notes_of(game, edit.ship)
    return game.with_draft(edit.ship, replace(draft, ready=tuple(s for s in draft.ready if s != station)))


def _asked(game: Game, actor: Actor, ask: edits.Ask) -> Game:
    _require_station(game, actor, ask.ship, ask.station)
    draft, order = notes_of(game, ask.ship), ask.order_by(game.battle.ships[ask.ship].bridge.in_command)
    if ask.station in ("captain", order.by):
        raise Forbidden("There is no captain over you to ask.")
    asks = without(draft.asks, [order]) + (order,) * ask.asking
    return game.with_draft(ask.ship, replace(draft, asks=asks, as_left={}))


def _repeated(game: Game, actor: Actor, ship: str | None) -> Game:
    ship = ship if actor.is_gamemaster else ship or next(iter(game.ships_of(actor.id)), "")
    stations = STATIONS if actor.is_gamemaster else tuple(game.stations_of(actor.id, ship or ""))
    if not stations:
        raise NotYours("Take a station first.")
    if not play(game.battle, action := RepeatOrders(ship, stations))[1]:
        raise Forbidden("There is nothing more from last turn that can be ordered again now.")
    return game.after(action, "last turn's orders are given again")


def _calls_of(game: Game, actor: Actor) -> list[tuple[str, Station]]:
    return [
        (ship, call.station)
        for ship, turn in game.battle.bridges.items()
        for call in turn.calls
        if actor.is_gamemaster or call.station in game.stations_of(actor.id, ship)
    ]
