"""Odds for a captain to choose by.

The last digits of a chance differ between machines, and a seed must give the same battle on all of them. So a chance
or a mean is `steady` before it is weighed, and sums of them are compared by `grade`, which makes equals tie.
"""

from functools import lru_cache

from d6bridge.dice.odds import code_distribution
from d6bridge.dice.pool import Wild

GRADES = 1 << 16  # to one whole point
_STEPS = 1 << 22


def steady(value: float) -> float:
    return round(value * _STEPS) / _STEPS


def grade(worth: float) -> int:
    return round(worth * GRADES)


@lru_cache(maxsize=1 << 13)
def steady_chance(dice: int, pips: int, wild: Wild, needed: int) -> float:
    return steady(code_distribution(dice, pips, wild).at_least(needed)) if dice > 0 else 0.0


@lru_cache(maxsize=1 << 10)
def steady_mean(dice: int, pips: int, wild: Wild) -> float:
    return steady(code_distribution(dice, pips, wild).mean)


@lru_cache(maxsize=1 << 12)
def steady_contest(dice: int, pips: int, other_dice: int, other_pips: int, wild: Wild) -> float:
    """The chance that the first code ties or beats the second."""
    lead = code_distribution(dice, pips, wild) - code_distribution(other_dice, other_pips, wild)
    return steady(lead.at_least(0)) if dice > 0 else 0.0
