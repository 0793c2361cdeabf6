"""Rerouting power (6.1)."""

from collections import Counter
from copy import copy

from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, MODERATE, VERY_DIFFICULT
from d6bridge.errors import unknown
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import HELD_DICE, extra_power, maneuverability, speed_of
from d6bridge.rules.damage.part_names import SHIELD, system_of
from d6bridge.rules.damage.parts import parts_of, working_guns
from d6bridge.rules.facts.departments import Attempted, PowerRestored
from d6bridge.rules.facts.fact import listed
from d6bridge.rules.hindsight import failed
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import POWERED
from d6bridge.rules.units import Route, Ship

MAX_EXTRA_POWER = 2
MAX_REROUTED = 2
TRANSFER_DIFFICULTY = (MODERATE, DIFFICULT, VERY_DIFFICULT)  # by how many ends have several parts


def powered_parts(ship: Ship) -> list[str]:
    return [part for part in parts_of(ship) if system_of(part) in POWERED]


def spare_power(ship: Ship, part: str) -> int:
    """The whole dice that a part has working and can give. A raised shield needs its last die to stay up."""
    extra, lost = extra_power(ship, part), ship.damage.get(part, 0)
    match system_of(part):
        case "shields":
            raised = all(SHIELD[arc] != part for arc in ship.down)
            return max(extra, Code.rating(ship.sheet.shield_points - lost).dice + extra - raised)
        case "weapons":
            battery = ship.sheet.batteries[part]
            return extra + (battery.damage.dice if working_guns(ship, battery) else 0)
        case "engines":
            return int(speed_of(ship))
        case "thrusters":
            return maneuverability(ship).dice
    return HELD_DICE[part] + extra - lost


def transfer_difficulty(order: Order) -> int:
    several_ends = (len(set(order.take)) > 1) + (len(set(order.give)) > 1)
    return TRANSFER_DIFFICULTY[several_ends]


def transfer_objection(ship: Ship, order: Order) -> str | None:
    known = powered_parts(ship)
    for part in order.take + order.give:
        if part not in known:
            return unknown("system", part, known)
    if both := set(order.take) & set(order.give):
        return f"{min(both)} cannot both give and take power in one transfer (rule 6.1)."
    for part in dict.fromkeys(order.take):
        if order.take.count(part) > (spare := max(0, spare_power(ship, part))):
            advice = "A raised arc keeps its last die, unless it is shut down." if part in SHIELD.values() else ""
            return f"Only {spare}D can be taken from {part} (rule 6.1). {advice or 'Take power from elsewhere.'}"
    for part in dict.fromkeys(order.give):
        if extra_power(ship, part) + order.give.count(part) > MAX_EXTRA_POWER:
            return f"No system takes more than +{MAX_EXTRA_POWER}D (rule 6.1). Give less to {part}."
    if len(rerouted(ship, order).routes) > MAX_REROUTED:
        return f"A ship reroutes {MAX_REROUTED}D at most (rule 6.1). Take from a system that has extra power."
    return None


def rerouted(ship: Ship, order: Order) -> Ship:
    """The ship as a successful transfer would leave it."""
    routes = list(ship.routes) if order.take else []
    for source, sink in zip(order.take, order.give, strict=True):
        # A die that is passed on keeps its first owner, so that it can always go back where it came from.
        source = _unlink(routes, source, end=1)
        sink = _unlink(routes, sink, end=0)
        if source != sink:
            routes.append((source, sink))
    after = copy(ship)
    after.routes = tuple(routes)
    return after


def _unlink(routes: list[Route], part: str, end: int) -> str:
    """Remove a route that has the part at this end, and return its other end; or the part, if there is none."""
    for route in routes:
        if route[end] == part:
            routes.remove(route)
            return route[1 - end]
    return part


def _reroute(context: StepContext, ship: Ship) -> None:
    assists = Assists(ship, "transfer")
    for order in ship.budget.given["transfer"]:
        if not order.take:
            _restore_power(context, ship)
        elif objection := transfer_objection(ship, order):
            context.emit_private(Attempted(ship.name, order, False, objection), "engineering", ship)
        else:
            pool, needed = crew_pool(context.battle, ship, "engineering", "transfer"), transfer_difficulty(order)
            systems = map(system_of, order.take + order.give)
            rolled = context.roll_assisted(assists, "Power transfer", "engineering", pool, needed, str(order), systems)
            if done := rolled.reaches(needed):
                ship.routes = rerouted(ship, order).routes
            context.emit_private(Attempted(ship.name, order, done), "engineering", ship)


def lapse_power(context: StepContext, ship: Ship) -> None:
    if ship.routes and "engineering" not in ship.budget.commanded:
        _restore_power(context, ship)


def _restore_power(context: StepContext, ship: Ship) -> None:
    if ship.routes:
        ship.routes = ()
        context.emit_private(PowerRestored(ship.name), "engineering", ship)


def _check(plan: PlanCheck, order: Order) -> str | None:
    if not (objection := transfer_objection(plan.powered, order)):
        plan.powered = rerouted(plan.powered, order)
    return objection


def _ask(giver: Giver) -> list[Question]:
    """Two lines at each end. With none chosen, the order returns power to normal."""

    def end(label: str, field: str, most: dict[str, int]) -> Question:
        choices = [
            Choice(f"{dice}D {part}", {field: [part] * dice})
            for part, limit in most.items()
            for dice in range(1, limit + 1)
        ]
        return Question(label, [Choice("Nothing", {}), *choices])

    ship = giver.ship
    takes = {part: min(MAX_REROUTED, spare_power(ship, part)) for part in powered_parts(ship)}
    gives = {part: MAX_EXTRA_POWER - extra_power(ship, part) for part in takes}
    return [
        end("Take", "take", takes),
        end("Give", "give", gives),
        end("Also take", "take", takes),
        end("Also give", "give", gives),
    ]


def _words(order: Order) -> str:
    moves = Counter(zip(order.take, order.give, strict=True))
    listed = ", ".join(f"{dice}D from {source} to {sink}" for (source, sink), dice in moves.items())
    return f"transfer {listed}" if moves else "return power to normal"


def _wording(_: Battle, ship: Ship, order: Order) -> Wording:
    if not order.give:
        loss = f", but ends the {extra} that we have now" if (extra := extra_power_words(ship)) else ""
        return Wording("put the power back to normal", f"frees the engineers to make more repairs{loss}")

    def named(parts: tuple[str, ...]) -> str:
        batteries = ship.sheet.batteries
        guns = {name: f"{b.arcs[0]} guns" if not b.arcs[1:] else "turrets" for name, b in batteries.items()}
        return listed(dict.fromkeys(guns.get(part, part) for part in parts))

    gains = listed(_power_words(ship, part, dice) for part, dice in Counter(order.give).items())
    losses = listed(_power_words(ship, part, -dice) for part, dice in Counter(order.take).items())
    price = losses + ", and repairs are slower" * bool(ship.damage)
    return Wording(
        f"send power to {named(order.give)}", f"{gains}, until it is moved again", price, "to move the power"
    )


def is_reset(order: Order) -> bool:
    return order.do == "transfer" and not order.give


def extra_power_words(ship: Ship) -> str:
    """What the power that is moved already does."""
    fed = dict.fromkeys(give for _, give in ship.routes if give)
    return listed(_power_words(ship, part, extra_power(ship, part)) for part in fed)


def _power_words(ship: Ship, part: str, dice: int) -> str:
    """What so much more or less power does."""
    if part == "engines":
        return f"{dice:+} speed"
    uses = {"thrusters": "to steer and evade", "sensors": "to scan", "comms": "to signal and jam"}
    use = f"damage for {part}" if part in ship.sheet.batteries else uses.get(part, f"to resist damage at the {part}")
    return f"{Code(dice).signed} {use}"


ORDERS = (
    OrderRule(
        "transfer",
        "Transfer power",
        "Moves dice between systems, or returns them to normal. While any are moved, there are no extra repairs.",
        who=("engineering",),
        step="power",
        resolve=_reroute,
        params=(Param(("take", "give"), _ask, _check),),
        words=_words,
        tells=lambda fact, order: isinstance(fact, PowerRestored) and not order.take,
        outcome=failed("no power was rerouted"),
        wording=_wording,
    ),
)
