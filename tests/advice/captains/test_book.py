"""The book captain."""

from itertools import combinations

import pytest

from d6bridge.advice.autoplay import fight
from d6bridge.advice.captains.book import book_plan
from d6bridge.formats.catalog import load_scenario
from d6bridge.rules.actions import Declare, Disable
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.deployment import start
from d6bridge.rules.geometry import arc_towards, distance
from d6bridge.rules.legality import problems
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import STATIONS
from tests.support import Turn, after, armed, duel, flights, quiet, ship

BOOK = {"blue": "book", "red": "book"}


def plan_of(battle):
    return book_plan(battle, battle.ships["Ash"])


def bridge_of(battle):
    return command_budget(battle.ships["Ash"].bridge, plan_of(battle).orders)


@pytest.mark.parametrize(
    ("captain", "deputy", "wing", "commanded", "boosted"),
    [
        ("1D", "1D", False, "pilot", False),
        ("2D", "1D", False, "pilot gunnery", False),
        ("2D", "2D", False, "first_officer pilot gunnery shields", False),
        ("3D", "2D", True, "first_officer pilot gunnery shields wing", False),
        ("3D", "2D", False, "first_officer pilot gunnery shields engineering", False),
        ("4D", "2D", False, "first_officer pilot gunnery shields engineering", True),
        ("4D", "3D", True, "first_officer pilot gunnery shields wing engineering", True),
        ("5D", "1D", False, "pilot gunnery shields engineering", True),
    ],
)
def test_it_commands_in_order_while_dice_last_through_the_first_officer(captain, deputy, wing, commanded, boosted):
    entry = {"command": {"captain": captain, "first_officer": deputy}, "squadron": flights("Moths") * wing}
    outcome = bridge_of(duel(entry))
    assert set(outcome.commanded) == set(commanded.split())
    assert {boost.to for boost in outcome.given["boost"]} == ({"gunnery"} if boosted else set())


def test_it_evades_and_fires_two_shots_at_the_nearest_enemy():
    battle = duel(None, None, ship("Elm", "red", y=7))
    assert (plan_of(battle).target, plan_of(battle).shots) == ("Elm", {"Gun": 2})
    assert [order.effective_mode for order in bridge_of(battle).given["evade"]] == ["combat"]
    assert plan_of(duel({"sheet": armed(rate=1)})).shots == {"Gun": 1}


def test_it_repairs_the_worst_damage():
    battle = duel({"damage": {"hull": 1, "left shields": 4, "engines": 2}})
    assert Turn(battle, Ash=plan_of(battle))["Ash"].repairs == {"left shields": 0}


@pytest.mark.parametrize("arc", ["front", "left", "right", "back"])
def test_it_closes_to_short_range_with_its_strongest_arc_on_the_enemy(arc):
    battle = duel({"sheet": armed(arcs={"front": 1, arc: 8})}, {"x": 30, "y": 40})
    for _ in range(18):
        battle = Turn(battle, {"Maneuver?": 20}, Ash=plan_of(battle)).battle
    ash, birch = battle.ships.values()
    assert distance(ash, birch) <= 15
    assert arc_towards(ash, birch) == arc


def test_its_plan_is_legal_whoever_is_disabled():
    for stations in combinations(STATIONS, 2):
        battle = after(duel({"squadron": flights("Moths")}), *(Disable("Ash", station) for station in stations))
        assert not problems(battle, battle.ships["Ash"], plan_of(battle))


def test_it_can_take_over_a_ship_that_must_declare_again():
    deceive = quiet(Order("captain", "tactics", mode="deceive"))
    battle = Turn(duel({"command": {"captain": "4D"}}), {"Deceive": 20}, Ash=deceive, until="redeclare").battle
    assert after(battle, Declare("Ash", plan_of(battle))).phase == "resolve"


@pytest.mark.parametrize("name", ["duel", "ambush", "fleet"])
def test_it_plays_each_bundled_battle_to_its_end_and_never_reroutes_power(name):
    steps = list(fight(start(load_scenario(name), 1), BOOK))
    orders = [order for step in steps if isinstance(step.action, Declare) for order in step.action.plan.orders]
    assert {order.do for order in orders} <= {"command", "boost", "evade", "plot_jump", "jump", "surrender"}
    assert steps[-1].battle.winner in BOOK


@pytest.mark.slow
def test_the_duel_is_even_and_usually_decided_in_five_to_ten_turns():
    scenario = load_scenario("duel")
    ends = [list(fight(start(scenario, seed), BOOK))[-1].battle for seed in range(200)]
    assert sum(5 <= end.turn <= 10 and end.winner is not None for end in ends) > 140
    assert 75 < sum(end.winner == "blue" for end in ends) < 125


def test_an_automatic_battle_is_drawn_after_fifty_turns():
    unarmed = {"sheet": {"weapon": [], "space": 0}}
    end = list(fight(duel(unarmed, unarmed), BOOK))[-1].battle
    assert (end.turn, end.winner, end.phase) == (50, None, "over")
