"""The settings that change a number, and not which orders there are."""

import pytest

from d6bridge.rules.actions import Disable, SetDamage
from d6bridge.rules.orders import Order, Plan
from tests.support import Turn, after, armed, battle_of, craft, duel, person, plan, quiet


@pytest.mark.parametrize(
    ("officer_skills", "gunnery", "rolled"), [(False, "7D", "8D+1"), (True, "7D", "11D"), (True, "2D", "8D+1")]
)
def test_an_officer_rolls_their_own_skill_if_the_table_allows_and_it_is_better(officer_skills, gunnery, rolled):
    battle = duel(
        {"officers": {"gunnery": "Oda"}}, people=[person("Oda", gunnery=gunnery)], officer_skills=officer_skills
    )
    assert Turn(battle, Ash=plan()).pools("Ash: To hit")[0] == rolled


def test_a_disabled_officer_rolls_nothing():
    battle = duel({"officers": {"gunnery": "Oda"}}, people=[person("Oda", gunnery="7D")], officer_skills=True)
    assert Turn(after(battle, Disable("Ash", "gunnery")), Ash=Plan()).pools("Ash: To hit")[0] == "7D+1"


def test_a_jump_needs_the_tables_total_on_a_bridge_and_in_a_cockpit():
    orders = (Order("pilot", "plot_jump"), Order("pilot", "jump"))
    fighters = battle_of(craft("Ash", "blue"), craft("Birch", "red", y=90), jump_plot=12)
    for battle, ash in ((duel(jump_plot=12), quiet(*orders)), (fighters, Plan(orders))):
        fates = [Turn(battle, {"Astrogation": total}, Ash=ash)["Ash"].status for total in (11, 12)]
        assert fates == ["fighting", "jumped"]


@pytest.mark.parametrize(("without", "rolled"), [([], "6D+1"), (["crew_penalties"], "8D+1")])
def test_crew_penalties(without, rolled):
    battle = after(duel(without=without), SetDamage("Ash", "hull", 7))
    assert Turn(battle, Ash=plan()).pools("Ash: To hit")[0] == rolled


def test_without_oversized_guns_a_heavy_weapon_fires_as_often_as_any():
    battle = duel({"sheet": armed(damage="9D")}, without=["oversized_guns"])
    assert len(Turn(battle, {"To hit": 1}, Ash=plan(shots={"Gun": 3}), Birch=quiet()).pools("Ash: To hit")) == 3
