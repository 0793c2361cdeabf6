"""A battle's log as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby

from d6bridge.rules.events import Event, Rolled

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]|^[-+=]|(?<=^\d)[.)]|(?<=\w):(?=//)")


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
    for turn, told in groupby(events, key=lambda event: event.turn):
        lines += ["", f"## Turn {turn}", ""]
        for event in told:
            lines.append(f"- {plain(str(event))}")
            lines += [f"  - {plain(roll_text(rolled))}" for rolled in event.rolls]
    return "\n".join(lines) + "\n"
