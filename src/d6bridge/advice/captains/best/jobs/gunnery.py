"""The gunnery officer's jobs: the main salvo, and whatever guns would do better elsewhere."""

from functools import partial, reduce
from math import inf

from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import CourseOption, side_shots
from d6bridge.advice.captains.best.jobs.helm import spoilt_aim
from d6bridge.advice.captains.best.jobs.joint_fire import joint_volley
from d6bridge.advice.captains.best.jobs.option import NOTHING, CommandSupport, Job, Option, with_assists
from d6bridge.advice.captains.best.salvos import Salvo
from d6bridge.advice.captains.best.situation import Foe, Situation
from d6bridge.advice.captains.estimates import Estimate
from d6bridge.dice.code import ONE_DIE, Code
from d6bridge.rules.crews.budget import CommandBudget
from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.departments.power import rerouted
from d6bridge.rules.fire.volley import LOCK, RANGE_DIFFICULTY, build_volley, can_be_aimed_at, range_difficulty
from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import Order
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.stations import System

# What a point is worth, against a Hull Point, once it has passed the shields. Best first.
SYSTEM_POINT: dict[System, float] = {"weapons": 0.5, "thrusters": 0.4, "engines": 0.15}

WORTH_A_SHOT = 0.3  # in mean points

_HELP_AIM = Order("gunnery", "assist", roll="to_hit")
_TRIFLE = 0.02


def gunnery_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    joint = joint_volley(situation, course)
    reserved = joint[1].battery if joint else None
    foe, salvo = course.foe, course.salvo
    if not (foe and salvo):
        return []
    elsewhere: dict[Battery, tuple[float, Foe, Salvo]] = {}
    for other, possible in side_shots(situation, course):
        for estimate in possible.estimates:
            battery, alone = (
                estimate.volley.battery,
                Salvo(other.unit, situation.known.turn, estimate.volley.arc, [estimate]),
            )
            gain = other.weight * alone.nominal - foe.weight * (salvo.nominal - salvo.hurt(without=battery))
            mean, shots = estimate.best(ONE_DIE)
            is_main_gun = battery.scale == foe.unit.sheet.scale == "capital" and other.unit.sheet.scale != "capital"
            if is_main_gun and not situation.thorough and any(e.volley.battery is battery for e in salvo.estimates):
                continue  # only hitting the ship ends the fight
            if (
                gain > elsewhere.get(battery, (_TRIFLE,))[0]
                and battery.name != reserved
                and mean > WORTH_A_SHOT * shots
            ):
                elsewhere[battery] = (gain, other, alone)
    jobs: list[Job] = [partial(_main_salvo, foe, salvo)]
    jobs += [partial(_divert, foe, salvo, other, alone) for _, other, alone in elsewhere.values()]
    staying = [
        estimate
        for estimate in salvo.estimates
        if (battery := estimate.volley.battery) not in elsewhere and battery.name != reserved
        if battery.weapon.kind == "gun" and estimate.volley.guns > 1
    ]
    # Aiming at a system seldom pays without a lock.
    if (situation.thorough or foe.unit.name in situation.real.locks) and (
        strongest := max(staying, key=lambda estimate: estimate.best()[0], default=None)
    ):
        jobs.append(_split(situation, foe, salvo, strongest))
    return jobs


def _main_salvo(foe: Foe, salvo: Salvo, support: CommandSupport) -> list[Option]:
    duty = support.duty
    worth = foe.weight * salvo.hurt(duty)
    guns = [estimate for estimate in salvo.estimates if estimate.volley.battery.weapon.kind == "gun"]
    if not (lead := max(guns, key=lambda estimate: estimate.volley.damage.code, default=None)):
        return [Option(worth)]
    mean, shots = lead.best(duty)
    on_first_shot = (lead.best(duty + Code(0, 1))[0] - mean) / shots
    return with_assists(worth, foe.weight * salvo.hurt(duty, plus=on_first_shot) - worth, (), _HELP_AIM)


def _divert(foe: Foe, salvo: Salvo, other: Foe, alone: Salvo, support: CommandSupport) -> list[Option]:
    duty, estimate = support.duty, alone.estimates[0]
    battery = estimate.volley.battery
    gain = other.weight * alone.hurt(duty) - foe.weight * (salvo.hurt(duty) - salvo.hurt(duty, without=battery))
    order = Order("gunnery", "detail", battery=battery.name, target=other.unit.name, shots=estimate.best(duty)[1])
    return [NOTHING, Option(gain, (order,))]


def _split(situation: Situation, foe: Foe, salvo: Salvo, whole: Estimate) -> Job:
    """Half a battery aims at a system. Its points strip shields like any others, and fire before the rest."""
    battle, volley = situation.battle, whole.volley
    sent = volley.guns // 2

    def part(guns: int, system: System | None) -> Estimate:
        laid = build_volley(
            battle, volley.attacker, volley.battery, guns, foe.unit, volley.arc, volley.difficulty, 1, system
        )
        return Estimate.of(battle, laid, whole.evasion)

    detail = Order("gunnery", "detail", target=foe.unit.name, battery=volley.battery.name, guns=sent)
    systems = list(SYSTEM_POINT)[: None if situation.thorough else 1]
    rest = part(volley.guns - sent, None)
    aimed = {system: part(sent, system) for system in systems} if can_be_aimed_at(foe.unit, None) else {}

    def job(support: CommandSupport) -> list[Option]:
        duty, options = support.duty, [NOTHING]
        before, kept = salvo.hurt(duty), rest.best(duty)[0]
        for system, estimate in aimed.items():
            points, shots = estimate.best(duty)
            stripped = min(points, salvo.shields)
            after = salvo.hurt(duty, without=volley.battery, plus=kept + stripped)
            gain = foe.weight * (after + SYSTEM_POINT[system] * (points - stripped) - before)
            if gain > _TRIFLE or situation.thorough:
                options.append(Option(gain, (replace(detail, system=system, shots=shots),)))
        return options

    return job


def best_shots(situation: Situation, course: CourseOption, budget: CommandBudget) -> dict[str, int]:
    """For each weapon, the number of shots at the main target. One that could do next to nothing holds its fire.

    A weapon that is not expected to bear is judged as if it did, in case the target moves into its arc.
    """
    if not (course.foe and course.salvo):
        return {}
    foe, salvo, aim = course.foe, course.salvo, budget.modifier("gunnery")
    if budget.given["scan"] or foe.unit.name in situation.real.locks:
        aim += Code(0, LOCK.in_pips // 2)  # it is about as likely as not to have the lock
    if swerving := any(order.mode == "full" for order in budget.given["evade"]):
        aim += spoilt_aim(situation, budget.modifier("pilot"))
    powered = reduce(rerouted, budget.given["transfer"], situation.real)
    estimates = {estimate.volley.battery.weapon.name: estimate for estimate in salvo.estimates}
    gap = distance(course.pose, foe.now)
    for battery in powered.sheet.batteries.values():
        if battery.weapon.name not in estimates:
            difficulty = range_difficulty(battery.weapon, gap) or RANGE_DIFFICULTY["long"]
            if estimate := foe.ours.estimate(battery, salvo.arc, difficulty):
                estimates[battery.weapon.name] = estimate
    locked_on = foe.ours.weak_points - foe.ours.counted_on
    best = {name: e.best(aim, locked_on + extra_power(powered, e.volley.battery.name)) for name, e in estimates.items()}
    guns = (best[name] for name, estimate in estimates.items() if estimate.volley.battery.weapon.kind == "gun")
    # The best gun fires however poor its chance, or two weak ships would never settle anything.
    worthwhile = min(WORTH_A_SHOT, inf if swerving else max((mean / shots for mean, shots in guns), default=0))
    held = {battery.weapon.name: 0 for battery in foe.ours.wasted}
    return held | {name: shots if mean / shots >= worthwhile else 0 for name, (mean, shots) in best.items()}
