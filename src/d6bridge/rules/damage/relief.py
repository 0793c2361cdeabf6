"""Disabled stations, and when they are due to be relieved (3.8)."""

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.damage.model import Draw
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import STATIONS, Station
from d6bridge.rules.units import Ship

TURNS_TO_RELIEVE = 2


def set_disabled(ship: Ship, station: Station, disabled: bool) -> None:
    crew = ship.crew
    if station not in crew.stations:
        raise Unreadable(unknown(f"station on {ship.name}", station, crew.stations))
    out = tuple(other for other in crew.stations if (disabled if other == station else other in crew.disabled))
    ship.set_crew(replace(crew, disabled=out))
    ship.relief = {other: turn for other, turn in ship.relief.items() if other != station}


def hit_bridge(battle: Battle, ship: Ship, times: int, draw: Draw) -> tuple[Station, ...]:
    """Disable so many stations at random, and say which. One may be hit twice (5.5)."""
    stations = tuple(dict.fromkeys([STATIONS[draw(len(STATIONS))] for _ in range(times)]))
    for station in stations:
        if station not in ship.bridge.disabled:
            set_disabled(ship, station, True)
            ship.relief = ship.relief | {station: battle.turn + TURNS_TO_RELIEVE}
    return stations
