"""Seating characters by their best skills."""

from collections.abc import Sequence

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE
from d6bridge.rules.crews.cockpit import cockpit_for
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.shipyard import is_small_craft
from d6bridge.rules.stations import GUN_SEATS, STATIONS, Station

SHORTEST_TRANSPORT_M = 20

SKILL_AT: dict[Station, str] = {
    "captain": "command",
    "first_officer": "command",
    "pilot": "piloting",
    **dict.fromkeys(GUN_SEATS, "gunnery"),
    "shields": "shields",
    "sensors": "sensors",
    "comms": "communications",
    "engineering": "repair",
    "wing": "tactics",
}


def is_fighter(sheet: Sheet) -> bool:
    """A craft with no room for anyone but its own crew, unlike a freighter or a shuttle."""
    if sheet.length_m is None:
        return sheet.scale != "capital" and _heads(sheet) <= 2
    return sheet.scale != "capital" and sheet.length_m < SHORTEST_TRANSPORT_M


def seated(ship: ShipEntry, sheet: Sheet, people: Sequence[Character]) -> ShipEntry:
    """The captain or the pilot is chosen first. After that, the best skill on offer takes its seat."""
    if is_small_craft(sheet, ship):
        seats, room = list(cockpit_for(sheet, {}).stations), _heads(sheet) if is_fighter(sheet) else len(people)
    else:
        seats, room = [seat for seat in STATIONS if seat != "wing" or ship.squadron], len(people)

    def fit(seat: Station, person: Character) -> tuple[bool, bool, int]:
        code, _, untrained = person.rating(SKILL_AT[seat], sheet)
        needed = seat == "pilot" or seat in GUN_SEATS  # a close call goes to the helm and the guns
        return seat == seats[0], not untrained, (code + ONE_DIE if needed else code).in_pips

    posts: dict[Station, str] = {}
    offers = ((seat, person) for seat in seats for person in people)
    for seat, person in sorted(offers, key=lambda offer: fit(*offer), reverse=True):
        if len(posts) < room and seat not in posts and person.name not in posts.values():
            posts[seat] = person.name
    return replace(ship, officers={seat: posts[seat] for seat in seats if seat in posts})


def _heads(sheet: Sheet) -> int:
    return len({person for _, person in cockpit_for(sheet, {}).seats})
