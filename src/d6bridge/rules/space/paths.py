"""What a course needs, and where it ends (4.6). The one place that predicts a move."""

from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE
from d6bridge.rules.damage.condition import is_stalled, speed_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.geometry import Placed, Pose, bearing, distance, moved, within
from d6bridge.rules.space.terrain import clear_run
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit, can_target

FREE_TURN = 45
TURN_DIFFICULTY = {90: EASY, 135: MODERATE, 180: DIFFICULT}
SPRINT = 2
SPRINT_DIFFICULTY = MODERATE

_TOUCHING = 0.01


def top_speed(ship: Ship) -> float:
    return speed_of(ship) * (SPRINT if model_of(ship).can_sprint(ship) else 1)


def maneuver_difficulty(ship: Ship, turn: float, speed: float) -> int:
    """The number that a course needs, or 0 for no roll. It may be of a plan that is yet to be refused."""
    for_speed = 0 if within(speed, speed_of(ship)) else SPRINT_DIFFICULTY
    if within(abs(turn), FREE_TURN):
        return for_speed
    return max(for_speed, next(number for most, number in TURN_DIFFICULTY.items() if within(min(abs(turn), 180), most)))


def easy_course(ship: Ship, turn: float, speed: float) -> tuple[float, float]:
    """As much of a course as needs no roll."""
    return max(-FREE_TURN, min(FREE_TURN, turn)), min(speed, speed_of(ship))


def is_stuck(ship: Ship) -> bool:
    """Whether it can neither move nor turn. One with no Space left can still turn."""
    return ship.held or is_stalled(ship)


def flyable(battle: Battle, ship: Ship, turn: float, speed: float) -> tuple[float, float]:
    """As much of a course as the ship and the terrain allow. Frozen controls keep a small craft as it was going."""
    if is_stuck(ship):
        return 0, 0
    if ship.frozen_until:
        turn, speed = 0, min(ship.speed, speed_of(ship))
    speed = min(speed, top_speed(ship))
    return turn, clear_run(battle.terrain, ship, turn, speed) if battle.terrain else speed


def end_of(battle: Battle, ship: Ship, turn: float, speed: float) -> Pose:
    """Where a course takes a ship, if any roll that it needs is made."""
    return moved(ship, *flyable(battle, ship, turn, speed))


def ramming_course(battle: Battle, ship: Ship, target: Unit) -> tuple[float, float] | None:
    """The course that ends on another ship, if there is one."""
    course = bearing(ship, target), distance(ship, target)
    return course if within(distance(end_of(battle, ship, *course), target), _TOUCHING) else None


def planned_course(battle: Battle, ship: Ship) -> tuple[float, float]:
    """The declared course, unless the ship is ordered to ram a target that it can reach."""
    for order in ship.budget.given["ram"]:
        if (target := battle.find(order.target)) and can_target(ship, target):
            return ramming_course(battle, ship, target) or (ship.plan.turn, ship.plan.speed)
    return ship.plan.turn, ship.plan.speed


def planned_end(battle: Battle, ship: Ship) -> Pose:
    return end_of(battle, ship, *planned_course(battle, ship))


def is_touching(a: Placed, b: Placed) -> bool:
    return within(distance(a, b), _TOUCHING)
