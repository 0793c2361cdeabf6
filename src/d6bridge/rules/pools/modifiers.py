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
        return _in_force(battle.effects).terms(_who(unit), kind, station, None, None)
    ship = battle.command_ship(unit)
    has_lock = bool(ship and aim.target.name in ship.locks)
    return _in_force(battle.effects).terms(_who(unit), kind, station, aim.range, has_lock)


def effects_on(battle: Battle, unit: Unit) -> tuple[Effect, ...]:
    return _in_force(battle.effects).touching(_who(unit)) if battle.effects else ()


def gained_by_lock(battle: Battle, unit: Unit, kind: UnitRoll) -> Code:
    """What effects make a lock worth on a shot."""
    gained = NO_DICE
    for effect in effects_on(battle, unit):
        if effect.lock is not None and effect.is_on(kind):
            gained = gained + effect.modifier if effect.lock else gained - effect.modifier
    return gained


def note_use(battle: Battle, unit: Unit, kind: RollKind, pool: Pool) -> None:
    """An effect that is used once sees out this turn, so that every figure shown for the turn holds."""
    once = _in_force(battle.effects).once
    rolled = once and [e for e in once if e.is_on(kind) and (e.name, e.modifier) in pool.modifiers]
    if used := rolled and [e for e in rolled if e in effects_on(battle, unit)]:
        battle.effects = tuple(replace(e, once=False, turns=1) if e in used else e for e in battle.effects)


def _who(unit: Unit) -> _Who:
    return unit.name, unit.side, unit.carrier if isinstance(unit, Squadron) else ""


class _InForce:
    """What has been looked up in one tuple of effects."""

    def __init__(self, effects: tuple[Effect, ...]) -> None:
        self._effects = effects
        self.once = tuple(effect for effect in effects if effect.once)
        self.touching = lru_cache(maxsize=512)(self._touching)
        self.terms = lru_cache(maxsize=4096)(self._terms)

    def _touching(self, who: _Who) -> tuple[Effect, ...]:
        """What is on a ship's wing commander is on its squadrons."""
        name, side, carrier = who
        return tuple(
            effect
            for effect in self._effects
            if effect.is_for_all
            or effect.side == side
            or name in effect.ships
            or (effect.station == "wing" and carrier in effect.ships)
        )

    def _terms(
        self, who: _Who, kind: UnitRoll, station: Station, range: Range | None, lock: bool | None
    ) -> tuple[Term, ...]:
        return tuple(
            (effect.name, effect.modifier)
            for effect in self.touching(who)
            if effect.is_on(kind)
            and effect.station in (None, station)
            and effect.range in (None, range)
            and effect.lock in (None, lock)
        )


_shared = lru_cache(maxsize=64)(_InForce)
_latest: tuple[tuple[Effect, ...], _InForce] = (), _shared(())


def _in_force(effects: tuple[Effect, ...]) -> _InForce:
    """Roll after roll has the very same tuple, which it would be slow to hash each time."""
    global _latest
    if (latest := _latest)[0] is not effects:
        latest = _latest = effects, _shared(effects)
    return latest[1]
