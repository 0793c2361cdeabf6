"""Exact odds, against icepool and against the program's own dice."""

import pytest

from d6bridge.dice.code import Code
from d6bridge.dice.odds import chance, code_distribution, percent
from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import seeded_faces, throw
from tests.support import chances, oracle

every_mode = pytest.mark.parametrize("wild", ["cancel", "explode", "off"])


@every_mode
@pytest.mark.parametrize(
    ("dice", "pips", "points"),
    [(1, 0, 0), (1, 2, 1), (2, -1, 0), (3, 1, 2), (5, 2, 0), (4, 0, 5), (12, 4, 0), (30, 0, 0)],
)
def test_every_total_agrees_with_icepool(wild, dice, pips, points):
    ours, theirs = dict(code_distribution(dice, pips, wild, points).items()), chances(oracle(dice, pips, wild, points))
    assert max(abs(ours.get(total, 0) - theirs.get(total, 0)) for total in ours | theirs) < 1e-9
    number = 4 * dice + 4 * points
    expected = sum(share for total, share in theirs.items() if total >= number)
    assert chance(Code(dice, pips), number, wild=wild, character_points=points) == pytest.approx(expected, abs=1e-9)


@every_mode
@pytest.mark.parametrize(("ours", "theirs"), [((4, 0), (4, 0)), ((1, 2), (3, 0)), ((7, 1), (5, 2)), ((1, 0), (0, 2))])
def test_an_opposed_roll_gives_ties_to_whoever_began_it(wild, ours, theirs):
    expected = chances(oracle(*ours, wild) >= oracle(*theirs, wild))[True]
    assert chance(Code(*ours), vs=Code(*theirs), wild=wild) == pytest.approx(expected, abs=1e-9)


def test_a_force_point_has_the_odds_of_the_doubled_code():
    assert chance("4D+2", 30, force_point=True) == chance("8D+4", 30)


def test_no_whole_die_has_no_chance():
    assert chance("+2", 0, character_points=5) == chance("+2", vs="+1") == 0


def test_the_exploding_tail_is_kept():
    assert chance("1D", 37) == pytest.approx(6.0**-6, rel=1e-6)


def test_the_largest_pool_adds_up_to_one():
    assert code_distribution(400, 0, "cancel", 0).chances.sum() == pytest.approx(1, abs=1e-9)


@every_mode
def test_odds_agree_with_thrown_dice(wild):
    source, pool = seeded_faces(wild), Pool(3, 1, character_points=1)
    totals = [throw(pool, wild, source).total for _ in range(20_000)]
    for number in (8, 12, 16, 20, 28):
        expected = chance("3D+1", number, wild=wild, character_points=1)
        assert sum(total >= number for total in totals) / len(totals) == pytest.approx(expected, abs=0.012)


def test_a_percentage_is_never_rounded_to_certainty():
    assert [percent(p) for p in (0, 1e-6, 0.5, 0.123, 0.99999, 1)] == ["0%", "<0.1%", "50%", "12.3%", ">99.9%", "100%"]
