"""Throwing the dice for a call."""

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.errors import Forbidden
from d6bridge.rules.calls import Call, Rolling
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import margin_dice
from d6bridge.rules.facts.lone_bridge import RollMade
from d6bridge.rules.lone_bridge.orders import change_turn
from d6bridge.rules.lone_bridge.rolls import check_call, duty_of, hands_of, objection, prospect, team_of
from d6bridge.rules.orders import Plan
from d6bridge.rules.pending import RollNote, Task
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.pools.points import pay_effort
from d6bridge.rules.pools.skills import SKILL_OF
from d6bridge.rules.procedures.teams import helped_pool, roll_team
from d6bridge.rules.stations import Station, spoken, title
from d6bridge.rules.units import Ship

CALLED_ROLL = "called roll"


def opposition(against: Code) -> Pool:
    return Pool.of((("opposition", against),))


def begin_roll(context: StepContext, ship: Ship, station: Station) -> None:
    """Pays for a station's call, and puts its first roll on the agenda."""
    battle = context.battle
    turn = battle.bridges[ship.name]
    if not (call := turn.call_of(station)):
        raise Forbidden(f"{title(station)} has no roll waiting. Pick one first.")
    check_call(ship, call)
    if reason := objection(battle, ship, call):
        raise Forbidden(reason)
    now = prospect(battle, ship, call)
    if now.buys:
        ship.plan = Plan((*ship.plan.orders, now.buys))
    usual = (other for other in turn.usual if (other.station, other.roll) != (station, call.roll))
    change_turn(
        battle,
        ship,
        calls=tuple(other for other in turn.calls if other is not call),
        rolling=Rolling(call, now.pool, now.assist, now.backers, now.damage, call.needed),
        spent=turn.spent + now.uses,
        made=(*turn.made, call.roll),
        usual=(*usual, call),
    )
    context.do_next(Task(CALLED_ROLL, ship.name))


def make_roll(context: StepContext, ship: Ship) -> None:
    """One roll or, of several shots, the next. An opposing pool is rolled once for them all."""
    rolling = context.battle.bridges[ship.name].rolling
    assert rolling
    call, needed, is_first = rolling.call, rolling.needed, not rolling.made
    duty, station = duty_of(ship, call), call.station
    if call.against and is_first:
        theirs = opposition(call.against)
        needed = context.roll("opposition", "Opposition", ship, station, theirs, note=RollNote(by_hand=False)).total
    detail = _detail(call, rolling.made + 1)
    pool = assisted(rolling.pool, rolling.assist * is_first)
    note = RollNote(detail, backers=rolling.backers if is_first else ())
    if team := team_of(call):
        rolled = roll_team(context, call.roll, duty.title, ship, station, team, pool, needed, note, SKILL_OF[call.roll])
    else:
        helping = RollNote(detail or duty.title, helps=spoken(station))
        pool = helped_pool(context, ship, station, pool, hands_of(call), helping)
        rolled = context.roll(call.roll, duty.title, ship, station, pool, needed, team=bool(call.helpers), note=note)
    if call.roll == "tactics":
        pay_effort(ship, ship.officers.get(station, ""), duty.title)
    success, damage = None if needed is None else rolled.reaches(needed), None
    if (force := rolling.damage) and success is not False:
        extra = margin_dice(rolled.total - needed) if needed is not None else 0
        force = force.plus("margin", Code(extra)) if extra and context.battle.settings.margin_damage else force
        damage = context.roll("damage", "Damage", ship, station, force, note=RollNote(detail)).total
    what, is_shot = f"{duty.title.lower()} ({detail})" if detail else duty.title.lower(), call.roll == "to_hit"
    fact = RollMade(ship.name, station, what, rolled.total, needed, success, call.against, damage, is_shot)
    context.emit_private(fact, station, ship)
    rest = replace(rolling, needed=needed, made=rolling.made + 1) if rolling.made + 1 < call.shots else None
    change_turn(context.battle, ship, rolling=rest)
    if rest:
        context.do_next(Task(CALLED_ROLL, ship.name))


def _detail(call: Call, shot: int) -> str:
    of_several = f"shot {shot} of {call.shots}" if call.shots > 1 else ""
    together = f"a team of {call.team_size}" if call.team_size > 1 else ""
    return ", ".join(filter(None, (call.battery, call.system, call.note, together, of_several)))
