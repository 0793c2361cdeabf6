"""The pages that are made to be printed: a ship's sheet, and the rules card."""

from typing import get_args

from starlette.requests import Request
from starlette.responses import Response

from d6bridge.rules import stations
from d6bridge.rules.campaign import repairs as refit
from d6bridge.rules.crews import combined
from d6bridge.rules.damage import points
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments import boarding, hyperspace, power, repairs, sensors, shields
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.deployment import deploy
from d6bridge.rules.fire import guns, volley
from d6bridge.rules.orders import SLOT_STEPS
from d6bridge.rules.pools.skills import better_officer
from d6bridge.rules.procedures import hazards
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.setup import sheets
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.space import paths, terrain
from d6bridge.table.people import Actor
from d6bridge.table.preparation.officers import SKILL_AT
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import for_both, route
from d6bridge.web.hub import Hub
from d6bridge.web.routes.craft_damage import tables
from d6bridge.web.routes.seat_rows import seat_rows

# The card quotes the rules' own numbers, each by the last word of its module's name.
_TABLES = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        *(boarding, combined, guns, hazards, points, hyperspace, paths, power, repairs),
        *(sensors, sheets, shields, stations, terrain, volley),
    )
}


async def ship_sheet(hub: Hub, actor: Actor, request: Request) -> Response:
    """A class by its `name`, or a `ship` of the `scenario` with its own officers."""
    asked, catalog = request.query_params, hub.table.catalog
    if "scenario" in asked:
        battle, name = deploy(catalog.scenario(asked["scenario"])), asked.get("ship", "")
    else:
        sheet = catalog.find(sheets.Sheet, asked.get("name", ""))
        alone = Scenario(ship=(ShipEntry(sheet.name, sheet.name, "any"),), sheets=(sheet,))
        battle, name = deploy(catalog.under_rules(alone)), sheet.name
    ship = battle.ship(name)
    own = {"ship": ship, "tactics": tactics_pool(battle, ship).code, "seats": seat_rows(ship)}
    skills = get_args(sheets.Skill)
    better = (
        better_officer(ship, post, skill) for post in ship.officers for skill in skills if skill == SKILL_AT[post]
    )
    own["officers_skills"] = [*filter(None, better)] if battle.settings.officer_skills else []
    return page_response(
        hub, actor, "sheet", **own, tables=tables, model=model_of(ship), SKILLS=get_args(sheets.Skill), **_TABLES
    )


async def rules_card(hub: Hub, actor: Actor, _: Request) -> Response:
    """By the rules of the battle on the table or, between battles, those of the campaign or the default."""
    table, game, campaign = hub.table, hub.table.game, hub.table.campaigns.shown
    if game and (game.battle.phase != "over" or not campaign):
        rules = game.journal.scenario.played_by
    else:
        rules = table.catalog.find(RuleSet, (campaign.rules if campaign else None) or table.catalog.default_rules)
    settings = rules.settings
    own = {
        "rules": rules,
        "house_rules": [effect for effect in rules.effect if effect.is_for_all],  # another may name a hidden ship
        "orders": [rule for rule in ORDER_RULES.values() if settings.has(rule.addition)],
        "generator": ORDER_RULES["stop_generator"],
        "assist": ORDER_RULES["assist"],
        "SLOT_STEPS": SLOT_STEPS,
        "settings": settings,
        "refit": refit,
        "tables": tables,
    }
    return page_response(hub, actor, "rules", **own, **_TABLES)


ROUTES = [route("/gm/sheet", ship_sheet), *for_both("/rules", rules_card)]
