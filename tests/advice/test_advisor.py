import random

import pytest
from msgspec.structs import replace

from d6bridge import CombinedAction, Declare, Forbidden, Order, Plan, advise, fight, load_scenario, simulate, start
from d6bridge.advice.advisor import best_plan, complete
from d6bridge.advice.captains.estimates import Estimate
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.odds.fire import fire_odds
from d6bridge.rules.actions import Disable, SetDamage, Withdraw
from d6bridge.rules.legality import problems
from d6bridge.rules.orders import Team
from d6bridge.rules.stations import STATIONS
from tests.support import Turn, after, armed, battle_of, duel, flights, person, plan, ship


def test_plans_are_legal_ranked_distinct_and_give_their_figures():
    battle = start(load_scenario("ambush"), 1)
    plans = advise(battle, "Lantern")
    assert len({repr(advice.plan) for advice in plans}) == 3
    assert [advice.worth for advice in plans] == sorted((advice.worth for advice in plans), reverse=True)
    assert plans[0].plan == best_plan(battle, "Lantern")
    for advice in plans:
        assert problems(battle, battle.ships["Lantern"], advice.plan) == []
        assert f"deal {advice.dealt:.1f} points and take {advice.taken:.1f}" in advice.reason


def test_advice_does_not_depend_on_what_the_side_cannot_see():
    lurker = ship("Lurker", "red", x=3, hidden=True)
    hurt = after(duel(None, None, lurker, seed=99), SetDamage("Birch", "hull", 12), Disable("Birch", "pilot"))
    assert advise(hurt, "Ash") == advise(duel(), "Ash")


def test_there_is_no_advice_for_a_ship_that_is_out():
    battle = after(duel(None, None, ship("Elm", "blue")), Withdraw("Ash"))
    with pytest.raises(Forbidden, match="out of the fight"):
        advise(battle, "Ash")


def test_the_mean_that_plans_are_ranked_on_is_the_exact_one():
    forecast = Forecast(with_assumed_orders(duel(), "blue"), "Ash", plan(target="Birch"))
    [volley] = forecast.volleys
    exact = fire_odds(forecast.battle, [volley]).mean
    assert Estimate.of(forecast.battle, volley).best(most_shots=1)[0] == pytest.approx(exact, abs=1e-6)


def test_a_forecast_shows_the_pools_that_are_then_rolled():
    orders = plan(Order("captain", "boost", "gunnery"), Order("pilot", "assist", roll="maneuver"), turn=20, speed=9)
    forecast = Forecast(with_assumed_orders(duel(birch={"y": 30}), "blue"), "Ash", orders)
    turn = Turn(duel(birch={"y": 30}), {"Maneuver": 99}, Ash=orders)
    assert [roll.pool for roll in forecast.rolls] == [request.pool for request in turn.requests["Maneuver"]]
    assert [volley.attack for volley in forecast.volleys] == [request.pool for request in turn.requests["To hit"]]


def test_a_suggestion_is_built_round_what_others_chose():
    theirs = (
        Order("captain", "command", "comms"),
        Order("captain", "tactics", mode="deceive"),
        Order("pilot", "evade", mode="full"),
    )
    draft = Plan((*theirs, Order("gunnery", "order_scan")), turn=-30, speed=2)
    made = complete(
        with_assumed_orders(duel(), "blue"), "Ash", draft, {"captain", "pilot"}, {"captain", "pilot", "gunnery"}
    )
    assert {order for order in made.orders if order.by in ("captain", "pilot")} == set(theirs)
    assert (made.turn, made.speed, made.target) == (-30, 2, "Birch")


def test_an_automatic_captain_commands_the_players_next_after_the_three_orders():
    battle = duel({"command": {"captain": "4D", "first_officer": "1D"}})
    made = complete(with_assumed_orders(battle, "blue"), "Ash", Plan(), {"comms"}, {"comms"})
    assert {order.to for order in made.orders if order.do == "command"} == {"pilot", "gunnery", "shields", "comms"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_best_captain_plays_any_bridge_legally(seed):
    dice = random.Random(seed)

    def odd_ship(name, side):
        sheet = armed(kind=dice.choice(["gun", "gun", "ion", "tractor"]), ammo=dice.choice([None, 2]), damage="7D")
        sheet |= {
            "shields": dice.choice([None, "2D"]),
            "space": dice.choice([0, 6]),
            "command": f"{dice.randint(1, 8)}D",
        }
        return ship(
            name,
            side,
            sheet,
            x=dice.randint(-20, 20),
            y=dice.randint(-20, 20),
            squadron=flights(f"{name} flight")[: dice.randint(0, 1)],
        )

    ships = [odd_ship(name, side) for name, side in (("Ash", "blue"), ("Elm", "blue"), ("Birch", "red"))]
    battle = battle_of(*ships, seed=seed, stack_boosts=seed % 2 == 0, first_officer_boost=dice.choice(["1D", "+1"]))
    battle = after(battle, *(Disable("Ash", station) for station in dice.sample(STATIONS, seed % 5)))
    declared = 0
    for step in fight(battle):
        declared += isinstance(step.action, Declare)
        if step.battle.turn > 3:
            break
    assert declared >= 3


@pytest.mark.parametrize(("best", "book"), [("blue", "red"), ("red", "blue")])
def test_the_best_captain_beats_the_book_from_either_side(best, book):
    assert simulate(load_scenario("duel"), 12, captains={book: "book"}).chance(best) >= 0.75


def test_two_best_captains_settle_it():
    assert simulate(replace(load_scenario("duel"), name="Mirror"), 4).draws == 0


def test_a_repair_teams_forecast_is_the_combined_actions_odds():
    people = [person("Oda", repair="4D+2", command="4D"), person("Wick", repair="3D", command="2D")]
    battle = after(duel({"aboard": ["Oda", "Wick"]}, people=people), SetDamage("Ash", "engines", 1))
    [roll] = Forecast(
        with_assumed_orders(battle, "blue"), "Ash", plan(also="engineering", teams=(Team(("Oda", "Wick")),))
    ).rolls
    action = CombinedAction(command="4D", skill="4D+2", helpers=["3D"])
    assert (roll.chance, roll.alone) == pytest.approx((action.chance(20), action.chance_alone(20)))
