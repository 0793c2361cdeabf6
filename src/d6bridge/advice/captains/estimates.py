"""A captain's quick estimate of one battery's fire, to ask again with a die more or less. Nobody is shown it."""

from __future__ import annotations

from functools import lru_cache
from operator import mul, sub

import numpy as np
from msgspec import Struct

from d6bridge.advice.captains.craft.harm import BAND_WORTH
from d6bridge.advice.captains.steady import steady
from d6bridge.advice.odds.outcome import hit_points
from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.odds import Distribution, code_distribution
from d6bridge.dice.pool import Pool, Wild
from d6bridge.rules.crews.combined import MARGIN_STEP
from d6bridge.rules.damage.bands import DESTROYED, band_number
from d6bridge.rules.damage.model import Measure
from d6bridge.rules.damage.parts import measure_of
from d6bridge.rules.fire.evasion import evades_fully, evasion_of
from d6bridge.rules.fire.volley import Volley, blow_of, number_needed, resist_pool, shots_penalty, shots_ready
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Unit

# Dice, pips, and whether the evasion is a full one. These are plain tuples, as they are keys on the hottest path.
Dodging = tuple[int, int, bool]
NO_EVASION: Dodging = (0, 0, False)
_Blow = tuple[int, int, int, int]  # the dice and pips of the damage roll, and of the resisting roll
_Rules = tuple[int, Wild, bool, Measure]  # the target's scale dice, the Wild Die, margin damage, and what a hit does

_WORTH_ANOTHER_SHOT = 1.3  # for less gain than this, fewer shots that hit make a better turn than more that miss
_UNLIKELY = 1e-7


def dodging(battle: Battle, unit: Unit) -> Dodging:
    evasion = evasion_of(battle, unit)
    return (evasion.pool.dice, evasion.pool.pips, evades_fully(unit)) if evasion else NO_EVASION


class Estimate(Struct, eq=False, gc=False):
    """A volley of one shot, and what can be varied about it. Each shot is taken to meet the shields as they now are."""

    volley: Volley
    resist: Pool
    evasion: Dodging
    most_shots: int
    rules: _Rules

    @staticmethod
    def of(battle: Battle, volley: Volley, evasion: Dodging | None = None) -> Estimate:
        evasion = evasion or (NO_EVASION if volley.partner else dodging(battle, volley.target))
        settings = battle.settings
        shots = shots_ready(battle, volley.attacker, volley.battery)
        rules = (volley.dodge, settings.wild, settings.margin_damage, measure_of(blow_of(volley)))
        return Estimate(volley, resist_pool(battle, volley), evasion, shots, rules)

    def best(
        self,
        aim: Code = NO_DICE,
        force: int = 0,
        armour: int = 0,
        evasion: Dodging | None = None,
        most_shots: int | None = None,
    ) -> tuple[float, int]:
        """The mean points from the best number of shots, and that number.

        `aim` adds to the attack, and `force` and `armour` are dice added to the damage and resisting rolls.
        """
        volley, resist = self.volley, self.resist
        attack, damage = volley.attack, volley.damage
        return _best(
            attack.dice + aim.dice,
            attack.pips + aim.pips - volley.for_speed,
            volley.difficulty,
            (damage.dice + force, damage.pips, resist.dice + armour, resist.pips),
            evasion or self.evasion,
            most_shots or self.most_shots,
            self.rules,
        )


@lru_cache(maxsize=1 << 16)
def _best(
    dice: int, pips: int, difficulty: int, blow: _Blow, evasion: Dodging, most_shots: int, rules: _Rules
) -> tuple[float, int]:
    best = (0.0, 1)
    for shots in range(1, most_shots + 1):
        mean = shots * _one_shot(dice + shots_penalty(shots).dice, pips, difficulty, blow, evasion, rules)
        if mean <= best[0] * _WORTH_ANOTHER_SHOT:
            break
        best = (mean, shots)
    return best


def _one_shot(dice: int, pips: int, difficulty: int, blow: _Blow, evasion: Dodging, rules: _Rules) -> float:
    """Each die of margin adds to the mean, with the chance of reaching that margin or more."""
    if dice < 1:
        return 0
    dodge, wild, margin_damage, measure = rules
    lowest, at_least = _margins(dice, difficulty, dodge, evasion, wild)
    hit = -pips - lowest  # the place of a margin of 0
    certain = max(0, -(hit // MARGIN_STEP))
    chances = (1.0,) * certain + at_least[hit + certain * MARGIN_STEP :: MARGIN_STEP]
    gains = _gains(blow, len(chances) if margin_damage else 1, wild, measure)
    return steady(sum(map(mul, chances, gains)))


@lru_cache(maxsize=1 << 13)
def _margins(dice: int, difficulty: int, dodge: int, evasion: Dodging, wild: Wild) -> tuple[int, tuple[float, ...]]:
    """The lowest margin by which so many dice beat the number, and the chance of at least that, one more, and so on."""
    beaten_by = code_distribution(dice, 0, wild) - _number_needed(difficulty, dodge, evasion, wild)
    at_least = beaten_by.chances[::-1].cumsum()
    return beaten_by.low, tuple(at_least[at_least.searchsorted(_UNLIKELY) :][::-1].tolist())


@lru_cache(maxsize=1 << 11)
def _number_needed(difficulty: int, dodge: int, evasion: Dodging, wild: Wild) -> Distribution:
    rolled = code_distribution(evasion[0], evasion[1], wild)
    needed = rolled.map(lambda totals: number_needed(difficulty, np.maximum(totals, 0), evasion[2]))
    return needed + code_distribution(dodge, 0, wild)


@lru_cache(maxsize=1 << 14)
def _gains(blow: _Blow, count: int, wild: Wild, measure: Measure) -> tuple[float, ...]:
    """The mean of a bare hit, and what each further die of damage adds to it."""
    dice, pips, resist_dice, resist_pips = blow
    lead = pips - resist_pips * (resist_dice > 0)
    means = [_mean_points(dice + extra, lead, resist_dice, wild, measure) for extra in range(count)]
    return tuple(map(sub, means, (0, *means)))


@lru_cache(maxsize=1 << 13)
def _mean_points(dice: int, pips: int, resist_dice: int, wild: Wild, measure: Measure) -> float:
    done = hit_points(dice, pips, resist_dice, 0, wild, measure)
    if measure is not band_number:
        return done.mean
    return DESTROYED * sum(BAND_WORTH[band] * chance for band, chance in done.items())
