"""The pages' live link: a WebSocket that is sent each region as it changes."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

import msgspec
from starlette.exceptions import HTTPException
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketDisconnected

from d6bridge.errors import D6Error
from d6bridge.rules.schema import Coordinate, Record
from d6bridge.table.people import NotYours
from d6bridge.web.hub import Hub
from d6bridge.web.presence import Link
from d6bridge.web.regions.pages import Page
from d6bridge.web.routes.live_pages import regions_of
from d6bridge.web.security.rates import TooMany, address_of

HEARTBEAT_SECONDS = 5
LISTENING_SECONDS = 0.1  # between the things that a page says
LONGEST_MESSAGE = 1000
SHUT_OUT, TRY_LATER = 4403, 1013  # codes for closing


class Said(Record, frozen=True):
    """A page points at a spot, or says whether a `sheet` is open."""

    x: Coordinate | None = None
    y: Coordinate | None = None
    sheet: bool | None = None


async def live_link(socket: WebSocket) -> None:
    hub: Hub = socket.app.state.hub
    try:
        link = Link(hub.access.actor(socket), address_of(socket))
        regions_of(hub, link.actor, socket.path_params["page"], socket)
    except (D6Error, HTTPException):
        return await socket.close()
    await socket.accept()
    with suppress(WebSocketDisconnect, WebSocketDisconnected):  # the second, if two jobs send as the page leaves
        try:
            with hub.presence.holding(link):
                await _until_one_ends(*(job(hub, socket, link) for job in (_send_changes, _send_asides, _listen)))
        except TooMany as error:
            await socket.close(TRY_LATER, str(error))
        except NotYours:
            await socket.close(SHUT_OUT)


async def _until_one_ends(*jobs: Coroutine[None, None, None]) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()  # raises what ended it
    finally:
        for task in tasks:
            task.cancel()


async def _send_changes(hub: Hub, socket: WebSocket, link: Link) -> None:
    sent: Page = {}
    async for _ in hub.changes_for(socket, link):
        regions = regions_of(hub, link.actor, socket.path_params["page"], socket)
        regions |= hub.people.door(link.actor, hub.access.token(socket, "seat"))
        gone = dict.fromkeys(sent.keys() - regions.keys())
        changed = {id: html for id, html in regions.items() if sent.get(id) != html}
        sent = regions
        version, layout = hub.table.lobby.version, hub.regions.layout(socket.path_params["page"])
        await _send(socket, {"version": version, "trouble": hub.trouble, "layout": layout, "regions": gone | changed})


async def _send_asides(_: Hub, socket: WebSocket, link: Link) -> None:
    """With nothing to say it sends an empty one, so that a page can tell a quiet table from a dead connection."""
    while True:
        aside: object = {}
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                aside = await link.asides.get()
        await _send(socket, aside)


async def _listen(hub: Hub, socket: WebSocket, link: Link) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        with suppress(msgspec.MsgspecError):
            said = msgspec.json.decode(message.get("text") or "", type=Said)
            if said.sheet is not None:
                link.has_sheet_open = said.sheet
                hub.presence.recount()
            if said.x is not None and said.y is not None and link.actor.id and hub.table.game:
                hub.presence.point(hub.table.game, link.actor, said.x, said.y)
        await asyncio.sleep(LISTENING_SECONDS)


async def _send(socket: WebSocket, message: object) -> None:
    await socket.send_text(msgspec.json.encode(message).decode())


ROUTES = [WebSocketRoute(f"{home}/live/{{page}}", live_link) for home in ("", "/gm")]
