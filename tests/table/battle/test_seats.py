"""Taking, keeping and leaving stations."""

import pytest

from d6bridge.rules.stations import STATIONS
from d6bridge.table.battle.seating import stored_seating
from d6bridge.table.people import NotYours, Unsure
from tests.table.rig import Person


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
    ambush.gm.do("configure", open_sides=["blue", "red"])
    for ship in ("Cinder", "Thornback"):
        ada.do("stand", ship=ship)
    with pytest.raises(NotYours, match="another side"):
        ada.do("sit", ship="Lantern")
    ambush.gm.do("move_player", player="Ada", side="blue")
    ada.do("sit", ship="Lantern")
    assert ada.view()["side"] == "blue"


def test_a_removed_player_who_joins_again_under_a_new_name_keeps_their_side(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("configure", open_sides=["blue", "red"])
    ambush.gm.do("dismiss", player="Ada")
    again = Person(ambush, ada.post("/api/join", name="Not Ada").json()["token"])
    with pytest.raises(NotYours, match="another side"):
        again.do("sit", ship="Cinder", station="pilot")
    again.do("sit", ship="Lantern", station="wing")
    assert list(ambush.game.crew("Lantern")) == ["wing"]  # the pilot's seat is no longer kept for them


def test_once_players_fight_each_other_the_gamemaster_chooses_a_newcomers_side(ambush):
    ambush.gm.do("configure", open_sides=["blue", "red"])
    ambush.player("Ada", "pilot")
    ambush.gm.do("proceed")
    ambush.player("Bo", "pilot", ship="Cinder")
    late = ambush.player("Cy")
    with pytest.raises(NotYours, match="gamemaster chooses your side"):
        late.do("sit", ship="Cinder", station="gunnery")
    assert (late.view()["side"], ambush.gm.view()["status"]["newcomers"]) == (None, ["Cy"])
    ambush.gm.do("move_player", player="Cy", side="red")
    late.do("sit", ship="Cinder", station="gunnery")
    assert ambush.gm.view()["status"]["newcomers"] == []


def test_only_the_players_side_is_open_and_shared_until_the_gamemaster_opens_another(ambush):
    ada = ambush.player("Ada")
    assert ada.send("sit", ship="Cinder", station="pilot").status_code == 403
    assert (ada.view()["side"], [crew["ship"] for crew in ada.view()["crews"] if crew["open"]]) == ("blue", ["Lantern"])
    ambush.gm.do("configure", open_sides=["blue", "red"])
    assert ambush.watcher.view()["side"] is None
    ada.do("sit", ship="Cinder", station="pilot")
    assert ada.view()["side"] == "red"


def test_a_role_is_several_seats_in_one_tap(ambush):
    ambush.player("Ada", "comms")
    bo = ambush.player("Bo")
    for role in bo.view()["crews"][0]["roles"][:2]:
        bo.do("sit", ship="Lantern", stations=role["stations"])
    assert holders(ambush) == {"captain": "Bo", "pilot": "Bo", "sensors": "Bo", "comms": "Ada"}


def test_taking_over_a_ship_evicts_nobody_and_one_seat_is_asked_about(ambush):
    ambush.player("Ada", "pilot")
    ambush.gm.do("sit", sure=False, ship="Lantern")
    with pytest.raises(Unsure):
        ambush.gm.do("sit", sure=False, ship="Lantern", station="pilot")
    assert holders(ambush) == dict.fromkeys(STATIONS, "Gamemaster") | {"pilot": "Ada"}


def test_a_new_battle_has_regular_captains(rig):
    rig.gm.do("start_battle", scenario="Ambush")
    rig.gm.do("set_captain", ship="Cinder", captain="best")
    rig.restart()
    assert [crew["captain"] for crew in rig.gm.view()["crews"]] == ["regular", "best", "regular"]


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


def test_the_turn_waits_for_a_player_who_changes_station(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.until_due()
    assert "Waiting for Ada" in ambush.watcher.view()["status"]["text"]
    ada.do("stand", ship="Lantern")
    assert ambush.watcher.view()["status"]["waiting_for"] == ["someone to take pilot"]
    ada.do("sit", ship="Lantern", station="gunnery")
    assert (ambush.battle.turn, ambush.watcher.view()["status"]["waiting_for"]) == (1, ["Ada"])


def test_leaving_one_of_two_stations_does_not_send_the_orders(ambush):
    ada = ambush.player("Ada", "pilot")
    ada.do("ready", ship="Lantern")
    ada.do("sit", ship="Lantern", station="gunnery")
    ambush.gm.do("proceed")
    ada.do("stand", ship="Lantern", station="gunnery")
    assert ambush.game.is_due("Lantern") and ambush.battle.turn == 1


def test_the_seat_and_draft_of_a_removed_player_wait_for_them_or_for_the_gamemaster(ambush):
    ada, bo = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery")
    ambush.until_due()
    ada.do("set_course", ship="Lantern", turn=-40, speed=1)
    bo.do("ready", ship="Lantern")
    ambush.gm.do("dismiss", player="Ada")
    ambush.player("Ada", "pilot").do("stand", ship="Lantern")
    assert (ambush.battle.turn, ambush.plan().turn) == (1, -40)
    ambush.gm.do("proceed")
    assert (ambush.declared().turn, list(ambush.game.crew("Lantern"))) == (-40, ["gunnery"])
    assert ambush.gm.view()["history"]["undo"][0][1] == "Turn 1: Lantern's orders"


def test_a_seating_of_the_first_format_keeps_its_captains_its_sides_and_its_tv(ambush):
    stored = b'{"posts": {"Cinder": {"pilot": "ada"}}, "by_the_book": ["Thornback"]}'
    seating = stored_seating(stored, ambush.battle, is_here=bool)
    assert [seating.captain_of(ship) for ship in ("Lantern", "Thornback")] == ["best", "book"]
    assert (seating.sides, seating.shared_side, seating.kept) == ({"ada": "red"}, "", {})
