"""What a hit does (5.4, 5.5, 5.9), and what it is to leave the fight or come out of hiding."""

from typing import Literal

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE
from d6bridge.dice.throw import Roll
from d6bridge.rules.bridge import lowered
from d6bridge.rules.events import DAMAGE
from d6bridge.rules.parts import SHIELD, lose, shield_points, working_guns
from d6bridge.rules.scene import Scene
from d6bridge.rules.sheets import Arc, Battery
from d6bridge.rules.shields import strip_shield
from d6bridge.rules.state import Battle, Ship, Squadron, Unit
from d6bridge.rules.stations import STATIONS, Station, spoken, title
from d6bridge.rules.volley import Volley, damage_points, guns_bonus

TURNS_TO_RELIEVE = 2


def strike(scene: Scene, volley: Volley, damage: Roll, resist: Roll) -> str:
    """Apply a hit, and say what it did."""
    target, kind = volley.target, volley.battery.weapon.kind
    if kind == "tractor":
        holds = damage.reaches(resist.total)
        target.held |= holds
        return "The beam holds." if holds else "It breaks free."
    points = damage_points(damage.total - resist.total) if damage.pool.dice > 0 else 0
    if not points:
        return "No damage."
    if kind == "ion":
        target.ion = (target.ion[0], target.ion[1] + points)
        return f"{DAMAGE}ion +{points}."
    if isinstance(target, Squadron):
        before = target.fighters
        lose(target, "hull", points)
        lost = before - target.fighters
        return f"{DAMAGE}fighters -{lost} ({target.fighters} left)." if lost else "No fighter is lost."
    assert isinstance(target, Ship)
    losses = []
    if shield_points(target, volley.arc):
        stripped = strip_shield(target, volley.arc, points)
        losses.append(f"{SHIELD[volley.arc]} -{stripped}")
        points -= stripped
    if points:
        losses.append(_wreck(scene, volley, target, points))
    return f"{DAMAGE}{', '.join(losses)}."


def _wreck(scene: Scene, volley: Volley, ship: Ship, points: int) -> str:
    """Points that have passed the shields."""
    match volley.system:
        case None:
            return f"hull -{lose(ship, 'hull', points)} ({ship.hull_left} left)"
        case "bridge":
            stations = [STATIONS[scene.lot(len(STATIONS))] for _ in range(points)]
            for station in stations:
                _disable_by_hit(scene.battle, ship, station)
            return f"{' and '.join(map(spoken, dict.fromkeys(stations)))} disabled"
        case "weapons":
            before = _gun_count(ship)
            for _ in range(points):
                if battery := strongest_battery(ship, volley.arc):
                    lose(ship, battery.name, 1)
            return f"guns -{before - _gun_count(ship)}"
    return f"{volley.system} -{lose(ship, volley.system, points)}"


def _gun_count(ship: Ship) -> int:
    return sum(working_guns(ship, battery) for battery in ship.sheet.batteries.values())


def firepower(unit: Unit, battery: Battery) -> int:
    """A battery's damage code in pips, with its guns bonus and at capital scale; nothing for a tractor beam."""
    guns = working_guns(unit, battery)
    if not guns or battery.weapon.kind == "tractor":
        return 0
    pips = (battery.damage + guns_bonus(guns)).in_pips
    return max(1, pips if battery.scale == "capital" else pips // 4)


def strongest_battery(ship: Ship, arc: Arc) -> Battery | None:
    working = (battery for battery in ship.sheet.bearing[arc] if working_guns(ship, battery))
    return max(working, key=lambda battery: firepower(ship, battery), default=None)


def set_disabled(ship: Ship, station: Station, disabled: bool) -> None:
    out = tuple(other for other in STATIONS if (disabled if other == station else other in ship.bridge.disabled))
    ship.bridge = replace(ship.bridge, disabled=out)
    ship.relief = {other: turn for other, turn in ship.relief.items() if other != station}


def _disable_by_hit(battle: Battle, ship: Ship, station: Station) -> None:
    if station not in ship.bridge.disabled:
        set_disabled(ship, station, True)
        ship.relief = ship.relief | {station: battle.turn + TURNS_TO_RELIEVE}


def relieve(scene: Scene, ship: Ship) -> None:
    """A relief takes over each station that a hit disabled two full turns ago (3.8)."""
    for station, turn in ship.relief.items():
        if turn <= scene.battle.turn:
            set_disabled(ship, station, False)
            weaker = lowered(ship.bridge.command(station), ONE_DIE)
            codes = tuple(weaker if other == station else ship.bridge.command(other) for other in STATIONS)
            ship.bridge = replace(ship.bridge, codes=codes)
            ship.officers = {other: name for other, name in ship.officers.items() if other != station}
            scene.confide("bridge", f"{title(station)} on {ship.name} is relieved, at Command {weaker}.", ship)


def check_destroyed(scene: Scene, unit: Unit) -> bool:
    if unit.hull_left <= 0 and unit.status != "destroyed":
        set_status(scene.battle, unit, "destroyed")
        scene.tell("destroyed", f"{unit.name} is destroyed.", (unit.name,))
    return not unit.fighting


def set_status(battle: Battle, unit: Unit, status: Literal["fighting", "destroyed", "withdrawn"]) -> None:
    """Squadrons leave the fight with their ship, and come back with it."""
    unit.status = status
    ship = battle.mother(unit)
    for name in ship.squadrons:
        if (squadron := battle.squadrons[name]).status != "destroyed":
            squadron.status = "fighting" if ship.fighting else "withdrawn"
    ship.bridge = replace(ship.bridge, squadrons=len(battle.wing(ship)))


def set_hidden(battle: Battle, ship: Ship, hidden: bool) -> None:
    ship.hidden = hidden
    for name in ship.squadrons:
        battle.squadrons[name].hidden = hidden


def reveal(scene: Scene, ship: Ship) -> None:
    set_hidden(scene.battle, ship, False)
    scene.tell("reveal", f"{ship.name} appears.", (ship.name,))
