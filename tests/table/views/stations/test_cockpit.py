"""A player aboard a small craft."""

import pytest

from tests.table.rig import ship
from tests.table.views.stations.tapping import tap


def aboard(rig, scenario, ship, seat):
    rig.start(scenario)
    cockpit, ada = rig.battle.ships[ship].cockpit, rig.player("Ada")
    ada.do("sit", ship=ship, stations=list(cockpit.seats_of(cockpit.person(seat))))
    return ada


@pytest.fixture
def ace(rig):
    """A lone pilot, with a fighter close ahead."""
    ada = aboard(rig, "Torpedo run", "Vigil 1", "pilot")
    rig.gm.do("place", unit="Vigil 1", x=0, y=100, heading=0)
    rig.gm.do("place", unit="Sentry 1", x=0, y=106, heading=180)
    return ada


def fire_at(person, name):
    contacts = person.station("pilot")["panel"]["guns"]["contacts"]
    tap(person, next(contact for contact in contacts if contact["name"] == name)["command"])


def test_a_lone_pilot_has_one_console_that_shows_the_price_of_each_action(ace):
    assert [view["station"] for view in ace.view()["stations"]] == ["pilot"]
    assert {"fire", "evade", "brace", "scan"} <= {offer["kind"] for offer in ace.station("pilot")["offers"]}
    ace.do("set_course", ship="Vigil 1", speed=5)
    assert ace.station("pilot")["standing"]["text"] == "1 action: a second costs 1D on every roll"
    ace.order("pilot", "evade", ship="Vigil 1")
    fire_at(ace, "Sentry 1")
    view = ace.station("pilot")
    assert view["standing"]["text"] == "3 actions: -2D to every roll"
    assert ["several actions", "-2D"] in view["volleys"][0]["attack"]["modifiers"]
    fire_at(ace, "Sentry 1")
    assert "volleys" not in ace.station("pilot")


def test_a_shot_at_a_small_craft_shows_each_band(ace):
    fire_at(ace, "Sentry 1")
    bands = ace.station("pilot")["panel"]["guns"]["salvo"]["expected"]["bands"]
    assert list(bands) == ["miss", "no_damage", "shields_blown", "light", "heavy", "severe", "destroyed"]
    assert sum(bands.values()) == pytest.approx(1)
    assert "shields blown" in ace.streamed()


def test_one_play_is_a_lone_pilots_whole_turn(ace):
    (place, play), *_ = ((n, p) for n, p in enumerate(ace.station("pilot")["plays"]) if "Sentry 1" in p["title"])
    tap(ace, play["command"])
    view = ace.station("pilot")
    assert view["plays"][place]["taken"]
    assert view["volleys"]


def test_a_turret_gunner_fires_their_own_turret_and_no_other(rig):
    ada = aboard(rig, "Rust and luck", "Magpie", "gunnery_2")
    tap(ada, ada.station("gunnery_2")["panel"]["contacts"][0]["command"])
    (order,) = ada.station("gunnery_2")["orders"]
    assert (order["by"], order["do"]) == ("gunnery_2", "fire")
    theirs = order | {"by": "gunnery"}
    assert ada.send("set_orders", ship="Magpie", station="gunnery_2", orders=[theirs]).status_code == 403


def test_a_pilots_play_says_when_it_has_no_dodge(ace):
    plays = ace.station("pilot")["plays"]
    dodges = [any(order["do"] == "evade" for order in play["command"].get("orders", ())) for play in plays]
    assert ["no evading" not in play["price"].lower() for play in plays] == dodges
    assert not all(dodges)


@pytest.fixture
def pilot(rig):
    """Of a freighter that must get away."""
    ships = [
        ship("Magpie", "blue", sheet="Jackdaw freighter", party="Magpie crew"),
        ship("Hound", "red", 24, sheet="Gaff cutter"),
    ]
    rig.start(
        rig.gm.save("scenario", {"name": "Run", "ship": ships, "objective": [{"side": "blue", "goal": "escape"}]})
    )
    return rig.player("Ada", "pilot", ship="Magpie")


def ordered(rig):
    return {order.do for order in rig.plan("Magpie").orders}


def test_a_jump_waits_for_the_plot_of_a_player_who_has_yet_to_choose(rig, pilot):
    bo = rig.player("Bo", "sensors", ship="Magpie")
    rig.until_due("Magpie")
    pilot.do("set_orders", ship="Magpie", station="pilot", orders=[{"by": "pilot", "do": "jump"}])
    assert ("jump" in ordered(rig), pilot.station("pilot")["held"]) == (False, [{"by": "pilot", "do": "jump"}])
    pilot.do("ready", ship="Magpie")
    bo.order("sensors", "plot_jump", ship="Magpie")
    assert {"plot_jump", "jump"} <= ordered(rig)


def test_a_pilot_can_jump_on_the_plot_of_a_seat_that_nobody_holds(rig, pilot):
    ada, bo = pilot, rig.player("Bo", "shields", ship="Magpie")
    rig.until_due("Magpie")
    assert [order.by for order in rig.plan("Magpie").orders if order.do == "plot_jump"] not in ([], ["pilot"])
    ada.order("pilot", "jump", ship="Magpie")
    ada.order("pilot", "evade", ship="Magpie")
    bo.order("shields", "brace", ship="Magpie", arcs=["back"])
    assert {"plot_jump", "jump", "evade", "brace"} <= ordered(rig)
    ada.order("pilot", "plot_jump", ship="Magpie")
    assert [order.by for order in rig.plan("Magpie").orders if order.do == "plot_jump"] == ["pilot"]
