"""Overrides, undo and redo, and picking a battle up again."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.store.battles import KEYFRAME
from d6bridge.table.people import Unsure


@pytest.mark.slow
def test_a_restart_in_mid_turn_keeps_the_battle_the_drafts_and_the_seats(ambush):
    ada, bo = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery")
    ambush.play_turn()
    ada.do("set_course", ship="Lantern", turn=-31, speed=3)
    ada.do("ready", ship="Lantern")
    before = [person.view() for person in (ambush.gm, ada, bo)]
    ambush.restart()
    ambush.next_phase()
    assert [person.view() for person in (ambush.gm, ada, bo)] == before
    bo.do("ready", ship="Lantern")
    assert ambush.declared(turn=2).turn == -31


def test_twin_ships_keep_their_names_and_damage(rig):
    rig.start("Duel")
    rig.gm.do("set_damage", unit="Halcyon", part="hull", lost=2)
    rig.gm.do("set_damage", unit="Vesper", part="engines", lost=1)
    rig.start("Ambush").restart()
    rig.gm.do("resume", battle=1)
    ships = [(ship.name, ship.x, ship.damage) for ship in rig.battle.ships.values()]
    assert ships == [("Halcyon", -24, {"hull": 2}), ("Vesper", 24, {"engines": 1})]


def test_undo_keeps_the_log_of_earlier_turns(ambush):
    ambush.play_turn()
    log = ambush.watcher.get("/log.md").text
    ambush.play_turn()
    assert ambush.gm.view()["history"]["undo"][0][1] == "Turn 2: the turn begins"
    ambush.gm.do("undo")
    assert "## Turn 1" in log and ambush.watcher.get("/log.md").text == log


@pytest.mark.slow
def test_undo_and_redo_pass_through_the_same_battles_across_turns_and_keyframes(ambush):
    states = [ambush.battle]
    while ambush.game.position < 2 * KEYFRAME + 5:
        if len(states) in (3, 80):
            ambush.gm.do("proceed")
        else:
            ambush.gm.do("place", unit="Cinder", x=30, y=len(states) / 10, heading=0)
        states.append(ambush.battle)
    assert ambush.battle.turn == 3
    for command, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            ambush.gm.do(command)
            assert ambush.battle == state
        with pytest.raises(Forbidden, match="nothing"):
            ambush.gm.do(command)
    ambush.gm.do("undo", step=1)
    assert ambush.battle == states[0]


def test_a_new_step_replaces_what_was_undone(ambush):
    ambush.play_turn()
    ambush.gm.do("undo")
    assert "Paused" in ambush.watcher.view()["status"]["text"]
    ambush.gm.do("hide", ship="Cinder")
    assert (ambush.game.position, ambush.game.journal.length) == (1, 1)


def test_undoing_orders_puts_them_back_in_the_draft(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.until_due()
    ada.do("set_course", ship="Lantern", turn=25, speed=1)
    ada.do("ready", ship="Lantern")
    ada.do("set_course", ship="Lantern", turn=-5, speed=2)
    ambush.gm.do("undo")
    assert (ambush.battle.turn, ambush.plan().turn, ambush.plan().speed) == (1, 25, 1)
    ada.do("ready", ship="Lantern")
    ambush.gm.do("pause", paused=False)
    assert ambush.battle.turn == 2


@pytest.mark.slow
def test_no_player_can_wipe_out_undone_turns_and_each_is_told_of_the_pause(ambush):
    ada = ambush.player("Ada", "captain", "pilot")
    for _ in range(2):
        ambush.play_turn()
    latest, length = ambush.battle, ambush.game.length
    while ambush.game.position:
        ambush.gm.do("undo")
        ada.send("ready", ship="Lantern")
        spend = ada.send("spend", ship="Lantern", character="Ines Varga", effort={"character_points": 1})
        assert "paused" in spend.json()["error"]
        assert ada.send("pick_slot", ship="Lantern", slot=1).status_code == 422
        status = ada.view()["status"]
        assert (status["paused"], status["text"], status["slots"]) == (True, "Paused by the gamemaster.", None)
        assert ambush.game.journal.length == length
    while ambush.game.paused:
        ambush.gm.do("redo")
    assert ambush.battle == latest


def test_undo_then_redo_gives_back_unsent_orders(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.play_turn()
    ada.do("set_course", ship="Lantern", turn=-35, speed=2)
    draft = ambush.game.drafts["Lantern"]
    ambush.gm.do("undo")
    ambush.restart()
    ambush.gm.do("redo")
    assert ambush.game.drafts["Lantern"] == draft


def test_orders_changed_during_a_pause_outlast_the_redo(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("place", unit="Cinder", x=40, y=0, heading=0)
    ambush.gm.do("undo")
    ada.do("set_course", ship="Lantern", turn=-35)
    ambush.gm.do("redo")
    assert ambush.plan().turn == -35


def test_a_page_is_asked_before_undone_steps_are_dropped_or_the_battle_ends(ambush):
    ambush.gm.do("withdraw", sure=False, ship="Cinder")
    before = ambush.stored()
    with pytest.raises(Unsure, match="ends the battle: blue wins"):
        ambush.gm.do("withdraw", sure=False, ship="Thornback")
    assert ambush.stored() == before
    ambush.gm.do("undo", sure=False)
    for kind, fields in (("hide", {"ship": "Cinder"}), ("pause", {"paused": False}), ("proceed", {})):
        with pytest.raises(Unsure, match="no longer be redone"):
            ambush.gm.do(kind, sure=False, **fields)
    ambush.gm.do("redo", sure=False)
    ambush.gm.do("withdraw", sure=True, ship="Thornback")
    assert ambush.battle.winner == "blue"


@pytest.mark.parametrize(
    ("kind", "fields", "holds"),
    [
        ("set_damage", {"unit": "Cinder", "part": "hull", "lost": 999}, lambda ship: ship.status == "destroyed"),
        ("place", {"unit": "Cinder", "x": 1, "y": 2, "heading": -90}, lambda ship: ship.heading == 270),
        ("disable", {"ship": "Cinder", "station": "pilot"}, lambda ship: ship.bridge.disabled),
        ("hide", {"ship": "Cinder"}, lambda ship: ship.hidden),
        ("withdraw", {"ship": "Cinder"}, lambda ship: ship.status == "withdrawn"),
    ],
)
def test_an_override_is_logged_and_can_be_undone(ambush, kind, fields, holds):
    ambush.gm.do(kind, **fields)
    assert holds(ambush.battle.ships["Cinder"])
    assert ambush.gm.view()["history"]["undo"] == [[1, f"Turn 1: {ambush.events()[0].text}"]]
    ambush.gm.do("undo")
    assert not holds(ambush.battle.ships["Cinder"])


def test_an_effect_is_logged_outlasts_a_restart_and_can_be_undone(ambush):
    ambush.gm.do("add_effect", effect={"name": "Storm", "modifier": "-1D", "turns": 2})
    ambush.gm.do("modify", ship="Cinder", code="-1D")
    ambush.restart()
    assert [effect.name for effect in ambush.battle.effects] == ["Storm", "gamemaster"]
    assert ambush.gm.view()["history"]["undo"][-1] == [1, f"Turn 1: {ambush.events()[0].text}"]
    ambush.gm.do("undo")
    assert len(ambush.battle.effects) == 1


def test_the_end_of_a_battle_can_be_undone(ambush):
    ambush.gm.do("end", winner="red")
    assert ambush.gm.get("/api/gm/battles").json()[0]["standing"] == "red won on turn 1"
    assert ambush.gm.send("proceed").status_code == 422
    ambush.gm.do("undo")
    assert ambush.gm.get("/api/gm/battles").json()[0]["standing"] == "turn 1"


def test_an_undone_turn_has_its_own_orders_and_the_next_keeps_those_that_were_not_sent(ambush):
    ada, bo = ambush.player("Ada", "gunnery", "sensors"), ambush.player("Bo", "captain")
    weapon = ambush.battle.ships["Lantern"].sheet.weapon[0].name
    ada.do("set_shots", ship="Lantern", weapon=weapon, shots=3)
    ambush.play_turn()
    first = ambush.declared()
    ada.do("set_shots", ship="Lantern", weapon=weapon, shots=0)
    ada.order("sensors", "scan", target="Cinder")
    waiting = ambush.game.drafts["Lantern"].held
    ambush.gm.do("undo", step=1)
    ambush.restart()
    bo.order("captain", "command", to="sensors")
    assert not [order for order in ambush.plan().orders if order.do == "scan"]
    ambush.play_turn()
    assert ambush.declared().shots[weapon] == first.shots[weapon] == 3
    assert (ambush.plan().shots[weapon], ambush.game.drafts["Lantern"].held) == (0, waiting) and waiting


@pytest.mark.parametrize("is_due", [False, True])
@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("set_damage", {"unit": "Lantern", "part": "engines", "lost": 99}),
        ("set_damage", {"unit": "Cinder", "part": "hull", "lost": 999}),
        ("hide", {"ship": "Cinder"}),
    ],
)
def test_undoing_an_override_gives_back_what_it_made_impossible_and_keeps_what_was_chosen_since(
    ambush, kind, fields, is_due
):
    ada, bo = ambush.player("Ada", "pilot", "gunnery", "sensors"), ambush.player("Bo", "shields")
    if is_due:
        ambush.until_due()
    ada.do("set_course", ship="Lantern", turn=10, speed=5)
    ada.do("set_target", ship="Lantern", target="Cinder")
    ada.order("sensors", "scan", target="Cinder")
    ambush.gm.do(kind, **fields)
    bo.order("shields", "brace", arcs=["left"])
    assert (ambush.plan().speed, ambush.plan().target) != (5, "Cinder")
    ambush.gm.do("undo")
    plan = ambush.plan()
    assert (plan.turn, plan.speed, plan.target) == (10, 5, "Cinder")
    assert {"scan Cinder", "angle the shields left"} <= set(map(str, plan.orders))


def test_a_choice_made_after_an_override_outlasts_its_undo(ambush):
    ada = ambush.player("Ada", "gunnery")
    ada.do("set_target", ship="Lantern", target="Cinder")
    ambush.gm.do("hide", ship="Cinder")
    ada.do("set_target", ship="Lantern", target="Thornback")
    ambush.gm.do("undo")
    assert ambush.plan().target == "Thornback"


@pytest.mark.parametrize("paused", [False, True])
def test_redo_leaves_the_pause_as_the_gamemaster_had_it(ambush, paused):
    ambush.gm.do("hide", ship="Cinder")
    ambush.gm.do("pause", paused=paused)
    ambush.gm.do("undo")
    assert ambush.game.paused
    ambush.gm.do("redo")
    assert ambush.game.paused == paused


def test_undoing_an_override_gives_back_the_ready_that_it_took_off(ambush):
    ada, _ = ambush.player("Ada", "pilot"), ambush.player("Bo", "shields")
    ambush.until_due()
    ada.do("set_course", ship="Lantern", speed=5)
    ada.do("ready", ship="Lantern")
    plan = ambush.plan()
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=99)
    for command, ready in (("undo", ("pilot",)), ("redo", ()), ("undo", ("pilot",))):
        ambush.restart()
        ambush.gm.do(command)
        assert ambush.game.drafts["Lantern"].ready == ready
    assert ambush.plan() == plan


@pytest.mark.parametrize(("kind", "fields"), [("set_course", {"turn": 20}), ("ready", {"ready": False})])
def test_undo_gives_no_ready_to_someone_who_has_since_changed_their_mind(ambush, kind, fields):
    ada, _ = ambush.player("Ada", "pilot"), ambush.player("Bo", "shields")
    ada.do("ready", ship="Lantern")
    ambush.gm.do("place", unit="Cinder", x=40, y=0, heading=0)
    ada.do(kind, ship="Lantern", **fields)
    ambush.gm.do("undo")
    assert (ambush.game.drafts["Lantern"].ready, ambush.plan().turn) == ((), fields.get("turn", 0))


@pytest.mark.parametrize("is_forced", [False, True])
def test_undoing_orders_gives_back_every_ready_but_the_one_that_sent_them(ambush, is_forced):
    ada, bo = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery", "shields")
    ambush.until_due()
    ada.do("ready", ship="Lantern")
    ambush.gm.do("proceed") if is_forced else bo.do("ready", ship="Lantern")
    assert ambush.battle.turn == 2
    ambush.gm.do("undo")
    ambush.gm.do("pause", paused=False)
    assert (ambush.battle.turn, ambush.game.drafts["Lantern"].ready) == (1, ("pilot",))
    bo.do("ready", ship="Lantern")
    assert (ambush.battle.turn, ambush.game.drafts["Lantern"].ready) == (2, ())
