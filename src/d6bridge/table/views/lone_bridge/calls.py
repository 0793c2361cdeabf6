"""A roll that is called for, with its exact chances."""

from functools import partial

from msgspec import Struct

from d6bridge.advice.odds.teams import best_under_anyone, team_distribution
from d6bridge.dice.code import Code
from d6bridge.dice.odds import Distribution, distribution
from d6bridge.dice.pool import DIFFICULTIES, MODERATE, NO_EFFORT, Effort, Pool, Wild
from d6bridge.rules.actions import Spend
from d6bridge.rules.calls import Call
from d6bridge.rules.crews.combined import leader_pool, team_limits
from d6bridge.rules.lone_bridge.rolling import opposition
from d6bridge.rules.lone_bridge.rolls import duty_of, hands_of, is_teamwork, objection, prospect, team_of
from d6bridge.rules.pools.skills import SKILL_OF
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.setup.people import MAX_PARTY
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship


class CallView(Struct, frozen=True):
    """`pool` is the first shot's and `later` the others'. With a team it is the `leader`'s, before the helpers' dice.

    `chances` are those of each named difficulty. `people` could make it a combined action, and `best_team` is the best.
    With no such people, `hands` are the skills of as many of the crew as the officer can lead.
    `force_point` spends one on a character's own roll, or takes it back.
    """

    call: Call
    title: str
    pool: Pool
    later: Pool | None
    damage: Pool | None
    chance: float | None
    later_chance: float | None
    chances: dict[str, float]
    costs: bool
    closed: str | None
    leader: str | None
    helpers: dict[str, Pool]
    people: dict[str, str]
    best_team: list[str]
    hands: list[Code]
    batteries: list[str]
    force_point: Spend | None


def call_view(battle: Battle, ship: Ship, call: Call) -> CallView:
    now, wild = prospect(battle, ship, call), battle.settings.wild
    skill = SKILL_OF.get(call.roll, "")
    pools, leader = [now.first_pool, now.pool], None
    helpers = hands_of(call)
    if team := team_of(call):
        (helpers, leader, first), (*_, later) = (team_pools(ship, team, skill, pool) for pool in pools)
        pools = [first, later]
    totals, later_totals = (team_distribution(pool, list(helpers.values()), wild) for pool in pools)
    first, later = (leader_pool(pool, len(helpers), 0) for pool in pools)
    able = [name for name in ship.aboard if name not in ship.casualties] if is_teamwork(call) else []
    members = [ship.aboard[name].member(skill, ship.sheet) for name in able] if len(able) > 1 else []
    best = members and best_under_anyone(members, call.needed or MODERATE, fire=call.roll == "to_hit", wild=wild)
    room = team_limits(ship.bridge.command(call.station), MAX_PARTY, call.roll == "to_hit")[0][0] - 1
    chance, has_later = partial(_chance, call, wild), call.shots > 1 and first != later
    return CallView(
        call=call,
        title=duty_of(ship, call).title,
        pool=first,
        later=later if has_later else None,
        damage=now.damage,
        chance=chance(totals),
        later_chance=chance(later_totals) if has_later else None,
        chances={name: totals.at_least(number) for name, number in DIFFICULTIES.items()},
        costs=bool(now.buys),
        closed=objection(battle, ship, call),
        leader=leader,
        helpers=helpers,
        people={member.name: str(member.skill) for member in members},
        best_team=[member.name for member in (best.leader, *best.helpers)] if best else [],
        hands=[now.pool.ratings[0][1]] * room if is_teamwork(call) and not members else [],
        batteries=list(ship.sheet.batteries) if call.station == "gunnery" else [],
        force_point=_force_point(ship, leader or (ship.officers.get(call.station) if call.roll == "tactics" else None)),
    )


def _force_point(ship: Ship, name: str | None) -> Spend | None:
    if not name or name not in ship.aboard or not ship.aboard[name].force_points:
        return None
    return Spend(ship.name, name, Effort(force_point=not ship.efforts.get(name, NO_EFFORT).force_point))


def _chance(call: Call, wild: Wild, totals: Distribution) -> float | None:
    if call.against:
        return (totals - distribution(opposition(call.against), wild)).at_least(0)
    return None if call.needed is None else totals.at_least(call.needed)
