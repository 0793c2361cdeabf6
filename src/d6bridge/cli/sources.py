"""Where commands look for what is named on the command line."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from d6bridge.advice.captains import CAPTAINS, Captain
from d6bridge.cli.output import printable
from d6bridge.errors import Unreadable, quoted, unknown
from d6bridge.formats.catalog import Catalog
from d6bridge.formats.completion import remarks_on
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.store.database import FILE_NAME, Database, data_folder
from d6bridge.store.library import Library


class _RemarkingCatalog(Catalog):
    """Points out what looks like a slip in a scenario."""

    def scenario(self, name: str, rules: str | None = None) -> Scenario:
        scenario = super().scenario(name, rules)
        for remark in remarks_on(scenario):
            print(printable(f"Note: {remark}"), file=sys.stderr)
        return scenario


def catalog(data: Path | None, files: Path | None = Path()) -> Catalog:
    database = store(data)
    return _RemarkingCatalog(Library(database) if database else None, files)


def store(data: Path | None) -> Database | None:
    """Looking never creates a data folder."""
    folder = data_folder(data)
    try:
        (folder / FILE_NAME).stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unreadable(f"Cannot use the data folder {folder}: {error.strerror}.") from None
    database = Database(folder, read_only=True)
    return database if database.version else None


Choice = TypeVar("Choice", bound=str)


def one_of(what: str, typed: str, known: Sequence[Choice]) -> Choice:
    for name in known:
        if name.casefold() == typed.strip().casefold():
            return name
    raise Unreadable(unknown(what, typed, known))


def side_choices(
    option: str, given: Sequence[str], sides: list[str], choices: Sequence[Choice]
) -> list[tuple[str, Choice]]:
    """Options of the form SIDE=CHOICE. A bare choice is for every side."""
    pairs = []
    for text in given:
        side, equals, choice = text.rpartition("=")
        if equals:
            pairs.append((one_of("side", side, sides), one_of("choice", choice, choices)))
        elif choice.lower() in choices:
            pairs += [(each, one_of("choice", choice, choices)) for each in sides]
        else:
            raise Unreadable(
                f"{option} takes SIDE={'|'.join(choices)}, such as {sides[0]}={choices[0]}, not {quoted(text)}."
            )
    return pairs


def captains(given: Sequence[str], sides: list[str]) -> dict[str, Captain]:
    return dict(side_choices("--captain", given, sides, CAPTAINS))
