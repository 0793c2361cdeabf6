import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Semaphore

import httpx
import pytest

from tests.forked_server import ForkedServer
from tests.table.campaign.voyage import ROAD

pytestmark = pytest.mark.slow

KILLS = 12
PURSE, HULL_REPAIR = 100_000_000, 120_000


def look(gm):
    return gm.http.get("/api/gm/campaign").raise_for_status().json()


def next_command(view):
    """Whatever state a kill leaves, play goes on from it: fight, record, repair, and fight again."""
    plans, [lantern] = view["plans"], view["campaign"]["ships"]
    if plans["waiting_for"]:
        return [("set_damage", {"unit": "Lantern", "part": "hull", "lost": 2}), ("record_battle", {})]
    if view["repair"] and not view["repair"]["result"]:
        return [("force_repair", {}), ("roll_repair", {})]
    if lantern["repairs"]:
        return [("begin_repair", {"campaign": ROAD, "ship": "Lantern", "system": "hull"})]
    return [("start_campaign_battle", {"campaign": ROAD, "scenario": "Duel"})]


def play(gm, answered, done):
    with suppress(httpx.TransportError):
        while True:
            for kind, fields in next_command(view := look(gm)):
                view = gm.do(kind, seen=view["version"], **fields)
                done.append(kind)
                answered.release()


def test_a_kill_loses_no_battle_or_repair_and_counts_none_twice(tmp_path):
    rng, done = random.Random(1), []
    with ForkedServer(tmp_path) as server, ThreadPoolExecutor(1) as threads:
        gm = server.gamemaster()
        gm.do("award", campaign=ROAD, credits=PURSE - 400_000, force_points=999, to="Sunniva Reyl")
        for kills in range(1, KILLS + 1):
            answered = Semaphore(0)
            playing = threads.submit(play, gm, answered, done)
            alive = all(answered.acquire(timeout=30) for _ in range(rng.randint(1, 9)))
            server.kill()
            assert playing.result() is None and alive
            server.start()
            campaign = look(gm)["campaign"]
            mended = sum("Mended" in line for line in campaign["ledger"])
            attempts, reports = sum("rolled" in line for line in campaign["ledger"]), len(campaign["reports"])
            assert 0 <= reports - done.count("record_battle") <= kills
            assert 0 <= attempts - done.count("roll_repair") <= kills
            assert len({report["battle"] for report in campaign["reports"]}) == reports
            assert reports - mended == len(campaign["ships"][0]["repairs"])
            assert campaign["credits"] == PURSE - HULL_REPAIR * mended
            assert campaign["people"][3]["force_points"] == 1000 - attempts
        assert mended > 1
