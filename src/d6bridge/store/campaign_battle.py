"""The battle that a campaign is waiting for: finding it in the store, and carrying it in the campaign's file."""

import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from d6bridge.errors import D6Error, Forbidden, Unreadable
from d6bridge.formats.kinds import E, Entry
from d6bridge.formats.references import relinked
from d6bridge.rules.campaign.record import MAX_PACKED, Campaign, Sortie
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle
from d6bridge.store.battle_file import MAX_BATTLE_BYTES, export_battle, import_battle
from d6bridge.store.battles import Battles, Journal
from d6bridge.store.database import Database


def battle_key(journal: Journal) -> str:
    """The number alone could be another battle's, once a campaign has moved to another computer."""
    return f"{journal.id}-{journal.opening.seed}"


def stored_battle(database: Database, sortie: Sortie) -> Journal | None:
    with suppress(D6Error, ValueError):
        journal = Battles(database).open(int(sortie.battle.partition("-")[0]))
        return journal if battle_key(journal) == sortie.battle and not sortie.packed else None
    return None


def with_battle_packed(database: Database, entry: Entry) -> Entry:
    """An entry that is leaving the library. A campaign takes along its battle as that now stands."""
    if not (isinstance(entry, Campaign) and entry.sortie and (journal := stored_battle(database, entry.sortie))):
        return entry
    packed = b64encode(zlib.compress(export_battle(journal))).decode()
    if len(packed) > MAX_PACKED:
        raise Forbidden(f"{entry.sortie.scenario} is too long a battle to go in a campaign's file. Record it first.")
    rename = journal.renaming()
    cast = {
        each.name.lower(): now
        for each in journal.scenario.character
        if (now := rename(Character, each.name)) != each.name
    }
    return replace(entry, sortie=replace(entry.sortie, packed=packed, cast=cast))


def unpacked_battle(database: Database, sortie: Sortie) -> Journal:
    """Stores it as a new battle."""
    try:
        data = zlib.decompressobj().decompress(b64decode(sortie.packed), MAX_BATTLE_BYTES)
    except (ValueError, zlib.error):
        raise Unreadable(f"The copy of {sortie.scenario} in the campaign's file is damaged. Call it off.") from None
    journal = import_battle(database, data)
    journal.link(lambda kind, name: sortie.cast.get(name.lower(), name) if kind is Character else name)
    return journal


def as_named_now(journal: Journal, battle: Battle) -> tuple[Scenario, Battle, Battle]:
    """A battle's scenario, its opening and a state of it, with the library's present names for classes and people."""
    rename, scenario = journal.renaming(), journal.scenario

    def named(record: E) -> E:
        kind: Any = type(record)
        return replace(record, name=rename(kind, record.name))

    def followed(state: Battle) -> Battle:
        state = state.copy()
        for unit in state.units():
            unit.sheet = named(unit.sheet)
        for ship in state.ships.values():
            ship.officers = {station: rename(Character, name) for station, name in ship.officers.items()}
            ship.aboard = {each.name: each for each in map(named, ship.aboard.values())}
        return state

    sheets, people = tuple(map(named, scenario.sheets)), tuple(map(named, scenario.character))
    scenario = replace(named(relinked(scenario, rename)), sheets=sheets, character=people)
    return scenario, followed(journal.opening), followed(battle)
