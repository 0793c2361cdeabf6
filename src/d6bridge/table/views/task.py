"""The combined action on the table, with its odds."""

from msgspec import Struct

from d6bridge.advice.odds.teams import Lineup, TeamRoll
from d6bridge.dice.code import Code
from d6bridge.dice.odds import pool_chance
from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.errors import Forbidden
from d6bridge.rules.crews.combined import HELPER_STEP, helper_dice
from d6bridge.table.combined.task import TeamTask
from d6bridge.table.people import Actor
from d6bridge.table.table import Table


class MemberView(Struct, frozen=True):
    """`chance` goes with the pool that is `due`: a helper's to give a die, the leader's to succeed."""

    name: str
    skill: Code
    command: Code
    role: str
    player: str | None
    mine: bool
    due: Pool | None
    chance: float | None
    roll: Roll | None
    gives: int | None
    can_take_back: bool
    fallback: str


class TaskOdds(Struct, frozen=True):
    """`problem` says why the chosen team cannot work; it then has no `chance`."""

    chance: float | None
    problem: str | None
    best: Lineup
    rival: Lineup | None


class TaskView(Struct, frozen=True):
    task: TeamTask
    members: list[MemberView]
    odds: TaskOdds | None
    outcome: TeamRoll | None


def task_odds(task: TeamTask) -> TaskOdds | None:
    if not task.members:
        return None
    try:
        return TaskOdds(task.action.chance(task.difficulty), None, *task.lineups())
    except Forbidden as refusal:
        return TaskOdds(None, str(refusal), *task.lineups())


def task_view(table: Table, actor: Actor, odds: TaskOdds | None) -> TaskView:
    """`odds` comes from `task_odds`, and is the same for everyone."""
    task, members, outcome = table.task, [], None
    if odds:
        chief, helpers = task.chief.name, [helper.name for helper in task.helpers]
        for member in task.members:
            name, player = member.name, task.players.get(member.name)
            role = "leader" if name == chief else "helper" if name in helpers else "left out"
            due, rolled = None if odds.problem else task.pool_due(name), task.rolls.get(name)
            chance = pool_chance(due, task.wild, task.difficulty if role == "leader" else HELPER_STEP) if due else None
            gives = helper_dice(rolled.total) if rolled and role == "helper" else None
            mine = actor.is_gamemaster or (player is not None and player == actor.id)
            members.append(
                MemberView(
                    name,
                    member.skill,
                    member.command,
                    role,
                    player and table.name_of(player),
                    mine,
                    due,
                    chance,
                    rolled,
                    gives,
                    mine and task.can_take_back(name),
                    member.fallback,
                )
            )
        if chief in task.rolls:
            outcome = task.action.outcome([task.rolls[name] for name in helpers], task.rolls[chief], task.difficulty)
    return TaskView(task, members, odds, outcome)
