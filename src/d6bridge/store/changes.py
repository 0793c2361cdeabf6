"""What one step changed in a battle.

A stored battle is rebuilt from these and never by playing its actions again, so no later change of rule or of
random generator can alter it.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from msgspec import MsgspecError, Struct
from msgspec.structs import astuple, fields, replace

from d6bridge.rules.schema import restore, to_plain
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Squadron
from d6bridge.store.format_2 import with_effects

Change = dict[str, Any]
S = TypeVar("S", bound=Struct)

# What a change that is not one of this battle's can raise.
MISFITS = (MsgspecError, LookupError, AttributeError, TypeError, ValueError)

_UNITS = ("ships", "squadrons")
_RETIRED = ("format_1_step",)  # fields that format 2 stored, and that nothing reads now


def change_between(before: Battle, after: Battle) -> Change:
    """The battle's fields that differ; and under `ships` and `squadrons`, each unit's: all of a new one's."""
    change = _differing(replace(before, ships=after.ships, squadrons=after.squadrons), after)
    for group in _UNITS:
        old, new = getattr(before, group), getattr(after, group)
        units = {
            name: _differing(old[name], unit) if name in old else to_plain(unit)
            for name, unit in new.items()
            if unit != old.get(name)
        }
        if units:
            change[group] = units
    return change


def _differing(before: S, after: S) -> Change:
    values = zip(after.__struct_fields__, astuple(before), astuple(after), strict=True)
    return {field: to_plain(new) for field, old, new in values if old is not new and old != new}


def changed(battle: Battle, changes: Iterable[Change]) -> Battle:
    own: Change = {}
    units: dict[str, dict[str, Change]] = {group: {} for group in _UNITS}
    for change in with_effects(battle, changes):
        own |= {field: value for field, value in change.items() if field not in _UNITS}
        for group in _UNITS:
            for name, unit_change in change.get(group, {}).items():
                units[group].setdefault(name, {}).update(unit_change)
    after = _with(battle, own)
    after.ships = _units_with(battle.ships, units["ships"], Ship)
    after.squadrons = _units_with(battle.squadrons, units["squadrons"], Squadron)
    return after


def _units_with(units: dict[str, S], changes: dict[str, Change], kind: type[S]) -> dict[str, S]:
    added = {name: restore(change, kind) for name, change in changes.items() if name not in units}
    return {name: _with(unit, changes.get(name, {})) for name, unit in units.items()} | added


def check_fits(battle: Battle, change: Change) -> None:
    """Raises one of `MISFITS` unless `changed` could apply the change, at a cost that follows its size alone."""
    if any("modifiers" in ship for ship in change.get("ships", {}).values()):
        [change] = with_effects(battle, [change])
    _with(battle, {field: value for field, value in change.items() if field not in _UNITS})
    for group, kind in zip(_UNITS, (Ship, Squadron), strict=True):
        for unit_change in change.get(group, {}).values():
            _restored(kind, unit_change)


def _with(record: S, change: Change) -> S:
    return replace(record, **_restored(type(record), change))


def _restored(kind: type, change: Change) -> Change:
    return {
        field: restore(value, _field_types(kind)[field]) for field, value in change.items() if field not in _RETIRED
    }


@cache
def _field_types(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(kind)}
