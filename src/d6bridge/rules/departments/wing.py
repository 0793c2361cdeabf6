"""The wing commander's order (7.1). The `squadrons` package carries it out."""

from typing import get_args

from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.params import SQUADRON, check_aim
from d6bridge.rules.facts.departments import Harried, MissionGiven
from d6bridge.rules.facts.fire import Shot
from d6bridge.rules.fire.volley import AIM_PENALTY, can_be_aimed_at
from d6bridge.rules.hindsight import Hindsight, Outcome
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck, not_among
from d6bridge.rules.pools.skills import HARRIED
from d6bridge.rules.squadrons.missions import AT_THE_ENEMY, coordinated, squadron_target
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Mission, Ship, Squadron, names

_MISSIONS: tuple[Mission, ...] = get_args(Mission)


def _give_missions(context: StepContext, ship: Ship) -> None:
    battle = context.battle
    for order in ship.budget.given["mission"]:
        squadron, mark = battle.squadrons[str(order.squadron)], battle.find(order.target or order.ally)
        squadron.mission = next(mission for mission in _MISSIONS if mission == order.effective_mode)
        squadron.mark, squadron.system = order.target or order.ally, order.system
        fact = MissionGiven(squadron.name, squadron.mission, squadron.mark, order.system)
        context.emit_private(fact, "wing", squadron, *filter(None, [mark]))


def _ask_mission(giver: Giver) -> list[Question]:
    battle, ship = giver.battle, giver.ship
    choices = [Choice("Attack the main target", {"mode": "attack"})]
    choices += [Choice(f"Attack {name}", {"mode": "attack", "target": name}) for name in names(battle.enemies(ship))]
    choices += [
        Choice(f"Attack {enemy.name}'s {system}", {"mode": "attack", "target": enemy.name, "system": system})
        for enemy in battle.enemy_ships(ship)
        for system in AIM_PENALTY
        if can_be_aimed_at(enemy, system)
    ]
    choices += [
        Choice(f"Harry {e.name}", {"mode": "harry", "target": e.name})
        for e in battle.enemy_ships(ship)
        if model_of(e).has_systems
    ]
    choices.append(Choice("Screen the ship", {"mode": "screen"}))
    choices += [Choice(f"Escort {name}", {"mode": "escort", "ally": name}) for name in names(battle.friends(ship))]
    return [Question("Mission", [*choices, Choice("Dock and rearm", {"mode": "dock"})])]


def _check_mission(plan: PlanCheck, order: Order) -> str | None:
    mission = order.effective_mode
    if (order.target and mission not in AT_THE_ENEMY) or (order.system and mission != "attack"):
        return "Only attacking and harrying have a `target`, and only an attack has a `system` (rule 7.1)."
    if mission == "escort":
        return not_among("ally", order.ally, names(plan.battle.friends(plan.ship)))
    if order.ally:
        return "Only an escort has an `ally` (rule 7.1)."
    if order.system and not order.target:
        return "Name the `target` whose system it is."
    return check_aim(plan, order) if order.target else None


def _mission_words(order: Order) -> str:
    mark = f" {name}" if (name := order.target or order.ally) else ""
    system = f"'s {order.system}" if order.system else ""
    return f"send {order.squadron or 'a squadron'} to {order.effective_mode}{mark}{system}"


def _followed(turn: Hindsight, order: Order) -> Outcome:
    """Being told of a mission is one thing, and flying it another."""
    battle, ship, name = turn.battle, turn.ship, str(order.squadron)
    squadron, mission = battle.squadrons[name], order.effective_mode
    is_led, shots = name in names(coordinated(battle, ship)), turn.facts(Shot, name)
    struck = any(order.target in (None, shot.target) for shot in shots) and (is_led or not squadron.fighting)
    if turn.facts(Harried, name) or (mission == "attack" and struck):
        return Outcome(True, "was carried out")
    if not squadron.fighting:
        return Outcome(False, f"{name} was lost")
    if not is_led:
        return Outcome(False, f"{name} flew without orders, " + ("being jammed" if ship.jammed else "for want of dice"))
    if mission in AT_THE_ENEMY and shots:
        return Outcome(False, f"its target could not be harried, so {name} attacked")
    if mission in AT_THE_ENEMY:
        return Outcome(True, f"stands, and {name} has yet to strike")
    return Outcome(True, "stands" if mission != "dock" or squadron.docked else f"stands, and {name} is on its way")


def standing_mission(battle: Battle, squadron: Squadron) -> Order:
    """One whose target has gone will have found another."""
    mark = squadron.mark
    if squadron.mission in AT_THE_ENEMY:
        mark = target.name if (target := squadron_target(battle, squadron, True)) else None
    return Order("wing", "mission", mode=squadron.mission, target=mark, squadron=squadron.name)


def _wording(battle: Battle, ship: Ship, order: Order) -> Wording:
    mission, mark = order.effective_mode, order.target or order.ally
    whom = mark or {"attack": "our target", "screen": ship.name}.get(mission, "")
    purposes = {
        "attack": "",
        "harry": f"once it is close, the enemy crew rolls {HARRIED[1].signed} for a turn",
        "dock": "it rearms, out of harm's way",
    }
    foes = [unit.name for unit in battle.enemies(ship) if isinstance(unit, Squadron)]
    threat = f"such as {foes[0]}" if foes else "but none is in sight"
    purpose = purposes.get(mission, f"it guards {whom} by firing first at enemy squadrons, {threat}")
    title = f"send {order.squadron} to {mission} {whom}".strip() + f"'s {order.system}" * bool(order.system)
    return Wording(title, purpose, f"{order.squadron} makes no attack" * (mission != "attack"))


ORDERS = (
    OrderRule(
        "mission",
        "Mission",
        "Sends a squadron to attack, to screen this ship or escort another, or home to rearm.",
        who=("wing",),
        step="signals",
        resolve=_give_missions,
        params=(SQUADRON, Param(("mode", "target", "system", "ally"), _ask_mission, _check_mission)),
        modes={mission: mission.capitalize() for mission in _MISSIONS},
        check=lambda plan, order: plan.once(order.squadron, "It has a new mission already."),
        words=_mission_words,
        outcome=_followed,
        variants={"harry": "harrying"},
        more={"harrying": f"It can harry a ship: {HARRIED[1].signed} on its crew's rolls, but not two turns running."},
        wording=_wording,
    ),
)
