"""The wing: each squadron, and the mission that it will fly."""

from msgspec import Struct

from d6bridge.rules.squadrons.missions import AT_THE_ENEMY, coordinated, guarded_ship, squadron_target
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Squadron
from d6bridge.table.views.stations.console import Console


class Flight(Struct, frozen=True):
    """`mission` reads on from "will"."""

    name: str
    fighters: int
    mission: str


class Wing(Struct, frozen=True):
    flights: list[Flight]


def panel(console: Console, station: Station) -> Wing:
    ahead = console.forecast
    led = {squadron.name for squadron in coordinated(ahead.battle, ahead.ship)}
    return Wing(
        [
            Flight(one.name, console.known.squadrons[one.name].fighters, _mission(ahead.battle, one, one.name in led))
            for one in ahead.battle.wing(ahead.ship)
        ]
    )


def _mission(battle: Battle, squadron: Squadron, is_led: bool) -> str:
    """`squadron` is as the plan will leave it."""
    if squadron.docked or (is_led and squadron.mission == "dock"):
        return "be in the hangar" if squadron.docked else "fly home to rearm"
    if is_led and squadron.mission not in AT_THE_ENEMY and (ward := guarded_ship(battle, squadron)):
        return f"guard {ward.name}"
    if not (target := squadron_target(battle, squadron, is_led)):
        return "have no enemy to go for"
    return f"{squadron.mission} {target.name}" if is_led else f"attack {target.name}, without your orders"
