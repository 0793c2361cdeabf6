"""Communications, beyond its orders."""

from msgspec import Struct

from d6bridge.rules.stations import Station
from d6bridge.table.views.stations.console import Console


class Comms(Struct, frozen=True):
    """`joint_fire` is whether the ship agrees to it, and None for a ship with no ally."""

    joint_fire: bool | None


def panel(console: Console, station: Station) -> Comms:
    return Comms(console.plan.joint_fire if console.known.friends(console.ship) else None)
