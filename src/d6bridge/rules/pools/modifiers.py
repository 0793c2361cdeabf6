"""What the gamemaster adds to a unit's rolls. The rules, the odds and the captains all get their pools through here."""

from typing import NamedTuple

from d6bridge.dice.pool import Term
from d6bridge.rules.setup.sheets import Range
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, UnitRoll
from d6bridge.rules.units import Ship, Unit

_NO_SKILL: tuple[UnitRoll, ...] = ("damage", "resistance")


class AimedAt(NamedTuple):
    """What a roll to hit or for damage is made at."""

    target: Unit
    range: Range


def modifiers_on(
    battle: Battle, unit: Unit, kind: UnitRoll, station: Station, aim: AimedAt | None = None
) -> tuple[Term, ...]:
    """A squadron's skill rolls count as those of its carrier's wing."""
    ship = unit if isinstance(unit, Ship) else battle.command_ship(unit)
    if not (ship and ship.modifiers) or kind in _NO_SKILL:
        return ()
    return tuple((ruling.reason, ruling.code) for ruling in ship.modifiers if ruling.station in (None, station))
