"""The web application: its routes, and how a refusal is answered."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from d6bridge.errors import D6Error
from d6bridge.table.table import Table
from d6bridge.web.discord.channel import Discord
from d6bridge.web.http.idempotency import AnswerOnce
from d6bridge.web.http.refusals import refusal
from d6bridge.web.hub import Hub
from d6bridge.web.network.tunnel import Tunnel
from d6bridge.web.routes import (
    api,
    bridge_sheet,
    builder,
    campaign,
    first_page,
    joining,
    library,
    live_link,
    live_pages,
    log,
    odds,
    paper,
    pictures,
    playback,
    rule_sets,
    sample,
)
from d6bridge.web.security.access import Access
from d6bridge.web.security.guard import Guard

# Windows takes these from its registry, where a script can be plain text, which no browser will run.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    table: Table,
    join_urls: list[str],
    own_name: str = "localhost",
    public_url: str = "",
    tunnel: Tunnel | None = None,
    discord: str = "",
) -> Starlette:
    hub = Hub(Access(table, join_urls, public_url, tunnel or Tunnel(join_urls[0])))
    channel = Discord(table, hub.wake, discord)
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        hub.access.tunnel.on_change = hub.waker()
        chores = asyncio.create_task(hub.do_chores())
        posting = asyncio.create_task(channel.follow(hub.changes()))
        yield
        chores.cancel()
        posting.cancel()
        if hub.study:
            hub.study.stop()

    app = Starlette(
        routes=[
            *api.ROUTES,
            *campaign.ROUTES,
            *joining.ROUTES,
            *live_link.ROUTES,
            *live_pages.ROUTES,
            *pictures.ROUTES,
            *playback.ROUTES,
            *sample.ROUTES,
            *rule_sets.ROUTES,
            *odds.ROUTES,
            *log.ROUTES,
            *first_page.ROUTES,
            *library.ROUTES,
            *builder.ROUTES,
            *paper.ROUTES,
            *bridge_sheet.ROUTES,
            Mount("/static", StaticFiles(packages=[("d6bridge.web", "static")])),
        ],
        middleware=[Middleware(Guard, hub.access, hub.devices, own_name), Middleware(AnswerOnce, table.database)],
        exception_handlers=dict.fromkeys((D6Error, HTTPException, ClientDisconnect, Exception), _refusal),
        lifespan=lifespan,
    )
    app.state.hub, app.state.discord = hub, channel
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    return refusal(request, error)
