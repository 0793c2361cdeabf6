"""From a course to a whole plan."""

from collections.abc import Collection
from functools import reduce

from msgspec.structs import replace

from d6bridge.advice.captains.best.allocation import allocate
from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs import jobs_for
from d6bridge.advice.captains.best.jobs.engineering import repair_choice
from d6bridge.advice.captains.best.jobs.gunnery import best_shots
from d6bridge.advice.captains.best.jobs.option import Job
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.prizes import sparing
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.departments.power import rerouted
from d6bridge.rules.legality import legal_plan, spent_already
from d6bridge.rules.orders import NO_PLAN, Order, Plan
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.stations import ASSISTS, OFFICERS, Station
from d6bridge.rules.units import Ship


def plan_for(
    situation: Situation,
    course: CourseOption,
    draft: Plan = NO_PLAN,
    fixed: Collection[Station] = (),
    players: Collection[Station] = (),
    asked: tuple[Order, ...] = (),
    jobs: dict[Station, list[Job]] | None = None,
) -> Plan:
    """The best plan on a course that keeps the draft's orders, and all else of it that the `fixed` stations chose."""
    known, ship = situation.known, situation.real
    wanted = tuple(order for order in situation.intent.orders if order.by not in fixed)
    kept = draft.orders + without(spent_already(known, ship) + wanted, draft.orders)
    if any(order.roll in ("transfer", "repair") for order in kept) or any(not team.battery for team in draft.teams):
        players = {*players, "engineering"}
    players = {*players, *(order.by for order in kept if order.do == "coordinate" and order.by == "comms")}
    if situation.intent.spared and situation.battle.wing(ship):  # squadrons with no orders shoot at whoever is nearest
        players = {*players, "wing"}
    orders = kept
    if has_a_choice(ship, kept, fixed):
        orders = allocate(ship.bridge, jobs or jobs_for(situation, course), kept, fixed, players, asked)[1]
    if "gunnery" not in fixed and any(order.do == "evade" and order.mode == "full" for order in orders):
        orders = tuple(order for order in orders if order.do != "detail" or order in kept)  # they would only miss
    budget = command_budget(ship.bridge, orders)
    shots = best_shots(situation, course, budget)
    # A player's transfer may have taken the power that an automatic pilot counted on.
    fastest = top_speed(reduce(rerouted, budget.given["transfer"], ship))
    plan = replace(
        draft,
        orders=_with_spare_dice(ship, orders, fixed),
        turn=course.turn,
        speed=course.speed if "pilot" in fixed else min(course.speed, fastest),
        target=course.target,
        shots=shots | draft.shots if "gunnery" in fixed else shots,
        repair=draft.repair if "engineering" in fixed else repair_choice(situation, course)[0],
    )
    return legal_plan(known, ship, sparing(known, ship, plan, situation.intent.spared, fixed))


def has_a_choice(ship: Ship, orders: tuple[Order, ...], fixed: Collection[Station]) -> bool:
    """Whether any station is left to choose for. A first officer without a command does nothing."""
    free = set(ship.crew.stations).difference(fixed, ship.crew.disabled)
    if free == {"first_officer"} and ship.crew.in_command == "captain":
        return "first_officer" in command_budget(ship.bridge, orders).commanded
    return bool(free)


def _with_spare_dice(ship: Ship, orders: tuple[Order, ...], fixed: Collection[Station]) -> tuple[Order, ...]:
    """Dice that nobody needed help another department's transfer, or evade in place of the pilot. It costs nothing."""
    budget = command_budget(ship.bridge, orders)
    systems = {system_of(part) for order in budget.given["transfer"] for part in order.take + order.give}
    for officer in OFFICERS:
        if officer not in fixed and systems.intersection(ASSISTS[officer].get("transfer", ())):
            orders += (Order(officer, "assist", roll="transfer"),) * min(2, budget.spare[officer])
    if not budget.given["evade"] and not budget.spare["pilot"] and "pilot" not in fixed:
        leaders: tuple[Station, ...] = ("first_officer", "captain")
        orders += tuple(Order(by, "evade") for by in leaders if budget.spare[by] and by not in fixed)[:1]
    return orders
