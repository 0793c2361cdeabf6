"""Effects of every shape, for the tests that play at random."""

from typing import get_args

from d6bridge.dice.code import Code
from d6bridge.rules.setup.effects import SHOT_ROLLS, Effect, Range
from d6bridge.rules.stations import UnitRoll


def random_effect(rng, battle):
    units = [unit.name for unit in battle.units()]
    whom = rng.choice([{}, {"side": rng.choice(battle.sides)}, {"ships": tuple(rng.sample(units, 2))}])
    when = rng.choice([{}, {}, {"turns": rng.randint(1, 3)}, {"once": True}])
    rolls = rng.choice(
        [
            {},
            {"rolls": tuple(rng.sample(get_args(UnitRoll), 4))},
            {"rolls": (rng.choice(["evasion", "resistance"]),)},
            {"rolls": (rng.choice(SHOT_ROLLS),), "range": rng.choice(get_args(Range))},
            {"rolls": SHOT_ROLLS, "lock": rng.random() < 0.5},
        ]
    )
    modifier = rng.choice([Code(-2), Code(-1), Code(0, -1), Code(0, 2), Code(1), Code(2)])
    return Effect(f"Omen {rng.randrange(10**6)}.", modifier, **rolls, **whom, **when)
