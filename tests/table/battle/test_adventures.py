"""Objectives, arrivals, boardings and prizes at the table, and the gamemaster's hand in them."""

import pytest

from d6bridge.rules.schema import MAX_NAME
from d6bridge.table.people import Unsure
from tests.table.rig import sheet, ship
from tests.table.views.test_secrets import all_sent_to


@pytest.mark.slow
def test_a_side_sees_its_briefing_and_objectives_and_only_the_gamemaster_the_rest(rig):
    rig.start("Prize crew")
    ada = rig.player("Ada", "pilot")
    rig.play_turn()
    mission = ada.view()["mission"]
    [objective] = mission["objectives"]
    deadline = rig.battle.objectives[0].objective.turn
    assert "payroll" in mission["briefing"] and objective["text"].startswith("Capture Dowager")
    assert objective["turns_left"] == deadline - 1
    assert f"Turn 2 of {deadline}" in ada.get("/").text and "Capture Dowager" in rig.watcher.get("/tv").text
    secrets = ("Bailiff", rig.game.journal.scenario.notes[:30])
    assert not [secret for secret in secrets if secret in all_sent_to(ada)]
    assert all(secret in rig.gm.get("/gm").text for secret in secrets)


def test_a_player_can_sit_on_a_ship_that_is_yet_to_arrive(rig):
    ships = [ship("Lantern", "blue"), ship("Tern", "blue", y=9, arrives=2), ship("Cinder", "red", 90)]
    rig.start(rig.gm.save("scenario", {"name": "Relief", "ship": ships}))
    ada = rig.player("Ada", "pilot", ship="Tern")
    assert (ada.view()["mission"]["countdowns"], ada.view()["stations"]) == (["Tern arrives in 1 turn."], [])
    rig.play_turn()
    assert (rig.battle.turn, ada.view()["status"]["waiting_for"]) == (2, ["Ada"])


def test_the_gamemaster_adds_a_hidden_ship_and_can_undo_it_from_under_a_seat(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("reinforce", sheet="Palisade frigate", side="red", name="Latecomer", hidden=True)
    assert "Latecomer" not in all_sent_to(ada)
    for _ in range(2):
        ambush.gm.do("reinforce", sheet="Wren corvette", side="blue")
    ada.do("sit", ship="Wren corvette 2")
    ambush.gm.do("undo")
    ambush.restart()
    assert [view["ship"] for view in ada.view()["stations"]] == ["Lantern"]
    ambush.gm.do("redo")
    assert ambush.game.ships_of(ada.actor.id) == ["Lantern", "Wren corvette 2"]
    assert len({(unit.x, unit.y) for unit in ambush.battle.ships.values()}) == 6


def test_a_squadron_of_a_class_with_the_longest_name_is_stored_so_that_it_can_be_read(ambush):
    fighter = ambush.gm.save("ship", sheet("x" * MAX_NAME, scale="starfighter"))
    ambush.gm.do("reinforce", sheet=fighter, side="red", fighters=2)
    ambush.restart()
    assert ambush.gm.get("/gm/log").is_success and ambush.upload(ambush.gm.get("/gm/battle.json").content).is_success


def test_the_gamemaster_sets_an_objective_plays_on_and_calls_another_result(ambush):
    ambush.gm.do("set_objectives", objectives=[{"side": "blue", "goal": "escape"}])
    with pytest.raises(Unsure, match="blue wins"):
        ambush.gm.do("withdraw", sure=False, ship="Lantern")
    ambush.gm.do("withdraw", ship="Lantern")
    assert ambush.watcher.view()["mission"]["objectives"][0]["standing"] == "met"
    ambush.gm.do("end", winner="red")
    assert ambush.battle.winner == "red"
    ambush.gm.do("play_on")
    ambush.gm.do("withdraw", ship="Lantern", withdrawn=False)
    ambush.play_turn()
    assert ambush.battle.turn == 2 and "playing on past the end" in ambush.gm.get("/gm").text


@pytest.fixture
def boarded(rig):
    players = boarding_ordered(rig)
    rig.play_turn()
    return players


def boarding_ordered(rig):
    """Ada's Lantern is boarding Bo's Cinder, and each has another ship far away."""
    still = {"sheet": "Meridian cruiser", "damage": {"engines": 999}, "resolve": "fanatic"}
    ships = [ship("Lantern", "blue"), ship("Cinder", "red", 2, **still), ship("Far", "red", 900)]
    rig.start(rig.gm.save("scenario", {"name": "Grapples", "ship": ships}))
    ada, bo = rig.player("Ada", "captain", "pilot", "gunnery"), rig.player("Bo", "pilot", ship="Cinder")
    ada.do("set_course", ship="Lantern", turn=0, speed=0)
    for weapon in rig.battle.ships["Lantern"].sheet.weapon:
        ada.do("set_shots", ship="Lantern", weapon=weapon.name, shots=0)
    ada.order("captain", "board", target="Cinder")
    return ada, bo


def test_the_table_can_pause_for_a_boarding_before_its_first_round(rig):
    boarding_ordered(rig)
    rig.gm.do("configure", boardings_at_table=True)
    for _ in range(20):
        if not rig.game.paused:
            rig.gm.do("proceed")
    assert rig.game.paused and [boarding.rounds for boarding in rig.battle.boardings] == [0]
    rig.gm.do("rule_boarding", ship="Cinder", outcome="by_dice")
    assert not rig.game.paused and rig.battle.boardings[0].rounds == 1


def test_a_boarding_is_played_at_the_table_and_the_prize_leaves_its_crew_behind(rig, boarded):
    ada, bo = boarded
    assert "Fighting aboard Cinder" in ada.view()["mission"]["countdowns"][0]
    rig.gm.do("rule_boarding", ship="Cinder", outcome="at_table")
    assert ada.view()["status"]["text"] == "Paused while the boarding is played at the table."
    rig.gm.do("rule_boarding", ship="Cinder", outcome="boarders")
    assert (rig.battle.ships["Cinder"].side, rig.game.paused) == ("blue", False)
    rig.gm.do("withdraw", ship="Cinder", withdrawn=False)
    assert (bo.view()["side"], bo.view()["stations"]) == ("red", [])
    assert bo.send("set_course", ship="Cinder", turn=5).status_code == 403
    for _ in range(2):
        rig.gm.do("undo")
    assert [view["ship"] for view in bo.view()["stations"]] == ["Cinder"]


def test_a_briefing_keeps_its_lines_and_paragraphs(rig):
    ships = [ship("Lantern", "blue"), ship("Cinder", "red", 90)]
    rig.start(rig.gm.save("scenario", {"name": "Hold", "briefing": "Hold.\nThen run.\n\nGood luck.", "ship": ships}))
    assert '<p class="lines">Hold.\nThen run.</p><p class="lines">Good luck.</p>' in rig.player("Ada").streamed()
