"""How the best captain would spend the rest of a leader's dice."""

from msgspec.structs import replace

from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.play import Play
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.facts.fact import listed, sentence
from d6bridge.rules.orders import Plan
from d6bridge.rules.stations import Station


def leader_plays(briefing: Briefing, leader: Station, _most: int) -> list[Play]:
    """A leader has only one, since they choose die by die."""
    return [_spending(briefing.fitted(leader, suggested_plan(briefing, leader)).plan, leader)]


def spent_play(briefing: Briefing, leader: Station) -> Play | None:
    """There is nothing to work out for a leader who has no die left, and none to gain from the first officer."""
    budget = command_budget(briefing.ship.crew, briefing.draft.orders)
    is_spent = not budget.spare[leader] and "first_officer" in budget.commanded
    return _spending(briefing.draft, leader) if is_spent else None


def _spending(plan: Plan, leader: Station) -> Play:
    orders = tuple(order for order in plan.orders if order.by == leader)
    effect = sentence(listed(map(str, dict.fromkeys(orders))) or "give no order this turn")
    backing = tuple(order for order in plan.orders if order.to)
    return Play(title="Grant as suggested", effect=effect, orders=orders, backing=backing, worth=1)


def suggested_plan(briefing: Briefing, leader: Station) -> Plan:
    """The best plan that keeps what the leader has given. It leaves another player their own choices."""
    people, plan = briefing.people, briefing.suggestion(leader).plan
    theirs = [
        order
        for order in without(plan.orders, briefing.orders_of(leader))
        if order.by == leader and leader not in order.rule.who
        if any(people.get(officer, people.get(leader)) != people.get(leader) for officer in order.rule.who)
    ]
    return replace(plan, orders=without(plan.orders, theirs))
