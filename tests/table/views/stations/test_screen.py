"""One screen for a role: its cards, the bargaining for the captain's dice, and what Ready does."""

import pytest
from msgspec.structs import replace

from d6bridge.advice.captains.stakes import way_to
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.stations import STATIONS
from d6bridge.table.views.stations.news import hulls
from d6bridge.table.views.stations.roles import roles_for
from tests.table.rig import sheet, ship
from tests.table.views.stations.tapping import commanded, orders_of, press, screen


@pytest.mark.parametrize(
    "held", [STATIONS, ["wing"], ["sensors", "comms"], ["pilot", "engineering"], ["first_officer", "comms", "shields"]]
)
def test_every_station_that_is_held_is_on_exactly_one_screen(held):
    assert sorted(station for role in roles_for(held) for station in role.stations) == sorted(held)


def test_ready_takes_the_suggested_card_and_names_it(ambush):
    ada = ambush.player("Ada", "pilot", "sensors")
    ambush.player("Bo", "captain")
    before = screen(ada)
    (first, *others) = before.cards
    assert (before.character, first.state, before.chosen) == ("Dax Ferreira", "suggested", [first.play.title])
    assert not any(card.state for card in others)
    press(ada, before.ready)
    assert screen(ada).cards[0].state == "taken"
    assert ada.view()["status"]["drafting"] == [{"ship": "Lantern", "ready": True}]


def test_ready_leaves_a_players_own_orders_as_they_are(ambush):
    ada = ambush.player("Ada", "pilot")
    ada.do("set_course", ship="Lantern", turn=7, speed=1)
    press(ada, screen(ada).ready)
    assert (ambush.plan().turn, ambush.plan().speed, orders_of(ambush, "pilot")) == (7, 1, [])


def test_a_die_that_was_given_unasked_is_used_by_ready_which_says_so(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot", "sensors")
    ada.order("captain", "command", to="sensors")
    before = screen(bo)
    assert before.chosen == [before.cards[0].play.title, before.requests[0].title]
    press(bo, before.ready)
    assert orders_of(ambush, "sensors")


def test_a_captain_gives_their_own_other_station_a_die_in_one_tap(ambush):
    ada = ambush.player("Ada", "captain", "sensors")
    press(ada, screen(ada).requests[0].commands)
    assert "sensors" in commanded(ambush) and orders_of(ambush, "sensors")
    press(ada, screen(ada).requests[0].commands)
    assert "sensors" not in commanded(ambush)


def test_an_effect_shows_to_those_whose_rolls_it_touches(ambush):
    ada = ambush.player("Ada", "pilot", "gunnery")
    ambush.gm.do("add_effect", effect={"name": "Sunglare", "modifier": "-1D", "range": "long"})
    assert ada.station("gunnery")["effects"] == ["Sunglare: -1D to hit at long range."]
    assert "effects" not in ada.station("pilot")


def test_the_hulls_are_ours_and_that_of_the_ship_that_the_guns_are_on(ambush):
    ada = ambush.player("Ada", "gunnery")
    ambush.gm.do("set_damage", unit="Lantern", part="hull", lost=2)
    for name in ("Cinder", "Thornback"):
        ada.do("set_target", ship="Lantern", target=name)
        ours, theirs = screen(ada).hulls
        assert (ours.condition, theirs.name, theirs.condition) == ("hull 20 of 22", name, "not scanned")


def test_each_card_shows_the_forecasts_figures_and_what_it_is_best_for(rig):
    shown = screen(rig.start("First watch").player("Ada", "pilot"))
    for card, (figures, _) in zip(shown.cards, shown.comparisons, strict=True):
        assert f"at range {card.play.gap[1]:.0f} after the move" in f"{shown.shared} {card.play.effect}"
        assert [each.value for each in figures if each.tone == "risk"] == [whole_percent(card.play.suffered.chance)]
    reasons = [comparison.reason for comparison in shown.comparisons]
    assert all(reasons) and len(set(reasons)) == len(reasons) > 1
    assert shown.cards[reasons.index("safest")] == min(shown.cards, key=lambda card: card.play.suffered.chance)


def test_a_shields_card_counts_the_chance_that_its_roll_fails(rig):
    ada = rig.start("First watch").player("Ada", "shields")
    play, known = screen(ada).cards[0].play, with_assumed_orders(rig.battle, "blue")
    press(ada, [play.command])
    braced = rig.plan()
    bare = replace(braced, orders=tuple(order for order in braced.orders if order.do != "brace"))
    works, fails = (Forecast(known, "Lantern", plan).danger.harm for plan in (braced, bare))
    assert works < play.suffered.chance == pytest.approx(play.chance * works + (1 - play.chance) * fails)


def test_no_die_is_suggested_for_a_wing_with_no_squadrons(rig):
    rig.start("Stop the courier").player("Bo", "gunnery", "wing", ship="Vigilant")
    rig.player("Ada", "captain", ship="Vigilant").do("suggest", ship="Vigilant")
    assert "wing" not in {order.to for order in rig.plan("Vigilant").orders}


def test_a_weapon_with_no_damage_code_breaks_no_screen(rig):
    decoys = {"name": "Decoys", "arcs": {"turret": 1}, "ranges": [1, 2, 3]}
    rig.gm.save("ship", sheet(weapon=[*sheet()["weapon"], decoys]))
    rig.gm.save(
        "scenario", {"name": "Odd", "ship": [ship("Ash", "blue", sheet="Kestrel cutter"), ship("Elm", "red", 30)]}
    )
    assert "medium for our guns" in screen(rig.start("Odd").player("Ada", "pilot", ship="Ash")).hulls[1].where


def test_an_enemy_is_too_far_only_when_no_weapon_reaches_it(rig):
    own, *others = rig.start("Torpedo run").battle.ships.values()
    enemy = next(each for each in others if each.side != own.side)
    for gap, word in ((own.sheet.reach - 1, "long"), (own.sheet.reach + 1, "too far")):
        beside = replace(own, x=enemy.x - gap, y=enemy.y)
        assert f"({word} for our guns)" in hulls(beside, enemy)[1].where


def test_what_every_card_would_say_is_said_once(rig):
    shown = screen(rig.start("Blockade run").player("Ada", "pilot"))
    assert "jump" in shown.shared and len(shown.cards) > 1
    for card in shown.cards:
        whole = next(play for play in shown.main.plays if play.title == card.play.title)
        assert shown.shared not in card.play.effect
        assert set(whole.effect.split(". ")) <= {*shown.shared.split(". "), *card.play.effect.split(". ")}


def test_ammunition_is_shown_to_whoever_fires_it(rig):
    ship = next(iter(rig.start("Torpedo run").battle.ships.values()))
    ada = rig.player("Ada", "pilot", ship=ship.name)
    limited = {name: battery.weapon.ammo for name, battery in ship.sheet.batteries.items() if battery.weapon.ammo}
    assert limited and all(f"{name}: {left} shots left" in ada.streamed() for name, left in limited.items())


def test_an_escort_is_told_how_far_its_convoy_has_to_go_and_sees_it(rig):
    shown = screen(rig.start("Grain convoy").player("Ada", "pilot", ship="Lantern"))
    [place] = [each.objective for each in rig.battle.objectives if each.objective.goal == "reach"]
    way, last = max((way_to(place, rig.battle.ships[name]), name) for name in place.ships)
    assert f"{last} has {way:.0f} to go." in shown.main.goals
    assert set(place.ships) & set(shown.about) and "which we guard" in shown.shared + shown.cards[0].play.effect


def test_everyone_who_is_expected_to_fire_on_us_is_in_the_shields_picture(ambush):
    shown = screen(ambush.player("Ada", "shields"))
    expected = {name for name in ("Cinder", "Thornback") if f"{name} on our" in shown.shared}
    assert expected and expected <= set(shown.about)


def test_a_weapon_that_cannot_fire_gives_no_reach(rig):
    decoys = {"name": "Decoys", "arcs": {"turret": 1}, "ranges": [100, 200, 300]}
    rig.gm.save("ship", sheet(weapon=[*sheet()["weapon"], decoys]))
    ships = [ship("Ash", "blue", sheet="Kestrel cutter"), ship("Elm", "red", 250)]
    rig.gm.save("scenario", {"name": "Far", "ship": ships})
    assert "too far for our guns" in screen(rig.start("Far").player("Ada", "pilot", ship="Ash")).hulls[1].where
