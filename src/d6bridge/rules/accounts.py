"""Every order that a player gave ends in a line that says what it did, or why it did not.

Most leave a fact of their own. When the turn is over, each of the others gets one here.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.events import Event
from d6bridge.rules.facts.departments import Accounted, Attempted, Repaired
from d6bridge.rules.facts.fire import Shot, Unfired
from d6bridge.rules.facts.movement import HeldFast, Moved, course_text
from d6bridge.rules.facts.turn import Revealed, StatusChanged
from d6bridge.rules.hindsight import Hindsight, Outcome
from d6bridge.rules.knowledge import heard_by
from d6bridge.rules.legality import objections
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, spoken
from d6bridge.rules.units import Ship, can_target


class Unsent(NamedTuple):
    """What players chose that could not go into the plan, and what they asked the captain for."""

    orders: tuple[Order, ...] = ()
    teams: tuple[Team, ...] = ()
    speed: float | None = None
    target: str | None = None
    asks: tuple[Order, ...] = ()


class _Line(NamedTuple):
    station: Station
    what: str
    outcome: Outcome
    order: Order | None = None


def accounts(
    battle: Battle, ship: Ship, events: Sequence[Event], players: Collection[Station], unsent: Unsent
) -> list[Event]:
    """`battle` is the last of the turn in which the ship had its plan, and `events` are all of the turn's."""
    heard = [known for event in events if (known := heard_by(event, ship.side, ()))]
    turn = Hindsight(battle, ship, [event for event in heard if not isinstance(event.fact, Accounted)])
    told = []
    for station, what, outcome, order in (*_unsent(turn, unsent), *_orders(turn), *_rest_of_plan(turn, unsent)):
        seat: Station = station if station in ship.crew.stations else "pilot"
        if seat in players:
            fact = Accounted(ship.name, what, *outcome, order)
            told.append(Event(battle.turn, fact.kind, fact, (ship.name,), (ship.side,), station=seat))
    return told


def _orders(turn: Hindsight) -> Iterator[_Line]:
    """Each fact answers for one order. Whoever ordered what another station did is told of it too."""
    ship = turn.ship
    joint = (e for e in turn.events if isinstance(e.fact, Shot) and e.fact.partner and e.fact.partner[0] == ship.name)
    left = [event for event in turn.own if getattr(event.fact, "unit", None) == ship.name] + [*joint]
    if "engineering" in ship.budget.commanded and (free := [e for e in left if isinstance(e.fact, Repaired)]):
        left.remove(free[0])
    for order in sorted(ship.plan.orders, key=lambda order: not order.target):
        if (answer := next((event for event in left if _tells(event, order)), None)) is None:
            yield _Line(order.by, str(order), _outcome(turn, order), order)
            continue
        left.remove(answer)
        if answer.station != order.by:
            went = f"went to {spoken(answer.station)}" if answer.station else "was carried out"
            yield _Line(order.by, str(order), Outcome(True, f"{went}. {str(answer).removesuffix('.')}"), order)


def _tells(event: Event, order: Order) -> bool:
    if isinstance(event.fact, Attempted):
        return event.fact.order == order
    tells = ORDER_RULES[order.do].tells
    return bool(event.fact and tells and tells(event.fact, order))


def _outcome(turn: Hindsight, order: Order) -> Outcome:
    """What can befall any order comes before the reasons of its own kind."""
    rule, ship = ORDER_RULES[order.do], turn.ship
    was_hidden = order.target and turn.facts(Revealed, order.target)
    unexplained = Outcome(False, f"{order.target} was out of sight" if was_hidden else "it had no effect")
    outcome = rule.outcome(turn, order) if rule.outcome else unexplained
    lapsed = None if order in ship.budget.given[order.do] else _why_lapsed(ship, order)
    if outcome.worked and (rule.step == "all turn" or not (lapsed or _cut_short(turn))):
        return Outcome(True, f"{outcome.words}, until {lapsed}") if lapsed else outcome
    cause = _cut_short(turn, order) or lapsed or _gone(turn, order.target) or _gone(turn, order.ally)
    return Outcome(False, cause) if cause else outcome


def _why_lapsed(ship: Ship, order: Order) -> str:
    """Only an officer's being disabled takes an order out of a plan that has gone in."""
    disabled = ship.crew.disabled
    fallen = next((station for station in (order.by, order.to) if station in disabled), None)
    return f"{spoken(fallen)} was disabled" if fallen else "the officer that it relied on was disabled"


def _cut_short(turn: Hindsight, order: Order | None = None) -> str | None:
    """Why the ship's slot, or the later step that an order waits for, never came."""
    battle, ship = turn.battle, turn.ship
    step = order.rule.step if order else "move"
    had_slot = bool(turn.facts(Moved) or turn.facts(HeldFast))
    fired = bool(turn.facts(Shot) or turn.facts(Unfired))
    if not ship.fighting and (step == "records" or not had_slot or (step not in ("all turn", "move") and not fired)):
        left = [fact for fact in turn.facts(StatusChanged) if fact.status == ship.status]
        if left or not had_slot or step == "records":
            return f"{ship.name} {_LEFT.get(ship.status, f'was {ship.status}')} first"
    if battle.phase == "over" and (not had_slot or step == "records"):
        return "the battle ended first"
    return None if had_slot else f"{ship.name} had no slot"


_LEFT = {"jumped": "jumped away", "surrendered": "surrendered", "withdrawn": "left the fight"}


def _gone(turn: Hindsight, name: str | None) -> str | None:
    unit = turn.battle.find(name)
    if unit is None or can_target(turn.ship, unit) or (unit.side == turn.ship.side and unit.fighting):
        return None
    return f"{name} was {'out of sight' if unit.hidden or unit.docked else 'out of the fight'}"


def _unsent(turn: Hindsight, unsent: Unsent) -> Iterator[_Line]:
    ship, plan = turn.ship, turn.ship.plan

    def why(station: Station, **fuller: tuple[object, ...]) -> Outcome:
        if station in ship.crew.disabled:
            return Outcome(False, f"{spoken(station)} was disabled")
        if station in command_budget(ship.crew, plan.orders).awaiting:
            return Outcome(False, f"{spoken(station)} was not commanded")
        already = objections(turn.battle, ship, plan)
        new = (fault.reason for fault in objections(turn.battle, ship, replace(plan, **fuller)) if fault not in already)
        return Outcome(False, next(new, "it was not possible when the orders went in").removesuffix("."))

    for order in unsent.orders:
        outcome, gone = (
            why(order.by, orders=(*plan.orders, order)),
            _gone(turn, order.target) or _gone(turn, order.ally),
        )
        yield _Line(
            order.by,
            str(order),
            Outcome(False, gone)
            if gone and order.by not in command_budget(ship.crew, plan.orders).awaiting
            else outcome,
            order,
        )
    for team in unsent.teams:
        yield _Line(team.station, _team_words(team), why(team.station, teams=(*plan.teams, team)))
    if unsent.speed:
        yield _Line("pilot", f"move {unsent.speed:g}", Outcome(False, f"the ship could make only {plan.speed:g}"))
    for ask in without(unsent.asks, plan.orders):
        if ask.to and not any(
            (order.do, order.to, order.skill) == (ask.do, ask.to, ask.skill) for order in plan.orders
        ):
            yield _Line(ask.to, f"ask to {ask}", Outcome(False, f"{spoken(ask.by)} spent the dice elsewhere"))


def _rest_of_plan(turn: Hindsight, unsent: Unsent) -> Iterator[_Line]:
    """The course, the guns and the free repair need no order, and leave facts of their own if their time comes."""
    ship, plan = turn.ship, turn.ship.plan
    shots, held = turn.facts(Shot), turn.facts(Unfired)
    if cause := _cut_short(turn):
        course = course_text(plan.turn, plan.speed).replace("s ", " ")
        yield _Line("pilot", course, Outcome(False, cause))
    target = unsent.target or plan.target
    seats: list[Station] = [*dict.fromkeys(each.seat for each in ship.mounts)] or ["gunnery"]
    if not (shots or held or ship.fighting):
        cause = cause or f"{ship.name} was out of the fight first"
    if not any(shot.target == target for shot in shots) and not any(fact.target == target for fact in held):
        cause = cause or _gone(turn, target)
    if cause and ship.sheet.weapon:
        ordered = {order.by for order in ship.budget.given["fire"]}
        what = f"fire on {target}" if target else "fire"
        yield from (_Line(seat, what, Outcome(False, cause)) for seat in seats if seat not in ordered)
    team = plan.team_for("repair")
    if (team or plan.repair) and not turn.facts(Repaired):
        idle = "there was nothing to repair" if "engineering" not in ship.budget.awaiting else None
        cause = _cut_short(turn, Order("engineering", "repair")) or idle or "engineering was not commanded"
        yield _Line("engineering", _team_words(team) if team else f"repair {plan.repair} first", Outcome(False, cause))


def _team_words(team: Team) -> str:
    return f"{', '.join(team.members)}: {f'man {team.battery}' if team.battery else spoken(team.job)}"
