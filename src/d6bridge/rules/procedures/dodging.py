"""Rolling an evasion (5.3), and bettering it with Character Points (15.2)."""

from msgspec.structs import replace

from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.events import Rolled
from d6bridge.rules.facts.fire import Evaded, EvasionRolled
from d6bridge.rules.fire.evasion import evasion_of, helm_of
from d6bridge.rules.point_offers import offer_points
from d6bridge.rules.units import Ship, Unit


def evasion_total(context: StepContext, unit: Unit) -> int:
    """A unit's evasion roll for this turn, made when it is first needed. One that cannot evade has 0."""
    if unit.evasion is None:
        unit.evasion = 0
        if evasion := evasion_of(context.battle, unit):
            rolled = context.roll("evasion", "Evasion", unit, helm_of(unit), evasion.pool)
            unit.evasion = max(0, rolled.total)
            result = EvasionRolled(evasion.mode, unit.evasion)
            context.emit(Evaded(unit.name), unit, station=helm_of(unit), result=result, result_for=(unit.side,))
    return unit.evasion


def better_dodge(context: StepContext, craft: Ship, at_least: int) -> Rolled | None:
    """A small craft's pilot has seen the shot, and may spend points on the dodge until it reaches a total (15.2)."""
    evasion = evasion_of(context.battle, craft)
    if not (evasion and craft.evasion and craft.crew.person("pilot")):
        return None
    pool = replace(evasion.pool, character_points=craft.dodge_points)
    rolled = Roll(pool, context.battle.settings.wild, (), craft.evasion)
    bettered = offer_points(context, "evasion", "Evasion", craft, "pilot", rolled, at_least, dodge=True)
    if bettered is rolled:
        return None
    craft.evasion, craft.dodge_points = bettered.total, bettered.pool.character_points
    return Rolled("Evasion", craft.side, bettered, at_least, kind="evasion")
