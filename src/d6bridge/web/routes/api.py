"""The JSON API, which the pages use too."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.errors import D6Error
from d6bridge.formats.kinds import KINDS
from d6bridge.formats.statblocks import MAX_TEXT
from d6bridge.rules.schema import Name, Record, to_json
from d6bridge.store.battle_file import MAX_BATTLE_BYTES, read_battle, store_battle
from d6bridge.table.campaign.commands import (
    DeleteCampaign,
    NewCampaign,
    OpenCampaign,
    RecordBattle,
    StartCampaignBattle,
    UnpackBattle,
)
from d6bridge.table.commands import Command, Resume, StartBattle
from d6bridge.table.lone_bridge.commands import StartBridge
from d6bridge.table.people import Actor
from d6bridge.table.preparation import fairness, jobs
from d6bridge.table.preparation.lookout import take_remedy
from d6bridge.table.preparation.stored_battles import change_stored_battle
from d6bridge.table.preparation.workshop import Workshop
from d6bridge.web.http.requests import body_of, parsed
from d6bridge.web.http.responses import json_response
from d6bridge.web.http.routing import for_both, route
from d6bridge.web.hub import Hub
from d6bridge.web.links import entry_page
from d6bridge.web.presence import Link
from d6bridge.web.routes.paste import Paste, read_paste
from d6bridge.web.security.rates import address_of

MAX_PASTE_BYTES = 4 * MAX_TEXT
PING_SECONDS = 10

_PAGE_AFTER: dict[type, str] = {
    **dict.fromkeys((StartBattle, StartBridge, Resume, StartCampaignBattle, UnpackBattle), "/gm"),
    **dict.fromkeys((NewCampaign, OpenCampaign, RecordBattle), "/gm/campaign"),
    DeleteCampaign: "/gm/campaigns",
}


class Joining(Record, frozen=True):
    name: Name
    code: str = ""


class Acting(Record, frozen=True):
    """`seen` is the version of the view on which the command was given. See `Table.do` for `sure`."""

    seen: int
    command: Command
    sure: bool | None = None


class Preparing(Record, frozen=True):
    command: jobs.Job | jobs.BattleJob | fairness.StudyCommand
    seen: int = 0


async def view(hub: Hub, actor: Actor, _: Request) -> Response:
    return json_response(hub.views.everything(actor))


async def stream(hub: Hub, actor: Actor, request: Request) -> Response:
    link = Link(actor, address_of(request))
    hub.presence.require_room(link)

    async def views() -> AsyncIterator[str]:
        with suppress(D6Error), hub.presence.holding(link):  # it ends for someone who is no longer let in
            async for _ in hub.changes_for(request, link):
                yield to_json(hub.views.everything(link.actor)).decode()

    return EventSourceResponse(views(), ping=PING_SECONDS)


async def act(hub: Hub, actor: Actor, request: Request) -> Response:
    acting = await parsed(request, Acting)
    hub.table.do(actor, acting.command, acting.seen, acting.sure, once=bool(request.headers.get("idempotency-key")))
    opened = {"page": page} if (page := _PAGE_AFTER.get(type(acting.command))) else {}
    return json_response({"version": hub.table.lobby.version} | opened)


async def schema(hub: Hub, actor: Actor, request: Request) -> Response:
    def die_code(_: type) -> dict[str, Any]:
        return {"type": "string", "examples": ["4D+2"]}

    shapes, definitions = msgspec.json.schema_components([Joining, Acting, Preparing, Paste], schema_hook=die_code)
    return json_response(dict(zip(("join", "act", "prepare", "read"), shapes, strict=True)) | {"$defs": definitions})


async def prepare(hub: Hub, _: Actor, request: Request) -> Response:
    table, command = hub.table, (await parsed(request, Preparing, MAX_PASTE_BYTES)).command
    match command:
        case fairness.Simulate():
            hub.study = fairness.studied(hub.study, table.catalog.scenario(command.scenario), command, hub.waker())
            hub.wake()
            return json_response({})
        case fairness.Cancel():
            if hub.study:
                hub.study.stop()
            return json_response({})
        case fairness.OpenSample():
            fairness.trial_of(hub.study, command.trial)
            return json_response({"page": f"/gm/sample?trial={command.trial}&battle={command.battle}"})
        case jobs.RenameBattle() | jobs.DeleteBattle():
            change_stored_battle(table, command)
            return json_response({"page": "/gm/battles"})
        case fairness.TakeRemedy():
            done = take_remedy(hub.lookout, table.library, command.scenario)
        case fairness.TakeOffer():
            done = fairness.take_offer(hub.study, table.library, command.trial)
        case _:
            with table.database.transaction():
                done = Workshop(table.library).do(command)
    hub.wake()
    page = entry_page(done.kind, done.names[-1]) if done.kind and done.names else "/gm/library"
    return json_response({"names": done.names, "page": page, "notice": done.notice})


async def pasted(request: Request) -> list[dict[str, Any]]:
    return await run_in_threadpool(read_paste, await parsed(request, Paste, MAX_PASTE_BYTES))


async def read(hub: Hub, actor: Actor, request: Request) -> Response:
    return json_response(await pasted(request))


async def library(hub: Hub, actor: Actor, request: Request) -> Response:
    words = request.query_params.get("search", "")
    return json_response({kind: hub.table.catalog.search(cls, words) for kind, cls in KINDS.items()})


async def battles(hub: Hub, actor: Actor, request: Request) -> Response:
    return json_response([summary._asdict() for summary in hub.table.battles.summaries()])


async def upload_battle(hub: Hub, actor: Actor, request: Request) -> Response:
    battle = await run_in_threadpool(read_battle, await body_of(request, MAX_BATTLE_BYTES))
    hub.table.open(partial(store_battle, hub.table.database, battle))
    return json_response({"version": hub.table.lobby.version, "page": "/gm"})


ROUTES = [
    route("/api/schema", schema),
    *for_both("/api/view", view),
    *for_both("/api/stream", stream),
    *for_both("/api/act", act, "POST"),
    route("/api/gm/prepare", prepare, "POST"),
    route("/api/gm/read", read, "POST"),
    route("/api/gm/library", library),
    route("/api/gm/battles", battles),
    route("/api/gm/battles", upload_battle, "POST"),
]
