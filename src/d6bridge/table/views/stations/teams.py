"""Named characters: the teams that they can form, and the points that they can spend."""

from collections import defaultdict

from msgspec import Struct

from d6bridge.advice.odds.teams import best_under_anyone
from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, MAX_CHARACTER_POINTS, NO_EFFORT, Effort
from d6bridge.rules.orders import Team, TeamJob
from d6bridge.rules.pools.skills import AWAY
from d6bridge.rules.pools.teams import TEAM_ROLL, team_leader
from d6bridge.rules.setup.people import Character
from d6bridge.rules.stations import LEADERS, Station, spoken
from d6bridge.rules.units import Ship
from d6bridge.table.drafts.drafting import seat_for, stations_playing
from d6bridge.table.views.stations.console import Console

WHOLE_TURN = "This turn"


class Person(Struct, frozen=True):
    """`rolls` are their own that are to come, and `efforts` what they could spend. `effort` is set aside `on` one."""

    name: str
    character_points: int
    force_points: int
    rolls: list[str]
    efforts: list[Effort]
    effort: Effort
    on: str | None


class Volunteer(Struct, frozen=True):
    """`fallback` names the attribute of someone who lacks the skill. `cost` is what their post pays if they join."""

    name: str
    skill: Code
    command: Code
    fallback: str
    cost: str


class Teams(Struct, frozen=True):
    """Who could join a team for a `job`; and for gunnery, the batteries that they could man.

    `formed` has each team's leader. `best` is the best team for a Difficult roll, leader first.
    """

    job: str
    purpose: str
    people: list[Volunteer]
    batteries: list[str]
    formed: list[tuple[Team, str]]
    best: list[str]


_PURPOSES: dict[TeamJob, str] = {
    "repair": "make the repair roll",
    "plot_jump": "plot the jump",
    "board": "lead the boarders",
}


def teams_at(console: Console, station: Station) -> list[Teams]:
    """For each job that this station could put its characters to, as the plan stands."""
    ship, seats = console.ship, console.seats_at(station)
    if not (names := tuple(name for name in ship.aboard if name not in ship.casualties)):
        return []
    kinds = [Team(names, job=job) for job in _PURPOSES if job == "repair" or console.budget.given[job]]
    kinds += [Team(names, battery=battery) for battery in [*ship.sheet.batteries][:1]]
    return [_teams(console, kind) for kind in kinds if seat_for(ship, kind.station) in seats]


def _teams(console: Console, everyone: Team) -> Teams:
    ship, at_guns, skill, wild = console.ship, bool(everyone.battery), everyone.skill, console.known.settings.wild
    people = [ship.aboard[name].member(skill, ship.sheet) for name in everyone.members]

    def best() -> list[str]:
        lineup = best_under_anyone(people, DIFFICULT, fire=at_guns, wild=wild)
        return [member.name for member in (lineup.leader, *lineup.helpers)]

    return Teams(
        "guns" if at_guns else everyone.job,
        "man a gun each" if at_guns else _PURPOSES[everyone.job],
        [Volunteer(one.name, one.skill, one.command, one.fallback, _cost(ship, one.name)) for one in people],
        list(ship.sheet.batteries) if at_guns else [],
        [(team, team_leader(ship, team, skill).name) for team in console.plan.teams if team.skill == skill],
        console.remembered(("best team", skill), (people, wild), best),
    )


def _cost(ship: Ship, name: str) -> str:
    posts = [post for post, officer in ship.officers.items() if officer == name]
    if ship.cockpit:
        return "One more action" * bool(posts)
    return ", ".join(
        "Their boosts lapse" if post in LEADERS else f"{AWAY[1].signed} to {spoken(post)}" for post in posts
    )


def people_at(console: Console, station: Station) -> list[Person]:
    """The characters whose points this station may spend, if they have a roll of their own coming."""
    ship, officer = console.ship, console.ship.officers.get(station, "")
    rolls: dict[str, list[str]] = defaultdict(list)
    if ship.cockpit:
        rolls[ship.cockpit.person(station)] = [WHOLE_TURN]
    elif station == ship.bridge.in_command:
        tactics = (
            "Deceive" if o.effective_mode == "deceive" else "Anticipate" for o in console.budget.given["tactics"]
        )
        rolls[officer] = [*dict.fromkeys(tactics), "Initiative"]
    for name in (name for team in console.plan.teams for name in team.members):
        if not ship.cockpit and station in stations_playing(ship, name):
            rolls[name].append(TEAM_ROLL)
    people = []
    for name, coming in rolls.items():
        if (one := ship.aboard.get(name)) and (efforts := _affordable(one, bool(ship.cockpit))):
            aside = ship.efforts.get(name, NO_EFFORT), ship.efforts_on.get(name)
            people.append(Person(name, one.character_points, one.force_points, coming, efforts, *aside))
    return people


def _affordable(character: Character, in_cockpit: bool) -> list[Effort]:
    """In a cockpit, Character Points are offered after the roll."""
    efforts = [Effort(points) for points in range(1, min(character.character_points, MAX_CHARACTER_POINTS) + 1)]
    return efforts * (not in_cockpit) + [Effort(force_point=True)] * bool(character.force_points)
