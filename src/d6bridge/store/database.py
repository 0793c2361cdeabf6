"""The SQLite file in the data folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from d6bridge.errors import D6Error

FORMAT_VERSION = 1
FILE_NAME = "d6bridge.sqlite3"

_APPLICATION_ID = int.from_bytes(b"d6br")
_TABLES = {"notes", "library", "battles", "setups", "steps"}
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS library (
    kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL, deleted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, key, deleted)
);
CREATE TABLE IF NOT EXISTS battles (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, standing TEXT NOT NULL, played TEXT NOT NULL,
    position INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS setups (battle INTEGER PRIMARY KEY, scenario BLOB NOT NULL, opening BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS steps (
    battle INTEGER NOT NULL, number INTEGER NOT NULL, turn INTEGER NOT NULL, name TEXT, action BLOB NOT NULL,
    events BLOB NOT NULL, change BLOB NOT NULL,
    PRIMARY KEY (battle, number)
);
CREATE INDEX IF NOT EXISTS named_steps ON steps (battle, number, name) WHERE name IS NOT NULL;
CREATE INDEX IF NOT EXISTS steps_by_turn ON steps (battle, turn);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class StoreError(D6Error):
    """The data folder could not be read or written. Nothing was changed."""


def data_folder(given: Path | None = None) -> Path:
    return given or Path(os.environ.get("D6BRIDGE_DATA") or user_data_path("d6bridge", appauthor=False))


class Database:
    """Opens the store, or makes it. A file that is damaged, foreign or newer is refused before anything is written."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with self._explaining():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it will hold the gamemaster's secret
            is_new = self._inspect()
            self._connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA synchronous = FULL")
            if is_new:
                self._connection.executescript(_SCHEMA)

    def _inspect(self) -> bool:
        """Whether the file is still empty."""
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)) as reader:
            (owner,), (version,), (tables,) = (
                reader.execute(query).fetchone()
                for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
            )
            if self.path.stat().st_size == 1:  # which SQLite takes for an empty file
                raise sqlite3.DatabaseError("file is not a database")
            if not (owner or version or tables):
                return True
            if owner != _APPLICATION_ID:
                raise StoreError(
                    f"{self.path} is not a d6bridge store, and was left untouched. Use another --data folder."
                )
            if version > FORMAT_VERSION:
                raise StoreError(
                    f"{self.path} has format {version}, from a newer d6bridge; this one reads {FORMAT_VERSION}. "
                    "It was left untouched. Upgrade d6bridge."
                )
            if (verdict := reader.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            if missing := _TABLES - {name for (name,) in reader.execute("SELECT name FROM sqlite_master")}:
                raise sqlite3.DatabaseError(f"it has no {min(missing)} table")
        return False

    def close(self) -> None:
        self._connection.close()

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

    def note(self, key: str) -> bytes | None:
        """One of the small documents that the table keeps, such as its seats."""
        return next((body for (body,) in self.rows("SELECT body FROM notes WHERE key = ?", key)), None)

    def notes(self, prefix: str) -> dict[str, bytes]:
        found = self.rows("SELECT key, body FROM notes WHERE key >= ?1 AND key < ?1 || char(1114111)", prefix)
        return {key.removeprefix(prefix): body for key, body in found}

    def put_note(self, key: str, body: bytes) -> None:
        self.rows("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, body)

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
