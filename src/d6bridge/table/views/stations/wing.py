"""The wing: each squadron, and the missions that a tap gives it."""

from msgspec import Struct

from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import Order
from d6bridge.rules.squadrons.missions import coordinated, guarded_ship, squadron_target
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Squadron
from d6bridge.table.drafts.edits import SetOrders
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import Contact, ships_first
from d6bridge.table.views.stations.offers import Switch


class Flight(Struct, frozen=True):
    """`contacts` are the enemies that it could attack, and the ships that it could guard."""

    name: str
    fighters: int
    mission: str
    contacts: list[Contact]
    switches: list[Switch]


class Wing(Struct, frozen=True):
    flights: list[Flight]


def panel(console: Console, station: Station) -> Wing:
    ahead = console.forecast
    led = {squadron.name for squadron in coordinated(ahead.battle, ahead.ship)}
    return Wing([_flight(console, squadron, squadron.name in led) for squadron in ahead.battle.wing(ahead.ship)])


def _flight(console: Console, squadron: Squadron, is_led: bool) -> Flight:
    """`squadron` is as the plan will leave it."""
    ship, battle = console.ship, console.forecast.battle
    ward, target = guarded_ship(battle, squadron), squadron_target(battle, squadron, is_led)
    orders = console.orders_of("wing")
    others = [order for order in orders if order.do != "mission" or order.squadron != squadron.name]

    def send(mode: str, **mark: str) -> SetOrders:
        """Tapping a mission that was just given takes it back."""
        order = Order("wing", "mission", squadron=squadron.name, mode=mode, target=mark.get("at"), ally=mark.get("by"))
        return console.set_orders("wing", others + [order] * (order not in orders))

    def guard(friend: Ship) -> Contact:
        is_own = friend.name == ship.name
        chosen = bool(ward and ward.name == friend.name) and squadron.mission != "dock"
        command = send("screen") if is_own else send("escort", by=friend.name)
        return Contact(friend.name, "screen" if is_own else "escort", chosen, command)

    attacks = [
        Contact(
            name,
            f"attack, {round(distance(console.known.unit(squadron.name), battle.unit(name)))} away",
            bool(squadron.mission == "attack" and target and target.name == name),
            send("attack", at=name),
        )
        for name in ships_first(console.known.enemies(ship))
    ]
    harry = [
        Switch(f"Harry {enemy.name}", squadron.mission == "harry", send("harry", at=enemy.name))
        for enemy in [target]
        if isinstance(enemy, Ship) and not enemy.cockpit
    ]
    return Flight(
        squadron.name,
        console.known.squadrons[squadron.name].fighters,
        "docked" if squadron.docked else squadron.mission if is_led else "uncoordinated",
        attacks + [guard(friend) for friend in (ship, *console.known.friends(ship))],
        [*harry, Switch("Dock", squadron.mission == "dock", send("dock"))],
    )
