"""What fifty effects cost a battle."""

from functools import partial
from typing import get_args

from msgspec.structs import replace

from benchmarks.measure import report, shown, side_by_side
from d6bridge import load_scenario, simulate
from d6bridge.dice.code import Code
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.stations import UnitRoll


def fifty():
    """In pairs that cancel, so that the very same battles are fought. Some are on everyone, and some on a side."""
    kinds = [(kind,) for kind in get_args(UnitRoll)] + [(), ("to_hit", "damage")]
    return tuple(
        Effect(f"Effect {number}{sign:+}", Code(sign), rolls, side=(None, "blue", "red")[number % 3])
        for number, rolls in enumerate(kinds[-25:])
        for sign in (1, -1)
    )


def run():
    for name, captain, battles in (("duel", "book", 200), ("ambush", "regular", 40), ("ambush", "best", 6)):
        plain = load_scenario(name)
        fought = partial(simulate, battles=battles, seed=1, captains={"blue": captain, "red": captain})
        without, under = side_by_side(partial(fought, plain), partial(fought, replace(plain, effect=fifty())), runs=5)
        report(
            f"{battles} of `{name}`, {captain} captains, with 50 effects against none",
            f"{shown(under)} against {shown(without)}: {under / without - 1:+.0%}",
        )
