"""The campaign's part of the live pages."""

from contextlib import suppress

from msgspec.structs import replace

from d6bridge.errors import D6Error
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.campaign_battle import battle_key
from d6bridge.table.campaign.battles import campaign_of
from d6bridge.table.people import Actor
from d6bridge.table.views.campaign import campaign_view, job_view, plans_view
from d6bridge.web.regions.views import Views
from d6bridge.web.render import render

CANNOT_BE_SHOWN = "The campaign cannot be shown. Tell the gamemaster."  # the cause may name what is in the library


def campaign_page(views: Views, actor: Actor) -> dict[str, str]:
    table, gm = views.table, actor.is_gamemaster
    try:
        campaign = table.campaigns.shown
        view = campaign and campaign_view(table, campaign)
        plans = plans_view(table, campaign) if campaign and gm else None
    except D6Error as error:
        return {
            "campaign": render(
                "campaign/none",
                gm=gm,
                trouble=str(error) if gm else CANNOT_BE_SHOWN,
            )
        }
    if view is None:
        return {"campaign": render("campaign/none", gm=gm, trouble="")}
    kinds = {"scenarios": Scenario, "classes": Sheet, "parties": Party, "characters": Character}
    library = {key: table.catalog.own_first(kind) if gm else [] for key, kind in kinds.items()}
    job = job_view(table, actor)
    team = views.task(actor) if job else None
    if team:  # a player's own rolls come first
        team = replace(team, members=sorted(team.members, key=lambda each: (not each.mine, each.role == "left out")))
    context = {"job": job, "team": team, "actor": actor}
    return {"campaign": render("campaign/whole", campaign=view, plans=plans, gm=gm, library=library, **context)}


def repair_beside_task(views: Views, actor: Actor) -> dict[str, str]:
    job = job_view(views.table, actor)
    return {"repair": render("campaign/repair", job=job, team=None, actor=actor) if job else ""}


def aftermath(views: Views, actor: Actor) -> dict[str, str]:
    """Between battles, the way on to the campaign."""
    table, game = views.table, views.table.game
    with suppress(D6Error):
        if actor.is_gamemaster and game and game.battle.phase == "over":
            campaign = campaign_of(table.campaigns, game)
            waiting = campaign and campaign.is_waiting_for(battle_key(game.journal))
            return {"aftermath": render("campaign/aftermath", gm=True, campaign=campaign, waiting=waiting)}
        if (not game or game.battle.phase == "over") and (campaign := table.campaigns.shown) and not campaign.sortie:
            return {"aftermath": render("campaign/aftermath", gm=actor.is_gamemaster, campaign=campaign, waiting=False)}
    return {"aftermath": ""}
