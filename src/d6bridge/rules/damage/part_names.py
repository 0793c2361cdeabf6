"""What the parts of a ship are called, and the system that each belongs to. A battery is a part by its own name."""

from d6bridge.rules.setup.sheets import ARCS, Arc
from d6bridge.rules.stations import System

SHIELD: dict[Arc, str] = {arc: f"{arc} shields" for arc in ARCS}
MACHINERY: tuple[System, ...] = ("engines", "thrusters", "sensors", "comms")

NAV_COMPUTER, DRIVE_ALIGNMENT = "nav computer", "drive alignment"  # only bands damage these (15.4)
CONTROLS = "controls"  # lose no points, but are repaired like a part when they are dead

_SYSTEM_OF: dict[str, System] = {"hull": "hull"}
_SYSTEM_OF |= {system: system for system in (*MACHINERY, "shields", "hyperdrive")}
_SYSTEM_OF |= dict.fromkeys((NAV_COMPUTER, DRIVE_ALIGNMENT), "hyperdrive")
_SYSTEM_OF |= dict.fromkeys(SHIELD.values(), "shields")


def system_of(part: str) -> System:
    return _SYSTEM_OF.get(part, "weapons")
