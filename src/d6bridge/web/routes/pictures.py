"""Taking in the gamemaster's pictures, and serving each to those who may see it."""

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.errors import Unreadable, unknown
from d6bridge.formats.images import LONGEST_SIDE, MAX_IMAGE_BYTES, picture_from
from d6bridge.store.pictures import pictures_in
from d6bridge.table.people import WATCHER, Actor
from d6bridge.table.views.viewpoint import viewpoint_of
from d6bridge.web.http.requests import body_of
from d6bridge.web.http.responses import json_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub


async def upload(hub: Hub, _: Actor, request: Request) -> Response:
    """The answer goes in a record's `picture` or `backdrop`. Until it does, only the gamemaster can see the image."""
    asked = request.query_params.get("use", "")
    if not (use := next((use for use in LONGEST_SIDE if use == asked), None)):
        raise Unreadable(unknown("use", asked, LONGEST_SIDE))
    picture = await run_in_threadpool(picture_from, await body_of(request, MAX_IMAGE_BYTES), use)
    return json_response({"picture": hub.table.library.pictures.keep(picture)})


async def image(hub: Hub, actor: Actor, request: Request) -> Response:
    """One that is secret gets the same answer as one that does not exist. A player's browser may show the TV too."""
    id, game = request.path_params["id"], hub.table.game
    galleries = (hub.views.gallery(game, viewpoint_of(game, each)) for each in (actor, WATCHER) if game)
    is_known = hub.access.is_gamemaster(request) or any(p.id == id for each in galleries for p in pictures_in(each))
    if not (is_known and (body := hub.table.library.pictures.image(id))):
        raise HTTPException(404)
    return Response(body, media_type="image/webp", headers={"Cache-Control": "private, max-age=86400, immutable"})


ROUTES = [route("/api/gm/pictures", upload, "POST"), route("/pictures/{id}", image)]
