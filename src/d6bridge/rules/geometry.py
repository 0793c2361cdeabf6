"""The plane that ships fight on (4.6). Headings are degrees clockwise from north, which is +y."""

from math import atan2, cos, degrees, hypot, radians, sin
from typing import NamedTuple, Protocol

from d6bridge.rules.setup.sheets import Arc


class Placed(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def heading(self) -> float: ...


class Pose(NamedTuple):
    x: float
    y: float
    heading: float


ARC_BEARING: dict[Arc, int] = {"front": 0, "right": 90, "back": 180, "left": -90}
_SIDES = {"front": "ahead", "back": "behind", "left": "on our left", "right": "on our right"}
_ROUNDING = 1e-6


def distance(a: Placed, b: Placed) -> float:
    return hypot(b.x - a.x, b.y - a.y)


def within(gap: float, limit: float) -> bool:
    return gap <= limit + _ROUNDING


def signed_angle(angle: float) -> float:
    """The same direction, from -180 to 180."""
    return (angle + 180) % 360 - 180


def bearing(observer: Placed, other: Placed) -> float:
    """How far to the right of the observer's bow the other lies. Something on the very spot is dead ahead."""
    east, north = other.x - observer.x, other.y - observer.y
    return signed_angle(degrees(atan2(east, north)) - observer.heading) if east or north else 0.0


def arc_towards(observer: Placed, other: Placed) -> Arc:
    angle = bearing(observer, other)
    if within(abs(angle), 45):
        return "front"
    if within(135, abs(angle)):
        return "back"
    return "right" if angle > 0 else "left"


def lies(observer: Placed, other: Placed) -> str:
    return _SIDES[arc_towards(observer, other)]


def moved(start: Placed, turn: float, speed: float) -> Pose:
    """A ship turns, then runs straight."""
    heading = (start.heading + turn) % 360
    angle = radians(heading)
    return Pose(round(start.x + speed * sin(angle), 7), round(start.y + speed * cos(angle), 7), heading)
