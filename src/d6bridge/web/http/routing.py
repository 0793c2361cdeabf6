"""Declaring routes."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from d6bridge.table.people import Actor, NotYours
from d6bridge.web.hub import Hub

Handler = Callable[[Hub, Actor, Request], Awaitable[Response]]


def route(path: str, handler: Handler, method: str = "GET", twin: str = "") -> Route:
    """Every handler is told who is asking, so none can forget to check.

    Someone who was sent the address of a gamemaster's page is shown its `twin`, if the players have one.
    """

    async def endpoint(request: Request) -> Response:
        hub: Hub = request.app.state.hub
        try:
            actor = hub.access.actor(request)
        except NotYours:
            if not twin:
                raise
            return RedirectResponse(f"{twin}?{request.url.query}", 303)
        return await handler(hub, actor, request)

    return Route(path, endpoint, methods=[method])


def for_both(path: str, handler: Handler, method: str = "GET", alike: bool = False) -> list[Route]:
    """A route for the players, and its twin for the gamemaster under `/gm` or `/api/gm`, which may show the same."""
    api = "/api" if path.startswith("/api/") else ""
    own = route(f"{api}/gm{path.removeprefix(api)}", handler, method, twin=path if alike else "")
    return [route(path, handler, method), own]
