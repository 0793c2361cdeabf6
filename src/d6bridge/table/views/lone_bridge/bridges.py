"""The bridges that someone may see, and where the table stands."""

from msgspec.structs import asdict, replace

from d6bridge.formats.orders_file import OrdersReport, report
from d6bridge.rules.calls import BridgeTurn
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.lone_bridge.play import bridges_in
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.modifiers import effects_on
from d6bridge.rules.stations import STATIONS, Station
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.people import Actor
from d6bridge.table.table import Table
from d6bridge.table.views.lone_bridge.calls import CallView, call_view
from d6bridge.table.views.lone_bridge.officers import OfficerView, officer_view
from d6bridge.table.views.memo import Memo
from d6bridge.table.views.status import Status, status_of


class BridgeView(OrdersReport, frozen=True):
    """What `d6bridge orders` says of the `orders` so far, and all that the screens need besides.

    `repeatable` are the stations that gave other orders last turn than those that a turn opens with.
    """

    name: str
    enemy: bool
    aboard: list[str]
    orders: tuple[Order, ...]
    officers: dict[Station, OfficerView]
    calls: list[CallView]
    effects: list[str]
    repeatable: list[Station]


def bridge_views(table: Table, game: Game, actor: Actor, memo: Memo) -> list[BridgeView]:
    """The same for every player, so each is worked out once."""

    def view(ship: Ship) -> BridgeView:
        turn, players = game.battle.bridges[ship.name], table.lobby.players
        inputs = (game.journal, game.battle, game.seating, game.drafts.get(ship.name), players)
        return memo.get(("bridge", ship.name), inputs, lambda: _bridge_view(table, game, ship, turn))

    return [view(ship) for ship in bridges_in(game.battle) if actor.is_gamemaster or not ship.hidden]


def _bridge_view(table: Table, game: Game, ship: Ship, turn: BridgeTurn) -> BridgeView:
    seated, orders = game.seated(ship.name), ship.plan.orders
    opening = set(with_standing_orders(ship.bridge))
    changed, repeated = ({order.by for order in set(each) ^ opening} for each in (orders, turn.last_orders))
    return BridgeView(
        **asdict(report(ship.bridge, orders)),
        name=ship.name,
        enemy=ship.hidden,
        aboard=list(ship.aboard),
        orders=orders,
        officers={s: officer_view(game, ship, s, table.name_of(seated.get(s, "")) or None) for s in STATIONS},
        calls=[call_view(game.battle, ship, call) for call in turn.calls],
        effects=[f"{effect.name}: {effect.does}" for effect in effects_on(game.battle, ship)],
        repeatable=[station for station in STATIONS if turn.last_orders and station in repeated - changed],
    )


def bridge_status(table: Table, game: Game, actor: Actor) -> Status:
    """Nobody is waited for, unless it is for their dice. An enemy's roll is the gamemaster's secret."""
    status, pending = status_of(table, game, actor), game.battle.pending
    if not pending or (game.battle.ships[pending.request.ship].hidden and not actor.is_gamemaster):
        return replace(status, text="Spend Command, and roll what the scene calls for.")
    holder = game.seated(pending.request.ship).get(pending.request.station, "")
    name = table.name_of(holder) or "the gamemaster"
    why = ", who may spend a Character Point" if pending.request.offer else " to roll"
    return replace(status, text=f"Waiting for {name}{why}.", waiting_for=[name])
