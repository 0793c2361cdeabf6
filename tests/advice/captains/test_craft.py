"""Automatic captains in small craft."""

import pytest

from d6bridge import Code, load_scenario, start
from d6bridge.advice.autoplay import fight
from d6bridge.advice.captains import CAPTAINS
from d6bridge.advice.captains.craft.exact import exact_harm
from d6bridge.advice.captains.craft.harm import BAND_WORTH, PlannedShot, rough_harm
from d6bridge.advice.captains.craft.plan import craft_plan
from d6bridge.advice.captains.intent import JUST_FIGHT
from d6bridge.advice.odds.bands import attack_odds
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.craft_actions import actions_taken
from tests.support import DART, battle_of, craft, person, ship

every_captain = pytest.mark.parametrize("captain", CAPTAINS)

SHOT = PlannedShot(Code(7, 1), 10, Code(6), False, 0, Code(6), Code(2), "craft", "cancel", True)
TORPEDO = {"name": "Torpedo", "arcs": {"front": 1}, "damage": "11D", "ranges": [3, 6, 10], "ammo": 2}


def plan_of(battle, captain, name="Ash", *draft):
    return craft_plan(battle, battle.ships[name], JUST_FIGHT, captain, *draft)


def test_the_best_captain_weighs_the_odds_that_players_are_shown():
    _, *bands = attack_odds("7D+1", 10, "6D", "2D", dodge="6D").values()
    assert exact_harm(SHOT) == pytest.approx(sum(map(float.__mul__, bands, BAND_WORTH)), abs=1e-6)
    assert rough_harm(SHOT) == pytest.approx(exact_harm(SHOT), abs=0.15)


@every_captain
def test_it_turns_on_an_enemy_and_fires(captain):
    plan = plan_of(battle_of(craft("Ash", "blue"), craft("Birch", "red", x=8, y=8)), captain)
    assert plan.turn == 45
    assert [order.target for order in plan.orders if order.do == "fire"] == ["Birch"]


@every_captain
def test_out_of_range_it_wastes_no_action_on_guns_or_dodging(captain):
    battle = battle_of(craft("Ash", "blue", {"shields": None}), craft("Birch", "red", y=200))
    plan = plan_of(battle, captain)
    assert plan.speed >= 10
    assert not {"fire", "evade"} & {order.do for order in plan.orders}
    assert actions_taken(battle.ships["Ash"], plan).total() == 1 + len(plan.orders)


@every_captain
def test_it_takes_torpedoes_to_a_capital_ship(captain):
    bomber = craft("Ash", "blue", {"weapon": [*DART["weapon"], TORPEDO]})
    plan = plan_of(battle_of(bomber, ship("Birch", "red", y=9)), captain)
    assert [order.battery for order in plan.orders if order.do == "fire"] == ["Torpedo (front)"]


@every_captain
def test_a_fighter_presses_in_while_there_is_room_and_then_breaks_past(captain):
    far, near = (
        plan_of(battle_of(craft("Ash", "blue"), craft("Birch", "red", y=y, heading=180)), captain) for y in (3, 1)
    )
    assert (far.turn, far.speed, any(order.do == "fire" for order in far.orders)) == (0, 2, True)
    assert (abs(near.turn), near.speed) == (45, 10)


def test_the_best_pilot_stays_on_a_tail():
    plan = plan_of(battle_of(craft("Ash", "blue"), craft("Birch", "red", y=1)), "best")
    assert plan.speed == 0 and any(order.do == "fire" for order in plan.orders)


@pytest.mark.parametrize("captain", ["regular", "best"])
@pytest.mark.parametrize(("hull", "scans"), [("2D", False), ("8D", True)])
def test_a_pilot_scans_only_for_a_weak_point_that_the_guns_need(captain, hull, scans):
    freighter = {"weapon": [{**DART["weapon"][0], "arcs": {"turret": 1}}]}
    battle = battle_of(craft("Ash", "blue", freighter), craft("Birch", "red", {"hull": hull}, y=3))
    assert any(order.do == "scan" for order in plan_of(battle, captain).orders) == scans


def test_a_player_keeps_their_orders_and_is_given_no_others():
    battle = start(load_scenario("Rust and luck"), 1)
    battle.ships["Talon 1"].x = battle.ships["Talon 1"].y = 4
    draft = Plan((Order("pilot", "evade"),), turn=-30, speed=2)
    plan = plan_of(battle, "best", "Magpie", draft, {"pilot", "gunnery"})
    assert (plan.turn, plan.speed) == (-30, 2)
    assert [order for order in plan.orders if order.by in ("pilot", "gunnery")] == list(draft.orders)
    assert any(order.by == "gunnery_2" for order in plan.orders)


@pytest.mark.slow
@every_captain
def test_an_ace_usually_beats_a_novice(captain):
    people = [person("Ace", piloting="7D+1", gunnery="4D"), person("Novice", piloting="4D", gunnery="4D")]
    ships = (
        craft("Ash", "blue", officers={"pilot": "Ace"}),
        craft("Birch", "red", y=40, heading=180, officers={"pilot": "Novice"}),
    )
    battles = (battle_of(*ships, people=people, seed=seed) for seed in range(30))
    ends = [list(fight(battle, dict.fromkeys(("blue", "red"), captain)))[-1].battle for battle in battles]
    assert sum(end.winner == "blue" for end in ends) >= 21  # of the 25 to be expected
