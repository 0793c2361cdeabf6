"""Which volleys a ship's plan comes to: batteries (5.1), details (5.5), gun teams (5.6) and joint fire (5.7)."""

from collections.abc import Iterable, Iterator

from d6bridge.dice.code import Code
from d6bridge.rules.damage.condition import HELD_DICE, extra_power
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.fire.volley import (
    Volley,
    build_volley,
    can_be_aimed_at,
    shot_difficulty,
    shots_ready,
)
from d6bridge.rules.geometry import arc_towards
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.pools.craft_actions import bursts, guns_at
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, System
from d6bridge.rules.units import Ship, Unit, can_target

CROSSFIRE = Code(1)


def main_target(battle: Battle, ship: Ship) -> Unit | None:
    """The declared target or, if there is none left, the nearest enemy ship."""
    target = battle.find(ship.plan.target)
    return target if target and can_target(ship, target) else battle.nearest_enemy(ship)


def aim(
    battle: Battle,
    unit: Unit,
    battery: Battery,
    guns: int,
    target: Unit,
    shots: int,
    system: System | None = None,
    team: Team | None = None,
    seat: Station = "gunnery",
) -> Volley | None:
    """The volley that these guns can fire from where they stand, if any. A squadron's always bear."""
    if isinstance(unit, Ship) and arc_towards(unit, target) not in battery.arcs:
        return None
    system = system if system and can_be_aimed_at(target, system) else None
    return _laid(battle, unit, battery, guns, target, arc_towards(target, unit), shots, system, team, seat)


def _laid(
    battle: Battle,
    unit: Unit,
    battery: Battery,
    guns: int,
    target: Unit,
    arc: Arc,
    shots: int,
    system: System | None = None,
    team: Team | None = None,
    seat: Station = "gunnery",
) -> Volley | None:
    """Of guns that bear, at the target's `arc`."""
    difficulty = shot_difficulty(battle, battery.weapon, unit, target)
    shots = min(shots, shots_ready(battle, unit, battery))
    if difficulty is None or shots < 1 or guns < 1:
        return None
    return build_volley(battle, unit, battery, guns, target, arc, difficulty, shots, system, team, seat)


def volleys(battle: Battle, ship: Ship) -> list[Volley]:
    """All that a ship fires in its slot, from where it now stands."""
    target = main_target(battle, ship)
    if target is None or ship.frozen_until:
        return []
    if ship.mounts:
        return _sharing_ammunition(_craft_volleys(battle, ship, target))
    free: dict[str, int] = {}
    aimed: list[Volley | None] = []
    if ship.plan.teams or ship.link is not None or ship.bridge.disabled or ship.budget.given["detail"]:
        free = {name: working_guns(ship, battery) for name, battery in ship.sheet.batteries.items()}
        aimed += _special_volleys(battle, ship, target, free)
    split, struck = bool(aimed), arc_towards(target, ship)
    for battery in ship.sheet.bearing[arc_towards(ship, target)]:
        guns = free[battery.name] if free else working_guns(ship, battery)
        aimed.append(_laid(battle, ship, battery, guns, target, struck, ship.plan.shots.get(battery.weapon.name, 1)))
    ready = _sharing_ammunition(aimed) if split else [volley for volley in aimed if volley]
    if ship.budget.given["assist"]:
        assists = Assists(ship, "to_hit")
        for volley in sorted(ready, key=lambda volley: -volley.damage.code.in_pips):
            if volley.attacker is ship:
                volley.assist += assists.take(battery=volley.battery.name)
                volley.backers = assists.backers
    return ready


def _sharing_ammunition(aimed: Iterable[Volley | None]) -> list[Volley]:
    """A battery whose guns fire separately uses as much as the busiest of them."""
    ready = [volley for volley in aimed if volley]
    for volley in ready:
        guns = (other for other in ready if other.battery is volley.battery and other.attacker is volley.attacker)
        volley.rounds = max(other.shots for other in guns)
    return ready


def _craft_volleys(battle: Battle, craft: Ship, main: Unit) -> Iterator[Volley | None]:
    """Gunners who combine fire make one attack with one gun, and their margin is their reward (2.6)."""
    batteries = craft.sheet.batteries
    for team in craft.plan.teams:
        if team.battery and working_guns(craft, batteries[team.battery]):
            seat = next(mount.seat for mount in craft.mounts if mount.battery == team.battery)
            yield aim(battle, craft, batteries[team.battery], 1, main, 1, None, team, seat)
    for mount, shots, name, system in bursts(craft, craft.plan):
        target = named if (named := battle.find(name)) and can_target(craft, named) else main
        yield aim(
            battle, craft, batteries[mount.battery], guns_at(craft, mount), target, shots, system, None, mount.seat
        )


def _special_volleys(battle: Battle, ship: Ship, target: Unit, free: dict[str, int]) -> Iterator[Volley | None]:
    """The volleys of guns that are taken out of their batteries, deducted from `free`."""
    batteries = ship.sheet.batteries

    def take(name: str, wanted: int | None = None) -> int:
        guns = min(free[name], wanted or free[name])
        free[name] -= guns
        return guns

    for team in ship.plan.teams:
        if team.battery and free[team.battery] >= len(team.members):
            yield aim(
                battle, ship, batteries[team.battery], take(team.battery, len(team.members)), target, 1, None, team
            )
    for order in ship.budget.given["detail"]:
        assert order.battery
        other = battle.find(order.target) or target
        # Guns whose own target is gone, or has become the main one, rejoin their battery.
        if can_target(ship, other) and (order.system or other is not target):
            guns = take(order.battery, order.guns)
            yield aim(battle, ship, batteries[order.battery], guns, other, order.shots, order.system)
    if ship.link is not None or ship.bridge.disabled:  # a link that lapsed still frees the ally's held battery
        for lead, order in joint_orders(battle, ship):
            yield from _joint_fire(battle, ship, lead, order, free)


def can_link(ship: Ship) -> bool:
    return bool(ship.budget.given["link"]) and HELD_DICE["comms"] + extra_power(ship, "comms") > 0


def joint_orders(battle: Battle, ship: Ship) -> Iterator[tuple[Ship, Order]]:
    """The joint volleys that a ship has a part in, each with the ship that ordered it. A battery joins one only."""
    promised: set[tuple[str, str | None]] = set()
    for lead in battle.ships.values():
        if lead.side != ship.side:
            continue
        for order in lead.budget.given["coordinate_fire"]:
            ally = battle.ship(str(order.ally))
            guns = {(lead.name, order.battery), (ally.name, order.ally_battery)}
            if ally.plan.joint_fire and not guns & promised and not is_split(ally, order.ally_battery):
                promised |= guns
                if ship.name in (lead.name, ally.name):
                    yield lead, order


def is_split(ship: Ship, battery: str | None) -> bool:
    uses: tuple[Order | Team, ...] = (*ship.budget.given["detail"], *ship.plan.teams)
    return any(use.battery == battery for use in uses)


def _joint_fire(battle: Battle, ship: Ship, lead: Ship, order: Order, free: dict[str, int]) -> Iterator[Volley | None]:
    """The earlier ship holds its battery for the later one's slot. If the pact then fails, each fires alone."""
    ally = battle.ship(str(order.ally))
    names = {lead.name: str(order.battery), ally.name: str(order.ally_battery)}
    other = ally if ship is lead else lead
    mine, theirs = ship.sheet.batteries[names[ship.name]], other.sheet.batteries[names[other.name]]
    if not other.fighting:
        return
    if other.name in battle.waiting:
        if ship.link and can_link(other):
            free[mine.name] = 0
        return
    held = other.link and other.last_fired.get(theirs.name) != battle.turn
    target = main_target(battle, lead)
    if not held or target is None:
        return
    their_volley = aim(battle, other, theirs, working_guns(other, theirs), target, order.shots)
    if their_volley:
        assists = Assists(other, "to_hit")
        if battle.turn in other.last_fired.values():
            assists.named_only()
        their_volley.assist = assists.take(battery=theirs.name)
    my_volley = aim(battle, ship, mine, free[mine.name], target, order.shots) if ship.link else None
    if my_volley and their_volley:
        free[mine.name] = 0
        yield join(battle, my_volley, their_volley)
    else:
        yield their_volley


def join(battle: Battle, first: Volley, second: Volley) -> Volley:
    """Two volleys as one, striking the arc that the first does: all the guns, the lower pools, the longer range."""
    guns, shots = first.guns + second.guns, min(first.shots, second.shots)
    difficulty = max(first.difficulty, second.difficulty)
    joint, rival = (
        build_volley(battle, volley.attacker, volley.battery, guns, first.target, first.arc, difficulty, shots)
        for volley in (first, second)
    )
    joint.attack = min(joint.attack, rival.attack, key=lambda pool: pool.code)
    joint.damage = min(joint.damage, rival.damage, key=lambda pool: pool.code).plus("crossfire", CROSSFIRE)
    joint.partner = battle.ships[second.attacker.name], second.battery
    joint.assist = first.assist + second.assist
    return joint
