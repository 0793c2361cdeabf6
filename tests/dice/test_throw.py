"""Throwing dice (rules 1.3 to 1.6)."""

from collections import Counter
from itertools import islice

import pytest

from d6bridge.dice.throw import roll, seeded_faces
from d6bridge.errors import Forbidden, Unreadable


@pytest.mark.parametrize(
    ("code", "wild", "faces", "total"),
    [
        ("3D+2", "cancel", [2, 5, 4], 13),
        ("3D+2", "cancel", [2, 5, 6, 6, 3], 24),
        ("3D+2", "cancel", [2, 5, 6, 1], 16),
        ("3D+2", "cancel", [2, 5, 1], 4),
        ("3D", "cancel", [1, 6, 2], 9),
        ("1D+2", "cancel", [1], 2),
        ("3D+2", "explode", [2, 5, 1], 10),
        ("3D+2", "explode", [2, 5, 6, 2], 17),
        ("3D+2", "off", [2, 5, 1], 10),
        ("3D+2", "off", [2, 5, 6], 15),
    ],
)
def test_the_wild_die(code, wild, faces, total):
    assert roll(code, wild=wild, faces=faces).total == total


def test_a_first_one_is_flagged_and_what_it_removed_is_marked():
    rolled = roll("3D", faces=[2, 5, 1])
    assert rolled.marked == [(2, "plain", True), (5, "plain", False), (1, "wild", False)]
    assert rolled.complication
    assert roll("3D", wild="explode", faces=[2, 5, 1]).complication
    assert not roll("3D", wild="off", faces=[2, 5, 1]).complication
    assert not roll("3D", faces=[1, 5, 6, 1]).complication


def test_a_total_equal_to_the_difficulty_succeeds():
    rolled = roll("2D", faces=[5, 5])
    assert rolled.reaches(10)
    assert not rolled.reaches(11)


def test_a_pool_with_no_whole_die_totals_nothing_and_fails():
    rolled = roll("+2", character_points=3, seed=1)
    assert (rolled.total, rolled.faces, rolled.reaches(0)) == (0, (), False)


def test_character_point_dice_explode_and_are_never_removed():
    assert roll("2D", character_points=2, faces=[3, 1, 6, 4, 1]).total == 11
    assert roll("2D", wild="off", character_points=1, faces=[3, 6, 6, 2]).total == 17


def test_a_force_point_doubles_dice_and_pips():
    assert str(roll("4D+2", force_point=True, seed=1).pool.code) == "8D+4"


@pytest.mark.parametrize("effort", [{"character_points": 6}, {"character_points": 1, "force_point": True}])
def test_points_are_limited(effort):
    with pytest.raises(Forbidden, match=r"1\.6"):
        roll("4D", **effort)


@pytest.mark.parametrize("faces", [[2, 3], [2, 3, 4, 5], [2, 3, 6], [2, 3, 7], [0, 3, 2]])
def test_wrong_faces_are_unreadable(faces):
    with pytest.raises(Unreadable):
        roll("3D", faces=faces)


def test_a_seed_fixes_the_dice():
    assert roll("30D", seed=7) == roll("30D", seed=7) != roll("30D", seed=8)


def test_seeded_faces_are_fair():
    counts = Counter(islice(seeded_faces(1), 60_000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(abs(count - 10_000) < 400 for count in counts.values())
