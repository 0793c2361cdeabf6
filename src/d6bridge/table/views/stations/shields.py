"""The shields: each arc's strength, whom it will face, and which to brace."""

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.odds import pool_chance
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.shields import BRACE_DIFFICULTY, backup_reserve
from d6bridge.rules.geometry import arc_towards
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.assists import Assists, assisted
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.setup.sheets import ARCS, Arc
from d6bridge.rules.stations import Station
from d6bridge.table.views.field import ShieldView, shield_views
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import ships_first
from d6bridge.table.views.stations.offers import Switch


class ArcView(Struct, frozen=True):
    """`facing` are the enemies off this arc once the ship has moved. `brace` picks it, or leaves it out again."""

    arc: Arc
    shield: ShieldView
    facing: list[str]
    brace: Switch


class Shields(Struct, frozen=True):
    """`chances` are those of covering one arc, two, three and four. A small craft's arcs are as they will be angled."""

    arcs: list[ArcView]
    chances: list[float]
    backup: int
    has_points: bool


def panel(console: Console, station: Station) -> Shields:
    ship, ahead = console.ship, console.forecast
    enemies = ahead.battle.enemies(ahead.ship)
    picked = {arc for order in console.budget.given["brace"] for arc in order.arcs}
    others = [order for order in console.orders_of(station) if order.do != "brace"]

    def brace(arc: Arc) -> Switch:
        arcs = tuple(other for other in ARCS if (other in picked) != (other == arc))
        orders = others + [Order("shields", "brace", arcs=arcs)] * bool(arcs)
        return Switch(f"Angle {arc}", arc in picked, console.set_orders(station, orders))

    arcs = [
        ArcView(arc, shield, ships_first(e for e in enemies if arc_towards(ahead.ship, e) == arc), brace(arc))
        for arc, shield in shield_views(ahead.ship if model_of(ship).shares_shields else ship).items()
    ]
    return Shields(arcs, _chances(console), backup_reserve(ship), not model_of(ship).shares_shields)


def _chances(console: Console) -> list[float]:
    orders = (*(o for o in console.plan.orders if o.do != "brace"), Order("shields", "brace", arcs=("front",)))
    ship = replace(console.ship, plan=replace(console.plan, orders=orders))
    pool = assisted(crew_pool(console.known, ship, "shields", "brace"), Assists(ship, "brace").take())
    return [pool_chance(pool, console.known.settings.wild, needed) for needed in BRACE_DIFFICULTY]
