"""What effects add to a unit's rolls. The rules, the odds and the captains all get their pools through here."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Pool, Term
from d6bridge.rules.setup.effects import Effect, Range
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station, UnitRoll
from d6bridge.rules.units import Squadron, Unit

_Who = tuple[str, str, str]  # a unit's name, its side, and a squadron's carrier


class AimedAt(Struct, frozen=True, gc=False):
    """What a roll to hit or for damage is made at."""

    target: Unit
    range: Range


def modifiers_on(
    battle: Battle, unit: Unit, kind: UnitRoll, station: Station, aim: AimedAt | None = None
) -> tuple[Term, ...]:
    if not battle.effects:
        return ()
    if aim is None:
        return _terms(battle.effects, _who(unit), kind, station, None, None)
    ship = battle.command_ship(unit)
    return _terms(battle.effects, _who(unit), kind, station, aim.range, bool(ship and aim.target.name in ship.locks))


def effects_on(battle: Battle, unit: Unit) -> tuple[Effect, ...]:
    return _touching(battle.effects, _who(unit)) if battle.effects else ()


def gained_by_lock(battle: Battle, unit: Unit, kind: UnitRoll) -> Code:
    """What effects make a lock worth on a shot."""
    gained = NO_DICE
    for effect in effects_on(battle, unit):
        if effect.lock is not None and effect.is_on(kind):
            gained = gained + effect.modifier if effect.lock else gained - effect.modifier
    return gained


def note_use(battle: Battle, unit: Unit, kind: RollKind, pool: Pool) -> None:
    """An effect that is used once sees out this turn, so that every figure shown for the turn holds."""
    waiting = _used_once(battle.effects, _who(unit))
    if used := waiting and [e for e in waiting if e.is_on(kind) and (e.name, e.modifier) in pool.modifiers]:
        battle.effects = tuple(replace(e, once=False, turns=1) if e in used else e for e in battle.effects)


def _who(unit: Unit) -> _Who:
    return unit.name, unit.side, unit.carrier if isinstance(unit, Squadron) else ""


@lru_cache(maxsize=1024)
def _touching(effects: tuple[Effect, ...], who: _Who) -> tuple[Effect, ...]:
    """What is on a ship's wing commander is on its squadrons."""
    name, side, carrier = who
    return tuple(
        effect
        for effect in effects
        if effect.is_for_all
        or effect.side == side
        or name in effect.ships
        or (effect.station == "wing" and carrier in effect.ships)
    )


@lru_cache(maxsize=1024)
def _used_once(effects: tuple[Effect, ...], who: _Who) -> tuple[Effect, ...]:
    return tuple(effect for effect in _touching(effects, who) if effect.once)


@lru_cache(maxsize=8192)
def _terms(
    effects: tuple[Effect, ...], who: _Who, kind: UnitRoll, station: Station, range: Range | None, lock: bool | None
) -> tuple[Term, ...]:
    return tuple(
        (effect.name, effect.modifier)
        for effect in _touching(effects, who)
        if effect.is_on(kind)
        and effect.station in (None, station)
        and effect.range in (None, range)
        and effect.lock in (None, lock)
    )
