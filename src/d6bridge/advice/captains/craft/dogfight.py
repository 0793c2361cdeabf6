"""A small craft's view of the fight: what each of its guns could do, and what could be done to it."""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.advice.captains.craft.harm import NOT_LETHAL, Judge, PlannedShot
from d6bridge.advice.captains.helm import moves_first, where_in_our_slot
from d6bridge.advice.captains.intent import Intent
from d6bridge.advice.captains.prizes import weak_spot
from d6bridge.advice.captains.rough import average
from d6bridge.dice.code import Code
from d6bridge.dice.pool import EASY
from d6bridge.rules.crews.cockpit import Mount
from d6bridge.rules.damage.condition import maneuverability, speed_of
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.fire.evasion import can_evade, piloting_pool
from d6bridge.rules.fire.volley import (
    RANGE_DIFFICULTY,
    Volley,
    build_volley,
    range_difficulty,
    resist_pool,
    shot_difficulty,
    shots_ready,
)
from d6bridge.rules.fire.weak_points import left_to_find
from d6bridge.rules.geometry import Pose, arc_towards, distance
from d6bridge.rules.orders import NO_PLAN
from d6bridge.rules.pools.craft_actions import guns_at
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.space.paths import SPRINT, TURN_DIFFICULTY
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import System
from d6bridge.rules.units import Ship, Unit

FOES_WEIGHED = 4
BUSY = 2  # the dice that a pilot who also shoots has lost, at a guess
WELL_RUN = 2  # the dice that a bridge's gunners gain by being commanded and boosted
BROADSIDE = 2  # the batteries that it fires at once
USUAL_SHOTS = 2
ELSEWHERE = 0.2  # the chance that a foe fires on us though it seems to have other prey
FEEBLE = 0.15  # of a small craft destroyed, for one shot
FAIR_SHARE = 3  # a ship is worth as many small craft as it has times this many Hull Points


class Threat(NamedTuple):
    foe: Unit
    shot: PlannedShot  # as if we did not evade
    weight: float


class Dogfight:
    """`ship` has no plan, so its pools are those of people who do one thing only."""

    def __init__(self, known: Battle, ship: Ship, intent: Intent, judge: Judge) -> None:
        self.known, self.intent, self.judge = known, intent, judge
        self.ship = replace(ship, plan=NO_PLAN)
        enemies = sorted(known.enemies(ship), key=lambda enemy: round(distance(ship, enemy), 3))
        self.foes = [foe for place, foe in enumerate(enemies) if place < FOES_WEIGHED or foe.name == intent.target]
        self.places = {foe.name: where_in_our_slot(known, ship, foe) for foe in self.foes}
        self.evading = piloting_pool(known, self.ship, "evasion").code
        self.steering = piloting_pool(known, self.ship, "maneuver").code
        self.has_turret = any(len(battery.arcs) > 1 for battery in ship.sheet.batteries.values())
        # One that is too clumsy to come about does better to stand and shoot.
        self.is_fighter = not self.has_turret and average(self.steering) >= TURN_DIFFICULTY[180]
        self._shots: dict[tuple[Mount, str, Arc, int], PlannedShot] = {}

    def shot(self, mount: Mount, foe: Unit, at: Pose | None) -> PlannedShot | None:
        """A mount's shot from a place, if it has one; or from no place, the shot that it could have at best."""
        ship, there = self.ship, self.places[foe.name]
        battery = ship.sheet.batteries[mount.battery]
        if not guns_at(ship, mount) or not shots_ready(self.known, ship, battery):
            return None
        system = self.system_to_hit(battery, foe)
        if foe.name in self.intent.spared and battery.weapon.kind == "gun" and not system:
            return None
        difficulty = shot_difficulty(self.known, battery.weapon, at, there) if at else RANGE_DIFFICULTY["short"]
        if difficulty is None or (at and arc_towards(at, there) not in battery.arcs):
            return None
        struck = arc_towards(there, at or ship)
        laid_for = difficulty if self.known.effects else 0  # only an effect makes the pools differ with the range
        if (best := self._shots.get(key := (mount, foe.name, struck, laid_for))) is None:
            guns, shielded = guns_at(ship, mount), self.as_shielded(foe)
            volley = build_volley(
                self.known, ship, battery, guns, shielded, struck, laid_for, 1, system, None, mount.seat
            )
            best = self._shots[key] = self._exposure(volley, _usual_evasion(foe))
        return best._replace(difficulty=difficulty)

    def as_shielded(self, foe: Unit) -> Unit:
        """A small craft that acts first will have turned its shields to where we are now."""
        if isinstance(foe, Ship) and foe.cockpit and foe.declared and foe.sheet.shield_points:
            return replace(foe, braced=(arc_towards(self.places[foe.name], self.ship),))
        return foe

    def system_to_hit(self, battery: Battery, foe: Unit) -> System | None:
        spared = foe.name in self.intent.spared and isinstance(foe, Ship) and battery.weapon.kind == "gun"
        return weak_spot(self.known, self.ship, foe) if spared and isinstance(foe, Ship) else None

    def worth(self, mount: Mount, foe: Unit, shot: PlannedShot) -> float:
        """In small craft destroyed."""
        weapon = self.ship.sheet.batteries[mount.battery].weapon
        gentle = weapon.kind != "gun" and foe.name not in self.intent.spared
        return self.judge(shot) * (NOT_LETHAL if gentle else 1) / (FAIR_SHARE if shot.target == "ship" else 1)

    def needs_weak_point(self, foe: Unit) -> bool:
        """Whether even the craft's best shot at a foe could do little."""
        assert self.ship.cockpit
        if not self.known.settings.has("weak_points"):
            return False
        if foe.name in self.ship.locks and not left_to_find(self.known, self.ship, foe):
            return False
        shots = ((mount, self.shot(mount, foe, None)) for mount in self.ship.cockpit.mounts)
        return max((self.worth(mount, foe, shot) for mount, shot in shots if shot), default=FEEBLE) < FEEBLE

    def threats(self, at: Pose) -> list[Threat]:
        """The shots that would be fired at a craft that flies to a place, by foes that close in as fast as they can."""
        threats = []
        for foe, shots, weight in self._gunners:
            if moves_first(self.known, foe, self.ship):
                gap = distance(self.ship, self.places[foe.name])
            else:
                gap = distance(at, foe) - SPRINT * speed_of(foe)
            in_range = [
                Threat(foe, shot._replace(difficulty=difficulty), weight)
                for battery, shot in shots
                if (difficulty := range_difficulty(battery.weapon, gap)) is not None
            ]
            threats += in_range[: BROADSIDE if _has_bridge(foe) else 1]
        return threats

    @cached_property
    def _gunners(self) -> list[tuple[Unit, list[tuple[Battery, PlannedShot]], float]]:
        """Each foe's weapons, most dangerous first, and how many shots of one to expect."""
        known, ship, gunners = self.known, self.ship, []
        for foe in self.foes:
            shots, lost = [], -WELL_RUN if _has_bridge(foe) else _flies_alone(foe)
            for battery in foe.sheet.batteries.values():
                if (guns := working_guns(foe, battery)) and shots_ready(known, foe, battery):
                    volley = build_volley(known, _at_rest(foe), battery, guns, ship, arc_towards(ship, foe), EASY, 1)
                    shots.append((battery, self._exposure(volley, None).paying(lost)))
            if shots:
                shots.sort(key=lambda entry: -self.judge(entry[1]))
                prey = foe.plan.target if isinstance(foe, Ship) and foe.declared else None
                mine = (
                    prey == ship.name
                    if prey
                    else all(distance(foe, ship) <= distance(foe, f) + 1 for f in known.friends(ship))
                )
                gunners.append((foe, shots, USUAL_SHOTS * (1 if mine else ELSEWHERE)))
        return gunners

    def _exposure(self, volley: Volley, evasion: Code | None) -> PlannedShot:
        target, settings = volley.target, self.known.settings
        return PlannedShot(
            volley.attack.code - Code(0, volley.for_speed),
            volley.difficulty,
            evasion,
            False,
            volley.dodge,
            volley.damage.code,
            resist_pool(self.known, volley).code,
            "craft" if target.by_bands else "ship" if isinstance(target, Ship) else "squadron",
            settings.wild,
            settings.margin_damage,
        )


def _at_rest(foe: Unit) -> Unit:
    return replace(foe, plan=NO_PLAN) if isinstance(foe, Ship) and foe.declared else foe


def _has_bridge(unit: Unit) -> bool:
    return isinstance(unit, Ship) and not unit.cockpit


def _flies_alone(unit: Unit) -> bool:
    cockpit = unit.cockpit
    return cockpit is not None and any(cockpit.person(m.seat) == cockpit.person("pilot") for m in cockpit.mounts)


def _usual_evasion(foe: Unit) -> Code | None:
    if not can_evade(foe):
        return None
    price = BUSY if _flies_alone(foe) else 1 if foe.cockpit else 0
    return foe.sheet.crew.skill("piloting") + maneuverability(foe) - Code(price)
