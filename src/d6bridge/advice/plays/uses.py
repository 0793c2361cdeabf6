"""What each of a leader's dice could buy."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cards import Card
from d6bridge.advice.plays.leaders import suggested_plan
from d6bridge.advice.plays.officers import chosen_play, officer_plays
from d6bridge.advice.plays.play import STANDING_BY, Play, Request, Use
from d6bridge.advice.plays.requests import TRIFLE, boost_request, wishes_of
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.facts.fact import listed, sentence
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, STATIONS, Station, spoken

_ENOUGH_USES = 5  # for a phone's screen
_POOR = 0.25  # as a chance
_OPTIONAL = [officer for officer in OFFICERS if officer not in ESSENTIAL]


def uses_of(briefing: Briefing, leader: Station) -> list[Use]:
    """Each department that could be put to work; all else that is given, asked for or suggested; and the next best."""
    plan, crew = suggested_plan(briefing, leader), briefing.ship.crew
    budget, planned = command_budget(crew, briefing.draft.orders), briefing.supposing(leader, plan)
    own = Counter(briefing.orders_of(leader)) | Counter(order for order in plan.orders if order.by == leader)
    is_chief = leader == crew.in_command

    def seen_by(officer: Station) -> Briefing:
        """A player's figures are those on their own phone. An automatic officer makes the most of the suggestion."""
        return briefing if officer in briefing.people else planned

    def boost(officer: Station, order: Order) -> Play:
        return _as_play(boost_request(seen_by(officer) if is_chief else planned, order))

    uses: dict[Order, Play] = {}
    for officer in _OPTIONAL:
        can_work = officer not in crew.disabled and briefing.planner.has_work(officer)
        if can_work and (is_chief or officer in budget.charge or officer not in budget.commanded):
            command, play = Order(leader, "command", officer), _work_of(seen_by(officer), officer)
            if play.title != STANDING_BY or command in own or replace(command, by=crew.in_command) in briefing.asked:
                uses[command] = play
    neglected = (Order(leader, "command", officer) for officer in ESSENTIAL if officer not in budget.commanded)
    asked = (order for order in briefing.asked if is_chief and order.do == "boost")
    for order in (*own, *asked, *(order for order in neglected if order.to not in crew.disabled)):
        if order.do == "boost" and order.to in OFFICERS:
            uses[order] = boost(order.to, order)
        elif order not in uses and not _goes_without_saying(briefing, order):
            uses[order] = _told(planned, order)
    if (room := _ENOUGH_USES - len(uses)) > 0:
        boosts = sorted(_boosts(planned, leader), key=lambda boost: -boost[0])
        others = ((order, boost(officer, order)) for _, officer, order in boosts if order not in uses)
        uses |= dict(islice((other for other in others if other[1].worth > TRIFLE), room))
    return [
        Use(order, _again(planned, order) if earlier else _with_reason(uses[order], order, planned), earlier)
        for order in sorted(uses, key=_place)
        for earlier in range(own[order] or 1)
    ]


def _again(planned: Briefing, order: Order) -> Play:
    words = wording(planned.known, planned.ship, order)
    return Play(title=sentence(f"{words.title} again"), effect=sentence(words.purpose))


def _with_reason(play: Play, order: Order, planned: Briefing) -> Play:
    """Where the suggestion seems to go against the figures."""
    forecast = planned.planner.forecast(planned.draft)
    budget, officer = forecast.ship.budget, order.to if order.do == "command" else None
    if officer == "first_officer" and (freed := [spoken(each) for each in budget.charge if each in ESSENTIAL]):
        return replace(play, why=f"they must then command {listed(freed)}")
    if officer in budget.charge and order.by == "captain" and "first_officer" in planned.people:
        return replace(play, why="the first officer could see to this")
    if officer == "sensors" and officer not in budget.commanded:
        if budget.given["order_scan"]:
            return replace(play, why="gunnery can order this scan without your die")
        return replace(play, why="we fire no shot this turn" * (not forecast.own_volleys))
    if not (officer and officer in budget.commanded and (play.chance or 1) < _POOR):
        return replace(play, why="")
    if boosts := [boost for boost in budget.given["boost"] if boost.to == officer and boost.skill == "duty"]:
        is_own = boosts[0].by == order.by
        return replace(play, why="it goes with the boost below" if is_own else "the first officer will boost this roll")
    is_asked = any(asked.to == officer for asked in planned.asked)
    return replace(play, why="a long shot, but little else would help" * (not is_asked))


def _place(order: Order) -> tuple[object, ...]:
    """So that a tap moves no use from under the thumb."""
    return order.do != "command", not order.to, STATIONS.index(order.to or order.by), str(order)


def _goes_without_saying(briefing: Briefing, order: Order) -> bool:
    """A standing order, or the die for an automatic first officer, who makes two of it."""
    if order.do == "command" and order.to == "first_officer":
        return "first_officer" not in briefing.people
    return order in with_standing_orders(briefing.ship.crew) and order in briefing.draft.orders


def _work_of(briefing: Briefing, officer: Station) -> Play:
    """In the words of the officer's own card."""
    [first] = briefing.offered(officer_plays, officer, 1)
    chosen = briefing.orders_of(officer)
    if officer not in briefing.decided or Counter(first.orders) == Counter(chosen):
        return first
    offered = (play for play in briefing.offered(officer_plays, officer) if Counter(play.orders) == Counter(chosen))
    return next(offered, None) or chosen_play(briefing, officer, chosen)


def _told(planned: Briefing, order: Order) -> Play:
    card = Card(planned, order.by, planned.planner.forecast(planned.draft), {})
    card.orders, card.untold = (order,), []
    card.tell(order)
    return card.play(card.wording(order).title, 0)


def _boosts(planned: Briefing, leader: Station) -> Iterator[tuple[float, Station, Order]]:
    """Those that the suggestion has no die for, with what each would gain."""
    for officer in OFFICERS:
        for gain, order, _ in wishes_of(planned, planned.draft, officer, leader):
            if gain > TRIFLE and order.do == "boost":
                yield gain, officer, order


def _as_play(request: Request) -> Play:
    return Play(title=sentence(request.title), effect=request.effect, worth=request.worth)
