"""The parts of a unit, and the points that each can lose."""

from d6bridge.dice.code import NO_DICE
from d6bridge.rules.setup.sheets import ARCS, Arc, Battery
from d6bridge.rules.stations import System
from d6bridge.rules.units import Ship, Squadron, Unit

SHIELD: dict[Arc, str] = {arc: f"{arc} shields" for arc in ARCS}
MACHINERY: tuple[System, ...] = ("engines", "thrusters", "sensors", "comms")
HITS_TO_SILENCE = 10  # of a battery, the sensors or the comms
HYPERDRIVE_POINTS = 3  # though the first stops it

# A small craft's own parts (15.4). Its `engines` count lost Moves, and a battery loses two points for each silent
# gun, less one if any of those is only out of action.
NAV_COMPUTER, DRIVE_ALIGNMENT = "nav computer", "drive alignment"
CONTROLS = "controls"  # lose no points, but are repaired like a part when they are dead
MOVES_TO_STOP, MOVES_TO_DESTROY = 4, 5

_SYSTEM_OF: dict[str, System] = {"hull": "hull"}
_SYSTEM_OF |= {system: system for system in (*MACHINERY, "shields", "hyperdrive")}
_SYSTEM_OF |= dict.fromkeys((NAV_COMPUTER, DRIVE_ALIGNMENT), "hyperdrive")
_SYSTEM_OF |= dict.fromkeys(SHIELD.values(), "shields")


def system_of(part: str) -> System:
    return _SYSTEM_OF.get(part, "weapons")


def parts_of(unit: Unit) -> list[str]:
    if isinstance(unit, Squadron):
        return ["hull"]
    sheet = unit.sheet
    if unit.cockpit:
        drive = ("hyperdrive", NAV_COMPUTER, DRIVE_ALIGNMENT) if sheet.hyperdrive_multiplier else ()
        return ["hull", *["shields"] * bool(sheet.shield_points), "engines", "thrusters", *sheet.batteries, *drive]
    shields = SHIELD.values() if sheet.shield_points else ()
    return ["hull", *shields, *MACHINERY, *sheet.batteries, *["hyperdrive"] * bool(sheet.hyperdrive_multiplier)]


def capacity(unit: Unit, part: str) -> int:
    """The most points that a part can lose."""
    sheet = unit.sheet
    match system_of(part):
        case "hull":
            return unit.hull_points
        case "shields":
            return sheet.shield_points
        case "hyperdrive":
            return (1 if unit.cockpit else HYPERDRIVE_POINTS) * bool(sheet.hyperdrive_multiplier)
        case "engines" if unit.cockpit:
            return MOVES_TO_DESTROY
        case "weapons" if unit.cockpit:
            return 2 * sheet.batteries[part].guns
        case "engines":
            return int(-(-(sheet.space or 0) // 1))
        case "thrusters":
            return max(0, (sheet.maneuverability or NO_DICE).in_pips)
        case "weapons":
            battery = sheet.batteries[part]
            return -(-battery.guns // _guns_per_point(battery))
    return HITS_TO_SILENCE


def change_damage(unit: Unit, part: str, points: int) -> int:
    """Take points from a part, or give them back if negative. Returns the change that there was room for."""
    before = unit.damage.get(part, 0)
    after = max(0, min(capacity(unit, part), before + points))
    unit.damage = unit.damage | {part: after}
    if not after:
        del unit.damage[part]
    return after - before


def strip_shield(ship: Ship, arc: Arc, points: int) -> int:
    """Take points off an arc, backup points first. Returns how many it had to give."""
    stripped = change_damage(ship, SHIELD[arc], points)
    if lent := ship.backup_in.get(arc):
        ship.backup_in = ship.backup_in | {arc: max(0, lent - stripped)}
    return stripped


def working_guns(unit: Unit, battery: Battery) -> int:
    if isinstance(unit, Squadron):
        return unit.fighters
    if hits := unit.damage.get(battery.name):
        return max(0, battery.guns - (-(-hits // 2) if unit.cockpit else hits * _guns_per_point(battery)))
    return battery.guns


def destroyed_guns(craft: Ship, battery: str) -> int:
    """Of a small craft's silent guns, those that no repair in battle brings back."""
    whole, out_of_action = divmod(craft.damage.get(battery, 0), 2)
    return min(whole, craft.guns_destroyed.get(battery, 0)) if out_of_action else whole


def _guns_per_point(battery: Battery) -> int:
    return -(-battery.guns // HITS_TO_SILENCE)
