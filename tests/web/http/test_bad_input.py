"""Malformed commands, and input past each stated limit: a clear refusal, and nothing changed."""

import copy
import json
import random

import pytest
from msgspec.structs import replace

from d6bridge.store.battle_file import MAX_BATTLE_BYTES
from d6bridge.table.table import MAX_PLAYERS
from d6bridge.web.http.requests import MAX_COMMAND_BYTES
from d6bridge.web.routes.api import MAX_PASTE_BYTES
from tests.table.rig import GAMEMASTER_PAGES, PUBLIC_PAGES, sheet, ship
from tests.table.samples import COMMANDS, JOBS

ODD = [
    None, True, 0, -1, 1, 100, 10_000, 2**63, 10**30, 1e308, 0.5, "", " ", "nan", "inf", "-3D", "0D", "100D", "9999D",
    "x" * 80, "x" * 81, "\0", "\ud800", "<b>", "Lantern", "Amber Flight", "name", "ship", "class", [], [[]], [0],
    ["ship"], ["name", "x"], ["squadron"], {}, {"a": 1},
]  # fmt: skip


def mangled(rng, value):
    """With one value, at any depth, left out or made odd."""
    value = holder = copy.deepcopy(value)
    while holder:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.8:
            holder = holder[key]
            continue
        holder[key] = rng.choice(ODD)
        if rng.random() < 0.1:
            del holder[key]
        break
    return value


def post(rig, path, body, person=None):
    headers = (person or rig.gm).headers | {"Content-Type": "application/json"}
    return rig.http.post(path, content=body if isinstance(body, bytes) else json.dumps(body), headers=headers)


def assert_every_page_opens(rig):
    for path in (*PUBLIC_PAGES, *GAMEMASTER_PAGES):
        assert rig.gm.get(path).status_code == 200, path
    assert rig.gm.streamed()


@pytest.mark.slow
def test_no_mangled_command_breaks_the_table(ambush):
    rng, statuses = random.Random(1), set()
    ambush.gm.do("load_party", party="Lantern crew", skill="repair")
    for station in ("pilot", "gunnery", "engineering", "comms"):
        ambush.gm.do("sit", ship="Lantern", station=station)
    kinds = [kind for kind, fields in COMMANDS.items() if fields and kind not in ("end", "start_battle", "stand")]
    for kind in rng.choices(kinds, k=500):
        version = ambush.version
        command = {"type": kind, **mangled(rng, COMMANDS[kind])}
        answer = post(ambush, "/api/gm/act", {"seen": version, "command": command})
        statuses.add(answer.status_code)
        assert answer.is_success or (answer.json()["error"] and ambush.version == version), command
        ambush.next_phase()
        ambush.app.state.hub.views.task(ambush.gm.actor)
    assert {200, 400} <= statuses <= {200, 400, 403, 422}
    ambush.restart()
    assert_every_page_opens(ambush)


@pytest.mark.slow
def test_no_mangled_job_breaks_the_library(ambush):
    rng, statuses = random.Random(2), set()
    for kind in rng.choices([kind for kind, fields in JOBS.items() if fields] + ["amend"] * 5, k=400):
        command = {"type": kind, **mangled(rng, JOBS[kind])}
        answer = post(ambush, "/api/gm/prepare", {"command": command})
        statuses.add(answer.status_code)
        if answer.is_success and rng.random() < 0.3:
            assert ambush.gm.get(answer.json()["page"]).status_code == 200, command
    assert {200, 400} <= statuses <= {200, 400, 422}
    assert_every_page_opens(ambush)


@pytest.mark.parametrize("path", ["/api/join", "/api/gm/act", "/api/gm/prepare", "/api/gm/read", "/api/gm/battles"])
def test_what_is_not_a_request_is_refused(rig, path):
    before = rig.stored()
    for body in (b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"name": "\xff"}', b"[" * 50_000, b"9" * 9000, b"{}"):
        answer = post(rig, path, body)
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True), body[:20]
    assert rig.stored() == before


@pytest.mark.parametrize(
    ("path", "limit"),
    [("/api/join", MAX_COMMAND_BYTES), ("/api/act", MAX_COMMAND_BYTES), ("/api/gm/read", MAX_PASTE_BYTES)],
)
def test_a_body_past_its_limit_is_refused_with_or_without_a_stated_length(rig, path, limit):
    headers = rig.gm.headers | {"Content-Type": "application/json"}
    for content in (b" " * (limit + 1), iter([b" " * limit, b" "])):
        assert f"{limit:,} bytes" in rig.http.post(path, content=content, headers=headers).json()["error"]


def test_a_battle_file_past_its_limit_is_refused_unread(rig):
    headers = rig.gm.headers | {"Content-Type": "application/json", "Content-Length": str(MAX_BATTLE_BYTES + 1)}
    assert "limit" in rig.http.post("/api/gm/battles", content=b"{}", headers=headers).json()["error"]


def test_values_past_their_limits_are_refused(ambush):
    ambush.gm.do("sit", ship="Lantern", station="pilot")
    before = ambush.stored()
    for kind, changes in [
        ("set_course", {"turn": 181}),
        ("set_course", {"turn": "nan"}),
        ("set_course", {"speed": -1}),
        ("set_course", {"speed": 9000}),
        ("steer_to", {"x": 100_001}),
        ("place", {"heading": 361}),
        ("set_damage", {"lost": -1}),
        ("modify", {"code": "99999D"}),
        ("start_battle", {"seed": 2**63}),
        ("resume", {"battle": 2**63}),
        ("undo", {"step": 0}),
        ("set_task", {"limit": 101}),
        ("set_task", {"difficulty": 10**6}),
        ("set_task", {"character_points": 10_000}),
        ("enlist", {"skill": "99999D"}),
        ("enlist", {"skill": "-1D"}),
    ]:
        assert ambush.gm.send(kind, **COMMANDS[kind] | changes).status_code in (400, 422), (kind, changes)
    for kind, fields in [
        ("simulate", {"scenario": "Duel", "battles": 100_001}),
        ("save", {"entries": [{"kind": "ship", "data": sheet("x" * 81)}]}),
        ("save", {"entries": [{"kind": "scenario", "data": {"ship": [ship(str(n), "a") for n in range(201)]}}]}),
    ]:
        assert ambush.gm.try_job(kind, **fields).status_code == 400, kind
    assert ambush.stored() == before


@pytest.mark.parametrize("name", ["", "   ", "x" * 81, "two\nlines", "bell\x07", "gamemaster", " ADA "])
def test_a_name_that_will_not_do_is_refused(rig, name):
    rig.player("Ada")
    assert rig.watcher.post("/api/join", name=name).status_code in (400, 422)
    assert list(rig.table.lobby.players.values()) == ["Ada"]


def test_the_number_of_players_is_limited(rig):
    rig.table.lobby = replace(rig.table.lobby, players={str(n): str(n) for n in range(MAX_PLAYERS - 1)})
    rig.player("Last")
    assert str(MAX_PLAYERS) in rig.watcher.post("/api/join", name="Late").json()["error"]


def test_a_task_at_its_limits_still_shows(ambush):
    for number in range(100):
        ambush.gm.do("enlist", name=f"Hand {number}", skill="100D" if number < 3 else "3D", command="100D")
    assert "100 people" in ambush.gm.send("enlist", name="Late", skill="3D").json()["error"]
    assert len(ambush.watcher.view()["task"]["members"]) == 100


@pytest.mark.slow
def test_odd_addresses_are_answered_in_words(ambush):
    paths = ("/odds", "/log", "/gm/edit", "/gm/export", "/gm/build", "/gm/sheet", "/gm/library", "/api/gm/library")
    for path in paths:
        for odd in ("", "\0", "-1", "9" * 5000, "Ambush", "ship", "²"):
            for keys in (("code", "turn", "name", "search"), ("kind", "scenario", "difficulty", "points", "ship")):
                assert ambush.gm.get(path, **dict.fromkeys(keys, odd)).status_code in (200, 400), (path, odd)
    assert [ambush.gm.get(path).status_code for path in ("/nowhere", "/live/nothing", "/api/act")] == [404, 404, 405]


@pytest.mark.parametrize(
    ("body", "told"),
    [({}, "Fill in the name."), ({"name": ""}, "The name cannot be empty."), ({"name": 7}, "The name must be text")],
)
def test_a_form_is_answered_in_words_and_not_in_keys(rig, body, told):
    assert rig.watcher.post("/api/join", **body).json()["error"].startswith(told)
