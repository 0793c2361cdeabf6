"""A repair as the table's combined action. The task does the rolling, and its result is written to the campaign."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from d6bridge.dice.pool import MAX_CHARACTER_POINTS, Wild
from d6bridge.dice.throw import faces_from, throw
from d6bridge.errors import D6Error, Forbidden
from d6bridge.rules.campaign.accounts import paid, points_text, with_points_added
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.campaign.refit import attempted, repair_due
from d6bridge.rules.campaign.repairs import Repair
from d6bridge.rules.crews.combined import Member
from d6bridge.rules.point_offers import POINT_DIE
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.campaign import commands
from d6bridge.table.campaign.players import players_of
from d6bridge.table.campaign.shelf import Campaigns, Mending
from d6bridge.table.combined import task_commands
from d6bridge.table.combined.task import TeamTask, task_after
from d6bridge.table.people import GAMEMASTER, Actor, NotYours, Unsure
from d6bridge.table.real_dice import checked

if TYPE_CHECKING:
    from d6bridge.table.table import Table

SHIPS_CREW = "The ship's crew"


class Job(NamedTuple):
    campaign: Campaign
    vessel: Vessel
    repair: Repair


def hands(people: list[Character], sheet: Sheet, repair: Repair) -> tuple[Member, ...]:
    """Those who can work on a ship: the party or, if nobody is named, its crew."""
    party = tuple(character.member("repair", sheet, sheet.batteries.get(repair.parts[0])) for character in people)
    return party or (Member(SHIPS_CREW, sheet.crew.skill("repair")),)


@lru_cache(maxsize=256)
def best_task(members: tuple[Member, ...], difficulty: int, wild: Wild) -> tuple[TeamTask, float]:
    """The task with the best leader and team, and its chance."""
    task = TeamTask(difficulty=difficulty, wild=wild, members=members, party=tuple(member.name for member in members))
    usual, better = task.lineups()
    lineup = better or usual
    team = tuple(member.name for member in (lineup.leader, *lineup.helpers))
    return replace(task, leader=lineup.leader.name, helping=team), lineup.chance


def wild_die(table: Table) -> Wild:
    """As the campaign's rules have it, or else as the table last played."""
    if (campaign := table.campaigns.shown) and campaign.rules:
        return table.catalog.find(RuleSet, campaign.rules).settings.wild
    return table.game.battle.settings.wild if table.game else table.task.wild


def job_in(campaigns: Campaigns, campaign: Campaign, ship: str, system: str) -> Job:
    if campaign.sortie:
        raise Forbidden(f"The ships are out in {campaign.sortie.scenario}. Record that battle or call it off first.")
    vessel = campaign.vessel(ship)
    return Job(campaign, vessel, repair_due(campaign, vessel, campaigns.sheets(vessel)[vessel.sheet], system))


def _as_begun(campaigns: Campaigns, campaign: Campaign, mending: Mending) -> Job:
    """Raises if the repair can no longer be made on the terms that were shown."""
    job = job_in(campaigns, campaign, mending.ship, mending.system)
    repair = job.repair._replace(short_of_parts=mending.short_of_parts)
    paid(campaign, repair.cost)
    return job._replace(repair=repair)


def job_under_way(campaigns: Campaigns) -> Job | None:
    showing = campaigns.showing
    with suppress(D6Error):  # the library may have changed the ship meanwhile
        if showing.mending and not showing.mending.result:
            return _as_begun(campaigns, campaigns.find(showing.campaign), showing.mending)
    return None


def leader_of(campaigns: Campaigns, campaign: Campaign, task: TeamTask) -> Character | None:
    """With the points that they have. Someone who only joined this task has none."""
    return next((each for each in campaigns.people(campaign) if task.members and each.name == task.chief.name), None)


def begin(table: Table, campaign: Campaign, command: commands.BeginRepair, sure: bool | None) -> None:
    campaigns, old = table.campaigns, table.task
    _, vessel, repair = job_in(campaigns, campaign, command.ship, command.system)
    if sure is False and old.rolls and old.chief.name not in old.rolls:
        raise Unsure(f"Dice have been rolled for {old.name}. Leave that unfinished?")
    members = hands(campaigns.people(campaign), campaigns.sheets(vessel)[vessel.sheet], repair)
    task, players = best_task(members, repair.difficulty, wild_die(table))[0], players_of(table, campaign)
    name = f"Mend {vessel.name}'s {repair.system.lower()}"[:MAX_NAME]
    table.task = replace(task, name=name, skill="repair", players=players)
    campaigns.show(campaign.name, Mending(vessel.name, repair.system, repair.short_of_parts))


def close(table: Table, campaign: str) -> None:
    """Who plays whom is kept for the next repair."""
    if table.campaigns.showing.mending:
        table.task = TeamTask(players=table.task.players, wild=table.task.wild)
    table.campaigns.show(campaign)


def carry_out(table: Table, actor: Actor, command: commands.RepairCommand, sure: bool | None) -> None:
    campaigns, task = table.campaigns, table.task
    if isinstance(command, commands.CloseRepair):
        return close(table, campaigns.showing.campaign)
    is_push = isinstance(command, commands.PushRepair)
    if not (can_push(campaigns, task) if is_push else job_under_way(campaigns)):
        raise Forbidden("No point can be added to a repair now." if is_push else "No repair is waiting for dice.")
    if not speaks_for_leader(actor, task):
        raise NotYours(f"Only the leader, {task.chief.name}, can spend points on a repair.")
    match command:
        case commands.ForceRepair():
            task = replace(task, character_points=0, force_point=command.force_point)
        case commands.PushRepair():
            real = checked(command.dice, POINT_DIE, "explode", sure).read(POINT_DIE, "explode")
            rolled = task.rolls[task.chief.name].with_point(real or throw(POINT_DIE, "explode", faces_from(None)))
            points, rolls = task.character_points + 1, task.rolls | {task.chief.name: rolled}
            task = replace(task, character_points=points, pushed=task.pushed + 1, rolls=rolls)
            _unsettle(campaigns, task)
        case commands.RollRepair():
            while name := next(unplayed_rolls(task), None):
                task = task_after(task, GAMEMASTER, task_commands.RollFor(name), table.catalog)
    before, table.task = table.task, task
    return follow(table, before, command)


def speaks_for_leader(actor: Actor, task: TeamTask) -> bool:
    return actor.is_gamemaster or (actor.id is not None and task.players.get(task.chief.name) == actor.id)


def can_push(campaigns: Campaigns, task: TeamTask) -> bool:
    """Whether a repair has just failed, and its leader may still add a Character Point."""
    mending, campaign = campaigns.showing.mending, campaigns.shown
    if not (campaign and mending and mending.result and task.rolls):
        return False
    if task.rolls[task.chief.name].reaches(task.difficulty):
        return False
    leader = leader_of(campaigns, campaign, task)
    has_room = not task.force_point and task.character_points < MAX_CHARACTER_POINTS
    return has_room and leader is not None and leader.character_points > 0


def _unsettle(campaigns: Campaigns, task: TeamTask) -> None:
    """Takes the repair's result back out of the campaign."""
    showing = campaigns.showing
    if not showing.mending or campaigns.library.last_change(Campaign, showing.campaign) != task.name:
        raise Forbidden("The campaign has changed since that roll, so the roll must stand.")
    campaigns.library.revert(Campaign, showing.campaign)
    campaigns.show(showing.campaign, replace(showing.mending, result=""))


def unplayed_rolls(task: TeamTask) -> Iterator[str]:
    """The characters whom nobody plays, and whose roll is due."""
    with suppress(Forbidden):  # the team is too large to work
        yield from (each.name for each in task.members if each.name not in task.players and task.pool_due(each.name))


def follow(table: Table, before: TeamTask, command: object) -> None:
    """Keeps the campaign in step with the table's task, which has just changed."""
    campaigns, task = table.campaigns, table.task
    showing = campaigns.showing
    if (mending := showing.mending) is None:
        return
    if mending.result and isinstance(command, task_commands.TakeBackFor):
        _unsettle(campaigns, task)
    elif (
        not task.members
        or (task.name, task.skill) != (before.name, before.skill)
        or (mending.result and not task.rolls)
    ):
        campaigns.show(showing.campaign)  # the task has been put to another use
    elif job := job_under_way(campaigns):
        if task.chief.name != before.chief.name:
            task = table.task = replace(task, character_points=0, force_point=False)
        after = _points_spent(campaigns, job.campaign, task)
        if task.chief.name in task.rolls:
            after = _settled(job._replace(campaign=after), task)
            campaigns.save(after.name, after, task.name)
            campaigns.show(after.name, replace(mending, result=after.ledger[-1]))


def can_go_on(table: Table, campaign: Campaign) -> bool:
    """Whether a repair is under way in a campaign, and can still be made on the terms that were shown."""
    showing = table.campaigns.showing
    with suppress(D6Error):
        if showing.mending and not showing.mending.result and showing.campaign == campaign.name:
            _as_begun(table.campaigns, campaign, showing.mending)
            _points_spent(table.campaigns, campaign, table.task)
            return True
    return False


def make_way(table: Table, campaign: Campaign) -> None:
    """Any other change puts a repair away, since its terms may be different now, unless its dice are rolling."""
    mending = table.campaigns.showing.mending
    if not (mending and not mending.result and table.task.rolls):
        close(table, campaign.name)
    elif not can_go_on(table, campaign):
        raise Forbidden(f"Dice are rolling for this: {table.task.name}. Finish that repair or call it off first.")


def _points_spent(campaigns: Campaigns, campaign: Campaign, task: TeamTask) -> Campaign:
    if not task.character_points and not task.force_point:
        return campaign
    leader = leader_of(campaigns, campaign, task)
    if not leader or leader.character_points < task.character_points or leader.force_points < task.force_point:
        raise Forbidden(f"{task.chief.name} does not have {points_text(task.character_points, task.force_point)}.")
    return with_points_added(campaign, leader, -task.character_points, -task.force_point)


def _settled(job: Job, task: TeamTask) -> Campaign:
    helpers = [task.rolls[helper.name] for helper in task.helpers]
    outcome = task.action.outcome(helpers, task.rolls[task.chief.name], task.difficulty)
    spent = points_text(task.character_points, task.force_point)
    by = f"{task.chief.name} rolled {outcome.total} against {task.difficulty}{f', spending {spent}' if spent else ''}."
    return attempted(*job, outcome.success, by)
