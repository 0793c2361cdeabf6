"""Joint fire, which takes both gunnery and comms."""

from functools import lru_cache
from heapq import nsmallest
from itertools import product

from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.salvos import LineOfFire
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.estimates import NO_EVASION, Estimate
from d6bridge.rules.fire.aiming import can_link, join
from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import Order
from d6bridge.rules.space.paths import planned_end
from d6bridge.rules.units import Ship

ALLIES_WEIGHED = 2

_JOINT_FIRE = Order("gunnery", "coordinate_fire")
_TRIFLE = 0.05


@lru_cache(maxsize=1)  # gunnery and comms ask in turn
def joint_volley(situation: Situation, course: CourseOption) -> tuple[float, Order] | None:
    """The best volley to join with an ally who has declared a link and our target, if any beats firing apart."""
    linked = (ally for ally in situation.battle.friends(situation.ship) if ally.declared and can_link(ally))
    willing = [ally for ally in linked if ally.plan.joint_fire and ally.plan.target == course.target]
    return best_joint_volley(situation, course, willing)


def best_joint_volley(situation: Situation, course: CourseOption, allies: list[Ship]) -> tuple[float, Order] | None:
    battle, foe, salvo = situation.battle, course.foe, course.salvo
    if not (foe and salvo):
        return None
    best: tuple[float, Order] | None = None
    for ally in nsmallest(ALLIES_WEIGHED, allies, key=lambda ally: round(distance(ally, foe.unit), 6)):
        busy = {order.battery for order in ally.plan.orders} | {team.battery for team in ally.plan.teams}
        busy |= {o.ally_battery for friend in battle.friends(ally) for o in friend.plan.orders if o.ally == ally.name}
        theirs = LineOfFire(battle, ally, foe.unit).salvo(planned_end(battle, ally), foe.now).estimates
        for ours, other in product(salvo.estimates, theirs):
            mine, its = ours.volley.battery, other.volley.battery
            if its.name in busy or not (mine.weapon.kind == its.weapon.kind == "gun" and mine.scale == its.scale):
                continue
            joint = Estimate.of(battle, join(battle, ours.volley, other.volley), NO_EVASION)
            points, shots = joint.best(most_shots=min(ours.most_shots, other.most_shots))
            gain = foe.weight * (points - ours.best()[0] - other.best()[0])
            if gain > (best[0] if best else _TRIFLE):
                guns = {"battery": mine.name, "ally": ally.name, "ally_battery": its.name}
                best = (gain, replace(_JOINT_FIRE, **guns, shots=shots))
    return best
