"""The table as a real server on loopback."""

import asyncio
import json
import re
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from websockets.asyncio.client import connect

from benchmarks.measure import lines_of, percentile, report, report_time, seconds, shown
from d6bridge import Advance, Declare, Order, PickSlot, Plan, load_scenario, play, start
from d6bridge.advice.captains.book import book_orders
from d6bridge.rules.schema import to_plain
from d6bridge.store.battles import Battles
from d6bridge.store.database import Database
from tests.server import Server

STATIONS = ("captain", "pilot", "gunnery", "engineering", "shields")
SHIPS = ("Steadfast", "Rookery", "Vesper", "Pikestaff")
TURNS = 5
QUIET = 0.6  # seconds with no news, after which the table is taken to be at rest


def spread(times):
    return f"median {shown(percentile(times, 0.5))}, 95th percentile {shown(percentile(times, 0.95))}"


def run():
    with TemporaryDirectory() as folder:
        long_battle(Path(folder), 5000)
        began = perf_counter()
        with Server(folder) as server:
            gamemaster = server.gamemaster()
            gamemaster.http.get("/gm/battles").raise_for_status()
            report_time("From the command to the first page", perf_counter() - began)

            def then_page(kind, **fields):
                gamemaster.do(kind, **fields)
                gamemaster.http.get("/gm").raise_for_status()

            report_time(
                "Opening a `fleet` battle of 5,000 actions, with its page",
                seconds(partial(then_page, "resume", battle=1)),
            )
            report_time(
                "Undoing in it, with the page: slowest of 20",
                max(seconds(partial(then_page, "undo")) for _ in range(20)),
            )

            crews = [(server.player(f"{station} {ship}"), ship, station) for ship in SHIPS for station in STATIONS]
            for pace, pause in (("50 ms apart", 0.05), ("each once the table is at rest", None)):
                gamemaster.do("start_battle", scenario="fleet", seed=1)
                times, settled = asyncio.run(evening(server, crews, pause))
                report(f"An action reaching 20 pages in `fleet`: {len(times)} actions, {pace}", spread(times))
            report(f"Every station's plays and odds catching up with an order ({len(settled)} orders)", spread(settled))

            times = taps_during_a_long_turn(server)
            figures = f"median {shown(percentile(times, 0.5))}, slowest {shown(max(times))}"
            report(f"A tap answered during a best turn of 60 ships a side ({len(times)} taps)", figures)

            for scenario in ("ambush", "fleet"):
                report_time(f"First estimate with best captains, `{scenario}`", first_estimate(gamemaster, scenario))
            megabytes = psutil.Process(server.process.pid).memory_info().rss / 1e6
            report("The server's memory after all that", f"{megabytes:.0f} MB")


def long_battle(folder, actions=None, turns=None, scenario="fleet"):
    """Stores a battle in which every ship holds its fire, so that it never ends."""
    database, scenario = Database(folder), load_scenario(scenario)
    battle = start(scenario, 1)
    with database.transaction():
        journal, played = Battles(database).create(scenario, battle), 0
        while played != actions and battle.turn != turns:
            action = Advance()
            if battle.phase == "slots":
                action = PickSlot(battle.waiting[0], battle.open_slots[0])
            elif battle.phase == "declare":
                ship = battle.ships[battle.waiting[0]]
                orders = book_orders(ship.bridge)
                screens = [
                    Order("wing", "mission", squadron=name, mode="screen")
                    for name in ship.squadrons
                    if battle.turn == 1
                ]
                shots = dict.fromkeys((weapon.name for weapon in ship.sheet.weapon), 0)
                action = Declare(ship.name, Plan((*orders, *screens), turn=45, speed=1, shots=shots))
            after, events = play(battle, action)
            journal.append(battle, action, after, events, "orders" if isinstance(action, Declare) else None)
            battle, played = after, played + 1
    database.close()


class Page:
    """An open page, which notes when each version reaches it."""

    def __init__(self, server, client, path="/live/play"):
        self.server, self.client, self.path, self.arrivals = server, client, path, []

    async def listen(self):
        url, headers = f"ws://127.0.0.1:{self.server.port}{self.path}", {"Authorization": f"Bearer {self.client.token}"}
        async with connect(url, additional_headers=headers, proxy=None, max_size=None) as link:
            while True:
                if version := re.match(rb'{"version":(\d+)', await link.recv(decode=False)):
                    self.arrivals.append((int(version[1]), perf_counter()))

    async def arrival(self, version):
        while not self.arrivals or self.arrivals[-1][0] < version:
            await asyncio.sleep(0.001)
        return next(time for seen, time in self.arrivals if seen >= version)


async def evening(server, seats, pause):
    """The crews play some turns, with the gamemaster stepping in.

    Returns each action's time to reach every page and, if there is no set `pause`, each order's time to its last news.
    """
    gamemaster, times, settled = server.gamemaster(), [], []
    gamemaster.do("configure", open_sides=["blue", "red"])
    for player, ship, station in seats:
        player.do("sit", ship=ship, station=station)
    pages = [Page(server, player) for player, _, _ in seats]
    listeners = [asyncio.create_task(page.listen()) for page in pages]

    async def at_rest():
        version = None
        while version != (version := max(page.arrivals[-1][0] for page in pages)):
            await asyncio.sleep(0.2)
        return version

    async def act(client, kind, settle=False, **fields):
        seen, began = await at_rest() if settle else pages[0].arrivals[-1][0], perf_counter()
        answer = await asyncio.to_thread(client.send, kind, seen=seen, **fields)
        if answer.is_success:
            times.append(max([await page.arrival(answer.json()["version"]) for page in pages]) - began)
        await asyncio.sleep(pause or QUIET)
        while not pause and (latest := max(page.arrivals[-1][1] for page in pages)) > perf_counter() - QUIET:
            await asyncio.sleep(0.05)
        if not pause and answer.is_success and kind in ("suggest", "set_course"):
            settled.append(latest - began)

    for page in pages:
        await page.arrival(0)
    await act(gamemaster, "proceed", settle=True)
    nudges, drafted = cycle(("+1", "-1")), set()
    while await at_rest() and (status := gamemaster.view()["status"])["turn"] <= TURNS and status["phase"] != "over":
        for player, ship, station in seats:
            status = player.view()["status"]
            if status["slots"]:
                await act(player, "pick_slot", ship=ship, slot=status["slots"]["open"][0])
                await at_rest()
            elif (
                status["phase"] in ("declare", "redeclare")
                and status["drafting"]
                and not status["drafting"][0]["ready"]
            ):
                if (status["turn"], ship) not in drafted:
                    drafted.add((status["turn"], ship))
                    await act(gamemaster, "modify", settle=True, ship=ship, code=next(nudges))
                    await at_rest()
                await act(player, "suggest", ship=ship)
                if station == "pilot":
                    await act(player, "set_course", ship=ship, speed=2)
                await act(player, "ready", ship=ship)
    for listener in listeners:
        listener.cancel()
    return times, settled


def is_turn_two(sent):
    return "Turn 2" in json.loads(sent).get("regions", {}).get("status", "")


def taps_during_a_long_turn(server):
    gamemaster, player, times = server.gamemaster(), server.player("Tapper"), []
    ships = ["Meridian cruiser", "Palisade frigate", "Wren corvette"] * 20
    gamemaster.prepare("save", entries=[{"kind": "scenario", "data": to_plain(lines_of(ships, ships))}])
    gamemaster.do("start_battle", scenario="Trial", seed=1)
    gamemaster.do("set_captain", captain="best")
    with player.link("/live/play") as page:
        sent, seen = page.recv(), gamemaster.do("proceed")["version"]
        while not is_turn_two(sent):
            times.append(seconds(lambda: player.send("enlist", seen, skill="3D").raise_for_status()))
            sleep(0.05)
            with suppress(TimeoutError):
                while not is_turn_two(sent):
                    sent = page.recv(0)
    return times


def first_estimate(gamemaster, scenario):
    gamemaster.prepare("cancel")
    began = perf_counter()
    gamemaster.prepare("simulate", scenario=scenario, captains={"blue": "best", "red": "best"}).raise_for_status()
    with gamemaster.link("/gm/live/fairness", name=scenario) as link:
        elapsed = next(perf_counter() - began for sent in link if "As built" in sent)
    gamemaster.prepare("cancel")
    return elapsed
