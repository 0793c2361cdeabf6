"""The captain's tactics (4.3)."""

from d6bridge.dice.pool import DIFFICULT
from d6bridge.rules.context import StepContext
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.facts.turn import Deceived, Outguessed
from d6bridge.rules.hindsight import failed
from d6bridge.rules.order_rules import OrderRule, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.procedures.initiative import roll_tactics
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, can_target

DECEIVE_DIFFICULTY = DIFFICULT


def rival(battle: Battle, ship: Ship, direction: str) -> Ship | None:
    """The nearest enemy `earlier` or `later` in the order."""
    if ship.name not in battle.order:
        return None
    place = battle.order.index(ship.name)
    names = battle.order[:place][::-1] if direction == "earlier" else battle.order[place + 1 :]
    return next((other for name in names if (other := battle.ships.get(name)) and can_target(ship, other)), None)


def _use_tactics(context: StepContext, ship: Ship) -> None:
    """A ship that deceives the enemy declares again, before the next has its say."""
    battle, deceived = context.battle, False
    for order in ship.budget.given["tactics"]:
        if order.effective_mode != "deceive":
            _anticipate(context, ship, order)
        elif not deceived:
            deceived = roll_tactics(context, ship, "tactics", "Deceive", DECEIVE_DIFFICULTY).reaches(DECEIVE_DIFFICULTY)
            context.emit_private(Deceived(ship.name, deceived), order.by, ship)
    if deceived:
        battle.phase = "redeclare"
    else:
        battle.waiting = battle.waiting[1:]


def _anticipate(context: StepContext, ship: Ship, order: Order) -> None:
    battle = context.battle
    if ship.hidden:  # the enemy's roll would give it away
        context.emit_private(Attempted(ship.name, order, False, "It is hidden (rule 4.3)."), order.by, ship)
        return
    enemy = rival(battle, ship, order.effective_mode)
    if enemy is None:
        context.emit_private(Outguessed(ship.name, None, False), order.by, ship)
        return
    needed = roll_tactics(context, enemy, "tactics", "Resist tactics").total
    if won := roll_tactics(context, ship, "tactics", "Anticipate", needed).reaches(needed):
        swap = {ship.name: enemy.name, enemy.name: ship.name}
        battle.order = tuple(swap.get(name, name) for name in battle.order)
    context.emit(Outguessed(ship.name, enemy.name, won), ship, enemy, station=order.by)


def _check(plan: PlanCheck, order: Order) -> str | None:
    """Each tactics order of a ship that declares again must be one that it gave before."""
    if plan.battle.phase != "redeclare" or not plan.ship.declared:
        return None
    before = range(plan.ship.budget.given["tactics"].count(order))
    if any(not plan.once((order, number), "used") for number in before):
        return None
    return "It is too late for more tactics: the ship has had its rolls (rule 4.3)."


def _wording(battle: Battle, ship: Ship, order: Order) -> Wording:
    if (mode := order.effective_mode) == "deceive":
        return Wording(
            "deceive them", "we see the enemy's course, and then give our orders again", aim="to deceive them"
        )
    enemy = rival(battle, ship, mode)
    purpose = f"we act {'before' if mode == 'earlier' else 'after'} {enemy.name if enemy else 'the enemy'} this turn"
    return Wording(f"act {mode}", purpose, aim="to outguess them")


ORDERS = (
    OrderRule(
        "tactics",
        "Tactics",
        "Outguess the next enemy to act earlier or later, or deceive them and declare again.",
        who=("captain",),
        step="tactics",
        resolve=_use_tactics,
        modes={"earlier": "Act earlier", "later": "Act later", "deceive": "Deceive"},
        check=_check,
        words=lambda order: f"tactics: {'' if order.mode == 'deceive' else 'act '}{order.effective_mode}",
        tells=lambda fact, order: isinstance(fact, Deceived if order.mode == "deceive" else Outguessed),
        outcome=failed("the enemy was deceived already"),
        wording=_wording,
    ),
)
