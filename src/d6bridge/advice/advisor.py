"""The advisor: the best few complete plans for a ship, from what its side may see."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from d6bridge.advice.captains.best.courses import CourseOption, course_options, varied
from d6bridge.advice.captains.best.jobs import JOBS, jobs_at
from d6bridge.advice.captains.best.jobs.option import Job
from d6bridge.advice.captains.best.planning import has_a_choice, plan_for
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.craft.plan import craft_plan, craft_plans
from d6bridge.advice.captains.helm import Course
from d6bridge.advice.captains.intent import AllyRequest, Intent, intent_of
from d6bridge.advice.captains.steady import GRADES, grade
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.dice.odds import percent
from d6bridge.errors import Forbidden
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.facts.movement import course_text
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, Station
from d6bridge.rules.units import Ship

T = TypeVar("T")

PLANS_OFFERED = 3
MOST_REMEMBERED = 1000
_MOST_USEFUL: tuple[Station, ...] = ("first_officer", "sensors", "engineering", "wing", "comms")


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
    """The best plan that leaves the `fixed` stations' part of a draft as it is. `known` has assumed orders."""
    return Planner(known, ship, players).complete(draft, fixed, asked, players)


def plan_key(plan: Plan) -> Hashable:
    """Equal for plans that differ only in which station wrote its orders first."""
    orders = tuple(sorted(plan.orders, key=attrgetter("by")))
    return orders, frozenset(plan.shots.items()), tuple(field for field in astuple(plan)[1:] if field is not plan.shots)


class Planner:
    """The best captain at work on one ship's turn with `players` aboard. What it has worked out, it remembers.

    `players` are the stations that people hold, or says who holds each. `on_progress` is called after each new
    result, and may interrupt the work with an exception, since asking again then gets further.
    """

    def __init__(
        self, known: Battle, name: str, players: Collection[Station], on_progress: Callable[[], None] = lambda: None
    ) -> None:
        self._on_progress = on_progress
        self.known, self.ship = known, known.ships[name]
        self.intent = intent_with(known, self.ship, players)
        self.people = players if isinstance(players, Mapping) else {station: station for station in players}
        self._situations: dict[tuple[str | None, bool], Situation] = {}
        self._results: dict[Hashable, Any] = {}

    @cached_property
    def unoccupied(self) -> frozenset[Station]:
        """One station of each player who has nothing to do unless it is commanded."""
        ship, people = self.ship, self.people
        busy = {people.get(station) for station in (ship.crew.in_command, *ESSENTIAL)}
        useful = filter(self.has_work, _MOST_USEFUL)
        theirs = [station for station in useful if station in people and people[station] not in busy]
        return frozenset({people[station]: station for station in reversed(theirs)}.values())

    def has_work(self, station: Station) -> bool:
        return station != "wing" or bool(self.known.wing(self.ship))

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._results:
            if len(self._results) > MOST_REMEMBERED:
                self._results.clear()
            self._results[key] = make()
            self._on_progress()
        result: T = self._results[key]
        return result

    def situation(self, target: str | None = None, *, thorough: bool = False) -> Situation:
        intent = replace(self.intent, target=target or self.intent.target)
        if (key := (intent.target, thorough)) not in self._situations:
            self._situations[key] = Situation(
                self.known, self.ship.name, intent, thorough=thorough, plain=bool(self.people)
            )
        return self._situations[key]

    def courses(
        self, situation: Situation, course: Course | None = None, *, every_target: bool = False
    ) -> list[CourseOption]:
        search = partial(course_options, situation, course, every_target=every_target)
        return self.remembered((situation, course, every_target), search)

    def jobs(self, situation: Situation, course: CourseOption, station: Station) -> list[Job]:
        key = situation, course.turn, course.speed, course.target, station
        return self.remembered(key, lambda: [cache(job) for job in jobs_at(situation, course, station)])

    def forecast(self, plan: Plan) -> Forecast:
        return self.remembered(plan_key(plan), partial(Forecast, self.known, self.ship.name, plan))

    def chance_of(
        self, order: Order, draft: Plan, players: Collection[Station], asked: tuple[Order, ...]
    ) -> float | None:
        """Of one order in a legal draft, once any automatic stations have fitted theirs round it."""
        plan = (
            self.complete(draft, players, asked, players) if has_a_choice(self.ship, draft.orders, players) else draft
        )
        return Forecast(self.known, self.ship.name, plan, guns=False).chance_of(order)

    def complete(
        self,
        draft: Plan,
        fixed: Collection[Station],
        asked: tuple[Order, ...],
        commanded: Collection[Station],
        kept: tuple[Order, ...] | None = None,
    ) -> Plan:
        """The best plan that leaves the `fixed` stations' part of a draft as it is.

        Leaders give the three orders, then see that some stations are `commanded`, then grant what was `asked` for.
        For a leader who is choosing, it adds to the orders that are `kept`.
        """
        draft = replace(draft, orders=tuple(order for order in draft.orders if order.by in fixed))
        if "pilot" not in fixed:
            draft = replace(draft, turn=0, speed=0)
        if "gunnery" not in fixed and not self.ship.cockpit:
            draft = replace(
                draft, target=draft.target if any(o.do == "order_scan" for o in draft.orders) else None, shots={}
            )
        if "engineering" not in fixed and not self.ship.cockpit:
            draft = replace(draft, repair=None)
        commanded = {station for station in commanded if self.has_work(station)}
        key = plan_key(draft), frozenset(fixed), asked, frozenset(commanded), kept
        return self.remembered(key, partial(self._complete, draft, fixed, asked, commanded, kept))

    def _complete(
        self,
        draft: Plan,
        fixed: Collection[Station],
        asked: tuple[Order, ...],
        commanded: Collection[Station],
        kept: tuple[Order, ...] | None,
    ) -> Plan:
        if self.ship.cockpit:
            return craft_plan(self.known, self.ship, self.intent, "best", draft, fixed)
        supported = with_support(self.known, self.ship.name, draft, fixed)
        fixed = {*fixed, *(order.by for order in supported.orders)}
        situation = self.situation(draft.target if "gunnery" in fixed else None)
        course = self.courses(situation, (draft.turn, draft.speed) if "pilot" in fixed else None)[0]
        jobs = {station: self.jobs(situation, course, station) for station in JOBS}
        if kept is not None:
            supported = replace(supported, orders=supported.orders + without(kept, supported.orders))
        elif self._serves_a_player(supported, fixed):
            commanded = self.unoccupied.intersection(commanded)
            yet_to_order = set(OFFICERS).intersection(self.people).difference(order.by for order in supported.orders)
            hoped = plan_for(situation, course, supported, fixed - yet_to_order, commanded, asked, jobs)
            given = tuple(
                order
                for order in hoped.orders
                if order.by == "first_officer" and (order.to or yet_to_order.isdisjoint(order.rule.who))
            )
            supported, fixed = replace(supported, orders=supported.orders + given), {*fixed, "first_officer"}
        return plan_for(situation, course, supported, fixed, commanded, asked, jobs)

    def _serves_a_player(self, draft: Plan, fixed: Collection[Station]) -> bool:
        """Under a player, an automatic first officer gives dice for orders that are yet to be given, too."""
        is_at_work = "first_officer" in command_budget(self.ship.crew, draft.orders).commanded
        return is_at_work and "captain" in self.people and "captain" in fixed and "first_officer" not in fixed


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
    taken = expected.taken
    helm = course_text(plan.turn, plan.speed).capitalize()
    if volley := next((volley for volley in expected.volleys if volley.attacker is expected.ship), None):
        aim = f"{helm}, to fire on {volley.target.name}'s {volley.arc}"
    else:
        aim = f"{helm}; {plan.target} is not yet under its guns" if plan.target else f"{helm}; no enemy is in sight"
    figures = f"Expects to deal {expected.dealt:.1f} points and take {taken:.1f}; {percent(kill)} chance of a kill."
    return Advice(plan, worth, expected.dealt, taken, kill, f"{aim}. {figures}")
