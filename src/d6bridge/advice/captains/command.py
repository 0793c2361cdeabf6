"""How the book and regular captains spend Command: on a list of things, in order, while the dice last."""

from functools import lru_cache

from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, FIRST_OFFICER_CHARGES, OFFICERS, Station


@lru_cache(maxsize=1024)
def leaders_orders(
    bridge: Bridge, duties: tuple[Order, ...], officers: tuple[Station, ...], boosted: tuple[Station, ...], evasion: str
) -> tuple[Order, ...]:
    """The three orders, then the `duties`, commands for the `officers`, an evasion, and boosts."""
    chief = bridge.in_command
    first = [officer for officer in ESSENTIAL if officer not in bridge.disabled]
    later = [officer for officer in officers if officer not in (*first, *bridge.disabled)]
    orders: tuple[Order, ...] = ()

    def give(*more: Order) -> bool:
        nonlocal orders
        if legal := command_budget(bridge, orders + more).legal:
            orders += more
        return legal

    # One of the captain's dice buys two commands through the first officer, if they have the dice for both.
    delegated = [Order("first_officer", "command", officer) for officer in (first + later)[:FIRST_OFFICER_CHARGES]]
    if len(delegated) == FIRST_OFFICER_CHARGES:
        give(Order("captain", "command", "first_officer"), *delegated)
    for officer in first:
        give(Order(chief, "command", officer))
    for duty in duties:  # each is paid for whole or not at all, so that it takes no die from the next in vain
        is_idle = duty.by in OFFICERS and duty.by not in command_budget(bridge, orders).commanded
        call = (Order(chief, "command", duty.by),) * is_idle
        if not give(*call, duty):
            give(*call, Order(chief, "boost", duty.by, "command"), duty)
    for officer in later:
        give(Order(chief, "command", officer))
    mode = None if evasion == "combat" else evasion
    leaders: tuple[Station, ...] = ("first_officer", "captain")
    give(Order("pilot", "evade", mode=mode))
    for officer in boosted:
        for leader in leaders:
            give(Order(leader, "boost", officer))
    for leader in leaders:
        give(Order(leader, "evade", mode=mode))
    return orders
