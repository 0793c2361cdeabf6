"""Plays for one person aboard a small craft: what the best captain would have them do, and simpler turns than that."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec.structs import replace

from d6bridge.advice.advisor import complete, intent_with
from d6bridge.advice.captains.craft.plan import craft_plan
from d6bridge.advice.captains.intent import Intent
from d6bridge.advice.plays import words
from d6bridge.advice.plays.desk import MOST_PLAYS, Desk
from d6bridge.advice.plays.outlook import Outlook
from d6bridge.advice.plays.play import Play
from d6bridge.dice.code import Code
from d6bridge.dice.odds import percent
from d6bridge.rules.crews.budget import without
from d6bridge.rules.departments.repairs import repairable
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.geometry import arc_towards, distance
from d6bridge.rules.legality import problems
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.craft_actions import actions_taken, guns_at
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.stations import GUN_SEATS, Station
from d6bridge.rules.units import Ship

_Turn = tuple[tuple[Order, ...], dict[str, Any]]  # the orders, and the fields of the plan

_DODGE, _FULL_DODGE = Order("pilot", "evade"), Order("pilot", "evade", mode="full")
_CHORES = ("brace", "scan", "repair")


def seat_plays(desk: Desk, seat: Station) -> list[Play]:
    assert desk.ship.cockpit
    seats = desk.ship.cockpit.seats_of(desk.ship.cockpit.person(seat))
    plays: dict[str, Play] = {}
    mends = repairable(desk.ship)
    # Someone who only shoots has a few more turns looked at, and the ones that do most harm come first.
    gunner = set(seats) <= set(GUN_SEATS)
    for wanted, fields in _turns(desk, seats):
        # With one thing to mend, a repair that names it is the same as one that does not.
        orders = tuple(replace(o, part=mends[0]) if o.do == "repair" and len(mends) == 1 else o for o in wanted)
        if (title := _title(desk.ship, orders, fields)) not in plays:
            plays[title] = _play(desk, seats, title, orders, fields)
        if len(plays) == MOST_PLAYS + 2 * gunner:
            break
    return sorted(plays.values(), key=lambda play: -play.worth * gunner)[:MOST_PLAYS]


def _turns(desk: Desk, seats: tuple[Station, ...]) -> Iterator[_Turn]:
    """Best first. They are made only as they are needed."""
    known, ship, intent = desk.known, desk.ship, intent_with(desk.known, desk.ship, desk.players)
    assert ship.cockpit
    others = set(desk.players) - set(seats)
    mounts = [mount for mount in ship.cockpit.mounts if mount.seat in seats and guns_at(ship, mount)]

    def turn(wanted: Intent) -> _Turn:
        plan = craft_plan(known, ship, wanted, "best", desk.draft, others)
        fields: dict[str, Any] = {"turn": plan.turn, "speed": plan.speed} if "pilot" in seats else {}
        return tuple(order for order in plan.orders if order.by in seats), fields

    def is_legal(order: Order) -> bool:
        theirs = tuple(other for other in desk.draft.orders if other.by in others)
        return seats[0] in order.rule.seats and not problems(known, ship, replace(desk.draft, orders=(*theirs, order)))

    best, fields = turn(intent)
    if best or "pilot" in seats:
        yield best, fields
    fire = tuple(order for order in best if order.do == "fire")
    nearest = sorted(known.enemies(ship), key=lambda enemy: distance(ship, enemy))
    attacks = (turn(replace(intent, target=enemy.name)) for enemy in nearest[:MOST_PLAYS] if mounts)
    if not fire:  # the objectives may lead away from an enemy that is under the guns
        yield from filter(_fires, islice(attacks, 1))
    if "pilot" in seats and can_evade(ship):
        dodges = tuple(order for order in best if order.do == "evade")
        yield (without(best, dodges) if dodges else (*best, _DODGE)), fields
        yield (*without(best, dodges + fire), _FULL_DODGE), fields
    if fire:
        yield (replace(fire[0], shots=1 if len(best) > 1 or fire[0].shots > 1 else 2),), fields
    yield from filter(_fires, attacks)
    if "shields" in seats:
        end = end_of(known, ship, desk.draft.turn, desk.draft.speed)
        facing = tuple(dict.fromkeys([*(arc_towards(end, enemy) for enemy in nearest[:MOST_PLAYS]), "back", "front"]))
        yield from (((Order("shields", "brace", arcs=facing[:count]),), fields) for count in (1, 2))
    if "sensors" in seats and (target := known.nearest_enemy_ship(ship)):
        yield (Order("sensors", "scan", target=target.name),), fields
    if "engineering" in seats:
        # Repairs are rolled as the turn ends, so one that names no part mends whatever has been hit by then.
        repairs = [Order("engineering", "repair", part=part) for part in repairable(ship)]
        yield from (((repair,), fields) for repair in repairs or [Order("engineering", "repair")])
    if "pilot" not in seats:
        if is_legal(plot := Order(seats[0], "plot_jump")):
            yield (plot,), fields
        # An enemy that moves first may come into range.
        shots = (Order(m.seat, "fire", battery=m.battery, target=e.name) for e in nearest for m in mounts[:1])
        yield from islice((((shot,), fields) for shot in shots if not best and is_legal(shot)), MOST_PLAYS - 1)
    yield (), fields


def _fires(turn: _Turn) -> bool:
    return any(order.do == "fire" for order in turn[0])


def _lead(orders: tuple[Order, ...], flies: bool) -> Order | None:
    """The order that a turn is named for. A pilot's course matters more than their chores."""
    named = (order for order in orders if order.do != "evade" and not (flies and order.do in _CHORES))
    return min(named, key=lambda order: order.do != "fire", default=None)


def _title(ship: Ship, orders: tuple[Order, ...], fields: dict[str, Any]) -> str:
    dodge = next((order for order in orders if order.do == "evade"), None)
    lead = _lead(orders, "turn" in fields)
    if dodge and dodge.mode == "full":
        return "Evade fully"
    if lead:
        title = words.order_title(lead, ship)
    else:
        title = words.course_title(fields["turn"], fields["speed"]) if "turn" in fields else "Stand by"
    return f"{title}, evade" if dodge else title


def _play(
    desk: Desk, seats: tuple[Station, ...], title: str, orders: tuple[Order, ...], fields: dict[str, Any]
) -> Play:
    ship, fixed = desk.ship, {*desk.players, *seats}
    assert ship.cockpit
    is_named_for_course = not _lead(orders, "pilot" in seats) and _FULL_DODGE not in orders
    draft = replace(desk.draft, orders=(*(o for o in desk.draft.orders if o.by not in seats), *orders), **fields)
    outlook = Outlook(desk.situation, desk.known, complete(desk.known, ship.name, draft, fixed, fixed))
    plan, forecast = outlook.plan, outlook.forecast
    orders = tuple(order for order in plan.orders if order.by in seats)
    rolls = [roll for seat in seats for roll in outlook.rolls(seat)]
    worth = 0.0
    if volley := next((volley for volley in forecast.volleys if volley.seat in seats), None):
        odds = forecast.odds(volley)
        chance: float | None = odds.hit
        worth = odds.points.mean
        harm = f"{percent(odds.points.at_least(1))} to damage it" if volley.battery.weapon.kind == "gun" else ""
        weapons = {mount.battery for mount in ship.cockpit.mounts if mount.seat in seats}
        effect = ": ".join(filter(None, (volley.battery.weapon.name * (len(weapons) > 1), harm))) or "to hit it"
    else:
        lead, maneuver = _lead(orders, "pilot" in seats), outlook.maneuver if "pilot" in seats else None
        # A plot adds up, so no roll of it fails.
        chance = outlook.chance_of(lead) if lead and lead.do not in ("plot_jump", "fire") else None
        chance = maneuver.chance if maneuver and chance is None else chance
        chores = (words.clause(words.order_title(order, ship)) for order in orders if order.do in _CHORES)
        effect = _purpose(outlook, lead) if lead else next(chores, "")
    evasions = (roll.pool.code for roll in rolls if roll.needed is None and roll.chance is None)
    dodge = "" if volley else next((f"evade with {code}" for code in evasions), "")
    actions = actions_taken(ship, plan)[ship.cockpit.person(seats[0])]
    price = f"{actions} actions: {Code(1 - actions).signed} each" if actions > 1 else ""
    if "pilot" in seats and can_evade(ship) and all(order.do != "evade" for order in orders):
        price = words.sentence(price, "no dodge")
    course = words.course_title(plan.turn, plan.speed) if "pilot" in seats else ""
    if course and volley and (maneuver := outlook.maneuver):  # the chance on the button is the shot's
        course += f" ({percent(maneuver.chance or 0)})"
    where = words.whereabouts(forecast) if course and not volley else ""
    return Play(
        title,
        words.sentence("" if is_named_for_course else course, where, effect, dodge) or "Take no action this turn",
        price,
        orders,
        fields,
        chance,
        worth,
    )


def _purpose(outlook: Outlook, order: Order) -> str:
    """Of an order in a turn that is expected to have no shot."""
    battle, ship = outlook.forecast.battle, outlook.forecast.ship
    if order.do == "fire":
        return "no shot as things stand; fires if it comes into reach first"
    if order.do == "brace":
        arcs = [arc_towards(ship, enemy) for enemy in battle.enemies(ship)]
        return f"faces {sum(arc in order.arcs for arc in arcs)} of {len(arcs)} enemies; other sides are bare"
    if order.do == "plot_jump" and outlook.plot:
        return f"a way out: {words.chances(outlook, [outlook.plot])}"
    return words.purpose(order, ship)
