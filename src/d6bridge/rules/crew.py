"""Skill pools: what a crew or a named character rolls, and everything that modifies it."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import NO_EFFORT, Pool, Term
from d6bridge.dice.throw import Roll
from d6bridge.rules.combined import Member, choose_leader, helper_dice, leader_pool
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.scene import Scene
from d6bridge.rules.sheets import Skill
from d6bridge.rules.state import Battle, Ship, Unit
from d6bridge.rules.stations import ASSISTS, RollKind, Station, System

MAX_ION_PENALTY = 3

_BATTERED: tuple[tuple[Term, ...], ...] = ((), *((("hull damage", Code(-dice)),) for dice in (1, 2, 3)))


def crew_modifiers(battle: Battle, unit: Unit, station: Station) -> tuple[Term, ...]:
    """What applies to every skill roll of a department, and never to damage or hull rolls."""
    if isinstance(unit, Ship):
        ship, terms = unit, unit.review.duty[station] + _BATTERED[quarters_lost(unit)]
    else:
        ship, station = battle.mother(unit), "wing"
        terms = ship.review.duty[station] if station in ship.review.commanded else ()
    if unit.ion != (0, 0):
        terms += (("ionized", Code(-ion_penalty(unit))),)
    return terms + rulings(ship, station) if ship.modifiers else terms


def ion_penalty(unit: Unit) -> int:
    return min(MAX_ION_PENALTY, sum(unit.ion))


def quarters_lost(ship: Ship, more: int = 0) -> int:
    """How many whole quarters of its Hull Points a ship has lost more than (5.4)."""
    lost = ship.damage.get("hull", 0) + more
    return min(3, (4 * lost - 1) // ship.sheet.hull_points) if lost else 0


def rulings(ship: Ship, station: Station) -> tuple[Term, ...]:
    return tuple((ruling.reason, ruling.code) for ruling in ship.modifiers if ruling.station in (None, station))


def crew_pool(battle: Battle, unit: Unit, station: Station, skill: Skill, *equipment: Term) -> Pool:
    return Pool.of(((skill, unit.sheet.crew.skill(skill)), *equipment), crew_modifiers(battle, unit, station))


class Assists:
    """The pips that officers have promised for one kind of roll. Each goes to the first roll that fits it."""

    __slots__ = ("_ship", "_unused")

    def __init__(self, ship: Ship, kind: RollKind) -> None:
        self._ship = ship
        self._unused = [order for order in ship.review.deeds["assist"] if order.roll == kind]

    def take(self, *, systems: Iterable[System] = (), battery: str | None = None, squadron: str | None = None) -> int:
        if not self._unused:
            return 0
        fitting = [order for order in self._unused if self._fits(order, set(systems), battery, squadron)]
        self._unused = [order for order in self._unused if order not in fitting]
        return len(fitting)

    def named_only(self) -> "Assists":
        """Without the pips that name no battery or squadron, which an earlier roll of this turn has had."""
        self._unused = [order for order in self._unused if order.battery or order.squadron]
        return self

    def _fits(self, order: Order, systems: set[System], battery: str | None, squadron: str | None) -> bool:
        assert order.roll
        if order.battery not in (None, battery) or order.squadron not in (None, squadron):
            return False
        if systems and order.system:
            return order.system in systems
        officers = self._ship.review.charge if order.by == "first_officer" else (order.by,)
        able = {officer: ASSISTS[officer][order.roll] for officer in officers if order.roll in ASSISTS[officer]}
        if squadron is not None:
            # A first officer over both the wing and the ship's own guns or helm has one pip, and it is the ship's.
            return "wing" in able and (order.squadron is not None or len(able) == 1)
        able.pop("wing", None)
        return any(not systems or systems.intersection(allowed) for allowed in able.values())


def assisted(pool: Pool, pips: int) -> Pool:
    return pool.plus("assist", Code(0, pips)) if pips else pool


def own_pool(ship: Ship, name: str, skill: str) -> Pool:
    """A named character's pool, with any points that they have set aside for it."""
    return Pool.personal(f"{name}'s {skill}", ship.aboard[name].skill(skill), ship.efforts.get(name, NO_EFFORT))


def pay_effort(ship: Ship, name: str) -> None:
    """Deduct the points set aside, now that the roll has been made."""
    if effort := ship.efforts.get(name):
        character = ship.aboard[name]
        poorer = replace(
            character,
            character_points=character.character_points - effort.character_points,
            force_points=character.force_points - effort.force_point,
        )
        ship.aboard = ship.aboard | {name: poorer}
        ship.efforts = {other: promised for other, promised in ship.efforts.items() if other != name}


def team_leader(ship: Ship, team: Team, skill: Skill) -> Member:
    members = [Member(name, ship.aboard[name].skill(skill), ship.aboard[name].command) for name in team.members]
    return choose_leader(members, team.leader)


def team_pools(ship: Ship, team: Team, skill: Skill, crew: Pool) -> tuple[dict[str, Pool], str, Pool]:
    """The helpers' bare pools, the leader, and the leader's pool in place of the crew's skill in `crew` (2.6)."""
    leader = team_leader(ship, team, skill).name
    own = own_pool(ship, leader, skill)
    pool = Pool.of(own.ratings + crew.ratings[1:], own.modifiers + crew.modifiers, own.character_points)
    return {name: own_pool(ship, name, skill) for name in team.members if name != leader}, leader, pool


def roll_team(
    scene: Scene, what: str, ship: Ship, station: Station, team: Team, skill: Skill, crew: Pool, needed: int | None
) -> Roll:
    """A combined action in place of a crew's roll (2.7)."""
    helpers, leader, pool = team_pools(ship, team, skill, crew)
    posts = {name: post for post, name in ship.officers.items()}
    bonus = 0
    for name, bare in helpers.items():
        bonus += helper_dice(scene.roll(f"{name} helps", ship, posts.get(name, station), bare, team=True).total)
    pool = leader_pool(pool, len(helpers), bonus)
    rolled = scene.roll(f"{what}, led by {leader}", ship, posts.get(leader, station), pool, needed, team=True)
    for name in team.members:
        pay_effort(ship, name)
    return rolled
