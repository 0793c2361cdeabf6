"""The few figures by which a screen's cards are compared: a column for each that differs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from d6bridge.advice.plays.play import Harm
from d6bridge.dice.odds import whole_percent
from d6bridge.table.views.stations.plays import PlayView

MOST_COLUMNS = 3
_TELLING_MEAN = 2.5  # below this, the chance of any damage says more than the damage to expect
_TELLING_KILL = 0.05


class Column(NamedTuple):
    """`tone` is "gain", "risk" or empty. `values` has one for each play."""

    heading: str
    tone: str
    values: list[str]


def columns_for(plays: Sequence[PlayView], enemy: str | None) -> list[Column]:
    """The `enemy` is the one that the screen names already. Whoever steers is always shown the risk."""
    is_steering = all(play.gap for play in plays)
    return [
        column
        for column in _columns(plays, enemy)
        if len(set(column.values)) > 1 or len(plays) == 1 or (is_steering and column.tone == "risk")
    ][:MOST_COLUMNS]


def _columns(plays: Sequence[PlayView], enemy: str | None) -> Iterator[Column]:
    """The most telling first."""
    gaps = [play.gap for play in plays if play.gap]
    if len(gaps) == len(plays) and len({to for to, _ in gaps}) == 1:
        to = "" if gaps[0][0] == enemy else f" to {gaps[0][0]}"
        yield Column(f"range{to} after move", "", [f"{distance:.0f}" for _, distance in gaps])
    dealt, suffered = [play.dealt for play in plays], [play.suffered for play in plays]
    yield from _damage(dealt, "average damage we do", "chance we do damage", "gain")
    yield from _damage(suffered, "average damage we take", "chance we take damage", "risk")
    yield from _kill(suffered, "chance we are destroyed", "risk")
    yield from _kill(dealt, "chance we destroy it", "gain")


def _damage(harms: list[Harm | None], on_average: str, at_all: str, tone: str) -> Iterator[Column]:
    means = [harm.mean for harm in harms if harm]
    if None not in means and any(mean and mean >= _TELLING_MEAN for mean in means):
        yield Column(on_average, tone, [f"{(harm and harm.mean) or 0:.0f}" for harm in harms])
    elif any(harm and harm.chance for harm in harms):
        yield Column(at_all, tone, [whole_percent(harm.chance if harm else 0) for harm in harms])


def _kill(harms: list[Harm | None], heading: str, tone: str) -> Iterator[Column]:
    if any(harm and harm.kill >= _TELLING_KILL for harm in harms):
        yield Column(heading, tone, [whole_percent(harm.kill if harm else 0) for harm in harms])
