"""Balancing a fight: how far to push each kind of change for a side to have the chance that is wanted."""

from collections.abc import Callable
from typing import NamedTuple

from d6bridge.advice.what_if import (
    Change,
    farther_enemies,
    fewer_enemies,
    greener_enemies,
    lamed_quarry,
    more_escorts,
    more_time,
    worn_enemies,
)
from d6bridge.rules.damage.points import HYPERDRIVE_POINTS
from d6bridge.rules.setup.scenario import Scenario

CLOSE_ENOUGH = 0.04


class Lever(NamedTuple):
    """A kind of change. More steps help the side, up to `most`; steps below 0 hinder it, down to `least`."""

    change: Callable[[Scenario, str, int], Change | None]
    least: int
    most: int


LEVERS = (
    Lever(lamed_quarry, 0, HYPERDRIVE_POINTS),
    Lever(greener_enemies, -7, 7),
    Lever(fewer_enemies, -3, 3),
    Lever(more_time, -3, 3),
    Lever(farther_enemies, 0, 15),
    Lever(worn_enemies, -5, 7),
    Lever(more_escorts, 0, 3),
)


def best_change(
    lever: Lever, scenario: Scenario, side: str, now: float, wanted: float, chance: Callable[[Change], float]
) -> Change | None:
    """The setting that comes nearest, found by halving. None if the fight is nearer as it is."""
    way = 1 if wanted > now else -1
    short, over = 0, 1 + (lever.most if way > 0 else -lever.least)
    best, miss = None, abs(now - wanted)
    while over - short > 1 and miss > CLOSE_ENOUGH:
        steps = (short + over) // 2
        if (change := lever.change(scenario, side, way * steps)) is None:
            over = steps
            continue
        error = chance(change) - wanted
        if abs(error) < miss or (abs(error) == miss and best and error * way > 0):  # of equals, the smaller change
            best, miss = change, abs(error)
        short, over = (steps, over) if error * way < 0 else (short, steps)
    return best
