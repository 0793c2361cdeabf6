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
from d6bridge.rules.crews.combined import Member, choose_leader
from d6bridge.rules.setup.people import MAX_PARTY, Party
from d6bridge.table import commands
from d6bridge.table.combined import task_commands
from d6bridge.table.people import Actor, NotYours, Unsure
from d6bridge.table.real_dice import checked


class TeamTask(Struct, frozen=True, omit_defaults=True):
    """`helping` names the team, which the leader is always on. `players` gives a player's id by character.

    `party` names the members who came with a party, and `by_hand` those whose rolls were real dice.
    """

    name: str = "Combined action"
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
            if task.players.get(task.member(command.name).name, actor.id) != actor.id:
                raise NotYours(f"Someone else is rolling for {command.name}.")
            return replace(task, players=task.players | {command.name: str(actor.id)})
        case task_commands.ClearRolls():
            return replace(task, rolls={}, by_hand=())
    if task.rolls:
        raise Forbidden(
            "The dice are already rolling. The gamemaster can clear the rolls to change the task or the team."
        )
    match command:
        case task_commands.SetTask():
            task = replace(task, **commands.changes_in(command))
            Effort(task.character_points, task.force_point)
            if task.leader:
                task.member(task.leader)
            return task
        case task_commands.LoadParty():
            party = catalog.find(Party, command.party).members(command.skill)
            return _with_party(replace(task, name=command.skill.capitalize()), party)
        case task_commands.Enlist():
            return _enlisted(task, actor, command, sure)
        case task_commands.SetHelping():
            others = tuple(name for name in task.helping if name != task.member(command.name).name)
            return replace(task, helping=others + (command.name,) * command.helping)
        case task_commands.Discharge():
            members = tuple(member for member in task.members if member.name != command.name)
            players = {name: id for name, id in task.players.items() if name != command.name}
            return replace(
                task, members=members, players=players, leader="" if task.leader == command.name else task.leader
            )
        case task_commands.UseBestTeam():
            if not task.members:
                raise Forbidden("There is nobody to make a team of yet.")
            return _with_best_team(replace(task, leader=task.member(command.leader).name) if command.leader else task)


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
    players = {member.name: id for member in members if (id := claims.get(member.name.casefold()))}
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
    return replace(task, rolls=rolls, by_hand=tuple(who for who in task.by_hand if who != name))
