"""The routes for showing a turn again: in a page, and on Discord."""

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.errors import Unreadable
from d6bridge.rules.schema import Record
from d6bridge.table.people import Actor
from d6bridge.table.views.turns import last_finished, turn_view
from d6bridge.table.views.viewpoint import followed, viewpoint_of
from d6bridge.web.http.requests import parsed, whole_number
from d6bridge.web.http.responses import json_response
from d6bridge.web.http.routing import for_both, route
from d6bridge.web.hub import Hub
from d6bridge.web.playback.frames import Playback, playback


class Webhook(Record, frozen=True):
    address: str = ""


async def frames(hub: Hub, actor: Actor, request: Request) -> Response:
    game, turn = hub.open_game(), whole_number(request.query_params.get("turn", ""))
    if not 1 <= turn <= last_finished(game.battle):
        raise Unreadable(f"Turn {turn} has not been played.")
    viewpoint, views = viewpoint_of(game, actor), hub.views
    ours, gallery, sitters = followed(game, actor), views.gallery(game, viewpoint), views.sitters(game, viewpoint)

    def film() -> asyncio.Task[Playback]:
        view = turn_view(game, viewpoint, turn).for_show(gallery, sitters)
        return asyncio.create_task(run_in_threadpool(playback, view, ours))

    # A crew's phones all ask at once, as the turn ends.
    inputs = (game.journal, game.position, game.battle, turn, gallery, sitters)
    return json_response(await asyncio.shield(hub.films.get((viewpoint, ours), inputs, film)))


async def set_webhook(hub: Hub, _: Actor, request: Request) -> Response:
    request.app.state.discord.set_address((await parsed(request, Webhook)).address)
    return json_response({})


ROUTES = [*for_both("/playback", frames), route("/api/gm/discord", set_webhook, "POST")]
