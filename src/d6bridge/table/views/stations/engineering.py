"""Engineering: the ship's parts, each where it lies, with its power and its damage."""

from functools import reduce

from msgspec import Struct

from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.damage.part_names import SHIELD, system_of
from d6bridge.rules.departments.power import powered_parts, rerouted
from d6bridge.rules.departments.repairs import repair_cost
from d6bridge.rules.orders import Order
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.stations import Station, System
from d6bridge.rules.units import Ship
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.offers import Switch, switch

PLACES = {"sensors": "front-left", "comms": "front-right", "thrusters": "back-left", "engines": "back-right"}
PLACES |= {part: arc for arc, part in SHIELD.items()}


class PartView(Struct, frozen=True):
    """`extra` is the dice that it has from other parts, and `planned` those that it will have if the transfers work."""

    name: str
    label: str
    system: System
    place: str
    extra: int
    planned: int
    lost: int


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
    hull: int
    hull_points: int
    reset: Switch | None


def panel(console: Console, station: Station) -> Engineering:
    ship = console.ship
    planned = reduce(rerouted, console.budget.given["transfer"], ship)
    parts = [
        PartView(
            part,
            ship.sheet.batteries[part].weapon.name if part in ship.sheet.batteries else system_of(part).capitalize(),
            system_of(part),
            _place(ship, part),
            extra_power(ship, part),
            extra_power(planned, part),
            ship.damage.get(part, 0),
        )
        for part in powered_parts(ship)
    ]
    damage = [
        RepairView(part, lost, ship.repairs.get(part, 0), repair_cost(part))
        for part, lost in sorted(ship.damage.items())
    ]
    reset = switch(console, "Reset", Order(station, "transfer")) if ship.routes else None
    return Engineering(parts, damage, console.plan.repair, ship.hull_left, ship.hull_points, reset)


def _place(ship: Ship, part: str) -> str:
    if battery := ship.sheet.batteries.get(part):
        return battery.arcs[0] if len(battery.arcs) < len(ARCS) else "middle"
    return PLACES.get(part, "middle")
