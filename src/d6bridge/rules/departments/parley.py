"""Breaking off (section 14): when a ship is beaten, hails, surrender and distress calls."""

from collections.abc import Iterable

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import MODERATE, Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import hull_worth, is_crippled, shield_points
from d6bridge.rules.departments.params import ENEMY_SHIP
from d6bridge.rules.departments.sensors import signal_pool
from d6bridge.rules.facts.adventure import Hailed
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.facts.turn import Expected, StatusChanged
from d6bridge.rules.fire.firepower import firepower_by_arc
from d6bridge.rules.hindsight import told_by
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.order_rules import OrderRule, Wording, worded
from d6bridge.rules.orders import Order
from d6bridge.rules.pending import RollNote
from d6bridge.rules.pools.craft_actions import action_penalty
from d6bridge.rules.pools.modifiers import modifiers_on
from d6bridge.rules.pools.points import effort_for, pay_effort
from d6bridge.rules.procedures.status import change_status, reveal
from d6bridge.rules.setup.adventure import Resolve
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import SkillRoll
from d6bridge.rules.units import Ship, Unit, can_target

# A captain is beaten with so much of the hull gone, in a fight that is at least so uneven.
BREAKING_POINT: dict[Resolve, tuple[float, float]] = {"wary": (0.25, 2), "steady": (0.5, 4)}
STUBBORNNESS: dict[Resolve, Code] = {"wary": NO_DICE, "steady": Code(2)}
HAIL_ODDS = (2, 4, 8, 16)  # a hail needs the first, and gains a die for each further one
DISTRESS_DIFFICULTY = MODERATE


def fighting_power(units: Iterable[Unit]) -> int:
    """Guns times staying power, since a force that has twice of each is four times as strong."""
    guns = staying = 0
    for unit in units:
        guns += max(firepower_by_arc(unit))
        staying += round(hull_worth(unit)) + sum(shield_points(unit, arc) for arc in ARCS) // len(ARCS)
    return guns * staying


def odds_against(battle: Battle, ship: Ship) -> float:
    """How many times stronger than its own side are the enemies that a ship can see."""
    ours = fighting_power(unit for unit in battle.units() if unit.side == ship.side and unit.fighting)
    return fighting_power(battle.enemies(ship)) / max(1, ours)


def _hurt(ship: Ship, share: float) -> bool:
    return ship.damage.get("hull", 0) >= share * ship.hull_points or is_crippled(ship)


def is_beaten(battle: Battle, ship: Ship) -> bool:
    """Whether an automatic captain now runs or, if the ship cannot, strikes its colours."""
    return is_shaken(ship) and odds_against(battle, ship) >= BREAKING_POINT[ship.resolve][1]


def is_shaken(ship: Ship) -> bool:
    """Whether it is hurt enough for its captain to count the odds."""
    return ship.resolve != "fanatic" and _hurt(ship, BREAKING_POINT[ship.resolve][0])


def _command_pool(battle: Battle, ship: Ship, kind: SkillRoll, what: str) -> Pool:
    """The roll of whoever is in command, with any points that they have set aside for it."""
    station = ship.crew.in_command
    person, code = ship.person_at(station), ship.command_at(station)
    own = Pool.personal("command", code, effort_for(ship, person, what))
    busy = action_penalty(ship, person)
    return Pool.of(own.ratings, own.modifiers + busy + modifiers_on(battle, ship, kind, station), own.character_points)


def hail_pools(known: Battle, ship: Ship, target: Ship) -> tuple[Pool, Pool] | None:
    """The two captains' rolls; or None if the target will not listen, being whole, a match for us, or fanatic.

    A demand rests on what the hailer's side knows, so neither its dice nor the answer can give a secret away.
    """
    seen = known.ships[target.name]
    if not known.settings.has("hails") or target.resolve == "fanatic" or not _hurt(seen, BREAKING_POINT["wary"][0]):
        return None
    odds = odds_against(known, seen)
    if not (steps := sum(odds >= step for step in HAIL_ODDS)):
        return None
    ours = _command_pool(known, ship, "hail", "Hail").plus("the odds of the fight", Code(steps - 1))
    return ours, _command_pool(known, target, "resolve", "Resolve").plus(
        f"{target.resolve} resolve", STUBBORNNESS[target.resolve]
    )


def _hail(context: StepContext, ship: Ship) -> None:
    [order] = ship.budget.given["hail"]
    target, station = context.battle.ship(str(order.target)), ship.crew.in_command
    if not can_target(ship, target):
        return
    if ship.hidden:
        reveal(context, ship)
    played = any(name == target.name for name, _ in context.step.hands)
    gives_in = False
    if not played and (pools := hail_pools(seen_by(context.battle, ship.side), ship, target)):
        needed = context.roll("resolve", "Resolve", target, target.crew.in_command, pools[1]).total
        note = RollNote(target.name, backers=(ship.officers.get(station, ""),))
        gives_in = context.test("hail", "Hail", ship, station, pools[0], needed, note)
        for captain, what in ((ship, "Hail"), (target, "Resolve")):
            pay_effort(captain, captain.officers.get(captain.crew.in_command, ""), what)
    context.emit(Hailed(ship.name, target.name, gives_in, played), ship, target, station=order.by)
    if gives_in:
        change_status(context, target, "surrendered")


def to_hurry(battle: Battle, ship: Ship) -> list[Unit]:
    """The reinforcements that a distress call would bring sooner. A ship's squadrons come with it."""
    if not battle.settings.has("distress_calls"):
        return []
    friends = (other for other in battle.units() if other.side == ship.side and other.status == "absent")
    return [friend for friend in friends if not friend.hurried and friend.arrives > battle.turn + 1]


def _call_for_help(context: StepContext, ship: Ship) -> None:
    [order], pool = ship.budget.given["distress"], signal_pool(context.battle, ship, "distress")
    if ship.jammed:
        context.emit_private(Attempted(ship.name, order, False, "It is jammed."), order.by, ship)
        return
    station = ship.crew.seat_for("comms", order.by)
    heard = context.test("distress", "Distress call", ship, station, pool, DISTRESS_DIFFICULTY)
    context.emit_private(Attempted(ship.name, order, heard), station, ship)
    for friend in to_hurry(context.battle, ship) if heard else ():
        friend.arrives, friend.hurried = friend.arrives - 1, True
        context.emit_private(Expected(friend.name, friend.arrives), station, friend)


def _hail_wording(_: Battle, __: Ship, order: Order) -> Wording:
    return Wording(f"hail {order.target}", "our captain demands its surrender", aim="that it surrenders")


ORDERS = (
    OrderRule(
        "surrender",
        "Surrender",
        "Strikes the colours. The ship is out of the battle, and at the enemy's mercy.",
        who=("captain",),
        seats=("pilot",),
        step="power",
        resolve=lambda context, ship: change_status(context, ship, "surrendered"),
        cost=0,
        actions=lambda _: 0,
        once="once is enough",
        tells=lambda fact, _: isinstance(fact, StatusChanged) and fact.status == "surrendered",
        wording=worded("surrender", "we are out of the battle", "we are at their mercy"),
    ),
    OrderRule(
        "hail",
        "Hail",
        "Demands the surrender of a ship that you know is hurt and outmatched: your captain's Command against theirs.",
        who=("comms",),
        seats=("sensors",),
        step="signals",
        resolve=_hail,
        params=(ENEMY_SHIP,),
        once="a ship makes one demand a turn (rule 14.2)",
        tells=told_by(Hailed),
        addition="hails",
        wording=_hail_wording,
    ),
    OrderRule(
        "distress",
        "Distress call",
        "A Moderate roll brings your reinforcements a turn sooner.",
        who=("comms",),
        seats=("sensors",),
        step="signals",
        resolve=_call_for_help,
        once="one call a turn is all that helps (rule 14.3)",
        applies=lambda battle, ship: bool(to_hurry(battle, ship)),
        check=lambda plan, _: None if to_hurry(plan.battle, plan.ship) else "No help can come any sooner (rule 14.3).",
        words=lambda _: "call for help",
        addition="distress_calls",
        wording=worded("call for help", "brings our reinforcements a turn sooner", aim="to be heard"),
    ),
)
