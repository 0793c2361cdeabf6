"""What each of a screen's cards is best for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from d6bridge.advice.plays.play import SHORT_WAY
from d6bridge.table.views.stations.figures import Figure, Measure, measures_of
from d6bridge.table.views.stations.plays import PlayView

_Claim = tuple[int, str]  # a card's place, and a reason to take it


class Comparison(NamedTuple):
    figures: list[Figure]
    reason: str


def compare(plays: Sequence[PlayView]) -> list[Comparison]:
    """A card has the first reason that it can claim, and no two have the same."""
    shown, reasons = measures_of(plays), dict[int, str]()
    for at, reason in _claims(plays, [*_haste(plays), *shown]) if plays else ():
        if reason and reason not in reasons.values():
            reasons.setdefault(at, reason)
    ours_first = sorted(shown, key=lambda measure: not any(each and each.tone == "gain" for each in measure.figures))
    return [
        Comparison([figure for measure in ours_first if (figure := measure.figures[at])], reasons.get(at, ""))
        for at in range(len(plays))
    ]


def _claims(plays: Sequence[PlayView], main: list[Measure]) -> Iterator[_Claim]:
    """The strongest come first."""
    first, lesser = plays[0], [*_lesser_merits(plays)]
    yield from _outright(main)
    whys = [play.why for play in plays]
    yield from ((at, why) for at, why in enumerate(whys) if whys.count(why) == 1)
    if not plays[1:]:
        yield 0, "the clear choice"
        return
    yield from _outright(lesser)
    # The first card may share a lead, but not with the card that it is most like.
    rival = next((at for at in range(1, len(plays)) if all(m.scores[at] >= m.scores[0] for m in main)), 1)
    yield from ((0, m.reason) for m in (*main, *lesser) if m.scores[0] == max(m.scores) > m.scores[rival])
    for at, play in enumerate(plays):
        if play.dealt and first.dealt and play.dealt.what != first.dealt.what and not play.gap:
            yield at, "to hurt another enemy"
        if play.command.teams and not first.command.teams:
            yield 0, "everyone stays at their post"
    if first.gap and (other := plays[rival].gap) and round(first.gap[1]) < round(other[1]):
        yield 0, "ends a little nearer"
    is_tie = main and all(m.scores[rival] == m.scores[0] for m in main)
    yield 0, "better placed for next turn" if first.gap else "as good as the other" if is_tie else "the best all round"


def _outright(measures: list[Measure]) -> Iterator[_Claim]:
    for scores, reason, _ in measures:
        if scores[1:] and scores.count(max(scores)) == 1:
            yield scores.index(max(scores)), reason


def _haste(plays: Sequence[PlayView]) -> Iterator[Measure]:
    if all(play.has_goal for play in plays):
        yield Measure([-round(play.gap[1]) for play in plays if play.gap], "gets us there soonest")


def _lesser_merits(plays: Sequence[PlayView]) -> Iterator[Measure]:
    gaps = [round(play.gap[1]) for play in plays if play.gap and not play.has_goal]
    chances = [1 if play.chance is None else round(play.chance, 2) for play in plays]
    if len(gaps) == len(plays) and max(gaps) - min(gaps) > SHORT_WAY:
        yield Measure([-gap for gap in gaps], "nearest, for easier shots next turn")
        risks = [play.suffered.chance if play.suffered else 0 for play in plays]
        if gaps[0] < max(gaps) and risks[gaps.index(max(gaps))] <= risks[0]:  # it is no reason to suggest one
            yield Measure(gaps, "stays farther off")
    if all(play.suffered and play.suffered.mean for play in plays):
        means = [round(play.suffered.mean or 0, 1) for play in plays if play.suffered]
        yield Measure([-mean for mean in means], "least damage to us on average")
    is_firing = any(order.do == "fire" for play in plays for order in play.command.orders)  # then a chance is to hit
    if (all(play.gap for play in plays) and not is_firing) or all(
        play.chance is not None and not play.dealt for play in plays
    ):
        is_certain = any(play.chance is None for play in plays)
        yield Measure([round(chance, 1) for chance in chances], "the surest move" if is_certain else "the easiest roll")
