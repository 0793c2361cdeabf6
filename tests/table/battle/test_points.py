"""Character Points that are spent once the roll is seen."""

import pytest

from d6bridge.advice.odds.bought_dice import chance_to_turn


def points_left(rig):
    return rig.battle.ships["Lantern"].aboard["Ines Varga"].character_points


@pytest.fixture
def short(ambush):
    """The captain has rolled 17 to deceive, and needs 20."""
    ada = ambush.player("Ada", "captain")
    ada.order("captain", "tactics", mode="deceive")
    ambush.until_due()
    ambush.gm.do("configure", real_dice=True)
    ada.do("ready", ship="Lantern")
    ada.do("throw", total=17)
    return ada


def test_a_point_is_offered_with_its_chance_and_turns_the_roll(ambush, short):
    roll, before = short.view()["status"]["roll"], points_left(ambush)
    assert (roll["offer"]["total"], roll["needed"], roll["chance"]) == (17, 20, pytest.approx(4 / 6))
    assert "can spend a Character Point" in short.get("/").text
    assert chance_to_turn(3, 2) == pytest.approx(35 / 36)  # only two 1s fall short
    assert chance_to_turn(8, 2) == pytest.approx((0 + 1 + 2 + 3 + 4 + 6) / 36)  # by the first die, whose 6 explodes
    assert roll["chance_with_all"] == chance_to_turn(3, roll["offer"]["left"])
    for slip in ({"faces": [4]}, {"point": True, "faces": []}, {"point": True, "faces": [6]}):
        assert not short.send("throw", **slip).is_success
    short.do("throw", point=True, faces=[4])
    assert short.view()["status"]["last_roll"]["text"] == "Deceive: 21 against 20, a success."
    assert (ambush.battle.phase, points_left(ambush)) == ("redeclare", before - 1)


@pytest.mark.parametrize(("kind", "fields"), [("throw", {}), ("prefer", {"ask_points": False})])
def test_the_point_is_kept_by_one_who_says_no_or_is_not_to_be_asked(ambush, short, kind, fields):
    before = points_left(ambush)
    short.do(kind, **fields)
    assert (ambush.battle.turn, points_left(ambush)) == (2, before)
