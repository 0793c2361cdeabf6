"""Plays in which named characters take a roll over from the crew, when they would do it better."""

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.odds.teams import best_under_anyone
from d6bridge.advice.plays.desk import Desk
from d6bridge.advice.plays.outlook import Outlook
from d6bridge.advice.plays.play import Play, with_part
from d6bridge.advice.plays.rolls import only_in
from d6bridge.dice.pool import DIFFICULT
from d6bridge.rules.orders import Plan, Team
from d6bridge.rules.pools.skills import AWAY
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ESSENTIAL, Station

_WORTH_THE_TROUBLE = 1.1  # times what the crew would do
_LEAST_GAIN = 0.2


def team_play(desk: Desk, officer: Station, usual: Play, known: Battle, draft: Plan) -> Play | None:
    """The officer's best play again, with the best team that costs no other working department anything."""
    if officer not in ("pilot", "gunnery", "engineering"):
        return None
    plain = desk.outlook(known, usual.applied(draft, officer), officer)
    job = _job(officer, plain)
    if not job or not (team := _best_team(desk, job, plain.plan)):
        return None
    fields = usual.fields | {"teams": (*(other for other in draft.teams if other.station != officer), team)}
    outlook = desk.outlook(known, with_part(draft, officer, usual.orders, fields), officer)
    before, after = _yields(officer, plain.forecast, outlook.forecast)
    if team not in outlook.plan.teams or after < max(_WORTH_THE_TROUBLE * before, before + _LEAST_GAIN):
        return None
    orders = tuple(order for order in outlook.plan.orders if order.by == officer)
    gain = (
        f"deals about {after:.1f}, not {before:.1f}" if team.battery else f"rolls about {after:.0f}, not {before:.0f}"
    )
    away = desk.ship.officers.get(officer) in team.members
    return Play(
        f"{team.leader} leads the {'guns' if team.battery else 'plot' if officer == 'pilot' else 'repair'}",
        f"As above, but {gain}",
        f"{AWAY[1].signed} on other rolls" if away else "",
        orders,
        fields,
        None,
        usual.worth,
    )


def _job(officer: Station, plain: Outlook) -> Team | None:
    """A team for the roll that an officer is about to have, with nobody in it yet."""
    if officer == "gunnery" and (salvo := plain.forecast.main_salvo):
        return Team(("",), battery=max(salvo, key=lambda volley: volley.battery.damage).battery.name)
    if officer == "pilot" and plain.forecast.ship.budget.given["plot_jump"]:
        return Team(("",), job="plot_jump")
    return Team(("",)) if officer == "engineering" and plain.forecast.ship.damage else None


def _best_team(desk: Desk, job: Team, plan: Plan) -> Team | None:
    ship = desk.ship
    working = {*ESSENTIAL, *(order.by for order in plan.orders)} - {job.station}
    busy = {name for post, name in ship.officers.items() if post in working} | ship.casualties
    busy |= {name for team in plan.teams if team.station != job.station for name in team.members}
    battery = ship.sheet.batteries.get(job.battery or "")
    free = [person.member(job.skill, ship.sheet, battery) for name, person in ship.aboard.items() if name not in busy]
    if not free:
        return None
    lineup = best_under_anyone(free, DIFFICULT, fire=bool(job.battery), wild=desk.known.settings.wild)
    return replace(job, members=tuple(m.name for m in (lineup.leader, *lineup.helpers)), leader=lineup.leader.name)


def _yields(officer: Station, plain: Forecast, led: Forecast) -> tuple[float, float]:
    """For the crew and then the team: the mean points of the guns, or the mean total of the roll taken over."""
    if officer == "gunnery":
        return plain.dealt_by_ship, led.dealt_by_ship
    crews = (roll.mean for roll in only_in(plain.rolls, led.rolls) if roll.station == officer)
    teams = (roll.mean for roll in only_in(led.rolls, plain.rolls) if roll.by_team)
    return next(crews, 0), next(teams, 0)
