"""A unit as it stands on the plot: its drawing, its shields and its scars, and the room that it takes."""

from collections.abc import Iterator
from itertools import combinations
from math import ceil, cos, dist, hypot, radians, sin
from typing import NamedTuple

from d6bridge.rules.geometry import ARC_BEARING
from d6bridge.rules.setup.sheets import Arc
from d6bridge.table.views.field import UnitView
from d6bridge.web.plot.drawing import HALF_LENGTH, Drawing, Point, turned
from d6bridge.web.plot.hulls import drawing_of
from d6bridge.web.plot.labels import Box

WINGMAN = 0.42  # the size of each fighter in a squadron's formation

# In a drawing's own measure. The first scars are plain to see and the last are all over.
_SCARS = ((0.3, -22), (-0.4, 44), (-0.2, -62), (0.5, 66), (-0.3, 8))
_FORMATION = ((0, -56), (-58, 0), (58, 0), (0, 48))
_ENEMIES_APART = 1.3  # times as far as friends
_MOST_PARTED = 40  # in a larger crowd, ships are small enough to stand where they are


class Mark(NamedTuple):
    """`size` is half its length as drawn. `beyond` is how far off a unit is, if it is drawn on the rim."""

    unit: UnitView
    x: float
    y: float
    size: float
    focus: bool = False
    beyond: int | None = None

    @property
    def place(self) -> Point:
        return self.x, self.y

    @property
    def looks(self) -> object:
        """Equal for two marks of a unit whose markers are drawn alike."""
        return self.unit.status, self.unit.shields, self.scars, self.formation

    @property
    def drawing(self) -> Drawing:
        return drawing_of(self.unit.sheet, self.unit.design)

    @property
    def beam(self) -> float:
        if self.unit.kind == "squadron" or self.is_framed:
            return 1
        if picture := self.unit.picture:
            return min(1, 1 / picture.shape if picture.turns % 2 else picture.shape)
        return min(1, self.drawing.beam)

    @property
    def is_framed(self) -> bool:
        """A picture that is no cut-out stays upright, in a frame whose pointer shows the heading."""
        return bool(self.unit.picture and not self.unit.picture.cut_out)

    @property
    def art(self) -> str:
        """The id of its drawing or its picture."""
        picture = self.unit.picture
        return f"picture-{picture.id[:8]}-{picture.turns}" if picture else self.drawing.id

    @property
    def zoom(self) -> float:
        """From its drawing's measure to the plot's."""
        return self.size / HALF_LENGTH

    @property
    def formation(self) -> tuple[Point, ...]:
        return _FORMATION[: self.unit.fighters or 1]

    @property
    def scars(self) -> list[Point]:
        """One for each fifth of its hull that it is known to have lost."""
        unit = self.unit
        lost = 0 if unit.hull is None or unit.kind == "squadron" else 1 - max(0, unit.hull) / unit.hull_points
        return [(round(x * self.beam * 60), y) for x, y in _SCARS[: ceil(lost * len(_SCARS))]]

    def shield(self, arc: Arc) -> str:
        """A quarter of an oval round the hull, as SVG."""
        wide, long = (round(HALF_LENGTH * half) for half in self._oval)
        ends = (turned((0, -1), ARC_BEARING[arc] + edge) for edge in (-40, 40))
        start, end = (f"{x * wide:.0f} {y * long:.0f}" for x, y in ends)
        return f"M{start}A{wide} {long} 0 0 1 {end}"

    @property
    def box(self) -> Box:
        return Box.around(self.x, self.y, *self._reaches((1, 0), (0, 1)))

    def reach(self, east: float, south: float) -> float:
        """How far it extends from its middle in a direction, which is given as a unit vector."""
        return self._reaches((east, south))[0]

    def _reaches(self, *directions: Point) -> list[float]:
        angle = radians(self.unit.heading)
        x, y = sin(angle), -cos(angle)
        wide, long = self._oval if self.unit.shields and not self.beyond else (0.15 + self.beam, 1.1)
        return [self.size * hypot((e * x + s * y) * long, (s * x - e * y) * wide) for e, s in directions]

    @property
    def _oval(self) -> Point:
        return 0.25 + 0.95 * self.beam, 1.18


def parted(marks: list[Mark]) -> list[Mark]:
    """Ships are drawn far larger than life, so those that would lie on each other are eased apart, the smaller most."""
    marks = list(marks)
    if len(marks) > _MOST_PARTED:
        return marks
    pairs = combinations(enumerate(marks), 2)
    near = [(i, j) for (i, one), (j, other) in pairs if dist(one.place, other.place) < 2 * (one.size + other.size)]
    tried: dict[tuple[int, int], tuple[Mark, Mark]] = {}
    for one, other in near * 6:
        if tried.get((one, other)) != (pair := (marks[one], marks[other])):  # or it was clear, and has not moved
            tried[one, other] = pair
            marks[one], marks[other] = _eased(*pair)
    return marks


def _eased(one: Mark, other: Mark) -> Iterator[Mark]:
    gap = hypot(other.x - one.x, other.y - one.y)
    east, south = ((other.x - one.x) / gap, (other.y - one.y) / gap) if gap else turned((1, 0), one.unit.heading)
    apart = 1 if one.unit.side == other.unit.side else _ENEMIES_APART
    overlap = (one.reach(east, south) + other.reach(east, south)) * apart - gap
    for mark, share in ((one, -(other.size**2)), (other, one.size**2)):
        push = overlap * share / (one.size**2 + other.size**2)
        yield mark._replace(x=mark.x + east * push, y=mark.y + south * push) if overlap > mark.size / 50 else mark
