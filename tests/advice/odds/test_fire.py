"""The odds of gunfire, to the last digit, against a brute force."""

from collections import Counter
from functools import cache
from itertools import product

import pytest

from d6bridge.advice.odds.fire import fire_odds
from d6bridge.rules.context import StepContext
from d6bridge.rules.fire.aiming import volleys
from d6bridge.rules.orders import SLOT_STEPS, Order
from d6bridge.rules.turn import do_task, slot_tasks
from tests.support import Turn, chances, duel, oracle, plan, quiet

FRAIL = {"sheet": {"hull": "1D+1", "length_m": 0, "shields": "1D", "maneuverability": None, "crew": {"grade": "3D"}}}


def ready(battle, ash, birch):
    return Turn(battle, Ash=ash, Birch=birch, until="resolve").battle


def odds_of(battle):
    context = StepContext(battle)
    shooter = context.battle.ships[battle.waiting[0]]
    for task in slot_tasks(shooter, SLOT_STEPS[: SLOT_STEPS.index("guns")]):
        do_task(context, task)
    return fire_odds(context.battle, volleys(context.battle, shooter))


def brute_force(mode, wild, margin, assists, most):
    """Two shots of 7D+1, damage 5D+2, at short range on a hull of 1D+1 behind shields of 1D.

    Only the first has the `assists`, and the `most` points destroy the target.
    """

    @cache
    def points(extra, lost):
        dice, pips = divmod(max(0, 3 - lost), 3)
        beaten_by = oracle(5 + extra, 2, wild) - oracle(1 + dice, 1 + pips, wild)
        return chances(beaten_by.map(lambda by: min(most, lost + max(0, by) // 5)))

    result = Counter()
    for evasion, weight in chances(oracle(3, 0, wild)).items() if mode else [(0, 1)]:
        needed = 10 + evasion if mode == "full" else max(10, evasion)
        states, unhit = {0: weight}, 1
        for pips in (1 + assists, 1):
            extras, following = Counter(), Counter()
            for total, share in chances(oracle(7, pips, wild)).items():
                extras[None if total < needed else (total - needed) // 10 * margin] += share
            unhit *= extras[None]
            for (lost, share), (extra, likelihood) in product(states.items(), extras.items()):
                for total, part in ({lost: 1} if extra is None else points(extra, lost)).items():
                    following[total] += share * likelihood * part
            states = following
        result.update(states)
        result["hit"] += weight * (1 - unhit)
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "wild", "margin", "assists", "lost"),
    [
        (None, "off", True, 0, 2),
        ("combat", "cancel", True, 1, 0),
        ("full", "explode", True, 0, 0),
        ("combat", "off", False, 2, 1),
    ],
)
def test_the_odds_agree_with_a_brute_force(mode, wild, margin, assists, lost):
    evasion = [Order("pilot", "evade", mode=mode)] if mode else []
    battle = duel(None, FRAIL | {"damage": {"hull": lost}}, wild=wild, margin_damage=margin)
    ours = plan(*[Order("gunnery", "assist", roll="to_hit")] * assists, shots={"Gun": 2})
    odds, expected = odds_of(ready(battle, ours, quiet(*evasion))), brute_force(mode, wild, margin, assists, 7 - lost)
    assert odds.spread == pytest.approx([expected[points] for points in range(8 - lost)], abs=1e-9)
    assert (odds.hit, odds.destroy) == pytest.approx((expected["hit"], expected[7 - lost]), abs=1e-9)
