"""The strokes that effects are made of, and the brush that times them. Places are the plot's, north being negative."""

from math import atan2, degrees, dist
from typing import NamedTuple

from d6bridge.rules.setup.sheets import Arc
from d6bridge.web.plot.drawing import Point
from d6bridge.web.plot.labels import Box, text_width
from d6bridge.web.plot.marks import Mark


class Stroke(NamedTuple):
    """A `shape` that makes one of the script's `motion`s, `at` so many milliseconds into its frame.

    It is drawn `size` times as large as its `path`. One that flies goes `far` in that same measure, towards `angle`.
    """

    shape: str
    motion: str
    style: str
    x: float
    y: float
    at: int
    ms: int
    size: float
    angle: float = 0
    far: float = 0
    path: str = ""
    text: str = ""

    @property
    def lettered(self) -> Box:
        """All that its text passes over as it rises. It is bold, and so wider than a label's."""
        rise = self.far * self.size
        return Box.around(self.x, self.y - rise / 2, 0.6 * text_width(self.text, self.size), (self.size + rise) / 2)


class Sound(NamedTuple):
    name: str
    at: int


class Brush(NamedTuple):
    """Draws between `at` and `at + ms`: each `start` and `lasts` is a share of that. `scale` is a letter's height."""

    scale: float
    at: int
    ms: int

    def on(self, place: Point, shape: str, motion: str, style: str, start: float, lasts: float, size: float) -> Stroke:
        return Stroke(shape, motion, style, *place, self.at + round(start * self.ms), round(lasts * self.ms), size)

    def between(
        self, ends: tuple[Point, Point], shape: str, motion: str, style: str, start: float, lasts: float, size: float
    ) -> Stroke:
        (x, y), (end_x, end_y) = ends
        stroke = self.on((x, y), shape, motion, style, start, lasts, size)
        return stroke._replace(angle=degrees(atan2(end_y - y, end_x - x)), far=dist(*ends) / size)

    def ray(self, ends: tuple[Point, Point], style: str, start: float, lasts: float, width: float) -> Stroke:
        stroke = self.between(ends, "glowing", "glow", style, start, lasts, width * self.scale)
        return stroke._replace(path=f"M0 0H{stroke.far:.1f}")

    def shield(self, mark: Mark, arc: Arc, start: float, lasts: float) -> Stroke:
        flare = self.on(mark.place, "shield-flare", "flare", "", start, lasts, mark.zoom)
        return flare._replace(angle=mark.unit.heading, path=mark.shield(arc))


def colour(mark: Mark) -> str:
    return f"side-{mark.unit.side_number}"
