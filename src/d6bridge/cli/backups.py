"""`backup` and `restore`."""

from pathlib import Path

from d6bridge.cli.output import print_json, say
from d6bridge.errors import Unreadable
from d6bridge.store.backups import backup_of, restore
from d6bridge.store.database import data_folder


def back_up(file: Path, data: Path | None, as_json: bool) -> None:
    whole = backup_of(data_folder(data))
    try:
        file.touch(mode=0o600, exist_ok=False)  # it holds the gamemaster's secret
        file.write_bytes(whole)
    except OSError as error:
        raise Unreadable(f"Cannot write {file}: {error.strerror}.") from None
    if as_json:
        print_json({"file": str(file), "bytes": len(whole)})
    else:
        say(f"Saved everything in {file}.")


def bring_back(file: Path, data: Path | None, as_json: bool) -> None:
    earlier = restore(data_folder(data), file)
    if as_json:
        print_json({"earlier": earlier and str(earlier)})
    else:
        say(f"Restored {file}.", f" What was stored before is in {earlier}." if earlier else "")
