"""The best captain's sense, one situation at a time."""

import pytest

from d6bridge import Order, Plan, advise, fight, load_scenario, start
from d6bridge.advice.advisor import best_plan, complete
from d6bridge.advice.captains.regular import regular_plan
from d6bridge.advice.forecast import with_assumed_orders
from d6bridge.rules.actions import SetDamage
from d6bridge.rules.legality import problems
from d6bridge.rules.procedures.hazards import hazards_on
from d6bridge.rules.setup.adventure import Terrain
from d6bridge.rules.space.paths import end_of
from d6bridge.rules.stations import ESSENTIAL
from tests.support import after, armed, duel, flights, ship


def kinds(plan):
    return [order.do for order in plan.orders]


@pytest.mark.parametrize(("captain", "first_officer"), [("3D", "1D"), ("2D", "2D"), ("5D", "4D"), ("9D", "8D")])
def test_the_three_orders_come_first(captain, first_officer):
    battle = duel({"command": {"captain": captain, "first_officer": first_officer}})
    for advice in advise(battle, "Ash"):
        assert set(ESSENTIAL) <= {order.to for order in advice.plan.orders if order.do == "command"}


def test_it_braces_the_arc_that_faces_the_enemy():
    battle = duel({"sheet": {"space": 0} | armed(arcs={"turret": 6})}, {"x": 20, "y": 0, "heading": 270})
    made = complete(with_assumed_orders(battle, "blue"), "Ash", Plan(), {"pilot"}, {"pilot"})
    assert [order.arcs for order in made.orders if order.do == "brace"] == [("right",)]


def test_guns_that_cannot_hurt_hold_their_fire():
    flak = armed(name="Flak", scale="starfighter", damage="2D")["weapon"]
    shots = best_plan(duel({"sheet": {"weapon": [*armed()["weapon"], *flak]}}), "Ash").shots
    assert shots["Flak"] == 0 < shots["Gun"]


def test_it_keeps_out_of_mines():
    battle = duel(None, {"y": 40})
    battle.terrain = (Terrain("mines", 4, y=8),)
    made, ash = best_plan(battle, "Ash"), battle.ships["Ash"]
    assert made.speed > 0
    assert hazards_on(battle.terrain, ash, end_of(battle, ash, made.turn, made.speed)) == []


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize("captain", [best_plan, lambda battle, name: regular_plan(battle, battle.ships[name], None)])
def test_it_calls_for_help_only_if_the_gamemaster_allows_that(captain, allowed):
    battle = duel(None, None, ship("Elm", "blue", x=9, arrives=5), automatic_calls=allowed)
    assert ("distress" in kinds(captain(battle, "Ash"))) == allowed


def test_nobody_surrenders_with_a_player_aboard():
    battle = duel({"sheet": {"space": 0, "hyperdrive": 0}, "resolve": "wary"}, None, ship("Elm", "red", x=9))
    battle = after(battle, SetDamage("Ash", "hull", battle.ships["Ash"].hull_points - 1))
    assert "surrender" in kinds(best_plan(battle, "Ash"))
    assert "surrender" not in kinds(complete(with_assumed_orders(battle, "blue"), "Ash", Plan(), {"comms"}, {"comms"}))


@pytest.mark.slow
def test_an_outgunned_ship_does_not_dodge_until_the_draw():
    battle = duel({"resolve": "fanatic"}, {"sheet": {"hull": "9D"}, "resolve": "fanatic"})
    late = [step.action for step in fight(battle) if step.battle.turn > 5 and hasattr(step.action, "plan")]
    assert all(Order("pilot", "evade", mode="full") not in action.plan.orders for action in late)
    *_, last = fight(battle)
    assert last.battle.winner == "red"


def test_a_small_craft_gets_advice():
    battle = start(load_scenario("Rust and luck"), 1)
    craft = next(iter(battle.ships.values()))
    assert [problems(battle, craft, advice.plan) for advice in advise(battle, craft.name)][:1] == [[]]


def test_an_automatic_pilot_makes_do_with_the_power_that_a_player_leaves():
    known = with_assumed_orders(duel(None, {"y": 90}), "blue")
    drain = Plan((Order("engineering", "transfer", take=("engines",), give=("thrusters",)),))
    assert complete(known, "Ash", Plan(), {"engineering"}, {"engineering"}).speed == 12
    assert complete(known, "Ash", drain, {"engineering"}, {"engineering"}).speed == 10


def test_of_two_enemies_it_goes_for_the_one_whose_guns_can_hurt_it():
    popguns = {
        "weapon": [armed(name=f"Popgun {number}", damage="1D", fire_control="0D")["weapon"][0] for number in range(4)]
    }
    harmless = ship("Elm", "red", popguns, x=-2, y=39, heading=180)
    assert best_plan(duel(None, {"x": 2, "y": 40, "sheet": armed(damage="6D")}, harmless), "Ash").target == "Birch"


def test_a_squadron_that_is_attacking_the_main_target_by_name_is_not_told_to_again():
    battle = duel({"squadron": flights("Moths")})
    battle.squadrons["Moths"].mark, battle.ships["Birch"].last_harried = "Birch", battle.turn - 1
    assert not [order for order in best_plan(battle, "Ash").orders if order.do == "mission"]


@pytest.mark.parametrize(("heavy_guns", "flak_shots"), [(True, False), (False, True)])
def test_flak_is_fired_at_a_hull_only_by_a_ship_that_has_nothing_heavier(heavy_guns, flak_shots):
    weapons = armed(name="Flak", scale="starfighter")["weapon"] + armed()["weapon"] * heavy_guns
    assert bool(best_plan(duel({"sheet": {"weapon": weapons}}), "Ash").shots["Flak"]) == flak_shots
