"""Laying out the plot: a frame, the ships in it, and their names."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from math import atan2, degrees, hypot
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from d6bridge.rules.geometry import Placed, Pose, distance
from d6bridge.table.views.field import UnitView, ZoneView
from d6bridge.web.plot.camera import Frame, Lens, framed, nearest_enemy, sizes, that_matter
from d6bridge.web.plot.drawing import turned
from d6bridge.web.plot.labels import Box, Label, Wish, placed
from d6bridge.web.plot.marks import Mark, parted

ON_A_PHONE = 1.6  # how much larger its labels are drawn

_MOST_ON_RIM = 4

_Seen = TypeVar("_Seen", UnitView, ZoneView)


class Plot(NamedTuple):
    """A narrow screen shows `phone_labels`, which are larger, in place of `labels`, if it has any.

    A chart has north at the top, range rings and a scale.
    """

    frame: Frame
    marks: list[Mark]
    zones: Sequence[ZoneView]
    labels: list[Label]
    phone_labels: list[Label]
    is_chart: bool = True


def is_present(unit: UnitView) -> bool:
    """Wrecks and ships that gave up stay on the plot."""
    if unit.status == "fighting":
        return not unit.docked
    return unit.kind != "squadron" and unit.status in ("destroyed", "surrendered", "captured")


def overview(units: Sequence[UnitView], focus: Sequence[str], zones: Sequence[ZoneView] = ()) -> Plot:
    """Everything, for one who may move it about: the ships, the terrain, and faintly what is still to come."""
    shown = _shown(units)
    lens = Lens.for_crowd(shown)
    edges = [
        Pose(zone.x + edge * zone.radius, zone.y + edge * zone.radius, 0) for zone in zones for edge in (-0.5, 0.5)
    ]
    frame = framed([*shown, *edges], lens, least=36)
    return laid_out(frame, marked(shown, frame, sizes(shown, frame, lens), focus[:1]), zones)


def action(units: Sequence[UnitView], focus: Sequence[str], zones: Sequence[ZoneView] = ()) -> Plot:
    """The fight that the ships in focus are in, filling the frame."""
    shown = _shown(units)
    lens = Lens.for_crowd(shown)
    frame = framed(that_matter(shown, focus, zones), lens)
    return laid_out(frame, marked(shown, frame, sizes(shown, frame, lens), focus[:1]), zones)


def scene(
    units: Sequence[UnitView],
    ship: str,
    zones: Sequence[ZoneView] = (),
    *,
    about: Collection[str] = (),
    course: Pose | None = None,
) -> Plot:
    """For a strip across a phone: one ship with its `course`, and those that it is `about` or else its nearest enemy.

    The picture is turned so that they lie along the strip.
    """
    own = next(unit for unit in units if unit.name == ship)
    shown = [unit for unit in units if is_present(unit) and unit is not own]
    others = [unit for unit in shown if unit.name in about] or [*filter(None, [nearest_enemy(own, shown)])]
    farthest = max(others, key=lambda unit: distance(own, unit), default=course or own)
    tilt = degrees(atan2(farthest.y - own.y, farthest.x - own.x))
    level = partial(_levelled, angle=(tilt + 90) % 180 - 90)
    own, *others = map(level, (replace(own, course=course or own.course), *others))
    lens = Lens(1 / 9, 0.36 / max(1, len(others)) ** 0.3, aspect=3)
    frame = framed([own, *others, *filter(None, [own.course])], lens, least=6)
    frame = frame._replace(height=frame.height + frame.scale)  # the names go beneath
    cast, named = [own, *others], {unit.name for unit in others}
    near = (level(unit) for unit in shown if unit.name not in named and unit.kind != "squadron")
    cast += sorted((unit for unit in near if frame.shows(unit.x, -unit.y)), key=partial(distance, own))[:2]
    marks, zones = marked(cast, frame, sizes(cast, frame, lens), [ship]), list(map(level, zones))
    caption = frame.box._replace(right=frame.left + frame.width / 3, bottom=frame.top + frame.scale)
    labels = _labels(frame, marks, zones, frame.scale, [caption, *_outlines(marks)])
    return Plot(frame, marks, zones, labels, [], is_chart=False)


def _outlines(marks: list[Mark]) -> Iterator[Box]:
    """Where ships will be, unless that is where they are."""
    for mark in marks:
        if (end := mark.unit.course) and not mark.beyond and distance(mark.unit, end) > mark.size:
            yield Box.around(end.x, -end.y, *[mark.size * 0.6] * 2)


def _levelled(view: _Seen, angle: float) -> _Seen:
    """Turned clockwise about the origin."""

    def turn(place: Placed) -> Pose:
        return Pose(*turned((place.x, place.y), -angle), place.heading + angle)

    if isinstance(view, ZoneView):
        x, y, _ = turn(Pose(view.x, view.y, 0))
        return replace(view, x=x, y=y)
    return replace(view, **turn(view)._asdict(), course=view.course and turn(view.course))


def close_up(units: Sequence[UnitView], ship: str, reach: float, zones: Sequence[ZoneView] = ()) -> Plot:
    """A ship's own move, large enough to steer by touch. Whatever is farther off sits on the rim."""
    centre = next(unit for unit in units if unit.name == ship)
    rim = max(4, reach) * 1.18
    half = rim * 1.25
    wide = half * 1.6  # so that the names of those on the rim have room outside it
    frame = Frame(centre.x - wide, -centre.y - half, 2 * wide, 2 * half, half / 12)
    fighting = (unit for unit in units if unit.status == "fighting" and is_present(unit) and unit is not centre)
    shown = [centre, *(unit for unit in fighting if not (unit.kind == "squadron" and unit.ours))]
    size, marks = sizes(shown, frame, Lens(1 / 24, 0.09)), []
    for unit in shown:
        east, north = unit.x - centre.x, unit.y - centre.y
        gap = hypot(east, north)
        shrink = min(1, rim / gap) if gap else 1
        x, y = centre.x + east * shrink, -centre.y - north * shrink
        marks.append(Mark(unit, x, y, size[unit.name], unit is centre, round(gap) if shrink < 1 else None))
    course = [Box.around(centre.x, -centre.y, *[frame.height / 3.4] * 2)] * all(mark.beyond for mark in marks[1:])
    taken = [marks[0].box, frame.ruler_box, *course]
    wide_labels, narrow = (_labels(frame, marks[1:], zones, frame.scale * each, taken) for each in (1, ON_A_PHONE))
    return Plot(frame, marks, zones, wide_labels, narrow)


def marked(units: Sequence[UnitView], frame: Frame, size: dict[str, float], focus: Collection[str] = ()) -> list[Mark]:
    """The largest first, so that none hides a smaller. The nearest ships outside the frame sit on its rim."""
    centre = next((unit for unit in units if unit.name in focus), Pose(frame.box.centre[0], -frame.box.centre[1], 0))
    inside, outside = [], []
    for unit in sorted(units, key=lambda unit: -size[unit.name]):
        if frame.shows(unit.x, -unit.y):
            inside.append(Mark(unit, unit.x, -unit.y, size[unit.name], unit.name in focus))
        elif unit.status == "fighting" and unit.kind != "squadron":
            beyond = round(distance(centre, unit))
            outside.append(Mark(unit, *frame.on_rim(unit.x, -unit.y), frame.scale, beyond=beyond))
    return parted(inside + sorted(outside, key=lambda mark: mark.beyond or 0)[:_MOST_ON_RIM])


def laid_out(frame: Frame, marks: list[Mark], zones: Sequence[ZoneView], taken: Sequence[Box] = ()) -> Plot:
    wide, narrow = (
        _labels(frame, marks, zones, frame.scale * each, [frame.ruler_box, *taken]) for each in (1, ON_A_PHONE)
    )
    return Plot(frame, marks, zones, wide, narrow)


def _shown(units: Sequence[UnitView]) -> list[UnitView]:
    return [unit for unit in units if is_present(unit) or (unit.arrives and not unit.docked)]


def _labels(
    frame: Frame, marks: list[Mark], zones: Sequence[ZoneView], size: float, taken: Sequence[Box] = ()
) -> list[Label]:
    """Names have their classes beneath them, unless that would leave some ship with no name at all."""
    boxes = (*(mark.box for mark in marks), *taken)
    names, notes = list(_names(marks, size)), list(_notes(frame, zones, size * 0.72))
    if len(marks) < 30:
        labels = placed((*names, *notes), boxes, frame.box)
        if sum(label.wish.style.endswith("name") for label in labels) == sum(w.style.endswith("name") for w in names):
            return labels
    return placed((*(name._replace(note="") for name in names), *notes), boxes, frame.box)


def _names(marks: list[Mark], size: float) -> Iterator[Wish]:
    """Those that matter most choose their places first."""
    for mark in sorted(marks, key=lambda m: (not m.focus, m.unit.status != "fighting", m.unit.kind == "squadron")):
        unit = mark.unit
        minor = unit.kind == "squadron" or unit.status != "fighting"
        text = f"{unit.name} · {mark.beyond} away" if mark.beyond else unit.name
        text += f" (turn {unit.arrives})" if unit.arrives else " (hidden)" if unit.hidden and not minor else ""
        style = f"side-{unit.side_number} {'minor' if minor else 'name'}"
        note = "" if minor or mark.beyond or unit.sheet in unit.name else unit.sheet
        yield Wish(text, mark.box, size * (0.74 if minor or mark.beyond else 1), style, unit.name, note)


def _notes(frame: Frame, zones: Sequence[ZoneView], size: float) -> Iterator[Wish]:
    for zone in zones:
        if frame.shows(zone.x, -zone.y):
            yield Wish(zone.label, Box.around(zone.x, -zone.y, *[zone.radius * 0.4] * 2), size, "faint")
        elif zone.source == "goal":
            yield Wish(f"to the {zone.label}", Box.around(*frame.on_rim(zone.x, -zone.y), 0, 0), size, "goal")
