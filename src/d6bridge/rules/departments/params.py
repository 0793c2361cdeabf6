"""The parameters that several orders share."""

from collections.abc import Callable

from d6bridge.rules.fire.volley import AIM_PENALTY, can_be_aimed_at
from d6bridge.rules.order_rules import Choice, Giver, Param, Question
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck, not_among
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, names


def one_of(
    field: str, what: str, options: Callable[[Battle, Ship], list[str]], label: str = "", blank: str | None = None
) -> Param:
    """A field that holds one of a list of names. With a `blank` choice, it may be left out."""

    def ask(giver: Giver) -> list[Question]:
        choices = [Choice(name, {field: name}) for name in options(giver.battle, giver.ship)]
        return [Question(label or what.capitalize(), [Choice(blank, {}), *choices] if blank else choices)]

    def check(plan: PlanCheck, order: Order) -> str | None:
        name = getattr(order, field)
        return None if blank and name is None else not_among(what, name, options(plan.battle, plan.ship))

    return Param((field,), ask, check)


def not_asked(*fields: str) -> Param:
    """Fields that an order may have, though no button sets them."""
    return Param(fields, lambda _: [])


def has_fleet(battle: Battle, ship: Ship) -> bool:
    return any(friend.has_station("comms") for friend in battle.friends(ship))


def _ask_aim(giver: Giver) -> list[Question]:
    enemies = giver.battle.enemies(giver.ship)
    aims = [
        Choice(f"{system.capitalize()} (-{dice}D)", {"system": system})
        for system, dice in AIM_PENALTY.items()
        if any(can_be_aimed_at(enemy, system) for enemy in enemies)
    ]
    targets = Question("Target", [Choice(name, {"target": name}) for name in names(enemies)])
    return [targets, Question("Aim", [Choice("Hull", {}), *aims])] if aims else [targets]


def check_aim(plan: PlanCheck, order: Order) -> str | None:
    name = order.target or plan.plan.target
    if objection := plan.enemy(name, ships_only=bool(order.system)):
        return objection
    if order.system and order.system not in AIM_PENALTY:
        return f"Guns can aim at {', '.join(AIM_PENALTY)} (rule 5.5)."
    if order.system and not can_be_aimed_at(plan.battle.unit(str(name)), order.system):
        return f"{name} has no {order.system} large enough to aim at (rule 5.5)."
    return None


AIM = Param(("target", "system"), _ask_aim, check_aim)
ENEMY_SHIP = one_of("target", "enemy ship", lambda battle, ship: names(battle.enemy_ships(ship)))
SQUADRON = one_of("squadron", "squadron", lambda battle, ship: names(battle.wing(ship)))
