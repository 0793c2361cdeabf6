"""The regular captain."""

from itertools import combinations

import pytest

from d6bridge import Order, load_scenario, simulate
from d6bridge.advice.captains.regular import regular_plan
from d6bridge.rules.actions import Disable
from d6bridge.rules.legality import problems
from d6bridge.rules.stations import STATIONS
from tests.support import after, armed, duel, flights


def plan_of(battle):
    return regular_plan(battle, battle.ships["Ash"])


def test_every_station_has_something_to_do():
    battle = duel(
        {"squadron": flights("Moths"), "sheet": armed(arcs={"front": 3, "back": 2})}, {"squadron": flights("Wasps")}
    )
    orders = plan_of(battle).orders
    assert {order.by for order in orders} == set(STATIONS)
    assert {"brace", "scan", "jam", "transfer", "mission", "evade"} <= {order.do for order in orders}


def test_an_officer_with_no_die_to_act_with_is_commanded_only_for_the_free_repair():
    def last_die(**entry):
        orders = plan_of(duel({"command": {"captain": "3D"}, **entry})).orders
        return [order.to if order.do == "command" else order.do for order in orders if order.by == "captain"][-1]

    assert (last_die(), last_die(damage={"hull": 1})) == ("boost", "engineering")


def test_it_braces_the_arc_that_will_face_the_enemy():
    battle = duel({"sheet": armed(arcs={"left": 4})})
    assert [order.arcs for order in plan_of(battle).orders if order.do == "brace"] == [("left",)]


def test_it_fires_more_shots_at_an_easy_mark():
    nimble = {"sheet": {"maneuverability": "6D"}}
    assert plan_of(duel(None, {"sheet": {"space": 0}})).shots["Gun"] > plan_of(duel(None, nimble)).shots["Gun"]


@pytest.mark.parametrize("command", ["1D", "3D", "7D"])
def test_its_plan_is_legal_whoever_is_disabled(command):
    for stations in combinations(STATIONS, 2):
        battle = duel({"squadron": flights("Moths"), "command": {"captain": command}, "damage": {"front shields": 4}})
        battle = after(battle, *(Disable("Ash", station) for station in stations))
        assert not problems(battle, battle.ships["Ash"], plan_of(battle))


@pytest.mark.slow
def test_it_stands_between_the_book_and_the_best():
    def chance(other, battles):
        return simulate(load_scenario("duel"), battles, captains={"blue": "regular", "red": other}).chance("blue")

    assert chance("book", 60) > 0.7
    assert 0.05 < chance("best", 60) < 0.45


def test_with_nobody_in_sight_it_boosts_the_sweep():
    battle = duel(None, {"hidden": True})
    orders = regular_plan(battle, battle.ships["Ash"]).orders
    assert {Order("sensors", "scan"), Order("captain", "boost", "sensors")} <= set(orders)
