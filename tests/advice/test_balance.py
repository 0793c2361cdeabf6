"""Balancing a fight."""

from math import copysign, exp

import pytest
from msgspec.structs import replace

from d6bridge import load_scenario, start
from d6bridge.advice.balance import LEVERS, Search, settings_of
from d6bridge.advice.studies import Study
from d6bridge.advice.what_if import farther_enemies, fewer_enemies, lamed_quarry, more_escorts, more_time, slowed
from d6bridge.dice.code import Code
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.geometry import distance
from d6bridge.rules.setup.adventure import Objective
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry, SquadronEntry
from d6bridge.rules.setup.scenario import Scenario


@pytest.mark.parametrize(("wanted", "setting"), [(0.73, 3), (0.2, 4), (0.99, 7)])
def test_the_search_finds_the_nearest_setting_in_a_few_probes(wanted, setting):
    search = Search(7, 0.5, wanted)
    for _ in range(2):
        search.note(search.best, round(100 / (1 + exp(copysign(search.best / 3, 0.5 - wanted)))), 100)
    assert search.best == setting


def test_an_enemy_of_squadrons_is_offered_only_changes_that_change_something():
    duel = load_scenario("Duel")
    swarm = LoneSquadronEntry("Swarm", "Gnat interceptor", "red", 8, x=30)
    scenario = Catalog().completed(replace(duel, ship=duel.ship[:1], squadron=(swarm,)))
    titles = [
        each.title for lever in LEVERS for way in (True, False) for each in settings_of(lever, scenario, "blue", way)
    ]
    assert {"4 fighters in Swarm", "16 fighters in Swarm"} <= set(titles)
    assert not [title for title in titles if "crews" in title or "the enemy starting with" in title]


@pytest.mark.parametrize("name", Catalog().names(Scenario))
def test_every_setting_of_every_lever_gives_a_battle_that_starts(name):
    scenario = load_scenario(name)
    for lever in LEVERS:
        for helping in (True, False):
            for change in settings_of(lever, scenario, scenario.player_sides[0], helping)[::3]:
                assert change.apply(scenario) != scenario
                start(change.apply(scenario), 0)


def test_more_time_is_less_time_to_hold_out():
    stand, run = load_scenario("Last stand"), load_scenario("Blockade run")
    assert more_time(stand, "blue", 2).apply(stand).objective[0].turn == stand.objective[0].turn - 2
    assert more_time(run, "blue", 2).apply(run).objective[0].turn == run.objective[0].turn + 2


def test_an_easy_escape_can_be_balanced_by_a_nearer_enemy():
    duel = load_scenario("Duel")
    titles = [each.title for lever in LEVERS for each in settings_of(lever, duel, "blue", helping=False)]
    assert "the enemy starting 10 units nearer" in titles


def test_a_head_start_stands_the_enemy_back():
    duel = load_scenario("Duel")
    assert distance(*farther_enemies(duel, "blue", 4).apply(duel).ship) == pytest.approx(
        distance(*duel.ship) + 20, abs=1
    )


def test_a_ship_that_an_objective_names_is_never_left_out():
    prize = load_scenario("Prize crew")
    assert fewer_enemies(prize, "blue", 2) is None
    assert "Dowager" in fewer_enemies(prize, "blue", 1).apply(prize).unit_names


def test_nor_is_the_carrier_of_a_squadron_that_an_effect_names():
    duel = load_scenario("Duel")
    flight = SquadronEntry("Moths", "Gnat interceptor", 4)
    tender = ShipEntry("Tender", duel.ship[1].sheet, "red", x=50, squadron=(flight,))
    scenario = Catalog().completed(replace(duel, ship=(duel.ship[0], tender, duel.ship[1])))
    assert fewer_enemies(scenario, "blue", 1).title == "Tender left out"
    assert fewer_enemies(replace(scenario, effect=(Effect("Aces", Code(1), ships=("moths",)),)), "blue", 1) is None


def test_by_bands_the_same_ships_are_added_left_out_and_slowed():
    def changes(scenario):
        offers = more_escorts(scenario, "blue"), fewer_enemies(scenario, "blue", 2)
        quarry = start(scenario, 1).ships[scenario.ship[0].name]
        return [offer.title for offer in offers], slowed(quarry, 1).apply(scenario).ship[0].damage

    assert changes(Catalog().scenario("fleet", "Revised edition")) == changes(load_scenario("fleet"))


def test_only_a_ship_that_must_be_caught_has_its_hyperdrive_damaged():
    duel = load_scenario("Duel")
    assert lamed_quarry(duel, "blue", 1) is None
    hunt = replace(duel, objective=(Objective("Blue", "capture"),))
    assert [entry.damage for entry in lamed_quarry(hunt, "blue", 2).apply(hunt).ship] == [{}, {"hyperdrive": 2}]


@pytest.mark.slow
def test_an_even_duel_can_be_made_an_easy_one():
    study = Study(load_scenario("duel"), 60, 1, {"blue": "book", "red": "book"})
    study.balance("blue", 0.8)
    study.run(None, 1, lambda trial: None)
    assert len(study.aim.offers) >= 2
    assert study.aim.offers[0].tally.chance("blue") == pytest.approx(0.8, abs=0.1)
