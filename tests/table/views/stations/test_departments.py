"""Each station's own instrument."""

import pytest

from d6bridge.rules.orders import Order
from tests.table.views.stations.tapping import orders_of, tap


@pytest.mark.slow
def test_arcs_are_braced_by_tapping_them_at_the_chance_that_was_shown(ambush):
    ada = ambush.player("Ada", "shields", "captain")

    def arc(name):
        return next(arc for arc in ada.station("shields")["panel"]["arcs"] if arc["arc"] == name)

    chances = ada.station("shields")["panel"]["chances"]
    assert chances == sorted(chances, reverse=True)
    for name in ("left", "front"):
        tap(ada, arc(name)["brace"]["command"])
    assert orders_of(ambush, "shields") == [Order("shields", "brace", arcs=("front", "left"))]
    assert ada.station("shields")["rolls"][0]["chance"] == chances[1]
    for name in ("left", "front"):
        tap(ada, arc(name)["brace"]["command"])
    assert orders_of(ambush, "shields") == []


@pytest.mark.parametrize(
    ("mission", "flown"),
    [
        ({"mode": "attack", "target": "Thornback"}, "attack Thornback"),
        ({"mode": "harry", "target": "Cinder"}, "harry Cinder"),
        ({"mode": "screen"}, "guard Lantern"),
    ],
)
def test_the_wing_is_told_the_mission_that_will_be_flown(ambush, mission, flown):
    ada = ambush.player("Ada", "wing")
    ada.order("wing", "mission", squadron="Amber Flight", **mission)
    assert ada.station("wing")["panel"]["flights"][0]["mission"] == flown


def test_joining_a_team_shows_what_it_costs_at_the_post(ambush):
    ada = ambush.player("Ada", "gunnery", "pilot", "captain")
    (teams,) = ada.station("gunnery")["teams"]
    costs = {person["name"]: person["cost"] for person in teams["people"]}
    assert (costs["Dax Ferreira"], costs["Ines Varga"]) == ("-1D to pilot", "Their boosts lapse")
    before = ada.station("pilot")["rolls"][0]["pool"]["dice"]
    ada.do("add_team", ship="Lantern", team={"members": ["Dax Ferreira"], "battery": "Pulse cannon (turret)"})
    assert ada.station("pilot")["rolls"][0]["pool"]["dice"] == before - 1


def test_the_pilot_plots_a_jump_and_can_put_a_team_to_it(ambush):
    ada = ambush.player("Ada", "pilot")
    assert "teams" not in ada.station("pilot")
    ada.order("pilot", "plot_jump")
    view = ada.station("pilot")
    assert [switch["label"] for switch in view["panel"]["switches"]][:2] == ["Plot 0/45", "Jump"]
    assert [teams["job"] for teams in view["teams"]] == ["plot_jump"]
    ada.do("add_team", ship="Lantern", team={"members": ["Ines Varga", "Tobias Okonde"], "job": "plot_jump"})
    assert any(roll["what"].startswith("Astrogation, led by") for roll in ada.station("pilot")["rolls"])


@pytest.mark.slow
@pytest.mark.parametrize(("station", "kind"), [("pilot", "ram"), ("captain", "board"), ("comms", "hail")])
def test_a_ram_a_boarding_and_a_hail_show_their_chance_before_and_after_the_choice(ambush, station, kind):
    ambush.gm.do("place", unit="Cinder", x=2, y=0, heading=90)
    ada = ambush.player("Ada", *{station, "captain", "pilot"})
    ada.order("captain", "command", to="comms")
    offer = next(offer for offer in ada.station(station)["offers"] if offer["kind"] == kind)
    pick = next(pick for pick in offer["picks"] if pick["label"] == "Cinder")
    ada.do("add_order", ship="Lantern", order=pick["order"])
    (roll,) = [roll for roll in ada.station(station)["rolls"] if roll["task"] == kind]
    assert roll["chance"] == pick["chance"]
    assert (roll["chance"] > 0) == (kind != "hail")  # an unhurt ship does not listen
    assert roll["note"] in ada.streamed().replace("&#39;", "'")
