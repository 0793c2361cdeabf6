"""Damage by points, for capital ships and squadrons (5.4, 5.5, 5.9)."""

from d6bridge.rules.crews.combined import Total
from d6bridge.rules.damage.bands import band_number
from d6bridge.rules.damage.blow import Blow, Draw
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.parts import SHIELD, change_damage, strip_shield, working_guns
from d6bridge.rules.damage.relief import disable_by_hit
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import NO_DAMAGE, Beam, Damage, Loss
from d6bridge.rules.fire.firepower import strongest_battery
from d6bridge.rules.fire.volley import damage_points
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import STATIONS
from d6bridge.rules.units import POINTS_PER_FIGHTER, Ship, Squadron


def _gun_count(ship: Ship) -> int:
    return sum(working_guns(ship, battery) for battery in ship.sheet.batteries.values())


def singled_out_points(beaten_by: Total) -> Total:
    """What a small craft's hit does to one fighter of a squadron: a point for a light hit, two for a heavy (15.5)."""
    bands = band_number(beaten_by)
    return bands - (bands > 0) - (bands > POINTS_PER_FIGHTER + 1)


def strike(battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
    """Apply a hit whose damage roll beat the resisting roll by so much, and say what it did."""
    target, kind = blow.target, blow.kind
    if kind == "tractor":
        if beaten_by >= 0:
            target.hold()
        return Beam(beaten_by >= 0)
    singled_out = blow.attacker and blow.attacker.cockpit and isinstance(target, Squadron)
    points = singled_out_points(beaten_by) if singled_out else damage_points(beaten_by)
    if not points:
        return NO_DAMAGE
    if kind == "ion":
        target.ion = (target.ion[0], target.ion[1] + points)
        return Damage((Loss("ion", points),))
    if isinstance(target, Squadron):
        before = target.fighters
        change_damage(target, "hull", points)
        lost = before - target.fighters
        return Damage((Loss("fighters", lost, target.fighters),)) if lost else Damage(dented=True)
    assert isinstance(target, Ship)
    if kind == "impact" or not shield_points(target, blow.arc):
        return _wreck(battle, blow, target, points, draw)
    stripped = strip_shield(target, blow.arc, points)
    done = Damage((Loss(SHIELD[blow.arc], stripped),))
    return done + _wreck(battle, blow, target, points - stripped, draw) if points > stripped else done


def _wreck(battle: Battle, blow: Blow, ship: Ship, points: int, draw: Draw) -> Damage:
    """Points that have passed the shields."""
    match blow.system:
        case None:
            return Damage((Loss("hull", change_damage(ship, "hull", points), ship.hull_left),))
        case "bridge":
            stations = [STATIONS[draw(len(STATIONS))] for _ in range(points)]
            for station in stations:
                disable_by_hit(battle, ship, station)
            return Damage(disabled=tuple(dict.fromkeys(stations)))
        case "weapons":
            before = _gun_count(ship)
            for _ in range(points):
                if battery := strongest_battery(ship, blow.arc):
                    change_damage(ship, battery.name, 1)
            return Damage((Loss("guns", before - _gun_count(ship)),))
    return Damage((Loss(blow.system, change_damage(ship, blow.system, points)),))
