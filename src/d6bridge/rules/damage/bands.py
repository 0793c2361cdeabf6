"""Damage by bands: the Revised table (15.4), and how a small craft takes it."""

from abc import ABC, abstractmethod
from typing import Literal, get_args

from msgspec.structs import replace

from d6bridge.dice.code import NO_DICE, PIPS_PER_DIE, Code
from d6bridge.rules.crews.combined import Total
from d6bridge.rules.damage.model import CONTROLS_DEAD, Blow, DamageModel, Draw, Measure
from d6bridge.rules.damage.part_names import CONTROLS, DRIVE_ALIGNMENT, NAV_COMPUTER, system_of
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import Band, Beam, CraftDamage, Loss, Mishap, craft_loss_words
from d6bridge.rules.geometry import bearing, distance, moved
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

BANDS: tuple[Band, ...] = get_args(Band)
LIGHT, HEAVY, SEVERE, DESTROYED = 1, 2, 3, 4  # as counted in `damage["hull"]`
MOVES_TO_SLOW, MOVES_TO_STOP, MOVES_TO_DESTROY = 2, 4, 5
BURNT_OUT = 5  # on a further die, the weapons that a severe hit silences are destroyed

_LEAST_MARGINS = (0, 4, 9, 13, 16)  # of each band from `shields_blown` on
_SHARE_OF_SPACE = (1, 1, 1, 0.5, 0, 0)  # by Moves lost
_CONDITIONS = ("undamaged", "lightly damaged", "heavily damaged", "severely damaged", "destroyed")
_WOUNDS = {LIGHT: 1, HEAVY: 3, SEVERE: 6, DESTROYED: 12}
_FROZEN_TURNS = 2


def band_number(beaten_by: Total) -> Total:
    """The place in BANDS of a damage roll that beat the resisting roll by so much."""
    number = beaten_by * 0
    for least in _LEAST_MARGINS:
        number = number + (beaten_by >= least)
    return number


def worsened(level: int, hit: int) -> int:
    """What a light, heavy, severe or destroying `hit` (1 to 4) counts as, on a ship that is damaged to `level`."""
    return max(hit, level + 1) if level >= HEAVY else hit


def destroyed_guns(ship: Ship, battery: str) -> int:
    """Of a battery's silent guns, those that no repair in battle brings back."""
    whole, out_of_action = divmod(ship.damage.get(battery, 0), 2)
    return min(whole, ship.guns_destroyed.get(battery, 0)) if out_of_action else whole


class Bands(DamageModel):
    """The hull counts the worst band so far, and the engines count lost Moves.

    A battery loses two points for each silent gun, less one if any of those is only out of action.
    """

    fatal_parts = ("hull", "engines")

    def measure(self, blow: Blow) -> Measure:
        return band_number

    def capacity(self, unit: Unit, part: str) -> int:
        match system_of(part):
            case "hyperdrive":
                return int(bool(unit.sheet.hyperdrive_multiplier))
            case "engines":
                return MOVES_TO_DESTROY
            case "weapons":
                return 2 * unit.sheet.batteries[part].guns
        return super().capacity(unit, part)

    def _drive_parts(self, unit: Unit) -> tuple[str, ...]:
        return ("hyperdrive", NAV_COMPUTER, DRIVE_ALIGNMENT) if unit.sheet.hyperdrive_multiplier else ()

    def repairable(self, ship: Ship) -> list[str]:
        """The hull and destroyed guns have to wait for the refit."""
        batteries = ship.sheet.batteries
        parts = (part for part, lost in ship.damage.items() if part != "hull" and (part not in batteries or lost % 2))
        return [CONTROLS] * (ship.frozen_until >= CONTROLS_DEAD) + sorted(parts)

    def mend(self, ship: Ship, part: str, repairs: int) -> int:
        """Whole dice and whole batteries are lost, and come back likewise."""
        if part == CONTROLS:
            ship.frozen_until = 0
            return 1
        if part in ship.sheet.batteries:
            repairs = ship.damage[part] - 2 * destroyed_guns(ship, part)
        elif system_of(part) in ("shields", "thrusters"):
            repairs *= PIPS_PER_DIE
        return super().mend(ship, part, repairs)

    def working_guns(self, unit: Unit, battery: Battery) -> int:
        return max(0, battery.guns - (unit.damage.get(battery.name, 0) + 1) // 2)

    def speed(self, unit: Unit, power: int) -> float:
        share = _SHARE_OF_SPACE[unit.damage.get("engines", 0)]
        return max(0, (unit.sheet.space or 0) * share + power) if share else 0

    def can_sprint(self, unit: Unit) -> bool:
        return unit.damage.get("engines", 0) < MOVES_TO_SLOW

    def engines_to_stop(self, unit: Unit) -> int:
        return MOVES_TO_STOP

    def is_stalled(self, unit: Unit) -> bool:
        return isinstance(unit, Ship) and unit.frozen_until >= CONTROLS_DEAD

    def condition(self, unit: Unit) -> str:
        return _CONDITIONS[unit.damage.get("hull", 0)]

    def loss_words(self, unit: Unit, part: str) -> str:
        return craft_loss_words(Loss(part, unit.damage[part])) or part


class Hit(ABC):
    """One hit on a ship that counts bands, and the tables that say what it breaks."""

    def __init__(self, model: Bands, battle: Battle, blow: Blow, draw: Draw) -> None:
        assert isinstance(blow.target, Ship)
        self.model, self.battle, self.blow, self.ship, self.draw = model, battle, blow, blow.target, draw
        self.losses: list[Loss] = []
        self.mishap: Mishap | None = None
        self.turns = 0

    @abstractmethod
    def ionize(self, times: int, *, dead: bool = False) -> None: ...

    @abstractmethod
    def blow_shields(self, dice: int) -> None: ...

    def guns_in_light_hit(self, battery: Battery) -> int:
        return 1

    def land(self, band: int) -> CraftDamage:
        """Of a gun, an ion gun or a collision, by its place in BANDS."""
        if not band:
            return self.told("no_damage")
        if self.blow.kind == "ion":
            self.ionize(band, dead=band == len(BANDS) - 1)
            return self.told("ionized")
        if band == 1:
            self.blow_shields(1)
            return self.told("shields_blown")
        earned = min(DESTROYED, worsened(self.ship.damage.get("hull", 0), band - 1))
        level = min(earned, self.model.most_hull_lost(self.ship, self.battle.turn))
        if level == SEVERE:
            level = self._severe()
        elif level < SEVERE:
            self._light_or_heavy(level)
        self._reach(level)
        level = DESTROYED if self.ship.hull_left <= 0 else level
        return replace(self.told(BANDS[1 + level]), held_back=level < earned)

    def told(self, band: Literal[Band, "ionized", "held", "aimed"]) -> CraftDamage:
        return CraftDamage(band, tuple(self.losses), self.mishap, self.turns)

    def _reach(self, level: int) -> None:
        self.model.change(self.ship, "hull", max(0, level - self.ship.damage.get("hull", 0)))

    def _light_or_heavy(self, level: int) -> None:
        """The two tables differ by their size: a heavy hit takes two dice or Moves, or a whole battery."""
        match self._d6():
            case 1 if self._maneuver_pips() > 0:
                self._lose("thrusters", Code(level).in_pips)
            case 1 | 6:
                self._lose_moves(level)
            case 2:
                self._break_guns(level, destroyed=level == LIGHT)
            case 3:
                self._break_guns(level, destroyed=level == HEAVY)
            case 4:
                self._lose(NAV_COMPUTER if level == LIGHT else DRIVE_ALIGNMENT, 1)
            case 5:
                self.blow_shields(level)

    def _severe(self) -> int:
        match self._d6():
            case 1:
                self._lose("engines", max(0, MOVES_TO_STOP - self.ship.damage.get("engines", 0)))
            case 2:
                self._doom("generator")
            case 3:
                self._lose("hyperdrive", 1)
            case 4:
                destroyed = self._d6() >= BURNT_OUT
                for battery in self.ship.sheet.batteries.values():
                    self._silence(battery, battery.guns, destroyed=destroyed)
            case 5:
                self._doom("breaking up")
            case _:
                return DESTROYED
        return SEVERE

    def _d6(self) -> int:
        return 1 + self.draw(6)

    def _maneuver_pips(self) -> int:
        return self.model.capacity(self.ship, "thrusters") - self.ship.damage.get("thrusters", 0)

    def _lose(self, part: str, points: int) -> None:
        if part == "engines" and not self.ship.sheet.space:  # or a station could be destroyed by losing Moves
            return
        if lost := self.model.change(self.ship, part, points):
            self.losses.append(Loss(part, lost))

    def _lose_moves(self, moves: int) -> None:
        self._lose("engines", moves)
        if self.ship.damage.get("engines", 0) >= MOVES_TO_DESTROY:
            self._reach(DESTROYED)

    def _add_ion(self, points: int) -> None:
        self.ship.ion = (self.ship.ion[0], self.ship.ion[1] + points)
        self.losses.append(Loss("ion", points))

    def _break_guns(self, level: int, *, destroyed: bool) -> None:
        ship = self.ship
        working = [battery for battery in ship.sheet.batteries.values() if self.model.working_guns(ship, battery)]
        if working:
            battery = working[self.draw(len(working))]
            guns = self.guns_in_light_hit(battery) if level == LIGHT else battery.guns
            self._silence(battery, guns, destroyed=destroyed)

    def _silence(self, battery: Battery, guns: int, *, destroyed: bool) -> None:
        ship, name = self.ship, battery.name
        silent = min(battery.guns, battery.guns - self.model.working_guns(ship, battery) + guns)
        gone = min(silent, destroyed_guns(ship, name) + guns * destroyed)
        ship.guns_destroyed = ship.guns_destroyed | {name: gone}
        self._lose(name, 2 * silent - (silent > gone) - ship.damage.get(name, 0))

    def _doom(self, cause: Literal["generator", "breaking up"]) -> None:
        self.mishap, self.turns = cause, self._d6()
        self.ship.doom = (cause, self.battle.turn + self.turns)


class CraftBands(Bands):
    """A small craft has one pool of shields, and ion fire weakens its machinery."""

    in_plain_sight = True
    has_systems = False
    shares_shields = True

    def strike(self, battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
        hit, band = _CraftHit(self, battle, blow, draw), band_number(beaten_by)
        if blow.kind == "tractor":
            return hit.hold() if band else Beam(False)
        done = hit.land(band)
        return replace(done, wounds=_WOUNDS.get(BANDS.index(done.band) - 1, 0)) if done.band in BANDS else done

    def parts(self, unit: Unit) -> list[str]:
        shields = ["shields"] * bool(unit.sheet.shield_points)
        return ["hull", *shields, "engines", "thrusters", *unit.sheet.batteries, *self._drive_parts(unit)]

    def shield_code(self, unit: Unit, arc: Arc, stripped: int, power: int) -> Code:
        """The pool is dealt out a pip at a time to the arcs that were picked, and one may be picked twice (15.3)."""
        assert isinstance(unit, Ship)
        if arc not in unit.braced or unit.frozen_until:
            return NO_DICE
        pips = self.ionized(unit, Code.rating(unit.sheet.shield_points - unit.damage.get("shields", 0))).in_pips
        each, over = divmod(pips, len(unit.braced))
        return Code.rating(each * unit.braced.count(arc) + unit.braced[:over].count(arc))

    def ion_penalty(self, unit: Unit) -> int:
        return sum(unit.ion)

    def ionized(self, unit: Unit, rating: Code) -> Code:
        return Code.rating(rating.in_pips - Code(sum(unit.ion)).in_pips) if any(unit.ion) else rating


class _CraftHit(Hit):
    def blow_shields(self, dice: int) -> None:
        if self.ship.damage.get("shields", 0) < self.ship.sheet.shield_points:
            self._lose("shields", Code(dice).in_pips)
        else:
            self.ionize(dice)

    def ionize(self, times: int, *, dead: bool = False) -> None:
        craft, battle = self.ship, self.battle
        self._add_ion(times)
        if dead or sum(craft.ion) >= Code.rating(self._maneuver_pips()).dice:
            has_yet_to_act = battle.phase == "resolve" and craft.name in battle.waiting
            until = CONTROLS_DEAD if dead else battle.turn + _FROZEN_TURNS - has_yet_to_act
            craft.frozen_until, craft.evasion = max(craft.frozen_until, until), 0
            self.mishap = "controls dead" if dead else "frozen"

    def hold(self) -> CraftDamage:
        self.ship.hold()
        self.ship.held_by = self.blow.attacker.name if self.blow.attacker else None
        return self.told("held")

    def drag(self, units: int) -> CraftDamage:
        craft, towards = self.ship, self.blow.attacker or self.ship
        craft.x, craft.y, _ = moved(craft, bearing(craft, towards), min(units, distance(craft, towards)))
        self._lose_moves(min(units, MOVES_TO_STOP - craft.damage.get("engines", 0)))
        return self.told("held")


def dragged(battle: Battle, craft: Ship, holder: Unit, band: int) -> CraftDamage:
    """What a struggle that is lost by so many bands costs a craft. It never takes the fifth Move."""
    return _CraftHit(
        CraftBands(), battle, Blow(craft, "front", "tractor", holder.sheet.scale, None, holder), lambda _: 0
    ).drag(band - 1)
