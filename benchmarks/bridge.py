"""The bridge by itself, as a real server on loopback."""

import asyncio
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.measure import report
from benchmarks.table import Page, spread
from d6bridge.rules.stations import STATIONS
from tests.server import Server

TURNS = 20
SHIP = "Lantern"
ORDERS = (
    {"by": "captain", "do": "command", "to": "first_officer"},
    {"by": "first_officer", "do": "command", "to": "gunnery"},
    {"by": "captain", "do": "boost", "to": "pilot"},
    {"by": "first_officer", "do": "assist", "roll": "to_hit"},
    {"by": "pilot", "do": "evade"},
)


def run():
    with TemporaryDirectory() as folder, Server(folder) as server:
        times = asyncio.run(evening(server))
    report(f"An order on a bridge reaching 9 phones, the gamemaster and the TV ({len(times)} orders)", spread(times))


async def evening(server):
    """Each order's time from its request to the last screen's new text."""
    gamemaster, times = server.gamemaster(), []
    gamemaster.do("start_bridge", name=SHIP, sheet="Meridian cruiser", party="Lantern crew", seed=1)
    players = {station: server.player(station) for station in STATIONS}
    for station, player in players.items():
        player.do("sit", ship=SHIP, station=station)
    pages = [Page(server, player) for player in players.values()]
    pages += [Page(server, gamemaster, "/gm/live/play"), Page(server, server.player("TV"), "/live/tv")]
    listeners = [asyncio.create_task(page.listen()) for page in pages]

    async def everywhere(version):
        return max([await page.arrival(version) for page in pages])

    await everywhere(0)
    for _ in range(TURNS):
        await everywhere(version := gamemaster.do("proceed")["version"])
        for order in ORDERS:
            await asyncio.sleep(0.05)
            began = perf_counter()
            answer = await asyncio.to_thread(players[order["by"]].do, "add_order", seen=version, ship=SHIP, order=order)
            times.append(await everywhere(version := answer["version"]) - began)
    for listener in listeners:
        listener.cancel()
    return times
