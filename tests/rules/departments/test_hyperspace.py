"""Plotting a jump, and making it (section 10)."""

import pytest

from d6bridge.dice.odds import code_distribution
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Place
from d6bridge.rules.geometry import distance
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.setup.settings import Settings
from tests.support import GUN, Turn, after, armed, craft, duel, flights, hit, person, plan, quiet

PLOT, JUMP = Order("pilot", "plot_jump"), Order("pilot", "jump")
JUMP_TOTAL = Settings().jump_plot
DONE = {"Astrogation": JUMP_TOTAL}


def test_the_plot_adds_up_and_the_ship_fires_before_it_goes():
    first = Turn(duel({"squadron": flights("Moths")}), {"Astrogation": 30}, Ash=quiet(PLOT, JUMP))
    assert "plot is not finished" in first.texts("jump")[-1]
    second = Turn(first.battle, {"Astrogation": 15}, Ash=plan(PLOT, JUMP))
    assert (second.needed("Astrogation"), second.pools("Ash: To hit")[0]) == ([15], "8D+1")
    assert (second["Ash"].status, second["Moths"].status, second.battle.winner) == ("jumped", "jumped", "red")


def test_a_4d_crew_needs_about_four_turns():
    totals = code_distribution(4, 0, "cancel")
    three = totals + totals + totals
    assert three.at_least(JUMP_TOTAL) < 0.5 < (three + totals).at_least(JUMP_TOTAL)


@pytest.mark.parametrize(
    ("battle", "says"),
    [
        (duel({"damage": {"hyperdrive": 1}}), "hyperdrive is damaged"),
        (duel(scene={"terrain": [{"kind": "gravity_well", "radius": 5}]}), "inside the gravity well"),
        (duel(None, {"sheet": armed(kind="tractor")}), "held fast"),
    ],
)
def test_what_stops_a_jump_leaves_the_plot_as_it_is(battle, says):
    turn = Turn(battle, hit(0) | DONE, order=["Birch", "Ash"], Ash=quiet(PLOT, JUMP), Birch=plan())
    assert says in turn.texts("jump")[-1]
    assert (turn["Ash"].status, turn["Ash"].jump_plot) == ("fighting", JUMP_TOTAL)


def test_a_ship_can_fly_out_of_a_well_and_jump_in_one_turn():
    battle = duel(scene={"terrain": [{"kind": "gravity_well", "radius": 5}]})
    assert Turn(battle, DONE, Ash=quiet(PLOT, JUMP, speed=6))["Ash"].status == "jumped"


@pytest.mark.parametrize(
    ("sheet", "orders", "says"), [({"hyperdrive": 0}, [PLOT], "no hyperdrive"), ({}, [JUMP], "Plot the jump first")]
)
def test_a_jump_needs_a_drive_and_a_plot(sheet, orders, says):
    with pytest.raises(Forbidden, match=says):
        Turn(duel({"sheet": sheet}), Ash=quiet(*orders))


def test_the_hyperdrive_can_be_aimed_at_and_repaired():
    aimed = plan(Order("gunnery", "detail", battery=GUN, system="hyperdrive"), target="Birch")
    turn = Turn(duel(None, {"damage": {"front shields": 6}}), hit(1), Ash=aimed)
    assert turn["Birch"].damage["hyperdrive"] == 1
    mended = Turn(turn.battle, {"Repair of hyperdrive": 20}, Birch=quiet(also="engineering", repair="hyperdrive"))
    assert "hyperdrive" not in mended["Birch"].damage


def test_named_characters_plot_as_a_combined_action():
    people = [person("Oda", command="4D", astrogation="5D"), person("Pike", astrogation="3D")]
    orders = quiet(PLOT, teams=(Team(("Oda", "Pike"), job="plot_jump"),))
    turn = Turn(
        duel({"aboard": ["Oda", "Pike"]}, people=people), {"Pike helps": 21, "Astrogation, led by Oda": 19}, Ash=orders
    )
    assert (turn.pools("Astrogation, led by Oda"), turn["Ash"].jump_plot) == (["6D"], 19)


@pytest.mark.parametrize(("scan", "seen"), [(14, 0), (15, 20)])
def test_only_a_lock_shows_the_plot(scan, seen):
    scanning = quiet(Order("sensors", "scan", target="Ash"), also="sensors")
    turn = Turn(duel(), {"Astrogation": 20, "Scan": scan}, Ash=quiet(PLOT), Birch=scanning)
    assert seen_by(turn.battle, "red").ships["Ash"].jump_plot == seen


def test_a_carrier_takes_along_the_craft_that_are_close():
    battle = duel(None, None, craft("Pip", "blue", carrier="Ash"), craft("Kit", "blue", carrier="ash"))
    assert distance(battle.ships["Pip"], battle.ships["Ash"]) == 2
    turn = Turn(after(battle, Place("Kit", 9, 0, 0)), DONE, Ash=quiet(PLOT, JUMP))
    assert (turn["Pip"].status, turn["Kit"].status) == ("jumped", "fighting")


def test_a_jump_with_no_hyperdrive_is_refused_for_that_reason():
    with pytest.raises(Forbidden, match="no hyperdrive"):
        Turn(duel({"sheet": {"hyperdrive": 0}}), Ash=quiet(Order("pilot", "jump")))
