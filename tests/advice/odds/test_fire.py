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


def brute_force(mode, wild, margin):
    """Two shots of 7D+1, damage 5D+2, at short range on a hull of 1D+1 behind shields of 1D."""

    @cache
    def points(extra, lost):
        dice, pips = divmod(max(0, 3 - lost), 3)
        beaten_by = oracle(5 + extra, 2, wild) - oracle(1 + dice, 1 + pips, wild)
        return chances(beaten_by.map(lambda by: min(7, lost + max(0, by) // 5)))

    result = Counter()
    for evasion, weight in chances(oracle(3, 0, wild)).items() if mode else [(0, 1)]:
        needed = 10 + evasion if mode == "full" else max(10, evasion)
        extras = Counter()
        for total, share in chances(oracle(7, 1, wild)).items():
            extras[None if total < needed else (total - needed) // 10 * margin] += share
        states = {0: weight}
        for _ in range(2):
            following = Counter()
            for (lost, share), (extra, likelihood) in product(states.items(), extras.items()):
                for total, part in ({lost: 1} if extra is None else points(extra, lost)).items():
                    following[total] += share * likelihood * part
            states = following
        result.update(states)
        result["hit"] += weight * (1 - extras[None] ** 2)
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "wild", "margin"),
    [(None, "off", True), ("combat", "cancel", True), ("full", "explode", True), ("combat", "off", False)],
)
def test_the_odds_agree_with_a_brute_force(mode, wild, margin):
    evasion = [Order("pilot", "evade", mode=mode)] if mode else []
    odds = odds_of(ready(duel(None, FRAIL, wild=wild, margin_damage=margin), plan(shots={"Gun": 2}), quiet(*evasion)))
    expected = brute_force(mode, wild, margin)
    assert dict(enumerate(odds.spread)) == pytest.approx({points: expected[points] for points in range(8)}, abs=1e-9)
    assert (odds.hit, odds.destroy) == pytest.approx((expected["hit"], expected[7]), abs=1e-9)
