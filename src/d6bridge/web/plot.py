"""Laying out the tactical plot. SVG's y runs down the page, so north is negative here."""

from collections.abc import Collection, Sequence
from math import ceil, floor, hypot
from typing import NamedTuple

from d6bridge.table.views.field import UnitView

LEAST_SPAN = 50
_LABEL_PLACES = (1, -1, 1.6, -1.6, 2.2, -2.2, 3, -3)  # below and above, then further out


class Mark(NamedTuple):
    """`beyond` is the true distance of a unit that is drawn on the rim of a close-up."""

    unit: UnitView
    x: float
    y: float
    label_x: float
    label_y: float
    focus: bool
    beyond: int | None


class Plot(NamedTuple):
    """`scale` is the size of a marker, and `grid` the gap between lines, in space units."""

    left: float
    top: float
    width: float
    height: float
    scale: float
    grid: int
    marks: list[Mark]


def overview(units: Sequence[UnitView], focus: Collection[str]) -> Plot:
    """All that is in the fight, in a frame that moves only in whole steps of the grid."""
    shown = [unit for unit in units if unit.status == "fighting" or (unit.kind, unit.status) == ("ship", "destroyed")]
    xs, ys = [unit.x for unit in shown] or [0], [-unit.y for unit in shown] or [0]
    span = max(LEAST_SPAN, max(xs) - min(xs), max(ys) - min(ys))
    grid = next(gap for gap in (10, 20, 50, 100, 1000, 10_000, 100_000) if span / gap <= 16)

    def frame(values: list[float], least: float) -> tuple[float, float]:
        middle, half = (max(values) + min(values)) / 2, max(least, max(values) - min(values) + span * 0.3) / 2
        step = grid / 2
        low = floor((middle - half) / step) * step
        return low, ceil((middle + half) / step) * step - low

    (left, width), (top, height) = frame(xs, span * 1.2), frame(ys, span * 0.85)
    scale = max(width, height) / (34 if len(shown) < 10 else 44 if len(shown) < 40 else 80)
    places = [(unit, unit.x, -unit.y, None) for unit in shown]
    return Plot(left, top, width, height, scale, grid, _labelled(places, focus, scale, left, width))


def close_up(units: Sequence[UnitView], ship: str, reach: float) -> Plot:
    """A ship's own move, large enough to steer by touch. Whatever is farther off sits on the rim."""
    centre = next(unit for unit in units if unit.name == ship)
    rim = max(4, reach) * 1.18
    half = rim * 1.25
    places: list[tuple[UnitView, float, float, int | None]] = []
    for unit in units:
        if unit.status == "fighting" and (unit.kind == "ship" or not unit.ours):
            east, north = unit.x - centre.x, unit.y - centre.y
            gap = hypot(east, north)
            shrink = min(1, rim / gap) if gap else 1
            places.append(
                (unit, centre.x + east * shrink, -centre.y - north * shrink, round(gap) if shrink < 1 else None)
            )
    left, scale = centre.x - half, half / 14
    return Plot(left, -centre.y - half, 2 * half, 2 * half, scale, 5, _labelled(places, [ship], scale, left, 2 * half))


def _labelled(
    places: Sequence[tuple[UnitView, float, float, int | None]],
    focus: Collection[str],
    scale: float,
    left: float,
    width: float,
) -> list[Mark]:
    """Each label takes the first place round its unit that no marker or earlier label covers."""
    taken = {(floor(x / scale) + aside, round(y / (scale * 1.2))) for _, x, y, _ in places for aside in (-1, 0, 1)}
    marks = []
    for unit, x, y, beyond in places:
        half_width = min(width / 2, (len(unit.name[:18]) + (4 if beyond else 0)) * scale * 0.33)
        label_x = min(max(x, left + half_width), left + width - half_width)
        columns = range(floor((label_x - half_width) / scale), ceil((label_x + half_width) / scale))
        for down in _LABEL_PLACES:
            label_y = y + down * scale * (2.3 if unit.kind == "ship" else 1.6)
            row = label_y / (scale * 1.2)
            cells = {(column, line) for column in columns for line in (floor(row), ceil(row))}
            if not cells & taken:
                break
        taken |= {(column, round(row)) for column in columns}
        marks.append(Mark(unit, x, y, label_x, label_y, unit.name in focus, beyond))
    return marks
