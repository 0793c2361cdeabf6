"""What the plot looks at, and how large it draws the ships. SVG's y runs down the page, so north is negative here."""

from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from d6bridge.rules.geometry import Placed, Pose, distance
from d6bridge.table.views.field import UnitView, ZoneView
from d6bridge.web.plot.drawing import Point
from d6bridge.web.plot.labels import Box

ASPECT = 1.6
LEAST_HEIGHT = 16

_MOST_COMPARED = 8
_CLOSEST = 4  # times
_ROOM_FOR_EACH = 12  # the height of frame that each ship is worth, however close the nearest enemy is
_WORTH_SHOWING_WHOLE = 1.3  # times as large, rather than leave a few ships just outside


class Lens(NamedTuple):
    """`letters` is the height of a name, and `largest` half the length of the longest ship, as shares of the frame."""

    letters: float
    largest: float
    aspect: float = ASPECT

    @staticmethod
    def for_crowd(units: Collection[UnitView]) -> "Lens":
        """The more ships there are, the smaller each is drawn."""
        crowd = sum(0.3 if unit.kind == "squadron" else 1 for unit in units)
        return Lens(1 / (24 if crowd < 8 else 30 if crowd < 40 else 54), 0.2 / max(1, crowd / 2) ** 0.36)


class Frame(NamedTuple):
    """In space units. `scale` is the height of a name."""

    left: float
    top: float
    width: float
    height: float
    scale: float

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.width, self.top + self.height)

    @property
    def ruler(self) -> int:
        """A round distance, for the bar that gives the scale."""
        power: int = 10 ** (len(str(int(self.width / 6))) - 1)
        return max(step * power for step in (1, 2, 5) if step * power <= max(1, self.width / 6))

    @property
    def ruler_box(self) -> Box:
        return self.box._replace(top=self.box.bottom - 1.6 * self.scale, right=self.left + self.width / 5)

    def shows(self, x: float, y: float) -> bool:
        return self.box.holds(Box.around(x, y, self.scale, self.scale))

    def on_rim(self, x: float, y: float) -> Point:
        """Where the way to a point outside the frame leaves it."""
        middle_x, middle_y = self.box.centre
        reach_x, reach_y = self.width / 2 - 1.3 * self.scale, self.height / 2 - 1.3 * self.scale
        shrink = 1 / max(abs(x - middle_x) / reach_x, abs(y - middle_y) / reach_y)
        return middle_x + (x - middle_x) * shrink, middle_y + (y - middle_y) * shrink


def framed(places: Collection[Placed], lens: Lens, least: float = LEAST_HEIGHT) -> Frame:
    """The smallest frame that has these places in it, with room for a ship and its name at each."""
    xs, ys = [place.x for place in places] or [0], [-place.y for place in places] or [0]
    across, down = lens.aspect - 2 * (lens.largest + min(0.2, 3 * lens.letters)), 1 - 2 * (lens.largest + lens.letters)
    height = max(least, (max(xs) - min(xs)) / across, (max(ys) - min(ys)) / max(0.3, down))
    width = height * lens.aspect
    return Frame(
        (max(xs) + min(xs) - width) / 2, (max(ys) + min(ys) - height) / 2, width, height, height * lens.letters
    )


def close_on(boxes: Collection[Box], wide: Frame) -> Frame:
    """A frame of the same shape as the `wide` one, filled by these boxes but with room above and below for words."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    whole, aspect = Box(min(lefts), min(tops), max(rights), max(bottoms)), wide.width / wide.height
    largest = max(max(box.right - box.left, box.bottom - box.top) for box in boxes)
    height = max((whole.right - whole.left) / aspect / 0.84, (whole.bottom - whole.top) / 0.72, largest / 0.5)
    height = max(height, wide.height / _CLOSEST)
    x, y = whole.centre
    return Frame(x - height * aspect / 2, y - height / 2, height * aspect, height, height / 24)


def nearest_enemy(unit: UnitView, units: Sequence[UnitView]) -> UnitView | None:
    """A ship, if there is one."""
    enemies = (other for other in units if other.side != unit.side and other.status == "fighting")
    return min(enemies, key=lambda other: (other.kind == "squadron", distance(unit, other)), default=None)


def that_matter(units: Sequence[UnitView], focus: Collection[str], zones: Sequence[ZoneView]) -> list[Placed]:
    """The ships in focus and their nearest enemies, and then whatever else is near enough not to shrink them much."""
    fighting = [unit for unit in units if unit.status == "fighting"] or list(units)
    ships = [unit for unit in fighting if unit.kind != "squadron"] or fighting
    ours = [unit for unit in ships if unit.name in focus]
    enemies = list(filter(None, (nearest_enemy(unit, fighting) for unit in ours or ships[:1])))
    if not enemies:  # then the lie of the land is all that there is to see
        return [*fighting, *(Pose(zone.x, zone.y, 0) for zone in zones)]
    others: list[Placed] = [*fighting, *(Pose(zone.x, zone.y, 0) for zone in zones if zone.source == "goal")]
    chosen: list[Placed] = [*ours, *enemies]
    lens = Lens.for_crowd(fighting)
    most = max(_ROOM_FOR_EACH * max(4, len(ships)), 2 * framed(chosen, lens).height)
    if not ours or framed(others, lens).height <= most * _WORTH_SHOWING_WHOLE:
        return others
    for other in sorted(others, key=lambda other: distance(ours[0], other)):
        if framed([*chosen, other], lens).height <= most:
            chosen.append(other)
    return chosen


def sizes(units: Collection[UnitView], frame: Frame, lens: Lens) -> dict[str, float]:
    """Half the length at which each is drawn. True to scale, a corvette beside a battleship would be a speck."""
    longest = max((unit.design.length_m for unit in units), default=1)
    largest = frame.height * lens.largest * min(1, longest / 1500) ** 0.07
    shares = {unit.name: 0.1 + 0.9 * (unit.design.length_m / longest) ** 0.6 for unit in units}
    ships = [unit for unit in units if unit.kind != "squadron" and unit.status == "fighting"]
    foes = ((unit, foe) for unit in ships[:_MOST_COMPARED] if (foe := nearest_enemy(unit, ships)))
    if gaps := [distance(unit, foe) / (shares[unit.name] + shares[foe.name]) for unit, foe in foes]:
        largest = min(largest, max(largest * 0.65, median(gaps) / 1.8))  # which leaves room for their fire
    least = min(frame.scale * 0.9, largest * 0.4)
    return {
        unit.name: least * 1.25 if unit.kind == "squadron" else max(least, largest * shares[unit.name])
        for unit in units
    }
