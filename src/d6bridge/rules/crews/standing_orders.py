"""The three orders that a captain must always give, and that every turn therefore opens with (3.3)."""

from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.crews.cockpit import Cockpit
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, FIRST_OFFICER_CHARGES

COMMAND_DEPUTY = Order("captain", "command", "first_officer")


def is_standing(crew: Bridge | Cockpit, order: Order) -> bool:
    return isinstance(crew, Bridge) and order.to in ESSENTIAL and order == Order(crew.in_command, "command", order.to)


def with_standing_orders(crew: Bridge | Cockpit, orders: tuple[Order, ...] = ()) -> tuple[Order, ...]:
    """These orders, and each of the three that nobody has given, as far as the dice go."""
    for officer in ESSENTIAL:
        fuller = (*orders, Order(crew.in_command, "command", officer))
        if command_budget(crew, fuller).legal:
            orders = fuller
    return orders


def making_way(crew: Bridge | Cockpit, orders: tuple[Order, ...], new: Order) -> tuple[Order, ...]:
    """The orders without a standing one that `new` repeats, or that a first officer takes over with it."""
    return tuple(old for old in orders if not (new.do == "command" and old.to == new.to and is_standing(crew, old)))


def handed_over(orders: tuple[Order, ...], count: int) -> tuple[Order, ...] | None:
    """A captain's orders with a die for the first officer in place of so many standing ones, if they have them."""
    standing = [order for officer in ESSENTIAL if (order := Order("captain", "command", officer)) in orders]
    if COMMAND_DEPUTY in orders or len(standing) < count:
        return None
    return *without(orders, standing[:count]), COMMAND_DEPUTY


def left_to_deputy(crew: Bridge | Cockpit, orders: tuple[Order, ...]) -> tuple[Order, ...] | None:
    """With as many handed over as a first officer can take, if they are able and that saves the captain a die."""
    dice = command_budget(crew, ()).dice["first_officer"]
    is_able = "first_officer" not in crew.disabled and dice >= FIRST_OFFICER_CHARGES
    return handed_over(orders, FIRST_OFFICER_CHARGES) if is_able else None
