"""The entries that come with the program."""

from functools import cache
from pathlib import Path

from d6bridge.formats import toml
from d6bridge.formats.kinds import KINDS, E, Entry, kind_of
from d6bridge.formats.references import Key, key_of, references, split

CONTENT = Path(__file__).parent.parent / "content"


@cache
def bundled(kind: str) -> dict[str, Entry]:
    """By lower-case name. Classes and characters that are written inside another file are entries too."""
    if kind in ("ship", "character"):
        entries = [each for other in KINDS for entry in _files(other) for each in (entry, *split(entry)[1])]
    else:
        entries = [split(entry)[0] for entry in _files(kind)]
    return {entry.name.casefold(): entry for entry in entries if isinstance(entry, KINDS[kind])}


def original(kind: type[E], name: str) -> E | None:
    entry = bundled(kind_of(kind)).get(name.casefold())
    return entry if isinstance(entry, kind) else None


def bundled_users(kind: type[Entry], name: str) -> list[Entry]:
    return _users().get(key_of(kind, name), [])


@cache
def _users() -> dict[Key, list[Entry]]:
    users: dict[Key, list[Entry]] = {}
    for entry in (entry for kind in KINDS for entry in bundled(kind).values()):
        for key in references(entry):
            users.setdefault(key, []).append(entry)
    return users


@cache
def _files(kind: str) -> list[Entry]:
    return [toml.load(path, KINDS[kind]) for path in sorted((CONTENT / kind).glob("*.toml"))]
