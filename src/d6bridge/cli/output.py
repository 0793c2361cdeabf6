"""Printing for people and for programs."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import TYPE_CHECKING

from d6bridge.dice.throw import Roll

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROL.sub("?", text)


def print_json(value: object) -> None:
    print(json.dumps(value))


@cache
def console() -> Console:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def styled(*pieces: str | Text | tuple[str, str]) -> Text:
    """Plain strings and (text, style) pairs as one line. No string is read as markup or obeyed by a terminal."""
    from rich.text import Text

    return Text.assemble(*map(_harmless, pieces))


def _harmless(piece: str | Text | tuple[str, str]) -> str | Text | tuple[str, str]:
    if isinstance(piece, tuple):
        return printable(piece[0]), piece[1]
    return printable(piece) if isinstance(piece, str) else piece


def say(*pieces: str | Text | tuple[str, str]) -> None:
    console().print(styled(*pieces), soft_wrap=True)


def bar(share: float, width: int = 30) -> str:
    whole, part = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(width)


def dice_text(roll: Roll) -> Text:
    """The faces and pips: the Wild Die in brackets, Character Point dice in braces, an x on dice that were removed."""
    pieces: list[str | tuple[str, str]] = []
    for face, part, counts in roll.marked:
        shown = {"wild": f"[{face}]", "point": f"{{{face}}}"}.get(part, str(face))
        style = {"wild": "bold yellow", "point": "cyan"}.get(part, "")
        pieces += [(shown, style) if counts else (f"{shown}x", "dim red"), " "]
    if roll.faces and roll.pool.pips:
        pieces.append(f"{roll.pool.pips:+} ")
    return styled(*pieces)


def verdict(success: bool) -> tuple[str, str]:
    return ("success", "bold green") if success else ("failure", "bold red")
