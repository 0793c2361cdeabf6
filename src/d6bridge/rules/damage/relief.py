"""Disabled stations, and when they are due to be relieved (3.8)."""

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

TURNS_TO_RELIEVE = 2


def set_disabled(ship: Ship, station: Station, disabled: bool) -> None:
    crew = ship.crew
    if station not in crew.stations:
        raise Unreadable(unknown(f"station on {ship.name}", station, crew.stations))
    out = tuple(other for other in crew.stations if (disabled if other == station else other in crew.disabled))
    if ship.cockpit:
        ship.cockpit = replace(ship.cockpit, disabled=out)
    else:
        ship.bridge = replace(ship.bridge, disabled=out)
    ship.relief = {other: turn for other, turn in ship.relief.items() if other != station}


def disable_by_hit(battle: Battle, ship: Ship, station: Station) -> None:
    if station not in ship.bridge.disabled:
        set_disabled(ship, station, True)
        ship.relief = ship.relief | {station: battle.turn + TURNS_TO_RELIEVE}
