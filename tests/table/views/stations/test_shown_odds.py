"""What a station shows is what is rolled."""

import json

import pytest

from d6bridge.advice.forecast import Forecast
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.schema import to_json


def as_shown(pool):
    return json.loads(to_json(pool))


def own_rolls(rig, what):
    return [
        rolled
        for event in rig.events()
        for rolled in event.rolls
        if rolled.side == "blue" and rolled.what.startswith(what)
    ]


def test_gunfire_shows_its_odds_against_both_kinds_of_evasion(ambush):
    ada = ambush.player("Ada", "gunnery")
    view = ada.station("gunnery")
    volley = view["volleys"][0]
    assert volley["evasion"] == "combat"
    known = ambush.game.known("Lantern").copy()
    known.ships[volley["target"]].plan = Plan(
        (Order("captain", "command", "pilot"), Order("pilot", "evade", mode="full"))
    )
    swerving = Forecast(known, "Lantern", ambush.plan())
    assert volley["if_full"]["hit"] == pytest.approx(swerving.odds(swerving.volleys[0]).hit)
    assert volley["if_full"]["hit"] < volley["hit"]
    assert view["panel"]["salvo"]["if_full"]["mean"] == pytest.approx(swerving.main.mean)
    assert "If it evades fully" in ada.streamed()
    assert "for each whole volley" in ada.streamed()


@pytest.mark.slow
def test_gunfire_names_the_earlier_rolls_that_it_counts_on(ambush):
    ada = ambush.player("Ada", "gunnery", "pilot", "sensors", "engineering")
    ada.do("set_target", ship="Lantern", target="Cinder")
    ada.order("sensors", "scan", target="Thornback")
    assert "relies_on" not in ada.station("gunnery")
    ada.do(
        "set_orders", ship="Lantern", station="sensors", orders=[{"by": "sensors", "do": "scan", "target": "Cinder"}]
    )
    ada.do("move_power", ship="Lantern", take="engines", give="Heavy cannon (back)")
    ada.do("set_course", ship="Lantern", turn=120, speed=6)
    assert [roll["what"] for roll in ada.station("gunnery")["relies_on"]] == ["Power transfer", "Maneuver", "Scan"]
    assert "the maneuver works first" in ada.streamed()


def test_only_the_first_shot_is_shown_with_the_assist(ambush):
    ada = ambush.player("Ada", "gunnery", "pilot", "sensors", "engineering")
    ada.do("set_shots", ship="Lantern", weapon="Heavy cannon", shots=2)
    ada.order("gunnery", "assist", roll="to_hit")
    ambush.gm.do("modify", ship="Lantern", station="captain", code="+30D")  # so that it fires before it is hurt
    ambush.gm.do("set_captain", ship="Lantern", captain="book")
    ambush.until_due()
    (volley,) = [volley for volley in ada.station("gunnery")["volleys"] if volley["later"]]
    ada.do("ready", ship="Lantern")
    pools = [as_shown(rolled.roll.pool) for rolled in own_rolls(ambush, "To hit")]
    first = pools.index(volley["attack"])
    assert pools[first + 1] == volley["later"] != volley["attack"]


def test_a_force_point_shown_on_a_roll_is_spent_on_that_roll(ambush):
    ada = ambush.player("Ada", "captain")
    ada.order("captain", "tactics", mode="deceive")
    (person,) = ada.station("captain")["people"]
    assert person["rolls"] == ["Deceive", "Initiative"]
    ada.do("spend", ship="Lantern", character="Ines Varga", effort={"force_point": True}, on="Deceive")
    shown = next(roll["pool"] for roll in ada.station("captain")["rolls"] if roll["what"] == "Deceive")
    ambush.proceed_until(lambda battle: battle.phase == "redeclare" or battle.turn > 1)
    assert as_shown(own_rolls(ambush, "Deceive")[0].roll.pool) == shown
    assert own_rolls(ambush, "Initiative")[0].roll.pool.dice == 4 < own_rolls(ambush, "Deceive")[0].roll.pool.dice


def test_an_order_shows_its_chance_before_it_is_given(ambush):
    ada = ambush.player("Ada", "sensors")
    pick = next(offer for offer in ada.station("sensors")["offers"] if offer["kind"] == "scan")["picks"][-1]
    ada.do("add_order", ship="Lantern", order=pick["order"])
    assert 0 < pick["chance"] == ada.station("sensors")["rolls"][0]["chance"] < 1


def test_gunfire_says_that_a_good_hit_adds_damage(ambush):
    assert "1D more for each 10 that the shot hits by" in ambush.player("Ada", "gunnery").streamed()


def test_a_pilot_is_told_when_their_dice_count_on_power_that_has_yet_to_be_moved(ambush):
    ada = ambush.player("Ada", "pilot", "engineering")
    ada.order("pilot", "evade")
    ada.do("move_power", ship="Lantern", take="sensors", give="thrusters")
    view = ada.station("pilot")
    dice = {roll["what"]: roll["pool"]["dice"] for roll in view["rolls"]}
    assert dice["Combat evasion"] == dice["Evasion if fired on first"] + 1
    assert [roll["what"] for roll in view["relies_on"]] == ["Power transfer"]


def test_the_helm_shows_the_course_that_a_ram_will_fly(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("place", unit="Lantern", x=0, y=0, heading=0)
    ambush.gm.do("place", unit="Cinder", x=5, y=0, heading=0)
    ada.order("pilot", "ram", target="Cinder")
    helm = ada.station("pilot")["panel"]
    assert (helm["turn"], helm["speed"]) == pytest.approx((90, 5))
