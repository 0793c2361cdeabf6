"""Damage by bands, for small craft (section 15)."""

from typing import Literal, get_args

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.rules.crews.combined import Total
from d6bridge.rules.damage.blow import Blow, Draw
from d6bridge.rules.damage.condition import CONTROLS_DEAD
from d6bridge.rules.damage.parts import (
    DRIVE_ALIGNMENT,
    MOVES_TO_DESTROY,
    MOVES_TO_STOP,
    NAV_COMPUTER,
    capacity,
    change_damage,
    destroyed_guns,
    working_guns,
)
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import Band, Beam, CraftDamage, Loss, Mishap
from d6bridge.rules.geometry import bearing, distance, moved
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

BANDS: tuple[Band, ...] = get_args(Band)
_LEAST_MARGINS = (0, 4, 9, 13, 16)  # of each band from `shields_blown` on


_LIGHT, _HEAVY, _SEVERE, _DESTROYED = 1, 2, 3, 4  # as counted in `damage["hull"]`
_WOUNDS = {_LIGHT: 1, _HEAVY: 3, _SEVERE: 6, _DESTROYED: 12}
_FROZEN_TURNS = 2


def band_number(beaten_by: Total) -> Total:
    """The place in BANDS of a damage roll that beat the resisting roll by so much."""
    number = beaten_by * 0
    for least in _LEAST_MARGINS:
        number = number + (beaten_by >= least)
    return number


def worsened(level: int, hit: int) -> int:
    """What a light, heavy, severe or destroying `hit` (1 to 4) counts as, on a craft that is damaged to `level`."""
    return max(hit, level + 1) if level >= _HEAVY else hit


def strike(battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
    """Apply a hit whose damage roll beat the resisting roll by so much, and say what it did."""
    craft, band = blow.target, band_number(beaten_by)
    assert isinstance(craft, Ship)
    if not band:
        return Beam(False) if blow.kind == "tractor" else CraftDamage("no_damage")
    hit = _Hit(battle, craft, draw)
    if blow.kind == "tractor":
        hit.drag(blow.attacker or craft, band - 1)
        return hit.told("held")
    if blow.kind == "ion":
        hit.ionize(band, dead=band == len(BANDS) - 1)
        return hit.told("ionized")
    if band == 1:
        hit.blow_shields(1)
        return hit.told("shields_blown")
    level = worsened(craft.damage.get("hull", 0), band - 1)
    if level == _SEVERE:
        level = hit.severe()
    elif level < _SEVERE:
        hit.light_or_heavy(level, blow.arc)
    hit.reach(level)
    level = _DESTROYED if craft.hull_left <= 0 else level
    return replace(hit.told(BANDS[level + 1]), wounds=_WOUNDS[level])


class _Hit:
    """One hit on a small craft, and the tables that say what it breaks (15.4)."""

    def __init__(self, battle: Battle, craft: Ship, draw: Draw) -> None:
        self.battle, self.craft, self.draw = battle, craft, draw
        self.losses: list[Loss] = []
        self.mishap: Mishap | None = None
        self.turns = 0

    def told(self, band: Literal[Band, "ionized", "held"]) -> CraftDamage:
        return CraftDamage(band, tuple(self.losses), self.mishap, self.turns)

    def reach(self, level: int) -> None:
        change_damage(self.craft, "hull", max(0, level - self.craft.damage.get("hull", 0)))

    def light_or_heavy(self, level: int, arc: Arc) -> None:
        """The two tables differ by their size: a heavy hit takes two dice or Moves, or a whole battery."""
        match self._d6():
            case 1 if self._maneuver_pips() > 0:
                self._lose("thrusters", Code(level).in_pips)
            case 1 | 6:
                self._lose_moves(level)
            case 2:
                self._break_guns(level, arc, destroyed=level == _LIGHT)
            case 3:
                self._break_guns(level, arc, destroyed=level == _HEAVY)
            case 4:
                self._lose(NAV_COMPUTER if level == _LIGHT else DRIVE_ALIGNMENT, 1)
            case 5:
                self.blow_shields(level)

    def severe(self) -> int:
        craft = self.craft
        match self._d6():
            case 1:
                self._lose("engines", max(0, MOVES_TO_STOP - craft.damage.get("engines", 0)))
            case 2:
                self._doom("generator")
            case 3:
                self._lose("hyperdrive", 1)
            case 4:
                for battery in craft.sheet.batteries.values():
                    self._silence(battery, battery.guns, destroyed=False)
            case 5:
                self._doom("breaking up")
            case _:
                return _DESTROYED
        return _SEVERE

    def blow_shields(self, dice: int) -> None:
        if self.craft.damage.get("shields", 0) < self.craft.sheet.shield_points:
            self._lose("shields", Code(dice).in_pips)
        else:
            self.ionize(dice)

    def ionize(self, times: int, *, dead: bool = False) -> None:
        craft = self.craft
        craft.ion = (craft.ion[0], craft.ion[1] + times)
        self.losses.append(Loss("ion", times))
        if dead or sum(craft.ion) >= Code.rating(self._maneuver_pips()).dice:
            battle = self.battle
            has_yet_to_act = battle.phase == "resolve" and craft.name in battle.waiting
            until = CONTROLS_DEAD if dead else battle.turn + _FROZEN_TURNS - has_yet_to_act
            craft.frozen_until, craft.evasion = max(craft.frozen_until, until), 0
            self.mishap = "controls dead" if dead else "frozen"

    def drag(self, towards: Unit, units: int) -> None:
        craft = self.craft
        craft.hold()
        craft.x, craft.y, _ = moved(craft, bearing(craft, towards), min(units, distance(craft, towards)))
        self._lose_moves(units)

    def _d6(self) -> int:
        return 1 + self.draw(6)

    def _maneuver_pips(self) -> int:
        return capacity(self.craft, "thrusters") - self.craft.damage.get("thrusters", 0)

    def _lose(self, part: str, points: int) -> None:
        if lost := change_damage(self.craft, part, points):
            self.losses.append(Loss(part, lost))

    def _lose_moves(self, moves: int) -> None:
        self._lose("engines", moves)
        if self.craft.damage.get("engines", 0) >= MOVES_TO_DESTROY:
            self.reach(_DESTROYED)

    def _break_guns(self, level: int, arc: Arc, *, destroyed: bool) -> None:
        craft = self.craft
        working = [battery for battery in craft.sheet.batteries.values() if working_guns(craft, battery)]
        if level == _HEAVY:
            working = [battery for battery in working if arc in battery.arcs] or working
        if working:
            battery = working[self.draw(len(working))]
            self._silence(battery, 1 if level == _LIGHT else battery.guns, destroyed=destroyed)

    def _silence(self, battery: Battery, guns: int, *, destroyed: bool) -> None:
        craft, name = self.craft, battery.name
        silent = min(battery.guns, battery.guns - working_guns(craft, battery) + guns)
        gone = min(silent, destroyed_guns(craft, name) + guns * destroyed)
        craft.guns_destroyed = craft.guns_destroyed | {name: gone}
        self._lose(name, 2 * silent - (silent > gone) - craft.damage.get(name, 0))

    def _doom(self, cause: Literal["generator", "breaking up"]) -> None:
        self.mishap, self.turns = cause, self._d6()
        self.craft.doom = (cause, self.battle.turn + self.turns)
