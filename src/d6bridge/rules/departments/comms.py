"""Links, jamming and ciphers (section 8)."""

from collections.abc import Iterator

from d6bridge.dice.code import Code
from d6bridge.dice.pool import MODERATE, Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.ledger import Ledger, unused_request
from d6bridge.rules.departments.params import ENEMY_SHIP, has_fleet
from d6bridge.rules.departments.sensors import signal_pool
from d6bridge.rules.facts.departments import Deciphered, Jammed, Linked, PunchedThrough
from d6bridge.rules.fire.aiming import can_link
from d6bridge.rules.fire.volley import READING
from d6bridge.rules.hindsight import enabling, told_by
from d6bridge.rules.order_rules import OrderRule, Wording, worded
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.procedures.status import reveal
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import LEADERS
from d6bridge.rules.units import Ship, can_target

DECIPHER_DIFFICULTY = MODERATE
CIPHER_TURNS = 2
STALE_JAM = Code(-2)
OWN_JAMMING = Code(-3)  # on deciphering in the same turn


def jamming_against(battle: Battle, ship: Ship) -> int | None:
    jammers = [other for other in battle.glance().values() if other.jamming is not None]
    return max((o.jamming or 0 for o in jammers if can_target(ship, o)), default=None)


def punch_through(context: StepContext, ship: Ship) -> None:
    """A jammed ship that has something to lose by it makes a free roll to get through (8.2)."""
    battle, given = context.battle, ship.budget.given
    at_stake = ship.locks or given["distress"] or "wing" in ship.budget.commanded
    if not (given["link"] or at_stake):
        return
    if (jamming := jamming_against(battle, ship)) is None:
        return
    station = ship.crew.seat_for("comms")
    rolled = context.roll_assisted(
        Assists(ship, "punch_through"), "Punch through", station, signal_pool(battle, ship, "punch_through"), jamming
    )
    ship.jammed = not rolled.reaches(jamming)
    if ship.jammed:
        ship.locks = {}
    context.emit_private(PunchedThrough(ship.name, not ship.jammed), station, ship)


def _link(context: StepContext, ship: Ship) -> None:
    ship.link = can_link(ship) and not ship.jammed
    context.emit_private(Linked(ship.name, ship.link, ship.jammed), "comms", ship)


def jam_is_stale(battle: Battle, ship: Ship) -> bool:
    return ship.last_jam == battle.turn - 1


def jamming_pool(battle: Battle, ship: Ship) -> Pool:
    pool = signal_pool(battle, ship, "jam")
    return pool.plus("jammed last turn too", STALE_JAM) if jam_is_stale(battle, ship) else pool


def _jam(context: StepContext, ship: Ship) -> None:
    if ship.hidden:
        reveal(context, ship)
    for _ in ship.budget.given["jam"]:
        total = context.roll("jam", "Jamming", ship, "comms", jamming_pool(context.battle, ship)).total
        ship.jamming, ship.last_jam = max(total, ship.jamming or 0), context.battle.turn
        context.emit_private(Jammed(ship.name, ship.jamming), "comms", ship)


def _decipher(context: StepContext, ship: Ship) -> None:
    battle, assists = context.battle, Assists(ship, "decipher")
    for order in ship.budget.given["decipher"]:
        target = battle.ship(str(order.target))
        if not can_target(ship, target):
            continue
        pool, detail = signal_pool(battle, ship, "decipher"), f"{target.name}'s cipher"
        if ship.jamming is not None:
            pool = pool.plus("our own jamming", OWN_JAMMING)
        if broken := context.roll_assisted(assists, "Decipher", "comms", pool, DECIPHER_DIFFICULTY, detail).reaches(
            DECIPHER_DIFFICULTY
        ):
            turns = range(battle.turn + 1, battle.turn + 1 + CIPHER_TURNS)
            ship.deciphered = tuple(dict.fromkeys((*ship.deciphered, *((target.name, turn) for turn in turns))))
        context.emit_private(Deciphered(ship.name, target.name, broken), "comms", ship, target)


def _unused_coordinate(ledger: Ledger) -> Iterator[str]:
    if len(ledger.given["coordinate"]) > len(ledger.given["coordinate_fire"]):
        yield "A coordinate has no effect without a coordinate_fire from gunnery."


def _jam_wording(battle: Battle, ship: Ship, _: Order) -> Wording:
    purpose = "they lose their scans' extra dice to hit and hurt us, and their fighters get no orders"
    stale = f"the roll includes {STALE_JAM.signed} for jamming two turns running" * jam_is_stale(battle, ship)
    return Wording("jam the enemy", purpose, stale, "to jam them")


def _decipher_wording(_: Battle, __: Ship, order: Order) -> Wording:
    purpose = f"for the next two turns we read its orders, and have {READING.signed} to hit it"
    return Wording(f"break {order.target}'s cipher", purpose, aim="to break it")


ORDERS = (
    OrderRule(
        "order_coordination",
        "Order coordination",
        "Lets comms link and coordinate once though not commanded.",
        who=(*LEADERS, "gunnery"),
        step="all turn",
        applies=has_fleet,
        warnings=unused_request("order_coordination", "comms", "coordinate"),
        outcome=enabling("link", "link with the fleet"),
        wording=worded("order comms to link", "comms can link with our ships without a command"),
    ),
    OrderRule(
        "link",
        "Link",
        "Keeps the link to friendly ships, which joint fire needs.",
        who=("comms",),
        step="signals",
        resolve=_link,
        applies=has_fleet,
        once="one action keeps the link to every friendly ship (rule 3.5)",
        was_ordered=lambda ledger, _: bool(ledger.given["order_coordination"]),
        tells=told_by(Linked),
        wording=worded("link with our ships for joint fire", "lets our ships fire together this turn"),
    ),
    OrderRule(
        "coordinate",
        "Coordinate",
        "Carries one attempt at joint fire. Needs the link.",
        who=("comms",),
        step="guns",
        check_bridge=lambda ledger, _: None if ledger.given["link"] else "comms must also link (rule 3.5)",
        was_ordered=lambda ledger, _: len(ledger.given["coordinate"]) < len(ledger.given["order_coordination"]),
        applies=has_fleet,
        warnings=_unused_coordinate,
        outcome=enabling("coordinate_fire", "order joint fire"),
        wording=worded("coordinate joint fire", "carries one joint volley with an ally"),
    ),
    OrderRule(
        "jam",
        "Jam",
        "Until your next slot, each enemy must beat your roll or lose its locks, its link and its squadrons' orders. "
        f"{STALE_JAM} two turns running.",
        who=("comms",),
        step="signals",
        resolve=_jam,
        once="a ship jams once a turn (rule 8.2)",
        tells=told_by(Jammed),
        addition="jamming",
        wording=_jam_wording,
    ),
    OrderRule(
        "decipher",
        "Decipher",
        f"For the next two turns you see one ship's orders, and have {READING.signed} to hit it and +1D on Tactics.",
        who=("comms",),
        step="signals",
        resolve=_decipher,
        params=(ENEMY_SHIP,),
        tells=told_by(Deciphered),
        addition="ciphers",
        wording=_decipher_wording,
    ),
)
