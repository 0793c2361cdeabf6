"""Rolling a combined action in place of a crew's roll (2.7)."""

from msgspec.structs import replace

from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import helper_dice, leader_pool
from d6bridge.rules.orders import Team
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.pools.points import pay_effort
from d6bridge.rules.pools.teams import TEAM_ROLL, team_pools
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.units import Ship


def roll_team(
    context: StepContext,
    kind: RollKind,
    what: str,
    ship: Ship,
    station: Station,
    team: Team,
    crew: Pool,
    needed: int | None,
    note: RollNote = NO_NOTE,
    skill: str | None = None,
    battery: Battery | None = None,
) -> Roll:
    """A combined action in place of a crew's roll, on the `skill` of the team's job unless another is given."""
    helpers, leader, pool = team_pools(ship, team, skill or team.skill, crew, battery)
    pool = helped_pool(context, ship, station, pool, helpers, RollNote(note.detail or what, helps=leader))
    led, post = f"{what}, led by {leader}", _post_of(ship, leader, station)
    rolled = context.roll(kind, led, ship, post, pool, needed, team=True, note=replace(note, backers=(leader,)))
    for name in team.members:
        pay_effort(ship, name, TEAM_ROLL)
    return rolled


def helped_pool(
    context: StepContext, ship: Ship, station: Station, own: Pool, helpers: dict[str, Pool], note: RollNote
) -> Pool:
    """The leader's pool once the helpers, if there are any, have rolled."""
    bonus = 0
    for name, bare in helpers.items():
        post = _post_of(ship, name, station)
        bonus += helper_dice(context.roll("help", f"{name} helps", ship, post, bare, team=True, note=note).total)
    return leader_pool(own, len(helpers), bonus)


def _post_of(ship: Ship, name: str, otherwise: Station) -> Station:
    return {holder: post for post, holder in ship.officers.items()}.get(name, otherwise)
