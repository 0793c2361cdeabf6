"""How entries refer to one another: by name, whatever its case.

A new reference is one line of `_REFERENCES`, and one of `COPIES` if a file should carry what it names. Renaming, undo,
the check before deleting, export and import all follow from these two.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.formats.kinds import E, Entry
from d6bridge.rules.campaign.record import Campaign, Episode, Flight, Sortie, Vessel
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

R = TypeVar("R", bound=Struct)
Rename = Callable[[type[Entry], str], str]
Key = tuple[type[Entry], str]
Relink = Callable[[Any, Rename], Any]


def _named(kind: type[Entry]) -> Relink:
    """A name, or any list or table of them."""

    def relink(value: Any, rename: Rename) -> Any:
        if isinstance(value, dict):
            return {key: relink(each, rename) for key, each in value.items()}
        return rename(kind, value) if isinstance(value, str) else tuple(relink(each, rename) for each in value)

    return relink


def _once_each(kind: type[Entry]) -> Relink:
    return lambda names, rename: tuple(dict.fromkeys(rename(kind, name) for name in names))


def _keyed_by(kind: type[Entry]) -> Relink:
    return lambda table, rename: {rename(kind, name).lower(): value for name, value in table.items()}


def _within(value: Any, rename: Rename) -> Any:
    return tuple(relinked(each, rename) for each in value) if isinstance(value, tuple) else relinked(value, rename)


_REFERENCES: dict[type, dict[str, Relink]] = {
    Party: {"people": _once_each(Character)},
    Scenario: {
        "ship": _within,
        "squadron": _within,
        "points": _keyed_by(Character),
        "rules": _named(RuleSet),
    },
    ShipEntry: {
        "sheet": _named(Sheet),
        "party": _named(Party),
        "officers": _named(Character),
        "aboard": _once_each(Character),
        "squadron": _within,
    },
    SquadronEntry: {"sheet": _named(Sheet)},
    LoneSquadronEntry: {"sheet": _named(Sheet)},
    Campaign: {
        "people": _once_each(Character),
        "points": _keyed_by(Character),
        "skills": _keyed_by(Character),
        "trained": _keyed_by(Character),
        "ship": _within,
        "episode": _within,
        "sortie": _within,
        "rules": _named(RuleSet),
    },
    Vessel: {"sheet": _named(Sheet), "officers": _named(Character), "squadron": _within},
    Flight: {"sheet": _named(Sheet)},
    Episode: {"scenario": _named(Scenario)},
    Sortie: {"scenario": _named(Scenario), "cast": _named(Character), "left": _once_each(Character)},
}

# The fields in which a file carries copies of what it names. A copy refers only to those before it.
COPIES: dict[type, dict[type[Entry], str]] = {
    Party: {Character: "character"},
    Scenario: {Sheet: "sheets", Character: "character", Party: "party", RuleSet: "rule_set"},
    Campaign: {Sheet: "sheets", Character: "character", RuleSet: "rule_set", Scenario: "scenario"},
}


def key_of(kind: type[Entry], name: str) -> Key:
    return kind, name.casefold()


def unchanged(_: type[Entry], name: str) -> str:
    return name


def relinked(record: R, rename: Rename) -> R:
    """The record with each name that it refers to passed through `rename`."""
    fields = _REFERENCES.get(type(record), {}).items()
    changes = {field: relink(value, rename) for field, relink in fields if (value := getattr(record, field))}
    return replace(record, **changes) if changes else record


def with_people(ship: ShipEntry, rename: Callable[[str], str]) -> ShipEntry:
    return relinked(ship, lambda kind, name: rename(name) if kind is Character else name)


def references(entry: Entry) -> set[Key]:
    found = set()

    def note(kind: type[Entry], name: str) -> str:
        found.add(key_of(kind, name))
        return name

    relinked(entry, note)
    return found


def split(entry: E) -> tuple[E, tuple[Entry, ...]]:
    """An entry that only refers to others, and the copies of them that a file carried."""
    fields = COPIES.get(type(entry), {}).values()
    copies = tuple(copy for field in fields for copy in getattr(entry, field))
    if isinstance(entry, Party):
        return cast(E, replace(entry, character=(), people=entry.names)), copies
    return replace(entry, **dict.fromkeys(fields, ())) if copies else entry, copies


def qualified(name: str, holder: str) -> str:
    """What tells one party's Captain from another's."""
    return f"{name[: MAX_NAME - 33]} ({holder[:30]})"


def as_listed(name: str, party: Party) -> str:
    """On a party's ship, `Captain` is that party's own."""
    listed = {each.casefold(): each for each in party.names}
    return listed.get(name.casefold()) or listed.get(qualified(name, party.name).casefold(), name)
