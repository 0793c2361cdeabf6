"""An open store: queries, transactions and notes, with errors that a person can act on."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from d6bridge.errors import D6Error
from d6bridge.rules.schema import restore

T = TypeVar("T")
D = TypeVar("D")

_SET_ASIDE = "damaged/"


class StoreError(D6Error):
    """The data folder could not be read or written. Nothing was changed."""


class Damaged(StoreError):
    """One record cannot be read. It is kept, and the others are unharmed."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is damaged, and was left untouched.")


def read_stored(body: bytes, kind: type[T], what: str = "A stored record") -> T:
    try:
        return restore(msgspec.json.decode(body), kind)
    except (msgspec.MsgspecError, TypeError, UnicodeError) as error:
        raise Damaged(what) from error


class Connection:
    _connection: sqlite3.Connection

    def __init__(self, path: Path) -> None:
        self.path = path
        self.before_commit: Callable[[], None] = lambda: None

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explaining():
            return self._connection.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when it ends. One inside another joins it."""
        if self._connection.in_transaction:
            yield
            return
        with self._explaining(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield
            self.before_commit()

    def note(self, key: str) -> bytes | None:
        """One of the small documents that the table keeps, such as its seats."""
        return next((body for (body,) in self.rows("SELECT body FROM notes WHERE key = ?", key)), None)

    def notes(self, prefix: str) -> dict[str, bytes]:
        found = self.rows("SELECT key, body FROM notes WHERE key >= ?1 AND key < ?1 || char(1114111)", prefix)
        return {key.removeprefix(prefix): body for key, body in found}

    def put_note(self, key: str, body: bytes) -> None:
        self.rows("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, body)

    def drop_notes(self, prefix: str) -> None:
        self.rows("DELETE FROM notes WHERE key >= ?1 AND key < ?1 || char(1114111)", prefix)

    def read_note(self, key: str, kind: type[T], default: D) -> T | D:
        """A note that is damaged is set aside, so that the table can open without it."""
        body = self.note(key)
        try:
            return default if body is None else read_stored(body, kind)
        except Damaged:
            self.rows("UPDATE OR REPLACE notes SET key = ?1 || key WHERE key = ?2", _SET_ASIDE, key)
            return default

    def notes_set_aside(self) -> list[str]:
        return list(self.notes(_SET_ASIDE))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use the data folder {self.path.parent}: {error.strerror}.") from error
        except sqlite3.OperationalError as error:
            full = error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            advice = "The disk is full or failing. Free some space and try again." if full else f"{error}."
            raise StoreError(f"Nothing was saved to {self.path.name}. {advice}") from error
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"{self.path} is damaged ({error}), and was left untouched. Restore a copy, or use another folder."
            ) from error
