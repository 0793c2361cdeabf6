"""Where new ships and squadrons take their places in a scenario."""

from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.campaign.sortie import free_name
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import GUN_SEATS
from d6bridge.table.preparation.officers import is_fighter, seated

MOST_LINED_UP = 12

# How far from the middle a side's line stands, and the gap between its ships.
_CAPITAL_LINE = (24, 12)
_SMALL_LINE = (16, 4)
# Where each side's first ship stands and heads; further sides share these places, further out.
_CORNERS = ((-1, 0, 90), (1, 0, 270), (0, 1, 180), (0, -1, 0))


def with_ship(scenario: Scenario, sheet: Sheet, side: str) -> Scenario:
    side, x, y, heading = _next_place(scenario, sheet, side)
    return replace(
        scenario,
        ship=(*scenario.ship, ShipEntry(unit_name(sheet, scenario.unit_names), sheet.name, side, x, y, heading)),
    )


def require_fighters(sheet: Sheet) -> None:
    if sheet.scale == "capital":
        raise Forbidden(f"{sheet.name} is a capital ship, and a squadron is made of smaller craft. Choose a fighter.")


def with_lone_squadron(scenario: Scenario, sheet: Sheet, side: str) -> Scenario:
    side, x, y, heading = _next_place(scenario, sheet, side)
    name = unit_name(sheet, scenario.unit_names, squadron=True)
    flight = LoneSquadronEntry(name, sheet.name, side, x=x, y=y, heading=heading)
    return replace(scenario, squadron=(*scenario.squadron, flight))


def _next_place(scenario: Scenario, sheet: Sheet, side: str) -> tuple[str, float, float, float]:
    """The first gap in a side's line. Small craft fly closer together, ahead of the capital ships."""
    side = next((known for known in scenario.sides if known.casefold() == side.casefold()), side)
    lap, corner = divmod([*scenario.sides, side].index(side), len(_CORNERS))
    east, north, heading = _CORNERS[corner]
    out, gap = _CAPITAL_LINE if sheet.scale == "capital" else _SMALL_LINE
    out *= 1 + lap
    taken = {(unit.x, unit.y) for unit in scenario.ship} | {(unit.x, unit.y) for unit in scenario.squadron}
    alongs = (gap * ((place + 1) // 2) * (1 if place % 2 else -1) for place in count())
    places = ((east * out + north * along, north * out + east * along) for along in alongs)
    return side, *next(place for place in places if place not in taken), heading


def unit_name(sheet: Sheet, taken: Iterable[str], *, squadron: bool = False) -> str:
    """A new unit is named for its class, with a number if it must be."""
    wanted = f"{sheet.name} flight" if squadron else sheet.name
    return free_name(wanted[: MAX_NAME - 6].strip(), list(taken))


def first_battle(sheets: Sequence[Sheet], crew: Sequence[Character], party: str | None) -> Scenario:
    """With a `crew`, the first ship is theirs and the others are the enemy. With none, the ships take sides in turn."""
    sheets = [*sheets, *sheets][: max(2, min(len(sheets), MOST_LINED_UP))]
    scenario = _crewed(sheets[0], crew, party)
    others = [(sheet, "red" if crew or number % 2 else "blue") for number, sheet in enumerate(sheets[1:], 1)]
    among_capitals = any(sheet.scale == "capital" for sheet in sheets)
    if crew and not among_capitals:  # an enemy for each pilot or, on a freighter, each gunner
        wanted = max(len(scenario.ship), sum(seat in GUN_SEATS for seat in scenario.ship[0].officers))
        others = list(islice(cycle(others), max(wanted, len(others))))
    for sheet, side in others:
        scenario = (with_lone_squadron if among_capitals and is_fighter(sheet) else with_ship)(scenario, sheet, side)
    return replace(scenario, name=f"{sheets[0].name} against {sheets[1].name}"[:MAX_NAME].strip())


def _crewed(sheet: Sheet, crew: Sequence[Character], party: str | None) -> Scenario:
    """One ship for them all, or as many fighters as it takes."""
    scenario, waiting, in_fighters = Scenario(), list(crew), is_fighter(sheet)
    while not scenario.ship or (in_fighters and waiting and len(scenario.ship) < MOST_LINED_UP):
        *ships, ship = with_ship(scenario, sheet, "blue").ship
        ship = seated(ship, sheet, waiting)
        waiting = [person for person in waiting if person.name not in ship.officers.values()]
        if not in_fighters:
            ship = replace(ship, party=party, aboard=() if party else tuple(person.name for person in waiting))
        scenario = replace(scenario, ship=(*ships, ship))
    return scenario
