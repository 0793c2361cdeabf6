"""Moving (4.6) and evading (5.3)."""

from typing import Literal, NamedTuple

from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE, Pool
from d6bridge.rules.crew import Assists, assisted, crew_pool
from d6bridge.rules.geometry import Pose, distance, moved, within
from d6bridge.rules.parts import maneuverability, speed_of
from d6bridge.rules.scene import Scene
from d6bridge.rules.state import Battle, Ship, Unit
from d6bridge.rules.stations import Station

FREE_TURN = 45
TURN_DIFFICULTY = {90: EASY, 135: MODERATE, 180: DIFFICULT}
SPRINT = 2
SPRINT_DIFFICULTY = MODERATE
TURNS_TO_WITHDRAW = 3


class Evasion(NamedTuple):
    mode: Literal["combat", "full"]
    pool: Pool


def top_speed(ship: Ship) -> float:
    return SPRINT * speed_of(ship)


def maneuver_difficulty(ship: Ship, turn: float, speed: float) -> int:
    """The number that a course needs, or 0 for no roll."""
    for_speed = 0 if within(speed, speed_of(ship)) else SPRINT_DIFFICULTY
    if within(abs(turn), FREE_TURN):
        return for_speed
    return max(for_speed, next(number for most, number in TURN_DIFFICULTY.items() if within(abs(turn), most)))


def easy_course(ship: Ship, turn: float, speed: float) -> tuple[float, float]:
    """As much of a course as needs no roll."""
    return max(-FREE_TURN, min(FREE_TURN, turn)), min(speed, speed_of(ship))


def piloting_pool(battle: Battle, unit: Unit) -> Pool:
    return crew_pool(battle, unit, "pilot", "piloting", ("maneuverability", maneuverability(unit)))


def move(scene: Scene, ship: Ship) -> None:
    if ship.held:
        ship.held = False
        scene.tell("move", f"{ship.name} is held by a tractor beam and cannot move.", (ship.name,))
        return
    turn, speed = ship.plan.turn, min(ship.plan.speed, top_speed(ship))
    note = ""
    if needed := maneuver_difficulty(ship, turn, speed):
        pool = assisted(piloting_pool(scene.battle, ship), Assists(ship, "maneuver").take())
        if not scene.test("Maneuver", ship, "pilot", pool, needed):
            turn, speed = easy_course(ship, turn, speed)
            note = "The harder maneuver failed."
    ship.came_from = ship.x, ship.y
    ship.x, ship.y, ship.heading = moved(ship, turn, speed)
    scene.tell("move", f"{ship.name} {course_text(turn, speed)}.", (ship.name,), None, note, (ship.side,))


def course_text(turn: float, speed: float) -> str:
    run = f"moves {round(speed, 1):g}" if speed else "holds position"
    if abs(turn) < 0.5:
        return run
    return f"turns {abs(turn):.0f}° {'right' if turn > 0 else 'left'} and {run}"


def evasion_of(battle: Battle, unit: Unit) -> Evasion | None:
    """How a unit will evade when it is fired on, if it can."""
    if not isinstance(unit, Ship):
        carrier = battle.mother(unit)
        assists = Assists(carrier, "evasion")
        if any(battle.squadrons[name].evasion is not None for name in carrier.squadrons if name != unit.name):
            assists.named_only()
        return Evasion("combat", assisted(piloting_pool(battle, unit), assists.take(squadron=unit.name)))
    review = unit.review
    declared = review.deeds["evade"]
    spare = review.spare["captain"] or review.spare["first_officer"] or review.spare["pilot"]
    if not (declared or (spare and unit.plan.auto_evade)):
        return None
    pool = assisted(piloting_pool(battle, unit), Assists(unit, "evasion").take())
    if not declared:
        return Evasion("combat", pool.plus("not declared", Code(-1)))
    return Evasion("full" if declared[0].mode == "full" else "combat", pool)


def evades_fully(unit: Unit) -> bool:
    return isinstance(unit, Ship) and any(order.mode == "full" for order in unit.review.deeds["evade"])


def evasion_total(scene: Scene, unit: Unit) -> int:
    """A unit's evasion roll for this turn, made when it is first needed. One that cannot evade has 0."""
    if unit.evasion is None:
        unit.evasion = 0
        if evasion := evasion_of(scene.battle, unit):
            rolled = scene.roll("Evasion", unit, helm_of(unit), evasion.pool)
            unit.evasion = max(0, rolled.total)
            detail = f"A {evasion.mode} evasion of {unit.evasion}."
            scene.tell("evade", f"{unit.name} evades.", (unit.name,), None, detail, (unit.side,))
    return unit.evasion


def helm_of(unit: Unit) -> Station:
    return "pilot" if isinstance(unit, Ship) else "wing"


def is_fleeing(battle: Battle, ship: Ship) -> bool:
    """Whether a ship ends this turn beyond every enemy's range, having moved away from the nearest."""
    if ship.came_from is None or ship.came_from == (ship.x, ship.y):
        return False
    enemies = []
    for unit in battle.units():
        if unit.side != ship.side and unit.fighting:
            if within(distance(ship, unit), unit.sheet.reach):
                return False
            enemies.append(unit)
    nearest = min(enemies, key=lambda enemy: distance(ship, enemy), default=None)
    return nearest is not None and distance(ship, nearest) > distance(Pose(*ship.came_from, 0), nearest)
