"""The helm."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.rules.choices import is_relevant
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.departments.hyperspace import jump_obstacle, plot_needed
from d6bridge.rules.geometry import Pose, distance
from d6bridge.rules.orders import Order
from d6bridge.rules.procedures.hazards import MINE_DAMAGE, collision_damage, hazards_on
from d6bridge.rules.space.paths import planned_course
from d6bridge.rules.stations import Station
from d6bridge.table.drafts.drafting import planned_top_speed
from d6bridge.table.views.stations import turret
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.offers import Switch, switch
from d6bridge.table.views.stations.turret import Turret


class Helm(Struct, frozen=True):
    """`space` is the speed that needs no roll, and `end` is where the course leads.

    `auto_evade` is None on a small craft, whose pilot must say so; and that pilot may also have `guns`.
    """

    turn: float
    speed: float
    space: float
    top_speed: float
    end: Pose
    auto_evade: bool | None
    switches: list[Switch]
    warnings: list[str]
    guns: Turret | None


def panel(console: Console, station: Station) -> Helm:
    ship, plan = console.ship, console.plan
    modes = {"combat": "Evade", "full": "Evade fully"} if is_relevant(console.known, ship, "evade") else {}
    guns = turret.panel(console, station) if turret.mounts_at(console, station) else None
    return Helm(
        *planned_course(console.known, replace(ship, plan=plan)),  # a ram takes the helm
        speed_of(ship),
        planned_top_speed(ship, plan),
        console.forecast.ship.pose,
        plan.auto_evade if ship.has_station("captain") else None,
        [*_hyperspace(console), *(_evasion(console, mode, label) for mode, label in modes.items())],
        list(_warnings(console)),
        guns,
    )


def _evasion(console: Console, mode: str, label: str) -> Switch:
    orders = console.orders_of("pilot")
    others = [order for order in orders if order.do != "evade"]
    is_on = any(order.do == "evade" and order.effective_mode == mode for order in orders)
    return Switch(
        label, is_on, console.set_orders("pilot", others + [Order("pilot", "evade", mode=mode)] * (not is_on))
    )


def _hyperspace(console: Console) -> Iterator[Switch]:
    """At hand for a ship that must get away or has begun to. For any other, it is among the orders."""
    ship, plotting = console.ship, bool(console.budget.given["plot_jump"])
    must_escape = any(goal.objective.goal == "escape" and ship.name in goal.ships for goal in console.known.objectives)
    if not is_relevant(console.known, ship, "jump") or not (must_escape or ship.jump_plot or plotting):
        return
    if ship.jump_plot < plot_needed(ship):
        yield switch(console, f"Plot {ship.jump_plot}/{plot_needed(ship)}", Order("pilot", "plot_jump"))
    if plotting or ship.jump_plot >= plot_needed(ship):
        yield switch(console, "Jump", Order("pilot", "jump"))


def _warnings(console: Console) -> Iterator[str]:
    ship, ahead = console.ship, console.forecast
    for hazard in hazards_on(console.known.terrain, ship, ahead.ship):
        if hazard.kind == "mines":
            yield f"This course crosses mines: {MINE_DAMAGE} of damage."
        else:
            yield f"A collision would do {collision_damage(ship, distance(ship, ahead.ship))} of damage."
    if console.budget.given["jump"] and (obstacle := jump_obstacle(ahead.battle, ahead.ship)):
        yield f"No jump from there. {obstacle}"
