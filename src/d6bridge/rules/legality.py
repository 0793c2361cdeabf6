"""Whether a plan is legal for a ship in a battle.

Nothing here depends on what the ship's side cannot see, so a refusal gives no secret away.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from d6bridge.errors import D6Error
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget, legal_orders, without
from d6bridge.rules.crews.cockpit import Cockpit
from d6bridge.rules.crews.combined import check_team_size
from d6bridge.rules.crews.ledger import Fault
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.geometry import within
from d6bridge.rules.orders import NO_PLAN, Order, Plan, Team
from d6bridge.rules.plan_check import PlanCheck, check_battery, not_among
from d6bridge.rules.pools.teams import team_leader
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import spoken, title
from d6bridge.rules.units import Ship


def objections(battle: Battle, ship: Ship, plan: Plan) -> list[Fault]:
    """Every reason why the ship cannot declare this plan."""
    found = [*command_budget(ship.crew, plan.orders).faults, *faults(battle, ship, plan)]
    if ship.declared and (missing := without(spent_already(battle, ship), plan.orders)):
        found.append(
            _fault(None, f"The die for '{missing[0]}' is spent already, and stays spent (rule 4.3). Keep that order.")
        )
    return found


def problems(battle: Battle, ship: Ship, plan: Plan) -> list[str]:
    return list(dict.fromkeys([fault.message for fault in objections(battle, ship, plan)]))


def spent_already(battle: Battle, ship: Ship) -> tuple[Order, ...]:
    """The orders that a ship declaring again must keep."""
    return ship.budget.given["tactics"] if ship.declared else ()


def legal_plan(battle: Battle, ship: Ship, plan: Plan) -> Plan:
    """The plan without whatever is illegal in it. A ship that declares again keeps the dice that it has spent."""
    if battle.phase == "redeclare" and ship.declared:
        plan = replace(plan, orders=_making_room(ship.bridge, plan.orders, spent_already(battle, ship)))
    while True:
        plan = replace(plan, orders=legal_orders(ship.crew, plan.orders))
        culprits = [fault.culprit for fault in faults(battle, ship, plan)]
        if not culprits:
            return plan
        plan = replace(
            plan,
            orders=without(plan.orders, (culprit for culprit in culprits if isinstance(culprit, Order))),
            teams=tuple(team for team in plan.teams if team not in culprits),
            **{field: getattr(NO_PLAN, field) for field in culprits if isinstance(field, str)},
        )


def _making_room(bridge: Bridge, orders: tuple[Order, ...], spent: tuple[Order, ...]) -> tuple[Order, ...]:
    """The spent orders, and as many of the others as the captain can still pay for, first written first."""
    kept = [order for order in orders if order.do != "tactics"]
    while without(spent, legal_orders(bridge, (*kept, *spent))):
        del kept[max(index for index, order in enumerate(kept) if order.by == bridge.in_command)]
    return (*kept, *spent)


def faults(battle: Battle, ship: Ship, plan: Plan) -> Iterator[Fault]:
    """What the battle does not allow, of the orders that the crew could give."""
    check = PlanCheck(battle, ship, plan)
    for team in plan.teams:
        if objection := _check_team(check, team):
            yield Fault(team, objection, f"The team cannot be formed. {objection}")
    for order in _to_check(ship.crew, plan.orders):
        if objection := _check_order(check, order):
            yield Fault(order, objection, f"{title(order.by)} cannot {order}. {objection}")
    if not abs(plan.turn) <= 180:
        yield _fault("turn", "A ship turns at most 180 degrees, to the left or the right (rule 4.6).")
    if plan.speed < 0:
        yield _fault("speed", "A ship moves forwards. Turn it to go the other way (rule 4.6).")
    elif plan.speed and not within(plan.speed, most := top_speed(check.powered)):
        yield _fault("speed", f"{ship.name} can move at most {most:g} (rule 4.6).")
    if plan.target and (objection := check.enemy(plan.target)):
        yield _fault("target", objection)
    if plan.repair and (objection := not_among("part", plan.repair, parts_of(ship))):
        yield _fault("repair", objection)
    for name, shots in plan.shots.items():
        if objection := check.shots(name, shots):
            yield _fault("shots", objection)


@lru_cache(maxsize=4096)
def _to_check(crew: Bridge | Cockpit, orders: tuple[Order, ...]) -> list[Order]:
    """The orders that the crew can give, and that a battle may yet refuse."""
    accepted = (order for of_a_kind in command_budget(crew, orders).given.values() for order in of_a_kind)
    return [order for order in accepted if ORDER_RULES[order.do].has_checks or _ignored_fields(order)]


@lru_cache(maxsize=4096)
def _ignored_fields(order: Order) -> list[str]:
    return ORDER_RULES[order.do].ignored_fields(order)


def _fault(field: str | None, message: str) -> Fault:
    return Fault(field, message, message)


def _check_order(check: PlanCheck, order: Order) -> str | None:
    rule = ORDER_RULES[order.do]
    if ignored := _ignored_fields(order):
        return f"That kind of order has no `{ignored[0]}`. Leave it out."
    for param in rule.params:
        if param.check and (objection := param.check(check, order)):
            return objection
    return rule.check(check, order) if rule.check else None


def _check_team(check: PlanCheck, team: Team) -> str | None:
    ship = check.ship
    for name, times in Counter(team.members).items():
        if objection := not_among("character", name, ship.aboard):
            return objection
        if name in ship.casualties:
            return f"{name} is disabled (rule 3.8)."
        if times > 1 or check.once(("member", name), "busy"):
            return f"{name} can do one job a turn (rule 2.7)."
    try:
        leader = team_leader(ship, team, team.skill)
        check_team_size(len(team.members), leader.command, fire=bool(team.battery))
    except D6Error as error:
        return str(error)
    if not team.battery:
        if team.job == "repair" and "engineering" in check.budget.awaiting:
            return "There is no repair roll unless engineering is commanded (rule 3.3)."
        if team.job != "repair" and not check.budget.given[team.job]:
            return f"First give the order to {spoken(team.job)} (rule 2.7)."
        return check.once(team.job, "One team does that job (rule 2.7).")
    if team.job != "repair":
        return "A team mans a `battery` or does a `job`, and not both."
    return (
        check_battery(ship, team.battery)
        or check.once(("team", team.battery), "A battery takes one gun team (rule 5.6).")
        or check.take_guns(ship.sheet.batteries[team.battery], 1 if ship.mounts else len(team.members))
    )
