"""What terrain does to a line across the map: a shot, a scan or a course (section 12)."""

from collections.abc import Iterable
from math import asin, degrees, hypot, sqrt

from d6bridge.rules.geometry import Placed, Pose, bearing, distance, moved, signed_angle, within
from d6bridge.rules.setup.adventure import Terrain, TerrainKind

COVER = 5  # on the number to hit a target among asteroids
NEBULA_SIGHT = 10
CLEARANCE = 1  # left by a course that goes round
_EDGE = 1e-3  # a ship that has stopped at a circle's edge is not inside it


def is_inside(circle: Terrain, at: Placed) -> bool:
    return hypot(at.x - circle.x, at.y - circle.y) < circle.radius - _EDGE


def around(terrain: Iterable[Terrain], kind: TerrainKind, at: Placed) -> Terrain | None:
    """The terrain of this kind that a place is in, if any."""
    return next((circle for circle in terrain if circle.kind == kind and is_inside(circle, at)), None)


def run_to(circle: Terrain, start: Placed, end: Placed) -> float | None:
    """How far along a line it enters the circle: 0 from inside, and None if it never does."""
    if is_inside(circle, start):
        return 0
    if not (length := distance(start, end)):
        return None
    east, north = (end.x - start.x) / length, (end.y - start.y) / length
    along = (circle.x - start.x) * east + (circle.y - start.y) * north
    off = abs((circle.x - start.x) * north - (circle.y - start.y) * east)
    if off >= circle.radius - _EDGE or along <= 0:
        return None
    entry = max(0, along - sqrt(circle.radius**2 - off**2))
    return entry if entry < length - _EDGE else None


def crossed(terrain: Iterable[Terrain], kinds: tuple[TerrainKind, ...], start: Placed, end: Placed) -> list[Terrain]:
    """The terrain of these kinds that a line starts in or passes through."""
    return [circle for circle in terrain if circle.kind in kinds and run_to(circle, start, end) is not None]


def is_behind_planet(terrain: Iterable[Terrain], a: Placed, b: Placed) -> bool:
    """A ship that is placed over a planet is in orbit, and in plain sight."""
    return any(not (is_inside(planet, a) or is_inside(planet, b)) for planet in crossed(terrain, ("planet",), a, b))


def in_sight(terrain: tuple[Terrain, ...], a: Placed, b: Placed) -> bool:
    if is_behind_planet(terrain, a, b):
        return False
    return within(distance(a, b), NEBULA_SIGHT) or not crossed(terrain, ("nebula",), a, b)


def holds_lock(terrain: tuple[Terrain, ...], a: Placed, b: Placed) -> bool:
    return not (is_behind_planet(terrain, a, b) or crossed(terrain, ("nebula",), a, b))


def cover(terrain: tuple[Terrain, ...], target: Placed) -> int:
    return COVER if around(terrain, "asteroids", target) else 0


def clear_run(terrain: tuple[Terrain, ...], start: Placed, turn: float, speed: float) -> float:
    """As much of a run as there is before a planet stops it."""
    end = moved(start, turn, speed)
    runs = (
        run_to(planet, start, end) for planet in terrain if planet.kind == "planet" and not is_inside(planet, start)
    )
    return round(min((run for run in runs if run is not None), default=speed), 7)


def bearing_round(terrain: tuple[Terrain, ...], kinds: tuple[TerrainKind, ...], start: Placed, goal: Placed) -> float:
    """The turn towards a goal or, if terrain of these kinds lies between, past the nearer edge of the first."""
    direct = bearing(start, goal)
    between = [c for c in crossed(terrain, kinds, start, goal) if not (is_inside(c, start) or is_inside(c, goal))]
    if not between:
        return direct
    circle = min(between, key=lambda circle: run_to(circle, start, goal) or 0)
    centre = Pose(circle.x, circle.y, 0)
    ahead, wide = bearing(start, centre), degrees(asin(min(1, (circle.radius + CLEARANCE) / distance(start, centre))))
    return round(signed_angle(ahead + (wide if signed_angle(direct - ahead) >= 0 else -wide)), 3)
