"""The plot as a PNG, for places that show no SVG."""

from contextlib import suppress
from functools import cache
from io import BytesIO

from PIL import Image, ImageColor, ImageDraw, ImageFont

from d6bridge.web.plot.camera import Frame
from d6bridge.web.plot.drawing import Point, Tone, turned
from d6bridge.web.plot.layout import Plot
from d6bridge.web.plot.marks import WINGMAN, Mark

WIDTH = 1200

_OVERSAMPLING = 2  # Pillow does not smooth shapes, so they are drawn large and scaled down
_VOID, _INK, _DIM = "#0a1120", "#e6edf5", "#9db0c6"
_SIDES = ("#6fc3ff", "#ff8f7d", "#b9e06b", "#d5a6ff", "#ffe27a", "#6fe6d8")
_ZONES = {"nebula": "#b07cf0", "planet": "#4f86a8", "gravity_well": "#8fa2ff", "mines": "#ff9b8f", "goal": "#7ee0a6"}
# Each tone is so much of the side's colour, mixed with another, as in plot.css.
_TONES: dict[Tone, tuple[float, str]] = {
    "flame": (0, "#9fd4ff"),
    "frame": (0.2, "#1a2232"),
    "hull": (0.55, "#1c2536"),
    "paint": (1, "#000"),
    "deck": (0.5, "#8792a6"),
    "tower": (0.22, "#e2e8f2"),
    "gun": (0, "#121a29"),
}


def png(plot: Plot) -> bytes:
    canvas = _Canvas(plot.frame)
    for zone in plot.zones:
        (x, y), reach = canvas.at(zone.x, -zone.y), zone.radius * canvas.zoom
        colour = _ZONES.get(zone.kind, "#b9a58a")
        fill = f"{colour}{'c0' if zone.kind == 'planet' else '28'}"
        canvas.pen.circle((x, y), reach, fill, colour, 3)
    for mark in plot.marks:
        canvas.marker(mark)
    for label in plot.labels:
        if line := label.leader:
            canvas.pen.line((*canvas.at(*line[:2]), *canvas.at(*line[2:])), _DIM, 2)
        for text in label.lines:
            canvas.write(text.text, label.box.centre[0], label.box.top + text.y, text.size, text.width, text.is_note)
    canvas.ruler()
    file = BytesIO()
    canvas.image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


class _Canvas:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.zoom = frame, WIDTH * _OVERSAMPLING / frame.width
        self.image = Image.new("RGB", (WIDTH * _OVERSAMPLING, round(frame.height * self.zoom)), _VOID)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def at(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.frame.left) * self.zoom, (y - self.frame.top) * self.zoom

    def write(self, text: str, x: float, y: float, size: float, width: float, is_faint: bool) -> None:
        pixels = size * self.zoom
        pixels *= min(1, width * self.zoom / max(1, _font(round(pixels)).getlength(text)))
        self.pen.text(self.at(x, y), text, _DIM if is_faint else _INK, _font(max(1, int(pixels))), "mm")

    def ruler(self) -> None:
        scale, units = self.frame.scale, self.frame.ruler
        x, y = self.frame.left + scale / 2, self.frame.box.bottom - scale / 2
        self.pen.line((*self.at(x, y), *self.at(x + units, y)), _DIM, 3)
        self.write(f"{units} units", x + units / 2, y - scale / 2, scale * 0.6, units, True)

    def marker(self, mark: Mark) -> None:
        unit = mark.unit
        side = ImageColor.getrgb(_SIDES[unit.side_number] if unit.status == "fighting" else "#5b6678")
        places: list[Point] = [*mark.formation] if unit.kind == "squadron" else [(0, 0)]
        shrink = WINGMAN if unit.kind == "squadron" else 1
        for tone, (share, other) in _TONES.items():
            colour = tuple(
                round(a * share + b * (1 - share)) for a, b in zip(side, ImageColor.getrgb(other), strict=True)
            )
            for shape in mark.drawing.shapes.get(tone, ()) if tone != "flame" or unit.status == "fighting" else ():
                for across, along in places:
                    points = (((across + x * shrink) * mark.zoom, (along + y * shrink) * mark.zoom) for x, y in shape)
                    self.pen.polygon(
                        [self.at(*turned(point, unit.heading, mark.x, mark.y)) for point in points], colour
                    )


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """A font of this computer's if it has one of the usual ones, since Pillow's own has few accented letters."""
    for name in ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
