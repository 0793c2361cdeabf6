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
from d6bridge.advice.captains.rough import OUTCLASSED, RoughAim, average, is_too_light, usual_dodge
from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import CommandBudget, command_budget
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.departments.comms import jam_is_stale
from d6bridge.rules.departments.parley import hail_pools, to_hurry
from d6bridge.rules.departments.power import MAX_EXTRA_POWER, transfer_objection
from d6bridge.rules.departments.repairs import repairable
from d6bridge.rules.departments.sensors import can_lock
from d6bridge.rules.departments.shields import backup_points, backup_reserve
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.fire.firepower import firepower
from d6bridge.rules.fire.guns import guns_bonus
from d6bridge.rules.fire.volley import most_shots
from d6bridge.rules.fire.weak_points import opened
from d6bridge.rules.geometry import Pose, arc_towards, distance, within
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.squadrons.missions import best_weapons
from d6bridge.rules.squadrons.screens import can_be_harried
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Squadron, Unit, can_target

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
    worn = [arc for arc in ARCS if 2 * ship.damage.get(SHIELD[arc], 0) > ship.sheet.shield_points]
    turn, speed = course_for(battle, ship, intent, there, worn)
    calls = _calls(battle, ship, target)
    is_small = bool(target and target.cockpit)  # and so hard to catch that its ciphers are worth a die
    sparing, swerving = bool(target and target.name in intent.spared), intent.evasive and can_evade(ship)
    has_calls = bool(calls) or (sparing and is_small)
    orders = _leaders(ship.bridge, intent.orders, has_calls, swerving, not target, bool(ship.damage or ship.routes))
    shots: dict[str, int] = {}
    if target and there:
        budget = command_budget(ship.bridge, orders)
        watch = _Watch(battle, ship, end_of(battle, ship, turn, speed), target, there, sparing, swerving)
        orders += _affordable(budget, chain(calls, watch.habits()))
        shots = watch.shots(budget.modifier("gunnery"))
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
    calls = [Order("comms", "distress")] if battle.settings.automatic_calls and to_hurry(battle, ship) else []
    scan = target.scanned_by.get(ship.side) if isinstance(target, Ship) else None
    if target and scan and 2 * scan.damage.get("hull", 0) >= target.hull_points:
        known = seen_by(battle, ship.side)
        if hail_pools(known, ship, known.ships[target.name]):
            calls.append(Order("comms", "hail", target=target.name))
    return calls


@lru_cache(maxsize=1024)
def _leaders(
    bridge: Bridge, duties: tuple[Order, ...], has_calls: bool, evasive: bool, searching: bool, mending: bool
) -> tuple[Order, ...]:
    """Comms is commanded when it has a call to make, or when a die is left after the boosts.

    An officer with no die to act with is not, except for the free repair roll of a ship that is `mending`.
    """

    def can_act(officer: Station) -> bool:
        return command_budget(bridge, (Order(bridge.in_command, "command", officer),)).spare[officer] > 0

    officers: tuple[Station, ...] = ("wing",) if bridge.squadrons else ()
    officers += ("engineering",) if mending or can_act("engineering") else ()
    officers += ("sensors",) if searching or can_act("sensors") else ()
    boosted: tuple[Station, ...] = ("pilot", "gunnery") if evasive else ("gunnery", "pilot")
    boosted = ("sensors", *boosted) if searching else boosted
    evasion = "full" if evasive else "combat"
    without_comms = leaders_orders(bridge, duties, officers, boosted[:1], evasion)
    if can_act("comms") and (has_calls or command_budget(bridge, without_comms).spare[bridge.in_command]):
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
    """The officers, once they know that the ship will be at `end` and its target `there`.

    The ship may be `sparing` that target, or `swerving` in a full evasion.
    """

    def __init__(
        self, battle: Battle, ship: Ship, end: Pose, target: Unit, there: Pose, sparing: bool, swerving: bool
    ) -> None:
        self.battle, self.ship, self.end, self.target, self.there = battle, ship, end, target, there
        self.sparing, self.swerving = sparing, swerving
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
        ship, shots = self.ship, dict[str, int]()
        spoilt = Code(0, -round(average(usual_dodge(ship)))) if self.swerving else NO_DICE
        aim = RoughAim(self.battle, ship, self.target, self.gap, boost + spoilt)
        for battery in self.guns:
            is_wasted = is_too_light(battery, self.target, opened(self.battle, self.target)) and self._has_heavier()
            most = most_shots(ship.sheet, battery.weapon, self.battle.settings)
            shots[battery.weapon.name] = 0 if is_wasted else aim.shots(battery, most)
        return shots

    def _has_heavier(self) -> bool:
        """With nothing else, light guns fire on, since their hits open weak points."""
        return not all(is_too_light(battery, self.target) for battery in self.ship.sheet.batteries.values())

    def _gunnery(self) -> Iterator[Order]:
        """Light guns are wasted on a big ship while there are fighters about."""
        ship, battle = self.ship, self.battle
        light = [b for b in ship.sheet.batteries.values() if is_too_light(b, self.target) and not b.weapon.has_rounds]
        small = (
            [unit for unit in battle.enemies(ship) if unit.sheet.scale != "capital"]
            if light and not self.swerving
            else []
        )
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
        ship, batteries = self.ship, self.ship.sheet.batteries.values()
        if self.sparing and not model_of(self.target).has_systems:  # main guns are no use in running a craft down
            wanted, idle = "engines", [b.name for b in batteries if b.weapon.kind == "gun" and b.scale == "capital"]
        else:
            main = max((b for b in self.guns if b.weapon.kind == "gun"), key=lambda b: firepower(ship, b), default=None)
            wanted, idle = main.name if main else "", [b.name for b in batteries if self.arc not in b.arcs]
        firing = {battery.name for battery in self.guns}.difference(idle)
        if any(source in firing or (sink == "engines") != (wanted == "engines") for source, sink in ship.routes):
            yield Order("engineering", "transfer")
        elif wanted and not (ship.routes or self.swerving):
            dice = MAX_EXTRA_POWER
            transfers = (Order("engineering", "transfer", take=(part,) * dice, give=(wanted,) * dice) for part in idle)
            if transfer := next((order for order in transfers if not transfer_objection(ship, order)), None):
                yield from (transfer, _ASSIST["transfer"])
        if repairable(ship) and not ship.routes:
            yield Order("engineering", "repair")

    def _signals(self) -> Iterator[Order]:
        battle, ship, target = self.battle, self.ship, self.target
        if isinstance(target, Ship) and can_lock(battle, self.end, self.there):
            in_earnest = any(within(self.gap, battery.weapon.ranges[0]) for battery in self.guns)
            tries = 2 if in_earnest and target.name not in ship.locks else 1
            yield from [Order("sensors", "scan", target=target.name)] * tries
        if battle.settings.has("jamming") and not (ship.hidden or self.sparing or jam_is_stale(battle, ship)):
            yield Order("comms", "jam")
        elif battle.settings.has("ciphers") and isinstance(target, Ship):
            yield Order("comms", "decipher", target=target.name)

    def _wing(self) -> Iterator[Order]:
        """Fighters that cannot hurt the main target go after the enemy's. After a first pass, one squadron harries."""
        battle, ship, target = self.battle, self.ship, self.target
        wing = battle.wing(ship) if ship.squadrons else []
        idle = [flight for flight in wing if not _can_hurt(battle, flight, target)]
        tried = [flight for flight in idle if flight.last_fired]
        if tried and battle.settings.has("harrying") and can_be_harried(battle, target):
            harrier = min(tried, key=lambda flight: (flight.mission != "harry", round(distance(flight, target), 3)))
            idle.remove(harrier)
            if (harrier.mission, harrier.mark) != ("harry", target.name):
                yield Order("wing", "mission", squadron=harrier.name, mode="harry", target=target.name)
        for flight in idle:
            mark = battle.find(flight.mark)
            if mark and can_target(ship, mark) and mark.sheet.scale == flight.sheet.scale:
                continue
            small = (unit for unit in battle.enemies(ship) if unit.sheet.scale == flight.sheet.scale)
            if prey := min(small, key=lambda unit: round(distance(flight, unit), 3), default=None):
                yield Order("wing", "mission", squadron=flight.name, mode="attack", target=prey.name)


def _can_hurt(battle: Battle, flight: Squadron, target: Unit) -> bool:
    """Whether its best weapon, with all its fighters behind it, is a match for the target's hull and shields."""
    extra = guns_bonus(flight.fighters).dice - OUTCLASSED - (target.sheet.shields or NO_DICE).dice
    return any(not is_too_light(battery, target, extra + 1) for battery in best_weapons(battle, flight)[:1])
