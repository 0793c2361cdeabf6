"""The shields officer's jobs: angling the shields, overloads, the backup, and resting a worn arc."""

from functools import partial

from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs.option import NOTHING, CommandSupport, Job, Option, attempts
from d6bridge.advice.captains.best.salvos import SHIELD_POINT
from d6bridge.advice.captains.best.situation import NEXT_TURN, Situation
from d6bridge.advice.captains.steady import grade
from d6bridge.dice.pool import Pool
from d6bridge.rules.damage.blow import BRACE
from d6bridge.rules.damage.condition import extra_power, speed_of
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.departments.shields import (
    OVERLOAD_DIFFICULTY,
    SWITCH_DIFFICULTY,
    backup_points,
    backup_reserve,
    brace_difficulty,
)
from d6bridge.rules.geometry import arc_towards, distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.setup.sheets import ARCS, Arc
from d6bridge.rules.space.paths import FREE_TURN, end_of, top_speed
from d6bridge.rules.stations import AssistedRoll
from d6bridge.rules.units import Ship

SWERVE = 0.2  # the chance that a foe whose course is not known goes to one side of our guess, and as much to the other
UNSEEN = 0.5
WIDER = 0.75  # for each more side, with players aboard, so that one is covered only if it is plainly threatened
RESTING_ARC = 0.1  # for each point of a whole arc that is down for nothing

_HELP_BRACE = Order("shields", "assist", roll="brace")


def shields_pool(situation: Situation, kind: AssistedRoll) -> Pool:
    return crew_pool(situation.battle, situation.ship, "shields", kind)


def overload_stake(situation: Situation, course: CourseOption, ship: Ship) -> tuple[float, int] | None:
    """What hangs on the overload roll of an arc that has extra power, and its number."""
    for arc, part in SHIELD.items():
        if (dice := extra_power(ship, part)) > 0:
            saved = sum(salvo.nominal - salvo.hurt(armour=dice) for _, salvo in course.coming if salvo.arc == arc)
            return NEXT_TURN * saved + SHIELD_POINT, OVERLOAD_DIFFICULTY[dice]
    return None


def _bracing_worths(situation: Situation, course: CourseOption) -> dict[Arc, float]:
    """The harm that bracing each arc would save, given where the foes may be when they next fire."""
    saved = dict.fromkeys(ARCS, 0.0)
    if not situation.foes:  # whatever is out there, the ship is heading for it
        saved["front"] = UNSEEN
    for foe, salvo in course.coming:
        gain, unit = foe.attention * (salvo.nominal - salvo.hurt(armour=BRACE.dice)), foe.unit
        if isinstance(unit, Ship) and (foe.fires_first or not unit.declared):
            start = replace(unit, x=foe.now.x, y=foe.now.y, heading=foe.now.heading)
            for turn in (-FREE_TURN, FREE_TURN):
                saved[arc_towards(course.pose, end_of(situation.battle, start, turn, speed_of(unit)))] += SWERVE * gain
            gain *= 1 - 2 * SWERVE
        saved[salvo.arc] += gain
    return saved


def _angling(situation: Situation, course: CourseOption) -> Job:
    saved, pool = _bracing_worths(situation, course), shields_pool(situation, "brace")
    likeliest = sorted((arc for arc in ARCS if arc not in situation.real.down), key=lambda arc: -grade(saved[arc]))
    count = max(1, sum(grade(worth) > 0 for worth in saved.values())) + situation.thorough
    picks = [tuple(arc for arc in ARCS if arc in likeliest[:many]) for many in range(1, min(count, len(likeliest)) + 1)]
    wider = WIDER if situation.plain else 1
    braces = [
        (sum(saved[arc] for arc in arcs) * wider ** (len(arcs) - 1), Order("shields", "brace", arcs=arcs))
        for arcs in picks
    ]

    def job(support: CommandSupport) -> list[Option]:
        options = [NOTHING]
        for prize, order in braces:
            options += attempts(situation, support, prize, pool, brace_difficulty(order.arcs), (order,), _HELP_BRACE)
        return options

    return job


def shields_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    ship = situation.real
    jobs: list[Job] = []
    if "shields" in ship.bridge.disabled or not ship.sheet.shield_points:
        return jobs
    jobs.append(_angling(situation, course))

    def easy_roll(prize: float, order: Order, support: CommandSupport) -> list[Option]:
        kind: AssistedRoll = "backup" if order.do == "backup" else "shut_down"
        pool, assist = shields_pool(situation, kind), Order("shields", "assist", roll=kind)
        return [NOTHING, *attempts(situation, support, prize, pool, SWITCH_DIFFICULTY, (order,), assist)]

    if stake := overload_stake(situation, course, ship):
        pool, help_hold = shields_pool(situation, "overload"), Order("shields", "assist", roll="overload")
        jobs.append(lambda support: attempts(situation, support, stake[0], pool, stake[1], (), help_hold))
    exposure = dict.fromkeys(SHIELD, 0.0)
    for threat in course.threats:
        if not threat.before_slot:
            exposure[threat.salvo.arc] += threat.weight * threat.salvo.nominal
    # An enemy that is within a sprint can be on any side by next turn.
    near = (foe.unit for foe in situation.foes if isinstance(foe.unit, Ship))
    crowded = any(within(distance(course.pose, enemy), top_speed(enemy)) for enemy in near)
    reserve = backup_reserve(ship)
    for arc in sorted(SHIELD, key=lambda arc: -exposure[arc]):
        if exposure[arc] and (points := min(reserve, backup_points(ship, arc))) > 1:
            reserve -= points
            prize = points * SHIELD_POINT * min(2, exposure[arc])
            jobs.append(partial(easy_roll, prize, Order("shields", "backup", arc=arc)))
        lost, switch = ship.damage.get(SHIELD[arc], 0), Order("shields", "shut_down", arc=arc)
        if arc in ship.down and (exposure[arc] or not lost):
            jobs.append(partial(easy_roll, exposure[arc] + RESTING_ARC * ship.sheet.shield_points, switch))
        elif arc not in ship.down and not exposure[arc] and not crowded and 2 * lost > ship.sheet.shield_points:
            jobs.append(partial(easy_roll, NEXT_TURN * SHIELD_POINT * lost, switch))
    return jobs
