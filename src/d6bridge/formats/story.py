"""A battle's log for people to read: a line for each volley, and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from d6bridge.rules.events import DAMAGE, HITS, MISSES, Event, Rolled

_LOSS = re.compile(r"(\D+ [-+])(\d+)( .*)?")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]|^[-+=]|(?<=^\d)[.)]|(?<=\w):(?=//)")


def retold(events: Iterable[Event]) -> Iterator[Event]:
    """The events, with the shots of each volley told as one."""
    for volley, run in groupby(events, key=_volley_of):
        shots = list(run)
        if volley is None or len(shots) == 1:
            yield from shots
            continue
        hits = [shot for shot in shots if shot.kind == "hit"]
        yield replace(
            shots[0],
            kind="hit" if hits else "miss",
            text=volley.replace(HITS, f": {len(hits) or 'none'} of {len(shots)} shots hit ", 1),
            rolls=tuple(rolled for shot in shots for rolled in shot.rolls),
            effect=added_up([hit.effect for hit in hits]),
            effect_for=hits[0].effect_for if hits else (),
        )


def added_up(effects: list[str]) -> str:
    """What several hits did, told as one."""
    losses = [loss for effect in effects if effect.startswith(DAMAGE) for loss in effect[len(DAMAGE) : -1].split(", ")]
    if not losses:
        return " ".join(dict.fromkeys(effects))
    totals: Counter[str] = Counter()
    told = {}
    for loss in losses:
        if counted := _LOSS.fullmatch(loss):
            part, points, left = counted.groups("")
            totals[part] += int(points)
            told[part] = f"{part}{totals[part]}{left}"
        else:
            told[loss] = loss
    return f"{DAMAGE}{', '.join(told.values())}."


def _volley_of(event: Event) -> str | None:
    return event.text.replace(MISSES, HITS, 1) if event.kind in ("hit", "miss") else None


def plain(text: str) -> str:
    """Text that stays text in Markdown."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)


def roll_text(rolled: Rolled) -> str:
    roll = rolled.roll
    faces = " ".join(f"({face})" if part == "wild" else str(face) for face, part, _ in roll.marked)
    against = "" if rolled.needed is None else f" against {rolled.needed}"
    return f"{rolled.what}: {roll.total}{against}. {roll.pool}.{f' Dice: {faces}.' if faces else ''}"


def markdown(name: str, events: Iterable[Event]) -> str:
    lines = [f"# {plain(name)}", "", "The Wild Die is shown in brackets."]
    for turn, told in groupby(retold(events), key=lambda event: event.turn):
        lines += ["", f"## Turn {turn}", ""]
        for event in told:
            lines.append(f"- {plain(str(event))}")
            lines += [f"  - {plain(roll_text(rolled))}" for rolled in event.rolls]
    return "\n".join(lines) + "\n"
