"""What a unit can still do, after damage, ion fire and rerouted power."""

from d6bridge.dice.code import NO_DICE, PIPS_PER_DIE, Code
from d6bridge.rules.damage.parts import SHIELD
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.units import Ship, Unit

ION_TO_STALL = 5  # points, in this turn and the last
CONTROLS_DEAD = 1_000_000  # frozen until a turn that never comes
HELD_DICE = {"sensors": 2, "comms": 1}  # of power, in the systems that have no die code
_SHARE_OF_SPACE = (1, 1, 1, 0.5, 0, 0)  # by Moves lost


def extra_power(unit: Unit, part: str) -> int:
    """Dice rerouted to a part, or from it if negative."""
    dice = 0
    for source, sink in unit.routes:
        dice += (sink == part) - (source == part)
    return dice


def shield_points(unit: Unit, arc: Arc) -> int:
    """The points that a hit on this arc must strip before it reaches the hull."""
    if not isinstance(unit, Ship) or arc in unit.down or unit.cockpit:
        return 0
    return unit.sheet.shield_points - unit.damage.get(SHIELD[arc], 0)


def shield_code(unit: Unit, arc: Arc, stripped: int = 0) -> Code:
    """What an arc adds to the hull roll, were it first to lose `stripped` more points."""
    if not isinstance(unit, Ship):
        return unit.sheet.shields or NO_DICE
    if unit.cockpit:
        return _share_of_shields(unit, arc)
    if arc in unit.down:
        return NO_DICE
    points = unit.sheet.shield_points - unit.damage.get(SHIELD[arc], 0) - stripped
    power = PIPS_PER_DIE * extra_power(unit, SHIELD[arc]) if unit.routes else 0
    return Code.rating(points + power if points > 0 else power)


def _share_of_shields(craft: Ship, arc: Arc) -> Code:
    """The pool is dealt out a pip at a time to the arcs that were picked, of which one may be picked twice (15.3)."""
    if arc not in craft.braced or craft.frozen_until:
        return NO_DICE
    pips = ionized(craft, Code.rating(craft.sheet.shield_points - craft.damage.get("shields", 0))).in_pips
    each, over = divmod(pips, len(craft.braced))
    return Code.rating(each * craft.braced.count(arc) + craft.braced[:over].count(arc))


def ionized(unit: Unit, rating: Code) -> Code:
    """A small craft's maneuverability, shields, fire control or weapon damage, less a die for each ionized."""
    return Code.rating(rating.in_pips - Code(sum(unit.ion)).in_pips) if unit.cockpit and any(unit.ion) else rating


def is_stalled(unit: Unit) -> bool:
    if unit.cockpit and isinstance(unit, Ship):
        return unit.frozen_until >= CONTROLS_DEAD
    return unit.ion[0] + unit.ion[1] >= ION_TO_STALL and isinstance(unit, Ship)


def cannot_move(unit: Unit) -> bool:
    return unit.held or is_stalled(unit) or not speed_of(unit)


def is_crippled(unit: Unit) -> bool:
    """Unable to move because of what was done to it: damage, ion fire or a tractor beam."""
    frozen = isinstance(unit, Ship) and unit.frozen_until > 0
    return unit.held or frozen or is_stalled(unit) or ("engines" in unit.damage and not speed_of(unit))


def speed_of(unit: Unit) -> float:
    if unit.cockpit:
        return (unit.sheet.space or 0) * _SHARE_OF_SPACE[unit.damage.get("engines", 0)]
    speed = (unit.sheet.space or 0) - unit.damage.get("engines", 0)
    return max(0, speed + extra_power(unit, "engines") if unit.routes else speed)


def maneuverability(unit: Unit) -> Code:
    rated = unit.sheet.maneuverability or NO_DICE
    change = PIPS_PER_DIE * extra_power(unit, "thrusters") - unit.damage.get("thrusters", 0)
    return ionized(unit, Code.rating(rated.in_pips + change) if change else rated)
