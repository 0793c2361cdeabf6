"""Effects in a battle: putting them in force, and ending them."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Unit

MAX_IN_FORCE = 1000  # effects, and also the dice that they add between them


def add_effects(battle: Battle, effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """Returns them with their ships and sides spelt as the battle has them."""
    units = {unit.name.casefold(): unit.name for unit in battle.units()}
    sides = {side.casefold(): side for side in battle.sides}

    def found(effect: Effect, what: str, name: str, known: dict[str, str]) -> str:
        if name.casefold() not in known:
            raise Unreadable(f"The effect {effect.name!r}: {unknown(what, name, known.values())}")
        return known[name.casefold()]

    def spelt(effect: Effect) -> Effect:
        ships = effect.ships and tuple(dict.fromkeys(found(effect, "ship", name, units) for name in effect.ships))
        side = effect.side and found(effect, "side", effect.side, sides)
        return effect if (ships, side) == (effect.ships, effect.side) else replace(effect, ships=ships, side=side)

    added = tuple(map(spelt, effects))
    _put_in_force(battle, added)
    return added


def fit(battle: Battle, unit: Unit, effects: tuple[Effect, ...] = ()) -> None:
    """A unit joins the battle with its class's effects, and any of its own."""
    if own := unit.sheet.effect + effects:
        _put_in_force(battle, tuple(replace(effect, ships=(unit.name,)) for effect in own))


def _put_in_force(battle: Battle, added: tuple[Effect, ...]) -> None:
    battle.effects += tuple(map(_interned, added))
    if max(len(battle.effects), sum(max(0, effect.modifier.dice) for effect in battle.effects)) > MAX_IN_FORCE:
        raise Unreadable(f"A battle is limited to {MAX_IN_FORCE:,} effects, and as many dice added by them.")


@lru_cache(maxsize=4096)
def _interned(effect: Effect) -> Effect:
    """Every roll looks the effects up in a cache, which is quick only if equal ones are the very same."""
    return effect


def end_effects(battle: Battle, name: str, ship: str | None = None) -> tuple[Effect, ...]:
    """Ends those of that name, and returns them. With a `ship`, it is only taken out of those that list it."""
    ended = [e for e in battle.effects if e.name.casefold() == name.casefold() and (not ship or ship in e.ships)]
    if not ended:
        raise Unreadable(unknown("effect", name, [e.name for e in battle.effects if not ship or ship in e.ships]))
    battle.effects = tuple(
        replace(effect, ships=tuple(other for other in effect.ships if other != ship)) if effect in ended else effect
        for effect in battle.effects
        if effect not in ended or (ship and len(effect.ships) > 1)
    )
    return tuple(replace(effect, ships=(ship,)) if ship else effect for effect in ended)


def run_down_effects(battle: Battle) -> None:
    """At the end of a turn."""
    if battle.effects:
        battle.effects = _a_turn_later(battle.effects)


@lru_cache(maxsize=256)
def _a_turn_later(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    return tuple(replace(e, turns=e.turns - 1) if e.turns else e for e in effects if e.turns != 1)
