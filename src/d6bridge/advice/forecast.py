"""What a plan will roll, and its odds, found by rehearsing the real rules on what the ship's side knows."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.book import book_orders
from d6bridge.advice.odds.fire import FireOdds, fire_odds, hit_points
from d6bridge.advice.odds.teams import bonus_distribution
from d6bridge.dice.code import NO_DICE
from d6bridge.dice.odds import boosted_distribution, distribution, opposed_chance, pool_chance
from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import COMMANDING
from d6bridge.rules.departments.power import lapse_power
from d6bridge.rules.departments.tactics import DECEIVE_DIFFICULTY, rival
from d6bridge.rules.fire.aiming import can_link, main_target, volleys
from d6bridge.rules.fire.evasion import evasion_of
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import SLOT_STEPS, Order, Plan
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.space.paths import planned_end
from d6bridge.rules.squadrons.flying import fly
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.turn import do_task, keep_records, slot_tasks
from d6bridge.rules.units import Ship, Unit

# These would take a ship out of the battle, and leave nothing to forecast.
_UNREHEARSED = ("surrender", "ram", "hail")
_DODGING = (Order("pilot", "evade"),)
_UNBEATABLE = 1 << 30


def with_assumed_orders(battle: Battle, side: str) -> Battle:
    """What a side knows, with each ship whose orders it does not know taken to go by the book."""
    known = seen_by(battle, side)
    for ship in known.ships.values():
        if not ship.plan.orders and not (ship.side == side and ship.declared):
            ship.plan = replace(ship.plan, orders=_DODGING if ship.cockpit else book_orders(ship.bridge))
    return known


def acts_before(battle: Battle, other: Ship, ship: Ship) -> bool:
    """Whether another ship's slot is known to come first."""
    order = battle.order
    return other.name in order and (ship.name not in order or order.index(other.name) < order.index(ship.name))


class PlannedRoll(Struct, frozen=True):
    """A roll with no number to reach, such as an evasion, has no `chance`. A team's also has its leader's `alone`."""

    what: str
    station: Station
    pool: Pool
    needed: int | None
    chance: float | None
    mean: float
    alone: float | None = None
    by_team: bool = False


class Rehearsal(StepContext):
    """A ship's turn in which every roll just succeeds, nobody is hurt, and each roll is noted."""

    def __init__(self, known: Battle, name: str, plan: Plan) -> None:
        super().__init__(known)
        self.planned: list[PlannedRoll] = []
        self._helpers: list[Pool] = []
        self._impact = Pool(0, 0)
        battle = self.battle
        self.ship = ship = battle.ships[name]
        ship.plan = plan
        battle.waiting = ()
        for other in battle.ships.values():
            if other is not ship and other.declared and other.came_from is None:
                other.link = can_link(other)
                if acts_before(battle, other, ship):
                    other.x, other.y, other.heading = planned_end(battle, other)
        lapse_power(self, ship)
        for task in slot_tasks(ship, SLOT_STEPS[: SLOT_STEPS.index("guns")]):
            if task.do not in _UNREHEARSED:
                do_task(self, task)
        self.volleys = volleys(battle, ship) + fly(self, ship)

    def roll(
        self,
        kind: RollKind,
        what: str,
        unit: Unit,
        station: Station,
        pool: Pool,
        needed: int | None = None,
        *,
        team: bool = False,
        note: RollNote = NO_NOTE,
    ) -> Roll:
        wild = self.battle.settings.wild
        if team and needed is None:
            self._helpers.append(pool)
            return Roll(pool, wild, (), 0)
        if team:
            totals = boosted_distribution(pool, wild, bonus_distribution(self._helpers, wild))
            alone = pool_chance(pool.plus("alone", NO_DICE - COMMANDING), wild, needed or 0) if self._helpers else None
            chance = totals.at_least(needed or 0)
            self.planned.append(PlannedRoll(what, station, pool, needed, chance, totals.mean, alone, by_team=True))
            self._helpers = []
        elif kind == "impact":
            self._impact = pool
        elif kind == "resistance":  # to a mine, since no other harm is rehearsed
            unhurt = hit_points(
                self._impact.dice, self._impact.pips, pool.dice, pool.pips, wild, "bands" if unit.cockpit else "points"
            )
            self.planned.append(
                PlannedRoll(
                    "Unhurt by mines", "pilot", pool, None, 1 - unhurt.at_least(1), distribution(pool, wild).mean
                )
            )
            return Roll(pool, wild, (), _UNBEATABLE)
        else:
            self.note(what, station, pool, needed)
        return Roll(replace(pool, dice=max(1, pool.dice)), wild, (), needed or 0)

    def note(
        self, what: str, station: Station, pool: Pool, needed: int | None = None, against: Pool | None = None
    ) -> None:
        wild = self.battle.settings.wild
        chance = None if needed is None else pool_chance(pool, wild, needed)
        if against:
            chance = opposed_chance(pool, against, wild)
        self.planned.append(PlannedRoll(what, station, pool, needed, chance, distribution(pool, wild).mean))


class Forecast:
    """What a plan comes to. The odds of gunfire cost most, so they are worked out only when asked for."""

    def __init__(
        self, known: Battle, name: str, plan: Plan, odds: Callable[[Battle, Sequence[Volley]], FireOdds] = fire_odds
    ) -> None:
        self._odds = odds
        self._inputs = known, name, plan
        rehearsal = Rehearsal(known, name, plan)
        self.battle = rehearsal.battle
        self.ship = rehearsal.ship  # as it will stand after its move
        self.volleys = rehearsal.volleys

    @cached_property
    def rolls(self) -> list[PlannedRoll]:
        """All but the gunfire."""
        rehearsal = Rehearsal(*self._inputs)  # a second one, since damage control would alter the first
        battle, ship = rehearsal.battle, rehearsal.ship
        if evasion := evasion_of(battle, ship):
            rehearsal.note(f"{evasion.mode.capitalize()} evasion", "pilot", evasion.pool)
            if (early := self._early_evasion()) and early.code != evasion.pool.code:
                rehearsal.note("Evasion if fired on first", "pilot", early)
        for order in ship.budget.given["tactics"]:
            pool = tactics_pool(battle, ship, "tactics", "Deceive" if order.mode == "deceive" else "Anticipate")
            if order.effective_mode == "deceive":
                rehearsal.note("Deceive", order.by, pool, DECEIVE_DIFFICULTY)
            elif enemy := rival(battle, ship, order.effective_mode):
                rehearsal.note(f"Outguess {enemy.name}", order.by, pool, against=tactics_pool(battle, enemy, "tactics"))
        keep_records(rehearsal, ship)
        return rehearsal.planned

    def _early_evasion(self) -> Pool | None:
        """Against an enemy whose slot may come first, the ship evades with the power as it now is."""
        known, name, plan = self._inputs
        ship = replace(known.ships[name], plan=plan)
        may_be_second = any(not acts_before(known, ship, enemy) for enemy in known.enemy_ships(ship))
        return evasion.pool if may_be_second and (evasion := evasion_of(known, ship)) else None

    def odds(self, volley: Volley) -> FireOdds:
        return self._odds(self.battle, [volley])

    @property
    def main_salvo(self) -> list[Volley]:
        """All the ship's own guns that fire at the main target's hull."""
        return [volley for volley in self.volleys if self._in_main_salvo(volley)]

    @cached_property
    def main(self) -> FireOdds | None:
        return self._odds(self.battle, salvo) if (salvo := self.main_salvo) else None

    @property
    def dealt(self) -> float:
        """The mean points from all guns at all targets, the squadrons' included."""
        return self.dealt_by_ship + self._mean(volley for volley in self.volleys if volley.attacker is not self.ship)

    @property
    def dealt_by_ship(self) -> float:
        others = (v for v in self.volleys if v.attacker is self.ship and not self._in_main_salvo(v))
        return self._mean(others) + (self.main.points.mean if self.main else 0)

    def _mean(self, fired: Iterable[Volley]) -> float:
        return sum(self.odds(volley).points.mean for volley in fired if volley.battery.weapon.kind == "gun")

    def _in_main_salvo(self, volley: Volley) -> bool:
        at_hull = volley.battery.weapon.kind == "gun" and not volley.system
        return at_hull and volley.attacker is self.ship and volley.target is main_target(self.battle, self.ship)
