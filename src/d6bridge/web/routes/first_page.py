"""The gamemaster's first page: one way to start, with the other scenarios and the stored battles behind it."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from d6bridge.formats.bundle import bundled, original
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.battle_file import export_battle
from d6bridge.store.battles import Summary
from d6bridge.store.connection import Damaged
from d6bridge.store.galleries import carried_gallery
from d6bridge.table.people import Actor
from d6bridge.table.table import Table
from d6bridge.web.http.requests import whole_number
from d6bridge.web.http.responses import download, page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub


async def battles(hub: Hub, actor: Actor, _: Request) -> Response:
    table = hub.table
    scenarios, faults = _scenarios(table.catalog)
    if table.unopened and not table.game:
        faults.append(table.unopened)
    saved = table.battles.summaries()
    campaigns, shown = list(table.campaigns.readable()), table.campaigns.showing.campaign
    return page_response(
        hub,
        actor,
        "battles",
        carry_on=saved[0] if saved and _can_carry_on(table, saved[0]) else None,
        campaign=next((each for each in campaigns if each.name == shown and each.is_under_way), None),
        campaigns=campaigns,
        suggested=_suggested(scenarios, saved),
        own=[scenario for scenario in scenarios if not original(Scenario, scenario.name)],
        ready_made=[scenario for scenario in scenarios if original(Scenario, scenario.name)],
        saved=saved,
        default_rules=table.catalog.default_rules,
        sheets=table.catalog.own_first(Sheet),
        rule_sets=table.catalog.own_first(RuleSet),
        parties=table.catalog.own_first(Party),
        current=table.game and table.game.journal.id,
        faults=faults,
        set_aside=table.database.notes_set_aside(),
    )


def _can_carry_on(table: Table, stored: Summary) -> bool:
    if table.game and table.game.journal.id == stored.id:
        return table.game.battle.phase != "over"
    if table.unopened and not table.game:
        return False
    with suppress(Damaged):
        journal = table.battles.open(stored.id)
        return journal.battle_at(journal.position).phase != "over"
    return False


def _scenarios(catalog: Catalog) -> tuple[list[Scenario], list[str]]:
    """Lessons first, and a message for each one that cannot be read."""
    scenarios, faults = [], []
    for name in catalog.names(Scenario):
        try:
            scenarios.append(catalog.find(Scenario, name))
        except Damaged as error:
            faults.append(f"{error} You can delete it in the library.")
    return sorted(scenarios, key=lambda scenario: not scenario.tip), faults


def _suggested(scenarios: list[Scenario], saved: list[Summary]) -> Scenario | None:
    """The first that has not been played: a lesson, one of the gamemaster's own, or a bundled adventure."""
    played = {battle.name for battle in saved}
    ready = (scenario for scenario in scenarios if len(scenario.sides) > 1)

    def rank(scenario: Scenario) -> tuple[bool, ...]:
        is_bundled = scenario.name.casefold() in bundled("scenario")
        return scenario.name in played, is_bundled, not scenario.tip, not scenario.objective

    return min(ready, key=rank, default=None)


async def battle_file(hub: Hub, actor: Actor, request: Request) -> Response:
    """The stored `battle` of that number, or else the one on the table."""
    number = request.query_params.get("battle")
    journal = hub.table.battles.open(whole_number(number)) if number else hub.open_game().journal
    gallery = carried_gallery(hub.table.library, journal, hub.views.campaign)
    return download(export_battle(journal, gallery), journal.name, ".d6battle.json", "application/json")


ROUTES = [route("/gm/battles", battles), route("/gm/battle.json", battle_file)]
