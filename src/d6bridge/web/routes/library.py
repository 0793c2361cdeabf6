"""The library: its shelves, the review of a paste, and the form for one entry."""

from contextlib import suppress
from datetime import date
from secrets import token_hex
from typing import Any, NamedTuple, get_args

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from d6bridge.errors import Unreadable, unknown
from d6bridge.formats import toml
from d6bridge.formats.bundle import original
from d6bridge.formats.kinds import KINDS, Entry, kind_of
from d6bridge.formats.references import split
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.sheets import SCALE_DICE, Sheet, Skill, WeaponKind
from d6bridge.store.backups import backup_of
from d6bridge.store.connection import Damaged
from d6bridge.store.exports import packed_for_export
from d6bridge.store.library import Library
from d6bridge.store.pictures import without_images
from d6bridge.table.people import Actor
from d6bridge.web.http.responses import download, json_response, page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub
from d6bridge.web.links import entry_page, link
from d6bridge.web.render import render
from d6bridge.web.routes.api import pasted

MOST_LISTED = 100
MAX_REVIEWED = 5000

_FORM_CHOICES = {"SCALES": list(SCALE_DICE), "SKILLS": get_args(Skill), "WEAPON_KINDS": get_args(WeaponKind)}


class Shelf(NamedTuple):
    """The names of one kind that match a search. `edited` are bundled ones that the gamemaster has changed."""

    own: list[str]
    bundled: list[str]
    edited: set[str]


def _named(request: Request) -> tuple[type[Entry], str]:
    kind = request.query_params.get("kind", "")
    if kind not in KINDS:
        raise Unreadable(unknown("kind", kind, KINDS))
    return KINDS[kind], request.query_params.get("name", "")


async def library(hub: Hub, actor: Actor, request: Request) -> Response:
    table, search = hub.table, request.query_params.get("search", "")
    shelves = {}
    for kind, cls in KINDS.items():
        found = table.catalog.search(cls, search)
        bundled = [name for name in found if original(cls, name)]
        own = [name for name in found if not original(cls, name)]
        shelves[kind] = Shelf(own, bundled, {name for name in bundled if table.library.has(cls, name)})
    deleted = table.library.last_deleted()
    return page_response(hub, actor, "library", search=search, shelves=shelves, deleted=deleted, most=MOST_LISTED)


async def review(hub: Hub, actor: Actor, request: Request) -> Response:
    items = await pasted(request)
    found: list[dict[str, Any]] = [
        item | {"clash": _clash(hub.table.library, item["data"])} for item in items if "data" in item
    ]
    if sum(map(_forms_for, (item["data"] for item in found))) > MAX_REVIEWED:
        raise Unreadable(
            f"A review is limited to {MAX_REVIEWED:,} ships, weapons and characters. Read fewer at a time."
        )
    refused = [item["error"] for item in items if "error" in item]
    context = {"found": found, "refused": refused, "reading": token_hex(4)}  # so that the same text is drawn afresh
    html = await run_in_threadpool(render, "parts/review", **context, **_FORM_CHOICES)
    return json_response({"regions": {"review": html}})


def _forms_for(entry: Entry) -> int:
    return 1 + len(entry.weapon if isinstance(entry, Sheet) else split(entry)[1])


def _clash(library: Library, entry: Entry) -> str | None:
    """Whether a different entry of this name is the gamemaster's `own`, or `bundled`."""
    kind = type(entry)
    with suppress(Damaged):
        known = library.get(kind, entry.name) or original(kind, entry.name)
        if known is None or (known == without_images(entry) and not split(entry)[1]):
            return None
    return "own" if library.has(kind, entry.name) else "bundled"


async def edit(hub: Hub, actor: Actor, request: Request) -> Response:
    (cls, name), catalog, library = _named(request), hub.table.catalog, hub.table.library
    entry, kind = catalog.get(cls, name) or catalog.find(cls, name), kind_of(cls)
    if entry_page(kind, name) != link("/gm/edit", kind=kind, name=name):
        return RedirectResponse(entry_page(kind, name), 303)
    users = library.users(cls, name)
    context: dict[str, Any] = {
        "users": [(kind_of(type(user)), user.name) for user in users],
        "played": _as_played(entry, users) if isinstance(entry, Character) else {},
        "is_bundled": bool(original(cls, name)),
        "is_stored": library.has(cls, name),
        "last_change": library.last_change(cls, name),
        "people": catalog.own_first(Character) if cls is Party else [],
    }
    return page_response(hub, actor, "edit", kind=kind, entry=entry, **context, **_FORM_CHOICES)


def _as_played(character: Character, users: list[Entry]) -> dict[str, Character]:
    """In each campaign that keeps its own count of their points."""
    campaigns = (user for user in users if isinstance(user, Campaign) and character.name.lower() in user.points)
    return {campaign.name: campaign.as_played(character) for campaign in campaigns}


async def export(hub: Hub, actor: Actor, request: Request) -> Response:
    entry = packed_for_export(hub.table.database, hub.table.catalog.exported(*_named(request)))
    return download(toml.dumps(entry), entry.name, ".toml", "application/toml")


async def backup(hub: Hub, actor: Actor, request: Request) -> Response:
    whole = await run_in_threadpool(backup_of, hub.table.database.path.parent)
    return download(whole, f"d6bridge backup {date.today()}", ".sqlite3", "application/vnd.sqlite3")


ROUTES = [
    route("/gm/backup", backup),
    route("/gm/library", library),
    route("/gm/review", review, "POST"),
    route("/gm/edit", edit),
    route("/gm/export", export),
]
