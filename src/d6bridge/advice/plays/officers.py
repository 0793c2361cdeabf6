"""Plays for the seven officers."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from d6bridge.advice.captains.best.jobs.option import Option
from d6bridge.advice.captains.best.menus import menu_of
from d6bridge.advice.captains.steady import grade
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing, Work
from d6bridge.advice.plays.cards import Card, Offer, best_first, different, kind_of
from d6bridge.advice.plays.helm import helm_offers
from d6bridge.advice.plays.play import LONG_SHOT, MOST_PLAYS, STANDING_BY, Play
from d6bridge.advice.plays.teams import team_play
from d6bridge.advice.rehearsal import acts_before
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.departments.power import extra_power_words, is_reset
from d6bridge.rules.departments.wing import standing_mission
from d6bridge.rules.facts.fact import listed
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import Station

_MOST_TRIED = 6
_FOR_SHIELDS = {"shut_down": "for stronger shields later", "backup": "for stronger shields now"}


class _Choice(NamedTuple):
    """`lead` is the order that it is built round, if any."""

    worth: float
    lead: Order | None
    orders: tuple[Order, ...]
    fields: dict[str, Any]


def officer_plays(briefing: Briefing, officer: Station, most: int) -> list[Play]:
    offers = {"pilot": helm_offers, "gunnery": _gunnery_offers}.get(officer)
    tried = islice(offers(briefing) if offers else _offers(briefing, officer), _MOST_TRIED)
    plays = best_first(different(tried, MOST_PLAYS))[:most] if officer == "shields" else different(tried, most)
    if most > 1 and briefing.ship.aboard and (team := team_play(briefing, officer, plays[0])):
        return [*plays[: most - 1], team]
    return plays


def chosen_play(briefing: Briefing, officer: Station, orders: tuple[Order, ...]) -> Play:
    """Orders that a player has put together by hand."""
    return _offer(briefing, officer, _Choice(0, None, orders, {})).play


def _own(plan: Plan, officer: Station) -> tuple[Order, ...]:
    return tuple(order for order in plan.orders if order.by == officer)


def _gains(work: Work) -> dict[Order, float]:
    """For each order that an officer might build their turn round, what it gains by itself."""
    gains: dict[Order, float] = {}
    for job in work.jobs:
        for option in (option for option in job if option.orders and not option.requests):
            gains[option.orders[0]] = max(gains.get(option.orders[0], -inf), option.worth - job[0].worth)
    return gains


def _other_choices(briefing: Briefing, work: Work, first: tuple[Order, ...], fields: dict[str, Any]) -> list[_Choice]:
    """Best first, one for each kind of order that the first play lacks, with as much of that play as still fits."""
    choices = []
    for place, job in enumerate(work.jobs):
        rest = Work([*work.jobs[:place], *work.jobs[place + 1 :]], work.dice).only(lambda o: o in first or _helps(o))
        for lead in dict.fromkeys(option.orders[0] for option in job if option.orders and not option.requests):
            forced: list[Option] = [option for option in job if option.orders[:1] == (lead,) and not option.requests]
            if not _helps(lead) and briefing.known.settings.has(lead.addition) and menu_of([forced], work.dice):
                worth, orders = Work([forced, *rest.jobs], work.dice).best()
                choices.append(_Choice(worth - work.idle, lead, orders, fields))
    kinds = dict.fromkeys(map(kind_of, first))
    best = (c for c in sorted(choices, key=lambda c: -grade(c.worth)) if c.lead and kind_of(c.lead) not in kinds)
    return list({kind_of(c.lead): c for c in reversed(list(best)) if c.lead}.values())[::-1]


def _helps(order: Order) -> bool:
    return order.do == "assist"


def _gunnery_offers(briefing: Briefing) -> Iterator[Offer]:
    """The best use of the guns; then all of them on each target, and each way of splitting them."""
    plan, planner = briefing.suggestion("gunnery").plan, briefing.planner
    spared, first, work = planner.intent.spared, _own(plan, "gunnery"), briefing.work("gunnery", plan)
    # With no shots named, the best number is found afresh whenever the ship's other orders change.
    fields = {"target": plan.target, "shots": plan.shots if plan.target in spared else {}}
    yield _gunnery_offer(briefing, _Choice(work.best()[0], None, first, fields))
    usual = briefing.trying("gunnery", first, fields)
    choices = _other_choices(briefing, work, first, fields) if plan.target not in spared else []
    for course in planner.courses(briefing.situation(plan), (plan.turn, plan.speed), every_target=True):
        if course.salvo and course.salvo.estimates:
            worth, orders = briefing.work("gunnery", plan, course).only(_helps).best()
            choices.append(_Choice(worth, None, orders, {"target": course.target, "shots": {}}))
    for choice in sorted(choices, key=lambda choice: (choice.fields["target"] in spared, -grade(choice.worth))):
        if (choice.orders, choice.fields) != (first, fields) and _is_worth_firing(briefing, choice, usual):
            yield _gunnery_offer(briefing, choice)


def _is_worth_firing(briefing: Briefing, choice: _Choice, usual: Forecast) -> bool:
    """It must have a fair chance at something, and be more than one half of the first play's split fire."""
    forecast = briefing.trying("gunnery", choice.orders, choice.fields)
    volleys = forecast.own_volleys
    if (wreck := figures.chance_to_wreck(forecast, volleys)) is not None and wreck < LONG_SHOT:
        return False
    before, results = usual.results(usual.own_volleys), forecast.results(volleys)
    if results.keys() < before.keys() and all(odds.mean <= before[aim].mean for aim, odds in results.items()):
        return False
    return any(odds.harm >= LONG_SHOT for odds in results.values())


def _gunnery_offer(briefing: Briefing, choice: _Choice) -> Offer:
    card = Card(briefing, "gunnery", briefing.trying("gunnery", choice.orders, choice.fields), choice.fields)
    target, spared = card.forecast.plan.target, briefing.planner.intent.spared
    if not card.fired:
        if any(order.mode == "full" for order in card.forecast.ship.budget.given["evade"]):
            card.effects.append("the helm means to evade fully, which spoils our aim. To fire, ask them not to")
        else:
            card.effects.append("we need it whole" if target in spared else figures.no_shot(card.forecast, card.seats))
        title = (
            f"hold fire on {target}" if target in spared else f"wait for a shot at {target}" if target else "hold fire"
        )
        return Offer(card.play(title, choice.worth), card.outcome())
    card.tell_gunfire()
    aimed = [order for order in card.orders if order.do == "detail"]
    card.told(*aimed)
    targets = list(dict.fromkeys(volley.target.name for volley in card.fired))
    results = card.forecast.results(card.fired)
    at_risk = [name for name, aim in results if aim == "hull" and name in spared]
    card.prices += [
        f"{whole_percent(results[name, 'hull'].destroy)} to destroy {name}, which we need whole" for name in at_risk
    ]
    lead = next((o for o in card.orders if o.system or o.do == "coordinate_fire"), None)
    if target in spared and not at_risk:
        title, card.why = f"disable {target}", "our goal needs it whole"
    elif lead and (lead.system or any(volley.partner for volley in card.fired)):
        title = card.wording(lead).title
        card.why = card.wording(lead).purpose if lead.system else ""
        card.effects += [] if lead.system else [card.wording(lead).purpose]
        card.told(lead)
    else:
        title = f"fire on {listed(targets)}" if len(targets) < 3 else f"split fire {len(targets)} ways"
    if target in (briefing.planner.intent.target, briefing.suggestion("gunnery").plan.target) and not card.why:
        card.why = "the ship that we are after" if target in targets else f"we would do less to {target}"
    return Offer(card.play(title, choice.worth), card.outcome())


def _offers(briefing: Briefing, officer: Station) -> Iterator[Offer]:
    plan = briefing.suggestion(officer).plan
    first, work = _own(plan, officer), briefing.work(officer, plan)
    fields = {"repair": plan.repair} if officer == "engineering" else {}
    gains = _gains(work)
    # An assist is the point of a play only if nothing else is. An order that no job names is the objectives'.
    lead = max(first, key=lambda order: (not _helps(order), not is_reset(order), gains.get(order, 0)), default=None)
    yield _offer(briefing, officer, _Choice(work.best()[0] - work.idle, lead, first, fields))
    others = _other_choices(briefing, work, first, fields)
    for choice in others:
        if not _is_too_deep(briefing, choice.lead):
            yield _offer(briefing, officer, choice)
    if first and len(others) < 2 and officer != "shields":  # doing nothing is for when there is little else
        yield _offer(briefing, officer, _Choice(0, None, (), fields))


def _is_too_deep(briefing: Briefing, order: Order | None) -> bool:
    """A ship shows no weak point in the turn of its first lock."""
    return bool(order and order.mode == "deep" and order.target not in briefing.ship.weak_points)


def _offer(briefing: Briefing, officer: Station, choice: _Choice) -> Offer:
    card = Card(briefing, officer, briefing.trying(officer, choice.orders, choice.fields), choice.fields)
    forecast, lead = card.forecast, choice.lead if choice.lead in card.orders else next(iter(card.orders), None)
    repairs = [roll for roll in forecast.rolls if roll.kind == "repair" and officer == "engineering"]
    free_repair = Order(officer, "repair", part=forecast.plan.repair) if repairs else None
    if not lead or (_helps(lead) and (free_repair or card.fired)):
        lead = free_repair
    elif free_repair and all(order.do != "repair" for order in card.orders):
        card.untold.append(free_repair)
    if lead:
        title = card.wording(lead).title
        card.tell(lead)
    else:
        title = _standing_by(card)
    if officer == "shields":
        _tell_shields(card, lead)
    elif lead and "shields" in map(system_of, lead.give):
        card.effects.append(figures.threatened_sides(forecast))
    elif lead and "weapons" in map(system_of, lead.give):
        card.effects.append(figures.swing(forecast, figures.enemy_of(forecast)))
    if (
        lead
        and lead.squadron
        and not card.wording(lead).price
        and lead.squadron not in (v.attacker.name for v in card.fired)
    ):
        card.effects.append(f"{lead.squadron} flies at it, but has no shot this turn")
    if card.fired and lead:
        card.tell_gunfire(lead.squadron)
    elif lead and lead in card.orders and lead.rule.step not in ("records", "all turn"):
        told, details = figures.change(briefing.without(forecast, [lead] * card.orders.count(lead)), forecast)
        card.effects += [f"if it works, {line}" for line in told if officer != "shields"]
        card.details += details
    return Offer(card.play(title, choice.worth), card.outcome())


def _tell_shields(card: Card, lead: Order | None) -> None:
    card.effects.append(figures.threatened_sides(card.forecast))
    if (bare := card.tell_risk()) and card.suffered:
        known, ship = card.briefing.known, card.briefing.ship
        if all(name in known.ships and acts_before(known, known.ships[name], ship) for name in card.about):
            card.effects.append("they fire first, so this turn's risk is fixed: you guard against their next shots")
        else:
            card.effects.append(f"with no order from you: {figures.risk(bare)}")
    if lead:
        card.why = "covers more sides, on a harder roll" if lead.arcs[1:] else _FOR_SHIELDS.get(lead.do, "")
    elif not card.suffered:
        card.why = "we expect no shot at us"


def _standing_by(card: Card) -> str:
    """Giving no order is not idleness where earlier orders still stand."""
    known, ship = card.briefing.known, card.briefing.ship
    if "wing" in card.seats and (wing := known.wing(ship)):
        firing = {volley.attacker.name for volley in card.fired}
        missions = (standing_mission(card.forecast.battle, flight) for flight in wing if flight.name not in firing)
        words = [*map(card.wording, missions)]
        card.tell_gunfire()
        card.effects += [listed(each.title.replace("send ", "", 1).replace(" to ", " is to ", 1) for each in words)]
        card.effects += [each.purpose for each in words if not words[1:]]
        card.effects.append("without a die, they pick their own targets")
        if not words and not _gain_of_command(card, "wing"):
            card.effects[-1] += ", and do about as well"
        return "keep the fighters on task"
    if "engineering" in card.seats and ship.routes:
        card.effects += [extra_power_words(ship), *_gain_of_command(card, "engineering")]
        card.effects.append("without a die, power goes back to normal")
        return "keep the extra power"
    is_mending = "engineering" in card.seats
    card.effects.append("the crew will repair whatever is hit this turn" if is_mending else "give no order this turn")
    return STANDING_BY


def _gain_of_command(card: Card, officer: Station) -> list[str]:
    commands = [order for order in card.forecast.plan.orders if order.to == officer]
    return figures.change(card.briefing.without(card.forecast, commands), card.forecast)[0]
