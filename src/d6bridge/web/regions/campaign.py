"""The campaign's part of the live pages."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from d6bridge.errors import D6Error
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.campaign_battle import battle_key
from d6bridge.table.campaign.battles import campaign_of
from d6bridge.table.people import Actor
from d6bridge.table.views.campaign import campaign_view, job_view, lessons_view, parts_view, plans_view
from d6bridge.web.regions.views import Views
from d6bridge.web.render import render

CANNOT_BE_SHOWN = "The campaign cannot be shown. Tell the gamemaster."  # the cause may name what is in the library


def campaign_page(views: Views, actor: Actor, query: Mapping[str, str]) -> dict[str, str]:
    """The whole campaign or, since their forms are large, the one `ship` or `character` that the query names."""
    gm = actor.is_gamemaster
    try:
        campaign = views.table.campaigns.shown
        html = _drawn(views, actor, campaign, query) if campaign else render("campaign/none", gm=gm, trouble="")
    except D6Error as error:
        html = render("campaign/none", gm=gm, trouble=str(error) if gm else CANNOT_BE_SHOWN)
    return {"campaign": html}


def _drawn(views: Views, actor: Actor, campaign: Campaign, query: Mapping[str, str]) -> str:
    table, gm = views.table, actor.is_gamemaster
    view, plans = campaign_view(table, campaign), plans_view(table, campaign) if gm else None
    kinds = {"scenarios": Scenario, "classes": Sheet, "parties": Party, "characters": Character, "rule_sets": RuleSet}
    library = {key: table.catalog.own_first(kind) if gm else [] for key, kind in kinds.items()}
    job = job_view(table, actor)
    team = views.task(actor) if job else None
    if team:  # a player's own rolls come first
        team = replace(team, members=sorted(team.members, key=lambda each: (not each.mine, each.role == "left out")))
    draw = partial(render, campaign=view, plans=plans, gm=gm, library=library, job=job, team=team, actor=actor)
    if person := next((each for each in view.people if each.name == query.get("character")), None):
        return draw("campaign/character", person=person, lessons=lessons_view(table, campaign, person.name))
    named = [each for each in view.ships if query.get("ship") in (each.name, *each.formerly)]
    if gm and (ship := min(named, key=lambda each: each.name != query["ship"], default=None)):
        return draw("campaign/yard", ship=ship, parts=parts_view(table, campaign.vessel(ship.name)))
    return draw("campaign/whole", rules=campaign.rules, default_rules=table.catalog.default_rules)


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
