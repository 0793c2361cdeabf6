"""A campaign as one file, which carries copies of what it names in the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.formats.bundle import original
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.deployment import deploy
from d6bridge.rules.setup.entries import ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

if TYPE_CHECKING:
    from d6bridge.formats.catalog import Catalog


def standing_alone(campaign: Campaign, catalog: Catalog) -> Campaign:
    """With a copy of all that it names and does not yet carry. A bundled scenario is the same everywhere."""
    classes = {name.casefold(): name for vessel in campaign.ship for name in vessel.classes}
    people = {name.casefold(): name for name in campaign.people}
    scenarios = {episode.scenario.casefold(): episode.scenario for episode in campaign.episode}
    for wanted, carried in ((classes, campaign.sheets), (people, campaign.character), (scenarios, campaign.scenario)):
        for copy in carried:
            wanted.pop(copy.name.casefold(), None)
    own = (name for name in scenarios.values() if catalog.find(Scenario, name) != original(Scenario, name))
    return replace(
        campaign,
        sheets=(*campaign.sheets, *(catalog.find(Sheet, name) for name in classes.values())),
        character=(*campaign.character, *(catalog.find(Character, name) for name in people.values())),
        scenario=(*campaign.scenario, *map(catalog.scenario, own)),
    )


def checked_campaign(campaign: Campaign, catalog: Catalog) -> Campaign:
    """A campaign from a file, refused if it names what is neither in the file nor in the library."""
    whole = standing_alone(campaign, catalog)
    people = {name.casefold() for name in whole.people}
    for name in whole.points:
        if name.casefold() not in people:
            raise Unreadable(f"points: {unknown('member of the party', name, whole.people)}")
    deploy(Scenario(ship=tuple(map(_entry, whole.ship)), sheets=whole.sheets))
    for scenario in campaign.scenario:
        catalog.completed(
            replace(
                scenario, sheets=(*whole.sheets, *scenario.sheets), character=(*whole.character, *scenario.character)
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
        shots_fired=vessel.shots_fired,
        squadron=flights,
    )
