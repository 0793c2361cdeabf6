"""The running table: it wakes every open page when something changes, and does the table's chores."""

import asyncio
import gc
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from time import perf_counter

from starlette.requests import HTTPConnection

from d6bridge.errors import D6Error, Unreadable
from d6bridge.table.battle.game import Game
from d6bridge.table.preparation.fairness import BackgroundStudy
from d6bridge.table.preparation.lookout import Lookout
from d6bridge.table.views.memo import Memo
from d6bridge.web.presence import Link, Presence
from d6bridge.web.regions.pages import Regions
from d6bridge.web.regions.people import PeopleRegions
from d6bridge.web.regions.views import Views
from d6bridge.web.render import compile_templates
from d6bridge.web.security.access import Access, NeedsCode, offered_code
from d6bridge.web.security.devices import Devices

CHORE_SLICE = 0.015  # seconds of chores before requests get their turn
CHORE_BREATH = 0.001
REDRAW = 2.0  # seconds of chores before pages are shown how far they have got
CHORE_REST = 0.02
RETRY = 2.0

_log = logging.getLogger(__name__)


class Hub:
    def __init__(self, access: Access) -> None:
        self.table = table = access.table
        self.access = access
        self.devices = Devices(table)
        self.presence = Presence(self.wake)
        self.people = PeopleRegions(access, self.devices, self.presence)
        self.views = Views(table)
        self.regions = Regions(self.views)
        self.films = Memo()
        self.study: BackgroundStudy | None = None
        self.lookout = Lookout()
        self.trouble = ""  # why the table cannot play on, for everyone to see
        self._changed = asyncio.Event()
        self._news: Counter[str | None] = Counter()  # how often each player's pages were woken, and everyone's
        table.on_change = self.wake

    def open_game(self) -> Game:
        if not self.table.game:
            raise Unreadable("No battle is on the table yet.")
        return self.table.game

    def wake(self, only: str | None = None) -> None:
        self._news[only] += 1
        self._changed.set()
        self._changed = asyncio.Event()

    def waker(self) -> Callable[[], None]:
        """`wake`, for another thread to call."""
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # the table has closed first
                loop.call_soon_threadsafe(self.wake)

        return wake

    async def changes(self) -> AsyncIterator[None]:
        """Once now, then after each change. A slow listener skips to the latest."""
        while True:
            changed = self._changed
            yield
            await changed.wait()

    async def changes_for(self, connection: HTTPConnection, link: Link) -> AsyncIterator[None]:
        """Asks again each time who is listening, since they may have been let in or shut out."""
        heard = None
        async for _ in self.changes():
            if heard == (heard := (self._news[None], self._news[link.actor.id])):
                continue
            if not (self.access.is_inside(connection) or self.access.is_code(offered_code(connection))):
                raise NeedsCode("The join code has changed.")
            if link.actor != (actor := self.access.actor(connection)):
                link.actor = actor
                self.presence.recount()
            yield

    async def _warm_up(self) -> None:
        for _ in compile_templates():
            await asyncio.sleep(0.005)
        gc.freeze()  # what is loaded by now stays, and scanning it again would stall a page

    async def do_chores(self) -> None:
        await asyncio.gather(self._warm_up(), self._keep_doing_chores(), self._keep_stations_up())

    async def _keep_stations_up(self) -> None:
        stations, behind = self.views.stations, asyncio.Event()
        stations.on_behind, stations.on_caught_up = behind.set, self.wake
        try:
            while await behind.wait():
                await asyncio.sleep(CHORE_REST)  # the pages are sent first
                behind.clear()
                while stations.catch_up(self.table.game):
                    await asyncio.sleep(CHORE_BREATH)
        finally:
            stations.on_behind = None

    async def _keep_doing_chores(self) -> None:
        async for _ in self.changes():
            # In two halves: drawing the pages may use up the first, and they must still be sent before a chore.
            await asyncio.sleep(CHORE_REST / 2)
            await asyncio.sleep(CHORE_REST / 2)
            version, trouble = self.table.lobby.version, ""
            try:
                await self._do_chores_until(perf_counter() + REDRAW)
            except D6Error as error:
                trouble = str(error)
            except Exception:
                _log.exception("An automatic step failed")
                trouble = "An automatic step failed. The gamemaster can undo, or take over the ship."
            if trouble != self.trouble or version != self.table.lobby.version:
                self.trouble = trouble
                self.wake()
            elif trouble:  # a full disk may be cleared, with nobody acting to wake us
                await asyncio.sleep(RETRY)
                self.wake()

    async def _do_chores_until(self, deadline: float) -> None:
        """After a failure they are done one at a time, so that the battle stops just short of the one that fails."""
        while self.table.do_chores(0 if self.trouble else CHORE_SLICE) and perf_counter() < deadline:
            await asyncio.sleep(CHORE_BREATH)
