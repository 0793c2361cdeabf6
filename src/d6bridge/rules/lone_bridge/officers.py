"""Correcting who holds a station, or their Command, once a bridge is open."""

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.actions import SetOfficer
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.bridge import command_codes, require_ratings
from d6bridge.rules.facts.lone_bridge import OfficerSet
from d6bridge.rules.stations import STATIONS, Station
from d6bridge.rules.units import Ship


def set_officer(context: StepContext, action: SetOfficer) -> None:
    """A character brings their own Command. Nameless officers who have the usual one follow the captain's (3.2)."""
    ship = context.battle.ship(action.ship)
    before, officers = ship.bridge, ship.officers
    usual = command_codes({"captain": before.command("captain")}, before.settings)
    codes = zip(STATIONS, before.codes, usual, strict=True)
    stated = {s: code for s, code, default in codes if code != default or s in officers or s == "captain"}
    if action.character is not None:
        ship.officers = _reseated(ship, action.station, action.character)
    moved = [station for station in STATIONS if ship.officers.get(station) != officers.get(station)]
    for station in moved:
        if name := ship.officers.get(station):
            stated[station] = ship.aboard[name].command
        elif station != "captain":
            del stated[station]
    if action.command is not None:
        require_ratings(action.command)
        stated[action.station] = action.command
    ship.bridge = replace(before, codes=command_codes(stated, before.settings))
    for station in dict.fromkeys([action.station, *moved]):
        fact = OfficerSet(ship.name, station, ship.bridge.command(station), ship.officers.get(station, ""))
        context.emit_private(fact, station, ship)


def _reseated(ship: Ship, station: Station, name: str) -> dict[Station, str]:
    """Someone who has a station already changes places with this one's holder."""
    if name and name not in ship.aboard:
        raise Unreadable(unknown("character", name, ship.aboard))
    vacated = {post: ship.officers.get(station, "") for post, holder in ship.officers.items() if holder == name}
    return {post: holder for post, holder in (ship.officers | vacated | {station: name}).items() if holder}
