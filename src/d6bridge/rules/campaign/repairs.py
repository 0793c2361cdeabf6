"""What each damaged system takes to mend between battles: its difficulty, its price and its time."""

from math import ceil
from typing import NamedTuple

from d6bridge.dice.code import PIPS_PER_DIE, Code
from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE, VERY_DIFFICULT
from d6bridge.rules.campaign.record import DAY, HOUR
from d6bridge.rules.damage.bands import BANDS, destroyed_guns
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.damage.parts import capacity, parts_of, working_guns
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.units import Ship

ATTEMPT_MINUTES = (15, HOUR, DAY, 2 * DAY)
SHORT_OF_PARTS = 20
MAKESHIFT_TOOLS = 15
FITTING = MODERATE  # a new gun
WEAPONS_SHARE = 0.2  # of a ship's price, divided evenly among its weapon entries

# From the least damage to the worst: the difficulty, and the cost as a percentage of the price.
Row = tuple[tuple[int, int], ...]
MANEUVERABILITY: Row = ((EASY, 10), (MODERATE, 15), (DIFFICULT, 20))
MOVES: Row = ((EASY, 10), (MODERATE, 15), (DIFFICULT, 20), (VERY_DIFFICULT, 25))
SHIELDS: Row = ((EASY, 5), (MODERATE, 5), (DIFFICULT, 5), (VERY_DIFFICULT, 10))
WEAPON: Row = ((EASY, 15), (MODERATE, 25), (VERY_DIFFICULT, 35))
HYPERDRIVE: Row = ((MODERATE, 2),)
HULL: Row = ((EASY, 2), (MODERATE, 5), (DIFFICULT, 10), (VERY_DIFFICULT, 20))
ELECTRONICS: Row = ((EASY, 1), (MODERATE, 2), (DIFFICULT, 3))

# Where a class gives no price: credits for each Hull Point, near what published ships cost.
_USUAL_PRICE = {"capital": 250_000}
_USUAL_SMALL_PRICE = 12_000


class Repair(NamedTuple):
    """One roll mends all of a `system`'s damaged `parts`. `harm` says in words what they have lost.

    A `replacement` is of destroyed guns, so it cannot be made without parts.
    """

    system: str
    parts: tuple[str, ...]
    harm: str
    difficulty: int
    price: int
    minutes: int
    short_of_parts: bool = False
    replacement: bool = False

    @property
    def cost(self) -> int:
        return 0 if self.short_of_parts else self.price


def price_of(sheet: Sheet) -> int:
    return sheet.cost or sheet.hull_points * _USUAL_PRICE.get(sheet.scale, _USUAL_SMALL_PRICE)


def weapon_price(sheet: Sheet) -> float:
    return price_of(sheet) * WEAPONS_SHARE / len(sheet.weapon)


def repairs_of(ship: Ship, attempts: dict[str, int]) -> list[Repair]:
    """`attempts` counts the failures so far by system, in lower case. Each makes the next attempt longer."""
    repairs = []
    for system, parts in _damaged_systems(ship).items():
        row, step, harm = (_assessed_by_bands if ship.by_bands else _assessed)(ship, parts)
        difficulty, percent = row[min(len(row), max(1, step)) - 1]
        price = weapon_price(ship.sheet) if row is WEAPON else price_of(ship.sheet)
        minutes = ATTEMPT_MINUTES[min(attempts.get(system.lower(), 0), len(ATTEMPT_MINUTES) - 1)]
        minutes = max(minutes, HOUR) if row is HYPERDRIVE else minutes
        repair = Repair(system, tuple(parts), harm, difficulty, round(price * percent / 100), minutes)
        if row is WEAPON and ship.by_bands and (gone := sum(destroyed_guns(ship, part) for part in parts)):
            new = round(price * gone / ship.sheet.batteries[parts[0]].weapon.guns)
            price = new + repair.price * (gone < _guns_out(ship, parts))
            repair = repair._replace(
                harm=f"{counted(gone, 'gun')} to replace", difficulty=FITTING, price=price, replacement=True
            )
        repairs.append(repair)
    return repairs


def _damaged_systems(ship: Ship) -> dict[str, list[str]]:
    systems: dict[str, list[str]] = {}
    for part in filter(ship.damage.get, parts_of(ship)):
        battery = ship.sheet.batteries.get(part)
        systems.setdefault(battery.weapon.name if battery else system_of(part).capitalize(), []).append(part)
    return systems


def _assessed(ship: Ship, parts: list[str]) -> tuple[Row, int, str]:
    """The row of the table for these parts, the step along it, and the harm in words."""
    part = max(parts, key=ship.damage.__getitem__)
    points, whole = ship.damage[part], capacity(ship, part)
    dice = ceil(points / PIPS_PER_DIE)
    match system_of(part):
        case "weapons":
            out, guns = _guns_out(ship, parts), ship.sheet.batteries[part].weapon.guns
            return WEAPON, _step(WEAPON, out, guns), f"{out} of {counted(guns, 'gun')} out"
        case "shields":
            lost = (f"{part.removesuffix('shields')}down {Code.rating(ship.damage[part]).amount}" for part in parts)
            return SHIELDS, dice, ", ".join(lost)
        case "thrusters":
            return MANEUVERABILITY, dice, f"maneuverability down {Code.rating(points).amount}"
        case "engines":
            return MOVES, _step(MOVES, points, whole), f"Space -{points}"
        case "hull":
            return HULL, _step(HULL, points, whole), f"{points} of {counted(whole, 'Hull Point')} lost"
    row = HYPERDRIVE if part == "hyperdrive" else ELECTRONICS
    return row, _step(row, points, whole), f"{points} of {counted(whole, 'point')} lost"


def _assessed_by_bands(ship: Ship, parts: list[str]) -> tuple[Row, int, str]:
    """Its damage is already counted in the table's own steps."""
    points = max(ship.damage[part] for part in parts)
    match system_of(parts[0]):
        case "weapons":
            out = _guns_out(ship, parts)
            return WEAPON, min(out, len(WEAPON) - 1), f"{counted(out, 'gun')} out of action"
        case "engines":
            return MOVES, points, f"{counted(points, 'Move')} lost"
        case "hull":
            return HULL, points, f"{BANDS[points + 1]} damage"
        case "hyperdrive":
            return HYPERDRIVE, 1, ", ".join(f"{part} out" for part in parts)
    return _assessed(ship, parts)


def _guns_out(ship: Ship, parts: list[str]) -> int:
    return sum(battery.guns - working_guns(ship, battery) for battery in map(ship.sheet.batteries.__getitem__, parts))


def _step(row: Row, lost: int, whole: int) -> int:
    """The row's steps are equal shares of the whole."""
    return ceil(len(row) * lost / whole)
