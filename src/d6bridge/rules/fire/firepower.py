"""A rough measure of a unit's working guns, for choosing between them."""

from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.fire.guns import power_of
from d6bridge.rules.setup.sheets import ARCS, Arc, Battery, Sheet, once_a_sheet
from d6bridge.rules.units import Ship, Unit


def firepower(unit: Unit, battery: Battery) -> int:
    return power_of(battery, working_guns(unit, battery))


def has_all_guns(unit: Unit) -> bool:
    return isinstance(unit, Ship) and unit.damage.keys().isdisjoint(unit.sheet.batteries)


def firepower_by_arc(unit: Unit) -> tuple[int, ...]:
    """Of the guns that bear on each of ARCS."""
    if has_all_guns(unit):
        return _by_arc_when_whole(unit.sheet)
    return tuple(sum(firepower(unit, battery) for battery in unit.sheet.bearing[arc]) for arc in ARCS)


@once_a_sheet
def _by_arc_when_whole(sheet: Sheet) -> tuple[int, ...]:
    return tuple(sum(power_of(battery, battery.guns) for battery in sheet.bearing[arc]) for arc in ARCS)


def strongest_battery(ship: Ship, arc: Arc) -> Battery | None:
    return model_of(ship).strongest_battery(ship, arc)
