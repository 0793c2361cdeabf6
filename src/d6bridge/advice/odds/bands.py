"""The exact odds of a shot at a small craft, whose damage comes in bands."""

from typing import Literal

import numpy as np

from d6bridge.dice.code import Code
from d6bridge.dice.odds import Chances, Distribution, boosted_distribution, distribution
from d6bridge.dice.pool import Pool, Wild, difficulty_number
from d6bridge.dice.throw import personal_pool
from d6bridge.rules.crews.combined import margin_dice
from d6bridge.rules.damage.bands import BANDS, band_number
from d6bridge.rules.facts.fire import Band

Outcome = Literal["miss", Band]
OUTCOMES: tuple[Outcome, ...] = ("miss", *BANDS)


def attack_odds(
    to_hit: str | Code,
    difficulty: int | str,
    damage: str | Code,
    resist: str | Code,
    *,
    dodge: str | Code | None = None,
    wild: str = "cancel",
    margin_damage: bool = True,
) -> dict[Outcome, float]:
    """The chance of a miss, and of each band. With a `dodge`, the shot must also meet that roll."""
    attack, mode = personal_pool(to_hit, wild, 0, False)
    harm, hull, evasion = (personal_pool(code, wild, 0, False)[0] for code in (damage, resist, dodge or Code()))
    least = difficulty_number(difficulty)
    needed = distribution(evasion, mode).map(lambda totals: np.maximum(totals, least))
    return band_odds(extra_dice(attack, needed, mode, margin_damage), harm, hull, mode)


def extra_dice(attack: Pool, needed: Distribution, wild: Wild, margin_damage: bool) -> Chances:
    """The chance of a hit with 0, 1, 2... more damage dice. What they leave over is a miss."""
    beaten_by = distribution(attack, wild) - needed
    hit = (beaten_by.values >= 0) & (attack.dice > 0)
    chances = np.bincount(margin_dice(beaten_by.values[hit]) * margin_damage, beaten_by.chances[hit], 1)
    return chances.astype(np.float64, copy=False)


def damage_margins(hits: Chances, damage: Pool, resist: Pool, wild: Wild) -> Distribution:
    """By how much the damage roll beats the resisting roll, leaving out the misses."""
    return boosted_distribution(damage, wild, Distribution(0, hits)) - distribution(resist, wild)


def band_odds(hits: Chances, damage: Pool, resist: Pool, wild: Wild) -> dict[Outcome, float]:
    beaten_by = damage_margins(hits, damage, resist, wild)
    harmful: list[float] = np.bincount(band_number(beaten_by.values), beaten_by.chances, len(BANDS))[1:].tolist()
    hit = min(1.0, float(hits.sum()))
    return dict(zip(OUTCOMES, (1 - hit, max(0.0, hit - sum(harmful)), *harmful), strict=True))
