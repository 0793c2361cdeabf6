"""Named characters who make a crew's roll as a combined action (2.7)."""

from d6bridge.dice.pool import FORCE_POINT, Pool, Term
from d6bridge.rules.crews.combined import Member, choose_leader
from d6bridge.rules.orders import Team
from d6bridge.rules.pools.craft_actions import SEVERAL_ACTIONS
from d6bridge.rules.pools.points import own_pool
from d6bridge.rules.pools.skills import AWAY
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.units import Ship

TEAM_ROLL = "Team roll"  # what points are set aside for, whatever the team's work


def team_leader(ship: Ship, team: Team, skill: str, battery: Battery | None = None) -> Member:
    battery = battery or ship.sheet.batteries.get(team.battery or "")
    members = [ship.aboard[name].member(skill, ship.sheet, battery) for name in team.members]
    return choose_leader(members, team.leader)


def team_pools(
    ship: Ship, team: Team, skill: str, crew: Pool, battery: Battery | None = None
) -> tuple[dict[str, Pool], str, Pool]:
    """The helpers' bare pools, the leader, and the leader's pool in place of the crew's skill in `crew` (2.6)."""
    battery = battery or ship.sheet.batteries.get(team.battery or "")
    leader = team_leader(ship, team, skill, battery).name
    pools = {name: own_pool(ship, name, skill, TEAM_ROLL, battery) for name in team.members}
    own = pools.pop(leader)
    # What another person's turn costs them, or what the team costs a post, is not the leader's to bear.
    shared = tuple(term for term in crew.modifiers if term != AWAY and not _is_personal(term))
    pool = Pool.of(own.ratings + crew.ratings[1:], own.modifiers + shared, own.character_points)
    return pools, leader, pool


def _is_personal(term: Term) -> bool:
    return term[0] in (FORCE_POINT, SEVERAL_ACTIONS)
