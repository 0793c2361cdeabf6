"""Die codes and pools (rules 1.1 to 1.3, 1.5)."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool, difficulty_number, wild_mode
from d6bridge.errors import Unreadable


@pytest.mark.parametrize(
    ("text", "dice", "pips"),
    [("4D+2", 4, 2), ("4d+2", 4, 2), ("4d6+2", 4, 2), ("4 D + 2", 4, 2), ("4D+0", 4, 0), ("4D-1", 4, -1), ("+2", 0, 2)],
)
def test_every_usual_spelling_is_read(text, dice, pips):
    assert Code.parse(text) == Code(dice, pips)


@pytest.mark.parametrize("text", ["", "D", "4", "4d8", "4D+", "4D+2+1", "-1D", "201D", "1D+1001", "9" * 50 + "D", 4])
def test_anything_else_is_unreadable(text):
    with pytest.raises(Unreadable):
        Code.parse(text)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(-200, 200), st.integers(-1000, 1000))
def test_a_printed_code_reads_back(dice, pips):
    assert Code.parse_modifier(str(Code(dice, pips))) == Code(dice, pips)


def test_pips_never_become_dice_in_a_pool():
    pool = Pool.personal("skill", Code(4, 2)).plus("assist", Code(0, 1)).plus("assist", Code(0, 1))
    assert str(pool.code) == "4D+4"


def test_a_rating_regroups_and_compares_by_pips():
    assert Code.rating(Code(2).in_pips - 1) == Code(1, 2)
    assert Code.rating(-4) == Code()
    assert Code(3) < Code(2, 4)


def test_a_pool_is_not_floored_before_a_bonus():
    sunk = Pool.personal("skill", Code(2)).plus("wounds", Code(-4))
    assert sunk.plus("boost", Code(1)).code == Code(0)
    assert sunk.plus("boost", Code(3)).code == Code(1)


def test_a_pool_explains_itself():
    pool = Pool.of((("gunnery", Code(4, 1)),), (("not commanded", Code(-1)), ("idle", Code()), ("assist", Code(0, 1))))
    assert str(pool) == "3D+2 = gunnery 4D+1, not commanded -1D, assist +1"


def test_difficulties_have_names():
    names = ["very easy", "Easy", "moderate", "difficult", "very_difficult", "heroic", "17"]
    assert [difficulty_number(name) for name in names] == [5, 10, 15, 20, 30, 35, 17]


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(Unreadable, match="'moderate'"):
        difficulty_number("moderat")
    with pytest.raises(Unreadable, match="'explode'"):
        wild_mode("explod")


def test_a_typographers_minus_is_a_minus():
    assert Code.parse_modifier("\N{MINUS SIGN}1D") == Code.parse_modifier("\N{EN DASH} 1D") == Code(-1)
