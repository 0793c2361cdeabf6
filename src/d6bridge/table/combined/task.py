"""A combined action for any scene, with each helper rolling on their own phone."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.odds.teams import CombinedAction, Lineup, best_team, better_leader
from d6bridge.dice.code import Code
from d6bridge.dice.pool import MODERATE, Effort, Pool, Wild
from d6bridge.dice.throw import Roll, faces_from, throw
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.crews.combined import Member, choose_leader
from d6bridge.rules.setup.people import MAX_PARTY, Character, Party
from d6bridge.table import commands
from d6bridge.table.combined import task_commands
from d6bridge.table.people import Actor, NotYours, Unsure
from d6bridge.table.real_dice import checked

UNNAMED = "Combined action"
SKILLS_REMEMBERED = 20


class TeamTask(Struct, frozen=True, omit_defaults=True):
    """`helping` names the team, which the leader is always on. `players` gives a player's id by character.

    `party` names the members who came with the party `brought`. The others gave their own dice, which are `set_aside`
    while the task calls for something else. `by_hand` are those whose rolls were real dice, and `pushed` the leader's
    Character Points that were spent after the roll.
    """

    name: str = UNNAMED
    difficulty: int = MODERATE
    limit: int = 0
    fire: bool = False
    wild: Wild = "cancel"
    leader: str = ""
    character_points: int = 0
    force_point: bool = False
    members: tuple[Member, ...] = ()
    helping: tuple[str, ...] = ()
    players: dict[str, str] = {}
    rolls: dict[str, Roll] = {}
    party: tuple[str, ...] = ()
    by_hand: tuple[str, ...] = ()
    skill: str = ""
    brought: str = ""
    set_aside: dict[str, tuple[Member, ...]] = {}
    pushed: int = 0

    @property
    def calls_for(self) -> str:
        """What the members' dice are for, if anyone has said."""
        return (self.skill or self.name * (self.name != UNNAMED)).casefold()

    @property
    def awaited(self) -> list[Member]:
        """Those who joined an earlier task, and have no dice for this one."""
        listed = {member.name.casefold() for member in self.members}
        earlier = {member.name.casefold(): member for members in self.set_aside.values() for member in members}
        return [member for name, member in earlier.items() if name not in listed]

    @property
    def chief(self) -> Member:
        return choose_leader(self.members, self.leader or None)

    @property
    def helpers(self) -> list[Member]:
        chief = self.chief
        return [member for member in self.members if member.name in self.helping and member is not chief]

    @property
    def action(self) -> CombinedAction:
        """Raises Forbidden while the team is too large."""
        return CombinedAction(
            command=self.chief.command,
            skill=self.chief.skill,
            helpers=[helper.skill for helper in self.helpers],
            limit=self.limit or None,
            fire=self.fire,
            wild=self.wild,
            character_points=self.character_points,
            force_point=self.force_point,
        )

    def lineups(self) -> tuple[Lineup, Lineup | None]:
        """The best team under this leader, and under a better one if there is one."""
        limit, effort = self.limit or None, Effort(self.character_points, self.force_point)
        members, needed = self.members, self.difficulty
        best = best_team(
            members, needed, leader=self.chief.name, limit=limit, fire=self.fire, wild=self.wild, effort=effort
        )
        return best, better_leader(members, best, needed, limit=limit, fire=self.fire, wild=self.wild, effort=effort)

    def member(self, name: str) -> Member:
        if member := next((member for member in self.members if member.name == name), None):
            return member
        raise Unreadable(unknown("character", name, [member.name for member in self.members]))

    def can_take_back(self, name: str) -> bool:
        """Real dice only. The leader's roll rests on the helpers', so it must go first."""
        return name in self.by_hand and (name == self.chief.name or self.chief.name not in self.rolls)

    def pool_due(self, name: str) -> Pool | None:
        """What someone has to roll now: the helpers first, in any order, and then the leader."""
        if name in self.rolls:
            return None
        helpers = [helper.name for helper in self.helpers]
        if name in helpers:
            return self.action.helpers[helpers.index(name)]
        if name == self.chief.name and all(helper in self.rolls for helper in helpers):
            return self.action.pool_after(self.rolls[helper].total for helper in helpers)
        return None


def task_after(
    task: TeamTask, actor: Actor, command: task_commands.TaskCommand, catalog: Catalog, sure: bool | None = None
) -> TeamTask:
    match command:
        case task_commands.RollFor():
            return _rolled(task, actor, command, sure)
        case task_commands.TakeBackFor():
            return _taken_back(task, _own_character(task, actor, command.name))
        case task_commands.Claim():
            return _claimed(task, actor, command)
        case task_commands.ClearRolls():
            return replace(_unpushed(task), rolls={}, by_hand=())
    if task.rolls and not _is_leaders_choice(task, command):
        raise Forbidden(
            "The dice are already rolling. The gamemaster can clear the rolls to change the task or the team."
        )
    match command:
        case task_commands.SetTask():
            task = _with_own_dice(task, replace(task, **commands.changes_in(command)))
            if command.skill and task.brought:
                task = _with_party(task, _party(catalog, task.brought).members(command.skill))
            Effort(task.character_points, task.force_point)
            if task.leader:
                task.member(task.leader)
            return task
        case task_commands.LoadParty():
            after = replace(task, name=command.skill.capitalize(), skill=command.skill, brought=command.party)
            return _with_party(_with_own_dice(task, after), _party(catalog, command.party).members(command.skill))
        case task_commands.Enlist():
            return _enlisted(task, actor, command, sure)
        case task_commands.SetHelping():
            others = tuple(name for name in task.helping if name != task.member(command.name).name)
            return replace(task, helping=others + (command.name,) * command.helping)
        case task_commands.Discharge():
            members = tuple(member for member in task.members if member.name != command.name)
            players = {name: id for name, id in task.players.items() if name != command.name}
            set_aside = {
                skill: tuple(member for member in earlier if member.name != command.name)
                for skill, earlier in task.set_aside.items()
            }
            leader = "" if task.leader == command.name else task.leader
            return replace(task, members=members, players=players, leader=leader, set_aside=set_aside)
        case task_commands.UseBestTeam():
            if not task.members:
                raise Forbidden("There is nobody to make a team of yet.")
            return _with_best_team(replace(task, leader=task.member(command.leader).name) if command.leader else task)


def _is_leaders_choice(task: TeamTask, command: task_commands.TaskCommand) -> bool:
    """Points can be spent, or kept after all, until the leader has rolled."""
    only_points = commands.changes_in(command).keys() <= {"character_points", "force_point"}
    return isinstance(command, task_commands.SetTask) and only_points and task.chief.name not in task.rolls


def _claimed(task: TeamTask, actor: Actor, command: task_commands.Claim) -> TeamTask:
    if not command.mine:
        name = _own_character(task, actor, command.name)
        return replace(task, players={who: id for who, id in task.players.items() if who != name})
    if task.players.get(task.member(command.name).name, actor.id) != actor.id:
        raise NotYours(f"Someone else is rolling for {command.name}.")
    return replace(task, players=task.players | {command.name: str(actor.id)})


def parties_in(catalog: Catalog) -> list[str]:
    """What can be brought to a task. A campaign that has been played comes first."""
    played = catalog.shelf.names(Campaign) if catalog.shelf else []
    return list(dict.fromkeys([*played, *catalog.own_first(Party)]))


def _party(catalog: Catalog, name: str) -> Party:
    is_played = catalog.shelf and name.casefold() in map(str.casefold, catalog.shelf.names(Campaign))
    if not is_played:
        return catalog.find(Party, name)
    campaign = catalog.find(Campaign, name)
    return Party(tuple(campaign.as_played(catalog.find(Character, each)) for each in campaign.people), campaign.name)


def _with_own_dice(before: TeamTask, after: TeamTask) -> TeamTask:
    """Dice that were given for one skill are not rolled for another. They come back if that one does."""
    was, now = before.calls_for, after.calls_for
    if was in ("", now) or (not before.skill and after.skill and now in was):
        return after
    set_aside = before.set_aside | {was: tuple(each for each in before.members if each.name not in before.party)}
    members = (*(each for each in before.members if each.name in before.party), *set_aside.pop(now, ()))
    members = tuple({member.name.casefold(): member for member in members}.values())
    leader = after.leader if any(member.name == after.leader for member in members) else ""
    latest = dict([(skill, earlier) for skill, earlier in set_aside.items() if earlier][-SKILLS_REMEMBERED:])
    return replace(after, members=members, set_aside=latest, leader=leader)


def _with_best_team(task: TeamTask) -> TeamTask:
    lineup = task.lineups()[0]
    return replace(task, helping=tuple(member.name for member in (lineup.leader, *lineup.helpers)))


def _with_party(task: TeamTask, party: Sequence[Member]) -> TeamTask:
    """In place of the last party. Those who joined by themselves stay."""
    names = tuple(member.name for member in party)
    replaced = {name.casefold() for name in (*task.party, *names)}
    members = (*party, *(member for member in task.members if member.name.casefold() not in replaced))
    _require_room(members)
    claims = {name.casefold(): id for name, id in task.players.items()}
    players = {member.name: id for member in (*members, *task.awaited) if (id := claims.get(member.name.casefold()))}
    return _with_best_team(replace(task, leader="", members=members, players=players, party=names))


def _require_room(members: Sequence[Member]) -> None:
    if len(members) > MAX_PARTY:
        raise Unreadable(f"A task is limited to {MAX_PARTY} people.")


def _enlisted(task: TeamTask, actor: Actor, command: task_commands.Enlist, sure: bool | None) -> TeamTask:
    name = command.name if actor.is_gamemaster else actor.name
    if not name:
        raise Unreadable("Give the character's name.")
    if listed := next((member for member in task.members if member.name.casefold() == name.casefold()), None):
        name = listed.name
        if not actor.is_gamemaster and (name in task.party or task.players.get(name) != actor.id):
            raise NotYours(f"{name} is already listed, with {listed.skill}. If that is you, tap That's me.")
        if actor.is_gamemaster and sure is False:
            raise Unsure(f"{name} is already listed, with {listed.skill}. Change their dice?")
    newcomer = Member(name, Code.parse(str(command.skill)), Code.parse(str(command.command)))
    members = tuple(({member.name: member for member in task.members} | {name: newcomer}).values())
    _require_room(members)
    players = task.players if actor.is_gamemaster else task.players | {name: str(actor.id)}
    return replace(task, members=members, players=players, helping=tuple(dict.fromkeys((*task.helping, name))))


def _own_character(task: TeamTask, actor: Actor, name: str) -> str:
    if not actor.is_gamemaster and task.players.get(task.member(name).name) != actor.id:
        raise NotYours(f"{name} is not your character.")
    return task.member(name).name


def _rolled(task: TeamTask, actor: Actor, command: task_commands.RollFor, sure: bool | None) -> TeamTask:
    name = _own_character(task, actor, command.name)
    if (pool := task.pool_due(name)) is None:
        raise Forbidden(f"{name} has no roll to make now. Helpers roll once, and then the leader.")
    real = checked(command.dice, pool, task.wild, sure).read(pool, task.wild)
    rolled = real or throw(pool, task.wild, faces_from(None))
    return replace(task, rolls=task.rolls | {name: rolled}, by_hand=task.by_hand + (name,) * bool(real))


def _taken_back(task: TeamTask, name: str) -> TeamTask:
    if not task.can_take_back(name):
        raise Forbidden("Only real dice can be taken back, and the leader's before a helper's.")
    rolls = {who: roll for who, roll in task.rolls.items() if who != name}
    return replace(_unpushed(task), rolls=rolls, by_hand=tuple(who for who in task.by_hand if who != name))


def _unpushed(task: TeamTask) -> TeamTask:
    """Points that were spent on a roll are given back with it."""
    return replace(task, character_points=task.character_points - task.pushed, pushed=0)
