"""Every kind of order, gathered from the departments."""

# An order's prerequisites come before it, since a plan is checked in this sequence.
from d6bridge.rules.departments import (
    assist,
    boarding,
    command,
    comms,
    gunnery,
    helm,
    hyperspace,
    parley,
    power,
    ramming,
    repairs,
    sensors,
    shields,
    struggling,
    tactics,
    wing,
)
from d6bridge.rules.order_rules import OrderRule, Wording
from d6bridge.rules.orders import ORDER_FORMS, Order, OrderKind
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

_DEPARTMENTS = (
    command, sensors, comms, gunnery, power, helm, ramming, hyperspace, tactics, repairs, shields, wing, parley,
    boarding, struggling, assist,
)  # fmt: skip

ORDER_RULES: dict[OrderKind, OrderRule] = {rule.kind: rule for module in _DEPARTMENTS for rule in module.ORDERS}
ORDER_FORMS.update(ORDER_RULES)


def wording(battle: Battle, ship: Ship, order: Order) -> Wording:
    """How a ship's order reads before the turn, on what its side knows."""
    rule = ORDER_RULES[order.do]
    return rule.wording(battle, ship, order) if rule.wording else Wording(str(order), rule.described(battle.settings))
