"""Keeping a Discord channel told of each turn, in the background, and never twice."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.rules.schema import to_json
from d6bridge.rules.state import Battle
from d6bridge.table.people import Actor
from d6bridge.table.table import Table
from d6bridge.table.views.turns import last_finished
from d6bridge.web.discord.posts import Message, Told, digest, next_post, told_through
from d6bridge.web.render import render

MAX_ADDRESS = 2000

_WEBHOOK = re.compile(r"/api(/v\d+)?/webhooks/\d+/[^/]+/?")
_GREETING = Message("d6bridge", ["Each turn of the battle will be posted here."])
_log = logging.getLogger(__name__)


class _Settings(Struct, frozen=True, omit_defaults=True):
    """`gone` is the digest of an address that Discord no longer knows."""

    address: str = ""
    gone: str = ""


def webhook_address(text: str) -> str:
    address = text.strip()
    try:
        parts = urlsplit(address)
        is_good = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and address.isprintable()
    except ValueError:
        is_good = False
    if not is_good or len(address) > MAX_ADDRESS or not _WEBHOOK.fullmatch(parts.path):
        raise Unreadable(
            "That is not a webhook address. In the Discord channel's settings, open Integrations, then Webhooks, "
            "and press Copy Webhook URL."
        )
    return address


class Discord:
    """An address `given` at the start is used for this run only. One that is set later is kept in the store."""

    def __init__(self, table: Table, on_change: Callable[[], None], given: str = "") -> None:
        self._table, self._on_change, self._given = table, on_change, given
        self._settings = table.database.read_note("discord", _Settings, _Settings())
        self._greets = False
        self._trouble = ""
        self._all_told: Battle | None = None

    @property
    def _address(self) -> str:
        return self._given or self._settings.address

    @property
    def _is_gone(self) -> bool:
        return self._settings.gone == digest(self._address)

    def regions(self, actor: Actor) -> dict[str, str]:
        if not actor.is_gamemaster:
            return {}
        trouble = "Discord no longer knows this webhook. Paste a new address." if self._is_gone else self._trouble
        return {"discord": render("parts/discord", is_set=bool(self._address), trouble=trouble)}

    def set_address(self, address: str) -> None:
        """An empty one stops the posts."""
        self._keep(_Settings(webhook_address(address) if address else ""))
        self._given, self._trouble, self._greets = "", "", True
        self._on_change()

    async def follow(self, changes: AsyncIterator[None]) -> None:
        async for _ in changes:
            try:
                while (pause := await self.post_next()) is not None:
                    await asyncio.sleep(pause)
            except Exception as error:
                # Not the traceback, whose words might hold the address.
                _log.error("A post to Discord failed (%s).", type(error).__name__)
                self._report("A post to Discord failed.")

    async def post_next(self) -> float | None:
        """Send the next post that is due, if any, and say how long to wait before another."""
        if not self._address or self._is_gone:
            return None
        if self._greets:
            self._greets = False
            return await self._send(_GREETING) or 0
        game, database = self._table.game, self._table.database
        if not game or game.battle is self._all_told:
            return None
        note = f"discord/{game.journal.id}"
        if not (told := database.read_note(note, Told, None)):
            database.put_note(note, to_json(told := told_through(game, last_finished(game.battle))))
        if not (post := next_post(game, told)):
            self._all_told = game.battle
            return None
        message, now_told = post
        # Written first, so that a table that is killed now misses one post and does not repeat it.
        database.put_note(note, to_json(now_told))
        if (pause := await self._send(message)) is not None:
            database.put_note(note, to_json(told))
        return pause or 0

    async def _send(self, message: Message) -> float | None:
        from d6bridge.web.discord.webhook import send  # only a table that posts need wait for its libraries to load

        outcome = await send(address := self._address, message)
        if outcome.gone:
            self._keep(replace(self._settings, gone=digest(address)))
            self._on_change()
        self._report(outcome.trouble)
        return outcome.retry_after

    def _keep(self, settings: _Settings) -> None:
        self._table.database.put_note("discord", to_json(settings))
        self._settings = settings

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._on_change()
