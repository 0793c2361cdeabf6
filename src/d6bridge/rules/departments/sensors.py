"""Scans, locks and weak points (8.1), and the search for hidden ships (8.4)."""

from typing import NamedTuple

from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE, Pool
from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.ledger import Ledger, unused_request
from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.departments.params import one_of
from d6bridge.rules.facts.departments import Attempted, Scanned, Swept
from d6bridge.rules.fire.volley import LOCK
from d6bridge.rules.fire.weak_points import MOST_AHEAD, left_to_find, opened, scanned
from d6bridge.rules.geometry import Placed, arc_towards, distance, within
from d6bridge.rules.hindsight import enabling, told_by
from d6bridge.rules.order_rules import OrderRule, Wording, worded
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.procedures.status import reveal
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.space.terrain import around, cover, holds_lock, is_behind_planet
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import LEADERS, SkillRoll, Station
from d6bridge.rules.units import Scan, Ship, can_target, names


class Depth(NamedTuple):
    difficulty: int
    weak_points: int


DEPTHS = {"full": Depth(MODERATE, 1), "quick": Depth(EASY, 0), "deep": Depth(DIFFICULT, 2)}
SWEEP_DIFFICULTY = {15: EASY, 35: MODERATE, 75: DIFFICULT}  # by range
RUNNING_SILENT, BEHIND_PLANET, AMONG_ASTEROIDS, IN_NEBULA = 15, 10, 20, 5


def signal_pool(battle: Battle, ship: Ship, kind: SkillRoll) -> Pool:
    """A roll of the sensors or the comms, whose equipment has the name of its station."""
    station: Station = "sensors" if kind == "scan" else "comms"
    pool = crew_pool(battle, ship, ship.crew.seat_for(station), kind)
    return pool.plus("power", Code(extra_power(ship, station))).plus("damage", Code(-ship.damage.get(station, 0)))


def can_lock(battle: Battle, ship: Placed, target: Placed) -> bool:
    return not battle.terrain or holds_lock(battle.terrain, ship, target)


def hiding_difficulty(battle: Battle, at: Placed, hidden: Ship) -> int | None:
    """What a scan needs to find a hidden ship, if it is in range. One that is not moving is running silent."""
    number = next((number for reach, number in SWEEP_DIFFICULTY.items() if within(distance(at, hidden), reach)), None)
    if number is None:
        return None
    terrain = battle.terrain
    number += RUNNING_SILENT * (not hidden.speed) + BEHIND_PLANET * is_behind_planet(terrain, at, hidden)
    return number + AMONG_ASTEROIDS * bool(cover(terrain, hidden)) + IN_NEBULA * bool(around(terrain, "nebula", hidden))


def _scan(context: StepContext, ship: Ship) -> None:
    battle, assists = context.battle, Assists(ship, "scan")
    # A ship shows its weak points to one scan a turn, and to none in the turn of its first lock.
    studied = set(ship.weak_points if battle.settings.has("weak_points") else ())
    for order in ship.budget.given["scan"]:
        target, pool = battle.ship(order.target) if order.target else None, signal_pool(battle, ship, "scan")
        if target is None:
            found = _found(battle, ship, context.roll_assisted(assists, "Sweep", "sensors", pool, None))
            context.emit_private(Swept(ship.name, bool(found)), "sensors", ship)
        elif not can_target(ship, target):
            continue
        elif not can_lock(battle, ship, target):
            context.emit_private(Attempted(ship.name, order, False, "Terrain is in the way."), "sensors", ship, target)
            continue
        else:
            needed, weak_points = DEPTHS[order.effective_mode]
            rolled = context.roll_assisted(assists, "Scan", "sensors", pool, needed, f"Of {target.name}")
            if not rolled.reaches(needed):
                context.emit_private(Scanned(ship.name, target.name, False), "sensors", ship, target)
            else:
                _lock(context, ship, target, weak_points * (target.name in studied))
                studied -= {target.name} if weak_points else set()
            found = _found(battle, ship, rolled)
        for hidden in found:
            reveal(context, hidden)


def _lock(context: StepContext, ship: Ship, target: Ship, found: int) -> None:
    battle = context.battle
    found = min(found, left_to_find(battle, ship, target))
    known = opened(battle, target) + scanned(battle, ship, target) + found
    ship.weak_points = ship.weak_points | {target.name: known}
    ship.locks = ship.locks | {target.name: arc_towards(target, ship)}
    _read_out(battle, ship, target)
    context.emit_private(Scanned(ship.name, target.name, True, known if found else 0), "sensors", ship, target)


def _check_scan(_: PlanCheck, order: Order) -> str | None:
    return "A sweep for hidden ships has no `mode`." if order.mode not in (None, "full") and not order.target else None


def _check_deep(ledger: Ledger, order: Order) -> str | None:
    earlier = ledger.given["scan"]
    if earlier and any(scan.mode == "deep" for scan in (order, *earlier)):
        return "a deep scan must be the turn's only scan (rule 8.1)"
    return None


def _scan_words(order: Order) -> str:
    how = {"quick": " quickly", "deep": " deeply"}.get(order.effective_mode, "")
    return f"scan {order.target or 'for hidden ships'}{how}"


def _found(battle: Battle, ship: Ship, rolled: Roll) -> list[Ship]:
    hiding = (other for other in battle.ships.values() if other.hidden and other.fighting and other.side != ship.side)
    return [other for other in hiding if (needed := hiding_difficulty(battle, ship, other)) and rolled.reaches(needed)]


def update_locks(battle: Battle) -> None:
    """Drop each lock whose target now shows another arc, and keep the readings of the rest current."""
    for ship in [battle.ships[ship.name] for ship in battle.glance().values() if ship.locks]:
        ship.locks = {name: arc for name, arc in ship.locks.items() if _keeps(battle, ship, battle.ships[name], arc)}
        for name in ship.locks:
            _read_out(battle, ship, battle.ships[name])


def _keeps(battle: Battle, ship: Ship, target: Ship, arc: Arc) -> bool:
    in_view = ship.fighting and can_target(ship, target) and arc_towards(target, ship) == arc
    return in_view and can_lock(battle, ship, target)


def _read_out(battle: Battle, ship: Ship, target: Ship) -> None:
    # A scan shows the power in the shields, but not which other systems gave or took it.
    shields = SHIELD.values()
    routes = tuple(
        (source if source in shields else "", sink if sink in shields else "")
        for source, sink in target.routes
        if source in shields or sink in shields
    )
    reading = Scan(battle.turn, target.damage, routes, target.down, target.braced, target.jump_plot)
    target.scanned_by = target.scanned_by | {ship.side: reading}


def _wording(battle: Battle, ship: Ship, order: Order) -> Wording:
    if not order.target:
        return Wording("sweep for hidden ships", "may find a ship that is hiding; the higher the roll, the farther")
    mode, lock = order.effective_mode, f"{LOCK.signed} to hit it"
    can_find = left_to_find(battle, ship, battle.unit(order.target))
    title = _scan_words(order)
    if found := min(DEPTHS[mode].weak_points, can_find):
        locking = f"locks on, for {lock}, and " * (order.target not in ship.locks)
        purpose = f"finds a weak point, for {Code(found).signed} damage while we track it"
        return Wording(title, locking + purpose, aim="to find a weak point")
    return Wording(title, f"locks on, for {lock}, and shows how hurt it is", aim="to lock on")


ORDERS = (
    OrderRule(
        "order_scan",
        "Order a scan",
        "Lets sensors make one scan though not commanded.",
        who=(*LEADERS, "gunnery"),
        step="all turn",
        warnings=unused_request("order_scan", "sensors", "scan"),
        outcome=enabling("scan", "scan"),
        wording=worded("order a scan", "sensors can make one without the captain's die"),
    ),
    OrderRule(
        "scan",
        "Scan",
        f"A lock shows a ship's damage and gives {LOCK.signed} to hit it. Any scan can find hidden ships.",
        who=("sensors",),
        seats=("sensors",),
        step="scans",
        resolve=_scan,
        params=(
            one_of("target", "enemy ship", lambda battle, ship: names(battle.enemy_ships(ship)), blank="Hidden ships"),
        ),
        was_ordered=lambda ledger, _: len(ledger.given["scan"]) < len(ledger.given["order_scan"]),
        modes={mode: f"{mode.capitalize()} ({depth.difficulty})" for mode, depth in DEPTHS.items()},
        check=_check_scan,
        check_bridge=_check_deep,
        words=_scan_words,
        tells=lambda fact, order: told_by(Scanned if order.target else Swept)(fact, order),
        variants={"quick": "weak_points", "deep": "weak_points"},
        more={
            "weak_points": "Each later turn's good scan finds a weak point: +1D of damage whenever you have the lock. "
            f"Scans can get {MOST_AHEAD} ahead of those that long fire opens for everyone. "
            "A quick scan is Easy and finds none; a deep one is Difficult, finds two, and leaves no time for another."
        },
        wording=_wording,
    ),
)
