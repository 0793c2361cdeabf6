"""Plays in which named characters take a roll over from the crew, when they would do it better."""

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.odds.teams import best_under_anyone
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cards import Card
from d6bridge.advice.plays.play import Play
from d6bridge.advice.rehearsal import PlannedRoll
from d6bridge.dice.pool import DIFFICULT
from d6bridge.rules.facts.fact import listed
from d6bridge.rules.orders import Plan, Team
from d6bridge.rules.pools.skills import AWAY
from d6bridge.rules.stations import ESSENTIAL, Station, spoken

_WORTH_THE_TROUBLE = 1.1  # times what the crew would do
_LEAST_GAIN = 0.5
_WORK = {"pilot": "plot", "gunnery": "guns", "engineering": "repair"}


def team_play(briefing: Briefing, officer: Station, usual: Play) -> Play | None:
    """The first play again with the best team that costs no other department anything, or without the one it has."""
    if officer not in _WORK:
        return None
    plain = briefing.trying(officer, usual.orders, usual.fields)
    others = tuple(team for team in plain.plan.teams if team.station != officer)
    job = _job(officer, plain) if others == plain.plan.teams else None
    team = _best_team(briefing, job, plain.plan) if job else None
    if not team and others == plain.plan.teams:
        return None
    fields = usual.fields | {"teams": (*others, team) if team else others}
    card = Card(briefing, officer, briefing.trying(officer, usual.orders, fields), fields)
    before, after = _yield(officer, plain), _yield(officer, card.forecast)
    if team and (
        team not in card.forecast.plan.teams or after < max(_WORTH_THE_TROUBLE * before, before + _LEAST_GAIN)
    ):
        return None
    if card.fired:
        card.show(next((card.forecast.to_hit(volley) for volley in card.fired if volley.team), None))
    elif roll := _roll(officer, card.forecast):
        card.rolls, card.chance, card.chance_to = [roll], roll.chance, figures.aim_of_roll(card.forecast, roll)
    card.gap, card.suffered, card.why = usual.gap, usual.suffered, usual.why
    card.dealt = figures.harm_done(card.forecast, card.forecast.own_volleys) if usual.dealt else None
    who = listed(team.members) if team else "the crew"
    work = f"will take over the {job.battery if job and job.battery else _WORK[officer]}"
    gain = f"about {after:.0f} damage" if officer == "gunnery" else f"a roll of about {after:.0f}"
    card.effects.append(f"as the first card, but {who} {work} in person: {gain}, not {before:.0f}")
    card.told(*usual.orders)
    if team and briefing.ship.officers.get(officer) in team.members:
        card.prices.append(f"that counts {AWAY[1].signed} on our other {spoken(officer)} rolls while you are busy")
    posts = [post for post, name in briefing.ship.officers.items() if team and name in team.members and post != officer]
    if posts:
        card.prices.append(f"{listed(map(spoken, posts))} would also be at {AWAY[1].signed}, if put to work")
    return card.play(usual.title if team else "break up the team", usual.worth)


def _job(officer: Station, plain: Forecast) -> Team | None:
    """A team for the roll that an officer is about to have, with nobody in it yet."""
    if officer == "gunnery":
        guns = [v for v in plain.main_salvo if v.battery.weapon.kind == "gun" and not (v.system or v.partner)]
        return Team(("",), battery=figures.heaviest(guns).battery.name) if guns else None
    return Team(("",), job="plot_jump" if officer == "pilot" else "repair") if _roll(officer, plain) else None


def _roll(officer: Station, forecast: Forecast) -> PlannedRoll | None:
    return forecast.roll_of("astrogation" if officer == "pilot" else "repair")


def _yield(officer: Station, forecast: Forecast) -> float:
    """The mean damage of the guns, or the mean total of the roll that a team could take over."""
    return forecast.dealt_by_ship if officer == "gunnery" else roll.mean if (roll := _roll(officer, forecast)) else 0


def _best_team(briefing: Briefing, job: Team, plan: Plan) -> Team | None:
    ship = briefing.ship
    working = {*ESSENTIAL, *(order.by for order in plan.orders)} - {job.station}
    busy = {name for post, name in ship.officers.items() if post in working} | ship.casualties
    busy |= {name for team in plan.teams for name in team.members}
    battery = ship.sheet.batteries.get(job.battery or "")
    free = [person.member(job.skill, ship.sheet, battery) for name, person in ship.aboard.items() if name not in busy]
    if not free:
        return None
    lineup = best_under_anyone(free, DIFFICULT, fire=bool(job.battery), wild=briefing.known.settings.wild)
    return replace(job, members=tuple(m.name for m in (lineup.leader, *lineup.helpers)), leader=lineup.leader.name)
