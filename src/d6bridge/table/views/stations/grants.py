"""A leader's dice, what each could buy, and the taps that give them and take them back."""

from functools import partial
from typing import Literal

from msgspec import Struct

from d6bridge.advice.plays.play import Play, Use
from d6bridge.rules.crews.budget import without
from d6bridge.rules.crews.standing_orders import COMMAND_DEPUTY, handed_over, left_to_deputy
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, Station, spoken
from d6bridge.table.drafts.edits import AddOrder, DropOrder, Edit
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.offers import Pick, pick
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
    """One that the other leader has paid for is "covered"."""

    order: Order
    play: Play
    asked: bool
    state: Literal["open", "suggested", "given", "covered"]
    grant: Grant


def dice_of(console: Console, leader: Station) -> Dice:
    """An automatic first officer takes one die and commands two officers, so the captain simply has one more."""
    budget, orders = console.budget, console.orders_of(leader)
    if leader != console.ship.bridge.in_command:
        return Dice(budget.spare[leader], budget.dice[leader], 0, [])
    is_helped = COMMAND_DEPUTY in orders and "first_officer" not in console.players
    waiting = bool(_with_deputy(console))
    saved = max(0, len(budget.charge) - 1) if is_helped else int(waiting)
    standing = [o for o in ESSENTIAL if o in budget.commanded and (is_helped or o not in budget.charge)]
    return Dice(budget.spare[leader] + waiting, budget.dice[leader] + saved - len(standing), saved, standing)


def _with_deputy(console: Console) -> tuple[Order, ...] | None:
    """The captain's orders, with two left to an automatic first officer who is idle as yet."""
    is_automatic = "first_officer" not in console.players
    return left_to_deputy(console.ship.crew, console.orders_of("captain")) if is_automatic else None


def use_views(console: Console, leader: Station) -> list[UseView]:
    """A tap shows at once on the rows that were there, and their words catch up."""
    memo = ("uses", leader), console.circumstances(leader), lambda: (console.known, console.coach.uses(leader))
    last = console.remembered_soon(*memo)
    _, uses = last if last and last[0] == console.known else console.remembered(*memo)
    return [_use_view(console, use, suggested) for suggested in plays_for(console, leader) for use in uses]


def _use_view(console: Console, use: Use, suggested: PlayView) -> UseView:
    order, draft = use.order, console.draft

    def is_alike(other: Order) -> bool:
        return bool(order.to) and (other.do, other.to, other.skill) == (order.do, order.to, order.skill)

    is_asked = any(map(is_alike, draft.asks)) or (order.do == "command" and any(o.by == order.to for o in draft.held))
    view = partial(UseView, order, use.play, is_asked and not use.earlier)
    if console.plan.orders.count(order) > use.earlier:
        return view("given", _taking_back(console, order))
    is_suggested = suggested.command.orders.count(order) > use.earlier
    is_for_anyone = order.by == console.ship.bridge.in_command and (order.do == "command" or is_asked)
    if not is_suggested and is_for_anyone and any(map(is_alike, console.plan.orders)):
        return view("covered", Grant([]))
    return view("suggested" if is_suggested else "open", _giving(console, pick(console, "", order)))


def grant(console: Console, wanted: Pick) -> Grant:
    return _taking_back(console, wanted.order) if wanted.given else _giving(console, wanted)


def _taking_back(console: Console, order: Order) -> Grant:
    """A boost is no use to an officer who then cannot act."""
    is_idled = order.do == "command" and order.to not in ESSENTIAL
    boosts = [other for other in console.orders_of(order.by) if is_idled and other.to == order.to and other != order]
    return Grant([DropOrder(console.ship.name, each) for each in (*boosts, order)])


def _giving(console: Console, wanted: Pick) -> Grant:
    ship, budget, order = console.ship.name, console.budget, wanted.order
    is_in_charge = order.by == console.ship.bridge.in_command or order.to in budget.charge
    if order.do == "boost" and (order.to in budget.awaiting or not is_in_charge):
        return Grant([], closed=f"Grant {spoken(str(order.to))} its die first.")
    if budget.spare[order.by] or order.by in console.ship.bridge.disabled:
        return Grant([AddOrder(ship, order)], closed=wanted.closed)
    if order.by == "captain" and order != COMMAND_DEPUTY and (orders := _with_deputy(console)):
        return Grant([console.set_orders(order.by, (*orders, order))])
    if not (instead := _least_missed(console, order)):
        return Grant([], closed=_ALL_GIVEN)
    return Grant([DropOrder(ship, instead), AddOrder(ship, order)], instead)


def _least_missed(console: Console, wanted: Order) -> Order | None:
    """An order that nobody asked for and that no other rests on, or one that the first officer can give instead."""
    budget, orders = console.budget, console.orders_of(wanted.by)
    working = {order.by for order in console.plan.orders} & console.players
    relied_on = {*ESSENTIAL, "first_officer", wanted.to, *working, *(order.to for order in console.draft.asks)}
    spare = [
        order
        for order in (*budget.given["boost"], *budget.given["command"])
        if order in orders and order != wanted and order not in console.draft.asks
        if order.do == "boost" or order.to not in relied_on
    ]
    if wanted == COMMAND_DEPUTY and (fewer := handed_over(orders, 1)):
        spare += without(orders, fewer)
    return next(iter(spare), None)
