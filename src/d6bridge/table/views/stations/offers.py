"""The orders that are open to a station, and why the others are not. All of it comes from each order's rule."""

from collections.abc import Iterable
from itertools import product
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.rules.choices import is_relevant, kinds_open_to, questions
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.crews.ledger import Fault
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.legality import objections
from d6bridge.rules.order_rules import Choice, Question
from d6bridge.rules.orders import Order, OrderKind, Plan
from d6bridge.rules.stations import Station
from d6bridge.table.drafts.drafting import with_order
from d6bridge.table.drafts.edits import Edit
from d6bridge.table.views.stations.console import Console

MOST_BUTTONS = 12


class Pick(Struct, frozen=True):
    """One order, ready to give. `given` is how often it is in the draft, and `closed` why it cannot be added.

    `chance` is that it would succeed, counting any tries at it that are ordered already.
    """

    label: str
    order: Order
    given: int
    closed: str | None
    chance: float | None = None


class Offer(Struct, frozen=True):
    """A kind of order with few variations has `picks`; any other has `questions`, whose answers make up the order."""

    by: Station
    kind: OrderKind
    title: str
    summary: str
    closed: str | None
    picks: list[Pick]
    questions: list[Question]


class Switch(Struct, frozen=True):
    """Something that is on or off, with the command that turns it the other way."""

    label: str
    is_on: bool
    command: Edit


def offers_for(console: Console, station: Station) -> list[Offer]:
    """Open ones first. Someone in several seats is offered each kind once, and each seat's guns."""
    ship, offers = console.ship, dict[object, Offer]()
    for seat in console.seats_at(station):
        for kind in kinds_open_to(ship, console.budget, seat):
            if (key := (kind, kind == "fire" and seat)) not in offers and is_relevant(console.known, ship, kind):
                offers[key] = _offer(console, seat, kind)
    return sorted(offers.values(), key=lambda offer: (offer.closed is not None, offer.kind == "surrender"))


def switch(console: Console, label: str, order: Order) -> Switch:
    return Switch(label, order in console.plan.orders, console.toggle(order))


def pick(console: Console, label: str, order: Order) -> Pick:
    closed = _lacks_die(console, order) or _reason(objections(console.known, console.ship, _with(console, order)))
    return Pick(label, order, console.plan.orders.count(order), closed)


def _offer(console: Console, station: Station, kind: OrderKind) -> Offer:
    rule = ORDER_RULES[kind]
    offer = Offer(station, kind, rule.title, rule.described(console.known.settings), None, [], [])
    asked = questions(console.known, console.ship, console.budget, station, kind)
    if empty := [question.label.lower() for question in asked if not question.choices]:
        return replace(offer, closed=f"There is no {empty[0]} to choose.")
    if kind != "assist" and prod(len(question.choices) for question in asked) > MOST_BUTTONS:
        order = Order(station, kind)
        faults = command_budget(console.ship.crew, _with(console, order).orders).faults
        return replace(offer, closed=_lacks_die(console, order) or _reason(faults), questions=asked)
    labels: dict[Order, str] = {}
    for answers in product(*(question.choices for question in asked)):
        order = _order(station, kind, answers)
        if kind == "scan" and not order.target:  # a sweep has no depth
            labels[Order(station, kind)] = "Hidden ships"
        else:
            labels[order] = ": ".join(choice.label for choice in answers) or rule.title
    picks = [_with_chance(console, pick(console, label, order)) for order, label in labels.items()]
    return replace(offer, closed=picks[0].closed if all(one.closed for one in picks) else None, picks=picks)


def _order(station: Station, kind: OrderKind, answers: tuple[Choice, ...]) -> Order:
    return Order(station, kind, **{field: value for choice in answers for field, value in choice.fields.items()})


def _with_chance(console: Console, one: Pick) -> Pick:
    order = one.order
    if one.closed or not ORDER_RULES[order.do].resolve or order.do == "plot_jump":  # no roll of a plot fails
        return one

    def chance() -> float | None:
        return console.planner.chance_of(order, _with(console, order), console.players, console.draft.asks)

    inputs = (console.circumstances(order.by), console.orders_of(order.by), console.plan.turn, console.plan.speed)
    return replace(one, chance=console.remembered_soon(("chance", order), inputs, chance))


def _lacks_die(console: Console, order: Order) -> str | None:
    is_spent = order.rule.cost and order.by in console.budget.spent and order.by not in console.ship.crew.disabled
    return "No Command die is left to spend. Take back an order first." if is_spent else None


def _with(console: Console, order: Order) -> Plan:
    return with_order(console.known, console.ship.name, console.plan, order, console.players)


def _reason(faults: Iterable[Fault]) -> str | None:
    return next((fault.reason for fault in faults), None)
