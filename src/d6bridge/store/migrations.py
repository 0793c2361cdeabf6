"""Bringing what an older version stored up to date."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.catalog import Catalog
from d6bridge.formats.completion import suspected_slips
from d6bridge.formats.kinds import KINDS
from d6bridge.formats.references import references
from d6bridge.rules.crews.bridge import command_codes
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import STATIONS, Station
from d6bridge.store.battles import Battles
from d6bridge.store.connection import Connection, Damaged, read_stored
from d6bridge.store.identities import Identities, packed
from d6bridge.store.library import Library


def migrate(database: Connection, version: int, make_tables: Callable[[], None]) -> None:
    if version:
        _numbered_records(database, make_tables)
    make_tables()
    if version == 1:
        _one_record_each(Library(database))
        _same_meaning(Library(database))


def _numbered_records(database: Connection, make_tables: Callable[[], None]) -> None:
    """Until format 3, a record was known only by its name."""
    rows, identities = database.rows, Identities(database)
    has_history = rows("SELECT 1 FROM sqlite_master WHERE name = 'revisions'")
    entries = rows("SELECT kind, key, name, body, deleted FROM library")
    history = rows("SELECT kind, key, change, body FROM revisions ORDER BY id") if has_history else []
    for table in ("library", "revisions"):
        rows(f"DROP TABLE IF EXISTS {table}")
    make_tables()
    for entry in entries:
        rows("INSERT INTO library (kind, key, name, body, deleted) VALUES (?, ?, ?, ?, ?)", *entry)
    gone = rows("SELECT kind, key, id, name FROM library WHERE deleted > 0 ORDER BY deleted")
    deleted = {(KINDS[kind], key): (number, name) for kind, key, number, name in gone}

    def links(kind: str, body: bytes, is_past: bool) -> bytes | None:
        """What is past may name a record that has been deleted since."""
        with suppress(Damaged):
            keys = references(read_stored(body, KINDS[kind]))
            lost = {key for key in keys if is_past and key in deleted and not Library(database).is_taken(*key)}
            return packed(dict(deleted[key] if key in lost else identities.of(*key) for key in keys))
        return None

    for number, kind, body, is_deleted in rows("SELECT id, kind, body, deleted FROM library"):
        rows("UPDATE library SET links = ? WHERE id = ?", links(kind, body, is_deleted), number)
    for kind, key, change, body in history:
        revision = identities.of(KINDS[kind], key)[0], change, body, links(kind, body, True)
        rows("INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, NULL)", *revision)
    for battle in Battles(database).summaries():
        with suppress(Damaged):
            Battles(database).open(battle.id).link()


def _one_record_each(library: Library) -> None:
    """In format 1, parties and scenarios held copies of their characters and classes."""
    for kind in (Party, Scenario):
        for name in library.names(kind):
            with suppress(Damaged):
                library.take_out_copies(kind, name)


def _same_meaning(library: Library) -> None:
    """A scenario of format 1 says outright what would now be taken to mean something else."""
    catalog = Catalog(library)
    for name in library.names(Scenario):
        with suppress(Damaged, Unreadable):
            scenario = catalog.find(Scenario, name)
            slips = suspected_slips(scenario, catalog)
            ships = (_spelled_out(ship, slips[ship.name], scenario, catalog) for ship in scenario.ship)
            library.put(replace(scenario, ship=tuple(ships)))


def _spelled_out(ship: ShipEntry, slips: list[Station], scenario: Scenario, catalog: Catalog) -> ShipEntry:
    """Damage was in points at every scale, which takes a bridge. An officer who was nearly a character's namesake
    had the class's dice, and is now taken for a slip unless those are stated."""
    sheet = catalog.find(Sheet, ship.sheet)
    people = {station: person for station, name in ship.posts.items() if (person := catalog.get(Character, name))}
    stated: dict[Station, Code] = {"captain": sheet.command}
    stated |= {station: person.command for station, person in people.items()} | ship.command
    codes = dict(zip(STATIONS, command_codes(stated, scenario.played_by.settings), strict=True))
    return replace(
        ship,
        bridge=sheet.scale != "capital" and bool(ship.damage),
        command=ship.command | {station: codes[station] for station in slips},
    )
