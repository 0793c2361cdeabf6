"""The engineer's jobs: power and repairs."""

from functools import cache

from d6bridge.advice.captains.best.courses import CourseOption, side_shots
from d6bridge.advice.captains.best.jobs.option import NOTHING, CommandSupport, Job, Option, attempts, odds
from d6bridge.advice.captains.best.jobs.shields import overload_stake, shields_pool
from d6bridge.advice.captains.best.salvos import SHIELD_POINT
from d6bridge.advice.captains.best.situation import NEXT_TURN, Situation
from d6bridge.advice.captains.steady import steady_chance, steady_mean
from d6bridge.rules.damage.condition import extra_power, speed_of
from d6bridge.rules.damage.part_names import CONTROLS, SHIELD, system_of
from d6bridge.rules.departments.power import (
    MAX_EXTRA_POWER,
    MAX_REROUTED,
    powered_parts,
    spare_power,
    transfer_difficulty,
    transfer_objection,
)
from d6bridge.rules.departments.repairs import repair_cost, repairable
from d6bridge.rules.departments.shields import OVERLOAD_DIFFICULTY
from d6bridge.rules.geometry import within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.space.paths import SPRINT
from d6bridge.rules.units import Ship

_OUT_OF_THE_QUESTION = 100.0
# What it costs to take a die from a part that has no use for it this turn but may soon.
IDLE_DIE = {
    "weapons": 0.02,
    "shields": 0.08,
    "engines": 0.2,
    "thrusters": 0.1,
    "sensors": _OUT_OF_THE_QUESTION,
    "comms": 0.05,
}
SYSTEM_REPAIR = 0.3
VITAL_POINT = 3.0  # of a part that the ship's errand depends on
MOST_TRANSFERS = 2

_ARC_OF: dict[str, Arc] = {part: arc for arc, part in SHIELD.items()}
_HELP_TRANSFER = Order("engineering", "assist", roll="transfer")
_RESET = Order("engineering", "transfer")
_TRIFLE = 0.03


def power_worth(situation: Situation, course: CourseOption, part: str, dice: int) -> float:
    """What so many extra dice in a part are worth, or what their lack costs."""
    if not dice:
        return 0
    system = system_of(part)
    worth = IDLE_DIE[system] * min(0, dice)
    if system == "weapons" and course.foe and course.salvo:
        battery = situation.ship.sheet.batteries[part]
        for foe, salvo in ((course.foe, course.salvo), *side_shots(situation, course)):
            if any(estimate.volley.battery is battery for estimate in salvo.estimates):
                worth += foe.weight * (salvo.hurt(powered=battery, force=dice) - salvo.nominal) * (1 + NEXT_TURN)
                break
    elif system == "shields" and _ARC_OF[part] not in situation.real.down:
        worth += _shielding(situation, course, _ARC_OF[part], dice)
    elif system == "thrusters":
        evasion = (situation.evasion[0] + dice, situation.evasion[1], False)
        worth += sum(
            threat.weight * (threat.salvo.nominal - threat.salvo.hurt(evasion=evasion))
            for threat in course.threats
            if not threat.before_slot
        )
    elif system == "engines" and dice < 0:
        space = speed_of(situation.ship) + dice
        if not within(course.speed, SPRINT * space):
            return -_OUT_OF_THE_QUESTION
        worth += dice * (not within(course.speed, space) or situation.intent.waypoint is not None)
    return worth


def _shielding(situation: Situation, course: CourseOption, arc: Arc, dice: int) -> float:
    holds = 1.0
    if dice > 0:
        pool = shields_pool(situation, "overload")
        holds = steady_chance(pool.dice, pool.pips, situation.wild, OVERLOAD_DIFFICULTY[dice])
    saved = sum(
        threat.weight * (threat.salvo.nominal - threat.salvo.hurt(armour=dice)) * (1 if threat.this_turn else holds)
        for threat in course.threats
        if threat.salvo.arc == arc and not threat.before_slot
    )
    return saved - (1 - holds) * SHIELD_POINT


def _exposed_shields(course: CourseOption) -> set[str]:
    return {SHIELD[threat.salvo.arc] for threat in course.threats if threat.salvo.estimates}


def _transfers(situation: Situation, course: CourseOption) -> list[tuple[float, Order]]:
    """For each of the few parts that most want power, the best legal transfer to it, and what that gains."""
    ship = situation.real

    @cache
    def worth(part: str, dice: int) -> float:
        return power_worth(situation, course, part, dice)

    def change(part: str, by: int) -> float:
        return worth(part, (now := extra_power(ship, part)) + by) - worth(part, now)

    parts = powered_parts(ship)
    busy = {estimate.volley.battery.name for estimate in course.salvo.estimates} if course.salvo else set()
    busy |= {*_exposed_shields(course), "thrusters"}
    wants = [
        (change(part, dice), part, dice)
        for part in parts
        if part in busy and (dice := MAX_EXTRA_POWER - max(0, extra_power(ship, part))) > 0
    ]
    # At the limit, only dice that are rerouted already can move.
    sources = [part for part in parts if len(ship.routes) < MAX_REROUTED or extra_power(ship, part) > 0]
    transfers = []
    for gain, sink, most in sorted(wants, reverse=True)[: MOST_TRANSFERS + situation.thorough]:
        able = [source for source in sources if source != sink and spare_power(ship, source) >= most]
        idle = [source for source in able if source not in busy] or able
        for loss, source in sorted((-change(source, -most), source) for source in idle):
            order = Order("engineering", "transfer", take=(source,) * most, give=(sink,) * most)
            if gain - loss > (-1 if situation.thorough else _TRIFLE) and not transfer_objection(ship, order):
                transfers.append((gain - loss, order))
                break
    return transfers


def repair_choice(situation: Situation, course: CourseOption) -> tuple[str | None, float]:
    """The part most worth repairing, and what each point rolled towards it is worth."""
    ship = situation.real
    exposed = _exposed_shields(course)

    def rate(part: str) -> float:
        if part in (situation.intent.repair, CONTROLS):
            return VITAL_POINT / repair_cost(part)
        if part == "hull":
            return 1 / repair_cost(part)
        # A shield point also adds a pip to the resisting roll, which counts for as much again on an exposed arc.
        return (2 * SHIELD_POINT if part in exposed else SYSTEM_REPAIR) / repair_cost(part)

    part = max(repairable(ship), key=rate, default=None)
    return (part, rate(part)) if part else (None, min(1, course.taken) * SHIELD_POINT / repair_cost("engines"))


def _left_to_repair(ship: Ship) -> int:
    return sum(ship.damage.get(part, 2) for part in repairable(ship))  # dead controls cost as much as two points


def engineering_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    ship = situation.real
    pool = crew_pool(situation.battle, situation.ship, "engineering", "repair")
    rerouting = crew_pool(situation.battle, situation.ship, "engineering", "transfer")
    transfers = _transfers(situation, course)
    routed = {part for route in ship.routes for part in route}
    as_routed = sum(power_worth(situation, course, part, extra_power(ship, part)) for part in sorted(routed))
    to_repair, rate = repair_choice(situation, course)

    extra_repair, most_repairs = Order("engineering", "repair", part=to_repair), min(3, _left_to_repair(ship))

    def power_or_repairs(support: CommandSupport) -> list[Option]:
        if not support.commanded:
            return [NOTHING]
        roll = rate * steady_mean(pool.dice + support.duty.dice, pool.pips + support.duty.pips, situation.wild)
        as_it_is, reset = roll + as_routed, (_RESET,) * bool(ship.routes)
        options = [Option(as_it_is)]
        options += [
            Option(roll * (1 + more), reset + (extra_repair,) * more) for more in range(not reset, most_repairs + 1)
        ]
        for gain, order in transfers:
            tries = attempts(situation, support, gain, rerouting, transfer_difficulty(order), (order,), _HELP_TRANSFER)
            options += [Option(as_it_is + option.worth, option.orders) for option in tries]
        return options

    jobs: list[Job] = [power_or_repairs]
    if "shields" in ship.bridge.disabled and (stake := overload_stake(situation, course, ship)):
        take_over = (Order("engineering", "take_over_overload"),)
        jobs.append(
            lambda support: (
                [NOTHING]
                + [
                    Option(
                        stake[0] * odds(situation, shields_pool(situation, "overload"), support, stake[1]), take_over
                    )
                ]
                * support.commanded
            )
        )
    return jobs
