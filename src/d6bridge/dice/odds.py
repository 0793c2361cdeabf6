"""Exact distributions of pools.

Dice are convolved in the frequency domain, where a sum of dice is a product and the endless explosion is a
geometric series. What is lost to rounding and to the cut-off tail is below 1e-12.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.fft import irfft
from numpy.typing import NDArray

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool, Wild, difficulty_number
from d6bridge.dice.throw import personal_pool

Chances = NDArray[np.float64]
Totals = NDArray[np.int64]
_Spectrum = NDArray[np.complex128]

_NEGLIGIBLE = 1e-15
_EXPLOSION_ROOM = 132  # 22 sixes running: less likely than _NEGLIGIBLE


class Distribution:
    """The chance of each whole number from `low` upwards."""

    __slots__ = ("chances", "low")

    def __init__(self, low: int, chances: Chances) -> None:
        self.low = low
        self.chances = chances

    @staticmethod
    def certain(value: int) -> Distribution:
        return Distribution(value, np.ones(1))

    @staticmethod
    def trimmed(low: int, chances: Chances) -> Distribution:
        """Without the ends that hold nothing but rounding noise."""
        (kept,) = (chances > _NEGLIGIBLE).nonzero()
        if not len(kept):
            return Distribution(low, np.zeros(1))
        return Distribution(low + int(kept[0]), np.maximum(chances[kept[0] : kept[-1] + 1], 0.0))

    @property
    def values(self) -> Totals:
        return np.arange(self.low, self.low + len(self.chances))

    @property
    def mean(self) -> float:
        return float(self.values @ self.chances)

    def at_least(self, number: int) -> float:
        return min(1.0, float(self.chances[max(0, number - self.low) :].sum()))

    def items(self) -> list[tuple[int, float]]:
        return list(enumerate(self.chances.tolist(), self.low))

    def likely(self, tail: float = 0.0005) -> list[tuple[int, float]]:
        """The items, without so much of each end."""
        first, last = np.searchsorted(np.cumsum(self.chances), [tail, 1 - tail])
        return self.items()[first : last + 1] or self.items()

    def map(self, rule: Callable[[Totals], Totals]) -> Distribution:
        """The distribution of `rule(value)`. The rule is given all the values at once."""
        results = rule(self.values)
        low = int(results.min())
        return Distribution(low, np.bincount(results - low, self.chances).astype(np.float64, copy=False))

    def __add__(self, other: Distribution) -> Distribution:
        return Distribution(self.low + other.low, np.correlate(self.chances, other.chances[::-1], "full"))

    def __sub__(self, other: Distribution) -> Distribution:
        return Distribution(
            self.low + 1 - other.low - len(other.chances), np.correlate(self.chances, other.chances, "full")
        )


def distribution(pool: Pool, wild: Wild) -> Distribution:
    """The totals of a pool. One with no whole die totals 0."""
    return code_distribution(pool.dice, pool.pips, wild, pool.character_points)


@lru_cache(maxsize=2048)
def code_distribution(dice: int, pips: int, wild: Wild, character_points: int = 0) -> Distribution:
    if dice < 1:
        return Distribution.certain(0)
    return _totals(dice, (1.0,), pips, wild, character_points)


def pool_chance(pool: Pool, wild: Wild, needed: int) -> float:
    return distribution(pool, wild).at_least(needed) if pool.dice > 0 else 0.0


def opposed_chance(pool: Pool, against: Pool, wild: Wild) -> float:
    """The chance of whoever began the contest, who wins ties."""
    return (distribution(pool, wild) - distribution(against, wild)).at_least(0) if pool.dice > 0 else 0.0


def boosted_distribution(pool: Pool, wild: Wild, extra_dice: Distribution) -> Distribution:
    """The totals of a pool that first gains a random number of dice.

    Outcomes that leave it no whole die are left out, since they reach no number at all.
    """
    extra_dice = Distribution.trimmed(extra_dice.low, extra_dice.chances)
    fewest = pool.dice + extra_dice.low
    chances = extra_dice.chances[max(0, 1 - fewest) :]
    if not len(chances):
        return Distribution(0, np.zeros(1))
    return _totals(max(1, fewest), chances.tolist(), pool.pips, wild, pool.character_points)


def _totals(fewest: int, chances: Sequence[float], pips: int, wild: Wild, character_points: int) -> Distribution:
    """`chances` are those of throwing the `fewest` dice, one more, and so on."""
    most = fewest + len(chances) - 1
    size = 1 << (6 * most + 12 * character_points + _EXPLOSION_ROOM).bit_length()
    up_to, exploding, cancelling = _USUAL_SPECTRA if size == _USUAL_SIZE else _spectra(size)

    # Row m of `plain` is all the dice but the last, given that none shows more than m + 1.
    capped = up_to if wild == "cancel" else up_to[-1:]
    plain = np.full(capped.shape, complex(chances[-1]))
    for weight in chances[-2::-1]:  # Horner's rule
        plain *= capped
        plain += weight
    power, square = fewest - 1, capped
    while power:  # by squaring, which is several times as quick as NumPy's complex power
        if power & 1:
            plain *= square
        if power := power >> 1:
            square = square * square

    if wild == "off":
        spectrum = plain[-1] * up_to[-1]
    elif wild == "explode":
        spectrum = plain[-1] * exploding
    else:
        spectrum = np.add.reduce(plain * cancelling)
        if fewest == 1:  # a lone Wild Die has no other die to take with it
            spectrum += chances[0] * (1 / 6 - up_to[0].conj())
    if character_points:
        spectrum *= exploding**character_points
    return Distribution.trimmed(pips, irfft(spectrum, size))


@lru_cache(maxsize=8)
def _spectra(size: int) -> tuple[_Spectrum, _Spectrum, _Spectrum]:
    """Transforms of one die showing at most each face; of one exploding die; and of a Wild Die that cancels.

    The last has a row for each cap on the other dice. On a 1, their highest is m in the throws capped at m but not
    at m - 1, and a conjugate shifts that face back out. On any other face, they all count.
    """
    step = np.exp(np.arange(size // 2 + 1) * (-2j * np.pi / size))
    faces = np.cumprod(np.broadcast_to(step, (6, len(step))), axis=0)
    up_to = np.cumsum(faces, axis=0) / 6
    exploding = up_to[4] / (1 - faces[5] / 6)
    cancelling = faces.conj() / 6
    cancelling[:-1] -= cancelling[1:]
    cancelling[-1] += exploding - up_to[0]
    return up_to, exploding, cancelling


_USUAL_SIZE = 256  # holds any pool of up to 20 dice
_USUAL_SPECTRA = _spectra(_USUAL_SIZE)


def chance(
    code: str | Code,
    difficulty: int | str | None = None,
    *,
    vs: str | Code | None = None,
    wild: str = "cancel",
    character_points: int = 0,
    force_point: bool = False,
) -> float:
    """The exact chance that a die code reaches a difficulty, or ties or beats the code `vs`."""
    pool, mode = personal_pool(code, wild, character_points, force_point)
    if difficulty is not None and vs is None:
        return pool_chance(pool, mode, difficulty_number(difficulty))
    if vs is not None and difficulty is None:
        return opposed_chance(pool, personal_pool(vs, wild, 0, False)[0], mode)
    raise TypeError("Give either a difficulty or vs.")


def percent(probability: float) -> str:
    """A chance for people, never rounded to a certainty that it is not."""
    if 1e-12 < probability < 0.0005:
        return "<0.1%"
    if 0.9995 <= probability < 1 - 1e-12:
        return ">99.9%"
    return f"{probability:.1%}".replace(".0%", "%")


def whole_percent(probability: float) -> str:
    """Likewise, for a glance."""
    if 0.005 < probability < 0.995:
        return f"{probability:.0%}"
    return percent(probability) if not 1e-12 < probability < 1 - 1e-12 else "<1%" if probability < 0.5 else ">99%"
