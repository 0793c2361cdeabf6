"""A campaign as one file, which carries copies of what it names in the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.formats.kinds import Entry
from d6bridge.formats.references import key_of, split
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.campaign.wear import fitted
from d6bridge.rules.deployment import deploy
from d6bridge.rules.setup.entries import ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

if TYPE_CHECKING:
    from d6bridge.formats.catalog import Catalog


def standing_alone(campaign: Campaign, catalog: Catalog) -> Campaign:
    """With a copy of all that it names, and no more damage than its ships' classes can take now."""
    ships = tuple(fitted(vessel, catalog.find(Sheet, vessel.sheet)) for vessel in campaign.ship)
    return catalog.carrying(replace(campaign, ship=ships))


def checked_campaign(campaign: Campaign, catalog: Catalog) -> Campaign:
    """A campaign from a file, refused if it names what is neither in the file nor in the library."""
    carried = {key_of(type(copy), copy.name) for copy in split(campaign)[1]}
    needed: list[tuple[type[Entry], str]] = [
        *((Sheet, name) for vessel in campaign.ship for name in vessel.classes),
        *((Character, name) for name in campaign.people),
        *((RuleSet, name) for name in filter(None, [campaign.rules])),
        *((Scenario, episode.scenario) for episode in campaign.episode),
    ]
    found = [catalog.find(*each) for each in dict.fromkeys(needed) if key_of(*each) not in carried]
    whole = replace(
        campaign,
        sheets=(*campaign.sheets, *(each for each in found if isinstance(each, Sheet))),
        character=(*campaign.character, *(each for each in found if isinstance(each, Character))),
    )
    people = {name.casefold() for name in whole.people}
    for name in whole.points:
        if name.casefold() not in people:
            raise Unreadable(f"points: {unknown('member of the party', name, whole.people)}")
    deploy(Scenario(ship=tuple(map(_entry, whole.ship)), sheets=whole.sheets))
    for scenario in campaign.scenario:
        catalog.completed(
            replace(
                scenario,
                sheets=(*whole.sheets, *scenario.sheets),
                character=(*whole.character, *scenario.character),
                rule_set=(*scenario.rule_set, *whole.rule_set),
            )
        )
    return campaign


def _entry(vessel: Vessel) -> ShipEntry:
    flights = tuple(SquadronEntry(flight.name, flight.sheet) for flight in vessel.squadron)
    return ShipEntry(
        vessel.name,
        vessel.sheet,
        "party",
        bridge=vessel.bridge,
        damage=vessel.damage,
        damage_in=vessel.damage_in,
        shots_fired=vessel.shots_fired,
        squadron=flights,
    )
