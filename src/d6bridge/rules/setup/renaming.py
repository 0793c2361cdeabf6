"""Keeping all that a scenario says about its units and sides in step with their names."""

from msgspec.structs import replace

from d6bridge.rules.setup.scenario import Scenario

Changes = dict[str, str]  # new names by old, with an empty one for what is gone


def following(scenario: Scenario, units: Changes | None = None, sides: Changes | None = None) -> Scenario:
    """An objective or an effect goes with the last ship that it was about."""
    objectives = (
        replace(objective, side=side, ships=_now(objective.ships, units))
        for objective in scenario.objective
        for side in _now((objective.side,), sides)
        if not objective.ships or _now(objective.ships, units)
    )
    effects = (
        replace(effect, ships=_now(effect.ships, units), side=_one_now(effect.side, sides))
        for effect in scenario.effect
        if effect.is_for_all or _now(effect.ships, units) or _one_now(effect.side, sides)
    )
    return replace(
        scenario,
        ship=tuple(replace(ship, carrier=_one_now(ship.carrier, units)) for ship in scenario.ship),
        objective=tuple(objectives),
        effect=tuple(effects),
        players=_now(scenario.players, sides),
    )


def _now(names: tuple[str, ...], changes: Changes | None) -> tuple[str, ...]:
    changed = {old.casefold(): new for old, new in (changes or {}).items()}
    return tuple(dict.fromkeys(filter(None, (changed.get(name.casefold(), name) for name in names))))


def _one_now(name: str | None, changes: Changes | None) -> str | None:
    return next(iter(_now((name or "",), changes)), None)
