"""What one shot is worth to a small craft's crew, as a share of what it takes to destroy the target."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from d6bridge.advice.captains.rough import DIE, average, rough_chance
from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Wild
from d6bridge.rules.crews.combined import MARGIN_STEP
from d6bridge.rules.damage.bands import band_number
from d6bridge.rules.damage.points import damage_points, singled_out_points
from d6bridge.rules.fire.volley import number_needed
from d6bridge.rules.units import POINTS_PER_FIGHTER

BAND_WORTH = (0, 0.1, 0.25, 0.55, 0.85, 1)  # from no damage to destroyed
NOT_LETHAL = 0.4  # ion fire and tractor beams, against guns
WIDEST_MARGIN = 60


class PlannedShot(NamedTuple):
    """One shot, and the rolls that stand in its way. `evasion` is None for a target that does not evade."""

    attack: Code
    difficulty: int
    evasion: Code | None
    full: bool
    scale_dodge: int
    damage: Code
    resist: Code
    target: Literal["craft", "squadron", "ship"]
    wild: Wild
    margin_damage: bool

    def paying(self, dice: int) -> "PlannedShot":
        return self._replace(attack=Code(self.attack.dice - dice, self.attack.pips))


Judge = Callable[[PlannedShot], float]


@lru_cache(maxsize=4)
def worth_by_margin(target: str) -> tuple[tuple[int, float], ...]:
    """Each margin of the damage roll at which a hit becomes worth more, and by how much. A ship's are points."""

    def worth(margin: int) -> float:
        if target == "craft":
            return BAND_WORTH[band_number(margin)]
        return singled_out_points(margin) / POINTS_PER_FIGHTER if target == "squadron" else damage_points(margin)

    return tuple((margin, gain) for margin in range(WIDEST_MARGIN) if (gain := worth(margin) - worth(margin - 1)))


@lru_cache(maxsize=1 << 14)
def rough_harm(shot: PlannedShot) -> float:
    if shot.attack.dice < 1 or shot.damage.dice < 1:
        return 0
    evasion = shot.evasion or NO_DICE
    needed = number_needed(shot.difficulty, round(average(evasion)), shot.full) + DIE * shot.scale_dodge
    lead = average(shot.attack) - needed
    hit = rough_chance(lead, shot.attack.dice + evasion.dice + shot.scale_dodge)
    force = average(shot.damage) - average(shot.resist) + shot.margin_damage * DIE * max(0, lead) / MARGIN_STEP
    dice = shot.damage.dice + shot.resist.dice
    return hit * sum(gain * rough_chance(force - margin, dice) for margin, gain in worth_by_margin(shot.target))
