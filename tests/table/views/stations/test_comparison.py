"""The figures on a screen's cards, and the reason to take each."""

from d6bridge.advice.plays.play import Harm
from d6bridge.table.drafts.edits import SetOrders
from d6bridge.table.views.stations.comparison import compare
from d6bridge.table.views.stations.plays import PlayView


def card(station="pilot", chance=None, **figures):
    return PlayView("", "", "", chance, False, SetOrders("Ash", station), roll="piloting 5D", **figures)


def course(gap, dealt, suffered, chance=None):
    harms = {"dealt": Harm("Elm", dealt, 1, 0), "suffered": Harm("Ash", suffered, 1, 0)}
    return card(chance=chance, gap=("Elm", gap), **harms)


def reasons(*plays):
    return [comparison.reason for comparison in compare(plays)]


def figures(*plays):
    return [[" ".join(figure[:3]).strip() for figure in comparison.figures] for comparison in compare(plays)]


def test_each_card_is_named_for_the_figure_in_which_it_leads():
    plays = course(10, 0.6, 0.3), course(10, 0.1, 0.05), course(30, 0.4, 0.2)
    assert reasons(*plays) == ["best chance of damage", "safest", "stays farther off"]
    assert figures(*plays)[1] == ["10% to damage Elm", "5% that they damage us"]


def test_the_first_card_claims_no_lead_that_its_twin_shares():
    plays = course(10, 0.6, 0.3, chance=0.8), course(10, 0.1, 0.05, chance=0.8), course(20, 0.6, 0.3)
    assert reasons(*plays) == ["nearest, for easier shots next turn", "safest", "stays farther off"]


def test_heavy_fire_is_given_as_damage_and_split_fire_names_no_one_target():
    whole, split = Harm("Elm", 0.9, 8.4, 0.2), Harm("Elm", 0.7, 9.6, 0.1, is_spread=True)
    assert figures(card("gunnery", dealt=whole), card("gunnery", dealt=split)) == [
        ["About 8 damage to Elm", "20% to destroy it"],
        ["About 10 damage in all", "10% to destroy Elm"],
    ]


def test_a_pilot_is_told_when_there_is_no_risk():
    assert figures(card(gap=("Elm", 60))) == [["No shot at us is expected"]]


def test_a_screen_gives_damage_in_one_unit():
    light, heavy = (card(suffered=Harm("Ash", chance, mean, 0)) for chance, mean in ((0.1, 0.2), (0.8, 3.2)))
    assert figures(light, heavy) == [["Under 1 damage to us"], ["About 3 damage to us"]]
