"""The comms officer's jobs: jamming and punching through, ciphers, links, hails and distress calls."""

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs.joint_fire import best_joint_volley, joint_volley
from d6bridge.advice.captains.best.jobs.option import NOTHING, CommandSupport, Job, Option, attempts, odds
from d6bridge.advice.captains.best.jobs.sensors import lock_worth
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.steady import steady_contest
from d6bridge.rules.damage.condition import hull_worth
from d6bridge.rules.departments.comms import CIPHER_TURNS, DECIPHER_DIFFICULTY, jamming_against, jamming_pool
from d6bridge.rules.departments.parley import DISTRESS_DIFFICULTY, hail_pools, to_hurry
from d6bridge.rules.departments.sensors import signal_pool
from d6bridge.rules.fire.volley import LOCK, READING
from d6bridge.rules.fire.weak_points import MOST_AHEAD
from d6bridge.rules.orders import Order
from d6bridge.rules.units import Ship

# Shares of a turn's harm.
KNOWING_ORDERS = 0.02
SCATTERED = 0.25  # what a foe's squadron loses with its orders, and our own wing likewise

BROKEN_LOCK = 1.3  # turns of a lock's use that a foe loses, since it must scan again
LINK_TAKEN_UP = 0.2  # the chance that an ally who declares later will use our link
STILL_THERE = 0.7  # the chance that this turn's target is a later turn's too
A_TURN_SOONER = 4.0

_LINK, _COORDINATE, _JAM = Order("comms", "link"), Order("comms", "coordinate"), Order("comms", "jam")
_HELP_PUNCH = Order("comms", "assist", roll="punch_through")


def comms_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    jobs = (job(situation, course) for job in (_jamming_or_listening, _punching_through, _hailing, _calling))
    return [*map(_if_commanded, filter(None, jobs)), *filter(None, [_linking(situation, course)])]


def _if_commanded(job: Job) -> Job:
    return lambda support: job(support) if support.commanded else [NOTHING]


def _jamming_or_listening(situation: Situation, course: CourseOption) -> Job:
    """One job, since a ship that jams can hardly decipher."""
    jobs = list(filter(None, (_jamming(situation, course), _deciphering(situation, course))))
    return lambda support: [NOTHING, *(option for job in jobs for option in job(support) if option.orders)]


def _jamming(situation: Situation, course: CourseOption) -> Job | None:
    battle = situation.battle
    weak_points = min(MOST_AHEAD, battle.turn - 1) * battle.settings.has("weak_points")  # a foe finds about one a turn
    ships = [foe.unit for foe in situation.foes if isinstance(foe.unit, Ship)]
    if (
        not ships
        or situation.real.hidden
        or any(friend.budget.given["jam"] for friend in battle.friends(situation.ship))
    ):
        return None
    prize, theirs, pool = 0.0, signal_pool(battle, ships[0], "jam"), jamming_pool(battle, situation.ship)
    for foe, salvo in course.coming:
        if isinstance(foe.unit, Ship):
            prize += foe.attention * BROKEN_LOCK * (salvo.hurt(LOCK, force=weak_points) - salvo.nominal)
        else:
            prize += foe.attention * SCATTERED * (salvo.nominal + course.dealt)

    def job(support: CommandSupport) -> list[Option]:
        ours = (pool.dice + support.duty.dice, pool.pips + support.duty.pips)
        if ours[0] < 1:
            return [NOTHING]
        return [NOTHING, Option(prize * (1 - steady_contest(theirs.dice, theirs.pips, *ours, situation.wild)), (_JAM,))]

    return job


def _punching_through(situation: Situation, course: CourseOption) -> Job | None:
    """The jamming that stands now is the best guess at what we will meet."""
    jamming = jamming_against(situation.known, situation.real)
    if jamming is None or not (course.foe and course.salvo):
        return None
    prize = lock_worth(course.foe, course.salvo) + SCATTERED * course.taken * bool(situation.real.squadrons)
    pool = signal_pool(situation.battle, situation.ship, "punch_through")
    return lambda support: attempts(situation, support, prize, pool, jamming, (), _HELP_PUNCH)


def _deciphering(situation: Situation, course: CourseOption) -> Job | None:
    if not (course.foe and isinstance(course.foe.unit, Ship)):
        return None
    foe, turn = course.foe, situation.known.turn
    turns = sum((foe.unit.name, turn + 1 + later) not in situation.real.deciphered for later in range(CIPHER_TURNS))
    if situation.plain and turns < CIPHER_TURNS:
        return None
    salvo, weak_points = course.salvo, foe.ours.weak_points - foe.ours.counted_on
    aim = (
        foe.weight * (salvo.hurt(LOCK + READING, force=weak_points) - salvo.hurt(LOCK, force=weak_points))
        if salvo
        else 0
    )
    prize = turns * (KNOWING_ORDERS * (course.dealt + course.taken) + STILL_THERE * aim)
    pool = signal_pool(situation.battle, situation.ship, "decipher")
    order, assist = Order("comms", "decipher", target=course.target), Order("comms", "assist", roll="decipher")

    def job(support: CommandSupport) -> list[Option]:
        twice = prize * (1 - (1 - odds(situation, pool, support, DECIPHER_DIFFICULTY)) ** 2)
        once = attempts(situation, support, prize, pool, DECIPHER_DIFFICULTY, (order,), assist)
        return [*once, Option(twice, (order, order))]

    return job


def _hailing(situation: Situation, course: CourseOption) -> Job | None:
    options = [NOTHING]
    for foe in situation.foes:
        if isinstance(foe.unit, Ship) and (pools := hail_pools(situation.known, situation.real, foe.unit)):
            chance = steady_contest(pools[0].dice, pools[0].pips, pools[1].dice, pools[1].pips, situation.wild)
            options.append(
                Option(chance * foe.weight * hull_worth(foe.unit), (Order("comms", "hail", target=foe.unit.name),))
            )
    return (lambda _: options) if len(options) > 1 else None


def _calling(situation: Situation, _: CourseOption) -> Job | None:
    if not (situation.known.settings.automatic_calls and to_hurry(situation.known, situation.real)):
        return None
    call, pool = (Order("comms", "distress"),), signal_pool(situation.battle, situation.ship, "distress")
    return lambda support: [NOTHING, Option(A_TURN_SOONER * odds(situation, pool, support, DISTRESS_DIFFICULTY), call)]


def _linking(situation: Situation, course: CourseOption) -> Job | None:
    yet_to_declare = [
        ally for ally in situation.battle.friends(situation.ship) if ally.has_station("comms") and not ally.declared
    ]
    joint, hoped_for = joint_volley(situation, course), best_joint_volley(situation, course, yet_to_declare)

    def link(support: CommandSupport) -> list[Option]:
        asked = () if support.commanded else (Order("gunnery", "order_coordination"),)
        options = [NOTHING]
        if hoped_for:
            options.append(Option(LINK_TAKEN_UP * hoped_for[0], (_LINK,), asked))
        if joint:
            options.append(Option(joint[0], (_LINK, _COORDINATE), (*asked, joint[1])))
        return options

    return link if joint or hoped_for else None
