"""A leader's dice, what each could buy, and the taps that give them and take them back."""

from functools import partial
from typing import Literal

from msgspec import Struct

from d6bridge.advice.captains.best.backing import COMMAND_DEPUTY
from d6bridge.advice.plays.play import Play, Use
from d6bridge.rules.crews.budget import without
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, FIRST_OFFICER_CHARGES, Station
from d6bridge.table.drafts.edits import AddOrder, DropOrder, Edit
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.offers import pick
from d6bridge.table.views.stations.plays import PlayView, plays_for

_ALL_GIVEN = "All your dice are given. Take one back first."


class Dice(Struct, frozen=True):
    """Those `left` to give, of the `most` that the `standing` orders leave, with any that the first officer `saved`."""

    left: int
    most: int
    saved: int
    standing: list[Station]


class Grant(Struct, frozen=True):
    """How a leader gives an order, or takes it back. With no die to spare, it is given `instead` of another."""

    commands: list[Edit]
    instead: Order | None = None
    closed: str | None = None


class UseView(Struct, frozen=True):
    """One that the other leader has paid for is "covered". The `order` is given, or suggested, so many `times`."""

    order: Order
    play: Play
    asked: bool
    state: Literal["open", "suggested", "given", "covered"]
    times: int
    grant: Grant


def dice_of(console: Console, leader: Station) -> Dice:
    """An automatic first officer takes one die and commands two officers, so the captain simply has one more."""
    budget, orders = console.budget, console.orders_of(leader)
    if leader != console.ship.bridge.in_command:
        return Dice(budget.spare[leader], budget.dice[leader], 0, [])
    is_helped = COMMAND_DEPUTY in orders and "first_officer" not in console.players
    waiting = bool(_handed_over(console))
    saved = max(0, len(budget.charge) - 1) if is_helped else int(waiting)
    standing = [o for o in ESSENTIAL if o in budget.commanded and (is_helped or o not in budget.charge)]
    return Dice(budget.spare[leader] + waiting, budget.dice[leader] + saved - len(standing), saved, standing)


def _handed_over(console: Console) -> list[Order]:
    """The standing orders that an idle, automatic first officer could take over from the captain."""
    orders, budget, absent = console.plan.orders, console.budget, {*console.players, *console.ship.crew.disabled}
    if "first_officer" in (*absent, *budget.commanded) or budget.dice["first_officer"] < FIRST_OFFICER_CHARGES:
        return []
    standing = [order for officer in ESSENTIAL if (order := Order("captain", "command", officer)) in orders]
    return standing[:FIRST_OFFICER_CHARGES] * (len(standing) >= FIRST_OFFICER_CHARGES)


def use_views(console: Console, leader: Station) -> list[UseView]:
    uses = console.remembered(("uses", leader), console.circumstances(leader), partial(console.coach.uses, leader))
    return [_use_view(console, use, suggested) for suggested in plays_for(console, leader) for use in uses]


def _use_view(console: Console, use: Use, suggested: PlayView) -> UseView:
    order, draft = use.order, console.draft

    def is_alike(other: Order) -> bool:
        return bool(order.to) and (other.do, other.to, other.skill) == (order.do, order.to, order.skill)

    is_asked = any(map(is_alike, draft.asks)) or (order.do == "command" and any(o.by == order.to for o in draft.held))
    view = partial(UseView, order, use.play, is_asked)
    if given := console.plan.orders.count(order):
        return view("given", given, grant(console, order))
    is_for_anyone = order.by == console.ship.bridge.in_command and (order.do == "command" or is_asked)
    if is_for_anyone and any(map(is_alike, console.plan.orders)):
        return view("covered", 1, Grant([]))
    times = suggested.command.orders.count(order)
    if is_for_anyone and "first_officer" not in console.players:
        times = times or any(map(is_alike, suggested.backing))
    return view("suggested" if times else "open", times or 1, grant(console, order))


def grant(console: Console, order: Order) -> Grant:
    ship, orders = console.ship.name, console.orders_of(order.by)
    if order in orders:
        return Grant([DropOrder(ship, order)])
    if console.budget.spare[order.by] or order.by in console.ship.bridge.disabled:
        return Grant([AddOrder(ship, order)], closed=pick(console, "", order).closed)
    if order.by == "captain" and order != COMMAND_DEPUTY and (handed := _handed_over(console)):
        return Grant([console.set_orders(order.by, (*without(orders, handed), COMMAND_DEPUTY, order))])
    if not (instead := _least_missed(console, order.by)):
        return Grant([], closed=_ALL_GIVEN)
    return Grant([DropOrder(ship, instead), AddOrder(ship, order)], instead)


def _least_missed(console: Console, leader: Station) -> Order | None:
    """An order that nobody asked for, and that no other rests on."""
    budget = console.budget
    working = {order.by for order in console.plan.orders} & console.players
    relied_on = {*ESSENTIAL, "first_officer", *working, *(order.to for order in console.draft.asks)}
    spare = (
        order
        for order in (*budget.given["boost"], *budget.given["command"])
        if order.by == leader and order not in console.draft.asks
        if order.do == "boost" or order.to not in relied_on
    )
    return next(spare, None)
