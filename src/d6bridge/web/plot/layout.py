"""Laying out the tactical plot. SVG's y runs down the page, so north is negative here."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, floor, hypot
from typing import NamedTuple

from d6bridge.rules.geometry import Placed
from d6bridge.table.views.field import UnitView, ZoneView
from d6bridge.web.plot.labels import Box, Label, Wish, placed

LEAST_SPAN = 36
ASPECT = 1.5
ON_A_PHONE = 1.7  # how much larger its labels are drawn

_RADIUS = {"ship": 1.4, "craft": 1.1, "squadron": 0.85}  # of a marker, in the plot's scale
_PHONE_MARKERS = 1.3  # as in plot.css


Shape = tuple[tuple[float, float], ...]

_SHIP: Shape = ((0, -1.1), (0.72, 0.85), (0.3, 0.62), (0, 0.8), (-0.3, 0.62), (-0.72, 0.85))
_CRAFT: Shape = ((0, -0.75), (0.22, 0), (0.64, 0.52), (-0.64, 0.52), (-0.22, 0))
_STATION: Shape = ((0, -0.95), (0.82, -0.48), (0.82, 0.48), (0, 0.95), (-0.82, 0.48), (-0.82, -0.48))
_SQUADRON = [((x, y), (x + 0.3, y + 0.55), (x - 0.3, y + 0.55)) for x, y in ((0, -0.8), (-0.5, 0), (0.5, 0))]
_WRECK: list[Shape] = [((-0.6, -0.6), (0.6, 0.6)), ((0.6, -0.6), (-0.6, 0.6))]


class Frame(NamedTuple):
    """`scale` is the size of a marker, and `grid` the gap between lines, in space units."""

    left: float
    top: float
    width: float
    height: float
    scale: float
    grid: int

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.width, self.top + self.height)


class Mark(NamedTuple):
    """`beyond` is the true distance of a unit that is drawn on the rim of a close-up."""

    unit: UnitView
    x: float
    y: float
    focus: bool = False
    beyond: int | None = None

    @property
    def path(self) -> str:
        return "".join(f"M{' '.join(f'{x:g} {y:g}' for x, y in shape)}z" for shape in outline(self.unit))


class Plot(NamedTuple):
    """A narrow screen shows `phone_labels`, which are larger, in place of `labels`."""

    frame: Frame
    marks: list[Mark]
    zones: Sequence[ZoneView]
    labels: list[Label]
    phone_labels: list[Label]


def is_present(unit: UnitView) -> bool:
    """Wrecks and ships that gave up stay on the plot."""
    if unit.status == "fighting":
        return not unit.docked
    return unit.kind != "squadron" and unit.status in ("destroyed", "surrendered", "captured")


def outline(unit: UnitView) -> Sequence[Shape]:
    """A unit's marker, in the plot's scale and heading north."""
    if unit.status == "destroyed":
        return _WRECK
    if unit.kind == "squadron":
        return _SQUADRON
    return [_STATION if unit.fixed else _CRAFT if unit.kind == "craft" else _SHIP]


def overview(units: Sequence[UnitView], focus: Collection[str], zones: Sequence[ZoneView] = ()) -> Plot:
    """All that is in the fight, and faintly what is known to be coming."""
    shown = [unit for unit in units if is_present(unit) or (unit.arrives and not unit.docked)]
    marks = [Mark(unit, unit.x, -unit.y, unit.name in focus) for unit in shown]
    return laid_out(framed(shown, zones, len(shown)), marks, zones)


def framed(places: Sequence[Placed], zones: Sequence[ZoneView], crowd: int) -> Frame:
    """A frame round these, which moves only in half steps of the grid. A larger crowd is drawn smaller."""
    points = [(place.x, -place.y) for place in places]
    points += [(zone.x + edge, -zone.y + edge) for zone in zones for edge in (-0.7 * zone.radius, 0.7 * zone.radius)]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    span = max(LEAST_SPAN, (max(xs) - min(xs)) / ASPECT, max(ys) - min(ys))
    grid = next((gap for gap in (10, 20, 50, 100, 200, 500) if span / gap <= 12), 10 ** len(str(int(span / 12))))
    step = grid / 2
    height = ceil(span * 1.25 / step + 0.5) * step
    x, y = (floor((max(values) + min(values)) / 2 / step + 0.5) * step for values in (xs, ys))
    scale = height / (24 if crowd < 10 else 27 if crowd < 40 else 54)
    return Frame(x - height * ASPECT / 2, y - height / 2, height * ASPECT, height, scale, grid)


def close_up(units: Sequence[UnitView], ship: str, reach: float, zones: Sequence[ZoneView] = ()) -> Plot:
    """A ship's own move, large enough to steer by touch. Whatever is farther off sits on the rim."""
    centre = next(unit for unit in units if unit.name == ship)
    rim = max(4, reach) * 1.18
    half = rim * 1.25
    marks = []
    for unit in units:
        if unit is centre or (
            unit.status == "fighting" and is_present(unit) and not (unit.kind == "squadron" and unit.ours)
        ):
            east, north = unit.x - centre.x, unit.y - centre.y
            gap = hypot(east, north)
            shrink = min(1, rim / gap) if gap else 1
            beyond = round(gap) if shrink < 1 else None
            marks.append(Mark(unit, centre.x + east * shrink, -centre.y - north * shrink, unit is centre, beyond))
    wide = half * 1.6  # so that the names of those on the rim have room outside it
    frame = Frame(centre.x - wide, -centre.y - half, 2 * wide, 2 * half, half / 12, 5)
    return laid_out(frame, marks, zones, steering=True)


def laid_out(frame: Frame, marks: list[Mark], zones: Sequence[ZoneView], *, steering: bool = False) -> Plot:
    def labels(size: float, markers: float) -> list[Label]:
        radii = {kind: radius * frame.scale * markers for kind, radius in _RADIUS.items()}
        named = [mark for mark in marks if not (steering and mark.focus)]
        wishes = [*_names(named, radii, size), *_notes(frame, [] if steering else marks, zones, size * 0.72)]
        taken = [Box.around(mark.x, mark.y, *[radii[mark.unit.kind]] * 2) for mark in marks]
        if steering and all(mark.beyond for mark in named):  # keep the course clear
            taken += [Box.around(mark.x, mark.y, *[frame.height / 3.4] * 2) for mark in marks if mark.focus]
        return placed(tuple(wishes), tuple(taken), frame.box)

    return Plot(frame, marks, zones, labels(frame.scale, 1), labels(frame.scale * ON_A_PHONE, _PHONE_MARKERS))


def _names(marks: list[Mark], radii: dict[str, float], size: float) -> Iterator[Wish]:
    """Those that matter most choose their places first."""
    for mark in sorted(marks, key=lambda m: (not m.focus, m.unit.status != "fighting", m.unit.kind == "squadron")):
        unit = mark.unit
        minor = unit.kind == "squadron" or unit.status != "fighting"
        text = f"{unit.name} · {mark.beyond}" if mark.beyond else unit.name
        text += f" (turn {unit.arrives})" if unit.arrives else " (hidden)" if unit.hidden and not minor else ""
        style = f"side-{unit.side_number} {'minor' if minor else 'name'}"
        yield Wish(text, mark.x, mark.y, radii[unit.kind], size * (0.78 if minor else 1), style, unit.name)


def _notes(frame: Frame, marks: list[Mark], zones: Sequence[ZoneView], size: float) -> Iterator[Wish]:
    for zone in zones:
        yield Wish(zone.label, zone.x, -zone.y, zone.radius * 0.4, size, "faint")
    yield Wish(f"grid: {frame.grid} units", frame.left + size / 2, frame.top + frame.height, size / 2, size, "faint")
    for mark in marks:
        if mark.focus and mark.unit.status == "fighting":
            for name, reach in zip(("short", "medium", "long"), mark.unit.ranges, strict=False):
                yield Wish(name, mark.x, mark.y - reach, 0, size, "faint")
