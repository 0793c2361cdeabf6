"""Taking a ship whole: which to take, who boards it, and how to fire on it without destroying it."""

from collections.abc import Collection

from msgspec.structs import replace

from d6bridge.advice.captains.helm import where_in_our_slot
from d6bridge.advice.captains.rough import RoughAim, is_running, is_too_light
from d6bridge.dice.code import NO_DICE
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.damage.condition import cannot_move, is_crippled, speed_of
from d6bridge.rules.departments.boarding import BOARDING_RANGE, boarding_strength, can_board, defending_strength
from d6bridge.rules.departments.hyperspace import plot_needed
from d6bridge.rules.departments.parley import BREAKING_POINT, is_shaken, odds_against
from d6bridge.rules.fire.firepower import firepower
from d6bridge.rules.fire.guns import guns_bonus
from d6bridge.rules.fire.volley import guns_counted, shot_difficulty, shots_ready
from d6bridge.rules.geometry import arc_towards, distance, within
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, System
from d6bridge.rules.units import Ship

LIMPING = 2  # Space
MOST_AIMED_SHOTS = 2  # more would hit, but too weakly to pass the shields


def can_spare(ship: Ship, prize: Ship) -> bool:
    """A small craft has no engines large enough to aim at, so it takes ion guns, a beam or a warship's flak."""
    return not prize.cockpit or _is_stopped(prize) or bool(_gentle_weapons(ship, prize))


def _is_stopped(prize: Ship) -> bool:
    return cannot_move(prize) or is_crippled(prize)


def is_worth_a_boarding_party(prize: Ship) -> bool:
    """Engines that are wrecked are mended by the next turn, so boarders stand by for the volley that may stop them."""
    return _is_stopped(prize) or (not prize.cockpit and "engines" in prize.damage and speed_of(prize) <= LIMPING)


def _could_take(known: Battle, ship: Ship, prize: Ship) -> bool:
    return can_board(known, ship) and boarding_strength(ship, None) > defending_strength(prize, known.boardings)


def _gentle_weapons(ship: Ship, prize: Ship) -> set[str]:
    """Those that may be fired at a prize's hull."""
    batteries = ship.sheet.batteries.values()
    harmless = {battery.weapon.name for battery in batteries if battery.weapon.kind != "gun"}
    if harmless or ship.cockpit or not prize.cockpit:
        return harmless
    hull = (prize.sheet.hull or NO_DICE).in_pips

    def mismatch(battery: Battery) -> tuple[bool, int]:
        """Flak that is much heavier than the hull kills, and what is much lighter does nothing."""
        damage = battery.damage + guns_bonus(guns_counted(battery.guns, prize))
        return "front" not in battery.arcs, abs(damage.in_pips - hull)

    flak = (battery for battery in batteries if battery.scale == prize.sheet.scale and not battery.weapon.has_rounds)
    return {battery.weapon.name for battery in sorted(flak, key=mismatch)[:1]}


def at_our_mercy(known: Battle, ship: Ship) -> list[Ship]:
    """The beaten enemies that a captain would rather take than destroy, though no objective asks it."""
    boarded = {boarding.target for boarding in known.boardings if boarding.side == ship.side}
    enemies = [enemy for enemy in known.enemy_ships(ship) if not _is_to_die(known, ship.side, enemy)]
    spent = {enemy.name: enemy for enemy in enemies if _is_spent(known, ship, enemy)}
    odds = {side: odds_against(known, one) for side, one in {each.side: each for each in spent.values()}.items()}
    beaten = {name for name, enemy in spent.items() if odds[enemy.side] >= BREAKING_POINT["steady"][1]}
    return [enemy for enemy in enemies if enemy.name in boarded or enemy.name in beaten]


def _is_to_die(known: Battle, side: str, enemy: Ship) -> bool:
    """Its death is our orders, or it wins by lasting."""
    goals = {(each.objective.side, each.objective.goal) for each in known.objectives if enemy.name in each.ships}
    return bool(goals & {(side, "destroy"), (enemy.side, "survive")})


def _is_spent(known: Battle, ship: Ship, enemy: Ship) -> bool:
    """A players' ship is spared sooner than another. One hit could kill a small craft that runs from a warship."""
    is_prey = bool(enemy.cockpit) and not ship.cockpit and is_running(known, enemy)
    if is_prey or enemy.side in known.players:
        return ship.resolve != "fanatic" and (is_prey or is_shaken(enemy))
    may_yield = not enemy.cockpit and speed_of(enemy) > 0  # one that fights on when it is adrift never will
    return is_crippled(enemy) and (may_yield or _could_take(known, ship, enemy))


def is_boarder(known: Battle, ship: Ship, prize: Ship) -> bool:
    """Of the ships that could board a prize, the one with most troops goes."""
    able = [
        each
        for each in known.ships.values()
        if each.side == ship.side and each.fighting and can_board(known, each) and boarding_strength(each, None)
        if speed_of(each) or within(distance(each, prize), BOARDING_RANGE)
    ]
    return max(able, key=lambda each: boarding_strength(each, None), default=None) is ship


def weak_spot(known: Battle, ship: Ship, prize: Ship) -> System | None:
    """What to aim at: the hyperdrive of a ship that is about to use it, or else its engines.

    One that is adrift and too strong to board is disarmed.
    """
    if prize.cockpit or not prize.sheet.space:
        return None
    is_waiting_for_us = not speed_of(prize) and _could_take(known, ship, prize)
    is_leaving = 2 * prize.jump_plot >= plot_needed(prize) or (prize.jump_plot and is_waiting_for_us)
    if is_leaving and "hyperdrive" not in prize.damage:
        return "hyperdrive"
    if speed_of(prize):
        return "engines"
    return None if is_waiting_for_us or not prize.sheet.batteries else "weapons"


def sparing(battle: Battle, ship: Ship, plan: Plan, spared: Collection[str], fixed: Collection[Station] = ()) -> Plan:
    """A bridge's plan, with nothing in it that could destroy a spared ship. It leaves the `fixed` stations alone."""
    if not spared:
        return plan
    known = seen_by(battle, ship.side)
    if "wing" not in fixed and ship.squadrons:
        plan = _with_first(ship, plan, "wing", _missions(known, ship, spared), fixed)
    if "gunnery" in fixed or plan.target not in spared:
        return plan
    prize = known.ships[str(plan.target)]
    is_secure = bool(prize.cockpit and _is_stopped(prize)) or bool(known.boarding_aboard(prize.name))
    gentle = set() if is_secure else _gentle_weapons(ship, prize)
    held = {weapon.name: 0 for weapon in ship.sheet.weapon if weapon.name not in gentle}
    # Flak fires one shot, and none at a craft that the next hit could finish.
    flak = (weapon.name for weapon in ship.sheet.weapon if weapon.name in gentle and weapon.kind == "gun")
    held |= {name: min(plan.shots.get(name, 1), int(not is_shaken(prize))) for name in flak}
    orders = tuple(order for order in plan.orders if order.do not in ("detail", "coordinate_fire"))
    plan = replace(plan, orders=orders, shots=plan.shots | held)
    system = None if known.boarding_aboard(prize.name) else weak_spot(known, ship, prize)
    aimed = _details(known, ship, plan, prize, system) if system else []
    # The best battery is kept for the prize, and the next answers its escort.
    escorts = (enemy for enemy in known.enemy_ships(ship) if enemy.name not in spared and enemy.sheet.batteries)
    escort = min(escorts, key=lambda enemy: round(distance(ship, enemy), 3), default=None)
    details: dict[str | None, Order] = {}
    for order in (*aimed[:1], *(_details(known, ship, plan, escort) if escort else ()), *aimed[1:]):
        details.setdefault(order.battery, order)
    return _with_first(ship, plan, "gunnery", list(details.values()), fixed)


def _details(known: Battle, ship: Ship, plan: Plan, target: Ship, system: System | None = None) -> list[Order]:
    """For each battery that could hurt it, the strongest first."""
    end, there = end_of(known, ship, plan.turn, plan.speed), where_in_our_slot(known, ship, target)
    bearing = [
        battery
        for battery in ship.sheet.bearing[arc_towards(end, there)]
        if battery.weapon.kind == "gun" and shots_ready(known, ship, battery) and not plan.shots[battery.weapon.name]
        if shot_difficulty(known, battery.weapon, end, there)
    ]
    aim = RoughAim(
        known, ship, target, distance(end, there), command_budget(ship.bridge, plan.orders).modifier("gunnery")
    )
    other = None if target.name == plan.target else target.name

    def most(battery: Battery) -> int:
        return min(MOST_AIMED_SHOTS, shots_ready(known, ship, battery))

    return [
        Order("gunnery", "detail", battery=battery.name, target=other, system=system, shots=shots)
        for battery in sorted(bearing, key=lambda battery: -firepower(ship, battery))
        if not is_too_light(battery, target) and (shots := aim.shots(battery, most(battery), system))
    ]


def _missions(known: Battle, ship: Ship, spared: Collection[str]) -> list[Order]:
    """Left to itself a squadron goes for the main target, so it is given another, or kept in the hangar."""
    others = [enemy for enemy in known.enemies(ship) if enemy.name not in spared]
    mark = min(others, key=lambda enemy: round(distance(ship, enemy), 3), default=None)
    return [
        Order(
            "wing",
            "mission",
            squadron=flight.name,
            mode="attack" if mark else "dock",
            target=mark.name if mark else None,
        )
        for flight in known.wing(ship)
        if (all(flight.mark != enemy.name for enemy in others) if mark else flight.mission != "dock")
    ]


def _with_first(ship: Ship, plan: Plan, station: Station, urgent: list[Order], fixed: Collection[Station]) -> Plan:
    """The station's dice go to these orders before any that it had. If it has none, the captain finds it one."""
    others, chief = tuple(order for order in plan.orders if order.by != station), ship.bridge.in_command
    if urgent and chief not in fixed and not command_budget(ship.bridge, others).spare[station]:
        luxuries = [o for o in others if o.by == chief and (o.do != "command" or o.to in ("engineering", "comms"))]
        if not command_budget(ship.bridge, others).spare[chief]:
            others = without(others, [order for order in luxuries if order.do != "board"][-1:])
        others += (Order(chief, "boost", station, "command"),) * bool(command_budget(ship.bridge, others).spare[chief])
    dice = command_budget(ship.bridge, others).spare[station]
    usual = [order for order in plan.orders if order.by == station and order.do != "mission"]
    return replace(plan, orders=(*others, *[*urgent, *usual][:dice]))
