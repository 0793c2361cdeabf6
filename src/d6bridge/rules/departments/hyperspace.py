"""Plotting a jump, and making it (section 10)."""

from d6bridge.dice.pool import Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import is_stalled
from d6bridge.rules.damage.part_names import DRIVE_ALIGNMENT, NAV_COMPUTER
from d6bridge.rules.facts.adventure import JumpPlotted
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.facts.turn import StatusChanged
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.hindsight import told_by
from d6bridge.rules.order_rules import OrderRule, Wording, worded
from d6bridge.rules.orders import Order
from d6bridge.rules.pending import ADDING_UP
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.procedures.status import change_status
from d6bridge.rules.procedures.teams import roll_team
from d6bridge.rules.space.terrain import around
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, Station
from d6bridge.rules.units import Ship

MISALIGNED = 10
SLOW_DRIVE = 5  # the multiplier
DOCKING_RANGE = 3


def plot_needed(ship: Ship) -> int:
    by_hand = NAV_COMPUTER in ship.damage or not ship.sheet.nav_computer
    is_slow = ship.sheet.hyperdrive_multiplier >= SLOW_DRIVE
    return ship.crew.settings.jump_plot * (1 + by_hand + is_slow) + MISALIGNED * (DRIVE_ALIGNMENT in ship.damage)


def astrogation_pool(battle: Battle, ship: Ship, by: Station = "pilot") -> Pool:
    return crew_pool(battle, ship, ship.crew.seat_for("pilot", by), "astrogation")


def jump_obstacle(battle: Battle, ship: Ship) -> str | None:
    """What stops a ship from jumping where it now is, apart from an unfinished plot."""
    if "hyperdrive" in ship.damage:
        return "The hyperdrive is damaged (rule 10.2)."
    if ship.held or is_stalled(ship) or ship.frozen_until:
        return "It is held fast (rule 10.2)."
    if well := around(battle.terrain, "gravity_well", ship):
        return f"It is inside {well} (rule 10.2)."
    return None


def _plot(context: StepContext, ship: Ship) -> None:
    [order], needed = ship.budget.given["plot_jump"], plot_needed(ship)
    station = ship.crew.seat_for("pilot", order.by)
    pool, short = astrogation_pool(context.battle, ship, station), needed - ship.jump_plot
    if team := ship.plan.team_for("plot_jump"):
        rolled = roll_team(context, "astrogation", "Astrogation", ship, station, team, pool, short, ADDING_UP)
    else:
        rolled = context.roll("astrogation", "Astrogation", ship, station, pool, short, note=ADDING_UP)
    ship.jump_plot = min(needed, ship.jump_plot + max(0, rolled.total))
    context.emit_private(JumpPlotted(ship.name, ship.jump_plot, needed), station, ship)


def _jump(context: StepContext, ship: Ship) -> None:
    """Small craft that are close to their carrier are taken aboard, and go with it."""
    battle, [order] = context.battle, ship.budget.given["jump"]
    unplotted = "The plot is not finished (rule 10.1)." if ship.jump_plot < plot_needed(ship) else None
    if objection := unplotted or jump_obstacle(battle, ship):
        context.emit_private(Attempted(ship.name, order, False, objection), "pilot", ship)
        return
    for craft in battle.friends(ship):
        if craft.home == ship.name and not craft.held and within(distance(craft, ship), DOCKING_RANGE):
            change_status(context, craft, "jumped")
    change_status(context, ship, "jumped")


def _has_hyperdrive(_: Battle, ship: Ship) -> bool:
    return ship.sheet.hyperdrive_multiplier > 0


def _check_plot(plan: PlanCheck, _: Order) -> str | None:
    if not _has_hyperdrive(plan.battle, plan.ship):
        return "The ship has no hyperdrive."
    return "The jump is plotted already." if plan.ship.jump_plot >= plot_needed(plan.ship) else None


def _check_jump(plan: PlanCheck, _: Order) -> str | None:
    if not _has_hyperdrive(plan.battle, plan.ship):
        return "The ship has no hyperdrive."
    if plan.ship.jump_plot < plot_needed(plan.ship) and not plan.budget.given["plot_jump"]:
        return "Plot the jump first, or in this same turn (rule 10.1)."
    return None


def _plot_wording(battle: Battle, ship: Ship, _: Order) -> Wording:
    return Wording(
        "plot the jump",
        "the rolls add up, turn by turn, until we can jump to hyperspace",
        aim="to finish the plot this turn",
    )


ORDERS = (
    OrderRule(
        "plot_jump",
        "Plot the jump",
        "Astrogation rolls add up from turn to turn. At {settings.jump_plot}, or more with a poor drive, it can jump.",
        who=("pilot",),
        seats=("pilot", "shields", "sensors", "engineering", *GUN_SEATS),
        step="scans",
        resolve=_plot,
        once="there is one astrogation roll a turn (rule 10.1)",
        applies=_has_hyperdrive,
        check=_check_plot,
        words=lambda _: "plot the jump",
        tells=told_by(JumpPlotted),
        wording=_plot_wording,
    ),
    OrderRule(
        "jump",
        "Jump",
        "Leaves the battle after firing, if the plot is done and the ship is free and clear of gravity wells.",
        who=("captain", "pilot"),
        seats=("pilot",),
        step="jump",
        resolve=_jump,
        cost=0,
        actions=lambda _: 0,
        once="once is enough",
        applies=_has_hyperdrive,
        check=_check_jump,
        tells=lambda fact, _: isinstance(fact, StatusChanged) and fact.status == "jumped",
        wording=worded("jump away", "we leave the battle after firing", aim="to get away"),
    ),
)
