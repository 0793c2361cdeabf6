"""Ramming (section 11)."""

from math import cos, radians

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.departments.params import one_of
from d6bridge.rules.facts.adventure import Collided, Rammed
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.fire.evasion import piloting_pool
from d6bridge.rules.geometry import distance
from d6bridge.rules.hindsight import told_by
from d6bridge.rules.order_rules import OrderRule, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.pending import RollNote
from d6bridge.rules.procedures.dodging import evasion_total
from d6bridge.rules.procedures.hits import collide
from d6bridge.rules.procedures.status import reveal
from d6bridge.rules.setup.sheets import SCALE_DICE
from d6bridge.rules.space.paths import (
    SPRINT,
    is_stuck,
    is_touching,
    top_speed,
)
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, can_target


def closing_speed(ship: Ship, target: Ship) -> int:
    """The rammer's speed, less as much of the target's last move as was the same way."""
    return max(0, round(ship.speed - target.speed * cos(radians(target.heading - ship.heading))))


def ram_damage(ship: Ship, other: Ship, closing: int) -> Pool:
    """What a ship does to the other, whichever of them did the ramming."""
    larger_by = SCALE_DICE[ship.sheet.scale] - SCALE_DICE[other.sheet.scale]
    modifiers = (("closing speed", Code(closing)), ("scale", Code(max(0, larger_by))))
    return Pool.of((("hull", ship.sheet.hull or NO_DICE),), modifiers)


def _ram(context: StepContext, ship: Ship) -> None:
    [order] = ship.budget.given["ram"]
    target = context.battle.ship(str(order.target))
    if not can_target(ship, target):
        return
    if not is_touching(ship, target) or ship.frozen_until or is_stuck(ship):
        context.emit_private(Attempted(ship.name, order, False, "It could not reach them."), "pilot", ship, target)
        return
    if ship.hidden:
        reveal(context, ship)
    needed, closing = evasion_total(context, target), closing_speed(ship, target)
    struck = context.test(
        "ram", "Ram", ship, "pilot", piloting_pool(context.battle, ship, "ram"), needed, RollNote(target.name)
    )
    context.emit(Rammed(ship.name, target.name, struck, closing), ship, target, station="pilot")
    for one, other in ((ship, target), (target, ship)) if struck else ():
        blow = Blow(other, "front", "impact", one.sheet.scale, attacker=one)
        collide(context, blow, ram_damage(one, other, closing), Collided(other.name, "ram", one.name, other.pose))


def _within_ramming_reach(battle: Battle, ship: Ship) -> list[str]:
    """Those that could be in reach by the ship's slot, if they first come straight at it."""
    reach = top_speed(ship)
    return [
        e.name for e in battle.enemy_ships(ship) if reach and distance(ship, e) <= reach + SPRINT * (e.sheet.space or 0)
    ]


def _wording(_: Battle, __: Ship, order: Order) -> Wording:
    return Wording(f"ram {order.target}", "we fly straight into it", "we are hurt too", "to strike it")


ORDERS = (
    OrderRule(
        "ram",
        "Ram",
        "Flies straight into an enemy in reach. Each ship takes the other's hull, +1D for each unit of closing speed.",
        who=("pilot",),
        seats=("pilot",),
        step="ram",
        resolve=_ram,
        params=(one_of("target", "enemy ship within reach", _within_ramming_reach, "Enemy ship"),),
        actions=lambda _: 0,  # it is the turn's flying
        once="a ship rams once a turn (rule 11.1)",
        applies=lambda battle, ship: bool(_within_ramming_reach(battle, ship)),
        tells=told_by(Rammed),
        wording=_wording,
    ),
)
