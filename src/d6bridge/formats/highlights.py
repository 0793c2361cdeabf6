"""Picking out of a whole battle what is worth telling again."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from d6bridge.formats.story import (
    Line,
    actor_in,
    as_one,
    exchange,
    exchanges,
    has_failed,
    is_news,
    is_shot,
    volleys,
    weight,
)
from d6bridge.rules.events import Event
from d6bridge.rules.facts.adventure import JumpPlotted
from d6bridge.rules.facts.attempts import Tried
from d6bridge.rules.facts.fire import NO_DAMAGE, CraftDamage, Shot
from d6bridge.rules.stations import LEADERS, Station

_SUCCESS, _HIT, _KILL, _DEED = range(4)
_TELLING = 0.02  # the least `weight` of fire that is worth telling: any damage, or two hits
# The kinds of event that crown a battle if they succeed, and whose doing each is.
_DEEDS = {"jumped": "pilot", "ram": "pilot", "boarding": "captain", "hail": "comms"}
_HARMLESS = (NO_DAMAGE, CraftDamage("no_damage"))


class Highlight(NamedTuple):
    """They compare by `rank`, and then by `size`: the damage done, or the number beaten."""

    rank: int
    size: float
    turn: int
    text: str


def best_moment(events: list[Event], units: list[str], station: Station) -> Highlight | None:
    """`units` is the station's ship, then its squadrons."""
    fire = sorted(_exchanges(events, units[0], station), reverse=True)
    skipped = station == "first_officer"  # the very best is the captain's
    return max((*_moments(events, units, station), *fire[skipped:]), default=None)


def _exchanges(events: list[Event], ship: str, station: Station) -> Iterator[Highlight]:
    """A leader's are the ship's fire that told, and a pilot's the fire that missed it altogether."""
    for turn, of_turn in groupby(events, key=lambda event: event.turn):
        for shots in exchanges(of_turn):
            target, *firers = shots[0].about
            if station in LEADERS and ship in firers and weight(shots) >= _TELLING:
                line = exchange(shots)
                yield Highlight(_HIT, weight(shots), turn, str(line) if weight(shots) >= 1 else line.text)
            elif station == "pilot" and target == ship and shots[1:] and not weight(shots):
                yield Highlight(_HIT, len(shots), turn, exchange(shots).text)


def _moments(events: list[Event], units: list[str], station: Station) -> Iterator[Highlight]:
    told = list(volleys(events))
    for volley, following in zip(told, [*told[1:], []], strict=False):
        first = volley[0]
        if station == "shields" and isinstance(shot := first.fact, Shot) and shot.target == units[0]:
            words = f"{shot.target} shrugs off {shot.guns}."
            yield from (_rolled(hit, words) for hit in volley if hit.result in _HARMLESS and hit.rolls)
        has_worked = first.kind == "jumped" or (first.fact and first.fact.succeeded)
        if has_worked and station == _DEEDS.get(first.kind) and actor_in(first) == units[0]:
            yield Highlight(_DEED, 0, first.turn, first.text)
        if first.station != station or actor_in(first) not in units or first.kind == "collision":
            continue
        if isinstance(tried := first.fact, Tried):
            if tried.success:
                yield _rolled(first, tried.gist)._replace(rank=_DEED)
        elif isinstance(plot := first.fact, JumpPlotted):  # its rolls add up, so the last may be a poor one
            if plot.progress >= plot.needed:
                yield Highlight(_HIT, 0, first.turn, first.text)
        elif not is_shot(first):
            needed = first.rolls[-1].needed if first.rolls else None  # a roll that cannot fail is no feat
            if needed and not has_failed(first) and first.rolls[-1].roll.reaches(needed):
                yield _rolled(first, str(first))
        elif following and following[0].kind == "destroyed" and following[0].about == first.about[:1]:
            yield Highlight(_KILL, weight(volley), first.turn, f"{as_one(volley).text} {following[0].text}")
        elif (done := weight(volley)) >= _TELLING:
            yield Highlight(_HIT, done, first.turn, str(as_one(volley)) if done >= 1 else as_one(volley).text)


def _rolled(event: Event, words: str) -> Highlight:
    total, needed = event.rolls[-1].roll.total, event.rolls[-1].needed
    words += f" Rolled {total}{'' if needed is None else f' against {needed}'}."
    return Highlight(_SUCCESS, needed or total, event.turn, words)


def turning_points(events: list[Event], ours: Collection[str], most: int) -> list[tuple[int, Line]]:
    """The latest news, and then the heaviest of each turn's fire by us and at us, in the order that they came."""
    places = {id(event): place for place, event in enumerate(events)}
    ranked: list[tuple[bool, float, int, Line]] = []
    for _, of_turn in groupby(events, key=lambda event: event.turn):
        told = list(of_turn)
        for at_us in (False, True):
            shots = next((shots for shots in exchanges(told) if (shots[0].about[0] in ours) == at_us), None)
            if shots and weight(shots) >= 1:
                ranked.append((False, weight(shots), places[id(shots[0])], exchange(shots)))
        news = (event for event in told if is_news(event) and event.kind != "end")
        ranked += [(True, 0, places[id(event)], Line.of(event)) for event in news]
    kept = sorted(entry[2:] for entry in sorted(ranked, reverse=True)[:most])
    return [(events[place].turn, line) for place, line in kept]
