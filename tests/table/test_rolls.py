"""Real dice, and the rolls of a team aboard."""

import pytest

from d6bridge.errors import Unreadable


def test_real_dice_are_asked_of_their_station_and_logged(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    assert (ada.view()["status"]["roll"]["what"], bo.view()["status"]["roll"]) == ("Initiative", None)
    for faces in ([1], [7, 1, 1, 1]):
        with pytest.raises(Unreadable):
            ada.do("throw", faces=faces)
    ambush.restart()
    ada.do("throw", faces=[2, 3, 4, 5])
    assert "Lantern rolls 16 for initiative." in [event.text for event in ambush.events()]


def test_a_roll_that_is_awaited_can_be_settled_by_the_gamemaster_or_by_leaving(ambush):
    ada = ambush.player("Ada", "captain")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    ambush.gm.do("proceed")
    assert ambush.battle.pending is None
    ambush.gm.do("undo")
    assert ambush.battle.pending
    ambush.gm.do("redo")
    ambush.proceed_until(lambda battle: battle.pending)
    ada.do("stand", ship="Lantern")
    assert ambush.battle.pending is None


def test_a_repair_team_rolls_by_hand_and_spends_its_points(ambush):
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    ada = ambush.player("Ada", "engineering", "pilot")
    team = {"members": ["Sunniva Reyl", "Dax Ferreira"], "leader": "Sunniva Reyl"}
    ada.do("add_team", ship="Lantern", team=team)
    ada.do("spend", ship="Lantern", character="Sunniva Reyl", effort={"character_points": 1})
    ada.do("ready", ship="Lantern")
    ambush.gm.do("proceed")
    asked = []
    while roll := ada.view()["status"]["roll"]:
        asked.append(roll["what"])
        ada.do("throw")
    assert len(asked) == 2 and "Dax Ferreira" in asked[0]
    assert ambush.battle.ships["Lantern"].aboard["Sunniva Reyl"].character_points == 3
    assert len(ambush.plan().teams) == 1
    ada.do("drop_team", ship="Lantern", team=team)
    assert ambush.plan().teams == ()


def test_a_gun_team_takes_its_guns_from_the_automatic_stations(ambush):
    ada = ambush.player("Ada", "gunnery")
    ada.clear("gunnery")
    battery = next(iter(ambush.battle.ships["Lantern"].sheet.batteries))
    ada.do("add_team", ship="Lantern", team={"members": ["Pell Marrow", "Tobias Okonde"], "battery": battery})
    ada.do("ready", ship="Lantern")
    ambush.play_turn()
    assert [team.battery for team in ambush.declared().teams] == [battery]
