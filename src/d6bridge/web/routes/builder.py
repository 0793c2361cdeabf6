"""The scenario builder."""

from functools import partial
from typing import get_args

from markupsafe import Markup
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.bundle import original
from d6bridge.formats.completion import remarks_on
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.deployment import deploy
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.setup.adventure import OWN_SHIP_GOALS, Goal, TerrainKind
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.settings import SomeSettings
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.shipyard import as_entered
from d6bridge.rules.stations import spoken
from d6bridge.store.connection import Damaged
from d6bridge.store.galleries import gallery_in
from d6bridge.table.people import Actor
from d6bridge.table.preparation.builder import stamp
from d6bridge.table.views.field import unit_views, zone_views
from d6bridge.table.views.pictures import pictured
from d6bridge.table.views.viewpoint import Viewpoint
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub
from d6bridge.web.plot.layout import overview
from d6bridge.web.routes.live_pages import regions_of
from d6bridge.web.routes.seat_rows import seat_rows
from d6bridge.web.setting_words import SETTINGS

GOALS: dict[Goal, str] = {
    "escape": "Escape",
    "survive": "Survive",
    "reach": "Reach a place",
    "destroy": "Destroy",
    "disable": "Disable",
    "capture": "Capture",
    "protect": "Protect",
}
GOAL_HINTS: dict[Goal, str] = {
    "escape": "Jump to hyperspace, which takes some turns to plot, or leave the fight.",
    "survive": "Stay in the fight until the end of that turn.",
    "reach": "End a turn inside the circle, which you can drag on the plot.",
    "destroy": "A ship that surrenders or is captured counts too.",
    "disable": "Leave it unable to move, by damage, ion fire or a tractor beam.",
    "capture": "Stop it and board it, or have it surrender. It will try to jump, unless it is in a gravity well.",
    "protect": "The side loses if one of these is lost. It wins nothing by itself.",
}
CREWS = {-6: "Raw, -2D", -3: "Green, -1D", 0: "As its sheet", 3: "Veteran, +1D", 6: "Elite, +2D"}


def _crew_words(pips: int) -> str:
    return f"{Code.rating(abs(pips)).amount} {'better' if pips > 0 else 'worse'}"


def _crew_choices(pips: int) -> list[tuple[str, str]]:
    """Balancing may have left a crew between the usual grades."""
    return [(str(bonus), words) for bonus, words in sorted(({pips: _crew_words(pips)} | CREWS).items())]


async def build(hub: Hub, actor: Actor, request: Request) -> Response:
    catalog = hub.table.catalog
    scenario = catalog.find(Scenario, request.query_params.get("name", ""))
    try:
        complete, flaw = catalog.completed(catalog.under_rules(scenario)), None
    except (Unreadable, Damaged) as error:
        complete, flaw = Scenario(), str(error)
    battle, viewpoint = deploy(complete), Viewpoint(everything=True)
    return page_response(
        hub,
        actor,
        "build",
        scenario=scenario,
        flaw=flaw,
        remarks=remarks_on(complete),
        is_bundled=bool(original(Scenario, scenario.name)),
        last_change=hub.table.library.last_change(Scenario, scenario.name),
        ships=battle.ships,
        tactics={name: tactics_pool(battle, ship).code for name, ship in battle.ships.items()},
        stamp=partial(stamp, scenario),
        parts_of=parts_of,
        as_entered=as_entered,
        seat_rows=seat_rows,
        plot=overview(pictured(unit_views(battle, viewpoint), gallery_in(complete)), [], zone_views(battle, viewpoint)),
        classes=catalog.own_first(Sheet),
        parties=catalog.own_first(Party),
        people=catalog.own_first(Character),
        regions={id: Markup(html) for id, html in regions_of(hub, actor, "fairness", request).items()},
        crew_words=_crew_words,
        crew_choices=_crew_choices,
        rule_sets=catalog.names(RuleSet),
        default_rules=catalog.default_rules,
        under=replace(complete, settings=SomeSettings()).played_by.settings,
        SETTINGS=SETTINGS,
        GOALS=GOALS,
        GOAL_HINTS=GOAL_HINTS,
        OWN_SHIP_GOALS=OWN_SHIP_GOALS,
        TERRAIN={kind: spoken(kind).capitalize() for kind in get_args(TerrainKind)},
    )


ROUTES = [route("/gm/build", build)]
