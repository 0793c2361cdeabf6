"""The pilot's jobs, and the captain's own."""

from d6bridge.advice.captains.best.courses import CourseOption, hazard_harm
from d6bridge.advice.captains.best.jobs.option import (
    MOST_ASSISTS,
    NOTHING,
    CommandSupport,
    Job,
    Option,
    odds,
    with_assists,
)
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.estimates import NO_EVASION, Dodging
from d6bridge.advice.captains.steady import steady_chance, steady_contest, steady_mean
from d6bridge.dice.code import Code
from d6bridge.rules.damage.condition import hull_worth
from d6bridge.rules.departments.tactics import DECEIVE_DIFFICULTY, rival
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import Order
from d6bridge.rules.procedures.initiative import tactics_pool

LAST_TURN_TO_HIDE = 3  # an outgunned ship can dodge flat out for ever, but only wins by firing back
FIRST_BLOW = 0.1  # of a turn's harm, saved by firing first
SECOND_THOUGHTS = 0.02  # of a turn's harm both ways, gained by declaring with the enemy's course known

_COMBAT, _FULL = Order("pilot", "evade"), Order("pilot", "evade", mode="full")
_HELP_EVADE, _HELP_STEER = Order("pilot", "assist", roll="evasion"), Order("pilot", "assist", roll="maneuver")


def spoilt_aim(situation: Situation, duty: Code) -> Code:
    """A full evasion adds to our own gunners' numbers; the mean of its roll stands in for it here."""
    pool = situation.evading
    return Code(0, -round(steady_mean(pool.dice + duty.dice, pool.pips + duty.pips, situation.wild)))


def pilot_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    threats = [threat for threat in course.threats if threat.this_turn and threat.salvo.estimates]
    pool, foe, salvo = situation.evading, course.foe, course.salvo

    def harm(evasion: Dodging) -> float:
        """A ship that is crippled before its slot also loses the salvo that it would have fired."""
        total = early = 0.0
        for threat in threats:
            total += (hurt := threat.weight * threat.salvo.hurt(evasion=evasion))
            early += hurt * threat.before_slot
        share = min(1, early / max(1, hull_worth(situation.real)))
        return total + share * share * course.hoped

    sitting_still, usual = Option(-harm(NO_EVASION)), harm(situation.evasion)
    pip_saves = 1 - harm((pool.dice, pool.pips + 1, False)) / usual if usual else 0  # as a share, whatever the boosts

    def evade(support: CommandSupport) -> list[Option]:
        dice, pips = pool.dice + support.duty.dice, pool.pips + support.duty.pips
        options = [sitting_still]
        if not threats:
            return options
        plain = harm((dice, pips, False))
        options += with_assists(-plain, pip_saves * plain, (_COMBAT,), _HELP_EVADE)
        tempting = situation.known.turn <= LAST_TURN_TO_HIDE and 2 * plain > course.hoped
        if (tempting and not situation.plain) or situation.intent.evasive or situation.thorough:
            lost = course.hoped - foe.weight * salvo.hurt(spoilt_aim(situation, support.duty)) if foe and salvo else 0
            options.append(Option(-harm((dice, pips, True)) - lost, (_FULL,)))
        return options

    def steer(support: CommandSupport) -> list[Option]:
        at_stake = course.worth - course.fallback
        return [
            Option(at_stake * (odds(situation, pool, support, course.difficulty, more) - 1), (_HELP_STEER,) * more)
            for more in range(MOST_ASSISTS)
        ]

    def thread(support: CommandSupport) -> list[Option]:
        run = distance(situation.ship, course.pose)
        return [
            Option(
                hazard_harm(situation, course.hazards, run) - hazard_harm(situation, course.hazards, run, support.duty)
            )
        ]

    return [
        job
        for job, wanted in ((evade, can_evade(situation.real)), (steer, course.difficulty), (thread, course.hazards))
        if wanted
    ]


def captain_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    battle, ship = situation.known, situation.real
    chief, pool = ship.bridge.in_command, tactics_pool(battle, ship, "tactics")
    options = [NOTHING]
    if ship.declared:  # the tactical phase is already under way
        return []
    if enemy := rival(battle, ship, "earlier"):
        theirs = tactics_pool(battle, enemy, "tactics")
        chance = steady_contest(pool.dice, pool.pips, theirs.dice, theirs.pips, situation.wild)
        options.append(Option(chance * FIRST_BLOW * course.taken, (Order(chief, "tactics", mode="earlier"),)))
    if rival(battle, ship, "later"):
        gain = (
            steady_chance(pool.dice, pool.pips, situation.wild, DECEIVE_DIFFICULTY)
            * SECOND_THOUGHTS
            * (course.dealt + course.taken)
        )
        options.append(Option(gain, (Order(chief, "tactics", mode="deceive"),)))
    return [lambda _: options]
