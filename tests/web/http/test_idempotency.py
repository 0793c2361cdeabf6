"""A request that is sent again with its key is done once."""

import asyncio
import json
from uuid import uuid4

import httpx

from d6bridge.rules.setup.scenario import Scenario
from tests.table.rig import URL, convoy
from tests.web.browsers import awaited

ADD = {"command": {"type": "add_ship", "scenario": "Convoy", "sheet": "Wren corvette", "side": "red"}}


def keyed(person):
    return person.headers | {"Idempotency-Key": str(uuid4()), "Content-Type": "application/json"}


def ships(rig):
    return len(rig.table.catalog.find(Scenario, "Convoy").ship) - len(convoy()["ship"])


def test_a_library_request_is_done_once_even_across_a_restart(rig):
    rig.gm.save("scenario", convoy())
    headers = keyed(rig.gm)
    first, second = (rig.http.post("/api/gm/prepare", json=ADD, headers=headers) for _ in range(2))
    assert (first.json(), ships(rig)) == (second.json(), 1)
    rig.restart()
    assert rig.http.post("/api/gm/prepare", json=ADD, headers=headers).json() == {"repeated": True}
    rig.http.post("/api/gm/prepare", json=ADD, headers=keyed(rig.gm))
    assert ships(rig) == 2


def test_a_join_whose_answer_was_lost_gets_the_same_seat(rig):
    headers = keyed(rig.watcher)
    first, second = (rig.http.post("/api/join", json={"name": "Ada"}, headers=headers) for _ in range(2))
    assert first.is_success and first.headers["set-cookie"] == second.headers["set-cookie"]


def test_a_request_that_hangs_half_sent_neither_holds_up_its_retry_nor_repeats_it(rig):
    rig.gm.save("scenario", convoy())

    async def race():
        half_sent, answered, body = asyncio.Event(), asyncio.Event(), json.dumps(ADD).encode()

        async def slowly():
            yield body[:9]
            half_sent.set()
            await answered.wait()
            yield body[9:]

        async with httpx.AsyncClient(transport=httpx.ASGITransport(rig.app), headers=keyed(rig.gm)) as http:
            hung = asyncio.create_task(http.post(f"{URL}/api/gm/prepare", content=slowly()))
            await half_sent.wait()
            retry = await http.post(f"{URL}/api/gm/prepare", content=body)
            answered.set()
            return retry.json(), (await hung).json()

    retry, hung = awaited(race())
    assert (retry, ships(rig)) == (hung, 1)


def test_a_second_tap_made_before_the_first_was_answered_is_not_lost(ambush):
    seen = ambush.version
    for x in (3, 4):
        command = {"type": "place", "unit": "Cinder", "x": x, "y": 0, "heading": 0}
        answer = ambush.http.post("/api/gm/act", json={"seen": seen, "command": command}, headers=keyed(ambush.gm))
        assert answer.is_success
    assert ambush.battle.ships["Cinder"].x == 4


def test_a_key_that_could_be_guessed_is_refused(rig):
    assert rig.http.post("/api/join", json={"name": "Ada"}, headers={"Idempotency-Key": "1"}).status_code == 400
