"""Steering: for a place, round what is in the way, and away from the enemy."""

from math import asin, atan2, cos, degrees, radians, sqrt

from d6bridge.advice.captains.rough import average
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.fire.evasion import piloting_pool
from d6bridge.rules.geometry import Placed, Pose, bearing, distance, moved, signed_angle
from d6bridge.rules.procedures.hazards import ASTEROID_DIFFICULTY
from d6bridge.rules.setup.adventure import Terrain
from d6bridge.rules.space.paths import FREE_TURN, easy_course, end_of, top_speed
from d6bridge.rules.space.terrain import CLEARANCE, around, is_inside, run_to
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

Course = tuple[float, float]  # a turn, and a speed

ARRIVED = 0.25
PACE = 1.5  # times its Space, which a ship averages when it sprints and sometimes fails
WAYS_OUT = range(-180, 180, 30)


def course_to(ship: Ship, waypoint: Placed) -> Course:
    """Straight there, as fast as the ship can go, and then on to the waypoint's heading."""
    gap = distance(ship, waypoint)
    if gap < ARRIVED:
        return round(signed_angle(waypoint.heading - ship.heading), 3), 0
    return round(bearing(ship, waypoint), 3), min(round(gap, 3), top_speed(ship))


def safe_course(battle: Battle, ship: Ship, course: Course) -> Course:
    """The course, cut short of any minefield that it would enter, or that a failed maneuver would."""
    turn, speed = course
    for field in battle.terrain:
        if field.kind == "mines" and not is_inside(field, ship):
            run = run_to(field, ship, moved(ship, *easy_course(ship, turn, speed))) if abs(turn) > FREE_TURN else None
            speed = speed if run is None else round(max(0, run - CLEARANCE), 3)
    return turn, speed


def moves_first(battle: Battle, other: Unit, ship: Ship) -> bool:
    order = battle.order
    return ship.name in order and other.name in order[: order.index(ship.name)]


def where_in_our_slot(battle: Battle, ship: Ship, other: Unit, *, at_least: bool = False) -> Pose:
    """A ship that acts first has declared first, so its course is there for all to see.

    It will get `at_least` as far as it can with no roll, which is where to aim for so as not to overshoot.
    """
    if isinstance(other, Ship) and moves_first(battle, other, ship) and not other.held:
        course = other.plan.turn, other.plan.speed
        return end_of(battle, other, *(easy_course(other, *course) if at_least else course))
    return other.pose


def step_towards(battle: Battle, ship: Ship, goal: Placed, short_by: float = 0, turns: int | None = None) -> Pose:
    """Where to end this turn, on the way to a goal. A ship with only so many `turns` may have to brave the hazards."""
    direct, gap = bearing(ship, goal), distance(ship, goal)
    turn = direct
    if battle.terrain:
        obstacles = [c for c in battle.terrain if _is_obstacle(battle, ship, c) and not is_inside(c, goal)]
        turn = _past(ship, goal, obstacles)
        if turns and gap - short_by > turns * PACE * speed_of(ship) * cos(radians(turn - direct)):
            turn = _past(ship, goal, [circle for circle in obstacles if circle.kind == "planet"])
    run = gap - short_by if turn == direct else gap
    return moved(ship, turn, min(top_speed(ship), max(0, run)))


def is_way_clear(battle: Battle, ship: Ship, goal: Placed) -> bool:
    return not any(run_to(c, ship, goal) is not None and _is_obstacle(battle, ship, c) for c in battle.terrain)


def _is_obstacle(battle: Battle, ship: Ship, circle: Terrain) -> bool:
    """Asteroids are one only to a pilot who would probably hit them."""
    if circle.kind not in ("planet", "mines", "asteroids") or is_inside(circle, ship):
        return False
    return (
        circle.kind != "asteroids"
        or average(piloting_pool(battle, ship, "asteroids")) < ASTEROID_DIFFICULTY[circle.density]
    )


def _past(ship: Ship, goal: Placed, obstacles: list[Terrain]) -> float:
    """The turn that misses every obstacle by the least detour, even where they overlap to make a wall."""
    direct = bearing(ship, goal)
    if all(run_to(circle, ship, goal) is None for circle in obstacles):
        return direct
    shadows = []
    for circle in obstacles:
        centre = Pose(circle.x, circle.y, 0)
        if (gap := distance(ship, centre)) - circle.radius < distance(ship, goal):
            half = degrees(asin(min(1, (circle.radius + CLEARANCE) / gap)))
            shadows.append((signed_angle(bearing(ship, centre) - direct), half))

    def edge(way: int) -> float:
        angle = 0.0
        for low, high in sorted((way * middle - half, way * middle + half) for middle, half in shadows):
            angle = high if low < angle < high else angle
        return round(way * angle, 3)

    # The way that the ship already leans wins a near tie, or it would dither.
    detour = min(edge(1), edge(-1), key=lambda angle: abs(angle) + abs(signed_angle(direct + angle)) / 4)
    return direct if abs(detour) >= 180 else signed_angle(direct + detour)


def step_away(battle: Battle, ship: Ship, to_jump: bool) -> Pose:
    """Where to end this turn in flight. A ship that means to jump takes the shortest safe way out of gravity wells."""
    east = north = 0.0
    for enemy in battle.enemy_ships(ship) or battle.enemies(ship):
        nearness = 1 / max(1, distance(ship, enemy)) ** 2
        east, north = east + (ship.x - enemy.x) * nearness, north + (ship.y - enemy.y) * nearness
    away = round(signed_angle(degrees(atan2(east, north)) - ship.heading), 3) if east or north else 0
    reach = top_speed(ship)

    def cost(turn: float) -> float:
        climb = _run_out_of_wells(battle, ship, turn, reach) if to_jump else 0
        off = abs(signed_angle(turn - away))  # a long climb towards the enemy is all the longer under its guns
        return round(climb * (1 + off / 180) + reach * (off + abs(turn) / 4) / 90, 3)

    turn = min((away, *WAYS_OUT), key=cost) if to_jump and battle.terrain else away
    return step_towards(battle, ship, moved(ship, turn, 2 * reach))


def _run_out_of_wells(battle: Battle, ship: Ship, turn: float, run: float) -> float:
    """The least run, from this much on, that ends outside every gravity well."""
    while well := around(battle.terrain, "gravity_well", moved(ship, turn, run)):
        centre = Pose(well.x, well.y, 0)
        gap = distance(ship, centre)
        along = gap * cos(radians(bearing(ship, centre) - turn))
        run = along + sqrt(max(0, well.radius**2 - gap**2 + along**2)) + CLEARANCE
    return run
