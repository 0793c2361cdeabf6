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

Change = dict[str, Any]
S = TypeVar("S", bound=Struct)

# What a change that is not one of this battle's can raise.
MISFITS = (MsgspecError, LookupError, AttributeError, TypeError, ValueError)

_UNITS = ("ships", "squadrons")


def change_between(before: Battle, after: Battle) -> Change:
    """The battle's fields that differ; and under `ships` and `squadrons`, each unit's."""
    change = _differing(replace(before, ships=after.ships, squadrons=after.squadrons), after)
    for group in _UNITS:
        old, new = getattr(before, group), getattr(after, group)
        if units := {name: _differing(old[name], unit) for name, unit in new.items() if unit != old[name]}:
            change[group] = units
    return change


def _differing(before: S, after: S) -> Change:
    values = zip(after.__struct_fields__, astuple(before), astuple(after), strict=True)
    return {field: to_plain(new) for field, old, new in values if old is not new and old != new}


def changed(battle: Battle, changes: Iterable[Change]) -> Battle:
    own: Change = {}
    units: dict[str, dict[str, Change]] = {group: {} for group in _UNITS}
    for change in changes:
        own |= {field: value for field, value in change.items() if field not in _UNITS}
        for group in _UNITS:
            for name, unit_change in change.get(group, {}).items():
                units[group].setdefault(name, {}).update(unit_change)
    after = _with(battle, own)
    after.ships = {name: _with(ship, units["ships"].get(name, {})) for name, ship in battle.ships.items()}
    after.squadrons = {name: _with(unit, units["squadrons"].get(name, {})) for name, unit in battle.squadrons.items()}
    return after


def check_fits(battle: Battle, change: Change) -> None:
    """Raises one of `MISFITS` unless `changed` could apply the change, at a cost that follows its size alone."""
    _with(battle, {field: value for field, value in change.items() if field not in _UNITS})
    for group in _UNITS:
        for name, unit_change in change.get(group, {}).items():
            _with(getattr(battle, group)[name], unit_change)


def _with(record: S, change: Change) -> S:
    types = _field_types(type(record))
    return replace(record, **{field: restore(value, types[field]) for field, value in change.items()})


@cache
def _field_types(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(kind)}
