"""A small craft's whole turn. The three captains differ in how they judge a shot, and in how much they try."""

from collections.abc import Collection

from msgspec.structs import replace

from d6bridge.advice.captains import Captain
from d6bridge.advice.captains.craft.crew import CHORE, Hand
from d6bridge.advice.captains.craft.dogfight import Dogfight
from d6bridge.advice.captains.craft.harm import Judge, rough_harm
from d6bridge.advice.captains.helm import Course, course_to, safe_course
from d6bridge.advice.captains.intent import Intent
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.geometry import ARC_BEARING, arc_towards, bearing, distance, moved, within
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import NO_PLAN, Plan
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.space.paths import FREE_TURN, easy_course, end_of, is_stuck, maneuver_difficulty, top_speed
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Unit

CLOSE = 0.9  # of short range, to leave a little room
LEAST_RUN = 2  # a fighter that moves less is hovering
NEAR_MISS = 0.5  # the nearest that it comes to its target
NEARNESS = 20  # a target this far away is worth half as much


def craft_plan(
    battle: Battle,
    ship: Ship,
    intent: Intent,
    captain: Captain = "best",
    draft: Plan = NO_PLAN,
    fixed: Collection[Station] = (),
) -> Plan:
    """The people in the `fixed` seats keep their part of the draft, and are given nothing more to do."""
    return craft_plans(battle, ship, intent, captain, draft, fixed)[0][1]


def craft_plans(
    battle: Battle,
    ship: Ship,
    intent: Intent,
    captain: Captain = "best",
    draft: Plan = NO_PLAN,
    fixed: Collection[Station] = (),
) -> list[tuple[float, Plan]]:
    """A plan for each course that the captain tries, with its worth, best first."""
    cockpit, known = ship.crew, seen_by(battle, ship.side)
    fight = Dogfight(known, known.ships[ship.name], intent, _judge(captain))
    players = {cockpit.person(seat) for seat in fixed if seat in cockpit.stations}
    people = [person for person in cockpit.people if person not in players]
    target, stand_off = _prey(fight)
    base = _players_part(ship, draft, players, target)
    plans = []
    courses = [(draft.turn, draft.speed)] if "pilot" in fixed else _courses(fight, target, stand_off, captain == "best")
    for course in dict.fromkeys(courses):
        end, orders, worth = end_of(known, ship, *course), list(base.orders), 0.0
        for hand in (Hand(fight, person, course, end, target) for person in people):
            choice = hand.by_the_book() if captain == "book" else hand.best_choice()
            orders, worth = orders + hand.orders(choice), worth + hand.worth(choice)
        too_far = max(0, distance(end, fight.places[target.name]) - stand_off) if target else 0
        plan = replace(base, orders=tuple(orders), turn=course[0], speed=course[1])
        plans.append((round(worth - CHORE * too_far, 6), legal_plan(known, ship, plan)))
    return sorted(plans, key=lambda entry: -entry[0])


def _players_part(ship: Ship, draft: Plan, players: set[str], target: Unit | None) -> Plan:
    """Other weapons are set to hold, or a gunner with no order to fire would fire anyway, and pay for it."""
    cockpit = ship.crew
    theirs = {ship.sheet.batteries[m.battery].weapon.name for m in cockpit.mounts if cockpit.person(m.seat) in players}
    held = {weapon.name: 0 for weapon in ship.sheet.weapon if weapon.name not in theirs}
    return replace(
        draft,
        orders=tuple(order for order in draft.orders if cockpit.person(order.by) in players),
        target=draft.target if theirs and draft.target else target.name if target else None,
        shots=draft.shots | held,
    )


def _judge(captain: Captain) -> Judge:
    if captain != "best":
        return rough_harm
    from d6bridge.advice.captains.craft.exact import exact_harm  # only this one needs NumPy

    return exact_harm


def _prey(fight: Dogfight) -> tuple[Unit | None, float]:
    """The foe that is most worth a run, and the short range of the weapon to use on it."""
    ship = fight.ship
    best: tuple[tuple[bool, float], Unit | None, float] = ((False, -1), next(iter(fight.foes), None), 0)
    for foe in sorted(fight.foes, key=lambda foe: foe.name != fight.intent.target):
        if best[0][0]:  # it can hurt the one that is wanted
            break
        for mount in ship.mounts:
            if shot := fight.shot(mount, foe, None):
                worth = fight.worth(mount, foe, shot.paying(1))
                wanted = foe.name == fight.intent.target and worth > CHORE
                if (rank := (wanted, round(worth / (NEARNESS + distance(ship, foe)), 8))) > best[0]:
                    best = (rank, foe, CLOSE * ship.sheet.batteries[mount.battery].weapon.ranges[0])
    return best[1], best[2]


def _courses(fight: Dogfight, target: Unit | None, stand_off: float, thorough: bool) -> list[Course]:
    """Straight at the target. A turret ship may also get round its shields.

    A thorough pilot also weighs cruising, and staying where they are. A fighter keeps flying.
    """
    ship, waypoint = fight.ship, fight.intent.waypoint
    is_held = is_stuck(ship) and all(order.do != "struggle" for order in fight.intent.orders)
    if is_held or ship.frozen_until or not (waypoint or target):
        return [(0, 0)]
    if waypoint:
        return [safe_course(fight.known, ship, course_to(ship, waypoint))]
    assert target
    there = fight.places[target.name]
    turn, run = round(bearing(ship, there), 3), round(max(0, distance(ship, there) - stand_off), 3)
    if fight.is_fighter:
        return _attack_run(fight, target, turn, run, thorough)
    flanking = _flanking(fight, target, stand_off)
    if within(run * CLOSE, stand_off * (1 - CLOSE)) and abs(turn) < FREE_TURN:  # not worth an action
        return [*flanking, (0, 0)]
    courses = [*flanking, (turn, min(run, top_speed(ship)))]
    if thorough:
        courses += [(turn, min(run, speed_of(ship))), easy_course(ship, turn, run), (0, 0)]
    return courses


def _attack_run(fight: Dogfight, target: Unit, turn: float, run: float, thorough: bool) -> list[Course]:
    """It presses in while there is room, and then breaks past to come round again.

    A thorough pilot may instead sit where the target's own nose does not point, or where they are told to.
    """
    ship, there = fight.ship, fight.places[target.name]
    space = speed_of(ship)
    if within(LEAST_RUN + NEAR_MISS, distance(ship, there)):
        run = min(max(run, LEAST_RUN), top_speed(ship))
        return [(turn, run), *[(turn, min(run, space)), easy_course(ship, turn, run)] * thorough]
    may_sit = thorough and (arc_towards(there, ship) != "front" or target.name == fight.intent.target)
    return [(FREE_TURN, space), (-FREE_TURN, space), *[(turn * (abs(turn) >= FREE_TURN), 0)] * may_sit]


def _flanking(fight: Dogfight, target: Unit, stand_off: float) -> list[Course]:
    """The easiest course to an arc of the target that its shields do not cover."""
    ship, foe, there = fight.ship, fight.as_shielded(target), fight.places[target.name]
    if not (
        fight.has_turret
        and isinstance(foe, Ship)
        and model_of(foe).shares_shields
        and arc_towards(there, ship) in foe.braced
    ):
        return []
    spots = (moved(there, ARC_BEARING[arc], stand_off) for arc in ARCS if arc not in foe.braced)
    courses = [course_to(ship, spot) for spot in spots if within(distance(ship, spot), top_speed(ship))]
    return sorted(courses, key=lambda course: (maneuver_difficulty(ship, *course), abs(course[0])))[:1]
