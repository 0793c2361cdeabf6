"""The campaign's pages, its view for bots, and its file."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from d6bridge.errors import D6Error, Forbidden
from d6bridge.formats import toml
from d6bridge.formats.campaign_file import checked_campaign
from d6bridge.rules.campaign.record import Campaign
from d6bridge.table.campaign.commands import OpenCampaign
from d6bridge.table.people import Actor
from d6bridge.table.views.campaign import campaign_view, job_view, plans_view
from d6bridge.web.http.requests import body_of
from d6bridge.web.http.responses import download, json_response, page_response
from d6bridge.web.http.routing import for_both, route
from d6bridge.web.hub import Hub
from d6bridge.web.regions.campaign import CANNOT_BE_SHOWN
from d6bridge.web.routes.live_pages import live_page


async def own_campaign(hub: Hub, actor: Actor, request: Request) -> Response:
    if hub.table.campaigns.shown is None:
        return RedirectResponse("/gm/campaigns", 303)
    return await live_page("campaign")(hub, actor, request)


async def campaigns(hub: Hub, actor: Actor, _: Request) -> Response:
    return page_response(hub, actor, "campaigns", campaigns=list(hub.table.campaigns.readable()))


async def view(hub: Hub, actor: Actor, _: Request) -> Response:
    table = hub.table
    try:
        campaign = table.campaigns.shown
        shown = {"campaign": campaign and campaign_view(table, campaign), "repair": job_view(table, actor)}
    except D6Error as error:
        raise error if actor.is_gamemaster else Forbidden(CANNOT_BE_SHOWN) from None
    plans = {"plans": plans_view(table, campaign)} if campaign and actor.is_gamemaster else {}
    return json_response({"version": table.lobby.version} | shown | plans)


async def reports(hub: Hub, actor: Actor, _: Request) -> Response:
    if (campaign := hub.table.campaigns.shown) is None:
        return PlainTextResponse("No campaign is open.")
    told = ["\n".join((f"Day {each.day}. {each.title}", *each.lines)) for each in campaign.report]
    return download("\n\n".join((campaign.name, *told)) + "\n", f"{campaign.name} reports", ".txt", "text/plain")


async def upload(hub: Hub, actor: Actor, request: Request) -> Response:
    table, text = hub.table, toml.file_text(await body_of(request, toml.MAX_FILE_BYTES), "The file")
    campaign = await run_in_threadpool(toml.loads, text, Campaign)
    with table.database.transaction():
        [name], notice = table.library.add([checked_campaign(campaign, table.catalog)])
        table.do(actor, OpenCampaign(name), table.lobby.version)
    return json_response({"version": table.lobby.version, "names": [name], "page": "/gm/campaign", "notice": notice})


ROUTES = [
    route("/campaign", live_page("campaign")),
    route("/gm/campaign", own_campaign),
    route("/gm/campaigns", campaigns),
    *for_both("/reports.txt", reports),
    *for_both("/api/campaign", view),
    route("/api/gm/campaigns", upload, "POST"),
]
