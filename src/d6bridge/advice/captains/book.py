"""The book captain: the fixed baseline that better captains are measured against."""

from collections.abc import Callable, Collection
from functools import partial

from d6bridge.advice.captains.command import leaders_orders
from d6bridge.advice.captains.helm import Course, course_to, safe_course
from d6bridge.advice.captains.intent import JUST_FIGHT, AllyRequest, Intent, intent_of, is_plain_fight
from d6bridge.advice.captains.prizes import sparing
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.fire.firepower import firepower, has_all_guns
from d6bridge.rules.fire.guns import power_of
from d6bridge.rules.fire.volley import most_shots
from d6bridge.rules.geometry import ARC_BEARING, Placed, bearing, distance, signed_angle, within
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.setup.sheets import ARCS, Arc, Battery, Sheet, once_a_sheet
from d6bridge.rules.space.paths import FREE_TURN
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

SHOTS = 2
CLOSING_BROADSIDE = FREE_TURN + 15  # degrees off the bow at which a side battery bears and the range still falls


def book_plan(battle: Battle, ship: Ship, request: AllyRequest | None = None, nearest: str | None = None) -> Plan:
    """In a plain fight it reads only where the enemy is. Naming no repair sends the roll to the worst damage.

    `nearest` is its entry in `fleet_targets`, if it has one.
    """
    intent = intent_of(battle, ship, request, no_mercy=nearest is not None)
    target = battle.find(intent.target or nearest) or battle.nearest_enemy(ship)
    shots = book_shots(ship)
    course = course_for(battle, ship, intent, target)
    plan = Plan(book_orders(ship.bridge, intent.orders), *course, target.name if target else None, shots, intent.repair)
    return plan if intent is JUST_FIGHT and battle.phase != "redeclare" else finished(battle, ship, plan, intent)


def fleet_targets(battle: Battle) -> dict[str, str]:
    """The nearest enemy of each ship whose side is in a plain fight. It holds for a whole round of declaring."""
    plain = {side for side, ship in {s.side: s for s in battle.ships.values()}.items() if is_plain_fight(battle, ship)}
    return {name: enemy for name, enemy in battle.nearest_enemy_ships().items() if battle.ships[name].side in plain}


def book_shots(ship: Ship) -> dict[str, int]:
    shots: dict[str, int] = {}
    for weapon in ship.sheet.weapon:
        most = most_shots(ship.sheet, weapon, ship.crew.settings)
        shots[weapon.name] = max(shots.get(weapon.name, 0), min(SHOTS, most))
    return shots


def book_orders(bridge: Bridge, duties: tuple[Order, ...] = ()) -> tuple[Order, ...]:
    officers: tuple[Station, ...] = ("wing", "engineering") if bridge.squadrons else ("engineering",)
    return leaders_orders(bridge, duties, officers, ("gunnery",), "combat")


def course_for(battle: Battle, ship: Ship, intent: Intent, target: Placed | None, worn: Collection[Arc] = ()) -> Course:
    if intent.waypoint:
        return safe_course(battle, ship, course_to(ship, intent.waypoint))
    return book_course(ship, target, worn) if target else (0, 0)


def finished(battle: Battle, ship: Ship, plan: Plan, intent: Intent) -> Plan:
    """Without what would harm a prize, and what the ship turns out to be unable to do."""
    return legal_plan(battle, ship, sparing(battle, ship, plan, intent.spared))


def strongest_arc(ship: Ship, towards: float, worn: Collection[Arc] = ()) -> tuple[Arc, float]:
    """The arc with most firepower, or the nearest of equals to a bearing; and the short range of its best battery.

    Of equals, those whose shields are `worn` come last.
    """
    arcs = (
        _strongest_when_whole(ship.sheet)
        if has_all_guns(ship)
        else _strongest_arcs(ship.sheet, partial(firepower, ship))
    )
    if len(arcs) == 1:
        return arcs[0]
    return min(arcs, key=lambda entry: (entry[0] in worn, round(abs(signed_angle(towards - ARC_BEARING[entry[0]])), 3)))


@once_a_sheet
def _strongest_when_whole(sheet: Sheet) -> list[tuple[Arc, float]]:
    return _strongest_arcs(sheet, lambda battery: power_of(battery, battery.guns))


def _strongest_arcs(sheet: Sheet, power: Callable[[Battery], int]) -> list[tuple[Arc, float]]:
    totals = {arc: sum(map(power, sheet.bearing[arc])) for arc in ARCS}
    return [
        (arc, max(sheet.bearing[arc], key=power).weapon.ranges[0] if total else 0)
        for arc, total in totals.items()
        if total == max(totals.values())
    ]


def book_course(ship: Ship, target: Placed, worn: Collection[Arc] = ()) -> Course:
    """The turn and speed that close to short range with the strongest arc on the target."""
    towards, gap, space = bearing(ship, target), distance(ship, target), speed_of(ship)
    arc, short = strongest_arc(ship, towards, worn)
    off_bow: float = ARC_BEARING[arc]
    if within(gap, short):
        return round(signed_angle(towards - off_bow), 3), 0
    if arc in ("left", "right") and within(gap - space, ship.sheet.reach):
        return round(signed_angle(towards - off_bow * CLOSING_BROADSIDE / 90), 3), space
    return round(towards, 3), min(space, round(gap - short + 0.5, 3))
