"""Evading fire (5.3)."""

from typing import Literal

from msgspec import Struct

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.rules.damage.condition import cannot_move, maneuverability
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.pools.assists import Assists, assisted
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import SkillRoll, Station
from d6bridge.rules.units import Ship, Unit


class Evasion(Struct, frozen=True, gc=False):
    mode: Literal["combat", "full"]
    pool: Pool


def piloting_pool(battle: Battle, unit: Unit, kind: SkillRoll) -> Pool:
    return crew_pool(battle, unit, "pilot", kind, ("maneuverability", maneuverability(unit)))


def can_evade(unit: Unit) -> bool:
    return not (cannot_move(unit) or (isinstance(unit, Ship) and unit.frozen_until))


def evasion_of(battle: Battle, unit: Unit) -> Evasion | None:
    """How a unit will evade when it is fired on, if it can."""
    if not can_evade(unit):
        return None
    if not isinstance(unit, Ship):
        if not (carrier := battle.command_ship(unit)):
            return Evasion("combat", piloting_pool(battle, unit, "evasion"))
        assists = Assists(carrier, "evasion")
        if any(battle.squadrons[name].evasion is not None for name in carrier.squadrons if name != unit.name):
            assists.named_only()
        return Evasion("combat", assisted(piloting_pool(battle, unit, "evasion"), assists.take(squadron=unit.name)))
    budget = unit.budget
    declared = budget.given["evade"]
    spare = budget.spare["captain"] or budget.spare["first_officer"] or budget.spare["pilot"]
    if not (declared or (spare and unit.plan.auto_evade)):
        return None
    pool = assisted(piloting_pool(battle, unit, "evasion"), Assists(unit, "evasion").take())
    if not declared:
        return Evasion("combat", pool.plus("not declared", Code(-1)))
    return Evasion("full" if declared[0].mode == "full" else "combat", pool)


def evades_fully(unit: Unit) -> bool:
    if not isinstance(unit, Ship) or not (declared := unit.budget.given["evade"]):
        return False
    return declared[0].mode == "full" and unit.evasion != 0 and can_evade(unit)


def helm_of(unit: Unit) -> Station:
    return "pilot" if isinstance(unit, Ship) else "wing"


def swerving_firer(volley: Volley) -> Unit | None:
    """The ship whose own full evasion spoils a volley's aim (5.3). In joint fire, it may be either."""
    if evades_fully(volley.attacker):
        return volley.attacker
    return volley.partner[0] if volley.partner and evades_fully(volley.partner[0]) else None
