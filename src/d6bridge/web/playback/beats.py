"""A turn's facts as beats: the things that playback can show, and how much each deserves to be dwelt on."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from d6bridge.formats.story import Line, actor_in, exchange, has_failed, is_chore, is_news, is_shot, made_good, weight
from d6bridge.rules.events import Event, Rolled
from d6bridge.rules.facts.adventure import Boarded, BoardingFought, Collided, Hailed, JumpPlotted, Rammed
from d6bridge.rules.facts.departments import Braced, Docked, Scanned
from d6bridge.rules.facts.movement import Moved
from d6bridge.rules.facts.turn import Revealed, StatusChanged

_FATE, _NEWS, _OUR_FIRE, _OUR_WORK = 100, 50, 20, 5  # interest, to which fire adds its points of damage


class Beat(NamedTuple):
    """`look` names its effects. `change` is what it does to its unit's view, such as a new place or status.

    Fire that destroys its target is one beat with that `end`.
    """

    look: str
    unit: str
    target: str | None
    events: list[Event]
    interest: float = 0
    change: dict[str, Any] = {}
    end: Event | None = None

    @property
    def cast(self) -> list[str]:
        return list(dict.fromkeys((self.unit, *(name for event in self.events[:1] for name in event.about))))

    @property
    def line(self) -> Line:
        first = self.events[0]
        line = exchange(self.events) if is_shot(first) else Line.of(first)
        return line._replace(effect=self.end.text) if self.end else line

    @property
    def deciding_rolls(self) -> list[Rolled]:
        """The last dice of the shot that did most, or else came nearest."""
        best = max(self.events, key=lambda event: (weight([event]), _margin(event)))
        return list(best.rolls[-3:])


def _margin(event: Event) -> int:
    return max((rolled.roll.total - rolled.needed for rolled in event.rolls if rolled.needed is not None), default=0)


def beats(events: list[Event], ours: Collection[str]) -> list[Beat]:
    """Two tries at one thing are told as one."""
    told: list[Beat] = []
    retried = made_good(events)
    for beat in _each([event for event in events if event.fact not in retried], ours):
        if beat.look == "destroyed" and told and (told[-1].look, told[-1].target) == ("fire", beat.unit):
            told[-1] = told[-1]._replace(end=beat.events[0], interest=told[-1].interest + beat.interest)
        elif not (told and beat.look == "lock" and told[-1].line == beat.line):
            told.append(beat)
    return told


def _each(events: list[Event], ours: Collection[str]) -> Iterator[Beat]:
    """An event that was stored without facts has no beat, and a chore has one only if it moves something."""
    shown = (
        event
        for event in events
        if event.fact
        and event.kind not in ("evade", "initiative", "unfired")
        and (isinstance(event.fact, Moved | Docked) or not is_chore(event, ours))
    )
    for (about, _), run in groupby(shown, key=lambda event: (event.about if is_shot(event) else None, event.station)):
        if about:
            yield _fire(list(run), any(name in ours for name in about))
        else:
            yield from filter(None, (_beat(event, any(name in ours for name in event.about)) for event in run))


def _fire(shots: list[Event], is_ours: bool) -> Beat:
    target, firer, *_ = shots[0].about
    return Beat("fire", firer, target, shots, 1 + is_ours * _OUR_FIRE + weight(shots))


def _beat(event: Event, is_ours: bool) -> Beat | None:
    work = _OUR_WORK if is_ours and event.rolls else 0
    match fact := event.fact:
        case Moved():
            return Beat("move", fact.unit, None, [event], work, fact.end._asdict())
        case Revealed():
            return Beat("reveal", fact.unit, None, [event], _NEWS, fact.at._asdict())
        case StatusChanged():
            return Beat(event.kind, fact.unit, None, [event], _FATE, {"status": fact.status, **fact.at._asdict()})
        case Rammed() | Boarded() | BoardingFought() | Hailed():
            return Beat(event.kind, fact.unit, fact.target, [event], _NEWS if is_news(event) else 1 + work)
        case Collided():
            return Beat("collision", fact.unit, None, [event], _OUR_FIRE + weight([event]))
        case Docked():
            return Beat("move", fact.unit, None, [event], 0, {"docked": fact.docked})
        case Braced(success=True):
            return Beat("brace", fact.unit, None, [event], work)
        case JumpPlotted():
            return Beat("success", fact.unit, None, [event], is_ours * _OUR_FIRE)
        case Scanned(success=True):
            return Beat("lock", fact.unit, fact.target, [event], work)
    if work and (unit := actor_in(event)):
        return Beat("failure" if has_failed(event) else "success", unit, None, [event], work)
    return None
