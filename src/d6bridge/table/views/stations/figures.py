"""The few figures by which a screen's cards are compared."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from d6bridge.advice.plays.play import TELLING_MEAN, Harm
from d6bridge.dice.odds import whole_percent
from d6bridge.table.views.stations.plays import PlayView

MOST_FIGURES = 3
_TELLING = 0.05  # as a chance
_SIGN = {"gain": 1, "risk": -1}


class Figure(NamedTuple):
    """A value among its own words. `tone` is "gain", "risk" or empty."""

    before: str
    value: str
    after: str
    tone: str = ""


class Measure(NamedTuple):
    """A score and a figure for each play, and the reason to take the one that scores highest."""

    scores: Sequence[float]
    reason: str
    figures: Sequence[Figure | None] = ()


def measures_of(plays: Sequence[PlayView]) -> list[Measure]:
    return [*_harms(plays)][:MOST_FIGURES]


def _harms(plays: Sequence[PlayView]) -> Iterator[Measure]:
    """The most telling first."""
    dealt, suffered = [play.dealt for play in plays], [play.suffered for play in plays]
    if any(harm and harm.chance for harm in dealt):
        yield _damage(dealt, "gain", "most damage")
    if any(harm and harm.chance for harm in suffered):
        yield _damage(suffered, "risk", "safest")
    if any(play.hazard for play in plays):
        yield _asteroids([play.hazard for play in plays])
    if any(harm and harm.kill >= _TELLING for harm in suffered):
        yield _kill(suffered, "risk", "that we are destroyed", "best chance to live")
    if any(harm and harm.kill >= _TELLING for harm in dealt):
        yield _kill(dealt, "gain", "to destroy it", "best chance of a kill")
    if not any(suffered) and any(play.gap or play.command.station == "shields" for play in plays):
        yield Measure([0] * len(plays), "", [Figure("", "No", "shot at us is expected")] * len(plays))


def _damage(harms: list[Harm | None], tone: str, reason: str) -> Measure:
    means = [harm.mean for harm in harms if harm]
    is_mean = None not in means and any(mean and mean >= TELLING_MEAN for mean in means)

    def figure(harm: Harm | None) -> Figure:
        whom = "us" if tone == "risk" else harm.what if harm else "them"
        whom += f"'s shields or {harm.system}" if harm and harm.system else ""
        if not harm:
            return Figure("", "No", f"damage to {whom}")
        if is_mean and not round(harm.mean or 0):
            return Figure("Under", "1", f"damage to {whom}", tone)
        if is_mean:
            return Figure("About", f"{harm.mean:.0f}", "damage in all" if harm.is_spread else f"damage to {whom}", tone)
        return Figure("", whole_percent(harm.chance), f"{'that they' if tone == 'risk' else 'to'} damage {whom}", tone)

    sizes = [0 if not harm else round(harm.mean or 0) if is_mean else round(harm.chance, 2) for harm in harms]
    reason = reason if is_mean or tone == "risk" else "best chance of damage"
    return Measure([size * _SIGN[tone] for size in sizes], reason, [*map(figure, harms)])


def _kill(harms: list[Harm | None], tone: str, words: str, reason: str) -> Measure:
    def figure(harm: Harm) -> Figure:
        is_fatal = harm.kill >= _TELLING and whole_percent(harm.kill) == whole_percent(harm.chance)
        told = words.replace(" it", f" {harm.what}") if harm.is_spread else words
        return Figure("", whole_percent(harm.kill), told + ", as any damage would" * is_fatal, tone)

    scores = [round(harm.kill, 2) * _SIGN[tone] if harm else 0 for harm in harms]
    return Measure(scores, reason, [figure(harm) if harm else None for harm in harms])


def _asteroids(chances: list[float]) -> Measure:
    told = [Figure("", whole_percent(c), "that an asteroid damages us", "risk") if c else None for c in chances]
    return Measure([-round(chance, 2) for chance in chances], "least risk from asteroids", told)
