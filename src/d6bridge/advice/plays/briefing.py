"""What all of a ship's plays are worked out from: the players' choices so far, and the best plan that keeps them."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from d6bridge.advice.advisor import Planner, plan_key, with_support
from d6bridge.advice.captains.best.backing import support_of
from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs.option import NOTHING, Option
from d6bridge.advice.captains.best.menus import MOST_ACTIONS, best_within, menu_of, options_of
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.steady import GRADES
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays.play import MOST_PLAYS, Play, with_part
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.crews.standing_orders import handed_over, left_to_deputy, making_way
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import LEADERS, Station

T = TypeVar("T")

AN_ERRAND = 20.0  # what the orders are worth that the ship's objectives call for


class Suggestion(NamedTuple):
    """The best plan, and the stations that were `fixed` because they had chosen otherwise."""

    plan: Plan
    fixed: frozenset[Station]


@dataclass(frozen=True)
class Work:
    """The options of an officer's jobs, and the dice that they have for them."""

    jobs: list[list[Option]]
    dice: int

    def best(self) -> tuple[float, tuple[Order, ...]]:
        return self._best

    @cached_property
    def _best(self) -> tuple[float, tuple[Order, ...]]:
        graded, chosen = best_within(menu_of(self.jobs, self.dice), self.dice)
        return graded / GRADES, tuple(order for option in chosen for order in option.orders)

    @property
    def idle(self) -> float:
        return sum(options[0].worth for options in self.jobs if not options[0].orders)

    def only(self, is_allowed: Callable[[Order], bool]) -> "Work":
        jobs = ([option for option in job if all(map(is_allowed, option.orders))] for job in self.jobs)
        return Work([job for job in jobs if job], self.dice)


class Briefing:
    def __init__(
        self,
        planner: Planner,
        draft: Plan,
        asked: tuple[Order, ...],
        decided: Collection[Station],
        held: tuple[Order, ...],
    ) -> None:
        self.planner, self.known, self.ship = planner, planner.known, planner.ship
        self.draft, self.people, self.asked, self.held = draft, planner.people, asked, held
        self.decided = frozenset(decided).intersection(self.people)
        self.barred = frozenset[Order]()
        self._suggestions: dict[Station, Suggestion] = {}

    def seats_at(self, station: Station) -> tuple[Station, ...]:
        return self.ship.crew.seats_with(station)

    def orders_of(self, station: Station) -> tuple[Order, ...]:
        return tuple(order for order in (*self.draft.orders, *self.held) if order.by == station)

    def supposing(self, leader: Station, plan: Plan) -> "Briefing":
        """Once a leader has given their part of a plan."""
        return Briefing(self.planner, plan, self.asked, {*self.decided, leader}, ())

    def awaits(self, station: Station) -> bool:
        """Whether it can do next to nothing until it is commanded."""
        budget = command_budget(self.ship.crew, self.draft.orders)
        return station in budget.awaiting and not (station == "sensors" and budget.given["order_scan"])

    def granting(self, plan: Plan, order: Order) -> Plan:
        """With one more of a leader's orders, in place of their last for someone else if they have no die for it."""
        orders = plan.orders
        if command_budget(self.ship.crew, orders).left[order.by] < 1:
            orders = without(orders, [o for o in orders if o.by == order.by and o.to != order.to][-1:])
        return replace(plan, orders=(*orders, order))

    def suggestion(self, station: Station) -> Suggestion:
        """Built round only those who have chosen something else, so that first plays add up to the best plan."""
        if station not in self._suggestions:
            draft, settled = self._as_seen_from(station)
            fixed, kept = frozenset[Station](), self._kept_by(station) if station in LEADERS else None
            while True:
                plan = self.planner.complete(draft, fixed, self.asked, self.planner.unoccupied, kept)
                if not (differing := {other for other in settled - fixed if not self._agrees(draft, plan, other)}):
                    break
                fixed |= {seat for other in differing for seat in self.seats_at(other)}
            self._suggestions[station] = Suggestion(plan, fixed | settled.intersection(LEADERS))
        return self._suggestions[station]

    def _kept_by(self, leader: Station) -> tuple[Order, ...]:
        """What a leader has given. An automatic first officer is left standing orders, which they never pass over.

        A player there is not counted on, unless the captain has no other die to give them.
        """
        orders, deputy, crew = self.orders_of(leader), self.orders_of("first_officer"), self.ship.crew
        if leader != "captain" or "first_officer" in crew.disabled:
            return orders
        if "first_officer" in self.people:
            for order in deputy:
                orders = making_way(crew, orders, order)
            return (not command_budget(crew, orders).spare[leader] and handed_over(orders, 1)) or orders
        if fewer := left_to_deputy(crew, orders):
            return *fewer, *(replace(order, by="first_officer") for order in without(orders, fewer))
        return *orders, *(order for order in deputy if order.do == "command")

    def _as_seen_from(self, station: Station) -> tuple[Plan, frozenset[Station]]:
        """The draft, and the stations whose part of it stands. Nobody counts on dice that they have not been given."""
        draft, chief, settled = self.draft, self.ship.crew.in_command, self.decided - set(self.seats_at(station))
        if self.ship.cockpit:
            return draft, settled
        if self.awaits(station):
            draft = self.granting(draft, Order(chief, "command", station))
        if station in LEADERS:
            return replace(draft, orders=draft.orders + self.held), settled | {chief} - {station}
        orders = tuple(o for o in draft.orders if o.to or o.by in self.people or o.by not in LEADERS)
        return replace(draft, orders=orders), settled.union(LEADERS)

    def _agrees(self, draft: Plan, plan: Plan, station: Station) -> bool:
        def part(plan: Plan) -> object:
            given = (order for order in plan.orders if order.by == station and (order.to or station in self.people))
            return Counter(given), {"pilot": (plan.turn, plan.speed), "gunnery": plan.target}.get(station)

        return (
            part(draft) == part(plan)
            and (station != "gunnery" or draft.shots.items() <= plan.shots.items())
            and (station != "engineering" or not (draft.repair and plan.repair) or draft.repair == plan.repair)
        )

    def remembered(self, what: Hashable, station: Station, make: Callable[[], T]) -> T:
        """All that a station is offered follows from its suggestion, which most taps leave as it was."""
        plan, fixed = self.suggestion(station)
        others = fixed if station in LEADERS or self.ship.cockpit else self.awaits(station)
        return self.planner.remembered((what, station, plan_key(plan), others, self.asked), make)

    def offered(
        self, offer: Callable[["Briefing", Station, int], list[Play]], station: Station, most: int = MOST_PLAYS
    ) -> list[Play]:
        """A station's plays, without any order that is given too soon."""
        plays = self.remembered(("plays", most, self.barred), station, partial(offer, self, station, most))
        barred = self.barred.union(*(self._too_soon(station, play) for play in plays))
        return plays if barred == self.barred else self._barring(barred).offered(offer, station, most)

    def trying(self, station: Station, orders: tuple[Order, ...], fields: dict[str, Any]) -> Forecast:
        """The suggestion with another choice at a station, once the automatic ones have fitted theirs round it."""
        seats = self.seats_at(station)
        return self.fitted(station, with_part(self.suggestion(station).plan, seats, orders, fields))

    def fitted(self, station: Station, plan: Plan) -> Forecast:
        fixed = {*self.people, *self.seats_at(station)}
        if self.awaits(station):
            fixed.add(self.ship.crew.in_command)
        spared = plan.target in self.planner.intent.spared
        chosen = self.draft.shots if "gunnery" in self.suggestion(station).fixed or self.ship.cockpit else {}
        orders = tuple(order for order in plan.orders if order not in self.barred)
        plan = replace(plan, orders=orders, shots=plan.shots if spared else chosen)
        return self.planner.forecast(self.planner.complete(plan, fixed, self.asked, {*self.people, station}))

    def _too_soon(self, station: Station, play: Play) -> tuple[Order, ...]:
        """Those of a play's orders that rest on a first play which another player has yet to take."""
        seats, (draft, _) = self.seats_at(station), self._as_seen_from(station)
        if self.ship.cockpit or self.decided.union(seats).issuperset(self.people):
            return ()
        others = tuple(order for order in draft.orders if order.by in self.people or order.to)
        plan = with_part(replace(draft, orders=others), seats, play.orders, play.fields)
        supported = with_support(self.known, self.ship.name, plan, {*self.people, *seats})
        return without(play.orders, legal_plan(self.known, self.ship, supported).orders)

    def _barring(self, orders: frozenset[Order]) -> "Briefing":
        twin = copy(self)
        twin.barred = orders
        return twin

    def without(self, forecast: Forecast, orders: Iterable[Order]) -> Forecast:
        plan = replace(forecast.plan, orders=without(forecast.plan.orders, orders))
        return self.planner.forecast(legal_plan(self.known, self.ship, plan))

    def situation(self, plan: Plan) -> Situation:
        """One in which the jobs also offer what is second best."""
        return self.planner.situation(plan.target, thorough=True)

    def work(self, officer: Station, plan: Plan, course: CourseOption | None = None) -> Work:
        """With the dice that a plan gives the officer, on its course or on another."""
        situation, bridge = self.situation(plan), self.ship.bridge
        course = course or self.planner.courses(situation, (plan.turn, plan.speed))[0]
        budget = command_budget(bridge, tuple(order for order in plan.orders if order.by in LEADERS))
        done = tuple(order for order in plan.orders if order.by in LEADERS and order.by in self.people and not order.to)
        done += tuple(order for order in plan.orders if order.do == "order_scan" and officer == "sensors")
        support, dice = (
            support_of(budget, officer),
            min(MOST_ACTIONS, max(0, budget.dice[officer] - bridge.keeps(officer))),
        )

        def make() -> Work:
            jobs = options_of(self.planner.jobs(situation, course, officer), support, done, False)
            errand = tuple(order for order in situation.intent.orders if order.by == officer)
            if errand and all(option.orders[:1] != errand[:1] for job in jobs for option in job):
                jobs.append([NOTHING, Option(AN_ERRAND, errand)])
            return Work(jobs, dice)

        return self.planner.remembered((course, officer, support, dice, done), make)
