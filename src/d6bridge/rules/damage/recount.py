"""The damage of a ship with a bridge, carried from one way of counting it to the other (16.4)."""

from math import ceil

from msgspec.structs import replace

from d6bridge.rules.damage.bands import DESTROYED, LIGHT, MOVES_TO_SLOW, MOVES_TO_STOP, SEVERE
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.model import tenth_of
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.damage.parts import change_damage, parts_of, working_guns
from d6bridge.rules.setup.settings import CapitalDamage
from d6bridge.rules.units import Ship


def recount(ship: Ship, way: CapitalDamage) -> None:
    if way == ship.damage_in:
        return
    before, convert = replace(ship), _in_bands if way == "bands" else _in_points
    ship.damage_in, ship.damage = way, {}
    for part in filter(before.damage.get, parts_of(ship)):
        change_damage(ship, part, convert(before, part))


def _in_bands(ship: Ship, part: str) -> int:
    lost = ship.damage[part]
    match system_of(part):
        case "hull":
            return max(LIGHT, min(SEVERE, round(DESTROYED * lost / ship.hull_points)))
        case "engines":
            share = speed_of(ship) / (ship.sheet.space or 1)
            return MOVES_TO_STOP - bool(share) if share <= 1 / 2 else min(lost, MOVES_TO_SLOW)
        case "weapons":
            return 2 * _silent_guns(ship, part) - 1  # all are only out of action
    return lost


def _in_points(ship: Ship, part: str) -> int:
    lost, sheet = ship.damage[part], ship.sheet
    match system_of(part):
        case "hull":
            return min(sheet.hull_points - 1, max(1, round(sheet.hull_points * lost / DESTROYED)))
        case "engines":
            return max(1, ceil((sheet.space or 0) - speed_of(ship)))
        case "weapons":
            return ceil(_silent_guns(ship, part) / tenth_of(sheet.batteries[part]))
    return lost


def _silent_guns(ship: Ship, name: str) -> int:
    battery = ship.sheet.batteries[name]
    return battery.guns - working_guns(ship, battery)
