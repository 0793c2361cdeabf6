"""The Odds page: any roll, or a shot at a small craft."""

from collections.abc import Callable

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.advice.odds.bands import attack_odds
from d6bridge.dice.odds import chance, distribution
from d6bridge.dice.pool import DIFFICULTIES, difficulty_number
from d6bridge.dice.throw import personal_pool
from d6bridge.errors import D6Error
from d6bridge.formats.charts import curve_chart
from d6bridge.rules.stations import spoken
from d6bridge.table.people import Actor
from d6bridge.web.http.requests import whole_number
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import for_both
from d6bridge.web.hub import Hub

_ROLL = {"code": "4D+2", "difficulty": "15", "vs": "", "wild": "cancel", "points": "0"}
_SHOT = {
    "to_hit": "6D",
    "difficulty": "15",
    "dodge": "",
    "damage": "5D",
    "resist": "4D",
    "wild": "cancel",
    "margin": "on",
}


async def roll_odds(hub: Hub, actor: Actor, request: Request) -> Response:
    # A link that gives a code and no difficulty asks for the whole curve.
    return _page(hub, actor, request, "odds", _ROLL | {"difficulty": ""} if request.query_params else _ROLL, _roll)


async def shot_odds(hub: Hub, actor: Actor, request: Request) -> Response:
    return _page(hub, actor, request, "attack", _SHOT, _shot)


def _page(
    hub: Hub,
    actor: Actor,
    request: Request,
    path: str,
    defaults: dict[str, str],
    work: Callable[..., dict[str, object]],
) -> Response:
    asked = {key: request.query_params.get(key, default).strip() for key, default in defaults.items()}
    try:
        result, problem = work(**asked), None
    except D6Error as error:
        result, problem = None, str(error)
    return page_response(
        hub, actor, "odds", form=path, asked=asked, result=result, problem=problem, base=hub.access.url("/")
    )


def _roll(code: str, difficulty: str, vs: str, wild: str, points: str) -> dict[str, object]:
    force_point = points == "force"
    spent = 0 if force_point else whole_number(points)
    pool, mode = personal_pool(code, wild, spent, force_point)
    totals = distribution(pool, mode)
    needed = difficulty_number(difficulty) if difficulty and not vs else None
    found = None
    if vs or needed is not None:
        found = chance(code, needed, vs=vs or None, wild=wild, character_points=spent, force_point=force_point)
    return {
        "pool": pool,
        "against": personal_pool(vs, wild, 0, False)[0].code if vs else needed,
        "chance": found,
        "mean": totals.mean,
        "chart": Markup(curve_chart(f"Totals of {pool.code}", totals, needed)),
        "ladder": [(name, number, totals.at_least(number)) for name, number in DIFFICULTIES.items()],
    }


def _shot(
    to_hit: str, difficulty: str, dodge: str, damage: str, resist: str, wild: str, margin: str
) -> dict[str, object]:
    odds = attack_odds(to_hit, difficulty, damage, resist, dodge=dodge, wild=wild, margin_damage=margin != "off")
    return {
        "hit": 1 - odds["miss"],
        "harm": max(0.0, 1 - odds["miss"] - odds["no_damage"]),
        "rows": [(spoken(outcome), share) for outcome, share in odds.items()],
    }


ROUTES = [*for_both("/odds", roll_odds, alike=True), *for_both("/attack", shot_odds, alike=True)]
