"""Which picture goes with what in a battle. It is the library's word as of now, so that a new picture shows at once."""

from collections.abc import Mapping

from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.state import Battle
from d6bridge.store.battle_file import MAX_PART_BYTES
from d6bridge.store.battles import Journal
from d6bridge.store.campaign_battle import battle_key
from d6bridge.store.library import Library
from d6bridge.store.pictures import GALLERY_NOTE, Gallery, without_images


def carried_gallery(library: Library, journal: Journal, campaign: Campaign | None) -> Gallery | None:
    """With its images, for the battle's file."""
    gallery = gallery_of(library, journal, journal.battle_at(journal.length), campaign)
    return library.pictures.carried(gallery, MAX_PART_BYTES // 2) if gallery != Gallery() else None


def gallery_in(scenario: Scenario) -> Gallery:
    """Of a complete scenario, as it stands."""
    groups = (scenario.sheets, scenario.ship, scenario.character)
    classes, ships, people = ({each.name: each.picture for each in group if each.picture} for group in groups)
    return Gallery(classes, ships, people, scenario.backdrop)


def gallery_of(library: Library, journal: Journal, battle: Battle, campaign: Campaign | None = None) -> Gallery:
    """A battle's own copy speaks only for what the library no longer has. One from a file brought its own pictures.

    The `campaign` counts only if this is its battle.
    """
    rename, own = journal.renaming(), journal.scenario
    brought = journal.read_note(GALLERY_NOTE, Gallery, Gallery())
    scenario = library.readable(Scenario, rename(Scenario, own.name)) or own
    ships = {(entry.name, rename(Sheet, entry.sheet).casefold()): entry for entry in own.ship}
    now = {(entry.name, entry.sheet.casefold()): entry for entry in scenario.ship}
    entries = {entry.name: now.get(ship, entry) for ship, entry in ships.items()}
    fleet = campaign.ship if campaign and campaign.is_waiting_for(battle_key(journal)) else ()
    vessels = {name: each for each in fleet for name in (*each.formerly, each.name)}
    copies = {unit.sheet.name: unit.sheet for unit in battle.units()}
    sheets = {name: library.readable(Sheet, rename(Sheet, name)) or copy for name, copy in copies.items()}
    people = {copy.name: library.readable(Character, rename(Character, copy.name)) or copy for copy in own.character}
    gallery = Gallery(
        _given(sheets, brought.classes),
        _given(vessels, _given(entries, brought.ships)),
        _given(people, brought.people),
        scenario.backdrop or brought.backdrop,
    )
    return library.pictures.filed(without_images(gallery))


def _given(
    records: Mapping[str, Sheet | Character | ShipEntry | Vessel], otherwise: Mapping[str, Picture]
) -> dict[str, Picture]:
    return {**otherwise, **{name: record.picture for name, record in records.items() if record.picture}}
