"""A ship's turn played by the real rules, with every roll noted and none thrown."""

from collections.abc import Collection
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.odds.outcome import hit_points
from d6bridge.advice.odds.teams import bonus_distribution
from d6bridge.dice.code import NO_DICE
from d6bridge.dice.odds import Distribution, boosted_distribution, distribution, pool_chance
from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import COMMANDING
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.power import lapse_power
from d6bridge.rules.fire.aiming import can_link, volleys
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import SLOT_STEPS, Plan
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.space.paths import planned_end
from d6bridge.rules.squadrons.flying import fly
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.turn import do_task, records_tasks, slot_tasks
from d6bridge.rules.units import Ship, Unit

BEFORE_THE_GUNS = SLOT_STEPS[: SLOT_STEPS.index("guns")]
# These would take a ship out of the battle and leave nothing to forecast, or are contests with odds of their own.
UNREHEARSED = ("surrender", "ram", "hail", "struggle", "timers")
_UNBEATABLE = 1 << 30
_HARD_KNOCK = 10  # how much worse than its mean a collision is taken to go, if it is to fail


class PlannedRoll(Struct, frozen=True):
    """One that must reach no number, such as an evasion, has no `chance`. A team's also has its leader's `alone`.

    `task` is the kind of order, or the stage of the turn, that calls for it. A roll that `adds_up` has the chance of
    reaching its number together with those before it. A number that `is_rough` hangs on other rolls, and is their mean.
    `note` says what is at stake, or why there is no chance.
    """

    kind: RollKind | None
    task: str
    what: str
    station: Station
    pool: Pool
    needed: int | None
    chance: float | None
    mean: float
    against: Pool | None = None
    alone: float | None = None
    by_team: bool = False
    adds_up: bool = False
    is_rough: bool = False
    note: str = ""


def acts_before(battle: Battle, other: Ship, ship: Ship) -> bool:
    """Whether another ship's slot is known to come first."""
    order = battle.order
    return other.name in order and (ship.name not in order or order.index(other.name) < order.index(ship.name))


class Rehearsal(StepContext):
    """Every roll just succeeds, but for those that are `failing`, by their names and their places among namesakes.

    Nobody is hurt but by those. `rolls` has the ship's own, and `allied` those of a ship that it fires together with.
    """

    def __init__(
        self, known: Battle, name: str, plan: Plan, failing: Collection[tuple[str, int]] = (), *, guns: bool = True
    ) -> None:
        super().__init__(known)
        self.attended = True  # so that each roll comes with its note
        self.rolls: list[PlannedRoll] = []
        self.allied: list[PlannedRoll] = []
        self._failing, self._task, self._impact = failing, "", Pool(0, 0)
        self._helpers: list[Pool] = []
        self._added_up: dict[str, Distribution] = {}
        battle = self.battle
        self.ship = self._acting = ship = battle.ships[name]
        ship.plan = plan
        yet_to_act = [o for o in battle.ships.values() if o is not ship and o.declared and o.came_from is None]
        partners = [other for other in yet_to_act if _fire_together(ship, other)]
        earlier = [other for other in yet_to_act if acts_before(battle, other, ship)]
        for other in earlier:
            if other not in partners:
                end = planned_end(battle, other)
                other.speed, (other.x, other.y, other.heading) = distance(other, end), end
                other.link, other.jamming = can_link(other), None
        slots = [*(o for o in partners if o in earlier), ship, *(o for o in partners if o not in earlier)]
        self.volleys: list[Volley] = []
        for place, acting in enumerate(slots):
            battle.waiting = tuple(later.name for later in slots[place + 1 :])
            self._prepare(acting)
            self.volleys += self._aim(acting) if guns else ()

    def _prepare(self, acting: Ship) -> None:
        self._acting = acting
        lapse_power(self, acting)
        for task in slot_tasks(acting, BEFORE_THE_GUNS):
            if task.do not in UNREHEARSED:
                self._task = task.do
                do_task(self, task)

    def _aim(self, acting: Ship) -> list[Volley]:
        """The volleys that the ship or its squadrons have a part in."""
        ship, aimed = self.ship, volleys(self.battle, acting)
        if acting is not ship or self.battle.waiting:  # joint fire asks who has fired already
            acting.last_fired = acting.last_fired | {v.battery.name: self.battle.turn for v in aimed}
        self._task = "squadrons"
        return [v for v in aimed if ship is v.attacker or (v.partner and ship is v.partner[0])] + (
            fly(self, ship) if acting is ship else []
        )

    def end_turn(self) -> None:
        """Note the rolls that end the turn. They are made on a copy, so `ship` stays as its guns found it."""
        self.battle = self.battle.copy([self.ship.name])
        self._acting = self.ship
        for task in records_tasks(self.ship):
            if task.do not in UNREHEARSED:
                self._task = task.do
                do_task(self, task)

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
        wild, total = self.battle.settings.wild, needed or 0
        if kind == "help":
            self._helpers.append(pool)
        elif kind == "impact":
            self._impact = pool
        elif kind == "resistance":  # to a collision, since no other harm is rehearsed
            measure = model_of(unit).measure(Blow(unit, "front", "impact", unit.sheet.scale))
            harm = hit_points(self._impact.dice, self._impact.pips, pool.dice, pool.pips, wild, measure)
            mean = distribution(pool, wild).mean
            noted = self._note(kind, "Unhurt by mines", "pilot", pool, None, 1 - harm.at_least(1), mean)
            is_hurt = self._fails(noted) or any(
                r.kind == "asteroids" and (r.what, 0) in self._failing for r in self.rolls
            )
            total = (
                min(0, round(mean - distribution(self._impact, wild).mean)) - _HARD_KNOCK if is_hurt else _UNBEATABLE
            )
        else:
            noted = self._test(kind, what, station, pool, needed, team, note.adds_up)
            total -= self._fails(noted)
            if kind == "repair":  # it mends nothing, so that the next roll is seen to go to the same part
                total = 0
        return Roll(replace(pool, dice=max(1, pool.dice)), wild, (), total)

    def _fails(self, what: str) -> bool:
        """Of the roll that was noted last."""
        return (
            bool(self._failing) and (what, sum(r.what == what for r in self.rolls + self.allied) - 1) in self._failing
        )

    def _test(
        self, kind: RollKind, what: str, station: Station, pool: Pool, needed: int | None, team: bool, adds_up: bool
    ) -> str:
        wild, helpers, alone = self.battle.settings.wild, self._helpers, None
        if team:
            totals, self._helpers = boosted_distribution(pool, wild, bonus_distribution(helpers, wild)), []
            alone = pool_chance(pool.plus("alone", NO_DICE - COMMANDING), wild, needed or 0) if helpers else None
        else:
            totals = distribution(pool, wild)
        reached = self._with_earlier(what, totals) if adds_up else totals
        chance = None if needed is None else reached.at_least(needed) * (team or adds_up or pool.dice > 0)
        return self._note(
            kind, what, station, pool, needed, chance, totals.mean, None, alone, by_team=team, adds_up=adds_up
        )

    def _with_earlier(self, what: str, totals: Distribution) -> Distribution:
        """The sum of a roll and those before it at the same work. None of them takes anything away."""
        work, gains = what.partition(", led by ")[0], np.bincount(np.maximum(totals.values, 0), totals.chances)
        gains[0] += 1 - gains.sum()
        so_far = self._added_up.get(work, Distribution.certain(0))
        self._added_up[work] = so_far + Distribution(0, gains.astype(np.float64, copy=False))
        return self._added_up[work]

    def _note(self, kind: RollKind, what: str, *rest: Any, **more: Any) -> str:
        is_ours = self._acting is self.ship
        what = what if is_ours else f"{self._acting.name}: {what}"
        (self.rolls if is_ours else self.allied).append(PlannedRoll(kind, self._task, what, *rest, **more))
        return what


def _fire_together(ship: Ship, other: Ship) -> bool:
    return any(
        order.ally == b.name for a, b in ((ship, other), (other, ship)) for order in a.budget.given["coordinate_fire"]
    )
