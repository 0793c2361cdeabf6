from random import Random

import pytest
from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.odds.contests import boarding_chance
from d6bridge.rules.departments.boarding import after_round, boarders_won, boarding_of
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.state import Boarding
from tests.support import duel, person, quiet


@pytest.mark.parametrize(("strength", "well_led"), [((50, 50), False), ((40, 50), True), ((55, 50), False)])
def test_the_chance_of_a_boarding_is_that_of_fighting_it_out(strength, well_led):
    start, random, fights = Boarding("Tern", "blue", "Cinder", strength, (20, 20), well_led), Random(1), 4000

    def roll(dice):
        return sum(random.randint(1, 6) for _ in range(dice))

    def fight(boarding):
        while (won := boarders_won(boarding)) is None:
            boarding = after_round(boarding, roll(2 + well_led), roll(2))
        return won

    assert boarding_chance(start, "off") == pytest.approx(sum(fight(start) for _ in range(fights)) / fights, abs=0.03)


def test_the_odds_of_a_boarding_leave_out_defenders_who_are_away():
    battle = duel({"sheet": {"troops": 50}}, {"y": 2, "sheet": {"troops": 200, "complement": 400, "space": 0}})
    orders = quiet(Order("captain", "board", target="Birch"))
    [at_home] = Forecast(battle, "Ash", orders).rolls
    battle.boardings = (Boarding("Birch", "red", "Cedar", (200, 10), (20, 20)),)
    [away] = Forecast(battle, "Ash", orders).rolls
    assert "1 to their 6" in at_home.note and "1 to their 2" in away.note
    assert away.chance > at_home.chance


@pytest.mark.parametrize(("skill", "well_led"), [("1D", False), ("30D", True)])
def test_a_team_leads_the_boarders_as_often_as_its_roll_succeeds(skill, well_led):
    ash, birch = {"sheet": {"troops": 85}, "aboard": ["Oda"]}, {"y": 2, "sheet": {"troops": 50, "space": 0}}
    battle = duel(ash, birch, people=[person("Oda", blaster=skill)], wild="off")
    orders = quiet(Order("captain", "board", target="Birch"), teams=(Team(("Oda",), job="board"),))
    fight = boarding_of(*battle.ships.values(), orders.teams[0], ())
    shown = Forecast(battle, "Ash", orders).chance_of(orders.orders[-1])
    assert boarding_chance(replace(fight, well_led=True), "off") > boarding_chance(fight, "off") + 0.05
    assert shown == pytest.approx(boarding_chance(replace(fight, well_led=well_led), "off"))
