"""The orders that a station might give, for buttons, forms and bots. `legality` says which are allowed now."""

from d6bridge.rules.crews.budget import CommandBudget
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.order_rules import Giver, Question
from d6bridge.rules.orders import OrderKind
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship


def kinds_open_to(ship: Ship, budget: CommandBudget, station: Station) -> list[OrderKind]:
    """What a station could ever do as the crew now stands, beyond commanding and boosting."""
    rules = (rule for rule in ORDER_RULES.values() if "to" not in rule.fields)
    return [rule.kind for rule in rules if ship.crew.may_give(rule, station, budget.charge)]


def is_relevant(battle: Battle, ship: Ship, kind: OrderKind) -> bool:
    """False for an order that has no use to this ship now, such as a jump with no hyperdrive."""
    rule = ORDER_RULES[kind]
    return battle.settings.has(rule.addition) and (rule.applies is None or rule.applies(battle, ship))


def questions(battle: Battle, ship: Ship, budget: CommandBudget, station: Station, kind: OrderKind) -> list[Question]:
    return ORDER_RULES[kind].questions(Giver(battle, ship, budget, station))
