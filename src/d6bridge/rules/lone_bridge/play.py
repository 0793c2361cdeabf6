"""What each action does to a bridge by itself."""

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable
from d6bridge.rules.actions import (
    Action,
    AddBridge,
    AddEffect,
    Advance,
    Disable,
    EndEffect,
    GiveOrders,
    MakeRoll,
    Modify,
    Preparation,
    RepeatOrders,
    SetCall,
    SetOfficer,
    Withdraw,
)
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.budget import without
from d6bridge.rules.events import Event
from d6bridge.rules.facts.lone_bridge import OrdersChanged, TurnOpened
from d6bridge.rules.lone_bridge.officers import set_officer
from d6bridge.rules.lone_bridge.orders import change_turn, give, open_turn, orders_of, reorganise, repeat
from d6bridge.rules.lone_bridge.rolling import begin_roll
from d6bridge.rules.lone_bridge.rolls import check_call
from d6bridge.rules.overrides import override
from d6bridge.rules.procedures.effects import run_down_effects
from d6bridge.rules.setup.people import require_unique
from d6bridge.rules.shipyard import Shipyard
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import STATIONS
from d6bridge.rules.steps import run_step
from d6bridge.rules.units import Ship

MAX_BRIDGES = 12
NEEDS_BATTLE = "That needs a battle. This is a bridge by itself, with no map and no damage."


def play_bridge(battle: Battle, action: Action) -> tuple[Battle, list[Event]]:
    context = StepContext(battle, action.step) if isinstance(action, MakeRoll) else StepContext(battle)
    match action:
        case MakeRoll():
            begin_roll(context, context.battle.ship(action.ship), action.station)
            return run_step(context)
        case Advance():
            _next_turn(context)
        case Disable():
            override(context, action)
            reorganise(context.battle, context.battle.ships[action.ship], battle.ships[action.ship].bridge)
        case SetOfficer():
            set_officer(context, action)
            reorganise(context.battle, context.battle.ships[action.ship], battle.ships[action.ship].bridge)
        case Withdraw() if not battle.ship(action.ship).hidden:
            raise Forbidden("Only an enemy's bridge can be removed.")
        case Withdraw() | Modify() | AddEffect() | EndEffect():
            override(context, action)
        case _ if isinstance(action, Preparation):
            _prepare(context, action)
        case _:
            raise Forbidden(NEEDS_BATTLE)
    return context.battle, context.events


def _prepare(context: StepContext, action: Preparation) -> None:
    battle = context.battle
    before = {ship.name: (ship.plan.orders, battle.bridges[ship.name].held) for ship in bridges_in(battle)}
    match action:
        case GiveOrders():
            give(battle, battle.ship(action.ship), action.station, action.orders)
        case RepeatOrders():
            for ship in [battle.ship(action.ship)] if action.ship else bridges_in(battle):
                repeat(battle, ship, action.stations or STATIONS)
        case SetCall():
            ship = battle.ship(action.ship)
            if action.call:
                check_call(ship, action.call)
            calls = {call.station: call for call in battle.bridges[ship.name].calls} | {action.station: action.call}
            change_turn(battle, ship, calls=tuple(filter(None, calls.values())))
        case AddBridge():
            add_bridge(battle, action)
    for name, (had_given, had_held) in before.items():
        ship = battle.ships[name]
        given, held = ship.plan.orders, battle.bridges[name].held
        changes = without(given, had_given), without(had_given + had_held, given + held), without(held, had_held)
        for station in STATIONS:
            if any(own := [orders_of(orders, station) for orders in changes]):
                context.emit_private(OrdersChanged(name, station, *own), station, ship)


def bridges_in(battle: Battle) -> list[Ship]:
    return [ship for ship in battle.ships.values() if ship.fighting and ship.name in battle.bridges]


def add_bridge(battle: Battle, action: AddBridge) -> None:
    if len(bridges_in(battle)) >= MAX_BRIDGES:
        raise Unreadable(f"The table is limited to {MAX_BRIDGES} bridges. Remove one first.")
    require_unique("bridge", [*battle.ships, action.entry.name])
    ship = Shipyard([action.sheet], action.characters).add_ship(battle, action.entry)
    ship.bridge = replace(
        ship.bridge,
        disabled=tuple(station for station in STATIONS if station in action.disabled),
        squadrons=action.squadrons,
        group_commanders=action.group_commanders,
    )
    open_turn(battle, ship)


def _next_turn(context: StepContext) -> None:
    battle = context.battle
    run_down_effects(battle)
    battle.turn += 1
    for ship in bridges_in(battle):
        open_turn(battle, ship)
    context.emit(TurnOpened(battle.turn))
