"""Finding room for the plot's labels, so that none covers a marker or another label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import floor
from textwrap import wrap
from typing import NamedTuple
from unicodedata import combining, east_asian_width

LONGEST_LINE = 22  # in letters; a longer name takes more lines

_SIDES = ((0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_REMOVES = (0, 1.3, 2.6, 4, 6, 8)  # how far from its marker a label may stand, in its own heights
_MOST_LED = 24  # more leader lines than this would be a tangle
_LINE_HEIGHT = 1.25
_NOTE_SIZE = 0.66


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(x: float, y: float, half_width: float, half_height: float) -> "Box":
        return Box(x - half_width, y - half_height, x + half_width, y + half_height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )


class Wish(NamedTuple):
    """A label that is wanted `beside` something. `unit` is the one that it names, if any, and `note` goes beneath."""

    text: str
    beside: Box
    size: float
    style: str
    unit: str | None = None
    note: str = ""


class Line(NamedTuple):
    """It is drawn exactly `width` wide, whatever the font. `y` is from the top of its label."""

    text: str
    y: float
    size: float
    width: float
    is_note: bool


class Label(NamedTuple):
    """One that stands off has a `leader` line from what it names."""

    wish: Wish
    lines: list[Line]
    box: Box
    leader: tuple[float, float, float, float] | None


@lru_cache(maxsize=32)  # most steps of a turn move nothing
def placed(wishes: tuple[Wish, ...], markers: tuple[Box, ...], frame: Box) -> list[Label]:
    """Each label in turn takes the nearest free place. One that finds none is left out."""
    room = _Room(frame)
    for marker in markers:
        room.take(marker)
    labels = []
    for rank, wish in enumerate(wishes):
        removes = _REMOVES if wish.unit and rank < _MOST_LED else _REMOVES[:1]
        if label := next((label for label in _places(wish, removes, frame) if room.is_free(label.box)), None):
            room.take(label.box)
            labels.append(label)
    return labels


def _places(wish: Wish, removes: Iterable[float], frame: Box) -> Iterator[Label]:
    lines = _lines(wish.text, wish.note, wish.size)
    half_width = max(line.width for line in lines) / 2 + wish.size * 0.15
    half_height = sum(line.size for line in lines) * _LINE_HEIGHT / 2
    (left, top, right, bottom), (middle_x, middle_y) = wish.beside, wish.beside.centre
    for remove in removes:
        gap = (remove + 0.05) * wish.size
        for east, south in _SIDES:
            x, y = middle_x + east * ((right - left) / 2 + gap), middle_y + south * ((bottom - top) / 2 + gap)
            start = middle_x + east * (right - left) * 0.35, middle_y + south * (bottom - top) * 0.35
            across = x + east * half_width if east else min(max(x, frame.left + half_width), frame.right - half_width)
            box = Box.around(across, y + south * half_height, half_width, half_height)
            yield Label(wish, lines, box, (*start, x, y) if remove or (east and south and wish.unit) else None)


@lru_cache(maxsize=1024)
def _lines(name: str, note: str, height: float) -> list[Line]:
    lines, top = [], 0.0
    for words, share in ((name, 1), (note, _NOTE_SIZE)):
        size = height * share
        for text in wrap(words, int(LONGEST_LINE / share)):
            lines.append(Line(text, top + size * _LINE_HEIGHT / 2, size, text_width(text, size), share < 1))
            top += size * _LINE_HEIGHT
    return lines


def text_width(text: str, size: float) -> float:
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    """Near enough, in ems, for a sans-serif font."""
    if combining(letter):
        return 0
    if letter in "mwMW@" or east_asian_width(letter) in "WF":
        return 0.92
    return 0.33 if letter in " fijlrtI.,:;'!|()-" else 0.7 if letter.isupper() else 0.59


class _Room:
    """What is taken, filed by squares so that a large fleet costs no more for each label than a small one."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._square = (frame.right - frame.left) / 8
        self._taken: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)

    def take(self, box: Box) -> None:
        for square in self._squares(box):
            self._taken[square].append(box)

    def is_free(self, box: Box) -> bool:
        if not self._frame.holds(box):
            return False
        return not any(any(map(box.overlaps, self._taken[square])) for square in self._squares(box))

    def _squares(self, box: Box) -> Iterator[tuple[int, int]]:
        left, top, right, bottom = (floor(edge / self._square) for edge in box)
        return ((column, row) for column in range(left, right + 1) for row in range(top, bottom + 1))
