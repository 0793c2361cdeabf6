"""A rough measure of a unit's working guns, for choosing between them."""

from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.fire.guns import power_of
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.units import Ship, Unit


def firepower(unit: Unit, battery: Battery) -> int:
    return power_of(battery, working_guns(unit, battery))


def strongest_battery(ship: Ship, arc: Arc) -> Battery | None:
    return model_of(ship).strongest_battery(ship, arc)
