"""Each unit's damage model, and what it says of the unit's parts."""

from d6bridge.rules.damage.bands import CraftBands
from d6bridge.rules.damage.capital_bands import CapitalBands
from d6bridge.rules.damage.model import Blow, DamageModel, Measure
from d6bridge.rules.damage.points import ShipPoints, SquadronPoints
from d6bridge.rules.setup.settings import CapitalDamage
from d6bridge.rules.setup.sheets import Arc, Battery
from d6bridge.rules.units import Ship, Unit

_SQUADRON, _CRAFT = SquadronPoints(), CraftBands()
_WITH_A_BRIDGE: dict[CapitalDamage, DamageModel] = {"points": ShipPoints(), "bands": CapitalBands()}


def model_of(unit: Unit) -> DamageModel:
    return _CRAFT if unit.cockpit else _WITH_A_BRIDGE[unit.damage_in] if isinstance(unit, Ship) else _SQUADRON


def measure_of(blow: Blow) -> Measure:
    """`damage_points`, `singled_out_points`, `band_number` or `holds`."""
    return model_of(blow.target).measure(blow)


def parts_of(unit: Unit) -> list[str]:
    return model_of(unit).parts(unit)


def capacity(unit: Unit, part: str) -> int:
    return model_of(unit).capacity(unit, part)


def change_damage(unit: Unit, part: str, points: int) -> int:
    return model_of(unit).change(unit, part, points)


def strip_shield(ship: Ship, arc: Arc, points: int) -> int:
    return model_of(ship).strip_shield(ship, arc, points)


def working_guns(unit: Unit, battery: Battery) -> int:
    return model_of(unit).working_guns(unit, battery)
