"""What anyone can tell of a class of ship by looking at it: what it is for, how long it is, and where its guns are."""

import re
from collections import Counter
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from d6bridge.rules.setup.sheets import Sheet, arcs_of

Role = Literal[
    "station", "warship", "escort", "carrier", "hauler", "liner", "freighter", "shuttle", "bomber", "fighter"
]

_LONGEST_FIGHTER_M, _LONGEST_BOAT_M, _LONGEST_ESCORT_M = 20, 80, 400
_USUAL_LENGTH_M = {"capital": 300, "starfighter": 15}

# The words in a class's name that say what it is for, and its role if it is a boat or a ship. The first match counts.
_CALLED: list[tuple[str, Role, Role]] = [
    ("bomber", "bomber", "escort"),
    ("fighter|interceptor|drone", "fighter", "escort"),
    ("yacht|liner|luxury|courier|scout|survey|explorer", "shuttle", "liner"),
    (r"shuttle|pod\b|lander|drop.?ship|landing", "shuttle", "hauler"),
    (
        "freight|transport|cargo|haul|barge|tanker|tender|bulk|mining|tug|lighter|trader",
        "freighter",
        "hauler",
    ),
    ("carrier", "freighter", "carrier"),
    ("corvette|frigate|cutter|picket|patrol|gunship|gunboat|raider", "bomber", "escort"),
    ("cruiser|destroyer|battleship|dreadn", "bomber", "warship"),
]


class Design(Struct, frozen=True, cache_hash=True):
    """Guns are counted by where they bear. `broadside` is for one side."""

    role: Role
    length_m: float
    speed: float = 0
    forward: int = 0
    broadside: int = 0
    turrets: int = 0


def design_of(sheet: Sheet) -> Design:
    guns: Counter[str] = Counter()
    for weapon in sheet.weapon:
        for mount, count in weapon.arcs.items():
            arcs = arcs_of(mount)
            guns[arcs[0] if len(arcs) == 1 else "turret"] += count
    length, speed = sheet.length_m or _USUAL_LENGTH_M.get(sheet.scale, 6), sheet.space or 0
    role = _role(sheet.name, length, speed, guns.total())
    return Design(role, length, speed, guns["front"], max(guns["left"], guns["right"]), guns["turret"] + guns["back"])


@lru_cache(maxsize=256)
def _role(name: str, length: float, speed: float, guns: int) -> Role:
    is_boat = length <= _LONGEST_BOAT_M
    if not speed and not is_boat:
        return "station"
    for words, boat, ship in _CALLED:
        if re.search(words, name, re.IGNORECASE):
            return boat if is_boat else ship
    if is_boat:
        return "freighter" if length > _LONGEST_FIGHTER_M else "fighter" if guns else "shuttle"
    return "hauler" if guns < 4 else "escort" if length <= _LONGEST_ESCORT_M else "warship"
