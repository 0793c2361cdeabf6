"""What the odds of gunfire say, and the odds of a single hit."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from d6bridge.advice.odds.bands import Outcome
from d6bridge.dice.odds import Distribution, code_distribution
from d6bridge.dice.pool import Wild
from d6bridge.rules.damage.model import Measure
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.stations import System

Aim = Literal[System, "ion", "tractor"]


def aim_of(volley: Volley) -> Aim:
    kind = volley.battery.weapon.kind
    return volley.system or "hull" if kind == "gun" else kind


class FireOdds(Struct, frozen=True):
    """`hit` is the chance that at least one shot does, and `harm` that any does damage.

    `finish` is the chance of doing all that the aim is for: to destroy, to wreck the system, to stall or to hold.
    The damage stops there. `mean` is all of it, `past` what gets past the shields, and `spread` the chance of each
    amount from 0 up, if the shots all strike one arc. Where damage comes in bands, these count the steps from unhurt
    to destroyed, and `bands` has the chance of each as the worst that the target suffers.
    """

    aim: Aim
    hit: float
    harm: float
    finish: float
    mean: float
    past: Distribution
    spread: list[float]
    bands: dict[Outcome, float] | None = None

    @property
    def destroy(self) -> float:
        return self.finish if self.aim == "hull" else 0.0


@lru_cache(maxsize=16384)
def hit_points(dice: int, pips: int, resist_dice: int, resist_pips: int, wild: Wild, measure: Measure) -> Distribution:
    """What one hit counts as by a damage model's `measure`: its points, 1 if it holds, or the number of its band."""
    if dice < 1:
        return Distribution.certain(0)
    lead = _lead(dice, resist_dice, wild)
    return Distribution(lead.low + pips - resist_pips * (resist_dice > 0), lead.chances).map(measure)


@lru_cache(maxsize=2048)
def _lead(dice: int, other_dice: int, wild: Wild) -> Distribution:
    return code_distribution(dice, 0, wild) - code_distribution(other_dice, 0, wild)
