"""The fleet library: the gamemaster's own ships, characters, parties and scenarios."""

from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.formats.catalog import KINDS, E, Entry, kind_of
from d6bridge.rules.schema import MAX_NAME, to_json
from d6bridge.store.battles import read_stored
from d6bridge.store.database import Database


class Library:
    """Names are unique within a kind, whatever their case. A deleted entry is kept, so that it can be restored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: type[E], name: str) -> E | None:
        query = "SELECT body FROM library WHERE kind = ? AND key = ? AND deleted = 0"
        found = self._database.rows(query, kind_of(kind), name.casefold())
        return read_stored(found[0][0], kind) if found else None

    def names(self, kind: type) -> list[str]:
        query = "SELECT name FROM library WHERE kind = ? AND deleted = 0 ORDER BY key"
        return [name for (name,) in self._database.rows(query, kind_of(kind))]

    def has(self, kind: type, name: str) -> bool:
        query = "SELECT 1 FROM library WHERE kind = ? AND key = ? AND deleted = 0"
        return bool(self._database.rows(query, kind_of(kind), name.casefold()))

    def free_name(self, kind: type, name: str) -> str:
        numbered = (name if number == 1 else f"{name[: MAX_NAME - 6]} {number}" for number in count(1))
        return next(candidate for candidate in numbered if not self.has(kind, candidate))

    def add(self, entries: Iterable[Entry]) -> list[str]:
        """Store entries and return their names. None overwrites another: a taken name gets a number."""
        names = []
        with self._database.transaction():
            for entry in entries:
                if self.get(type(entry), entry.name) != entry:
                    entry = replace(entry, name=self.free_name(type(entry), entry.name))
                    self._write(entry)
                names.append(entry.name)
        return names

    def update(self, name: str, entry: Entry) -> None:
        """Replace the entry that has this name, if there is one, perhaps renaming it."""
        kind = type(entry)
        with self._database.transaction():
            if entry.name.casefold() != name.casefold() and self.has(kind, entry.name):
                raise Forbidden(f"The library already has a {kind_of(kind)} named {entry.name!r}. Choose another name.")
            self._database.rows(
                "DELETE FROM library WHERE kind = ? AND key = ? AND deleted = 0", kind_of(kind), name.casefold()
            )
            self._write(entry)

    def delete(self, kind: type, name: str) -> None:
        if not self.has(kind, name):
            raise Unreadable(unknown(kind_of(kind), name, self.names(kind)))
        self._database.rows(
            "UPDATE library SET deleted = (SELECT max(deleted) + 1 FROM library) "
            "WHERE kind = ? AND key = ? AND deleted = 0",
            kind_of(kind),
            name.casefold(),
        )

    def last_deleted(self) -> tuple[str, str] | None:
        """The kind and name of what `undelete` would bring back."""
        found = self._database.rows("SELECT kind, name FROM library WHERE deleted > 0 ORDER BY deleted DESC LIMIT 1")
        return found[0] if found else None

    def undelete(self) -> str:
        with self._database.transaction():
            latest = "deleted > 0 AND deleted = (SELECT max(deleted) FROM library)"
            query = f"DELETE FROM library WHERE {latest} RETURNING kind, body"
            for kind, body in self._database.rows(query):
                return self.add([read_stored(body, KINDS[kind])])[0]
        raise Forbidden("Nothing has been deleted.")

    def _write(self, entry: Entry) -> None:
        row = (kind_of(type(entry)), entry.name.casefold(), entry.name, to_json(entry))
        self._database.rows("INSERT INTO library (kind, key, name, body) VALUES (?, ?, ?, ?)", *row)
