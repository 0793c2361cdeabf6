"""The SQLite file in the data folder: its tables, and opening it safely."""

import os
import shutil
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from platformdirs import user_data_path

from d6bridge.store.connection import Connection, StoreError

FORMAT_VERSION = 3
FILE_NAME = "d6bridge.sqlite3"

_APPLICATION_ID = int.from_bytes(b"d6br")
_TABLES = {"notes", "library", "battles", "setups", "steps"}
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS library (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, body BLOB,
    links BLOB, deleted INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, key, deleted)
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
CREATE TABLE IF NOT EXISTS revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER NOT NULL, change TEXT NOT NULL, body BLOB NOT NULL,
    links BLOB, cause INTEGER
);
CREATE INDEX IF NOT EXISTS revisions_by_record ON revisions (record);
CREATE INDEX IF NOT EXISTS named_steps ON steps (battle, number, name) WHERE name IS NOT NULL;
CREATE INDEX IF NOT EXISTS steps_by_turn ON steps (battle, turn);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION}
"""


def data_folder(given: Path | None = None) -> Path:
    return given or Path(os.environ.get("D6BRIDGE_DATA") or user_data_path("d6bridge", appauthor=False))


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """One table at a time can use a folder."""
    from filelock import FileLock, Timeout  # which is slow to load, and most commands only read

    lock = FileLock(folder / "table.lock", blocking=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StoreError(
            f"Another table is already open on {folder}. Use that one, or give another --data folder."
        ) from None
    except OSError as error:
        raise StoreError(f"Cannot use the data folder {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


class Database(Connection):
    """Opens the store, or makes it. A file that is damaged, foreign or newer is refused before anything is written.

    An older store is brought up to date or, if it is opened `read_only`, a temporary copy of it is.
    """

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        super().__init__(folder / FILE_NAME)
        with self._explaining():
            if not read_only and not self.path.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)  # it will hold the gamemaster's secret
            self.version = self._inspect()
            if read_only:
                self._connection = self._reader()
                if 0 < self.version < FORMAT_VERSION:
                    self._upgrade_a_copy()
                return
            self._connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
                self._connection.execute(f"PRAGMA {setting}")
            if self.version < FORMAT_VERSION:
                self._keep_old_format()
                self._upgrade()

    def _keep_old_format(self) -> None:
        if self.version:
            copy = self.path.with_suffix(f".format-{self.version}.sqlite3")
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(copy)) as target:
                self._connection.backup(target)

    def _upgrade_a_copy(self) -> None:
        with closing(self._connection) as original:
            self._connection = sqlite3.connect("", isolation_level=None)  # which SQLite deletes on closing
            original.backup(self._connection)
        self._upgrade()

    def _upgrade(self) -> None:
        from d6bridge.store.migrations import migrate  # which few runs need

        with self.transaction():
            migrate(self, self.version, self._make_tables)
        self.version = FORMAT_VERSION

    def _make_tables(self) -> None:
        """Those that are missing."""
        for statement in _SCHEMA.split(";"):
            self.rows(statement)

    def _reader(self) -> sqlite3.Connection:
        """SQLite makes files beside the store even to read it, which a read-only folder does not allow."""
        path, how = self.path.resolve(), "mode=ro"
        if not os.access(self.path.parent, os.W_OK):
            if not Path(f"{path}-wal").exists():
                how = "immutable=1"
            elif not Path(f"{path}-shm").exists():  # the latest changes are in the -wal file, and need a new index
                path = self._copy / FILE_NAME
        return sqlite3.connect(f"{path.as_uri()}?{how}", uri=True)

    @cached_property
    def _copy(self) -> Path:
        folder = Path(mkdtemp())
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        for name in (FILE_NAME, f"{FILE_NAME}-wal"):
            shutil.copyfile(self.path.with_name(name), folder / name)
        return folder

    def _inspect(self) -> int:
        """The store's format, or 0 while the file is still empty."""
        with closing(self._reader()) as reader:
            (owner,), (version,), (tables,) = (
                reader.execute(query).fetchone()
                for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
            )
            if self.path.stat().st_size == 1:  # which SQLite takes for an empty file
                raise sqlite3.DatabaseError("file is not a database")
            if not (owner or version or tables):
                return 0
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
        return int(version)

    def close(self) -> None:
        """Afterwards the one file holds everything, even while another program is reading it."""
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._connection.close()
