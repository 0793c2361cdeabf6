"""The pilot's work: moving (4.6) and evading (5.3)."""

from typing import Literal

from d6bridge.rules.context import StepContext
from d6bridge.rules.departments.ramming import closing_speed as closing_speed
from d6bridge.rules.departments.ramming import ram_damage as ram_damage
from d6bridge.rules.departments.sensors import update_locks
from d6bridge.rules.facts.fire import Evaded, Shot
from d6bridge.rules.facts.movement import HeldFast, Maneuvered, Moved
from d6bridge.rules.fire.evasion import can_evade, piloting_pool
from d6bridge.rules.geometry import moved
from d6bridge.rules.hindsight import Hindsight, Outcome, told_by
from d6bridge.rules.order_rules import OrderRule, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.pools.craft_actions import actions_taken, is_an_action
from d6bridge.rules.procedures.hazards import run_hazards
from d6bridge.rules.space.paths import (
    easy_course,
    flyable,
    is_stuck,
    maneuver_difficulty,
    planned_course,
)
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import LEADERS
from d6bridge.rules.units import Ship


def move(context: StepContext, ship: Ship) -> None:
    battle, start = context.battle, ship.pose
    if is_stuck(ship):
        ship.speed = ship.evasion = 0
        grappled = battle.boarding_aboard(ship.name)
        by: Literal["boarders", "tractor", "ion"] = "boarders" if grappled else "tractor" if ship.held else "ion"
        context.emit(HeldFast(ship.name, by), ship, station="pilot")
    else:
        _fly_course(context, ship)
    if battle.terrain:
        run_hazards(context, ship, start)
    if ship.locks or ship.scanned_by:
        update_locks(battle)


def _fly_course(context: StepContext, ship: Ship) -> None:
    battle, start, rolled = context.battle, ship.pose, None
    turn, speed = flyable(battle, ship, *planned_course(battle, ship))
    if needed := maneuver_difficulty(ship, turn, speed):
        roll = context.roll_assisted(
            Assists(ship, "maneuver"), "Maneuver", "pilot", piloting_pool(battle, ship, "maneuver"), needed
        )
        rolled = Maneuvered(roll.reaches(needed))
        if not rolled.success:
            turn, speed = flyable(battle, ship, *easy_course(ship, turn, speed))
    ship.came_from, ship.speed = (ship.x, ship.y), speed
    ship.x, ship.y, ship.heading = end = moved(ship, turn, speed)
    fact = Moved(ship.name, start, end, speed, turn)
    context.emit(fact, ship, station="pilot", result=rolled, result_for=(ship.side,))


def _check_evade(plan: PlanCheck, order: Order) -> str | None:
    """A combat evasion can stand in a routine's orders, since it costs the ship's own guns nothing."""
    if order.mode == "full" and not can_evade(plan.powered):
        return "A ship that cannot move cannot evade (rule 5.3)."
    if order.mode == "full":
        ship, pilot = plan.ship, plan.ship.crew.person("pilot")
        if actions_taken(ship, plan.plan)[pilot] > 1 + is_an_action(ship, plan.plan.turn, plan.plan.speed):
            return "A pilot who evades fully can do nothing else but fly (rule 15.1)."
    return None


def _why_not_evaded(turn: Hindsight, _: Order) -> Outcome:
    shots = [e.fact for e in turn.events if isinstance(e.fact, Shot) and e.fact.target == turn.ship.name]
    if not shots:
        return Outcome(False, "nobody fired on the ship")
    return Outcome(False, "nothing evades joint fire" if all(s.partner for s in shots) else "the ship could not move")


def _wording(_: Battle, ship: Ship, order: Order) -> Wording:
    if order.mode != "full":
        return Wording("evade", "their shots must also beat our piloting roll")
    price = "our own guns will seldom hit" * bool(ship.sheet.weapon)
    return Wording("evade fully", "our piloting roll adds to the number that they need", price)


ORDERS = (
    OrderRule(
        "evade",
        "Evade",
        "Combat: enemies must also beat your piloting roll. Full: it adds to every number, your own gunners' too.",
        who=(*LEADERS, "pilot"),
        seats=("pilot",),
        step="all turn",
        modes={"combat": "Combat", "full": "Full"},
        once="the ship evades once a turn (rule 3.5)",
        applies=lambda _, ship: can_evade(ship),
        check=_check_evade,
        words=lambda order: f"{order.effective_mode} evasion",
        tells=told_by(Evaded),
        outcome=_why_not_evaded,
        wording=_wording,
    ),
)
