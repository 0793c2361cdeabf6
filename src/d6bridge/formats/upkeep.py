"""Keeping a scenario or a campaign in step with an edit to a class or a party that it uses."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.formats.kinds import Entry
from d6bridge.rules.campaign import wear
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

if TYPE_CHECKING:
    from d6bridge.formats.catalog import Catalog


def weapons_renamed(before: Entry, after: Entry) -> dict[str, str]:
    return wear.weapons_renamed(before, after) if isinstance(before, Sheet) and isinstance(after, Sheet) else {}


def rearmed(user: Entry, sheet: str, weapons: dict[str, str]) -> Entry:
    """With the damage and the spent shots of each ship of a class under its weapons' new names."""

    def ship(each: wear.Worn) -> wear.Worn:
        return wear.rearmed(each, weapons) if each.sheet.casefold() == sheet.casefold() else each

    if isinstance(user, Scenario):
        return replace(user, ship=tuple(map(ship, user.ship)))
    return replace(user, ship=tuple(map(ship, user.ship))) if isinstance(user, Campaign) else user


def adapted(user: Entry, before: Entry, after: Entry, catalog: Catalog) -> Entry:
    """A campaign needs nothing here, since its ships are fitted to their classes whenever they are used."""
    if not isinstance(user, Scenario):
        return user
    if isinstance(before, Party) and isinstance(after, Party):
        gone = {name.casefold() for name in before.names} - {name.casefold() for name in after.names}
        return replace(user, ship=tuple(_without(ship, after.name, gone) for ship in user.ship))
    if isinstance(after, Sheet) and catalog.flaw(user):
        with suppress(Unreadable):  # the class can no longer fight at all
            return replace(user, ship=tuple(_fitted(ship, after) for ship in user.ship))
    return user


def _without(ship: ShipEntry, party: str, gone: set[str]) -> ShipEntry:
    """Whoever leaves a party leaves their station on its ship."""
    staying = {station: name for station, name in ship.posts.items() if name.casefold() not in gone}
    is_theirs = (ship.party or "").casefold() == party.casefold()
    return replace(ship, officers={**staying}) if is_theirs and staying != ship.posts else ship


def _fitted(ship: ShipEntry, sheet: Sheet) -> ShipEntry:
    if ship.sheet.casefold() != sheet.name.casefold():
        return ship
    bridge = ship.bridge or bool(ship.squadron)
    vessel = Vessel(
        ship.name, sheet.name, bridge=bridge, damage=ship.damage, damage_in=ship.damage_in, shots_fired=ship.shots_fired
    )
    vessel = wear.fitted(vessel, sheet)
    return replace(ship, damage=vessel.damage, shots_fired=vessel.shots_fired)
