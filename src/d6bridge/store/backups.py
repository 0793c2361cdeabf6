"""The whole store as one file, and back again."""

import shutil
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from d6bridge.store.connection import StoreError
from d6bridge.store.database import FILE_NAME, Database, alone_in


def backup_of(folder: Path) -> bytes:
    """It can be taken while a table plays, or after a crash, when the latest changes are still in a file beside it."""
    if not (folder / FILE_NAME).is_file():
        raise StoreError(f"Nothing is stored in {folder}.")
    with closing(Database(folder, read_only=True)) as database, TemporaryDirectory() as scratch:
        if not database.version:
            raise StoreError(f"Nothing is stored in {folder}.")
        database.rows("VACUUM INTO ?", str(copy := Path(scratch, FILE_NAME)))
        return copy.read_bytes()


def restore(folder: Path, backup: Path) -> Path | None:
    """Returns where the store that was there has been put."""
    with alone_in(folder), TemporaryDirectory(dir=folder) as scratch:
        try:
            (copy := Path(scratch, "restored")).touch(mode=0o600)
            _copy_checked(backup, copy)
            earlier = _set_aside(folder / FILE_NAME)
            copy.replace(folder / FILE_NAME)
        except OSError as error:
            raise StoreError(f"Cannot restore {backup}: {error.strerror}.") from None
    return earlier


def _copy_checked(backup: Path, copy: Path) -> None:
    """It may itself be a store that was set aside after a crash."""
    source = copy.with_name(FILE_NAME)
    shutil.copyfile(backup, source)
    if (latest := Path(f"{backup}-wal")).exists():
        shutil.copyfile(latest, f"{source}-wal")
    try:
        copy.write_bytes(backup_of(copy.parent))
    except StoreError as error:
        cause = str(error).replace(str(source), str(backup)).replace(str(copy.parent), str(backup))
        raise StoreError(f"Nothing was restored. {cause.partition(', and was left')[0].removesuffix('.')}.") from None


def _set_aside(store: Path) -> Path | None:
    """With the files that SQLite keeps beside it, which would damage any other store."""
    aside = next(path for n in count(1) if not (path := store.with_suffix(f".before-restore-{n}.sqlite3")).exists())
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{store}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside if aside.exists() else None
