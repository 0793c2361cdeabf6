"""One battle of a simulation, turn by turn, for the gamemaster alone."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.errors import Unreadable
from d6bridge.formats.story import summary
from d6bridge.table.people import Actor
from d6bridge.table.preparation.fairness import sample_turns, trial_of
from d6bridge.table.views.turns import TurnView
from d6bridge.web.http.requests import whole_number
from d6bridge.web.http.responses import json_response, page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub
from d6bridge.web.playback.frames import playback
from d6bridge.web.plot.layout import overview


async def _asked_for(hub: Hub, request: Request) -> tuple[dict[str, int], list[TurnView], TurnView]:
    """Which sample it is, all of its turns, and the one that is wanted."""
    query = request.query_params
    which = {key: whole_number(query.get(key, "0")) for key in ("trial", "battle")}
    turns = await run_in_threadpool(sample_turns, trial_of(hub.study, which["trial"]), which["battle"])
    if not 1 <= (turn := whole_number(query.get("turn", "1"))) <= len(turns):
        raise Unreadable(f"That battle has no turn {turn}.")
    return which, turns, turns[turn - 1]


async def sample(hub: Hub, actor: Actor, request: Request) -> Response:
    which, turns, view = await _asked_for(hub, request)
    return page_response(
        hub,
        actor,
        "sample",
        name=trial_of(hub.study, which["trial"]).scenario.name,
        which=which,
        view=view,
        last=len(turns),
        lines=summary(view.events),
        plot=overview(view.after, [], view.zones),
    )


async def frames(hub: Hub, _: Actor, request: Request) -> Response:
    return json_response(await run_in_threadpool(playback, (await _asked_for(hub, request))[2], ()))


ROUTES = [route("/gm/sample", sample), route("/gm/sample/playback", frames)]
