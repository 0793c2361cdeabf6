"""The page on which a rule set is picked, edited and made the default."""

from starlette.requests import Request
from starlette.responses import Response

from d6bridge.formats.bundle import original
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.table.people import Actor
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub
from d6bridge.web.setting_words import ADDITIONS, SETTINGS


async def rule_set(hub: Hub, actor: Actor, request: Request) -> Response:
    catalog, library = hub.table.catalog, hub.table.library
    entry = catalog.find(RuleSet, request.query_params.get("name") or catalog.default_rules)
    return page_response(
        hub,
        actor,
        "rule_set",
        entry=entry,
        names=catalog.names(RuleSet),
        default=catalog.default_rules,
        users=[user.name for user in library.users(RuleSet, entry.name)],
        is_bundled=bool(original(RuleSet, entry.name)),
        is_stored=library.has(RuleSet, entry.name),
        last_change=library.last_change(RuleSet, entry.name),
        SETTINGS=SETTINGS,
        ADDITIONS=ADDITIONS,
    )


ROUTES = [route("/gm/rule-set", rule_set)]
