"""Trying something (section 18): who may, what it costs, the roll, and what comes of it."""

from typing import NamedTuple, get_args

from msgspec.structs import replace

from d6bridge.dice.pool import Effort, Pool
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import check_team_size
from d6bridge.rules.damage.parts import change_damage, parts_of
from d6bridge.rules.facts.attempts import Tried
from d6bridge.rules.orders import Team
from d6bridge.rules.pending import RollNote, Task
from d6bridge.rules.pools.craft_actions import action_penalty
from d6bridge.rules.pools.modifiers import effects_on, modifiers_on
from d6bridge.rules.pools.points import own_pool, pay_effort
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.procedures.effects import add_effects, end_effects
from d6bridge.rules.procedures.status import check_destroyed
from d6bridge.rules.procedures.teams import roll_team
from d6bridge.rules.setup.attempts import Attempt, Stake
from d6bridge.rules.setup.sheets import Skill
from d6bridge.rules.setup.skill_names import skill_name
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, spoken, title
from d6bridge.rules.units import Ship

ATTEMPT = "attempt"
_WHAT = "Idea"


class Pools(NamedTuple):
    own: Pool
    helpers: list[Pool]


def character_at(ship: Ship, station: Station) -> str | None:
    """The one with a sheet, if there is one."""
    name = ship.person_at(station)
    return name if name in ship.aboard else None


def who_is_at(ship: Ship, station: Station) -> str:
    return character_at(ship, station) or ship.officers.get(station) or title(station)


def objection(battle: Battle, ship: Ship, station: Station) -> str | None:
    """Why a station cannot try anything just now."""
    if station not in ship.crew.stations:
        raise Unreadable(unknown(f"station on {ship.name}", station, ship.crew.stations))
    if not ship.fighting or battle.phase == "over":
        return f"{ship.name} is out of the fight."
    if station in ship.crew.disabled:
        return "The station is disabled (rule 3.8)."
    if ship.declared or battle.phase not in ("initiative", "slots", "declare", "bridge"):
        return "This turn's orders are in, so it must wait for the next (rule 18)."
    budget = ship.budget
    if not ship.cockpit and budget.left[station] <= ship.bridge.keeps(station):
        return f"It takes a Command die, and {spoken(station)} has none of their own to spare (rule 18)."
    return None


def check_attempt(battle: Battle, ship: Ship, station: Station, attempt: Attempt) -> None:
    for stake in (attempt.success, attempt.failure):
        check_stake(battle, stake)
    name = character_at(ship, station)
    if (attempt.helpers or attempt.force_point) and not name:
        raise Forbidden("Only a named character can lead helpers or spend a point (rules 1.6 and 2.7).")
    for helper in attempt.helpers:
        if helper not in (able := helpers_for(ship, station)) or attempt.helpers.count(helper) > 1:
            raise Unreadable(unknown("helper", helper, able))
    if name:
        check_team_size(1 + len(attempt.helpers), ship.aboard[name].command)
    if attempt.force_point and not may_spend_force_point(ship, station):
        raise Forbidden(f"{name} has no Force Point to spend on this (rule 1.6).")


def check_stake(battle: Battle, stake: Stake) -> None:
    if stake.effect:
        add_effects(replace(battle), [stake.effect])
    if stake.harm and battle.bridges:
        raise Forbidden("A bridge by itself has no damage. Tell it as story.")
    if stake.harm and stake.harm.part not in (parts := parts_of(battle.unit(stake.harm.unit))):
        raise Unreadable(unknown("part", stake.harm.part, parts))


def helpers_for(ship: Ship, station: Station) -> list[str]:
    leader = character_at(ship, station)
    return [name for name in ship.aboard if leader and name != leader and name not in ship.casualties]


def may_spend_force_point(ship: Ship, station: Station) -> bool:
    """On a small craft one is declared for the whole turn instead (15.2)."""
    name = character_at(ship, station)
    return bool(name and not ship.cockpit and ship.aboard[name].force_points and name not in ship.efforts)


def pay_for(ship: Ship, station: Station, attempt: Attempt) -> None:
    """A Command die or, on a small craft, an action from each who takes part."""
    if cockpit := ship.cockpit:
        helping = [seats[0] for name in attempt.helpers if (seats := cockpit.seats_of(name))]
        ship.cockpit = replace(cockpit, tried=(*cockpit.tried, station, *helping))
    else:
        ship.bridge = replace(ship.bridge, tried=(*ship.bridge.tried, station))
    if attempt.force_point and (name := character_at(ship, station)):
        ship.efforts = ship.efforts | {name: Effort(force_point=True)}
        ship.efforts_on = ship.efforts_on | {name: None}


def own_roll(battle: Battle, ship: Ship, station: Station, skill: str) -> Pool:
    """Someone with no sheet has their own Command, and otherwise the crew's skills."""
    added = modifiers_on(battle, ship, "idea", station)
    if name := character_at(ship, station):
        own = own_pool(ship, name, skill, _WHAT)
        return Pool.of(own.ratings, own.modifiers + added, own.character_points)
    task, crew = skill_name(skill).task, ship.sheet.crew
    code = next((crew.skill(known) for known in get_args(Skill) if known == task), crew.grade)
    if ship.cockpit:
        return Pool.of(((task, code),), action_penalty(ship, ship.cockpit.person(station)) + added)
    return Pool.of(((task, ship.bridge.command(station) if task == "command" else code),), added)


def pools_for(battle: Battle, ship: Ship, station: Station, attempt: Attempt) -> Pools:
    """As they would be if it were tried now. With helpers, `own` is before their dice and the one for leading them."""
    pay_for(ship := replace(ship), station, attempt)
    if not (team := _team(ship, station, attempt)):
        return Pools(own_roll(battle, ship, station, attempt.skill), [])
    helpers, _, own = team_pools(ship, team, attempt.skill, _shared(battle, ship, station))
    return Pools(own, list(helpers.values()))


def _team(ship: Ship, station: Station, attempt: Attempt) -> Team | None:
    name = character_at(ship, station)
    return Team((name, *attempt.helpers), name) if name and attempt.helpers else None


def _shared(battle: Battle, ship: Ship, station: Station) -> Pool:
    return Pool.of((), modifiers_on(battle, ship, "idea", station))


def begin_attempt(context: StepContext, ship: Ship, station: Station, attempt: Attempt) -> None:
    if reason := objection(context.battle, ship, station):
        raise Forbidden(reason)
    if attempt.number in ship.attempts:
        raise Forbidden("That has been tried already.")
    check_attempt(context.battle, ship, station, attempt)
    pay_for(ship, station, attempt)
    ship.trying, ship.attempts = (station, attempt), (*ship.attempts, attempt.number)
    context.do_next(Task(ATTEMPT, ship.name))


def roll_attempt(context: StepContext, ship: Ship) -> None:
    assert ship.trying
    battle, (station, attempt) = context.battle, ship.trying
    name, needed = character_at(ship, station), attempt.difficulty
    note = RollNote(attempt.line, backers=(name,) if name else ())
    if team := _team(ship, station, attempt):
        shared = _shared(battle, ship, station)
        rolled = roll_team(context, "idea", _WHAT, ship, station, team, shared, needed, note, attempt.skill)
    else:
        pool = own_roll(battle, ship, station, attempt.skill)
        rolled = context.roll("idea", _WHAT, ship, station, pool, needed, note=note)
        pay_effort(ship, name or "", _WHAT)
    success, ship.trying = rolled.reaches(needed), None
    came_of = _carried_out(battle, ship, attempt.success if success else attempt.failure)
    who = who_is_at(ship, station)
    fact = Tried(ship.name, who, attempt.line, attempt.skill, rolled.total, needed, success, came_of)
    context.emit_private(fact, station, ship, *(battle.unit(name) for name in came_of.units if name != ship.name))
    if came_of.harm:
        check_destroyed(context, battle.unit(came_of.harm.unit))


def _carried_out(battle: Battle, ship: Ship, stake: Stake) -> Stake:
    """Returns as much of it as there was still room for."""
    if stake.effect:
        own = {name.casefold() for name in (ship.side, *(u.name for u in battle.units() if u.side == ship.side))}
        is_on_others = any(name.casefold() not in own for name in (*stake.effect.ships, stake.effect.side or ship.side))
        # A crew knows what it has done to an enemy, so its figures must too.
        effect = replace(stake.effect, public=True) if is_on_others else stake.effect
        stake = replace(stake, effect=add_effects(battle, [effect])[0])
    if harm := stake.harm:
        unit = battle.unit(harm.unit)
        points = change_damage(unit, harm.part, harm.points) if unit.fighting else 0
        # What an enemy's part had left is its own secret.
        told = points if unit.side == ship.side or not unit.fighting else harm.points
        stake = replace(stake, harm=replace(harm, points=told) if told else None)
    if crisis := next((effect for effect in effects_on(battle, ship) if effect.name == stake.ends), None):
        end_effects(battle, crisis.name, ship.name if ship.name in crisis.ships else None)
    return stake
