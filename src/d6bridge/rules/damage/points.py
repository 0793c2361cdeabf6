"""Damage by points, for capital ships (5.4, 5.5, 5.9) and squadrons (7.1)."""

from math import ceil

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.rules.crews.combined import Total
from d6bridge.rules.damage.bands import band_number
from d6bridge.rules.damage.model import Blow, DamageModel, Draw, Measure, holds, seize, tenth_of
from d6bridge.rules.damage.part_names import MACHINERY, SHIELD, system_of
from d6bridge.rules.damage.relief import hit_bridge
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import NO_DAMAGE, Damage, Loss
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.units import POINTS_PER_FIGHTER, Ship, Squadron, Unit

DAMAGE_PER_POINT = 5
HYPERDRIVE_POINTS = 3  # though the first stops it


def damage_points(beaten_by: Total) -> Total:
    return beaten_by // DAMAGE_PER_POINT * (beaten_by > 0)


def singled_out_points(beaten_by: Total) -> Total:
    """What a small craft's hit does to one fighter of a squadron: a point for a light hit, two for a heavy (15.5)."""
    bands = band_number(beaten_by)
    return bands - (bands > 0) - (bands > POINTS_PER_FIGHTER + 1)


class ShipPoints(DamageModel):
    """Each part has points to lose, and so has each arc's shields."""

    def measure(self, blow: Blow) -> Measure:
        return holds if blow.kind == "tractor" else damage_points

    def strike(self, battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
        target = blow.target
        if blow.kind == "tractor":
            return seize(target, beaten_by)
        if not (points := self.measure(blow)(beaten_by)):
            return NO_DAMAGE
        if blow.kind == "ion":
            target.ion = (target.ion[0], target.ion[1] + points)
            return Damage((Loss("ion", points),))
        return self._lose(battle, blow, points, draw)

    def _lose(self, battle: Battle, blow: Blow, points: int, draw: Draw) -> Damage:
        ship = blow.target
        assert isinstance(ship, Ship)
        if blow.kind == "impact" or not self.shield_points(ship, blow.arc):
            return self._wreck(battle, blow, ship, points, draw)
        stripped = self.strip_shield(ship, blow.arc, points)
        done = Damage((Loss(SHIELD[blow.arc], stripped),))
        return done + self._wreck(battle, blow, ship, points - stripped, draw) if points > stripped else done

    def _wreck(self, battle: Battle, blow: Blow, ship: Ship, points: int, draw: Draw) -> Damage:
        """Points that have passed the shields."""
        match blow.system:
            case None:
                return Damage((Loss("hull", self.change(ship, "hull", points), ship.hull_left),))
            case "bridge":
                return Damage(disabled=hit_bridge(battle, ship, points, draw))
            case "weapons":
                before = self._gun_count(ship)
                for _ in range(points):
                    if battery := self.strongest_battery(ship, blow.arc):
                        self.change(ship, battery.name, 1)
                return Damage((Loss("guns", before - self._gun_count(ship)),))
        return Damage((Loss(blow.system, self.change(ship, blow.system, points)),))

    def _gun_count(self, ship: Ship) -> int:
        return sum(self.working_guns(ship, battery) for battery in ship.sheet.batteries.values())

    def parts(self, unit: Unit) -> list[str]:
        sheet = unit.sheet
        shields = SHIELD.values() if sheet.shield_points else ()
        return ["hull", *shields, *MACHINERY, *sheet.batteries, *["hyperdrive"] * bool(sheet.hyperdrive_multiplier)]

    def capacity(self, unit: Unit, part: str) -> int:
        sheet = unit.sheet
        match system_of(part):
            case "hyperdrive":
                return HYPERDRIVE_POINTS * bool(sheet.hyperdrive_multiplier)
            case "engines":
                return ceil(sheet.space or 0)
            case "weapons":
                battery = sheet.batteries[part]
                return ceil(battery.guns / tenth_of(battery))
        return super().capacity(unit, part)

    def working_guns(self, unit: Unit, battery: Battery) -> int:
        hits = unit.damage.get(battery.name)
        return max(0, battery.guns - hits * tenth_of(battery)) if hits else battery.guns

    def speed(self, unit: Unit, power: int) -> float:
        return max(0, (unit.sheet.space or 0) - unit.damage.get("engines", 0) + power)

    def shield_points(self, unit: Unit, arc: Arc) -> int:
        assert isinstance(unit, Ship)
        return 0 if arc in unit.down else unit.sheet.shield_points - unit.damage.get(SHIELD[arc], 0)

    def condition(self, unit: Unit) -> str:
        return f"hull {unit.hull_left}/{unit.hull_points}"

    def loss_words(self, unit: Unit, part: str) -> str:
        return f"{part} -{unit.damage[part]}"


class SquadronPoints(ShipPoints):
    """It has only a hull, of three points for each fighter, and its shields never wear."""

    in_plain_sight = True
    has_systems = False

    def measure(self, blow: Blow) -> Measure:
        singled_out = blow.kind != "tractor" and blow.attacker and blow.attacker.mounts
        return singled_out_points if singled_out else super().measure(blow)

    def _lose(self, battle: Battle, blow: Blow, points: int, draw: Draw) -> Damage:
        squadron = blow.target
        assert isinstance(squadron, Squadron)
        before = squadron.fighters
        self.change(squadron, "hull", points)
        lost = before - squadron.fighters
        return Damage((Loss("fighters", lost, squadron.fighters),)) if lost else Damage(dented=True)

    def parts(self, unit: Unit) -> list[str]:
        return ["hull"]

    def working_guns(self, unit: Unit, battery: Battery) -> int:
        assert isinstance(unit, Squadron)
        return unit.fighters

    def shield_points(self, unit: Unit, arc: Arc) -> int:
        return 0

    def shield_code(self, unit: Unit, arc: Arc, stripped: int, power: int) -> Code:
        return unit.sheet.shields or NO_DICE

    def is_stalled(self, unit: Unit) -> bool:
        return False
