"""Spending a bridge's Command dice to best effect.

Departments compete only for the captain's dice, the first officer's dice and two charges, and the dice that gunnery
spends on their behalf. So the best orders are a small knapsack over those four, solved exactly and in whole numbers.
What can be bought, and at what cost, is the same from turn to turn; only what it is worth is found afresh.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from d6bridge.advice.captains.best.backing import Backing, Leaders
from d6bridge.advice.captains.best.jobs.option import CommandSupport, Job, dice_for
from d6bridge.advice.captains.best.menus import DIE, MOST_ACTIONS, MOST_REQUESTS, Menu, best_within, menu_of, options_of
from d6bridge.advice.captains.steady import grade
from d6bridge.dice.code import NO_DICE
from d6bridge.dice.odds import Totals
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.crews.standing_orders import COMMAND_DEPUTY
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, LEADERS, Station

# What comes before any job, in order. Each outweighs all of those below it together.
THE_THREE_ORDERS = 1e8
A_KEPT_ORDER = 1e6
A_PLAYER = 1e5
A_REQUEST = 1e4
MOST_DELEGATED = 3

# Gunnery follows those who ask for its dice, so that nothing is owed after it.
_DEPARTMENTS: tuple[Station, ...] = (
    "sensors",
    "comms",
    "gunnery",
    "pilot",
    "shields",
    "engineering",
    "wing",
    "captain",
)
_ASKING = ("sensors", "comms")
_SUPPORTING = ("order_scan", "order_coordination", "link", "coordinate")
_IMPOSSIBLE = -(1 << 58)


class _Purchase(NamedTuple):
    """One way to pay for a department: so many `actions` of its own work, and `requests` that it makes of gunnery."""

    backing: Backing
    actions: int
    requests: int
    cost: int
    bonus: int


def department_bonus(station: Station, support: CommandSupport, players: Collection[Station]) -> float:
    """What commanding a department is worth apart from its jobs."""
    return support.commanded * (A_PLAYER * (station in players) + THE_THREE_ORDERS * (station in ESSENTIAL))


class _Department:
    """All the purchases for one station, laid out so that their worths are read from its menus in one step."""

    def __init__(self, station: Station, purchases: list[_Purchase], is_fixed: bool) -> None:
        self.station, self.purchases, self.is_fixed = station, purchases, is_fixed
        self.supports = list(dict.fromkeys(purchase.backing.support for purchase in purchases))
        self.most_actions = max(purchase.actions for purchase in purchases)
        self._costs = np.array([purchase.cost for purchase in purchases])
        self._bonuses = np.array([purchase.bonus for purchase in purchases])
        self._shape = (len(self.supports), MOST_REQUESTS + 1, self.most_actions + 1)
        cells = [(self.supports.index(p.backing.support), p.requests, p.actions) for p in purchases]
        self._cells = np.ravel_multi_index(tuple(zip(*cells, strict=True)), self._shape)

    def follow(self, reachable: Totals, allowed: Totals) -> Totals:
        """The `allowed` total costs that can be reached with this department, in rising order as those before it are.

        For each purchase and total, `before` has the place of the total that it comes from, or one past the last.
        """
        rests = allowed - self._costs[:, None]
        places = reachable.searchsorted(rests)
        found = reachable.take(places, mode="clip") == rests
        possible = found.any(axis=0)
        self.before = np.ascontiguousarray(np.where(found, places, len(reachable))[:, possible])
        totals: Totals = allowed[possible]
        return totals

    def menus(self, jobs: list[Job], given: tuple[Order, ...]) -> list[Menu]:
        given = _bearing_on(self.station, given)
        return [menu_of(options_of(jobs, s, given, self.is_fixed), self.most_actions) for s in self.supports]

    def worths(self, menus: list[Menu]) -> Totals:
        table = np.full(self._shape, _IMPOSSIBLE)
        for row, menu in enumerate(menus):
            for (actions, asked), (worth, _) in menu.items():
                table[row, asked, actions] = worth
        worths: Totals = np.maximum.accumulate(table, axis=2).take(self._cells) + self._bonuses
        return worths


class _Knapsack:
    """A cost is four counts packed into one number, with room between them so that no borrow looks like a cost."""

    def __init__(
        self,
        bridge: Bridge,
        kept: tuple[Order, ...],
        fixed: frozenset[Station],
        players: frozenset[Station],
        asked: tuple[Order, ...],
    ) -> None:
        self.leaders = leaders = Leaders(bridge, kept, fixed, players)
        self._players, self._asked = players, {(order.do, order.to, order.skill) for order in asked}
        self._left = left = leaders.captain_left()
        most = (left[0], len(left) - 1, leaders.charges, MOST_REQUESTS)
        self._radix = [2 * count + 2 for count in most]
        totals = [total for total in product(*(range(count + 1) for count in most)) if self._affords(*total[:3])]
        affordable = np.array([self._packed(*total) for total in totals])
        reachable = np.zeros(1, dtype=np.int64)
        deputy_dice = {self._packed(*total): total[1] for total in totals if not total[3]}
        settled = np.array(list(deputy_dice))
        self.departments = []
        for station in _DEPARTMENTS:
            is_fixed = not leaders.chief_free if station == "captain" else station in {*fixed, *bridge.disabled}
            purchases = list(self._purchases(station, pays=station == "gunnery" and not is_fixed))
            department = _Department(station, purchases, is_fixed)
            reachable = department.follow(reachable, affordable if station in _ASKING else settled)
            self.departments.append(department)
        self.for_deputy = [leaders.for_deputy(deputy_dice[total]) for total in reachable.tolist()]
        self.deputy_costs = np.array([DIE * len(orders) - self._requests_met(orders) for orders in self.for_deputy])

    def _affords(self, captain: int, deputy: int, charges: int) -> bool:
        return deputy < len(self._left) and captain <= self._left[deputy] and charges <= self.leaders.charges

    def _packed(self, captain: int, deputy: int, charges: int, owed: int) -> int:
        return ((captain * self._radix[1] + deputy) * self._radix[2] + charges) * self._radix[3] + owed

    def _requests_met(self, orders: tuple[Order, ...]) -> int:
        return grade(A_REQUEST * len(self._asked.intersection((order.do, order.to, order.skill) for order in orders)))

    def _purchases(self, station: Station, *, pays: bool) -> Iterator[_Purchase]:
        leaders = self.leaders
        if station == "captain":
            for dice in range(min(MOST_ACTIONS, leaders.captain_dice) + 1):
                backing = Backing((), dice, 0, 0, CommandSupport(False, NO_DICE, 0), dice, False)
                yield _Purchase(backing, dice, 0, self._packed(dice, 0, 0, 0), 0)
            return
        own_kept = tuple(order for order in leaders.kept if order.by == station)
        for backing in leaders.backings(station):
            bonus = grade(department_bonus(station, backing.support, self._players)) - DIE * len(backing.orders)
            bonus += self._requests_met(backing.orders)
            if own_kept:
                deputy = (COMMAND_DEPUTY,) * (backing.deputy > 0)
                refused = command_budget(leaders.bridge, leaders.kept + deputy + backing.orders).refused
                bonus -= grade(A_KEPT_ORDER * sum(order.by == station for order in refused))
                backing = backing._replace(own_actions=max(0, backing.own_actions - dice_for(own_kept)))
            debts = range(MOST_REQUESTS + 1) if pays or station in _ASKING else (0,)
            for delegated, debt in product(range(MOST_DELEGATED * backing.can_delegate + 1), debts):
                actions = min(MOST_ACTIONS, backing.own_actions + delegated - debt * pays)
                price = (backing.captain, backing.deputy + delegated, backing.charges)
                if actions >= 0 and self._affords(*price):
                    cost = self._packed(*price, -debt if pays else debt)
                    yield _Purchase(backing, actions, 0 if pays else debt, cost, bonus)


_knapsack = lru_cache(maxsize=128)(_Knapsack)


def _bearing_on(station: Station, given: tuple[Order, ...]) -> tuple[Order, ...]:
    """The orders that may have done some of a station's jobs already."""
    helpers = ("captain", "first_officer", station, *(("gunnery",) if station in _ASKING else ()))
    return tuple(order for order in given if order.by in helpers)


def _outline(bridge: Bridge, kept: tuple[Order, ...], fixed: Collection[Station]) -> tuple[Order, ...]:
    """As much of the kept orders as bears on what can be bought, so that most drafts share one knapsack.

    Of an officer who has chosen, that is only the kinds of order that still lack a die, or that others rest on.
    """
    if not fixed:
        return kept
    in_need = {order.by for order in command_budget(bridge, kept).refused}
    chosen = [order for order in kept if order.by in fixed and order.by not in LEADERS]
    telling = (order for order in chosen if order.by in in_need or (in_need and order.do in _SUPPORTING))
    kinds = (Order(o.by, o.do, roll=o.roll, system=o.system, mode=o.mode, ally=o.ally) for o in telling)
    return (*(order for order in kept if order not in chosen), *kinds)


def allocate(
    bridge: Bridge,
    jobs: dict[Station, list[Job]],
    kept: tuple[Order, ...] = (),
    fixed: Collection[Station] = (),
    players: Collection[Station] = (),
    asked: tuple[Order, ...] = (),
) -> tuple[float, tuple[Order, ...]]:
    """The best orders and the worth of the jobs that they do.

    `fixed` stations give only their `kept` orders. After the three orders, `players` are commanded, and then the
    boosts that they have `asked` for are given.
    """
    outline = _outline(bridge, kept, fixed)
    sack = _knapsack(bridge, outline, frozenset(fixed), frozenset(players), asked)
    given = tuple(order for order in kept if order.do not in ("command", "boost"))
    best = np.array([0, _IMPOSSIBLE])
    steps = []
    for department in sack.departments:
        menus = department.menus(jobs[department.station], given)
        reached = best.take(department.before)
        reached += department.worths(menus)[:, None]
        steps.append((department, menus, reached))
        best = np.full(reached.shape[1] + 1, _IMPOSSIBLE)
        reached.max(axis=0, initial=_IMPOSSIBLE, out=best[:-1])

    place = end = int((best[:-1] - sack.deputy_costs).argmax())
    bought = []
    for department, menus, reached in reversed(steps):
        chosen = reached[:, place].argmax()
        purchase, place = department.purchases[chosen], department.before[chosen, place]
        menu = menus[department.supports.index(purchase.backing.support)]
        bought.append((department.station, purchase.backing, best_within(menu, purchase.actions, purchase.requests)[1]))
    orders = kept + sack.leaders.kept[len(outline) :] + sack.for_deputy[end]
    requests = tuple(request for *_, options in bought for option in options for request in option.requests)
    for station, backing, options in reversed(bought):
        work = [*(requests if station == "gunnery" else ()), *(order for option in options for order in option.orders)]
        orders += backing.orders + _shared_out(work, backing.own_actions)
    return sum(option.worth for *_, options in bought for option in options), orders


def _shared_out(work: list[Order], own_actions: int) -> tuple[Order, ...]:
    """An officer gives what orders they can afford, and the first officer the rest."""
    orders = []
    for order in sorted(work, key=lambda order: ORDER_RULES[order.do].delegable):
        dice = dice_for((order,))
        orders.append(order if dice <= own_actions else replace(order, by="first_officer"))
        own_actions = max(0, own_actions - dice)
    return tuple(orders)
