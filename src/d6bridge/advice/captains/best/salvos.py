"""What one unit's guns would do to another, in the target's Hull Points.

The mean damage behind this is exact. What a point of shields or of ion fire counts for is judgement.
"""

from bisect import bisect_left
from copy import copy

from msgspec.structs import replace

from d6bridge.advice.captains.estimates import Dodging, Estimate, dodging
from d6bridge.advice.captains.rough import is_too_light
from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.rules.damage.blow import resistance
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.model import ION_TO_STALL, Blow
from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.fire.volley import LOCK, build_volley, resist_pool, shot_difficulty
from d6bridge.rules.fire.weak_points import opened, scanned
from d6bridge.rules.geometry import Placed, arc_towards, distance
from d6bridge.rules.pools.modifiers import gained_by_lock
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.space.terrain import cover, in_sight
from d6bridge.rules.squadrons.missions import best_weapons
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Squadron, Unit

SHIELD_POINT = 0.6  # against a Hull Point
ION_POINT = 1.0
TRACTOR_HOLD = 0.2
OVERKILL = 0.25  # means past what destroys the target still count a little, since they make the kill surer


class Salvo:
    """All that one unit can fire at one arc of another."""

    __slots__ = ("_hoped", "_nominal", "arc", "estimates", "hull", "shields", "step")

    def __init__(self, target: Unit, turn: int, arc: Arc, estimates: list[Estimate]) -> None:
        self.arc = arc
        self.estimates = estimates
        self.shields = shield_points(target, arc)
        model = model_of(target)
        self.step = model.step_worth(target)
        self.hull = self.step * (model.most_hull_lost(target, turn) - target.damage.get("hull", 0))
        self._nominal: float | None = None
        self._hoped: float | None = None

    def on(self, arc: Arc) -> "Salvo":
        """The same fire at another arc that is shielded alike, with what has been worked out so far."""
        twin = copy(self)
        twin.arc = arc
        return twin

    @property
    def nominal(self) -> float:
        if self._nominal is None:
            self._nominal = self.hurt()
        return self._nominal

    @property
    def hoped(self) -> float:
        """With the help that a bridge usually finds for its guns: a boost, and a die of power."""
        if self._hoped is None:
            self._hoped = self.hurt(ONE_DIE, force=1)
        return self._hoped

    def hurt(
        self,
        aim: Code = NO_DICE,
        armour: int = 0,
        evasion: Dodging | None = None,
        powered: Battery | None = None,
        force: int = 0,
        without: Battery | None = None,
        plus: float = 0,
    ) -> float:
        """The harm done, if perhaps one battery is taken away. `force` is for all of them, or the `powered` one."""
        points, ion, hold = plus, 0.0, 0.0
        for estimate in self.estimates:
            battery = estimate.volley.battery
            if battery is without:
                continue
            extra = force if powered is None or battery is powered else 0
            if (kind := battery.weapon.kind) == "gun":
                points += estimate.best(aim, extra, armour, evasion)[0]
            elif kind == "ion":
                ion += estimate.best(aim, extra, 0, evasion)[0]
            else:
                hold += estimate.best(aim, extra, 0, evasion)[0]
        points *= self.step
        harm = ION_POINT * min(ion, ION_TO_STALL) + TRACTOR_HOLD * min(hold, 1) if ion or hold else 0.0
        if (on_hull := points - self.shields) <= 0:
            return harm + SHIELD_POINT * points
        return harm + SHIELD_POINT * self.shields + min(on_hull, self.hull + OVERKILL * (on_hull - self.hull))


class LineOfFire:
    """One unit's fire at another, from wherever the two might be. Each battery's pools are worked out once."""

    def __init__(
        self, battle: Battle, attacker: Unit, target: Unit, evasion: Dodging | None = None, force: int = 0
    ) -> None:
        self._battle, self.attacker, self._target = battle, attacker, target
        self.evasion = evasion or dodging(battle, target)
        self._limits = sorted({limit for weapon in attacker.sheet.weapon for limit in weapon.ranges})
        self._loaded = best_weapons(battle, attacker) if isinstance(attacker, Squadron) else None
        # A lock comes and goes, so half of the weak points are counted on.
        self.weak_points = scanned(battle, attacker, target) if isinstance(attacker, Ship) else 0
        self.lock_aim = LOCK + gained_by_lock(battle, attacker, "to_hit")
        self.lock_force = gained_by_lock(battle, attacker, "damage").dice
        self.counted_on = self.weak_points // 2 + force
        # Flak is not worth weighing against a hull, if the ship has anything heavier.
        batteries = attacker.sheet.batteries.values()
        light = [
            battery for battery in batteries if is_too_light(battery, target, self.weak_points + opened(battle, target))
        ]
        self.wasted = light if len(light) < len(batteries) or self._loaded is not None else []
        self._laid: dict[tuple[Battery, int], Estimate | None] = {}
        self._salvos: dict[object, Salvo] = {}
        self._by_arc: dict[Arc, tuple[int, int, int]] = {}

    def salvo(self, at: Placed, there: Placed, arc: Arc | None = None) -> Salvo:
        """With the guns that bear, or those of `arc`."""
        gap, struck = round(distance(at, there), 6), arc_towards(there, at)
        terrain = self._battle.terrain
        guns: Arc = "front" if self._loaded is not None else arc or arc_towards(at, there)
        sighting = (
            guns,
            bisect_left(self._limits, gap),
            terrain and (in_sight(terrain, at, there), cover(terrain, there)),
        )
        if salvo := self._salvos.get((sighting, struck)):
            return salvo
        # Arcs that are shielded alike suffer alike.
        if twin := self._salvos.get(alike := (sighting, self._defences(struck))):
            salvo = twin.on(struck)
        else:
            estimates = [
                estimate
                for battery in (self.attacker.sheet.bearing[guns] if self._loaded is None else self._loaded)
                if (difficulty := shot_difficulty(self._battle, battery.weapon, at, there))
                and (estimate := self.estimate(battery, struck, difficulty))
            ]
            salvo = self._salvos[alike] = Salvo(
                self._target, self._battle.turn, struck, estimates if self._loaded is None else estimates[:1]
            )
        self._salvos[sighting, struck] = salvo
        return salvo

    def _defences(self, arc: Arc) -> tuple[int, int, int]:
        if (defences := self._by_arc.get(arc)) is None:
            pool = resistance(self._battle, Blow(self._target, arc, "gun", self._target.sheet.scale))
            defences = self._by_arc[arc] = (pool.dice, pool.pips, shield_points(self._target, arc))
        return defences

    def estimate(self, battery: Battery, struck: Arc, difficulty: int) -> Estimate | None:
        key = battery, difficulty if self._battle.effects else 0  # only an effect makes the pools differ with the range
        if key not in self._laid:
            self._laid[key] = None if battery in self.wasted else self._lay(battery, struck, difficulty)
        if (laid := self._laid[key]) is None:
            return None
        volley = replace(laid.volley, arc=struck, difficulty=difficulty)
        return replace(
            laid, volley=volley, resist=laid.resist if struck == laid.volley.arc else resist_pool(self._battle, volley)
        )

    def _lay(self, battery: Battery, struck: Arc, difficulty: int) -> Estimate | None:
        if not (guns := working_guns(self.attacker, battery)):
            return None
        volley = build_volley(self._battle, self.attacker, battery, guns, self._target, struck, difficulty, 1)
        if self.counted_on:
            volley.damage = volley.damage.plus("counted on", Code(self.counted_on))
        estimate = Estimate.of(self._battle, volley, self.evasion)
        if self._loaded is not None:
            estimate.most_shots = min(1, estimate.most_shots)
        return estimate if estimate.most_shots else None
