"""What a number of guns is worth (5.1)."""

from bisect import bisect_right
from functools import lru_cache

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Term
from d6bridge.rules.setup.sheets import Battery

# Each row is a pip better than the last, but for the first step, which is two.
GUNS_BONUS = {1: NO_DICE} | {
    guns: Code.rating(pips)
    for pips, guns in enumerate((2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 60, 90, 120, 180, 250), start=2)
}
_GUN_ROWS = list(GUNS_BONUS)


@lru_cache(maxsize=1024)
def guns_bonus(guns: int) -> Code:
    return GUNS_BONUS[_GUN_ROWS[bisect_right(_GUN_ROWS, guns) - 1]]


@lru_cache(maxsize=4096)
def power_of(battery: Battery, guns: int) -> int:
    """Its damage code in pips, with the guns bonus and at capital scale; nothing for a tractor beam."""
    if not guns or battery.weapon.kind == "tractor":
        return 0
    pips = (battery.damage + guns_bonus(guns)).in_pips
    return max(1, pips if battery.scale == "capital" else pips // 4)


@lru_cache(maxsize=1024)
def bonus_on_both(guns: int) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """For the attack, and for the damage."""
    bonus = ((f"{guns} guns", guns_bonus(guns)),)
    return bonus, bonus


@lru_cache(maxsize=1024)
def bonus_split(guns: int) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Half each, and the odd pip to the attack (16.1)."""
    pips = guns_bonus(guns).in_pips
    return ((f"{guns} guns", Code.rating(pips - pips // 2)),), ((f"{guns} guns", Code.rating(pips // 2)),)
