"""A small craft's guns, as one person fires them."""

from msgspec import Struct

from d6bridge.rules.crews.cockpit import Mount
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.fire.aiming import main_target
from d6bridge.rules.fire.volley import shots_ready
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.craft_actions import Burst, bursts, guns_at
from d6bridge.rules.stations import Station
from d6bridge.table.drafts.edits import SetOrders
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import Contact, contact, ships_first
from d6bridge.table.views.stations.offers import Switch
from d6bridge.table.views.stations.volleys import SalvoView, salvo


class Turret(Struct, frozen=True):
    """`weapons` is empty for someone who has only one. `salvo` is all their fire at one target."""

    contacts: list[Contact]
    weapons: list[Switch]
    shots: list[Switch]
    salvo: SalvoView | None


def mounts_at(console: Console, station: Station) -> list[Mount]:
    ship, seats = console.ship, console.seats_at(station)
    return [m for m in ship.mounts if m.seat in seats and guns_at(ship, m)]


def panel(console: Console, station: Station) -> Turret:
    ship, mounts = console.ship, mounts_at(console, station)
    if not mounts:
        return Turret([], [], [], None)
    firing = [burst for burst in bursts(ship, console.plan) if burst.mount in mounts]
    mount, shots, named, _ = firing[0] if firing else Burst(_handiest(console, mounts), 1)
    main = main_target(console.forecast.battle, console.forecast.ship)
    target = named or (main.name if main else None)
    others = [order for order in console.orders_of(station) if order.do != "fire"]

    def fire(mount: Mount = mount, target: str | None = target, shots: int = shots) -> SetOrders:
        order = Order(mount.seat, "fire", battery=mount.battery, target=target, shots=min(shots, most(mount)))
        return console.set_orders(station, [*others, order])

    def most(mount: Mount) -> int:
        return max(1, shots_ready(console.known, ship, ship.sheet.batteries[mount.battery]))

    def aim_at(name: str) -> Contact:
        """A second tap holds fire."""
        chosen = bool(firing) and name == target
        return contact(console, name, chosen, console.set_orders(station, others) if chosen else fire(target=name))

    fired = [v for v in console.volleys_at(station) if v.target.name == target and not v.system]
    return Turret(
        [aim_at(name) for name in ships_first(console.known.enemies(ship))],
        [Switch(one.battery, bool(firing) and one == mount, fire(one)) for one in mounts if mounts[1:]],
        [Switch(counted(n, "shot"), bool(firing) and n == shots, fire(shots=n)) for n in range(1, most(mount) + 1)],
        salvo(console, [v for v in fired if v.battery.weapon.kind == fired[0].battery.weapon.kind]),
    )


def _handiest(console: Console, mounts: list[Mount]) -> Mount:
    """A plain gun before one that has ammunition to run out of."""
    batteries = console.ship.sheet.batteries
    return min(
        mounts, key=lambda m: (bool(batteries[m.battery].weapon.ammo), batteries[m.battery].weapon.kind != "gun")
    )
