"""The pages that follow the table as it changes."""

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from d6bridge.errors import D6Error
from d6bridge.table.people import WATCHER, Actor
from d6bridge.web.discord.channel import Discord
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import Handler, for_both, route
from d6bridge.web.hub import Hub
from d6bridge.web.regions import campaign
from d6bridge.web.regions.pages import Page
from d6bridge.web.render import render


def regions_of(hub: Hub, actor: Actor, page: str, request: HTTPConnection) -> Page:
    match page:
        case "frame":  # any page that is not itself live
            return hub.people.regions(actor) if actor.is_gamemaster else {}
        case "play":
            discord: Discord = request.app.state.discord
            return (
                hub.regions.play(actor, sheets=actor.id in hub.presence.reading)
                | hub.people.regions(actor)
                | campaign.aftermath(hub.views, actor)
                | discord.regions(actor)
            )
        case "tv":
            return hub.regions.tv() | hub.people.regions(WATCHER)
        case "team":
            return hub.regions.team(actor) | campaign.repair_beside_task(hub.views, actor)
        case "campaign":
            return campaign.campaign_page(hub.views, actor, request.query_params) | hub.people.regions(actor)
        case "fairness" if actor.is_gamemaster:
            return _beside_the_builder(hub, request)
    raise HTTPException(404)


def _beside_the_builder(hub: Hub, request: HTTPConnection) -> Page:
    try:
        scenario = hub.table.catalog.scenario(request.query_params.get("name", ""))
    except D6Error:
        return hub.regions.fairness(None) | {"forewarning": ""}
    if request.scope["type"] == "websocket":  # someone is there to be told
        hub.lookout.look_at(scenario, hub.waker())
    warning = render("parts/forewarning", name=scenario.name, warning=hub.lookout.warning_for(scenario)).strip()
    study = hub.study if hub.study and hub.study.scenario == scenario else None
    return hub.regions.fairness(study) | {"forewarning": warning}


def live_page(page: str) -> Handler:
    async def handler(hub: Hub, actor: Actor, request: Request) -> Response:
        regions = {id: Markup(html) for id, html in regions_of(hub, actor, page, request).items()}
        template = f"{layout}_{page}" if (layout := hub.regions.layout(page)) else page
        return page_response(hub, actor, template, regions=regions, query=request.url.query)

    return handler


ROUTES = [
    route("/", live_page("play")),
    route("/tv", live_page("tv")),
    *for_both("/team", live_page("team")),
]
