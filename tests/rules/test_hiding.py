"""Hidden ships: lying in wait, being found, and what the log keeps quiet."""

import pytest

from d6bridge.rules.actions import Advance, Hide, PickSlot, SetDamage, Spring, Withdraw
from d6bridge.rules.knowledge import heard_by, seen_by
from d6bridge.rules.orders import Order
from d6bridge.rules.play import play
from tests.support import Turn, after, duel, plan, quiet, ship

SWEEP = quiet(Order("sensors", "scan"), also="sensors")


def ambush(terrain=(), **elm):
    return duel(
        None, None, ship("Elm", "red", **{"y": 12, "heading": 180, "hidden": True, **elm}), scene={"terrain": terrain}
    )


def elms_slot(battle, step):
    battle = Turn(battle, Elm=plan(speed=2), until="resolve").battle
    return play(after(battle, step, step), step)


def test_at_the_table_a_hidden_ship_lies_in_wait():
    battle, events = elms_slot(ambush(), Advance(lie_in_wait=True))
    assert (events, battle.ships["Elm"].hidden) == ([], True)


@pytest.mark.parametrize(
    ("told", "step"),
    [
        ([], Advance()),
        ([Spring("Elm")], Advance(lie_in_wait=True)),
        ([], Advance((("Elm", "pilot"),), lie_in_wait=True)),
    ],
)
def test_it_springs_when_told_when_played_or_in_an_automatic_battle(told, step):
    assert not elms_slot(after(ambush(), *told), step)[0].ships["Elm"].hidden


def test_what_it_did_while_hidden_stays_secret_after_it_appears():
    _, events = elms_slot(ambush(), Advance())
    assert events[0].kind == "move"
    assert next(heard.kind for event in events if (heard := heard_by(event, "blue", ()))) == "reveal"


def test_a_hidden_ship_does_not_keep_another_from_withdrawing():
    battle = duel({"heading": 180}, {"y": 90}, ship("Elm", "red", y=-20, hidden=True))
    assert Turn(battle, Ash=quiet(speed=1))["Ash"].turns_fleeing == 1


def test_a_hidden_captain_cannot_make_an_enemy_roll_tactics():
    turn = Turn(ambush(), Elm=quiet(Order("captain", "tactics")))
    assert not turn.requests["Resist tactics"] and "It is hidden" in turn.texts("tactics")[0]


def test_a_ship_that_is_hidden_again_neither_jams_nor_lends_its_cipher():
    jam, decipher = Order("comms", "jam"), Order("comms", "decipher", target="Elm")
    plans = {"Elm": quiet(jam, also="comms"), "Ash": quiet(decipher, also="comms")}
    battle = after(Turn(ambush(hidden=False), {"Decipher": 20, "Jamming": 9}, **plans).battle, Hide("Elm"))
    turn = Turn(battle, Ash=quiet(also="wing"))
    assert (turn.pools("Ash: Initiative"), turn.requests["Punch through"]) == (["4D"], [])


def test_a_reinforcement_that_is_called_off_stays_unknown_and_fails_no_objective():
    battle = duel(None, None, ship("Elm", "red", arrives=3), scene={"objective": [{"side": "blue", "goal": "destroy"}]})
    battle, events = play(battle, Withdraw("Elm"))
    assert "Elm" not in seen_by(battle, "blue").ships and not any(heard_by(event, "blue", ()) for event in events)
    assert after(battle, SetDamage("Birch", "hull", 99)).winner == "blue"


def test_an_enemys_objective_does_not_show_that_more_ships_are_in_it():
    more = ship("Elm", "red", hidden=True), ship("Fir", "red")
    battle = duel(None, None, *more, scene={"objective": [{"side": "red", "goal": "escape", "ships": ["Elm", "Fir"]}]})
    assert seen_by(after(battle, Withdraw("Fir")), "blue").objectives[0].standing == "met"


def test_hiding_a_ship_leaves_no_gap_in_the_slots():
    battle = Turn(ambush(hidden=False), order=["Elm", "Ash", "Birch"], until="slots").battle
    battle = after(battle, PickSlot("Elm", 1), Hide("Elm"))
    assert (battle.open_slots, seen_by(battle, "blue").open_slots) == ([1, 2], [1, 2])


@pytest.mark.parametrize(
    ("terrain", "y", "needed"),
    [
        ([], 12, 25),
        ([], 30, 30),
        ([{"kind": "planet", "y": 20, "radius": 3}], 30, 40),
        ([{"kind": "asteroids", "y": 12, "radius": 3}], 12, 45),
    ],
)
def test_a_scan_finds_a_silent_ship_against_range_and_terrain(terrain, y, needed):
    found = [
        not Turn(ambush(terrain, y=y), {"Sweep": total}, Ash=SWEEP)["Elm"].hidden for total in (needed - 1, needed)
    ]
    assert found == [False, True]


def test_a_moving_ship_is_easier_to_find_and_a_sweep_does_not_say_what_it_needs():
    turn = Turn(Turn(ambush(), Elm=quiet(speed=1)).battle, {"Sweep": 10}, Ash=SWEEP)
    assert (turn["Elm"].hidden, turn.needed("Sweep")) == (False, [None])


@pytest.mark.parametrize(("ion", "seen"), [((1, 3), (0, 0)), ((2, 3), (2, 3))])
def test_an_enemys_ion_damage_shows_only_once_it_stalls(ion, seen):
    battle = duel()
    battle.ships["Birch"].ion = ion
    assert seen_by(battle, "blue").ships["Birch"].ion == seen
