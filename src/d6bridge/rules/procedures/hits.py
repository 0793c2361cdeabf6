"""Landing a blow on its target's damage model, and running down the timers that one can start."""

from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.blow import resistance, resisting_station
from d6bridge.rules.damage.condition import cannot_move
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import change_damage, model_of
from d6bridge.rules.facts.adventure import Collided
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import NO_DAMAGE
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.procedures.status import check_destroyed
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship


def land_blow(
    context: StepContext, blow: Blow, damage: Roll, resist: Pool, hit_by: str
) -> tuple[Fact, tuple[str, ...]]:
    """Roll the target's resistance and apply the difference. Returns what it did, and the sides that learn of it."""
    target = blow.target
    note = RollNote(f"Hit by {hit_by}") if context.attended else NO_NOTE
    resisted = context.roll("resistance", "Resistance", target, resisting_station(target), resist, note=note)
    beaten_by = damage.total - resisted.total if damage.pool.dice > 0 else -1
    result = model_of(target).strike(context.battle, blow, beaten_by, context.random_below)
    if target.evasion and result is not NO_DAMAGE and cannot_move(target):
        target.evasion = 0
    return result, _witnesses(context.battle, blow) if context.keeps_record else ()


def collide(context: StepContext, blow: Blow, damage: Pool, fact: Collided) -> None:
    """Damage that no gun did."""
    rolled = context.roll(
        "impact", "Impact", blow.attacker or blow.target, "pilot", damage, note=RollNote(by_hand=False)
    )
    result, witnesses = land_blow(context, blow, rolled, resistance(context.battle, blow), fact.by)
    context.emit(
        fact, blow.target, *filter(None, [blow.attacker]), station="pilot", result=result, result_for=witnesses
    )
    check_destroyed(context, blow.target)


def _witnesses(battle: Battle, blow: Blow) -> tuple[str, ...]:
    """Anyone can count fighters, see a small craft come apart, or see that a ship is held."""
    target = blow.target
    if not isinstance(target, Ship) or model_of(target).in_plain_sight or blow.kind == "tractor":
        return (*battle.sides,)
    if not target.scanned_by:
        return (target.side,)
    return (target.side, *{ship.side: None for ship in battle.glance().values() if target.name in ship.locks})


def run_down_timers(context: StepContext, craft: Ship) -> None:
    """At the end of a turn: frozen controls come free, and a doomed craft's time runs out."""
    turn = context.battle.turn
    if craft.frozen_until <= turn:
        craft.frozen_until = 0
    if craft.doom and craft.doom[1] <= turn:
        craft.doom = None
        change_damage(craft, "hull", craft.hull_left)
        check_destroyed(context, craft)
