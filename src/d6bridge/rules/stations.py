"""The tables of the bridge (section 3): the stations, the kinds of roll, and what each station may assist."""

from collections.abc import Sequence
from typing import Literal, get_args

BridgeStation = Literal[
    "captain", "first_officer", "pilot", "gunnery", "shields", "sensors", "comms", "engineering", "wing"
]
TurretSeat = Literal["gunnery_2", "gunnery_3", "gunnery_4", "gunnery_5", "gunnery_6"]  # a small craft's other gunners
Station = Literal[BridgeStation, TurretSeat]
System = Literal["weapons", "shields", "engines", "thrusters", "sensors", "comms", "hull", "bridge", "hyperdrive"]
AssistedRoll = Literal[
    "to_hit", "evasion", "maneuver", "transfer", "repair", "overload", "backup", "shut_down", "scan", "decipher",
    "punch_through", "brace",
]  # fmt: skip
SkillRoll = Literal[
    AssistedRoll, "asteroids", "ram", "astrogation", "jam", "distress", "initiative", "tactics", "hail", "resolve",
    "idea",
]  # fmt: skip
# Each pool of these kinds is one unit's own, and passes through `pools.modifiers`.
UnitRoll = Literal[SkillRoll, "damage", "resistance"]
# What rules, forecasts and waiting rolls match on. A roll's label is only words.
RollKind = Literal[UnitRoll, "help", "size", "impact", "boarding", "opposition"]

# What a roll has a chance of, where no order says.
ROLL_AIMS: dict[RollKind | None, str] = {
    "to_hit": "to hit",
    "maneuver": "to make the move",
    "asteroids": "to clear the asteroids",
    "resistance": "to pass the mines unhurt",
    "punch_through": "to get through",
    "overload": "to hold the power",
    "repair": "to finish a repair",
}

STATIONS: tuple[Station, ...] = get_args(BridgeStation)
GUN_SEATS: tuple[Station, ...] = ("gunnery", *get_args(TurretSeat))
OFFICERS = STATIONS[2:]
ESSENTIAL: tuple[Station, ...] = ("pilot", "gunnery", "shields")
LEADERS: tuple[Station, ...] = ("captain", "first_officer")
FIRST_OFFICER_CHARGES = 2

UNCOMMANDED: dict[Station, str] = {
    "first_officer": "does nothing",
    "pilot": "-1D",
    "gunnery": "-1D",
    "shields": "-1D",
    "sensors": "scans only when ordered to",
    "comms": "links and coordinates only when ordered to",
    "engineering": "no repairs, and power returns to normal",
    "wing": "squadrons are uncoordinated",
}


POWERED: tuple[System, ...] = ("weapons", "shields", "engines", "thrusters", "sensors", "comms")
REPAIRABLE: tuple[System, ...] = (*POWERED, "hull", "hyperdrive")

# For a transfer or a repair, the systems that it must concern.
ASSISTS: dict[Station, dict[AssistedRoll, tuple[System, ...]]] = {
    "pilot": {"evasion": (), "maneuver": (), "transfer": ("engines", "thrusters"), "repair": ("engines", "thrusters")},
    "gunnery": {"to_hit": (), "transfer": ("weapons",), "repair": ("weapons",)},
    "shields": {"brace": (), "overload": (), "backup": (), "shut_down": (), "transfer": ("shields",)},
    "sensors": {"scan": (), "transfer": ("sensors",)},
    "comms": {"decipher": (), "punch_through": (), "transfer": ("comms",)},
    "engineering": {"transfer": POWERED, "repair": REPAIRABLE, "overload": ()},
    "wing": {"to_hit": (), "evasion": ()},
}


def spoken(name: str) -> str:
    """`first_officer` as `first officer`."""
    return name.replace("_", " ")


def title(station: Station) -> str:
    return spoken(station).capitalize()


def acting_for(station: Station, charge: Sequence[Station]) -> Sequence[Station]:
    """The officers whose work a station does: a first officer's `charge`, or else its own."""
    return charge if station == "first_officer" else (station,)
