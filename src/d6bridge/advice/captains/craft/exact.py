"""The best captain's judgement of a shot, from the exact odds."""

from functools import lru_cache

import numpy as np

from d6bridge.advice.captains.craft.harm import PlannedShot, worth_by_margin
from d6bridge.advice.captains.steady import steady
from d6bridge.advice.odds.bands import damage_margins, extra_dice
from d6bridge.dice.code import NO_DICE
from d6bridge.dice.odds import code_distribution, distribution
from d6bridge.dice.pool import Pool
from d6bridge.rules.fire.volley import number_needed


@lru_cache(maxsize=1 << 14)
def exact_harm(shot: PlannedShot) -> float:
    if shot.attack.dice < 1:
        return 0
    attack, evasion, damage, resist = (
        Pool(code.dice, code.pips) for code in (shot.attack, shot.evasion or NO_DICE, shot.damage, shot.resist)
    )
    needed = distribution(evasion, shot.wild).map(
        lambda rolls: number_needed(shot.difficulty, np.maximum(rolls, 0), shot.full)
    )
    needed += code_distribution(shot.scale_dodge, 0, shot.wild)
    margins = damage_margins(extra_dice(attack, needed, shot.wild, shot.margin_damage), damage, resist, shot.wild)
    return steady(sum(gain * margins.at_least(margin) for margin, gain in worth_by_margin(shot.target)))
