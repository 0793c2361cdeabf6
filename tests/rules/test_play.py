"""The one entry to a battle: refusals, real dice, and the gamemaster's overrides."""

from itertools import islice

import pytest

from d6bridge.advice.autoplay import fight
from d6bridge.errors import Forbidden, Unreadable
from d6bridge.formats.catalog import load_scenario
from d6bridge.rules.actions import Advance, Declare, Disable, End, Modify, PickSlot, Place, SetDamage, Throw, Withdraw
from d6bridge.rules.deployment import start
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.play import play
from d6bridge.rules.schema import restore, to_json, to_plain
from d6bridge.rules.state import Battle
from tests.support import D, Turn, after, duel, plan, ship

GUNNER = Advance(hands=(("Ash", "gunnery"),), real_dice=True)


def trio():
    return duel(None, None, ship("Elm", "red", y=30))


def at_the_guns():
    return after(Turn(duel(), Ash=plan(speed=2, shots={"Gun": 2}), until="resolve").battle, GUNNER)


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (Advance(), Forbidden),
        (Throw(total=9), Forbidden),
        (PickSlot("Ash", 1), Forbidden),
        (Declare("Birch", plan()), Forbidden),
        (Declare("Ash", plan(Order("sensors", "scan", target="Birch"))), Forbidden),
        (Declare("Ash", plan(target="Ash")), Forbidden),
        (Declare("Nobody", plan()), Unreadable),
        (SetDamage("Ash", "keel", 1), Unreadable),
        (End("green"), Unreadable),
    ],
)
def test_a_refusal_changes_nothing(action, error):
    battle = Turn(duel(), until="declare").battle
    before = to_json(battle)
    with pytest.raises(error):
        play(battle, action)
    assert to_json(battle) == before


def test_a_refusal_lists_every_problem():
    with pytest.raises(Forbidden) as refusal:
        Turn(duel(), Ash=plan(Order("comms", "jam"), speed=50, repair="keel"))
    assert len(refusal.value.problems) == 3


def test_the_seed_alone_decides_the_dice():
    assert play(duel(seed=5), Advance()) == play(duel(seed=5), Advance())
    assert play(duel(seed=5), Advance())[1] != play(duel(seed=6), Advance())[1]


def test_a_roll_explains_itself():
    orders = Order("captain", "boost", "gunnery"), Order("gunnery", "assist", roll="to_hit")
    assert str(Turn(duel(), Ash=Plan(orders)).requests["To hit"][0].pool) == (
        "8D+2 = gunnery 4D+1, fire control 3D, 3 guns +1D, not commanded -1D, captain's boost +1D, assist +1"
    )


def test_real_dice_pause_a_step_at_the_roll():
    battle = at_the_guns()
    request = battle.pending.request
    assert (request.what, str(request.pool.code), request.needed) == ("To hit", "7D+1", 10)
    assert (battle.ships["Ash"].y, request.detail) == (2, "Gun (front) at Birch, shot 1 of 2")
    with pytest.raises(Forbidden, match="roll is waiting"):
        play(battle, Advance())


def test_a_paused_step_tells_each_event_once_and_survives_being_stored():
    battle, kinds = at_the_guns(), []
    for answer in (Throw(faces=(1, 1, 1, 1, 1, 1, 2)), Throw(total=10), Throw(total=200)):
        assert battle.pending
        battle, events = play(restore(to_plain(battle), Battle), answer)
        kinds += [event.kind for event in events]
    assert (kinds, battle.winner, battle.pending, battle.ships["Ash"].y) == (
        ["miss", "hit", "destroyed", "end"],
        "blue",
        None,
        2,
    )


def test_the_wrong_number_of_faces_leaves_the_roll_waiting():
    battle = at_the_guns()
    with pytest.raises(Unreadable, match="takes 7 faces"):
        play(battle, Throw(faces=(3, 3)))
    assert after(battle, Throw(total=3), Throw(total=3)).waiting == ("Birch",)


def test_letting_the_program_throw_gives_the_dice_it_would_have_thrown():
    ready = Turn(duel(), Ash=plan(shots={"Gun": 3}), until="resolve").battle
    battle = after(ready, GUNNER)
    while battle.pending:
        battle = after(battle, Throw())
    assert battle == after(ready, Advance())


def test_a_modifier_holds_for_its_station_until_the_turn_ends():
    turn = Turn(after(duel(), Modify("Ash", D("2D+1"), "gunnery", "ace")), Ash=plan(speed=7))
    assert (turn.pools("To hit"), turn.pools("Maneuver")) == (["10D+2"], ["6D"])
    assert Turn(turn.battle, Ash=plan()).pools("To hit") == ["8D+1"]


def test_the_gamemaster_can_destroy_and_revive_a_ship():
    wrecked = after(trio(), SetDamage("Elm", "hull", 99))
    assert (wrecked.ships["Elm"].status, wrecked.ships["Elm"].hull_left) == ("destroyed", 0)
    assert after(wrecked, SetDamage("Elm", "hull", 4)).ships["Elm"].fighting


def test_a_withdrawn_ship_with_no_hull_left_cannot_return():
    with pytest.raises(Forbidden, match="Elm is destroyed"):
        after(trio(), Withdraw("Elm"), SetDamage("Elm", "hull", 99), Withdraw("Elm", False))


def test_a_station_that_the_gamemaster_disables_stays_so_until_restored():
    battle = after(duel(), Disable("Ash", "comms"))
    for _ in range(4):
        battle = Turn(battle).battle
    assert battle.ships["Ash"].bridge.disabled == ("comms",)
    assert after(battle, Disable("Ash", "comms", False)).ships["Ash"].bridge == duel().ships["Ash"].bridge


@pytest.mark.parametrize("phase", ["initiative", "slots", "declare", "resolve", "records"])
def test_a_turn_goes_on_without_a_ship_withdrawn_in_any_phase(phase):
    turn = Turn(after(Turn(trio(), order=["Elm", "Ash", "Birch"], until=phase).battle, Withdraw("Elm")))
    assert turn.battle.turn == 2
    assert not any(text.startswith("Elm") for text in turn.texts("move"))


def test_overrides_are_recorded():
    battle, events = play(duel(), Place("Ash", 3, 4, -90))
    assert (battle.ships["Ash"].x, battle.ships["Ash"].heading, [event.kind for event in events]) == (
        3,
        270,
        ["override"],
    )


@pytest.mark.parametrize("winner", ["red", None])
def test_the_gamemaster_can_end_the_battle(winner):
    battle = after(duel(), End(winner))
    assert (battle.phase, battle.winner) == ("over", winner)


def test_two_ships_cannot_share_a_name():
    with pytest.raises(Unreadable, match="own name"):
        duel(None, None, ship("ash", "red"))


@pytest.mark.parametrize("scenario", ["ambush", "fleet", "Rust and luck"])
def test_copying_only_the_ships_that_a_slot_uses_changes_nothing(scenario, monkeypatch):
    def fought(fleet):
        monkeypatch.setattr("d6bridge.rules.steps.FLEET", fleet)
        monkeypatch.setattr("d6bridge.advice.autoplay.FLEET", fleet)
        battle = start(load_scenario(scenario), 2)
        # Compared only afterwards, so that a step which changed an earlier one's ship would show.
        return list(islice(fight(battle, dict(zip(battle.sides, ("regular", "book"), strict=False))), 150))

    assert fought(0) == fought(1000)
