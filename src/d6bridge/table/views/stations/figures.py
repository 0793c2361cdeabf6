"""How a screen's cards compare: the few figures in which they differ, and what each card is best for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from d6bridge.advice.plays.play import SHORT_WAY, Harm
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.stations import LEADERS
from d6bridge.table.views.stations.plays import PlayView

MOST_FIGURES = 3
_TELLING_MEAN = 2.5  # below this, the chance of any damage says more than the damage to expect
_TELLING = 0.05  # as a chance
_SIGN = {"gain": 1, "risk": -1}


class Figure(NamedTuple):
    """A value among its own words. `tone` is "gain", "risk" or empty."""

    before: str
    value: str
    after: str
    tone: str = ""


class Comparison(NamedTuple):
    figures: list[Figure]
    reason: str


class _Measure(NamedTuple):
    """A score for each play, and the reason to take the one that scores highest."""

    scores: Sequence[float]
    reason: str
    figures: Sequence[Figure | None] = ()


def compare(plays: Sequence[PlayView]) -> list[Comparison]:
    """A reason rests only on what the cards show, and no two have the same."""
    is_leading = any(play.command.station in LEADERS for play in plays)
    shown = [measure for measure in _harms(plays) if not is_leading or _spread(measure) >= _TELLING][:MOST_FIGURES]
    reasons = dict[int, str]()
    for at, reason in _claims(plays, shown):
        if reason and reason not in reasons.values():
            reasons.setdefault(at, reason)
    return [
        Comparison([figure for measure in shown if (figure := measure.figures[at])], reasons.get(at, ""))
        for at in range(len(plays))
    ]


def _spread(measure: _Measure) -> float:
    return max(measure.scores) - min(measure.scores)


def _claims(plays: Sequence[PlayView], shown: list[_Measure]) -> Iterator[tuple[int, str]]:
    """Each is a card's place and a reason to take it. The strongest come first."""

    def leads(measures: Sequence[_Measure]) -> Iterator[tuple[int, str]]:
        return ((s.index(max(s)), reason) for s, reason, _ in measures if s[1:] and s.count(max(s)) == 1)

    main, others = [*_haste(plays), *shown], [*_other_merits(plays)]
    yield from leads(main)
    yield from enumerate(play.why for play in plays)
    if len(plays) < 2:
        yield 0, "nothing else would help"
        return
    yield from leads(others)
    twin = next((at for at in range(1, len(plays)) if all(s[at] >= s[0] for s, _, _ in main)), None)
    yield from (
        (0, reason) for scores, reason, _ in (*main, *others) if scores and scores[0] == max(scores) > scores[twin or 1]
    )
    for at, play in enumerate(plays):
        if play.dealt and (usual := plays[0].dealt) and play.dealt.what != usual.what and not play.gap:
            yield at, "to hurt another enemy"
        if play.command.teams and not plays[0].command.teams:
            yield 0, "everyone stays at their post"
        if play.dealt and play.suffered and not at:
            yield 0, "good damage for the risk"
    yield (
        0,
        "as good as the other" if twin and main and all(s[twin] == s[0] for s, _, _ in main) else "the best all round",
    )


def _harms(plays: Sequence[PlayView]) -> Iterator[_Measure]:
    """The most telling first."""
    dealt, suffered = [play.dealt for play in plays], [play.suffered for play in plays]
    if any(harm and harm.chance for harm in dealt):
        yield _damage(dealt, "gain", "most damage")
    if any(harm and harm.chance for harm in suffered):
        yield _damage(suffered, "risk", "safest")
    if any(harm and harm.kill >= _TELLING for harm in suffered):
        yield _kill(suffered, "risk", "that we are destroyed", "best chance to live")
    if any(harm and harm.kill >= _TELLING for harm in dealt):
        yield _kill(dealt, "gain", "to destroy it", "best chance of a kill")
    if not any(suffered) and any(play.gap or play.command.station == "shields" for play in plays):
        yield _Measure([0] * len(plays), "", [Figure("", "No", "shot at us is expected")] * len(plays))


def _damage(harms: list[Harm | None], tone: str, reason: str) -> _Measure:
    means = [harm.mean for harm in harms if harm]
    is_mean = None not in means and any(mean and mean >= _TELLING_MEAN for mean in means)

    def figure(harm: Harm | None) -> Figure:
        whom = "us" if tone == "risk" else harm.what if harm else "them"
        whom += f"'s shields or {harm.system}" if harm and harm.system else ""
        if not harm:
            return Figure("", "No", f"damage to {whom}", tone)
        if is_mean and round(harm.mean or 0):
            return Figure(
                "About", f"{harm.mean:.0f}", "damage, over all targets" if harm.is_spread else f"damage to {whom}", tone
            )
        return Figure("", whole_percent(harm.chance), f"{'that they' if tone == 'risk' else 'to'} damage {whom}", tone)

    sizes = [0 if not harm else round(harm.mean or 0) if is_mean else round(harm.chance, 2) for harm in harms]
    reason = reason if is_mean or tone == "risk" else "best chance of damage"
    return _Measure([size * _SIGN[tone] for size in sizes], reason, [*map(figure, harms)])


def _kill(harms: list[Harm | None], tone: str, words: str, reason: str) -> _Measure:
    def figure(harm: Harm) -> Figure:
        is_fatal = harm.kill >= _TELLING and whole_percent(harm.kill) == whole_percent(harm.chance)
        told = words.replace(" it", f" {harm.what}") if harm.is_spread else words
        return Figure("", whole_percent(harm.kill), told + ", as any damage would" * is_fatal, tone)

    scores = [round(harm.kill, 2) * _SIGN[tone] if harm else 0 for harm in harms]
    return _Measure(scores, reason, [figure(harm) if harm else None for harm in harms])


def _haste(plays: Sequence[PlayView]) -> Iterator[_Measure]:
    if plays and all(play.has_goal for play in plays):
        yield _Measure([-round(play.gap[1]) for play in plays if play.gap], "gets us there soonest")


def _other_merits(plays: Sequence[PlayView]) -> Iterator[_Measure]:
    gaps = [round(play.gap[1]) for play in plays if play.gap and not play.has_goal]
    chances = [1 if play.chance is None else round(play.chance, 2) for play in plays]
    if gaps and len(gaps) == len(plays) and max(gaps) - min(gaps) > SHORT_WAY:
        yield _Measure([-gap for gap in gaps], "nearest, for easier shots next turn")
        if gaps[0] < max(gaps):  # which is no reason to suggest one
            yield _Measure(gaps, "stays farther off")
    if not any(play.roll for play in plays):
        yield _Measure([len(play.commanded) for play in plays], "keeps the most officers at work")
    elif all(play.gap for play in plays) or all(play.chance is not None and not play.dealt for play in plays):
        is_certain = any(play.chance is None for play in plays)
        yield _Measure([round(chance, 1) for chance in chances], "cannot fail" if is_certain else "the surest roll")
