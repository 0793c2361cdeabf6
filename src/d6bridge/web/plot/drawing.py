"""A drawing of a ship from above, as flat shapes in a few tones, and the pen that makes one.

The bow is at y = -100 and the stern at 100. Ships are symmetrical, so the pen is given only the right-hand side.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import cos, radians, sin
from random import Random
from typing import Literal, NamedTuple, get_args

HALF_LENGTH = 100

Point = tuple[float, float]
Shape = Sequence[Point]
Tone = Literal["plume", "flame", "frame", "hull", "paint", "seam", "deck", "tower", "shade", "gun", "light"]

TONES: tuple[Tone, ...] = get_args(Tone)  # from the bottom up


class Drawing(NamedTuple):
    """`beam` is half its width, as a share of half its length. `paths` has the `shapes` as SVG."""

    id: str
    beam: float
    shapes: dict[Tone, list[Shape]]
    paths: dict[Tone, str]


class Pen:
    def __init__(self) -> None:
        self._shapes: dict[Tone, list[Shape]] = {tone: [] for tone in TONES}

    def one(self, tone: Tone, shape: Shape) -> None:
        # Shapes that wind opposite ways would cut holes in each other.
        area = sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise([*shape, shape[0]]))
        self._shapes[tone].append(shape if area > 0 else shape[::-1])

    def pair(self, tone: Tone, shape: Shape) -> None:
        """A shape on the right, and its twin on the left unless it lies on the keel."""
        self.one(tone, shape)
        if abs(sum(x for x, _ in shape)) > len(shape) / 2:
            self.one(tone, _mirrored(shape))

    def body(self, tone: Tone, side: Shape) -> None:
        """One shape across the keel, from its right `side`, bow to stern. The light comes from the left."""
        self.one(tone, [*side, *_mirrored(side)[::-1]])
        if tone == "hull":
            self.one("shade", [(0, side[0][1]), *side, (0, side[-1][1])])

    def drawing(self, id: str) -> Drawing:
        shapes = {tone: each for tone, each in self._shapes.items() if each}
        beam = max(x for tone in ("frame", "hull") for shape in self._shapes[tone] for x, _ in shape) / HALF_LENGTH
        return Drawing(id, beam, shapes, {tone: path(each) for tone, each in shapes.items()})


def path(shapes: Iterable[Shape]) -> str:
    return "".join(f"M{' '.join(f'{x:.0f} {y:.0f}' for x, y in shape)}z" for shape in shapes).replace(" -", "-")


def stars() -> list[str]:
    """Faint, plain and bright ones, as paths of dots round a frame of 800 by 500."""
    whim = Random("stars")
    return [
        "".join(f"M{whim.randint(-200, 1200)} {whim.randint(-200, 700)}h0" for _ in range(n)) for n in (170, 60, 14)
    ]


def box(x: float, top: float, bottom: float, half_width: float, bevel: float = 0) -> Shape:
    left, right = x - half_width, x + half_width
    if not bevel:
        return [(left, top), (right, top), (right, bottom), (left, bottom)]
    upper = [(left, top + bevel), (left + bevel, top), (right - bevel, top), (right, top + bevel)]
    return [*upper, *((across, top + bottom - y) for across, y in reversed(upper))]


def disc(x: float, y: float, radius: float, sides: int = 8) -> Shape:
    return [turned((0, -radius), 360 * (side + 0.5) / sides, x, y) for side in range(sides)]


def pod(x: float, top: float, bottom: float, half_width: float) -> Shape:
    """Pointed at the front, like an engine's housing or a torpedo."""
    side = [(half_width * 0.35, top), (half_width, top + half_width * 2), (half_width, bottom - half_width)]
    side.append((half_width * 0.7, bottom))
    return [(x + across, y) for across, y in (*side, *_mirrored(side)[::-1])]


def turned(point: Point, degrees: float, x: float = 0, y: float = 0) -> Point:
    """Clockwise about the origin, and then moved to `x` and `y`."""
    across, along = cos(radians(degrees)), sin(radians(degrees))
    return x + point[0] * across - point[1] * along, y + point[0] * along + point[1] * across


def width_at(side: Shape, y: float) -> float:
    """How far a body's side is from the keel."""
    edges = ((a, b) for a, b in pairwise(side) if a[1] != b[1] and min(a[1], b[1]) <= y <= max(a[1], b[1]))
    return max((a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) for a, b in edges), default=0)


def spaced(first: float, last: float, count: int) -> list[float]:
    """The middles of so many equal parts."""
    return [first + (last - first) * (place + 0.5) / count for place in range(count)]


def _mirrored(shape: Shape) -> list[Point]:
    return [(-x, y) for x, y in shape]
