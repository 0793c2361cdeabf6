"""The pages that follow the table as it changes."""

from collections.abc import AsyncIterator

import msgspec
from markupsafe import Markup
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from d6bridge.errors import D6Error
from d6bridge.table.people import Actor
from d6bridge.web.api import PING_SECONDS
from d6bridge.web.guard import actor_of, remember
from d6bridge.web.hub import Handler, Hub, route
from d6bridge.web.regions import Page
from d6bridge.web.render import render


def page_response(hub: Hub, actor: Actor, template: str, /, **context: object) -> Response:
    return HTMLResponse(render(f"pages/{template}", actor=actor, version=hub.table.lobby.version, **context))


def regions_of(hub: Hub, actor: Actor, page: str, request: Request) -> Page:
    match page:
        case "play":
            return hub.regions.play(actor)
        case "tv":
            return hub.regions.tv()
        case "team":
            return hub.regions.team(actor)
        case "fairness" if actor.is_gamemaster:
            try:
                scenario = hub.table.catalog.scenario(request.query_params.get("name", ""))
            except D6Error:
                scenario = None
            return hub.regions.fairness(hub.study if hub.study and hub.study.scenario == scenario else None)
    raise HTTPException(404)


def live_page(page: str) -> Handler:
    async def handler(hub: Hub, actor: Actor, request: Request) -> Response:
        regions = {id: Markup(html) for id, html in regions_of(hub, actor, page, request).items()}
        return page_response(hub, actor, page, regions=regions, join_urls=hub.join_urls)

    return handler


async def updates(hub: Hub, actor: Actor, request: Request) -> Response:
    page = request.path_params["page"]
    regions_of(hub, actor, page, request)

    async def changed_regions() -> AsyncIterator[bytes]:
        sent: Page = {}
        async for _ in hub.changes():
            regions = regions_of(hub, actor_of(request, hub.table), page, request)
            changed = {id: html for id, html in regions.items() if sent.get(id) != html}
            sent = regions
            update = {"version": hub.table.lobby.version, "trouble": hub.trouble, "regions": changed}
            yield b"retry: 500\ndata: " + msgspec.json.encode(update) + b"\n\n"

    # A named event and not a comment, so that a page can tell a quiet table from a dead connection.
    heartbeat = ServerSentEvent(data="", event="ping")
    return EventSourceResponse(changed_regions(), ping=PING_SECONDS, ping_message_factory=lambda: heartbeat)


async def gamemaster_door(request: Request) -> Response:
    """Trades the secret in the link for a cookie, so that it does not stay in the address bar for all to see."""
    hub: Hub = request.app.state.hub
    if hub.table.is_secret(key := request.query_params.get("key")):
        response = RedirectResponse("/gm", 303)
        remember(response, hub.table, "gm", str(key))
        return response
    actor = actor_of(request, hub.table)
    return await live_page("play")(hub, actor, request) if hub.table.game else RedirectResponse("/gm/battles", 303)


ROUTES = [
    route("/", live_page("play")),
    route("/tv", live_page("tv")),
    route("/team", live_page("team")),
    route("/live/{page}", updates),
    Route("/gm", gamemaster_door),
    route("/gm/team", live_page("team")),
    route("/gm/live/{page}", updates),
]
