"""Ready is a player's word on what they were shown, so it comes off when that changes, unless only for the better."""

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.dice.code import Code
from d6bridge.rules.crews.budget import without
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.orders import Plan
from d6bridge.rules.stations import Station
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts.drafting import draft_of


def rechecked(before: Game, after: Game, ship: str) -> Game:
    """`after`, with those stations no longer ready whose orders are not as `before`, or whose odds are worse."""
    draft = after.drafts.get(ship)
    if not (draft and draft.ready and ship in before.drafts and before.is_drafting(ship) and after.is_drafting(ship)):
        return after
    old, new = draft_of(before, ship).plan, draft_of(after, ship).plan
    if old == new and before.battle is after.battle:
        return after
    was, now = Forecast(before.known(ship), ship, old), Forecast(after.known(ship), ship, new)
    ready = tuple(station for station in draft.ready if _stands(was, now, old, new, station))
    return after.with_draft(ship, replace(draft, ready=ready))


def _stands(was: Forecast, now: Forecast, old: Plan, new: Plan, station: Station) -> bool:
    return (
        not without((order for order in old.orders if order.by == station), new.orders)
        and all(team in new.teams for team in old.teams if team.station == station)
        and (station != "pilot" or (old.turn, old.speed) == (new.turn, new.speed))
        and _rolls_stand(was, now, station)
        and _volleys_stand(was, now, station)
    )


def _rolls_stand(was: Forecast, now: Forecast, station: Station) -> bool:
    """Each is still made, and as well. A new one is welcome, but for a pilot it is a risk that they have not seen."""
    old, new = (
        sorted((roll.what, roll.mean, roll.chance or 0) for roll in forecast.rolls if roll.station == station)
        for forecast in (was, now)
    )
    names = [what for what, _, _ in old]
    new = [roll for roll in new if station == "pilot" or roll[0] in names]
    return names == [what for what, _, _ in new] and all(
        after[1] >= before[1] and after[2] >= before[2] for before, after in zip(old, new, strict=True)
    )


def _volleys_stand(was: Forecast, now: Forecast, station: Station) -> bool:
    """The same guns at the same aims, with no fewer dice and no higher number."""
    old, new = ([volley for volley in forecast.volleys if volley.seat == station] for forecast in (was, now))
    return [*map(_aim, old)] == [*map(_aim, new)] and all(map(_is_as_good, new, old))


def _aim(volley: Volley) -> object:
    """With better dice the best number of shots may rise, which matters only if they use ammunition."""
    rounds = volley.shots if volley.battery.weapon.ammo else 0
    return volley.battery.name, volley.target.name, volley.arc, volley.system, rounds


def _is_as_good(new: Volley, old: Volley) -> bool:
    more_shots = new.shots - old.shots  # each has taken a die off the attack
    return (
        more_shots >= 0
        and (new.attack.code + Code(more_shots, new.assist)).in_pips >= old.attack.code.in_pips + old.assist
        and new.damage.code.in_pips >= old.damage.code.in_pips
        and new.difficulty <= old.difficulty
    )


def idle_teams(game: Game, ship: str) -> list[str]:
    """A warning for each gun team that, as the plan stands, will have nothing to fire at."""
    if ship not in game.drafts or not any(team.battery for team in game.drafts[ship].plan.teams):
        return []
    plan = draft_of(game, ship).plan
    firing = {volley.team for volley in Forecast(game.known(ship), ship, plan).volleys}
    return [
        f"The team on {team.battery} will not fire: on this course, those guns have no target."
        for team in plan.teams
        if team.battery and team not in firing
    ]
