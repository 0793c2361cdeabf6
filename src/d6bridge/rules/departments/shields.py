"""Working the shields: overload (6.3), backup (6.4), shutting down (6.5) and angling (6.6)."""

from collections.abc import Iterable
from itertools import combinations

from d6bridge.dice.code import NO_DICE, ONE_DIE
from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE, VERY_DIFFICULT
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.ledger import Ledger, needless_second
from d6bridge.rules.damage.blow import BRACE
from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import change_damage, model_of, strip_shield
from d6bridge.rules.facts.departments import BackupMoved, Braced, OverloadRolled, Recharged, ShieldSwitched
from d6bridge.rules.facts.fact import listed
from d6bridge.rules.hindsight import failed, told_by
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording, worded
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck, not_among
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.setup.sheets import ARCS, Arc
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

OVERLOAD_DIFFICULTY = {1: MODERATE, 2: DIFFICULT}
SWITCH_DIFFICULTY = EASY  # of working the backup, and of lowering or raising an arc
BRACE_DIFFICULTY = (EASY, MODERATE, DIFFICULT, VERY_DIFFICULT)  # for one arc, two, three and four
RECHARGE = 2  # points that a lowered arc regains each turn


def backup_reserve(ship: Ship) -> int:
    return (ship.sheet.backup_shields or NO_DICE).in_pips - ship.backup_spent


def backup_points(ship: Ship, arc: Arc) -> int:
    """What activating the backup would put into an arc."""
    return min(ONE_DIE.in_pips, backup_reserve(ship), ship.damage.get(SHIELD[arc], 0))


def overload_station(ship: Ship) -> Station | None:
    if "shields" not in ship.bridge.disabled:
        return "shields"
    return "engineering" if ship.budget.given["take_over_overload"] else None


def _easy_roll(context: StepContext, what: str, ship: Ship, assists: Assists) -> bool:
    pool = crew_pool(context.battle, ship, "shields", assists.kind)
    return context.roll_assisted(assists, what, "shields", pool, SWITCH_DIFFICULTY).reaches(SWITCH_DIFFICULTY)


def brace_difficulty(arcs: Iterable[Arc]) -> int:
    return BRACE_DIFFICULTY[len(set(arcs)) - 1]


def _brace(context: StepContext, ship: Ship) -> None:
    """A failure leaves a small craft's shields where they were, and a larger ship's not braced."""
    [order] = ship.budget.given["brace"]
    if ship.frozen_until:
        return
    pool, needed = crew_pool(context.battle, ship, "shields", "brace"), brace_difficulty(order.arcs)
    if worked := context.roll_assisted(Assists(ship, "brace"), "Angling", "shields", pool, needed, str(order)).reaches(
        needed
    ):
        ship.braced = order.arcs
    context.emit_private(Braced(ship.name, order.arcs, worked), "shields", ship)


def _use_backup(context: StepContext, ship: Ship) -> None:
    assists = Assists(ship, "backup")
    for order in ship.budget.given["backup"]:
        assert order.arc
        arc, into, points = order.arc, order.effective_mode == "activate", 0
        if worked := _easy_roll(context, "Backup shields", ship, assists):
            lent = ship.backup_in.get(arc, 0)
            points = -change_damage(ship, SHIELD[arc], -backup_points(ship, arc) if into else lent)
            ship.backup_spent += points
            ship.backup_in = ship.backup_in | {arc: lent + points}
        context.emit_private(BackupMoved(ship.name, arc, into, abs(points), worked), "shields", ship)


def _switch(context: StepContext, ship: Ship) -> None:
    assists = Assists(ship, "shut_down")
    for order in ship.budget.given["shut_down"]:
        assert order.arc
        if worked := _easy_roll(context, "Shield shut-down", ship, assists):
            ship.down = tuple(arc for arc in ARCS if (arc in ship.down) != (arc == order.arc))
        context.emit_private(ShieldSwitched(ship.name, order.arc, order.arc in ship.down, worked), "shields", ship)


def check_overloads(context: StepContext, ship: Ship) -> None:
    assists, station = Assists(ship, "overload"), overload_station(ship)
    for arc, part in SHIELD.items():
        if not (needed := OVERLOAD_DIFFICULTY.get(extra_power(ship, part))):
            continue
        holds, lost = False, 0
        if station:
            pool = crew_pool(context.battle, ship, station, "overload")
            holds = context.roll_assisted(assists, f"Overload, {part}", station, pool, needed).reaches(needed)
        if not holds:
            ship.routes = tuple(route for route in ship.routes if route[1] != part)
            lost = 0 if arc in ship.down else strip_shield(ship, arc, 1)
        context.emit_private(OverloadRolled(ship.name, arc, holds, lost), station, ship)


def recharge(context: StepContext, ship: Ship) -> None:
    for arc in ship.down:
        if points := -change_damage(ship, SHIELD[arc], -RECHARGE):
            context.emit_private(Recharged(ship.name, arc, points), "shields", ship)


def _ask_arc(giver: Giver) -> list[Question]:
    arcs = ARCS if giver.ship.sheet.shield_points else ()
    return [Question("Arc", [Choice(arc.capitalize(), {"arc": arc}) for arc in arcs])]


def _check_arc(plan: PlanCheck, order: Order) -> str | None:
    return not_among("arc", order.arc, ARCS) if plan.ship.sheet.shield_points else "The ship has no shields."


def _ask_arcs(giver: Giver) -> list[Question]:
    picks = (arcs for count in range(1, len(ARCS) + 1) for arcs in combinations(ARCS, count))
    choices = [
        Choice(f"{', '.join(arcs).capitalize()} ({brace_difficulty(arcs)})", {"arcs": list(arcs)}) for arcs in picks
    ]
    return [Question("Arcs", choices if giver.ship.sheet.shield_points else [])]


def _check_arcs(plan: PlanCheck, order: Order) -> str | None:
    if not plan.ship.sheet.shield_points:
        return "The ship has no shields."
    return None if order.arcs else "Name the `arcs` to cover."


def _check_backup(plan: PlanCheck, order: Order) -> str | None:
    assert order.arc
    if order.effective_mode == "deactivate":
        return None if plan.ship.backup_in.get(order.arc) else f"The {SHIELD[order.arc]} hold no backup (rule 6.4)."
    return None if backup_reserve(plan.ship) > 0 else "The ship has no backup shields in reserve (rule 6.4)."


def _check_take_over(ledger: Ledger, _: Order) -> str | None:
    if "shields" in ledger.bridge.disabled:
        return None
    return "that is only for when the shields officer is disabled (rule 3.5)"


_ARC = Param(("arc",), _ask_arc, _check_arc)


def _brace_wording(_: Battle, ship: Ship, order: Order) -> Wording:
    sides = listed(dict.fromkeys(order.arcs))
    title = f"angle shields {'all round' if set(order.arcs) == set(ARCS) else sides}"
    if model_of(ship).shares_shields:
        bare = "that leaves our other sides bare" * (set(order.arcs) != set(ARCS))
        return Wording(title, f"our shields cover the {sides}", bare, "to angle them")
    return Wording(title, f"{BRACE.signed} to resist damage on our {sides}, for one turn")


def _backup_wording(_: Battle, ship: Ship, order: Order) -> Wording:
    assert order.arc
    if order.effective_mode == "deactivate":
        return Wording(f"take back the {order.arc} backup", "returns it to the reserve")
    points = backup_points(ship, order.arc)
    lost = ship.damage.get(SHIELD[order.arc], 0)
    purpose = f"restores {points} of the {lost} points that our {order.arc} shields have lost"
    return Wording(
        f"backup to the {order.arc}", purpose, f"leaves {backup_reserve(ship) - points} in reserve", "to restore them"
    )


def _switch_wording(_: Battle, ship: Ship, order: Order) -> Wording:
    if order.arc in ship.down:
        return Wording(f"raise the {order.arc} shields", "they protect us again", aim="to raise them")
    purpose = f"while they are off they recharge, by {RECHARGE} points a turn"
    return Wording(f"shut down {order.arc} shields", purpose, f"our {order.arc} has no shields meanwhile")


ORDERS = (
    OrderRule(
        "brace",
        "Angle the shields",
        f"Cover one arc surely, or more with luck. Each resists with {BRACE.signed} until your next slot; on a small "
        "craft, they share its shields.",
        who=("shields",),
        seats=("shields",),
        step="shields",
        resolve=_brace,
        params=(Param(("arcs",), _ask_arcs, _check_arcs),),
        cost=0,
        once="the shields are angled once a turn (rule 6.6)",
        delegable=False,
        applies=lambda _, ship: ship.sheet.shield_points > 0,
        words=lambda order: f"angle the shields {' and '.join(dict.fromkeys(order.arcs))}",
        tells=told_by(Braced),
        outcome=failed("the controls were frozen"),
        wording=_brace_wording,
    ),
    OrderRule(
        "backup",
        "Backup shields",
        "Moves up to 1D of the reserve into a worn arc, or takes it back.",
        who=("shields",),
        step="shields",
        resolve=_use_backup,
        params=(_ARC,),
        modes={"activate": "Bring in", "deactivate": "Take back"},
        applies=lambda _, ship: bool(ship.sheet.backup_shields),
        check=_check_backup,
        tells=told_by(BackupMoved),
        wording=_backup_wording,
    ),
    OrderRule(
        "shut_down",
        "Shut down or raise",
        "A lowered arc does not protect, but regains points each turn and frees all its dice.",
        who=("shields",),
        step="shields",
        resolve=_switch,
        params=(_ARC,),
        check=lambda plan, order: plan.once(order.arc, "That arc is being switched already (rule 6.5)."),
        tells=told_by(ShieldSwitched),
        wording=_switch_wording,
    ),
    OrderRule(
        "take_over_overload",
        "Take over overload",
        "Makes the overload rolls of a disabled shields officer.",
        who=("engineering",),
        step="records",
        delegable=False,
        applies=lambda _, ship: "shields" in ship.bridge.disabled,
        check_bridge=_check_take_over,
        warnings=needless_second("take_over_overload"),
        tells=told_by(OverloadRolled),
        outcome=failed("no arc had extra power"),
        wording=worded("take over the overload rolls", "keeps the extra power in the shields"),
    ),
)
