"""Odds as a seasoned officer guesses them, for the captains who do no exact sums."""

from functools import lru_cache
from math import sqrt, tanh

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Pool
from d6bridge.rules.damage.condition import cannot_move
from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.fire.volley import (
    AIM_PENALTY,
    LOCK,
    READING,
    guns_counted,
    missile_penalty,
    number_needed,
    range_difficulty,
)
from d6bridge.rules.pools.modifiers import AimedAt, modifiers_on
from d6bridge.rules.pools.skills import hardships
from d6bridge.rules.setup.sheets import SCALE_DICE, Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ESSENTIAL, System
from d6bridge.rules.units import Ship, Unit

DIE = 3.5
DIE_VARIANCE = 35 / 12
HOPELESS = 0.02  # the chance to hit below which guns hold their fire
OUTCLASSED = 4  # dice
WILD_VARIANCE = 20  # what the Wild Dice add


def average(code: Code | Pool) -> float:
    return DIE * code.dice + code.pips if code.dice > 0 else 0


def rough_chance(lead: float, dice: int) -> float:
    """The chance to succeed, when so many dice are thrown in all and on average they succeed by `lead`."""
    spread = sqrt(DIE_VARIANCE * max(0, dice) + WILD_VARIANCE)
    return round(0.5 + 0.5 * tanh(0.85 * lead / spread), 6)  # which is close to the normal curve


def is_too_light(battery: Battery, target: Unit, extra_dice: int = 0) -> bool:
    """Its damage is well short of what the target's hull and greater scale will roll."""
    larger_by = SCALE_DICE[target.sheet.scale] - SCALE_DICE[battery.scale]
    return (
        larger_by > 0
        and battery.damage.dice + extra_dice + OUTCLASSED < (target.sheet.hull or NO_DICE).dice + larger_by
    )


def is_running(battle: Battle, unit: Unit) -> bool:
    """Whether it will probably evade fully: it has no guns to aim, or is known to be making off."""
    goals = (each.objective.goal for each in battle.objectives if unit.name in each.ships)
    return isinstance(unit, Ship) and (not unit.sheet.batteries or any(goal in ("escape", "reach") for goal in goals))


class RoughAim:
    """A ship's gunners as they size up one target at one range. `boost` is what their orders add."""

    def __init__(self, battle: Battle, ship: Ship, target: Unit, gap: float, boost: Code) -> None:
        self.ship, self.target, self.gap = ship, target, gap
        skill = ship.sheet.crew.skill("gunnery")
        self.crew = skill + boost + (READING if (target.name, battle.turn) in ship.deciphered else NO_DICE)
        for _, code in (
            *hardships(ship, skill),
            *modifiers_on(battle, ship, "to_hit", "gunnery", AimedAt(target, "medium")),
        ):
            self.crew += code
        self.dodge = NO_DICE if cannot_move(target) else usual_dodge(target)
        # A captain with no dice to spare cannot both plot a jump and evade.
        self.is_full = is_running(battle, target) and (
            not target.has_station("captain") or target.sheet.command.dice > len(ESSENTIAL)
        )

    def shots(self, battery: Battery, most: int, system: System | None = None) -> int:
        """As many as should land the most hits, or none if even one is hopeless."""
        target, weapon = self.target, battery.weapon
        guns = guns_counted(working_guns(self.ship, battery), target)
        [(_, massed)], _ = model_of(target).guns_terms(guns)
        aim = self.crew + weapon.fire_control + massed - Code(AIM_PENALTY[system] if system else 0)
        size = SCALE_DICE[target.sheet.scale] - SCALE_DICE[battery.scale]
        for_range, dodge = range_difficulty(weapon, self.gap) or 0, round(average(self.dodge))
        lock = average(LOCK) * (1 if target.name in self.ship.locks else 0.5)
        total, dice = (
            average(aim) + lock + DIE * size - missile_penalty(weapon, target),
            aim.dice + self.dodge.dice + abs(size),
        )
        if rough_chance(total - max(for_range, dodge), dice) < HOPELESS:
            return 0
        return _best_shots(total - number_needed(for_range, dodge, self.is_full), dice, most)


def usual_dodge(unit: Unit) -> Code:
    return unit.sheet.crew.skill("piloting") + (unit.sheet.maneuverability or NO_DICE)


@lru_cache(maxsize=1024)
def _best_shots(lead: float, dice: int, most: int) -> int:
    """Each further shot costs all of them a die, and with it some of their damage."""
    return max(range(1, most + 1), key=lambda shots: shots * rough_chance(lead - DIE * (shots - 1), dice) ** 2)
