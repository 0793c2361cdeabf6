"""Plays for one person aboard a small craft: what the best captain would have them do, and simpler turns than that."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil
from typing import Any

from msgspec.structs import replace

from d6bridge.advice.captains.craft.plan import craft_plan
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cards import Card, Offer, best_first, different
from d6bridge.advice.plays.helm import EVADING, FULL_EVASION, grave_order, steer, tell_course
from d6bridge.advice.plays.play import LONG_SHOT, MOST_PLAYS, STANDING_BY, Play
from d6bridge.dice.code import Code
from d6bridge.rules.crews.budget import without
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.departments.repairs import repairable
from d6bridge.rules.departments.struggling import struggle_pools
from d6bridge.rules.facts.fact import counted, listed
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.geometry import arc_towards, bearing, distance, signed_angle
from d6bridge.rules.legality import problems
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.craft_actions import actions_taken, guns_at, is_an_action
from d6bridge.rules.space.paths import end_of, is_stuck, maneuver_difficulty
from d6bridge.rules.stations import GUN_SEATS, Station, spoken
from d6bridge.rules.units import Ship, Unit

_Turn = tuple[tuple[Order, ...], dict[str, Any]]  # the orders, and the fields of the plan

_DODGE = Order("pilot", "evade")
_STRUGGLE = Order("pilot", "struggle")
_DOING = {
    "evade": "evading", "plot_jump": "plotting", "jump": "jumping", "board": "boarding", "ram": "ramming",
    "struggle": "breaking free", "scan": "scanning", "hail": "hailing", "repair": "repairing",
}  # fmt: skip
_MOST_TRIED = 8
_PLAINLY = 0.1  # as a chance


def seat_plays(briefing: Briefing, seat: Station, most: int) -> list[Play]:
    offers: Iterable[Offer] = (_offer(briefing, seat, *turn) for turn in islice(_turns(briefing, seat), _MOST_TRIED))
    intent = briefing.planner.intent
    if set(briefing.seats_at(seat)) <= set(GUN_SEATS) and not intent.spared:
        offers = _hardest_first(list(offers), intent.target)
    elif "pilot" in briefing.seats_at(seat):
        is_alone = len({*map(briefing.ship.crew.person, briefing.ship.crew.stations)}) == 1
        return best_first(different(offers, MOST_PLAYS), may_steer=is_alone)[:most]
    return different(offers, most)


def _hardest_first(offers: list[Offer], wanted: str | None) -> list[Offer]:
    """Someone who only shoots would not take a plainly worse shot, unless it is at the ship that the goal names."""

    def chance(offer: Offer) -> float:
        return offer.play.dealt.chance if offer.play.dealt else 0

    usual, best = offers[0], max(offers, key=lambda offer: chance(offer) * (not offer.has_rounds))
    is_wanted = usual.play.dealt and usual.play.dealt.what == wanted
    return [best, *offers] if chance(best) > chance(usual) + _PLAINLY and not (is_wanted or best.has_rounds) else offers


def _turns(briefing: Briefing, seat: Station) -> Iterator[_Turn]:
    """Best first. They are made only as they are needed."""
    known, ship, seats = briefing.known, briefing.ship, briefing.seats_at(seat)
    plan, fixed = briefing.suggestion(seat)
    mounts = [mount for mount in ship.mounts if mount.seat in seats and guns_at(ship, mount)]

    def part(plan: Plan) -> _Turn:
        fields: dict[str, Any] = {"turn": plan.turn, "speed": plan.speed} if "pilot" in seats else {}
        return tuple(order for order in plan.orders if order.by in seats), fields

    def is_legal(order: Order) -> bool:
        theirs = tuple(other for other in plan.orders if other.by not in seats)
        return seats[0] in order.rule.seats and not problems(known, ship, replace(plan, orders=(*theirs, order)))

    best, fields = part(plan)
    if best or "pilot" in seats:
        yield best, fields
    if "pilot" in seats and struggle_pools(known, ship) and _STRUGGLE not in best:
        yield (*best, _STRUGGLE), fields
    fire = tuple(order for order in best if order.do == "fire")
    nearest = sorted(known.enemies(ship), key=lambda enemy: distance(ship, enemy))
    steered = fixed if "pilot" in seats else {*fixed, "pilot"}
    wanted = (replace(briefing.planner.intent, target=enemy.name) for enemy in nearest[:MOST_PLAYS] if mounts)
    attacks = (part(craft_plan(known, ship, intent, "best", plan, steered)) for intent in wanted)
    if not fire:  # the objectives may lead away from an enemy that is under the guns
        yield from filter(_fires, islice(attacks, 1))
    if "pilot" in seats and can_evade(ship):
        dodges = tuple(order for order in best if order.do == "evade")
        if not dodges or best[1:] or maneuver_difficulty(ship, plan.turn, plan.speed):  # or else it costs nothing
            yield (without(best, dodges) if dodges else (*best, _DODGE)), fields
        yield (*(order for order in best if not order.rule.actions(order) and order.do != "fire"), FULL_EVASION), fields
    if fire:
        yield (replace(fire[0], shots=1 if len(best) > 1 or fire[0].shots > 1 else 2),), fields
    yield from filter(_fires, attacks)
    if "pilot" in seats and not is_stuck(ship):
        yield from ((_bare(best), {"turn": turn, "speed": speed}) for turn, speed in _courses(ship, nearest[:1]))
    if "shields" in seats:
        end = end_of(known, ship, plan.turn, plan.speed)
        facing = tuple(dict.fromkeys([*(arc_towards(end, enemy) for enemy in nearest[:MOST_PLAYS]), "back", "front"]))
        yield from (((Order("shields", "brace", arcs=facing[:count]),), fields) for count in (1, 2))
    if "sensors" in seats and (target := known.nearest_enemy_ship(ship)):
        yield (Order("sensors", "scan", target=target.name),), fields
    if "engineering" in seats:
        # Repairs are rolled as the turn ends, so one that names no part mends whatever has been hit by then.
        repairs = [Order("engineering", "repair", part=part) for part in repairable(ship)]
        yield from (((repair,), fields) for repair in repairs or [Order("engineering", "repair")])
    if "pilot" not in seats:
        # An enemy that moves first may come into range.
        shots = (Order(m.seat, "fire", battery=m.battery, target=e.name) for e in nearest for m in mounts[:1])
        yield from islice((((shot,), fields) for shot in shots if not best and is_legal(shot)), MOST_PLAYS - 1)
        if is_legal(plot := Order(seats[0], "plot_jump")):
            yield (plot,), fields
    yield (), fields


def _courses(ship: Ship, enemies: list[Unit]) -> Iterator[tuple[float, float]]:
    """Straight away from an enemy, and straight at it."""
    for enemy in enemies:
        yield round(signed_angle(bearing(ship, enemy) + 180)), speed_of(ship)
        yield round(bearing(ship, enemy)), min(speed_of(ship), round(distance(ship, enemy)))


def _bare(orders: tuple[Order, ...]) -> tuple[Order, ...]:
    """Without those that were chosen for another course."""
    return tuple(order for order in orders if order.do in ("evade", "plot_jump"))


def _fires(turn: _Turn) -> bool:
    return any(order.do == "fire" for order in turn[0])


def _offer(briefing: Briefing, seat: Station, orders: tuple[Order, ...], fields: dict[str, Any]) -> Offer:
    card, ship = Card(briefing, seat, briefing.trying(seat, orders, fields), fields), briefing.ship
    forecast, flies = card.forecast, "pilot" in card.seats
    if futile := [order for order in orders if _is_futile(forecast, order, is_alone=not orders[1:])]:
        return _offer(briefing, seat, without(orders, futile[-1:]), fields)
    fire = [order for order in card.orders if order.do == "fire"]
    lead = next((order for order in (*fire, *card.orders) if order.do != "evade"), None)
    if flies and (not (fire and card.fired) or grave_order(card)):
        title = steer(card)
    elif lead:
        title = card.wording(lead).title + ", evading fully" * (FULL_EVASION in card.orders)
        title = f"stand ready to fire at {lead.target}" if lead.do == "fire" and not card.fired else title
        _tell_lead(card, lead)
        if flies:
            tell_course(card)
    else:
        title = STANDING_BY
        card.effects.append("take no action this turn")
    if (actions := actions_taken(ship, forecast.plan)[ship.crew.person(seat)]) > 1:
        card.prices.insert(0, f"your skill rolls include {Code(1 - actions).signed} for {_busy_with(card)} at once")
    is_dodging = any(order.do == "evade" and order.mode != "full" for order in card.orders)
    card.effects = [effect for effect in card.effects if effect != EVADING]  # the title has it
    if is_dodging and not card.suffered:
        card.why = card.why or "in case they get a shot"
    worth = sum(odds.mean for odds in forecast.results(card.fired).values())
    return Offer(
        card.play(title + ", evading" * is_dodging, worth),
        card.outcome(),
        any(volley.battery.weapon.has_rounds for volley in card.fired),
    )


def _is_futile(forecast: Forecast, order: Order, *, is_alone: bool) -> bool:
    """It has no dice left, or is a long shot at a scan that would take a die from the rest."""
    is_waste = order.do == "scan" and not is_alone and (forecast.chance_of(order) or 1) < LONG_SHOT
    return is_waste or any(roll.pool.ratings and roll.pool.dice < 1 for roll in forecast.rolls_for(order))


def _busy_with(card: Card) -> str:
    ship, plan = card.briefing.ship, card.forecast.plan

    def work(order: Order) -> str:
        if order.do == "fire":
            return counted(order.shots, "shot")
        return _DOING.get(order.do, f"working the {spoken(order.by)}")

    flying = ["flying"] * ("pilot" in card.seats and is_an_action(ship, plan.turn, plan.speed))
    trying = ["your idea"] * any(seat in ship.crew.tried for seat in card.seats)
    return listed([*flying, *trying, *(work(o) for o in card.orders if o.do == "fire" or o.rule.actions(o))])


def _tell_lead(card: Card, lead: Order) -> None:
    forecast = card.forecast
    if lead.do == "fire" and card.fired:
        card.tell_gunfire()
        card.effects[0] = f"{card.fired[0].battery.weapon.name}, {card.effects[0].partition(' from ')[2]}"
        card.effects.append(figures.swing(forecast, card.fired[0].target) * ("pilot" not in card.seats))
        if "pilot" not in card.seats and FULL_EVASION in forecast.plan.orders:
            card.prices.append("our pilot means to evade fully, which raises the number that you need")
        card.told(*(order for order in card.orders if order.do == "fire"))
        return
    card.tell(lead)
    if lead.do == "fire":
        card.effects = [figures.no_shot(forecast, card.seats), "you fire if the pilot or the enemy moves otherwise"]
        card.why = "in case it comes into reach"
    elif lead.do == "brace":
        card.effects.append(figures.threatened_sides(forecast))
    elif lead.do == "plot_jump" and card.rolls:  # a plot adds up, so no roll of it fails
        ship, roll = card.briefing.ship, card.rolls[-1]
        guns = [guns_at(ship, mount) for mount in ship.mounts if mount.seat in card.seats]
        card.chance, card.why = None, "your gun is out of action" if guns and not any(guns) else "to get away"
        card.effects.append(f"it will take about {counted(ceil((roll.needed or 0) / max(1, roll.mean)), 'turn')}")
