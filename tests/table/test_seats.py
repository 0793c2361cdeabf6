"""Taking, keeping and leaving stations."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.stations import STATIONS
from d6bridge.table.people import NotYours


def holders(rig, ship="Lantern"):
    crew = next(crew for crew in rig.watcher.view()["crews"] if crew["ship"] == ship)
    return {seat["station"]: seat["holder"] for seat in crew["seats"] if seat["holder"]}


def test_a_player_takes_stations_and_leaves_them(ambush):
    ada = ambush.player("Ada", "gunnery", "pilot")
    assert [view["station"] for view in ada.view()["stations"]] == ["pilot", "gunnery"]
    ada.do("stand", ship="Lantern", station="pilot")
    assert holders(ambush) == {"gunnery": "Ada"}
    ada.do("stand", ship="Lantern")
    assert (holders(ambush), ada.view()["stations"]) == ({}, [])


def test_taking_the_rest_leaves_other_players_seated_and_may_be_tapped_twice(ambush):
    ambush.player("Ada", "pilot")
    bo, seen = ambush.player("Bo"), ambush.version
    assert [bo.send("sit", seen, ship="Lantern").status_code for _ in range(2)] == [200, 200]
    assert holders(ambush) == dict.fromkeys(STATIONS, "Bo") | {"pilot": "Ada"}
    assert ambush.player("Cy").send("sit", ship="Lantern").status_code == 422


def test_the_second_to_reach_a_seat_is_told_so(ambush):
    ada, bo, seen = ambush.player("Ada"), ambush.player("Bo"), ambush.version
    assert ada.send("sit", seen, ship="Lantern", station="pilot").is_success
    assert "Someone else" in bo.send("sit", seen, ship="Lantern", station="pilot").json()["error"]
    assert holders(ambush) == {"pilot": "Ada"}


def test_a_player_keeps_to_one_side(ambush):
    ada = ambush.player("Ada", "captain", ship="Cinder")
    ada.do("sit", ship="Thornback", station="pilot")
    with pytest.raises(Forbidden, match="another side"):
        ada.do("sit", ship="Lantern")


def test_the_gamemaster_locks_takes_and_frees_seats(ambush):
    ada = ambush.player("Ada", "pilot", "gunnery")
    ambush.gm.do("configure", seats_locked=True)
    with pytest.raises(NotYours, match="locked"):
        ada.do("sit", ship="Lantern", station="wing")
    ambush.gm.do("sit", ship="Lantern", station="pilot")
    ambush.gm.do("stand", ship="Lantern", station="gunnery")
    assert holders(ambush) == {"pilot": "Gamemaster"}


def test_a_phone_that_slept_finds_its_seat_by_its_cookie(ambush):
    ambush.player("Ada", "pilot")
    cookies = dict(ambush.http.cookies)
    ambush.play_turn()
    ambush.restart()
    ambush.http.cookies.update(cookies)
    view = ambush.http.get("/api/view").json()
    assert (view["name"], view["status"]["turn"], view["stations"][0]["station"]) == ("Ada", 2, "pilot")
    assert ambush.http.post("/api/join", json={"name": "Ada Two"}).is_success
    assert holders(ambush) == {"pilot": "Ada Two"}


def test_each_battle_keeps_its_own_seats_and_forgets_the_dismissed(ambush):
    ambush.player("Ada", "pilot")
    ambush.player("Bo", "wing")
    ambush.start("Duel")
    assert holders(ambush, "Halcyon") == {}
    ambush.gm.do("dismiss", player="Bo")
    ambush.gm.do("resume", battle=1)
    assert holders(ambush) == {"pilot": "Ada"}


def test_the_turn_goes_on_when_the_awaited_player_leaves(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.until_due()
    assert "Waiting for Ada" in ambush.watcher.view()["status"]["text"]
    ada.do("stand", ship="Lantern")
    assert ambush.battle.turn == 2
