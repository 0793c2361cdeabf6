"""Engineering: where the power is, and what is damaged."""

from functools import reduce

from msgspec import Struct

from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.departments.power import powered_parts, rerouted
from d6bridge.rules.departments.repairs import repair_cost
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import Station
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.offers import Switch, switch


class PartView(Struct, frozen=True):
    """`extra` is the dice that it has from other parts, and `planned` those that it will have if the transfers work."""

    name: str
    extra: int
    planned: int


class RepairView(Struct, frozen=True):
    part: str
    lost: int
    progress: int
    cost: int


class Engineering(Struct, frozen=True):
    """`repair` is where the free roll was told to go. `reset` returns rerouted power to normal."""

    parts: list[PartView]
    damage: list[RepairView]
    repair: str | None
    reset: Switch | None


def panel(console: Console, station: Station) -> Engineering:
    ship = console.ship
    planned = reduce(rerouted, console.budget.given["transfer"], ship)
    parts = [PartView(part, extra_power(ship, part), extra_power(planned, part)) for part in powered_parts(ship)]
    damage = [
        RepairView(part, lost, ship.repairs.get(part, 0), repair_cost(part))
        for part, lost in sorted(ship.damage.items())
    ]
    reset = switch(console, "Put all power back to normal", Order(station, "transfer")) if ship.routes else None
    return Engineering(parts, damage, console.plan.repair, reset)
