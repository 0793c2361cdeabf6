"""The table as a process on loopback: killed, doubled, raced and out of room."""

import json
import random
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from threading import Barrier, Semaphore
from uuid import uuid4

import httpx
import pytest

from d6bridge.store.database import Database
from d6bridge.table.table import Table
from tests.forked_server import ForkedServer
from tests.server import Server

resource = pytest.importorskip("resource")

pytestmark = pytest.mark.slow

KILLS = 50
MOST_MEMORY = 1 << 30


def capped(limit, most):
    return partial(resource.setrlimit, limit, (most, resource.getrlimit(limit)[1]))


def refusal(data, port):
    options = ["--host", "127.0.0.1", "--port", str(port), "--data", str(data), "--no-browser"]
    ended = subprocess.run(
        [sys.executable, "-m", "d6bridge", "serve", *options], capture_output=True, text=True, timeout=60
    )
    assert ended.returncode != 0 and "Traceback" not in ended.stderr
    return " ".join(ended.stderr.split())


class Burst:
    """Sends ever higher numbers until the server dies, and remembers the last that it acknowledged."""

    def __init__(self, client, command):
        self.client, self.command = client, command
        self.sent = self.acknowledged = self.count = 0

    def run(self, seen, answered):
        with suppress(httpx.TransportError):
            while True:
                self.sent += 1
                kind, fields = self.command(self.sent)
                self.last = partial(self.client.send, kind, seen, key=uuid4().hex, **fields)
                seen = self.last().raise_for_status().json()["version"]
                self.acknowledged, self.count = self.sent, self.count + 1
                answered.release()


def test_no_acknowledged_action_is_lost_to_a_kill(tmp_path):
    """At a shared table, whose code and seats must come through as well."""
    rng, cap, shared = random.Random(1), capped(resource.RLIMIT_AS, MOST_MEMORY), ("--public-url", "table.example.test")
    with ForkedServer(tmp_path, *shared, prepare=cap) as server, ThreadPoolExecutor(2) as threads:
        link = server.players_link
        gm, ada = server.gamemaster(), server.player("Ada")
        gm.do("start_battle", scenario="Duel", seed=1)
        ada.do("sit", ship="Halcyon", station="pilot")
        moves = Burst(gm, lambda n: ("place", {"unit": "Vesper", "x": 5000, "y": n, "heading": 0}))
        courses = Burst(ada, lambda n: ("set_course", {"ship": "Halcyon", "turn": n / 100}))
        view = ada.view()
        for _ in range(KILLS):
            answered = Semaphore(0)
            bursts = [threads.submit(burst.run, view["version"], answered) for burst in (moves, courses)]
            alive = all(answered.acquire(timeout=30) for _ in range(rng.randint(2, 12)))
            server.kill()
            assert [burst.result() for burst in bursts] and alive
            server.start()
            view = ada.view()
            assert server.players_link == link
            assert moves.acknowledged <= view["units"][1]["y"] <= moves.sent
            assert courses.acknowledged <= round(100 * view["stations"][0]["plan"]["turn"]) <= courses.sent
            was_done = view["units"][1]["y"] == moves.sent
            assert moves.last().json().get("repeated", False) == was_done, "A retry is done only if it had not been"
            view = ada.view()
        assert gm.http.get("/gm/log.md").text.count("The gamemaster puts") >= moves.count
    print(f"{KILLS} kills; acknowledged and kept: {moves.count} overrides, {courses.count} courses")


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_table_that_is_told_to_stop_leaves_one_whole_file(tmp_path, stop):
    with Server(tmp_path / "data", stderr=subprocess.PIPE) as server:
        gm = server.gamemaster()
        gm.do("start_battle", scenario="Duel", seed=1)
        with gm.link("/gm/live/play") as page, gm.http.stream("GET", "/api/gm/stream"):
            page.recv()
            server.process.send_signal(getattr(signal, stop))
            assert (server.process.communicate(timeout=30)[1], server.process.returncode) == ("", 0)
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "data/d6bridge.sqlite3", tmp_path / "copy")
    with closing(Database(tmp_path / "copy")) as copy:
        assert Table(copy).game.battle.name == "Duel"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


def at_once(*calls):
    line = Barrier(len(calls))

    def run(call):
        line.wait()
        return call().status_code

    with ThreadPoolExecutor(len(calls)) as threads:
        return sorted(threads.map(run, calls))


def test_one_player_wins_a_race_for_a_seat_or_a_die(server):
    gm, players = server.gamemaster(), [server.player(f"Racer {number}") for number in range(4)]
    seen = gm.do("start_battle", scenario="Duel", seed=1)["version"]
    sit = [lambda player=player: player.send("sit", seen, ship="Halcyon", station="captain") for player in players]
    assert at_once(*sit) == [200, 422, 422, 422]

    winner = next(player for player in players if player.view()["stations"])
    winner.do("suggest", ship="Halcyon")
    order = winner.view()["stations"][0]["orders"][-1]
    seen = winner.do("drop_order", ship="Halcyon", order=order)["version"]
    assert at_once(*[lambda: winner.send("add_order", seen, ship="Halcyon", order=order)] * 4) == [200, 409, 409, 409]


def test_a_second_table_on_one_folder_is_refused(server):
    assert "Another table is already open" in refusal(server.data, 0)
    assert "version" in server.gamemaster().view()


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(tmp_path, port)


def test_a_damaged_store_is_explained(tmp_path):
    (path := tmp_path / "d6bridge.sqlite3").write_bytes(b"not a database" * 50)
    assert "left untouched" in refusal(tmp_path, 0)
    assert path.read_bytes() == b"not a database" * 50


def test_a_commit_that_does_not_fit_on_the_disk_is_not_acknowledged(tmp_path):
    with ForkedServer(tmp_path, prepare=capped(resource.RLIMIT_FSIZE, 300_000)) as server:
        gm = server.gamemaster()
        gm.do("start_battle", scenario="Duel", seed=1)
        answers = ((y, gm.send("place", unit="Vesper", x=24, y=y, heading=0)) for y in range(1, 200))
        y, answer = next((y, answer) for y, answer in answers if not answer.is_success)
        assert (answer.status_code, "disk is full" in answer.json()["error"]) == (507, True)
        view = gm.view()
        assert view["units"][1]["y"] == y - 1
        server.kill()
        server.prepare = None
        server.start()
        assert gm.view() == view


def test_every_kind_of_change_reaches_the_streams_and_no_secret_does(server):
    gm, ada, bo = server.gamemaster(), server.player("Ada"), server.player("Bo")
    gm.do("start_battle", scenario="Ambush", seed=987_654_321_987)
    gm.do("hide", ship="Thornback")
    ada.do("sit", ship="Lantern", station="pilot")
    changes = [
        (bo, "sit", {"ship": "Lantern", "station": "gunnery"}, "Bo"),
        (ada, "set_course", {"ship": "Lantern", "turn": 37}, "37"),
        (bo, "ready", {"ship": "Lantern"}, "Bo"),
        (gm, "set_damage", {"unit": "Lantern", "part": "engines", "lost": 1}, "engines -1"),
        (gm, "place", {"unit": "Cinder", "x": 31, "y": 7, "heading": 0}, "(31, 7)"),
        (gm, "disable", {"ship": "Lantern", "station": "wing"}, "Wing disabled"),
        (gm, "modify", {"ship": "Lantern", "code": "+1D", "reason": "tailwind"}, "tailwind"),
        (gm, "undo", {}, "Paused"),
        (gm, "redo", {}, "tailwind"),
        (gm, "dismiss", {"player": "Bo"}, "Gunnery"),
        (ada, "enlist", {"skill": "3D"}, "Combined action"),
        (gm, "proceed", {}, "initiative"),
        (gm, "end", {"winner": "blue"}, "blue wins"),
        (gm, "start_battle", {"scenario": "Duel"}, "Halcyon"),
    ]
    with (
        ada.link("/live/play") as page,
        ada.link("/live/tv") as tv,
        ada.http.stream("GET", "/api/stream") as api,
    ):
        streams = [iter(page), iter(tv), (line[6:] for line in api.iter_lines() if line.startswith("data: {"))]

        def caught_up(stream, version):
            text = ""
            for line in stream:
                text += line
                if json.loads(line).get("version", 0) >= version:
                    return text
            raise AssertionError("The stream ended")

        everything = [next(stream) for stream in streams]
        page.send('{"sheet": true}')
        everything.append(next(sent for sent in streams[0] if '"seats"' in sent))
        for person, kind, fields, expected in changes:
            version = person.do(kind, **fields)["version"]
            sent = [caught_up(stream, version) for stream in streams]
            assert expected in sent[0], kind
            everything += sent
    assert not [text for text in everything if "Thornback" in text or "987654321987" in text]
