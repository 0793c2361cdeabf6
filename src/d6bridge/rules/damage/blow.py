"""What a blow's target rolls against it."""

from functools import lru_cache

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool, Term
from d6bridge.rules.damage.condition import shield_code
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.pools.modifiers import modifiers_on
from d6bridge.rules.setup.sheets import SCALE_DICE
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, Unit

BRACE = Code(2)


def resisting_station(target: Unit) -> Station:
    return target.crew.seat_for("shields") if isinstance(target, Ship) else "wing"


def resistance(battle: Battle, blow: Blow, stripped: int = 0) -> Pool:
    """The target's roll, were its arc first to lose `stripped` points. No penalty of the crew's ever touches it."""
    target, arc = blow.target, blow.arc
    hull, larger_by = target.sheet.hull, SCALE_DICE[target.sheet.scale] - SCALE_DICE[blow.scale]
    assert hull is not None
    more = modifiers_on(battle, target, "resistance", resisting_station(target)) if battle.effects else ()
    if blow.kind != "gun":
        return _pool(hull.dice, hull.pips, None, False, larger_by, more)
    shields = shield_code(target, arc, stripped)
    braced = (
        isinstance(target, Ship)
        and arc in target.braced
        and arc not in target.down
        and model_of(target).is_braced(target, arc)
    )
    return _pool(hull.dice, hull.pips, (shields.dice, shields.pips), braced, larger_by, more)


@lru_cache(maxsize=4096)  # one is wanted for every hit, and plain numbers are the quickest key
def _pool(
    dice: int, pips: int, shields: tuple[int, int] | None, braced: bool, larger_by: int, more: tuple[Term, ...]
) -> Pool:
    ratings = [("hull", Code(dice, pips)), *([("shields", Code(*shields))] if shields else [])]
    modifiers = [("braced", BRACE)] * braced + [("scale", Code(larger_by))] * (larger_by > 0)
    return Pool.of(tuple(ratings), (*modifiers, *more))
