"""What every side's objectives mean for one ship."""

from msgspec import Struct

from d6bridge.rules.geometry import Placed, Pose, distance
from d6bridge.rules.setup.adventure import OWN_SHIP_GOALS, Objective
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit, can_target


class Stakes(Struct):
    """Only what is still to be done counts, and only ships that are in the fight and in sight."""

    place: Objective | None = None  # that this ship has to reach
    convoy: list[Ship] = []  # all who have to reach it
    must_escape: bool = False
    last_turn: int | None = None  # to escape on
    must_stay: bool = False  # to see a turn out
    must_live: bool = False  # the side loses with it
    wanted_whole: bool = False  # by the enemy
    has_work: bool = False  # the side has enemies to destroy, disable or capture, seen or not
    wards: list[Ship] = []  # the side's ships that an objective turns on
    marks: list[Unit] = []  # the enemies that one turns on
    runners: set[str] = set()  # those of them that are making off
    to_disable: list[Ship] = []
    to_capture: list[Ship] = []
    disabled: list[str] = []  # already, and still not to be destroyed


def way_to(place: Objective, start: Placed) -> float:
    """To the edge of a place that is to be reached."""
    return max(0, distance(start, Pose(place.x or 0, place.y or 0, 0)) - (place.radius or 0))


def stakes_for(known: Battle, ship: Ship) -> Stakes:
    stakes = Stakes()
    for progress in known.objectives:
        objective = progress.objective
        if (objective.side, objective.goal) == (ship.side, "disable"):
            stakes.disabled += progress.done
        if progress.standing != "open":
            continue
        units = [known.unit(name) for name in progress.ships if name not in progress.done]
        friends = [unit for unit in units if isinstance(unit, Ship) and unit.side == ship.side and unit.fighting]
        enemies = [unit for unit in units if can_target(ship, unit)]
        named = any(friend.name == ship.name for friend in friends)
        stakes.wards += friends
        if objective.side == ship.side:
            _add_own(stakes, objective, friends if named else [], enemies)
        elif objective.goal in OWN_SHIP_GOALS:
            stakes.marks += enemies
            stakes.runners |= {enemy.name for enemy in enemies if objective.goal in ("escape", "reach")}
        else:
            stakes.wanted_whole |= named and objective.goal != "destroy"
    return stakes


def _add_own(stakes: Stakes, objective: Objective, with_us: list[Ship], enemies: list[Unit]) -> None:
    """`with_us` is empty unless the objective is about this ship."""
    stakes.has_work |= objective.goal not in OWN_SHIP_GOALS
    stakes.must_live |= bool(with_us)
    ships = [enemy for enemy in enemies if isinstance(enemy, Ship)]
    match objective.goal:
        case "reach" if with_us and not stakes.place:
            stakes.place, stakes.convoy = objective, with_us
        case "escape" if with_us:
            stakes.must_escape, stakes.last_turn = True, objective.turn
        case "survive" if with_us:
            stakes.must_stay = True
        case "destroy":
            stakes.marks += enemies
        case "disable":
            stakes.to_disable += ships
        case "capture":
            stakes.to_capture += ships
