"""Double taps, old tabs, and players who reach for the same die."""

import pytest

from d6bridge.rules.orders import Order

ASSIST = {"ship": "Lantern", "order": {"by": "gunnery", "do": "assist", "roll": "to_hit"}}


def twice(person, kind, **fields):
    seen = person.rig.version
    return [person.send(kind, seen, **fields).status_code for _ in range(2)]


def test_a_double_tap_spends_or_frees_one_die(ambush):
    ada = ambush.player("Ada", "gunnery")
    ada.clear("gunnery")
    assert twice(ada, "add_order", **ASSIST) == [200, 409]
    ada.do("add_order", **ASSIST)
    assert twice(ada, "drop_order", **ASSIST) == [200, 409]
    assert ambush.plan().orders.count(Order(**ASSIST["order"])) == 1


def test_a_double_tap_by_the_gamemaster_counts_once(ambush):
    assert twice(ambush.gm, "proceed") == [200, 409]
    assert ambush.battle.turn == 2
    for _ in range(2):
        assert twice(ambush.gm, "modify", ship="Lantern", code="+1D") == [200, 409]
    assert twice(ambush.gm, "undo") == [200, 409]
    assert len(ambush.battle.effects) == 1
    assert twice(ambush.gm, "start_battle", scenario="Duel") == [200, 409]
    assert len(ambush.table.battles.summaries()) == 2


def test_a_double_tap_throws_one_roll(ambush):
    ada = ambush.player("Ada", "captain", ship="Cinder")
    ada.do("sit", ship="Thornback", station="captain")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    assert twice(ada, "throw", total=12) == [200, 409]
    assert ambush.battle.pending.request.ship == "Thornback"


def test_a_double_tap_on_ready_does_not_send_the_next_turns_orders(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.until_due()
    assert twice(ada, "ready", ship="Lantern") == [200, 409]
    assert (ambush.battle.turn, ambush.game.is_due("Lantern")) == (2, True)


def test_players_who_draft_at_once_do_not_refuse_one_another(ambush):
    ada, bo = ambush.player("Ada", "gunnery"), ambush.player("Bo", "pilot")
    ada.clear("gunnery")
    seen = ambush.version
    ambush.gm.do("proceed")
    assert bo.send("set_course", seen, ship="Lantern", turn=20).is_success
    assert ada.send("add_order", seen, **ASSIST).is_success
    assert bo.send("ready", seen, ship="Lantern").is_success


def test_two_players_cannot_both_have_the_one_evasion(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot")
    ada.clear("captain")
    bo.clear("pilot")
    seen = ambush.version
    answers = [
        person.send("add_order", seen, ship="Lantern", order={"by": by, "do": "evade"}).status_code
        for person, by in ((ada, "captain"), (bo, "pilot"))
    ]
    assert answers == [200, 422]
    assert [order.by for order in ambush.plan().orders if order.do == "evade"] == ["captain"]


@pytest.mark.parametrize("meanwhile", ["turn", "undo", "other battle", "restart"])
def test_an_old_tab_changes_nothing(ambush, meanwhile):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("place", unit="Cinder", x=40, y=0, heading=0)
    seen = ambush.version
    ada.do("set_course", ship="Lantern", turn=5)
    if meanwhile == "turn":
        ambush.play_turn()
    elif meanwhile == "undo":
        ambush.gm.do("undo")
    elif meanwhile == "other battle":
        ambush.start()
        ada.do("sit", ship="Lantern", station="pilot")
    else:
        ambush.restart()
    before = ambush.stored()
    assert ada.send("set_course", seen, ship="Lantern", turn=90).status_code == 409
    assert ambush.gm.send("undo", seen).status_code == 409
    assert ambush.stored() == before


def test_a_version_from_the_future_is_refused(ambush):
    assert ambush.gm.send("proceed", ambush.version + 1).status_code == 409
