"""What each person aboard a small craft does in a turn, and the price of doing several things (15.1)."""

from collections import Counter
from typing import NamedTuple

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Term
from d6bridge.rules.crews.budget import in_force
from d6bridge.rules.crews.cockpit import Mount
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.geometry import within
from d6bridge.rules.orders import Plan
from d6bridge.rules.space.paths import maneuver_difficulty
from d6bridge.rules.stations import System
from d6bridge.rules.units import Ship

SEVERAL_ACTIONS = "several actions"


class Burst(NamedTuple):
    """Shots that a seat will fire. With no `target`, they go at the main one."""

    mount: Mount
    shots: int
    target: str | None = None
    system: System | None = None


def guns_at(ship: Ship, mount: Mount) -> int:
    return max(0, min(mount.guns, working_guns(ship, ship.sheet.batteries[mount.battery]) - mount.first))


def bursts(ship: Ship, plan: Plan) -> list[Burst]:
    """A seat fires as its `fire` orders say. With none, and a main target named, it fires the plan's `shots`."""
    cockpit, given = ship.crew, in_force(ship.crew, plan.orders).given
    orders = given["fire"]
    declared = [
        Burst(mount, order.shots, order.target, order.system)
        for order in orders
        for mount in cockpit.mounts
        if (mount.seat, mount.battery) == (order.by, order.battery)
    ]
    busy = {cockpit.person(order.by) for order in orders} | {name for team in plan.teams for name in team.members}
    busy |= {cockpit.person("pilot") for order in given["evade"] if order.mode == "full"}
    for person in dict.fromkeys(cockpit.person(mount.seat) for mount in cockpit.mounts) if plan.target else ():
        if person not in busy:
            seats = set(cockpit.seats_of(person)) - set(cockpit.disabled)
            declared += _by_the_plan(ship, plan, [m for m in cockpit.mounts if m.seat in seats and guns_at(ship, m)])
    return declared


def _by_the_plan(ship: Ship, plan: Plan, mounts: list[Mount]) -> list[Burst]:
    """The weapons that `shots` names or, if it names none, one shot from the best gun that spends no rounds."""
    batteries = ship.sheet.batteries
    if named := [Burst(mount, n) for mount in mounts if (n := plan.shots.get(batteries[mount.battery].weapon.name))]:
        return named

    def rank(mount: Mount) -> tuple[bool, bool, int]:
        battery = batteries[mount.battery]
        return not battery.weapon.has_rounds, battery.weapon.kind == "gun", battery.damage.in_pips

    left = [mount for mount in mounts if batteries[mount.battery].weapon.name not in plan.shots]
    return [Burst(max(left, key=rank), 1)] if left else []


def is_an_action(ship: Ship, turn: float, speed: float) -> bool:
    """A course at half Space or less that needs no roll is free."""
    return not within(speed, speed_of(ship) / 2) or maneuver_difficulty(ship, turn, speed) > 0


def actions_taken(ship: Ship, plan: Plan) -> Counter[str]:
    """By person. Flying hard is an action. So is each shot, each order, and joining a team."""
    if not (cockpit := ship.cockpit):  # a bridge's crew pays nothing for doing many things
        return Counter()
    budget = in_force(cockpit, plan.orders)
    taken: Counter[str] = Counter()
    for name in (*(name for team in plan.teams for name in team.members), *map(cockpit.person, cockpit.tried)):
        taken[name] += 1
    taken[cockpit.person("pilot")] += bool(budget.given["ram"]) or is_an_action(ship, plan.turn, plan.speed)
    led = {team.job for team in plan.teams if not team.battery}
    for kind in budget.kinds:
        for order in budget.given[kind] if kind not in led else ():
            taken[cockpit.person(order.by)] += order.rule.actions(order)
    for burst in bursts(ship, plan):
        taken[cockpit.person(burst.mount.seat)] += burst.shots
    return taken


def action_penalty(ship: Ship, person: str) -> tuple[Term, ...]:
    actions = actions_taken(ship, ship.plan)[person]
    return ((SEVERAL_ACTIONS, Code(1 - actions)),) if actions > 1 else ()
