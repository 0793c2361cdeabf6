"""The printed tables of damage by bands, made by striking a specimen under the real rules."""

from functools import cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.rules.damage.bands import BURNT_OUT, MOVES_TO_DESTROY, SEVERE, band_number, destroyed_guns, dragged
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.part_names import DRIVE_ALIGNMENT, NAV_COMPUTER
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.hyperspace import MISALIGNED
from d6bridge.rules.deployment import deploy
from d6bridge.rules.facts.fire import CraftDamage, craft_loss_words
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.setup.sheets import Scale, Sheet, Weapon, WeaponKind
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

_NAME, _AMPLE = "Specimen", Code(9)
_GUNS = tuple(Weapon(name, {"front": 2}, damage=_AMPLE) for name in ("Laser", "Missile"))
_BARE = Sheet(_NAME, scale="starfighter", hull=_AMPLE, space=1, hyperdrive=1, weapon=_GUNS)
_FEW_GUNS = {"starfighter": "a gun", "capital": "a tenth of a battery"}
_WORDS = {
    "generator": "the generator blows in 1D turns",
    "breaking up": "breaking up in 1D turns",
    "controls dead": "controls dead",
    "hyperdrive": "hyperdrive out",
    NAV_COMPUTER: "a jump takes twice the plotting",
    DRIVE_ALIGNMENT: f"+{MISALIGNED} to plot a jump",
}


class Tables(NamedTuple):
    """`hit`, `ion` and `tractor` have a cell for each of `margins`. `by_face` has light, heavy and severe."""

    margins: list[str]
    hit: list[str]
    ion: list[str]
    tractor: list[str]
    by_face: list[list[str]]
    top_speeds: list[float]  # in Spaces, by Moves lost


@cache
def tables(scale: Scale = "starfighter") -> Tables:
    bare = replace(_BARE, scale=scale)
    sheets = replace(bare, shields=_AMPLE, maneuverability=_AMPLE), bare
    bands = [list(margins) for _, margins in groupby(range(100), band_number)]
    least = [margins[0] for margins in bands]
    craft = _battle(bare).ship(_NAME)
    return Tables(
        [*(f"{margins[0]} to {margins[-1]}" for margins in bands[:-1]), f"{least[-1]} or more"],
        [_effect(sheets, "gun", least[0]), *(_struck(sheets[0], "gun", margin)[0].band for margin in least[1:])],
        [_effect(sheets, "ion", margin) for margin in least],
        [_effect(sheets, "tractor", margin) for margin in least],
        [[_effect(sheets, "gun", margin, face) for margin in least[1:-1]] for face in range(1, 7)],
        [top_speed(replace(craft, damage={"engines": lost})) for lost in range(MOVES_TO_DESTROY)],
    )


def _effect(sheets: tuple[Sheet, Sheet], kind: WeaponKind, margin: int, face: int = 1) -> str:
    """And, where that differs, what happens to a craft with no shields or maneuverability left."""
    effects = (_words(*_struck(sheet, kind, margin, face)) for sheet in sheets)
    return ", or if none, ".join(dict.fromkeys(effects))


def _battle(sheet: Sheet) -> Battle:
    rules = RuleSet("Bands", settings=Settings(capital_damage="bands"))
    return deploy(
        Scenario(rules=rules.name, rule_set=(rules,), ship=(ShipEntry(_NAME, _NAME, "any"),), sheets=(sheet,))
    )


def _struck(sheet: Sheet, kind: WeaponKind, margin: int, face: int = 1) -> tuple[CraftDamage, Ship]:
    battle = _battle(sheet)
    craft = battle.ship(_NAME)
    craft.hull_before = (battle.turn, SEVERE)  # so that the turn holds nothing back
    if kind == "tractor" and craft.sheet.scale != "capital":
        return dragged(battle, craft, craft, band_number(margin)), craft
    damage = model_of(craft).strike(
        battle, Blow(craft, "front", kind, sheet.scale), margin, lambda count: (face - 1) % count
    )
    return damage if isinstance(damage, CraftDamage) else CraftDamage("held"), craft


def _words(damage: CraftDamage, craft: Ship) -> str:
    if damage.mishap in _WORDS:
        return _WORDS[damage.mishap]
    if not damage.losses:
        return damage.band
    loss = damage.losses[0]
    if damage.band == "held":
        return f"drawn in {loss.points}, {craft_loss_words(loss)}"
    if not speed_of(craft):
        return "drives wrecked: adrift"
    if battery := craft.sheet.batteries.get(loss.part):
        if len(damage.losses) > 1:
            return f"all weapons out of action, or destroyed on a further {BURNT_OUT} or 6"
        guns = "a battery" if loss.points > battery.guns else _FEW_GUNS[craft.sheet.scale]
        return f"{guns} {'destroyed' if destroyed_guns(craft, loss.part) else 'out of action'}"
    return (
        (craft_loss_words(loss) or _WORDS[loss.part])
        .replace("thrusters", "maneuverability")
        .replace("front", "the arc's")
    )
