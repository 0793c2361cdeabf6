"""Spending Command on a bridge by itself, where an order counts from the moment that it is given."""

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.calls import BridgeTurn
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget, legal_orders, without
from d6bridge.rules.crews.standing_orders import is_standing, making_way, with_standing_orders
from d6bridge.rules.facts.lone_bridge import order_words
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import STATIONS, Station
from d6bridge.rules.units import Ship

Orders = tuple[Order, ...]


def orders_of(orders: Orders, station: Station) -> Orders:
    return tuple(order for order in orders if order.by == station)


def with_orders(ship: Ship, turn: BridgeTurn, station: Station, wanted: Orders) -> tuple[Orders, Orders]:
    """The bridge's orders, and those then held, with these in place of a station's, held or not. Raises Forbidden."""
    bridge, before = ship.bridge, ship.plan.orders
    others = without(before, orders_of(before, station))
    held = without(orders_of(turn.held, station), without(turn.held, without(wanted, before)))
    own: Orders = ()
    for order in without(wanted, held):
        if not (is_standing(bridge, order) and any(_same_command(order, other) for other in (*others, *own))):
            others, own = making_way(bridge, others, order), (*own, order)
    early = without(orders_of(_awaiting_comms(bridge, others + held + own), station), held)
    own = without(own, early)
    legal = legal_orders(bridge, others + own)
    repeats = any(_same_command(order, other) for order in own for other in others)
    if without(own, before) and (repeats or without(own, legal)):
        raise Forbidden(*command_budget(bridge, others + own).problems)
    if spent := without(turn.spent, legal):
        raise Forbidden(f"A roll has used the die for '{order_words(spent[0])}', so it stays spent (rule 3.1).")
    theirs = (order for order in (*turn.held, *without(before, legal)) if order.by != station)
    return _restored(bridge, legal, (*theirs, *held, *early))


def _awaiting_comms(bridge: Bridge, orders: Orders) -> Orders:
    """Joint fire that lacks only what comms can still give, so that it does not matter who speaks first."""
    joint = tuple(order for order in orders if order.do == "coordinate_fire")
    needed = (Order("comms", "link"), *[Order("comms", "coordinate")] * len(joint))
    if joint and command_budget(bridge, orders + without(needed, (replace(o, note="") for o in orders))).legal:
        return without(joint, legal_orders(bridge, orders))
    return ()


def _same_command(order: Order, other: Order) -> bool:
    return order.do == other.do == "command" and order.to == other.to


def _restored(bridge: Bridge, orders: Orders, held: Orders) -> tuple[Orders, Orders]:
    """One that goes back may let another follow."""
    for order in held:
        if command_budget(bridge, (*orders, order)).legal:
            return _restored(bridge, (*orders, order), without(held, [order]))
    return orders, held


def give(battle: Battle, ship: Ship, station: Station, wanted: Orders) -> None:
    orders, held = with_orders(ship, battle.bridges[ship.name], station, wanted)
    ship.plan = Plan(orders)
    change_turn(battle, ship, held=held)


def change_turn(battle: Battle, ship: Ship, **changes: object) -> None:
    battle.bridges = battle.bridges | {ship.name: replace(battle.bridges[ship.name], **changes)}


def reorganise(battle: Battle, ship: Ship, before: Bridge) -> None:
    """Once an officer is disabled, back or changed. Whoever takes command starts with the standing orders."""
    bridge, turn, orders = ship.bridge, battle.bridges[ship.name], ship.plan.orders
    hands_over = bridge.in_command != before.in_command
    if hands_over and before.in_command == "first_officer":
        orders = tuple(order for order in orders if not is_standing(before, order))
    legal = legal_orders(bridge, orders)
    orders, held = _restored(bridge, legal, turn.held + without(orders, legal))
    ship.plan = Plan(with_standing_orders(bridge, orders) if hands_over else orders)
    change_turn(battle, ship, held=held, spent=without(turn.spent, without(turn.spent, ship.plan.orders)))


def open_turn(battle: Battle, ship: Ship) -> None:
    usual = battle.bridges[ship.name].usual if ship.name in battle.bridges else ()
    battle.bridges = battle.bridges | {ship.name: BridgeTurn(usual=usual, last_orders=ship.plan.orders)}
    ship.forget_tries()
    ship.plan = Plan(with_standing_orders(ship.bridge))


def repeat(battle: Battle, ship: Ship, stations: tuple[Station, ...]) -> None:
    """These stations give last turn's orders, as far as they can. One that has made a choice this turn keeps it."""
    opening, last = with_standing_orders(ship.bridge), battle.bridges[ship.name].last_orders
    undecided = [s for s in STATIONS if s in stations and orders_of(ship.plan.orders, s) == orders_of(opening, s)]
    for station in undecided * 2:  # an order may rest on a later one
        spent = orders_of(battle.bridges[ship.name].spent, station)
        wanted = spent
        for order in without(orders_of(last, station), spent):
            try:
                with_orders(ship, battle.bridges[ship.name], station, (*wanted, order))
            except Forbidden:
                continue
            wanted += (order,)
        if orders_of(last, station) or not orders_of(opening, station):
            give(battle, ship, station, wanted)
