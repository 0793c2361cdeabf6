"""A small craft's struggle against the tractor beam that holds it (15.4)."""

from d6bridge.dice.pool import Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.bands import band_number, dragged
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.fire.volley import Volley, build_volley, resist_pool, shot_difficulty
from d6bridge.rules.geometry import arc_towards
from d6bridge.rules.hindsight import failed
from d6bridge.rules.order_rules import OrderRule, worded
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, can_target


def holding_beam(battle: Battle, craft: Ship) -> Volley | None:
    """The strongest beam of whoever caught a craft, for as long as one reaches it."""
    holder = battle.find(craft.held_by)
    if holder is None or not (holder.fighting and can_target(holder, craft)):
        return None
    beams = [
        build_volley(battle, holder, battery, guns, craft, arc_towards(craft, holder), difficulty, 1)
        for battery in holder.sheet.batteries.values()
        if battery.weapon.kind == "tractor" and (guns := working_guns(holder, battery))
        if (difficulty := shot_difficulty(battle, battery.weapon, holder, craft))
    ]
    return max(beams, key=lambda volley: volley.damage.code, default=None)


def struggle_pools(battle: Battle, craft: Ship) -> tuple[Pool, Pool] | None:
    """The craft's hull, and the beam. Boarders' grapples cannot be shaken off."""
    beam = None if battle.boarding_aboard(craft.name) else holding_beam(battle, craft)
    return (resist_pool(battle, beam), beam.damage) if beam else None


def _struggle(context: StepContext, craft: Ship) -> None:
    if not (pools := struggle_pools(context.battle, craft)):
        return
    [order], holder = craft.budget.given["struggle"], context.battle.unit(str(craft.held_by))
    pull = context.roll("opposition", "Tractor beam", holder, "gunnery", pools[1]).total
    hull = context.roll("resistance", "Struggle", craft, "pilot", pools[0], pull + 1).total
    if hull > pull:
        craft.held, craft.held_by = False, None
    strain = dragged(context.battle, craft, holder, band_number(pull - hull)) if craft.held else None
    sides = (*context.battle.sides,)
    context.emit(
        Attempted(craft.name, order, hull > pull), craft, holder, station="pilot", result=strain, result_for=sides
    )


def _may_be_held(battle: Battle, ship: Ship) -> bool:
    return any(weapon.kind == "tractor" for enemy in battle.enemies(ship) for weapon in enemy.sheet.weapon)


ORDERS = (
    OrderRule(
        "struggle",
        "Struggle",
        "Rolls the hull against any tractor beam that holds it. The craft flies free, or can lose Moves.",
        who=(),
        seats=("pilot",),
        step="power",
        resolve=_struggle,
        actions=lambda _: 0,
        once="one try a turn is all that the drives can stand (rule 15.4)",
        applies=_may_be_held,
        words=lambda _: "break free of the beam",
        outcome=failed("no beam held the craft"),
        wording=worded("struggle", "breaks free of the beam", "strains the drives if it fails", "to break free"),
    ),
)
