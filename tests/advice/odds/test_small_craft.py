import pytest

from d6bridge import Order, Plan
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.odds.bands import attack_odds
from d6bridge.rules.fire.evasion import evasion_of
from d6bridge.rules.fire.volley import resist_pool
from d6bridge.rules.setup.adventure import Terrain
from tests.support import armed, duel, plan

CRAFT = {"sheet": {"scale": "starfighter", "hull": "3D", "shields": None} | armed(arcs={"front": 1}, damage="5D")}


def shots_at_a_craft(shots):
    fire = Order("gunnery", "fire", battery="Gun (front)", target="Birch", shots=shots)
    forecast = Forecast(with_assumed_orders(duel(CRAFT, CRAFT), "blue"), "Ash", Plan((fire,)))
    [volley] = forecast.volleys
    dodge = evasion_of(forecast.battle, volley.target).pool.code
    pools = volley.attack.code, volley.difficulty, volley.damage.code, resist_pool(forecast.battle, volley).code
    return forecast.odds(volley), attack_odds(*pools, dodge=dodge)


def test_one_shot_has_the_odds_of_the_attack_command_and_of_the_severe_tables_six():
    odds, expected = shots_at_a_craft(1)
    expected |= {"severe": expected["severe"] * 5 / 6, "destroyed": expected["destroyed"] + expected["severe"] / 6}
    assert odds.bands == pytest.approx(expected, abs=1e-9)
    assert (odds.hit, odds.destroy) == pytest.approx((1 - expected["miss"], expected["destroyed"]), abs=1e-9)


def test_two_shots_can_destroy_it_between_them():
    odds, one = shots_at_a_craft(2)
    assert sum(odds.bands.values()) == pytest.approx(1)
    assert one["destroyed"] < odds.bands["destroyed"] == pytest.approx(odds.destroy)


def test_a_forecast_gives_the_odds_of_terrain_and_hurts_nobody():
    battle = duel(None, {"y": 40})
    battle.terrain = (Terrain("mines", 2, y=4), Terrain("asteroids", 3, y=4))
    forecast = Forecast(with_assumed_orders(battle, "blue"), "Ash", plan(speed=6))
    chances = {roll.what: roll.chance for roll in forecast.rolls}
    assert 0 < chances["Asteroids"] < 1
    assert 0 < chances["Unhurt by mines"] < 1
    assert forecast.ship.damage == {}
