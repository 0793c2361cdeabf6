"""Sensors and communications (section 8)."""

from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, MODERATE, Pool
from d6bridge.rules.crew import Assists, assisted, crew_pool
from d6bridge.rules.geometry import arc_towards
from d6bridge.rules.parts import SHIELD, extra_power
from d6bridge.rules.power import HELD_DICE
from d6bridge.rules.scene import Scene
from d6bridge.rules.state import Battle, Scan, Ship, can_target
from d6bridge.rules.stations import Station


def signal_pool(battle: Battle, ship: Ship, station: Station) -> Pool:
    """For `sensors` or `comms`, whose equipment has the name of its station."""
    pool = crew_pool(battle, ship, station, "sensors" if station == "sensors" else "communications")
    return pool.plus("power", Code(extra_power(ship, station))).plus("damage", Code(-ship.damage.get(station, 0)))


def can_link(ship: Ship) -> bool:
    return bool(ship.review.deeds["link"]) and HELD_DICE["comms"] + extra_power(ship, "comms") > 0


def jamming_against(battle: Battle, ship: Ship) -> int | None:
    jammers = (other for other in battle.ships.values() if other.side != ship.side and other.fighting)
    return max((other.jamming for other in jammers if other.jamming is not None), default=None)


def scan(scene: Scene, ship: Ship) -> None:
    assists = Assists(ship, "scan")
    for order in ship.review.deeds["scan"]:
        target = scene.battle.ship(str(order.target))
        if not can_target(ship, target):
            continue
        pool = assisted(signal_pool(scene.battle, ship, "sensors"), assists.take())
        if locked := scene.test("Scan", ship, "sensors", pool, MODERATE):
            ship.locks = ship.locks | {target.name: arc_towards(target, ship)}
            _read_out(scene.battle, ship, target)
        outcome = f"scans {target.name} and has a lock" if locked else f"fails to scan {target.name}"
        scene.confide("scan", f"{ship.name} {outcome}.", ship, target.name)


def update_locks(battle: Battle) -> None:
    """Drop each lock whose target now shows another arc, and keep the readings of the rest current."""
    for ship in battle.ships.values():
        if ship.locks:
            ship.locks = {
                name: arc
                for name, arc in ship.locks.items()
                if ship.fighting and can_target(ship, target := battle.ships[name]) and arc_towards(target, ship) == arc
            }
            for name in ship.locks:
                _read_out(battle, ship, battle.ships[name])


def _read_out(battle: Battle, ship: Ship, target: Ship) -> None:
    # A scan shows the power in the shields, but not which other systems gave or took it.
    shields = SHIELD.values()
    routes = tuple(
        (source if source in shields else "", sink if sink in shields else "")
        for source, sink in target.routes
        if source in shields or sink in shields
    )
    target.scanned_by = target.scanned_by | {ship.side: Scan(battle.turn, target.damage, routes, target.down)}


def signal(scene: Scene, ship: Ship) -> None:
    battle, deeds = scene.battle, ship.review.deeds
    if deeds["link"]:
        _link(scene, ship)
    for _ in deeds["jam"]:
        total = scene.roll("Jamming", ship, "comms", signal_pool(battle, ship, "comms")).total
        ship.jamming = max(total, ship.jamming or 0)
        scene.confide("comms", f"{ship.name} jams enemy links at {ship.jamming}.", ship)
    assists = Assists(ship, "decipher")
    for order in deeds["decipher"]:
        target = battle.ship(str(order.target))
        if not can_target(ship, target):
            continue
        pool = assisted(signal_pool(battle, ship, "comms"), assists.take())
        if broken := scene.test("Decipher", ship, "comms", pool, DIFFICULT):
            ship.deciphered += ((target.name, battle.turn + 1),)
        outcome = "breaks" if broken else "fails to break"
        scene.confide("comms", f"{ship.name} {outcome} {target.name}'s cipher.", ship, target.name)


def _link(scene: Scene, ship: Ship) -> None:
    ship.link = can_link(ship)
    outcome = "keeps the link to its fleet" if ship.link else "cannot link: its comms have no power"
    if ship.link and (jamming := jamming_against(scene.battle, ship)) is not None:
        pool = assisted(signal_pool(scene.battle, ship, "comms"), Assists(ship, "punch_through").take())
        ship.link = scene.test("Punch through", ship, "comms", pool, jamming)
        outcome = "punches through the jamming" if ship.link else "loses its link to jamming"
    scene.confide("comms", f"{ship.name} {outcome}.", ship)


def deciphering(battle: Battle, ship: Ship) -> list[str]:
    """The ships whose orders this one can read this turn."""
    return [name for name, turn in ship.deciphered if turn == battle.turn]
