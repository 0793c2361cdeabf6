"""`combine`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from d6bridge.advice.odds.teams import CombinedAction, Lineup, TeamRoll, best_team, better_leader
from d6bridge.cli.dice import numbers
from d6bridge.cli.output import bar, dice_text, print_json, printable, say, verdict
from d6bridge.dice.code import Code
from d6bridge.dice.odds import percent
from d6bridge.dice.pool import Effort, difficulty_number, wild_mode
from d6bridge.errors import Unreadable
from d6bridge.rules.crews.combined import Member, helper_dice
from d6bridge.rules.setup.people import Party


class TaskOptions(NamedTuple):
    difficulty: str
    limit: int | None
    fire: bool
    wild: str
    character_points: int
    force_point: bool

    def action(self, command: str | Code, skill: str | Code, helpers: list[str] | list[Code]) -> CombinedAction:
        return CombinedAction(
            command=command,
            skill=skill,
            helpers=helpers,
            limit=self.limit,
            fire=self.fire,
            wild=self.wild,
            character_points=self.character_points,
            force_point=self.force_point,
        )


class Team(NamedTuple):
    """A party's team also has its `lineup`, and the `rival` lineup of any leader who would do better."""

    action: CombinedAction
    lineup: Lineup | None = None
    rival: Lineup | None = None


def combine(
    party: str | None,
    command: str | None,
    skill: str | None,
    helpers: Sequence[str],
    leader: str | None,
    odds_only: bool,
    rolled: str | None,
    seed: int | None,
    data: Path | None,
    as_json: bool,
    **terms: Any,
) -> None:
    if party and (command or helpers):
        raise Unreadable("A party brings its own Command and helpers, so leave out --command and --helper.")
    if odds_only and rolled is not None:
        raise Unreadable("--odds rolls nothing, so give --odds or --rolled, not both.")
    task = TaskOptions(**terms)
    team = (
        from_party(party, skill, leader, task, data) if party else from_codes(command, skill, [*helpers], leader, task)
    )
    report(team, task, odds_only, rolled, seed, as_json)


def from_codes(
    command: str | None, skill: str | None, helpers: list[str], leader: str | None, task: TaskOptions
) -> Team:
    if leader:
        raise Unreadable("--leader names someone in a party, so give a party file too.")
    if command is None or skill is None:
        raise Unreadable("Give the leader's --command and --skill, such as --command 4D --skill 4D+2, or a party file.")
    return Team(task.action(command, skill, helpers))


def from_party(name: str, skill: str | None, leader: str | None, task: TaskOptions, data: Path | None) -> Team:
    from d6bridge.cli.sources import catalog

    party = catalog(data).find(Party, name)
    if not (skill := skill or party.task):
        raise Unreadable("Name the skill that the task needs, such as --skill repair.")
    members = party.members(skill)
    _point_out_other_trades(party, skill)
    needed, limit, fire = task.difficulty, task.limit, task.fire
    wild, effort = wild_mode(task.wild), Effort(task.character_points, task.force_point)
    lineup = best_team(members, needed, leader=leader, limit=limit, fire=fire, wild=wild, effort=effort)
    rival = better_leader(members, lineup, needed, limit=limit, fire=fire, wild=wild, effort=effort)
    helpers = [helper.skill for helper in lineup.helpers]
    return Team(task.action(lineup.leader.command, lineup.leader.skill, helpers), lineup, rival)


def _point_out_other_trades(party: Party, skill: str) -> None:
    """Whoever asks for `repair` may mean `drone repair`."""
    untrained = (member for member in party.character if member.rating(skill).untrained)
    if others := {name: None for member in untrained for name in member.skills if skill.lower().strip() in name}:
        note = f"Note: {skill!r} is not the same skill as {' or '.join(map(repr, others))}. For that, name it in full."
        print(printable(note), file=sys.stderr)


def report(team: Team, task: TaskOptions, odds_only: bool, rolled: str | None, seed: int | None, as_json: bool) -> None:
    action, lineup, rival = team
    needed = difficulty_number(task.difficulty)
    chance, alone = action.chance(needed), action.chance_alone(needed)
    totals = None if rolled is None else numbers(rolled, "--rolled")
    outcome = None if odds_only else action.roll(needed, rolled=totals, seed=seed)
    if as_json:
        result: dict[str, object] = {"difficulty": needed, "chance": chance, "chance_alone": alone}
        if lineup:
            result |= _lineup_json(lineup) | {"better_leader": rival and _lineup_json(rival)}
        if outcome:
            result |= {
                "helper_totals": [helper.total for helper in outcome.helpers],
                "bonus_dice": outcome.bonus_dice,
                "pool": str(outcome.leader.pool.code),
                "total": outcome.total,
                "success": outcome.success,
            } | ({"extra_damage_dice": outcome.extra_damage_dice} if task.fire else {})
        print_json(result)
        return
    if lineup:
        _print_lineup(lineup, rival)
    say((f"Chance against {needed}", "bold"))
    if action.helpers:
        say(f"  Team of {len(action.helpers) + 1:<4}", (bar(chance), "green"), f" {percent(chance)}")
    say("  Alone       ", (bar(alone), "blue"), f" {percent(alone)}")
    if alone > chance:
        say(("  The leader would do better alone.", "yellow"))
    if outcome:
        _print_outcome(outcome, lineup, needed, task.fire)


def _lineup_json(lineup: Lineup) -> dict[str, object]:
    return {
        "leader": lineup.leader.name,
        "team": [member.name for member in (lineup.leader, *lineup.helpers)],
        "left_out": [member.name for member in lineup.left_out],
        "chance": lineup.chance,
        "untrained": [member.name for member in _untrained(lineup)],
    }


def _untrained(lineup: Lineup) -> list[Member]:
    return [member for member in (lineup.leader, *lineup.helpers, *lineup.left_out) if member.fallback]


def _print_lineup(lineup: Lineup, rival: Lineup | None) -> None:
    def listed(members: tuple[Member, ...]) -> str:
        return ", ".join(f"{member.name} {member.skill}" for member in members)

    leader = lineup.leader
    say("Leader    ", (leader.name, "bold"), f" {leader.skill}, Command {leader.command}")
    say(f"Helpers   {listed(lineup.helpers) or 'none: the leader does best alone'}")
    if lineup.left_out:
        say(f"Left out  {listed(lineup.left_out)}", f" ({lineup.size_limit})" if lineup.helpers else "")
    for member in _untrained(lineup):
        say((f"{member.name} rolls {member.fallback}.", "dim"))
    if rival:
        say((f"{rival.leader.name} would do better as leader: {percent(rival.chance)}.", "yellow"))
    say()


def _print_outcome(outcome: TeamRoll, lineup: Lineup | None, needed: int, fire: bool) -> None:
    say()
    for number, helper in enumerate(outcome.helpers):
        name = lineup.helpers[number].name if lineup else f"Helper {number + 1}"
        gift = f"+{dice}D" if (dice := helper_dice(helper.total)) else "nothing"
        say(
            f"{name}, {helper.pool.code}: ",
            dice_text(helper),
            "= " * bool(helper.faces),
            f"{helper.total}, giving {gift}",
        )
    leader = outcome.leader
    say(f"{lineup.leader.name if lineup else 'Leader'}, {leader.pool}")
    say(
        dice_text(leader),
        "= " * bool(leader.faces),
        (str(leader.total), "bold"),
        f" against {needed}: ",
        verdict(outcome.success),
    )
    if fire and outcome.extra_damage_dice:
        say(f"The hit does +{outcome.extra_damage_dice}D damage.")
    if leader.complication:
        say(("A 1 on the Wild Die: time for a complication.", "yellow"))
