"""What a unit can still do, after damage, ion fire and rerouted power."""

from d6bridge.dice.code import NO_DICE, PIPS_PER_DIE, Code
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.units import Ship, Unit

HELD_DICE = {"sensors": 2, "comms": 1}  # of power, in the systems that have no die code


def extra_power(unit: Unit, part: str) -> int:
    """Dice rerouted to a part, or from it if negative."""
    dice = 0
    for source, sink in unit.routes:
        dice += (sink == part) - (source == part)
    return dice


def hull_worth(unit: Unit) -> float:
    """What is left of its hull, in Hull Points however it counts them."""
    return unit.hull_left * model_of(unit).step_worth(unit)


def shield_points(unit: Unit, arc: Arc) -> int:
    return model_of(unit).shield_points(unit, arc)


def shield_code(unit: Unit, arc: Arc, stripped: int = 0) -> Code:
    return model_of(unit).shield_code(unit, arc, stripped, extra_power(unit, SHIELD[arc]) if unit.routes else 0)


def ionized(unit: Unit, rating: Code) -> Code:
    return rating if unit.ion == (0, 0) else model_of(unit).ionized(unit, rating)


def is_stalled(unit: Unit) -> bool:
    return model_of(unit).is_stalled(unit)


def cannot_move(unit: Unit) -> bool:
    return unit.held or is_stalled(unit) or not speed_of(unit)


def is_crippled(unit: Unit) -> bool:
    """Unable to move because of what was done to it: damage, ion fire or a tractor beam."""
    frozen = isinstance(unit, Ship) and unit.frozen_until > 0
    return unit.held or frozen or is_stalled(unit) or ("engines" in unit.damage and not speed_of(unit))


def speed_of(unit: Unit) -> float:
    if not unit.routes and "engines" not in unit.damage:
        return unit.sheet.space or 0
    return model_of(unit).speed(unit, extra_power(unit, "engines") if unit.routes else 0)


def maneuverability(unit: Unit) -> Code:
    rated = unit.sheet.maneuverability or NO_DICE
    change = PIPS_PER_DIE * extra_power(unit, "thrusters") - unit.damage.get("thrusters", 0)
    return ionized(unit, Code.rating(rated.in_pips + change) if change else rated)
