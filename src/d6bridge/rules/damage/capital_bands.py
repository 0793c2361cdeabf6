"""Damage by bands for a ship with a bridge (section 16)."""

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Term
from d6bridge.rules.damage.bands import DESTROYED, HEAVY, LIGHT, MOVES_TO_STOP, Bands, Hit, band_number
from d6bridge.rules.damage.model import ION_TO_STALL, Blow, Draw, Measure, holds, seize, tenth_of
from d6bridge.rules.damage.part_names import MACHINERY, SHIELD
from d6bridge.rules.damage.relief import hit_bridge
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import CraftDamage, Loss
from d6bridge.rules.fire.guns import bonus_split
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import System
from d6bridge.rules.units import Ship, Unit


class CapitalBands(Bands):
    """Each arc keeps its own shields, and ion fire, beams and aimed shots work as they do on any capital ship."""

    def measure(self, blow: Blow) -> Measure:
        return holds if blow.kind == "tractor" else band_number

    def strike(self, battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
        if blow.kind == "tractor":
            return seize(blow.target, beaten_by)
        hit, band = _CapitalHit(self, battle, blow, draw), band_number(beaten_by)
        if blow.system and blow.kind == "gun" and band > 1:
            return hit.aimed(blow.system, band - 1)
        if band > 1 and hit.ship.hull_before[0] != battle.turn:
            hit.ship.hull_before = (battle.turn, hit.ship.damage.get("hull", 0))
        return hit.land(band)

    def most_hull_lost(self, unit: Unit, turn: int) -> int:
        """Heavy damage, or a band worse than it began the turn with, so that a crew gets to answer (16.2)."""
        assert isinstance(unit, Ship)
        now = unit.damage.get("hull", 0)
        before = unit.hull_before[1] if unit.hull_before[0] == turn else now
        return min(DESTROYED, max(HEAVY, before + 1, now))

    def step_worth(self, unit: Unit) -> float:
        return unit.sheet.hull_points / DESTROYED

    def guns_terms(self, guns: int) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        return bonus_split(guns)

    def parts(self, unit: Unit) -> list[str]:
        shields = SHIELD.values() if unit.sheet.shield_points else ()
        return ["hull", *shields, *MACHINERY, *unit.sheet.batteries, *self._drive_parts(unit)]

    def is_stalled(self, unit: Unit) -> bool:
        return super().is_stalled(unit) or sum(unit.ion) >= ION_TO_STALL


class _CapitalHit(Hit):
    def blow_shields(self, dice: int) -> None:
        ship, arc = self.ship, self.blow.arc
        is_raised = arc not in ship.down and ship.sheet.shield_points
        if stripped := is_raised and self.model.strip_shield(ship, arc, Code(dice).in_pips):
            self.losses.append(Loss(SHIELD[arc], stripped))
        else:
            self.ionize(dice)

    def ionize(self, times: int, *, dead: bool = False) -> None:
        self._add_ion(ION_TO_STALL if dead else times)

    def guns_in_light_hit(self, battery: Battery) -> int:
        return tenth_of(battery)

    def aimed(self, system: System, level: int) -> CraftDamage:
        """The system takes the hit in place of the hull, so no aimed shot destroys the ship."""
        ship = self.ship
        match system:
            case "bridge":
                return CraftDamage("aimed", disabled=hit_bridge(self.battle, ship, level, self.draw))
            case "weapons":
                if battery := self.model.strongest_battery(ship, self.blow.arc):
                    self._silence(battery, tenth_of(battery) if level == LIGHT else battery.guns, destroyed=False)
            case "engines":
                self._lose(system, max(0, min(level, MOVES_TO_STOP - ship.damage.get(system, 0))))
            case _:
                self._lose(system, Code(level).in_pips if system == "thrusters" else level)
        return self.told("aimed")
