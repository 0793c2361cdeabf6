"""What one more of a leader's dice would buy an officer."""

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.play import LONG_SHOT, Request
from d6bridge.advice.rehearsal import PlannedRoll
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.facts.fact import clause, sentences
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import Station

TRIFLE = 0.05  # a gain that is not worth one of the captain's dice


def requests_of(briefing: Briefing, officer: Station) -> list[Request]:
    plan, chief = briefing.suggestion(officer).plan, briefing.ship.crew.in_command
    if briefing.awaits(officer):
        plan = replace(plan, orders=tuple(order for order in plan.orders if officer not in (order.by, order.to)))
    return [_request(briefing, plan, *wish) for wish in wishes_of(briefing, plan, officer, chief)]


def boost_request(briefing: Briefing, boost: Order) -> Request:
    """Whether or not it is given already, and for an officer who is taken to be commanded."""
    assert boost.to
    plan = briefing.suggestion(boost.to).plan
    plan = replace(plan, orders=without(plan.orders, [boost]))
    wishes = (wish for wish in wishes_of(briefing, plan, boost.to, boost.by) if wish[1] == boost)
    return _request(briefing, plan, *next(wishes, (0, boost, None)))


def wishes_of(
    briefing: Briefing, plan: Plan, officer: Station, leader: Station
) -> list[tuple[float, Order, Order | None]]:
    """Best first: each order that a leader could add for an officer, what it gains, and what more they would order."""
    bridge = briefing.ship.bridge
    if officer in command_budget(bridge, plan.orders).commanded:
        orders = [Order(leader, "boost", officer), Order(leader, "boost", officer, "command")]
    else:
        orders = [Order(leader, "command", officer)]
    worth, given = briefing.work(officer, plan).best()
    wishes = []
    for order in orders:
        granted = briefing.granting(plan, order)
        if order not in command_budget(bridge, granted.orders).refused:
            more, others = briefing.work(officer, granted).best()
            new = next((other for other in without(others, given) if other.do != "assist"), None)
            wishes.append((more - worth if new or order.skill == "duty" else 0, order, new))
    return sorted(wishes, key=lambda wish: -wish[0])


def _request(briefing: Briefing, plan: Plan, worth: float, order: Order, new: Order | None) -> Request:
    known, ship, officer = briefing.known, briefing.ship, order.to or order.by
    words = wording(known, ship, order)
    if order.do == "boost" and order.skill == "duty":
        after = briefing.planner.forecast(legal_plan(known, ship, briefing.granting(plan, order)))
        gain, is_telling = _gain(briefing.without(after, [order]), after, officer)
        worth *= is_telling
    else:
        gain = f"to {wording(known, ship, new).title}" if new else ""
    return Request(order, words.title, sentences([f"{words.purpose}: {gain}" if gain else words.purpose]), worth)


def _rolls(forecast: Forecast, officer: Station) -> dict[str, PlannedRoll]:
    """An officer's, with the last of any that add up. Two attempts have the chance that either works."""
    fired = forecast.fired_by([officer])
    shots = [forecast.to_hit(figures.heaviest(fired))] if fired else []
    rolls = [roll for roll in (*shots, *forecast.rolls) if roll.station == officer]
    found = {roll.what: roll for roll in reversed(rolls)} | {roll.what: roll for roll in rolls if roll.adds_up}
    for order in (order for order in forecast.plan.orders if order.by == officer and order.do != "assist"):
        for roll in forecast.rolls_for(order)[1:2]:
            found[roll.what] = replace(roll, chance=forecast.chance_of(order))
    return found


def _gain(before: Forecast, after: Forecast, officer: Station) -> tuple[str, bool]:
    """That of the officer's roll that gains most, and whether it is enough to ask a die for."""
    earlier = _rolls(before, officer)
    pairs = [(earlier[what], roll) for what, roll in _rolls(after, officer).items() if what in earlier]
    old, new = max(
        (pair for pair in pairs if pair[1].mean > pair[0].mean),
        key=lambda pair: TRIFLE if pair[1].chance is None else pair[1].chance - (pair[0].chance or 0),
        default=(None, None),
    )
    if not (old and new):
        return "none is planned, but the enemy may force one", False
    if new.kind == "to_hit" and (more := after.dealt - before.dealt) >= 1:
        return f"about {more:.0f} more damage", True
    dice = f"{new.pool.code}, not {old.pool.code}"
    if old.chance is not None and old.chance > 1 - TRIFLE:
        more_of = {"to_hit": ", for under 1 more damage", "repair": ", to mend more"}.get(new.kind or "", "")
        return f"{dice}{more_of}", False
    if new.chance is None or old.chance is None or not LONG_SHOT <= new.chance > old.chance + 0.01:
        return f"{clause(new.what)} rolls {dice}", True
    return f"{whole_percent(new.chance)} {figures.aim_of_roll(after, new)}, up from {whole_percent(old.chance)}", True
