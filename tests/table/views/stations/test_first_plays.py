"""A crew that takes the first play at every station pursues its objective."""

import pytest

from d6bridge.dice.odds import whole_percent
from d6bridge.rules.orders import Order
from tests.table.views.stations.tapping import tap


def crewed(rig, scenario, seed=1):
    ada = rig.start(scenario, seed).player("Ada")
    ship = next(iter(rig.battle.ships))
    ada.do("sit", ship=ship)
    ada.do("prefer", ask_points=False, slot="first")
    return ada, ship


def first_plays(rig, ada, ship, turns):
    """Each turn's plan, once the first play is taken at every station."""
    for _ in range(turns):
        rig.proceed_until(lambda battle: battle.phase == "over" or rig.game.is_due(ship))
        if rig.battle.phase == "over":
            return
        for station in [view["station"] for view in ada.view()["stations"]]:
            if plays := ada.station(station).get("plays"):
                assert len({play["title"] for play in plays}) == len(plays)
                tap(ada, plays[0]["command"])
        yield rig.plan(ship)
        ada.do("ready", ship=ship)


@pytest.mark.slow
def test_a_prize_is_boarded_and_its_hull_is_never_fired_on(rig):
    ada, ship = crewed(rig, "Prize crew", seed=6)  # with most seeds it surrenders first
    boarded = False
    for plan in first_plays(rig, ada, ship, 5):
        boarded |= any(order.do == "board" for order in plan.orders)
        at_prize = [volley for volley in ada.station("gunnery").get("volleys", ()) if volley["target"] == "Dowager"]
        assert all(volley["system"] for volley in at_prize if volley["kind"] == "gun")
    assert boarded


def test_a_play_that_could_destroy_a_prize_says_so(rig):
    ada, _ = crewed(rig, "Prize crew")
    careful, *others = ada.station("gunnery")["plays"]
    assert careful["title"] == "Disable Dowager"
    [risky] = [play for play in others if play["title"] == "Fire on Dowager"]
    assert risky["price"] == f"{whole_percent(risky['dealt']['kill'])} to destroy Dowager, which we need whole"


@pytest.mark.slow
def test_the_guns_stay_on_the_ship_that_must_be_destroyed(rig):
    assert {plan.target for plan in first_plays(rig, *crewed(rig, "The iron gate"), 3)} == {"The Gate"}


@pytest.mark.slow
def test_leaders_boost_the_pilot_through_asteroids_though_every_officer_is_a_player(rig):
    plans = list(first_plays(rig, *crewed(rig, "The Shatters"), 5))
    assert any(Order("captain", "boost", "pilot") in plan.orders for plan in plans)


def test_with_no_enemy_in_sight_the_plays_promise_nothing_of_gunfire(rig):
    ada, _ = crewed(rig, "Ghost in the veil")
    plays = {view["station"]: view["plays"] for view in ada.view()["stations"]}
    assert "hiding" in plays["sensors"][0]["effect"]
    assert not [play for offered in plays.values() for play in offered if "points" in play["effect"]]
