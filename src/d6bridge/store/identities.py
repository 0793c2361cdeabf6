"""What keeps a stored reference pointing at the same record, whatever that is called later.

Every record has a number that never changes: its row in the library. A name that is only referred to, such as a
bundled class's, has a row with no body. Whatever is stored keeps names as they were written, and beside them its
*links*: the number and the name that each record had then.
"""

from collections.abc import Iterable

import msgspec

from d6bridge.formats.kinds import KINDS, kind_of
from d6bridge.formats.references import Key, Rename, key_of
from d6bridge.store.connection import Connection

Links = dict[int, str]


class Identities:
    def __init__(self, database: Connection) -> None:
        self._database = database

    def find(self, kind: type, name: str) -> int | None:
        return next((number for number, _ in self._living(kind, name)), None)

    def of(self, kind: type, name: str) -> tuple[int, str]:
        """The number of the record that has this name now, or that is the next to take it, and its spelling."""
        query = "INSERT INTO library (kind, key, name) VALUES (?, ?, ?) RETURNING id, name"
        return (self._living(kind, name) or self._database.rows(query, kind_of(kind), name.casefold(), name))[0]

    def links(self, keys: Iterable[Key]) -> bytes:
        return packed(dict(self.of(*key) for key in sorted(keys, key=lambda key: (kind_of(key[0]), key[1]))))

    def renaming(self, links: bytes | None) -> Rename | None:
        """From the names that were stored with these links to today's, unless they are all the same."""
        then = _unpacked(links)
        query = f"SELECT id, kind, name, body IS NOT NULL FROM library WHERE id IN ({_listed(then)})"
        now = {
            key_of(KINDS[kind], then[number]): name
            for number, kind, name, is_stored in (self._database.rows(query) if then else ())
            if name != then[number] and (is_stored or name.casefold() != then[number].casefold())
        }
        return (lambda kind, name: now.get(key_of(kind, name), name)) if now else None

    def current(self, links: bytes) -> bytes:
        """The same links, for a body that has been given today's names."""
        query = f"SELECT id, name FROM library WHERE id IN ({_listed(_unpacked(links))})"
        return packed(dict(self._database.rows(query)))

    def deleted(self, links: bytes) -> list[int]:
        query = f"SELECT id FROM library WHERE deleted > 0 AND id IN ({_listed(_unpacked(links))})"
        return [number for (number,) in self._database.rows(query)]

    def linking_to(self, kind: type, name: str) -> list[tuple[str, str]]:
        """The kind and name of each entry in the library that may refer to this one."""
        query = "SELECT kind, name FROM library WHERE deleted = 0 AND instr(CAST(links AS TEXT), ?) ORDER BY id"
        return self._database.rows(query, f'"{number}":') if (number := self.find(kind, name)) else []

    def _living(self, kind: type, name: str) -> list[tuple[int, str]]:
        query = "SELECT id, name FROM library WHERE kind = ? AND key = ? AND deleted = 0"
        return self._database.rows(query, kind_of(kind), name.casefold())


def packed(links: Links) -> bytes:
    return msgspec.json.encode(links)


def _unpacked(links: bytes | None) -> Links:
    try:
        return msgspec.json.decode(links or b"{}", type=Links)
    except msgspec.MsgspecError:
        return {}  # the names stand as they were written


def _listed(links: Links) -> str:
    return ", ".join(map(str, links))
