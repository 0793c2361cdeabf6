"""Plays for the captain and the first officer, and what their dice would buy for an officer."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cards import Card, Offer, different, kind_of
from d6bridge.advice.plays.play import CARRYING_ON, LONG_SHOT, STANDING_BY, Play, Request
from d6bridge.advice.rehearsal import PlannedRoll
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.departments.power import is_reset
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.departments.wing import standing_mission
from d6bridge.rules.facts.fact import clause, listed, sentences
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import ESSENTIAL, LEADERS, OFFICERS, Station, spoken

TRIFLE = 0.05  # a gain that is not worth one of the captain's dice
_MOST_TRIED = 4
_FREE = ", free with the first officer's help"
_GAINS: dict[Station, str] = {
    "pilot": "for better flying",
    "gunnery": "for better shooting",
    "shields": "for surer shields",
    "sensors": "for better scans",
    "comms": "for jamming and signals",
    "engineering": "for power and repairs",
    "wing": "to direct our fighters",
}


def requests_of(briefing: Briefing, officer: Station) -> list[Request]:
    plan, chief = briefing.suggestion(officer).plan, briefing.ship.crew.in_command
    if briefing.awaits(officer):
        plan = replace(plan, orders=tuple(order for order in plan.orders if officer not in (order.by, order.to)))
    return [_request(briefing, plan, *wish) for wish in _wishes(briefing, plan, officer, chief)]


def _wishes(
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
        before = briefing.planner.forecast(plan)
        after = briefing.planner.forecast(legal_plan(known, ship, briefing.granting(plan, order)))
        if not (gain := _gain(before, after, officer)[1]):
            gain, worth = "no roll gains much by it this turn", 0
    else:
        gain = f"to {wording(known, ship, new).title}" if new else ""
    return Request(order, words.title, sentences([f"{words.purpose}: {gain}" if gain else words.purpose]), worth)


def _rolls(forecast: Forecast, officer: Station) -> dict[str, PlannedRoll]:
    """An officer's, with the last of any that add up."""
    fired = forecast.fired_by([officer])
    shots = [forecast.to_hit(figures.heaviest(fired))] if fired else []
    rolls = [roll for roll in (*shots, *forecast.rolls) if roll.station == officer]
    return {roll.what: roll for roll in reversed(rolls)} | {roll.what: roll for roll in rolls if roll.adds_up}


def _gain(before: Forecast, after: Forecast, officer: Station) -> tuple[PlannedRoll | None, str]:
    """The officer's roll that gains most, and by how much."""
    earlier = _rolls(before, officer)
    pairs = [(earlier[what], roll) for what, roll in _rolls(after, officer).items() if what in earlier]
    old, new = max(
        (pair for pair in pairs if pair[1].mean > pair[0].mean),
        key=lambda pair: TRIFLE if pair[1].chance is None else pair[1].chance - (pair[0].chance or 0),
        default=(None, None),
    )
    if not (old and new):
        return None, ""
    if new.kind == "to_hit" and (more := after.dealt - before.dealt) >= 1:
        return new, f"about {more:.0f} more damage"
    if old.chance is not None and old.chance > 1 - TRIFLE:
        return None, ""
    if new.chance is None or old.chance is None or not LONG_SHOT <= new.chance > old.chance + 0.01:
        return None, f"{clause(new.what)} rolls {new.pool.code}, not {old.pool.code}"
    return new, f"{whole_percent(new.chance)} {figures.aim_of_roll(after, new)}, up from {whole_percent(old.chance)}"


def leader_plays(briefing: Briefing, leader: Station, most: int) -> list[Play]:
    return different(islice(_offers(briefing, leader), _MOST_TRIED), most)


def _offers(briefing: Briefing, leader: Station) -> Iterator[Offer]:
    """The best orders that grant what the players ask; the best that do not; and the best that back someone else."""
    planner, (first, fixed) = briefing.planner, briefing.suggestion(leader)
    yield _offer(briefing, leader, first, 1)
    given = tuple(order for order in first.orders if order.by == leader)
    if briefing.asked or briefing.held or planner.unoccupied:
        unasked = planner.complete(first, fixed.intersection((*LEADERS, *ESSENTIAL)), (), ())
        new = [order for order in without(unasked.orders, given) if order.by == leader]
        if new := [o for o in new if o.do != "command" or o.to in CARRYING_ON or _work(unasked, o.to)]:
            yield _offer(briefing, leader, unasked, 1, min(new, key=_routine))
    chief = briefing.ship.crew.in_command
    wishes = [wish for officer in OFFICERS for wish in _wishes(briefing, first, officer, chief)]
    for gain, order, _ in sorted(wishes, key=lambda wish: -wish[0]):
        if gain > TRIFLE:
            plan = planner.complete(first, fixed, (*briefing.asked, order), planner.unoccupied)
            is_used = len(_work(plan, order.to)) > len(_work(first, order.to)) or order.skill == "duty"
            if (own := replace(order, by=leader)) in plan.orders and is_used:
                yield _offer(briefing, leader, plan, gain / (1 + gain), own)


def _work(plan: Plan, officer: Station | None) -> list[Order]:
    return [order for order in plan.orders if order.by == officer and order.do != "assist"]


def _routine(order: Order) -> tuple[bool, ...]:
    """Least for the order that says most about a leader's turn: a tactic or a boost, or else an optional command."""
    doing_anothers_job = order.do == "assist" or order.by not in order.rule.who
    return (
        order.do == "command" and order.to in ESSENTIAL,
        order.to in LEADERS,
        doing_anothers_job,
        order.do == "command",
    )


def _offer(briefing: Briefing, leader: Station, plan: Plan, worth: float, lead: Order | None = None) -> Offer:
    people, errands = briefing.people, briefing.planner.intent.orders
    # A first officer may act for those in their charge, but a play leaves another player their own choices.
    theirs = [
        order
        for order in plan.orders
        if order.by == leader and leader not in order.rule.who
        if any(people.get(officer, people.get(leader)) != people.get(leader) for officer in order.rule.who)
    ]
    card = Card(briefing, leader, briefing.fitted(leader, replace(plan, orders=without(plan.orders, theirs))), {})
    if lead not in card.orders:
        lead = min(card.orders, key=lambda order: (order not in errands, *_routine(order)), default=None)
    if lead and lead.to:
        card.why = _GAINS.get(lead.to, "")
    elif lead:
        card.tell(lead)
    else:
        card.effects.append("give no order this turn")
    standing = [order for order in card.untold if order.do == "command" and order.to in ESSENTIAL]
    _tell_uses(card, leader, lead)
    _tell_who_goes_without(card, leader)
    card.dealt, card.suffered = (
        figures.harm_done(card.forecast, card.forecast.volleys),
        figures.harm_suffered(card.forecast),
    )
    title = card.wording(lead).title if lead else STANDING_BY
    if lead and lead.do == "command" and lead.to in ESSENTIAL and leader == briefing.ship.crew.in_command:
        title, card.effects = "the standing orders", [f"command {listed(spoken(str(o.to)) for o in standing)}"]
    asked = _asked_for(briefing, leader)
    if refused := sorted({spoken(str(order.to)) for order in asked if not _is_met(card, order)}):
        title = f"say no to {listed(refused)}, and {title}"
    elif asked:
        granted = f"say yes to {listed(sorted({spoken(str(order.to)) for order in asked}))}"
        title, card.why = (granted, "as the crew asks") if lead in asked else (f"{granted}, and {title}", card.why)
    return Offer(card.play(title, worth), _outcome(card.forecast))


def _tell_uses(card: Card, leader: Station, lead: Order | None) -> None:
    """A sentence for each die. The captain's three standing orders go without saying."""
    budget, is_chief = card.forecast.ship.budget, leader == card.briefing.ship.crew.in_command
    boosts = Counter(order for order in card.untold if order.do == "boost")
    card.told(*(order for order in card.untold if order.to))
    served = budget.commanded if is_chief else budget.charge
    others = [officer for officer in OFFICERS if officer in served and not (is_chief and officer in ESSENTIAL)]
    for officer in others:
        is_free = is_chief and len(budget.charge) > 1 and officer == others[-1]
        card.effects.append(f"{spoken(officer)}{_FREE * is_free}: {_doing(card, leader, officer)}")
    for order, times in boosts.items():
        gain = _boost_gain(card, order) if order == lead and not _is_on_screen(card, leader, order.to) else ""
        card.effects.append(
            card.wording(order).purpose + f", {times} times over" * (times > 1) + f": {gain}" * bool(gain)
        )
    if is_chief and budget.charge:
        card.details.append(f"The first officer commands {listed(map(spoken, budget.charge))}")


def _boost_gain(card: Card, boost: Order) -> str:
    return _gain(card.briefing.without(card.forecast, [boost]), card.forecast, boost.to or boost.by)[1]


def _is_on_screen(card: Card, leader: Station, officer: Station | None) -> bool:
    """A request has words and figures of its own, and so has the leader's other station."""
    people = card.briefing.people
    return people.get(officer or leader, "") == people.get(leader) or any(o.to == officer for o in card.briefing.asked)


def _doing(card: Card, leader: Station, officer: Station) -> str:
    if Order(leader, "command", officer) in _asked_for(card.briefing, leader):
        return "as asked"
    if _is_on_screen(card, leader, officer) and Order(leader, "boost", officer) in card.orders:
        return "the order above"  # which was chosen without the boost
    work, wing = _work(card.forecast.plan, officer), card.briefing.known.wing(card.briefing.ship)
    if not work and officer == "wing" and len(wing) == 1:
        work = [standing_mission(wing[0])]
    if not work:
        return CARRYING_ON.get(officer, "stand ready")
    title, purpose, *_ = card.wording(min(work, key=is_reset))
    return title + f" ({purpose})" * bool(purpose and not _is_on_screen(card, leader, officer))


def _outcome(forecast: Forecast) -> object:
    """It is all one to an officer which leader their die comes from."""
    given = (order for order in forecast.plan.orders if order.by in LEADERS and order.to not in LEADERS)
    return Counter(map(kind_of, given))


def _asked_for(briefing: Briefing, leader: Station) -> set[Order]:
    """What the other players want of whoever is in command."""
    people, asked = briefing.people, briefing.asked
    return {order for order in asked if order.by == leader and order.to and people.get(order.to) != people.get(leader)}


def _is_met(card: Card, order: Order) -> bool:
    forecast = card.forecast
    return order.to in forecast.ship.budget.commanded if order.do == "command" else order in forecast.plan.orders


def _tell_who_goes_without(card: Card, leader: Station) -> None:
    briefing, forecast = card.briefing, card.forecast
    budget, ship = forecast.ship.budget, briefing.ship
    if leader != ship.crew.in_command:
        return
    able = (o for o in OFFICERS if o not in ship.crew.disabled and (o != "wing" or briefing.known.wing(ship)))
    if left_out := [spoken(officer) for officer in able if officer not in budget.commanded]:
        card.prices.append(f"it leaves {listed(left_out)} without a die, and so without orders")
    if "first_officer" in briefing.people and (needy := [spoken(o) for o in budget.charge if o in ESSENTIAL]):
        card.prices.append(f"the first officer must command {listed(needy)}")
