"""Commanding and boosting officers (3.3, 3.5), and relieving them (3.8)."""

from collections.abc import Iterator

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.bridge import duty_boost, lowered
from d6bridge.rules.crews.ledger import Ledger
from d6bridge.rules.damage.relief import set_disabled
from d6bridge.rules.facts.departments import Relieved
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.hindsight import Hindsight, Outcome
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ESSENTIAL, FIRST_OFFICER_CHARGES, LEADERS, STATIONS, spoken, title
from d6bridge.rules.units import Ship


def _check_receiver(ledger: Ledger, order: Order) -> str | None:
    if order.to in ("captain", order.by) or order.to not in STATIONS:
        return "orders go down the chain of command (rule 3.5). Choose another officer"
    return "that station is disabled (rule 3.8)" if order.to in ledger.bridge.disabled else None


def _check_command(ledger: Ledger, order: Order) -> str | None:
    if objection := _check_receiver(ledger, order):
        return objection
    if order.to in ledger.commanded:
        return "they are already commanded, so the die would be wasted (rule 3.3)"
    if order.by != ledger.bridge.in_command and len(ledger.charge) >= FIRST_OFFICER_CHARGES:
        return "the first officer commands two officers at most (rule 3.3). The captain can command the rest"
    return None


def _check_boost(ledger: Ledger, order: Order) -> str | None:
    if objection := _check_receiver(ledger, order):
        return objection
    if order.by != ledger.bridge.in_command and order.to not in ledger.charge:
        return "the first officer boosts only the officers in their charge (rule 3.5). Command them first"
    if order.to == "first_officer" and order.skill == "duty":
        return "the first officer has no duty to boost (rule 3.5). Boost their Command instead"
    if not ledger.bridge.settings.stack_boosts and order in ledger.given["boost"]:
        return "the same boost counts once (rule 3.5), unless the table plays with stack_boosts"
    return None


def _idle_boosts(ledger: Ledger) -> Iterator[str]:
    working = {order.by for orders in ledger.given.values() for order in orders}
    for boost in ledger.given["boost"]:
        if boost.to and not ledger.can_act(boost.to) and boost.to not in working:
            yield f"The boost for {spoken(boost.to)} has no effect: they are not commanded."


def _ask_receiver(giver: Giver) -> list[Question]:
    below = STATIONS[STATIONS.index(giver.station) + 1 :]
    return [Question("Officer", [Choice(title(station), {"to": station}) for station in below])]


_RECEIVER = Param(("to",), _ask_receiver)
_NEEDS_RECEIVER = (("to", "the station that gets it"),)
_BOOSTS = Question("Boost", [Choice("Their rolls", {}), Choice("One more action", {"skill": "command"})])


def relieve(context: StepContext, ship: Ship) -> None:
    """A relief takes over each station that a hit disabled two full turns ago (3.8)."""
    for station, turn in ship.relief.items():
        if turn <= context.battle.turn:
            set_disabled(ship, station, False)
            weaker = lowered(ship.bridge.command(station), ONE_DIE)
            codes = tuple(weaker if other == station else ship.bridge.command(other) for other in STATIONS)
            ship.bridge = replace(ship.bridge, codes=codes)
            ship.officers = {other: name for other, name in ship.officers.items() if other != station}
            context.emit_private(Relieved(ship.name, station, weaker), station, ship)


def _commanded(turn: Hindsight, order: Order) -> Outcome:
    officer = spoken(str(order.to))
    if order.to in ESSENTIAL:
        return Outcome(True, f"kept {officer} at full strength")
    worked = any(event.station == order.to for event in turn.own)
    if worked or any(other.by == order.to for other in turn.ship.plan.orders):
        return Outcome(True, f"put {officer} to work")
    if order.to == "engineering" and turn.ship.routes:
        return Outcome(True, "kept the power rerouted")
    return Outcome(False, f"{officer} did nothing with it")


def _boosted(turn: Hindsight, order: Order) -> Outcome:
    assert order.to
    officer, ship = spoken(order.to), turn.ship
    if order.skill == "command":
        is_used = not ship.budget.spare[order.to] and any(other.by == order.to for other in ship.plan.orders)
        return Outcome(is_used, f"gave {officer} one more action" if is_used else f"{officer} had dice to spare")
    if rolls := sum(event.station == order.to for event, _ in turn.rolls_with(f"{spoken(order.by)}'s boost")):
        return Outcome(True, f"gave {officer} {duty_boost(ship.bridge, order.by).signed} on {counted(rolls, 'roll')}")
    is_away = any(ship.officers.get(order.by) in team.members for team in ship.plan.teams)
    return Outcome(False, f"{spoken(order.by)} was away on a team" if is_away else f"{officer} made no roll")


def _command_wording(_: Battle, __: Ship, order: Order) -> Wording:
    officer = spoken(str(order.to))
    if order.to == "first_officer":
        return Wording("command the first officer", "they can then command two officers, and boost them")
    return Wording(
        f"command {officer}", f"{officer} rolls at full strength" if order.to in ESSENTIAL else f"a die for {officer}"
    )


def _boost_wording(_: Battle, ship: Ship, order: Order) -> Wording:
    officer = spoken(str(order.to))
    if order.skill == "command":
        return Wording(f"give {officer} an extra order", f"one more Command die for {officer} to spend")
    return Wording(f"boost {officer}", f"{duty_boost(ship.bridge, order.by).signed} on every {officer} roll")


ORDERS = (
    OrderRule(
        "command",
        "Command",
        "Lets an officer work at full strength this turn.",
        who=LEADERS,
        step="all turn",
        params=(_RECEIVER,),
        required=_NEEDS_RECEIVER,
        check_bridge=_check_command,
        words=lambda order: f"command {spoken(str(order.to))}",
        outcome=_commanded,
        wording=_command_wording,
    ),
    OrderRule(
        "boost",
        "Boost",
        "+1D to an officer's duty rolls, or one more action for them.",
        who=LEADERS,
        step="all turn",
        params=(_RECEIVER, Param(("skill",), lambda _: [_BOOSTS])),
        required=_NEEDS_RECEIVER,
        check_bridge=_check_boost,
        warnings=_idle_boosts,
        words=lambda order: f"boost {spoken(str(order.to))}{' (one more action)' * (order.skill == 'command')}",
        outcome=_boosted,
        wording=_boost_wording,
    ),
)
