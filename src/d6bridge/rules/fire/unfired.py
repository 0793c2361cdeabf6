"""Why guns do not fire. The same answer is shown before the turn, and told after it."""

from collections.abc import Iterator, Sequence

from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.facts.fire import Silence, Unfired
from d6bridge.rules.fire.aiming import joint_orders, main_target
from d6bridge.rules.fire.volley import Volley, range_difficulty, shot_difficulty, shots_ready
from d6bridge.rules.geometry import arc_towards, distance
from d6bridge.rules.pools.craft_actions import bursts, guns_at
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Unit, can_target


def unfired(battle: Battle, ship: Ship, aimed: Sequence[Volley]) -> list[tuple[Station, Unfired]]:
    """By seat, the guns that have no part in the volleys that a ship has `aimed` from where it now stands."""
    own, main = [volley for volley in aimed if volley.attacker is ship], main_target(battle, ship)
    found = list(_seats(battle, ship, own, main) if ship.mounts else _batteries(battle, ship, own, main))
    for team in ship.plan.teams:
        if team.battery and not any(volley.team == team for volley in own):
            reason = _obstacle(battle, ship, ship.sheet.batteries[team.battery], main) or "too_few"
            found.append((team.station, Unfired(ship.name, team.battery, reason, _name(main), team=True)))
    return found


def _obstacle(battle: Battle, ship: Ship, battery: Battery, target: Unit | None) -> Silence | None:
    weapon = battery.weapon
    if not working_guns(ship, battery):
        return "knocked_out"
    if weapon.ammo and ship.shots_fired.get(battery.name, 0) >= weapon.ammo:
        return "no_ammunition"
    if shots_ready(battle, ship, battery) < 1:
        return "reloading"
    if ship.frozen_until:
        return "frozen"
    if target is None:
        return "no_enemy"
    if range_difficulty(weapon, distance(ship, target)) is None:
        return "range"
    if arc_towards(ship, target) not in battery.arcs:
        return "arc"
    return "blocked" if shot_difficulty(battle, weapon, ship, target) is None else None


def _batteries(battle: Battle, ship: Ship, own: list[Volley], main: Unit | None) -> Iterator[tuple[Station, Unfired]]:
    """A bridge's details, and then each weapon from which no battery fires."""
    batteries, details = ship.sheet.batteries, ship.budget.given["detail"]
    for order in details:
        battery, target = batteries[str(order.battery)], battle.find(order.target) or main
        fires = any(volley.battery.name == battery.name and volley.target is target for volley in own)
        if not fires and (target is None or can_target(ship, target)):
            reason = _obstacle(battle, ship, battery, target) or "too_few"
            yield "gunnery", Unfired(ship.name, battery.name, reason, _name(target))
    firing = {volley.battery.weapon.name for volley in own}
    promised = {order.battery if lead is ship else order.ally_battery for lead, order in joint_orders(battle, ship)}
    for weapon in dict.fromkeys(each.weapon.name for each in batteries.values() if each.weapon.name not in firing):
        mounted = [battery for battery in batteries.values() if battery.weapon.name == weapon]
        nearest = min(mounted, key=lambda battery: not (main and arc_towards(ship, main) in battery.arcs))
        why = _obstacle(battle, ship, nearest, main)
        if not why and nearest.name in promised:
            why = "joint"
        elif not why and ship.plan.shots.get(weapon) == 0:
            why = "held"
        if why:  # or else all of its guns have other work
            yield "gunnery", Unfired(ship.name, weapon, why, _name(main))


def _seats(battle: Battle, craft: Ship, own: list[Volley], main: Unit | None) -> Iterator[tuple[Station, Unfired]]:
    """A small craft's shots that were ordered, and the guns of anyone who ordered none."""
    cockpit = craft.crew
    batteries, ordered = craft.sheet.batteries, bursts(craft, craft.plan)
    for mount, _, name, _ in ordered:
        if not any((volley.seat, volley.battery.name) == (mount.seat, mount.battery) for volley in own):
            target = named if (named := battle.find(name)) and can_target(craft, named) else main
            why = _obstacle(battle, craft, batteries[mount.battery], target) if guns_at(craft, mount) else None
            yield mount.seat, Unfired(craft.name, mount.battery, why or "knocked_out", _name(target))
    busy = {cockpit.person(burst.mount.seat) for burst in ordered}
    busy |= {name for team in craft.plan.teams if team.battery for name in team.members}
    for mount in cockpit.mounts:
        if cockpit.person(mount.seat) not in busy and mount.seat not in cockpit.disabled:
            why = _obstacle(battle, craft, batteries[mount.battery], main) if guns_at(craft, mount) else "knocked_out"
            yield mount.seat, Unfired(craft.name, mount.battery, why or "held", _name(main))


def _name(target: Unit | None) -> str | None:
    return target.name if target else None
