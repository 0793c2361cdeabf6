"""Damage control (6.2), and a small craft's repairs (15.4)."""

from math import inf

from d6bridge.dice.pool import EASY
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.model import CONTROLS_DEAD
from d6bridge.rules.damage.part_names import CONTROLS, system_of
from d6bridge.rules.damage.parts import model_of, parts_of
from d6bridge.rules.facts.departments import Attempted, Repaired
from d6bridge.rules.hindsight import failed, told_by
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording, worded
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.pending import ADDING_UP
from d6bridge.rules.plan_check import PlanCheck, not_among
from d6bridge.rules.pools.assists import Assists, assisted
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.procedures.teams import roll_team
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

HULL_POINT_COST = 30
SYSTEM_POINT_COST = 20
CONTROLS_COST = 40  # so that dead controls are worse than two turns of frozen ones
GENERATOR_DIFFICULTY = EASY


def repair_cost(part: str) -> int:
    return HULL_POINT_COST if part == "hull" else CONTROLS_COST if part == CONTROLS else SYSTEM_POINT_COST


def repairable(ship: Ship) -> list[str]:
    return model_of(ship).repairable(ship)


def worst_damage(ship: Ship) -> str | None:
    """Dead controls, or else the part that has lost the most points; between equals, the hull."""
    return max(repairable(ship), key=lambda part: (ship.damage.get(part, inf), part == "hull"), default=None)


def _repair_rolls(ship: Ship, holding_power: bool) -> list[tuple[str | None, Team | None]]:
    """The part that each roll names, and the team that makes it. Only a bridge has a free roll."""
    team, ordered = ship.plan.team_for("repair"), [(order.part, None) for order in ship.budget.given["repair"]]
    if "engineering" in ship.budget.commanded:
        return [(ship.plan.repair, team), *([] if holding_power else ordered)]
    if "engineering" in ship.budget.awaiting:
        return []
    return [(ordered[0][0] if ordered else ship.plan.repair, team)] if team else [*ordered]


def damage_control(context: StepContext, ship: Ship) -> None:
    assists, holding_power = Assists(ship, "repair"), bool(ship.routes)
    for order in ship.budget.given["repair"] if holding_power else ():
        context.emit_private(Attempted(ship.name, order, False, "The crew is holding rerouted power."), order.by, ship)
    for named, team in _repair_rolls(ship, holding_power):
        part = named if named and named in repairable(ship) else worst_damage(ship)
        if part is None:
            return
        what, guns = f"Repair of {part}", ship.sheet.batteries.get(part)
        pool = crew_pool(context.battle, ship, "engineering", "repair", battery=guns)
        cost, progress, systems = repair_cost(part), ship.repairs.get(part, 0), [system_of(part)]
        if team:
            pool = assisted(pool, assists.take(systems=systems))
            rolled = roll_team(
                context, "repair", what, ship, "engineering", team, pool, cost - progress, ADDING_UP, battery=guns
            )
        else:
            rolled = context.roll_assisted(
                assists, what, "engineering", pool, cost - progress, systems=systems, adds_up=True
            )
        context.emit_private(add_to_repair(ship, part, rolled.total), "engineering", ship)


def add_to_repair(ship: Ship, part: str, total: int) -> Repaired:
    earned, progress = divmod(ship.repairs.get(part, 0) + max(0, total), cost := repair_cost(part))
    restored = model_of(ship).mend(ship, part, earned) if earned else 0
    ship.repairs = ship.repairs | {part: progress if part in repairable(ship) else 0}
    return Repaired(ship.name, part, restored, progress, cost)


def _generator_is_failing(_: Battle, ship: Ship) -> bool:
    return ship.doom is not None and ship.doom[0] == "generator"


def _stop_generator(context: StepContext, ship: Ship) -> None:
    [order] = ship.budget.given["stop_generator"]
    pool = crew_pool(context.battle, ship, order.by, "repair")
    if stopped := context.test("repair", "Generator", ship, order.by, pool, GENERATOR_DIFFICULTY):
        ship.doom, ship.frozen_until = None, CONTROLS_DEAD
    context.emit_private(Attempted(ship.name, order, stopped), order.by, ship)


def _ask_part(giver: Giver) -> list[Question]:
    damaged = [Choice(part, {"part": part}) for part in repairable(giver.ship)]
    return [Question("Part", [Choice("Worst damage", {}), *damaged])]


def _check_part(plan: PlanCheck, order: Order) -> str | None:
    """It may be whole now, and be damaged by the time of the roll."""
    return order.part and not_among("part", order.part, parts_of(plan.ship) + [CONTROLS] * plan.ship.by_bands)


def _wording(_: Battle, ship: Ship, order: Order) -> Wording:
    if not (part := order.part if order.part in repairable(ship) else worst_damage(ship)):
        return Wording("stand ready to repair", "mends whatever is hit this turn")
    purpose = f"mends {'one step of' if ship.by_bands else 1} damage, or more on high rolls"
    return Wording(f"repair {'' if part in ship.sheet.batteries else 'the '}{part}", purpose)


ORDERS = (
    OrderRule(
        "repair",
        "Repair",
        "A damage-control roll, on top of a bridge's free one. Totals add up until the part is mended.",
        who=("engineering",),
        seats=("engineering",),
        step="records",
        params=(Param(("part",), _ask_part, _check_part),),
        tells=told_by(Repaired),
        outcome=failed("there was nothing left to repair"),
        wording=_wording,
    ),
    OrderRule(
        "stop_generator",
        "Shut down the generator",
        "An Easy repair roll stops it from blowing up, and leaves the controls dead until they are repaired.",
        who=("engineering",),
        seats=("engineering", "pilot"),
        step="power",
        resolve=_stop_generator,
        once="one try a turn is all there is time for (rule 15.4)",
        applies=_generator_is_failing,
        check=lambda plan, _: None if _generator_is_failing(plan.battle, plan.ship) else "The generator is sound.",
        words=lambda _: "shut down the generator",
        wording=worded(
            "shut down the generator",
            "stops it from blowing up",
            "the controls are dead until they are repaired",
            "to stop it",
        ),
    ),
)
