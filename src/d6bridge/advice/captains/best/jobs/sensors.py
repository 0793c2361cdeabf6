"""The sensors officer's jobs: locks, weak points, and the search for hidden ships."""

from functools import partial

from d6bridge.advice.captains.best.courses import CourseOption, side_shots
from d6bridge.advice.captains.best.jobs.option import MOST_ASSISTS, NOTHING, CommandSupport, Job, Option, odds
from d6bridge.advice.captains.best.salvos import Salvo
from d6bridge.advice.captains.best.situation import NEXT_TURN, Foe, Situation
from d6bridge.advice.captains.book import strongest_arc
from d6bridge.advice.captains.steady import steady_mean
from d6bridge.dice.pool import Pool
from d6bridge.rules.departments.sensors import DEPTHS, can_lock, signal_pool
from d6bridge.rules.fire.weak_points import left_to_find
from d6bridge.rules.geometry import arc_towards
from d6bridge.rules.orders import Order
from d6bridge.rules.units import Ship

KNOWING_DAMAGE = 0.06  # knowledge has no exact price; this is a share of a turn's harm
WEAK_POINT_TURNS = 2.0  # how many turns' use is got from a weak point, this one included
CHIPPING_AWAY = 0.1  # the least that one is worth, since weak guns need many before any of them tells
SEARCHING = 0.1
# Each in the sequence in which the rules roll it.
_TRIES = (("full",), ("quick",), ("deep",), ("full", "full"), ("quick", "full"))

_HELP_SCAN, _ASK = Order("sensors", "assist", roll="scan"), Order("gunnery", "order_scan")


def lock_worth(foe: Foe, salvo: Salvo, more_weak_points: int = 0) -> float:
    """What a lock adds to a salvo, with the weak points that are known."""
    ours = foe.ours
    force = ours.lock_force + ours.weak_points + more_weak_points - ours.counted_on
    return foe.weight * (salvo.hurt(ours.lock_aim, force=force) - salvo.hurt(force=-ours.counted_on))


def sensors_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    pool = signal_pool(situation.battle, situation.ship, "scan")
    if not (course.foe and course.salvo):
        return [partial(_sweeping, situation, pool)]
    sights = [(course.foe, course.salvo, 1.0)]
    if not course.salvo.estimates:  # what it finds will serve when the guns come to bear
        sights = [
            (
                course.foe,
                course.foe.ours.salvo(course.pose, course.foe.later, strongest_arc(situation.ship, 0)[0]),
                NEXT_TURN,
            )
        ]
    if situation.thorough:  # another ship may be next turn's target
        sights += [(foe, salvo, NEXT_TURN) for foe, salvo in side_shots(situation, course)]
    return [
        _scanning(situation, course, pool, foe, salvo, share)
        for foe, salvo, share in sights
        if isinstance(foe.unit, Ship) and can_lock(situation.battle, course.pose, foe.now)
    ]


def _sweeping(situation: Situation, pool: Pool, support: CommandSupport) -> list[Option]:
    """The number is not known, so a sweep is worth its mean total."""
    sweep, asks = Order("sensors", "scan"), (_ASK,) * (not support.commanded)
    mean = steady_mean(pool.dice + support.duty.dice, pool.pips + support.duty.pips, situation.wild)
    return [
        NOTHING,
        *(Option(SEARCHING * (mean + pips), (sweep, *(_HELP_SCAN,) * pips), asks) for pips in range(MOST_ASSISTS)),
    ]


def _scanning(situation: Situation, course: CourseOption, pool: Pool, foe: Foe, salvo: Salvo, share: float) -> Job:
    name, lock, studying = foe.unit.name, lock_worth(foe, salvo), situation.known.settings.has("weak_points")
    weak_point = studying * WEAK_POINT_TURNS * max(lock_worth(foe, salvo, 1) - lock, CHIPPING_AWAY * foe.weight)
    locked = situation.real.locks.get(name) == arc_towards(foe.now, course.pose)
    for_lock = 0 if locked else lock + KNOWING_DAMAGE * foe.weight * salvo.nominal
    if name not in situation.real.weak_points:  # a first lock finds none, but opens the way to them
        for_lock, weak_point = for_lock + NEXT_TURN * weak_point, 0
    room = left_to_find(situation.known, situation.real, foe.unit)
    scans = {mode: Order("sensors", "scan", target=name, mode=None if mode == "full" else mode) for mode in DEPTHS}
    tries = [modes for modes in _TRIES if (for_lock if "quick" in modes or not studying else weak_point)]

    def worth(modes: tuple[str, ...], support: CommandSupport, assists: int) -> float:
        """The assists go to the first scan, and only one scan finds weak points."""
        found, no_lock, none_found = 0.0, 1.0, 1.0
        for place, mode in enumerate(modes):
            needed, weak_points = DEPTHS[mode]
            chance = odds(situation, pool, support, needed, 0 if place else assists)
            found += none_found * chance * min(weak_points, room)
            no_lock, none_found = no_lock * (1 - chance), none_found * (1 - chance * bool(weak_points))
        return share * ((1 - no_lock) * for_lock + found * weak_point)

    def job(support: CommandSupport) -> list[Option]:
        options = [NOTHING]
        is_gunnery_busy = name in situation.intent.spared  # aiming at a prize's engines leaves no die to order a scan
        for modes in tries if support.commanded or not is_gunnery_busy else ():
            orders, asks = tuple(scans[mode] for mode in modes), () if support.commanded else (_ASK,) * len(modes)
            for assists in range(MOST_ASSISTS + 1 - len(modes)):
                options.append(Option(worth(modes, support, assists), orders + (_HELP_SCAN,) * assists, asks))
        return options

    return job
