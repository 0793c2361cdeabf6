"""Balancing a fight: how far to push each kind of change for a side to have the chance that is wanted."""

from collections.abc import Callable
from math import exp, log
from typing import NamedTuple

from d6bridge.advice import what_if
from d6bridge.advice.what_if import Change
from d6bridge.rules.damage.points import HYPERDRIVE_POINTS
from d6bridge.rules.deployment import deploy
from d6bridge.rules.setup.scenario import Scenario

# What one step may do to the log of the odds, from next to nothing to settling the fight.
_SLOPES = tuple(0.01 * 1.15**power for power in range(47))
_CURVE_WEIGHT = 16  # the battles that the curve is worth, against those played at a setting
_LOYALTY = 0.03  # how much nearer another setting must look to replace one that has been well tried
_WELL_TRIED = 50


class Lever(NamedTuple):
    """A kind of change. More steps help the side, up to `most`; steps below 0 hinder it, down to `least`."""

    change: Callable[[Scenario, str, int], Change | None]
    least: int
    most: int


LEVERS = (
    Lever(what_if.greener_enemies, -7, 7),
    Lever(what_if.fewer_fighters, -8, 7),
    Lever(what_if.lamed_quarry, 0, HYPERDRIVE_POINTS),
    Lever(what_if.worn_enemies, -5, 7),
    Lever(what_if.more_time, -3, 3),
    Lever(what_if.fewer_enemies, -3, 3),
    Lever(what_if.farther_enemies, -8, 15),
    Lever(what_if.more_escorts, 0, 3),
)


def settings_of(lever: Lever, scenario: Scenario, side: str, helping: bool) -> list[Change]:
    """From the least to the most, without any that would change nothing more."""
    changes, last = [], deploy(scenario)
    for steps in range(1, lever.most + 1) if helping else range(-1, lever.least - 1, -1):
        if (change := lever.change(scenario, side, steps)) and (battle := deploy(change.apply(scenario))) != last:
            changes.append(change)
            last = battle
    return changes


class Search:
    """Which of a lever's settings, numbered from 1, comes nearest.

    Every battle at any setting is evidence for one logistic curve, which starts from the chance as built. So a few
    battles say where to look next, or that the lever is too weak to go on with.
    """

    def __init__(self, settings: int, now: float, wanted: float) -> None:
        self._settings, self._wanted = range(1, settings + 1), wanted
        self._way, self._start = 1 if wanted > now else -1, log((now + 0.01) / (1.01 - now))
        self._results: dict[int, tuple[int, int]] = {}
        self._slope = 0.0

    @property
    def battles(self) -> int:
        return sum(battles for _, battles in self._results.values())

    @property
    def best(self) -> int:
        """The setting to try next, or to offer. Of equals, the smaller change."""
        if not self._results:
            return (len(self._settings) + 1) // 2
        return min(self._settings, key=lambda each: self.miss(each) - _LOYALTY * min(1, self.tried(each) / _WELL_TRIED))

    def tried(self, setting: int) -> int:
        return self._results.get(setting, (0, 0))[1]

    def miss(self, setting: int) -> float:
        wins, battles = self._results.get(setting, (0, 0))
        return abs(
            (wins + _CURVE_WEIGHT * self._curve(self._slope, setting)) / (battles + _CURVE_WEIGHT) - self._wanted
        )

    def note(self, setting: int, wins: int, battles: int) -> None:
        """All that has been played at a setting so far."""
        self._results[setting] = wins, battles
        self._slope = max(_SLOPES, key=self._likelihood)

    def _curve(self, slope: float, setting: int) -> float:
        return min(0.995, max(0.005, 1 / (1 + exp(-self._start - self._way * slope * setting))))

    def _likelihood(self, slope: float) -> float:
        chances = ((self._curve(slope, setting), *result) for setting, result in self._results.items())
        return sum(wins * log(chance) + (battles - wins) * log(1 - chance) for chance, wins, battles in chances)
