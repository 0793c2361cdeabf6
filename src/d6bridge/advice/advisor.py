"""The advisor: the best few complete plans for a ship, from what its side may see."""

from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import course_options, varied
from d6bridge.advice.captains.best.planning import plan_for
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.craft.plan import craft_plan, craft_plans
from d6bridge.advice.captains.intent import AllyRequest, Intent, intent_of
from d6bridge.advice.captains.steady import GRADES, grade
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.odds.fire import fire_odds
from d6bridge.dice.odds import percent
from d6bridge.errors import Forbidden
from d6bridge.rules.facts.movement import course_text
from d6bridge.rules.fire.volley import Volley, build_volley
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

PLANS_OFFERED = 3


class Advice(Struct, frozen=True):
    """`dealt` and `taken` are mean points this turn, and `kill` the chance that its own guns destroy the target."""

    plan: Plan
    worth: float
    dealt: float
    taken: float
    kill: float
    reason: str


def advise(battle: Battle, ship: str) -> list[Advice]:
    """The best few plans for a ship's turn, best first."""
    if not battle.ship(ship).fighting:
        raise Forbidden(f"{ship} is out of the fight.")
    situation = _situation(battle, ship)
    if situation.real.cockpit:
        ranked = craft_plans(situation.known, situation.real, situation.intent)[:PLANS_OFFERED]
    else:
        courses = varied(course_options(situation), PLANS_OFFERED)
        ranked = [(grade(course.expected) / GRADES, plan_for(situation, course)) for course in courses]
    return [_explained(situation, plan, worth) for worth, plan in ranked]


def best_plan(battle: Battle, ship: str, request: AllyRequest | None = None) -> Plan:
    """The advisor's first plan, without the figures."""
    if (own := battle.ship(ship)).cockpit:
        return craft_plan(battle, own, intent_of(battle, own, request))
    situation = _situation(battle, ship, request)
    return plan_for(situation, course_options(situation)[0])


def _situation(battle: Battle, ship: str, request: AllyRequest | None = None) -> Situation:
    known = with_assumed_orders(battle, battle.ship(ship).side)
    return Situation(known, ship, intent_of(known, known.ships[ship], request))


def complete(
    known: Battle,
    ship: str,
    draft: Plan,
    fixed: Collection[Station],
    players: Collection[Station],
    asked: tuple[Order, ...] = (),
) -> Plan:
    """The best plan that leaves the `fixed` stations' part of a draft as it is. `known` has assumed orders.

    Automatic leaders give the three orders, then command the `players`, then grant the boosts that were `asked` for.
    """
    draft = replace(draft, orders=tuple(order for order in draft.orders if order.by in fixed))
    intent = intent_with(known, known.ships[ship], players)
    if known.ships[ship].cockpit:
        return craft_plan(known, known.ships[ship], intent, "best", draft, fixed)
    supported = with_support(known, ship, draft, fixed)
    fixed = {*fixed, *(order.by for order in supported.orders)}
    if "gunnery" in fixed and draft.target:
        intent = replace(intent, target=draft.target)
    situation = Situation(known, ship, intent)
    course = course_options(situation, (draft.turn, draft.speed) if "pilot" in fixed else None)[0]
    return plan_for(situation, course, supported, fixed, players, asked)


def intent_with(known: Battle, ship: Ship, players: Collection[Station]) -> Intent:
    """Nobody gives up or rams with players aboard, and whether to run is for a player who is in command."""
    if not players:
        return intent_of(known, ship)
    if ship.crew.in_command in players:
        ship = replace(ship, resolve="fanatic")
        known = replace(known, ships=known.ships | {ship.name: ship})
    intent = intent_of(known, ship)
    return replace(intent, orders=tuple(order for order in intent.orders if order.do not in ("surrender", "ram")))


def with_support(known: Battle, ship: str, draft: Plan, fixed: Collection[Station]) -> Plan:
    """The draft with what automatic sensors and comms officers must do to carry out its orders."""
    own, orders = known.ships[ship], draft.orders

    def short_of(wanted: str, done: str) -> int:
        return sum(order.do == wanted for order in orders) - sum(order.do == done for order in orders)

    if "comms" not in fixed and (volleys := short_of("coordinate_fire", "coordinate")) > 0:
        orders += (Order("comms", "link"),) * all(order.do != "link" for order in orders)
        orders += (Order("comms", "coordinate"),) * volleys
    target = known.ships.get(draft.target or "") or known.nearest_enemy_ship(own)
    if "sensors" not in fixed and target:
        orders += (Order("sensors", "scan", target=target.name),) * short_of("order_scan", "scan")
    return replace(draft, orders=orders)


def _explained(situation: Situation, plan: Plan, worth: float) -> Advice:
    expected = Forecast(situation.known, situation.real.name, plan)
    kill = expected.main.destroy if expected.main else 0.0
    taken = sum(share * fire_odds(expected.battle, laid).points.mean for share, laid in incoming(situation, expected))
    helm = course_text(plan.turn, plan.speed).capitalize()
    if volley := next((volley for volley in expected.volleys if volley.attacker is expected.ship), None):
        aim = f"{helm}, to fire on {volley.target.name}'s {volley.arc}"
    else:
        aim = f"{helm}; {plan.target} is not yet under its guns" if plan.target else f"{helm}; no enemy is in sight"
    figures = f"Expects to deal {expected.dealt:.1f} points and take {taken:.1f}; {percent(kill)} chance of a kill."
    return Advice(plan, worth, expected.dealt, taken, kill, f"{aim}. {figures}")


def incoming(situation: Situation, after: Forecast) -> Iterator[tuple[float, list[Volley]]]:
    """The gunfire of each foe that goes by the book, or by its declared course and target, with its chance to come."""
    before = replace(situation.real, plan=after.ship.plan)
    for foe in (foe for foe in situation.foes if foe.attention):
        ship = before if foe.fires_first else after.ship
        salvo = foe.theirs.salvo(foe.later, ship)
        laid = [
            build_volley(after.battle, foe.unit, v.battery, v.guns, ship, salvo.arc, v.difficulty, estimate.best()[1])
            for estimate in salvo.estimates
            if (v := estimate.volley).battery.weapon.kind == "gun"
        ]
        if laid:
            yield foe.attention, laid
