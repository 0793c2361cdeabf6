"""Asteroids and mines, which hurt those who fly through them (section 12)."""

from d6bridge.dice.code import Code
from d6bridge.dice.pool import DIFFICULT, EASY, VERY_DIFFICULT, Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.facts.adventure import Collided, Navigated
from d6bridge.rules.fire.evasion import helm_of, piloting_pool
from d6bridge.rules.geometry import Placed, distance, within
from d6bridge.rules.procedures.hits import collide
from d6bridge.rules.setup.adventure import Density, Terrain
from d6bridge.rules.space.terrain import crossed
from d6bridge.rules.units import Unit

ASTEROID_DIFFICULTY: dict[Density, int] = {"sparse": EASY, "thick": DIFFICULT, "packed": VERY_DIFFICULT}
MINE_DAMAGE = Code(7)


def collision_damage(unit: Unit, speed: float) -> Code:
    space = unit.sheet.space or 0
    return Code(2 if within(speed, space / 2) else 4 if within(speed, space) else 6)


def hazards_on(terrain: tuple[Terrain, ...], start: Placed, end: Placed) -> list[Terrain]:
    """What a move has to get through: the worst of the asteroids, and one lot of mines. Staying put is safe."""
    if not distance(start, end):
        return []
    rocks, mines = crossed(terrain, ("asteroids",), start, end), crossed(terrain, ("mines",), start, end)
    return sorted(rocks, key=lambda field: -ASTEROID_DIFFICULTY[field.density])[:1] + mines[:1]


def run_hazards(context: StepContext, unit: Unit, start: Placed) -> None:
    """Terrain strikes at the unit's own scale, so it is as dangerous to a fighter as to a cruiser."""
    for circle in hazards_on(context.battle.terrain, start, unit):
        damage = MINE_DAMAGE
        if not unit.fighting:
            return
        if circle.kind == "asteroids":
            pool, needed = piloting_pool(context.battle, unit, "asteroids"), ASTEROID_DIFFICULTY[circle.density]
            through = context.test("asteroids", "Asteroids", unit, helm_of(unit), pool, needed)
            context.emit_private(Navigated(unit.name, str(circle), through), helm_of(unit), unit)
            if through:
                continue
            damage = collision_damage(unit, distance(start, unit))
        fact = Collided(unit.name, "mines" if circle.kind == "mines" else "asteroids", str(circle), unit.pose)
        collide(context, Blow(unit, "front", "impact", unit.sheet.scale), Pool.of((("damage", damage),)), fact)
