"""What the gamemaster is offered for an idea: a likely skill, a handful of rewards, and a handful of crises."""

import re

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import EASY, MODERATE
from d6bridge.rules.campaign.advancement import SHIPBOARD_SKILLS
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.repairs import worst_damage
from d6bridge.rules.procedures.attempts import character_at, who_is_at
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.attempts import Harm, Stake
from d6bridge.rules.setup.effects import Effect, Remedy
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, Station, UnitRoll
from d6bridge.rules.units import Ship
from d6bridge.table.preparation.officers import SKILL_AT

_CRISES: dict[str, tuple[Code, tuple[UnitRoll, ...], Remedy]] = {
    "Fire by the guns": (Code(-1), ("to_hit",), Remedy("repair", MODERATE)),
    "Stuck thruster": (Code(-1), ("maneuver", "evasion"), Remedy("piloting", MODERATE)),
    "Shield flicker": (Code(-1), ("resistance", "brace"), Remedy("shields", MODERATE)),
    "Sensor ghosts": (Code(-2), ("scan",), Remedy("sensors", MODERATE)),
    "Smoke everywhere": (Code(-1), (), Remedy("repair", EASY)),
}
_REPAIRS = 3  # that an idea is worth; by bands, where one does more, it is worth one


def crises(ship: Ship) -> list[Effect]:
    return [Effect(name, dice, rolls, (ship.name,), until=until) for name, (dice, rolls, until) in _CRISES.items()]


def rewards(battle: Battle, ship: Ship, station: Station) -> dict[str, Stake]:
    """By their labels, with the one that suits the station first."""
    name, own = f"{who_is_at(ship, station)[: MAX_NAME - 7]}'s idea", (ship.name,)
    shot = {
        "+2D to hit": Stake(Effect(name, Code(2), ("to_hit",), own, once=True)),
        "+2D damage": Stake(Effect(name, Code(2), ("damage",), own, once=True)),
    }
    helm = {"+2D flying": Stake(Effect(name, Code(2), ("maneuver", "evasion"), own, once=True))}
    rest = {"+1D to all this turn": Stake(Effect(name, Code(1), (), own, turns=1))}
    if enemy := battle.nearest_enemy_ship(ship):
        rest["Enemy -2D to hit"] = Stake(Effect(name, Code(-2), ("to_hit",), (enemy.name,), once=True))
    if (part := worst_damage(ship)) in ship.damage and part and part in model_of(ship).parts(ship):
        points = model_of(ship).mend(replace(ship), part, 1 if ship.by_bands else _REPAIRS)
        rest[f"Mend {part}"] = Stake(harm=Harm(ship.name, part, -points))
    suited = shot if station in (*GUN_SEATS, "sensors") else helm if station == "pilot" else rest
    return suited | shot | helm | rest | {"Only story": Stake()}


def setbacks(ship: Ship) -> dict[str, Stake]:
    return {"Only story": Stake()} | {crisis.name: Stake(crisis) for crisis in crises(ship)}


def skills(ship: Ship, station: Station) -> list[str]:
    """The character's own first."""
    name = character_at(ship, station)
    own = [*ship.aboard[name].skills, *ship.aboard[name].attributes] if name else []
    return list(dict.fromkeys((*own, *SHIPBOARD_SKILLS, "persuasion", "con", "computer")))


def likely_skill(ship: Ship, station: Station, line: str) -> str:
    """One that the line names, or else the station's own."""
    named = (skill for skill in skills(ship, station) if re.search(rf"\b{re.escape(skill)}\b", line, re.IGNORECASE))
    return next(named, SKILL_AT[station])
