"""Who may do what: every route and every command, with no seat, with the wrong one, and from another site."""

from typing import get_args

import pytest
from starlette.routing import Route

from d6bridge.table.commands import Command, Sit
from d6bridge.table.people import NotYours
from d6bridge.table.preparation.jobs import Job
from tests.table.rig import URL, Person
from tests.table.samples import COMMANDS, GAMEMASTER_COMMANDS, JOBS, STATION_COMMANDS

OPEN_ROUTES = {
    *("/", "/tv", "/team", "/odds", "/attack", "/rules", "/log", "/log.md", "/playback"),
    *("/campaign", "/reports.txt", "/api/campaign"),
    *("/api/join", "/api/move", "/move", "/api/schema", "/api/view", "/api/stream", "/api/act"),
}


PICTURES = "/pictures/{id}"  # which checks for itself who may see each


def routes(rig):
    found = [route for route in rig.app.routes if isinstance(route, Route)]
    return [(method, route.path) for route in found for method in route.methods]


def ask(rig, method, path, headers):
    body = {"seen": rig.version, "command": {"type": "proceed"}} if method == "POST" else None
    return rig.http.request(method, path, json=body, headers=headers)


def test_the_samples_cover_every_command_and_job():
    assert {kind.__struct_config__.tag for kind in get_args(Command)} == set(COMMANDS)
    assert {kind.__struct_config__.tag for kind in get_args(Job)} <= set(JOBS)


@pytest.mark.slow
def test_every_route_that_is_not_open_needs_the_secret(ambush):
    ada, secret = ambush.player("Ada", "captain"), ambush.table.lobby.secret
    before = ambush.stored()
    closed = [(method, path) for method, path in routes(ambush) if path not in (*OPEN_ROUTES, PICTURES)]
    assert len(closed) > 30
    for method, path in closed:
        for person in (ambush.watcher, ada, Person(ambush, secret[:-1]), Person(ambush, "gamemaster")):
            answer = ask(ambush, method, path, person.headers)
            if path in ("/gm/odds", "/gm/attack"):  # which hold nothing of the table's
                assert (answer.status_code, answer.headers["location"]) == (303, f"{path[3:]}?")
            else:
                assert answer.status_code == 403, (method, path)
            assert secret not in answer.text and "Lantern" not in answer.text
    assert ambush.stored() == before


def test_open_pages_need_no_seat(ambush):
    for path in OPEN_ROUTES - {"/playback", "/move", "/api/move", "/api/stream", "/api/join", "/api/act"}:
        answer = ambush.watcher.get(path)
        assert answer.status_code == 200
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


def test_the_link_becomes_a_cookie_and_a_wrong_one_does_not(ambush):
    assert ambush.http.get("/gm", params={"key": "é"}).status_code == 403
    assert not ambush.http.cookies
    answer = ambush.http.get("/gm", params={"key": ambush.table.lobby.secret})
    assert (answer.status_code, answer.headers["location"]) == (303, "/gm")
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert ambush.http.get("/gm").status_code == 200
    assert "history" not in ambush.http.get("/api/view").json()


@pytest.mark.slow
def test_nobody_acts_without_joining(ambush):
    before = ambush.stored()
    for person in (ambush.watcher, Person(ambush, ambush.table.lobby.secret)):
        assert {person.send(kind, **fields).status_code for kind, fields in COMMANDS.items()} == {403}
    assert ambush.stored() == before


@pytest.mark.slow
@pytest.mark.parametrize("seat", [None, ("Cinder", None), ("Lantern", "sensors")])
def test_a_player_acts_for_no_other_station_nor_for_the_gamemaster(ambush, seat):
    ambush.gm.do("load_party", party="Lantern crew", skill="repair")
    ambush.player("Ada", "captain", "pilot", "gunnery", "comms", "engineering")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    assert ambush.battle.pending.request.station == "captain"
    mallory = ambush.player("Mallory", seat[1], ship=seat[0]) if seat else ambush.player("Mallory")
    before = ambush.stored()
    for kind, fields in (STATION_COMMANDS | GAMEMASTER_COMMANDS).items():
        if (kind, seat) != ("ready", ("Lantern", "sensors")):
            assert mallory.send(kind, **fields).status_code == 403, kind
    assert ambush.stored() == before


def test_a_dismissed_player_is_a_stranger(ambush):
    ada = ambush.player("Ada", "pilot")
    in_flight = ada.actor
    ambush.gm.do("dismiss", player="Ada")
    assert ada.send("sit", ship="Lantern").status_code == 403
    with pytest.raises(NotYours):
        ambush.table.do(in_flight, Sit("Lantern"), ambush.version)
    assert ambush.game.seated("Lantern") == {}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"{URL}:81"},
        {"Content-Type": "text/plain"},
        {"Content-Type": "application/x-www-form-urlencoded"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ],
)
def test_another_site_cannot_post(ambush, headers):
    before = ambush.stored()
    posts = [path for method, path in routes(ambush) if method == "POST"]
    assert {ask(ambush, "POST", path, ambush.gm.headers | headers).status_code for path in posts} == {403}
    assert ambush.stored() == before
    assert ask(ambush, "POST", "/api/gm/act", ambush.gm.headers | {"Origin": URL}).status_code == 200


@pytest.mark.slow
def test_only_home_names_are_answered(ambush):
    for method, path in [*routes(ambush), ("GET", "/static/none.css")]:
        assert ask(ambush, method, path, ambush.gm.headers | {"Host": "other.example"}).status_code == 403
    for host in ("127.0.0.1.other.example", "localhost.example", "[", ""):
        assert ambush.http.get("/rules", headers={"Host": host}).status_code == 403, host
    for host in ("localhost:8000", "[::1]:8000", "den.local", "den"):
        assert ambush.http.get("/rules", headers=ambush.gm.headers | {"Host": host}).status_code == 200, host
