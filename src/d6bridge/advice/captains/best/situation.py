"""How the best captain sees a ship's turn before any Command is spent: its foes, and how much each matters.

Worth is counted in the ship's own Hull Points. The weights that trade damage dealt against damage taken, and this
turn against the next, are judgement.
"""

from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.best.salvos import LineOfFire
from d6bridge.advice.captains.book import book_course
from d6bridge.advice.captains.estimates import Dodging
from d6bridge.advice.captains.intent import JUST_FIGHT, Intent
from d6bridge.advice.rehearsal import acts_before
from d6bridge.dice.code import Code
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.damage.condition import hull_worth, shield_points
from d6bridge.rules.fire.evasion import piloting_pool
from d6bridge.rules.geometry import Pose, distance, moved
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.squadrons.flying import approach
from d6bridge.rules.squadrons.missions import best_weapons
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import OFFICERS, STATIONS
from d6bridge.rules.units import Ship, Squadron, Unit

AGGRESSION = 1.25  # a ship that only avoids harm never wins
IMPATIENCE = 0.02  # more of it each turn, so that two careful captains do not circle for ever
EVASIVE = 0.03  # of the usual aggression, for a ship that only has to get through
THE_MARK, NOT_THE_MARK = 1.5, 0.4  # when one enemy is singled out
NEXT_TURN = 0.4
SQUADRON = 0.3  # a point of a squadron, against one of a ship
UNSEEN_FORCE = 1  # dice of damage that a foe's bridge is taken to add, by power and weak points
STRAY_FIRE = 0.15  # the chance that a foe with a nearer enemy fires on us instead
CLOSE = 5  # the range at which foes are compared
FOES_WEIGHED = 4  # of ships, and as many squadrons

_ALL_COMMANDED = Plan(tuple(Order("captain", "command", officer) for officer in OFFICERS))
_AMPLE_BRIDGE = Bridge((Code(len(STATIONS)),) * len(STATIONS))


class Foe(Struct, eq=False):
    """`now` is where it will be in our slot and `later` after its own. `attention` is its chance to fire on us."""

    unit: Unit
    now: Pose
    later: Pose
    fires_first: bool
    attention: float
    ours: LineOfFire
    theirs: LineOfFire
    weight: float = 1


class Situation:
    """`ship` is a stand-in with everyone commanded, and no boost, power, lock or brace;
    `real` is the ship itself.

    If it is `thorough`, jobs also offer what is second best, for a player to choose from. If it is `plain`, there
    are players aboard, who would not thank it for a risk that gains next to nothing, or for idle guns.
    """

    def __init__(
        self, known: Battle, name: str, intent: Intent = JUST_FIGHT, *, thorough: bool = False, plain: bool = False
    ) -> None:
        self.known, self.intent, self.thorough, self.plain = known, intent, thorough, plain
        self.real = known.ships[name]
        self.ship = ship = replace(self.real, plan=_ALL_COMMANDED, bridge=_AMPLE_BRIDGE, routes=(), locks={}, braced=())
        self.battle = replace(known, ships=known.ships | {name: ship})
        self.wild = known.settings.wild
        self.evading = piloting_pool(self.battle, ship, "evasion")
        self.steering = piloting_pool(self.battle, ship, "maneuver")
        self.evasion: Dodging = (self.evading.dice, self.evading.pips, False)

        enemies = known.enemies(ship)
        ships, squadrons = (
            nsmallest(
                FOES_WEIGHED, (u for u in enemies if isinstance(u, kind)), key=lambda u: round(distance(ship, u), 6)
            )
            for kind in (Ship, Squadron)
        )
        units: list[Unit] = [*ships]
        units += squadrons
        units += [unit for unit in enemies if unit.name == intent.target and all(unit is not near for near in units)]
        self.foes = [self._foe(unit) for unit in units]
        menaces = _menaces(self.foes[: len(ships)], ship) + [0] * (len(units) - len(ships))
        keenness, staying_power = AGGRESSION + IMPATIENCE * known.turn**2, _staying_power(ship)
        keenness *= EVASIVE if intent.evasive else 1
        for foe, menace in zip(self.foes, menaces, strict=True):
            urgency = (0.3 + 0.7 * menace) * staying_power / _staying_power(foe.unit)
            foe.weight = keenness * min(3, max(0.7, urgency)) * (1 if isinstance(foe.unit, Ship) else SQUADRON)
            if intent.target:
                foe.weight *= THE_MARK if foe.unit.name == intent.target else NOT_THE_MARK

    def _foe(self, unit: Unit) -> Foe:
        battle, ship = self.battle, self.ship
        leader = battle.command_ship(unit)
        prey = battle.find(leader.plan.target if leader else None) or battle.nearest_enemy_ship(leader or unit) or ship
        if isinstance(unit, Squadron):
            weapons = best_weapons(battle, unit)
            later = approach(battle, unit, prey, weapons[0].weapon.ranges[0] if weapons else 0)
        else:
            assert leader
            course = (leader.plan.turn, leader.plan.speed) if leader.declared else book_course(leader, prey)
            later = end_of(battle, leader, *course)
        first = leader is not None and acts_before(battle, leader, ship)
        attention = 1.0 if prey is ship else 0.0 if leader and leader.declared else STRAY_FIRE
        sights = (
            LineOfFire(battle, ship, unit),
            LineOfFire(battle, unit, ship, self.evasion, UNSEEN_FORCE * unit.has_station("captain")),
        )
        return Foe(unit, later if first else unit.pose, later, first, attention, *sights)


def _menaces(foes: list[Foe], ship: Ship) -> list[float]:
    """What each would do to us at close quarters, against their mean. Every arc counts, since we may meet any."""
    if len(foes) < 2:
        return [1] * len(foes)
    near = moved(ship, 0, CLOSE)
    harms = [sum([foe.theirs.salvo(near, ship, arc).hoped for arc in ARCS]) for foe in foes]
    usual = max(1.0, sum(harms) / len(harms))
    return [harm / usual for harm in harms]


def _staying_power(unit: Unit) -> float:
    return max(1, hull_worth(unit)) + sum([shield_points(unit, arc) for arc in ARCS]) / len(ARCS)
