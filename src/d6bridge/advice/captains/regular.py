"""The regular captain: sound habits at every station, and no exact sums.

Of an enemy it reads what anyone can see, and what its side's scans have shown.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from d6bridge.advice.captains.book import course_for, finished
from d6bridge.advice.captains.command import leaders_orders
from d6bridge.advice.captains.helm import where_in_our_slot
from d6bridge.advice.captains.intent import JUST_FIGHT, AllyRequest, intent_of
from d6bridge.advice.captains.rough import DIE, average, is_too_light, rough_chance
from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import CommandBudget, command_budget
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.departments.comms import jam_is_stale
from d6bridge.rules.departments.parley import hail_pools, to_hurry
from d6bridge.rules.departments.power import MAX_EXTRA_POWER, transfer_objection
from d6bridge.rules.departments.sensors import can_lock
from d6bridge.rules.departments.shields import backup_points, backup_reserve
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.fire.firepower import firepower
from d6bridge.rules.fire.guns import guns_bonus
from d6bridge.rules.fire.volley import LOCK, most_shots, range_difficulty
from d6bridge.rules.geometry import Pose, arc_towards, distance, within
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.modifiers import AimedAt, modifiers_on
from d6bridge.rules.pools.skills import quarters_lost
from d6bridge.rules.setup.sheets import ARCS, SCALE_DICE
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Unit, can_target

LOYALTY = 1.3  # a ship that is locked stays the target until it is so many times as far as the nearest
MOST_ASSISTS = 2

_ASSIST = {
    "evasion": Order("pilot", "assist", roll="evasion"),
    "to_hit": Order("gunnery", "assist", roll="to_hit"),
    "brace": Order("shields", "assist", roll="brace"),
    "transfer": Order("engineering", "assist", roll="transfer"),
}


def regular_plan(battle: Battle, ship: Ship, request: AllyRequest | None = None) -> Plan:
    intent = intent_of(battle, ship, request)
    target = battle.find(intent.target) or _target(battle, ship)
    there = target and where_in_our_slot(battle, ship, target)
    worn = [arc for arc in ARCS if 2 * shield_points(ship, arc) < ship.sheet.shield_points] if ship.damage else []
    turn, speed = course_for(battle, ship, intent, there, worn)
    calls = _calls(battle, ship, target)
    orders = _leaders(ship.bridge, intent.orders, bool(calls), intent.evasive and can_evade(ship), not target)
    shots: dict[str, int] = {}
    if target and there:
        budget = command_budget(ship.bridge, orders)
        watch = _Watch(battle, ship, end_of(battle, ship, turn, speed), target, there)
        orders, shots = (
            orders + _affordable(budget, chain(calls, watch.habits())),
            watch.shots(budget.modifier("gunnery")),
        )
    plan = Plan(orders, turn, speed, target.name if target else None, shots, intent.repair)
    return plan if intent is JUST_FIGHT and battle.phase != "redeclare" else finished(battle, ship, plan, intent)


def _target(battle: Battle, ship: Ship) -> Unit | None:
    """A ship of its own size before a small craft, which its big guns would hardly hit."""
    enemies = battle.enemy_ships(ship)
    enemies = [enemy for enemy in enemies if enemy.sheet.scale == ship.sheet.scale] or enemies
    if not enemies:
        return battle.nearest_enemy(ship)
    return min(
        enemies, key=lambda enemy: round(distance(ship, enemy) / (LOYALTY if enemy.name in ship.locks else 1), 3)
    )


def _calls(battle: Battle, ship: Ship, target: Unit | None) -> list[Order]:
    """A call for help, and a demand that a ship which is known to be badly hurt should surrender."""
    calls = [Order("comms", "distress")] if to_hurry(battle, ship) else []
    scan = target.scanned_by.get(ship.side) if isinstance(target, Ship) else None
    if target and scan and 2 * scan.damage.get("hull", 0) >= target.hull_points:
        known = seen_by(battle, ship.side)
        if hail_pools(known, ship, known.ships[target.name]):
            calls.append(Order("comms", "hail", target=target.name))
    return calls


@lru_cache(maxsize=1024)
def _leaders(
    bridge: Bridge, duties: tuple[Order, ...], has_calls: bool, evasive: bool, searching: bool
) -> tuple[Order, ...]:
    """Comms is commanded when it has a call to make, or when a die is left after the boosts."""
    officers: tuple[Station, ...] = (
        ("wing", "engineering", "sensors") if bridge.squadrons else ("engineering", "sensors")
    )
    boosted: tuple[Station, ...] = ("pilot", "gunnery") if evasive else ("gunnery", "pilot")
    boosted = ("sensors", *boosted) if searching else boosted
    evasion = "full" if evasive else "combat"
    without_comms = leaders_orders(bridge, duties, officers, boosted[:1], evasion)
    if has_calls or command_budget(bridge, without_comms).spare[bridge.in_command]:
        officers += ("comms",)
    return leaders_orders(bridge, duties, officers, boosted, evasion)


def _affordable(budget: CommandBudget, wishes: Iterable[Order]) -> tuple[Order, ...]:
    spare, orders = dict(budget.spare), []
    for order in wishes:
        cost = order.rule.cost
        if spare[order.by] >= cost and (cost or budget.dice[order.by]):
            spare[order.by] -= cost
            orders.append(order)
    return tuple(orders)


class _Watch:
    """The officers, once they know that the ship will be at `end` and its target `there`."""

    def __init__(self, battle: Battle, ship: Ship, end: Pose, target: Unit, there: Pose) -> None:
        self.battle, self.ship, self.end, self.target, self.there = battle, ship, end, target, there
        self.gap, self.arc = distance(end, there), arc_towards(end, there)
        self.guns = [
            b for b in ship.sheet.bearing[self.arc] if within(self.gap, b.weapon.ranges[2]) and working_guns(ship, b)
        ]

    def habits(self) -> Iterator[Order]:
        """What each officer would like to do, most wanted first."""
        yield from self._gunnery()
        yield from self._shields()
        yield from self._engineering()
        yield from self._signals()
        yield from self._wing()
        yield from [_ASSIST["evasion"]] * MOST_ASSISTS

    def shots(self, boost: Code) -> dict[str, int]:
        """As many as should land the most hits."""
        ship, target = self.ship, self.target
        crew = ship.sheet.crew.skill("gunnery") + boost + (LOCK if target.name in ship.locks else NO_DICE)
        for _, code in modifiers_on(self.battle, ship, "to_hit", "gunnery", AimedAt(target, "medium")):
            crew += code
        dodge = target.sheet.crew.skill("piloting") + (target.sheet.maneuverability or NO_DICE)
        evasion = average(dodge) if target.sheet.space else 0
        shots: dict[str, int] = {}
        for battery in self.guns:
            if is_too_light(battery, target):
                shots.setdefault(battery.weapon.name, 0)
                continue
            aim = crew + battery.weapon.fire_control + guns_bonus(working_guns(ship, battery))
            size = SCALE_DICE[target.sheet.scale] - SCALE_DICE[battery.scale]
            needed = max(evasion, range_difficulty(battery.weapon, self.gap) or 0)
            lead = average(aim) + DIE * (size - quarters_lost(ship)) - needed
            shots[battery.weapon.name] = _best_shots(
                lead, aim.dice + dodge.dice, most_shots(ship.sheet, battery.weapon)
            )
        return shots

    def _gunnery(self) -> Iterator[Order]:
        """Light guns are wasted on a big ship while there are fighters about."""
        ship, battle = self.ship, self.battle
        light = [b for b in ship.sheet.batteries.values() if is_too_light(b, self.target)]
        small = [unit for unit in battle.enemies(ship) if unit.sheet.scale != "capital"] if light else []
        if fighter := min(small, key=lambda unit: round(distance(self.end, unit), 3), default=None):
            for battery in light:
                in_reach = within(distance(self.end, fighter), battery.weapon.ranges[2]) and working_guns(ship, battery)
                if in_reach and fighter is not self.target and arc_towards(self.end, fighter) in battery.arcs:
                    yield Order("gunnery", "detail", battery=battery.name, target=fighter.name)
        yield from [_ASSIST["to_hit"]] * MOST_ASSISTS * bool(self.guns)

    def _shields(self) -> Iterator[Order]:
        ship = self.ship
        if not ship.sheet.shield_points:
            return
        threat = self.battle.nearest_enemy(ship) or self.target
        arc = arc_towards(self.end, self.there if threat is self.target else threat)
        yield Order("shields", "brace", arcs=(arc,))
        if backup_points(ship, arc) >= min(ONE_DIE.in_pips, max(1, backup_reserve(ship))):
            yield Order("shields", "backup", arc=arc)
        yield _ASSIST["brace"]

    def _engineering(self) -> Iterator[Order]:
        """Power goes to the best guns that bear from the idlest that do not, and comes back when they change."""
        ship = self.ship
        main = max((b for b in self.guns if b.weapon.kind == "gun"), key=lambda b: firepower(ship, b), default=None)
        if ship.routes and any(source == battery.name for source, _ in ship.routes for battery in self.guns):
            yield Order("engineering", "transfer")
        elif main and not ship.routes:
            dice, idle = MAX_EXTRA_POWER, (b.name for b in ship.sheet.batteries.values() if self.arc not in b.arcs)
            transfers = (
                Order("engineering", "transfer", take=(part,) * dice, give=(main.name,) * dice) for part in idle
            )
            if transfer := next((order for order in transfers if not transfer_objection(ship, order)), None):
                yield from (transfer, _ASSIST["transfer"])
        if ship.damage and not ship.routes:
            yield Order("engineering", "repair")

    def _signals(self) -> Iterator[Order]:
        battle, ship, target = self.battle, self.ship, self.target
        if isinstance(target, Ship) and can_lock(battle, self.end, self.there):
            in_earnest = any(within(self.gap, battery.weapon.ranges[0]) for battery in self.guns)
            tries = 2 if in_earnest and target.name not in ship.locks else 1
            yield from [Order("sensors", "scan", target=target.name)] * tries
        if battle.settings.has("jamming") and not (ship.hidden or jam_is_stale(battle, ship)):
            yield Order("comms", "jam")
        elif battle.settings.has("ciphers") and isinstance(target, Ship):
            yield Order("comms", "decipher", target=target.name)

    def _wing(self) -> Iterator[Order]:
        """Fighters that cannot hurt the main target go after the enemy's, if there are any."""
        battle, ship = self.battle, self.ship
        for flight in battle.wing(ship) if ship.squadrons else ():
            mark = battle.find(flight.mark)
            if (mark and can_target(ship, mark)) or any(weapon.ammo for weapon in flight.sheet.weapon):
                continue
            small = (unit for unit in battle.enemies(ship) if unit.sheet.scale == flight.sheet.scale)
            if prey := min(small, key=lambda unit: round(distance(flight, unit), 3), default=None):
                yield Order("wing", "mission", squadron=flight.name, mode="attack", target=prey.name)


@lru_cache(maxsize=1024)
def _best_shots(lead: float, dice: int, most: int) -> int:
    """Each further shot costs all of them a die, and with it some of their damage."""
    return max(range(1, most + 1), key=lambda shots: shots * rough_chance(lead - DIE * (shots - 1), dice) ** 2)
