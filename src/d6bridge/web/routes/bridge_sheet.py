"""A bridge by itself on one sheet of paper, with a box for each die."""

from typing import NamedTuple

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.rules.calls import BridgeTurn, Call
from d6bridge.rules.crews.bridge import duty_boost
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.lone_bridge.rolls import duties_of, prospect
from d6bridge.rules.orders import NO_PLAN, ORDER_FORMS
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ASSISTS, ESSENTIAL, STATIONS, Station, spoken
from d6bridge.rules.units import Ship
from d6bridge.table.battle.seats import require_ship
from d6bridge.table.people import Actor
from d6bridge.table.views.lone_bridge.officers import IDLE, OTHER_ORDERS
from d6bridge.web.http.responses import page_response
from d6bridge.web.http.routing import route
from d6bridge.web.hub import Hub

MOST_BOXES = 12


class Row(NamedTuple):
    station: Station
    name: str
    command: Code
    boxes: list[str]
    more: int
    rolls: list[str]
    buys: list[str]
    uncommanded: str


async def bridge_sheet(hub: Hub, actor: Actor, request: Request) -> Response:
    game = hub.open_game()
    if not game.battle.bridges:
        raise Unreadable("No bridge by itself is on the table.")
    require_ship(game, actor, name := request.query_params.get("ship", next(iter(game.battle.bridges))))
    ship = game.battle.ships[name]
    ship = replace(ship, plan=NO_PLAN, bridge=replace(ship.bridge, disabled=()))
    battle = replace(game.battle, bridges={name: BridgeTurn()})
    return page_response(hub, actor, "bridge_sheet", ship=ship, rows=[_row(battle, ship, s) for s in STATIONS])


def _row(battle: Battle, ship: Ship, station: Station) -> Row:
    bridge, command = ship.bridge, ship.bridge.command(station)
    filled = [str(order) for order in with_standing_orders(bridge) if order.by == station]
    filled += ["a squadron" if station == "wing" and bridge.squadrons else "run the section"] * bridge.keeps(station)
    shown = min(command.dice, MOST_BOXES)
    rolls = []
    for roll, duty in duties_of(ship, station).items():
        rated = sum((code for _, code in prospect(battle, ship, Call(station, roll)).pool.ratings), Code())
        rolls.append(f"{duty.title.lower()}{'*' * bool(duty.order and not duty.free)} {rated}")
    uncommanded = "-1D on every roll" if station in ESSENTIAL else IDLE.get(station, "")
    boxes = (filled + [""] * shown)[:shown]
    name = ship.officers.get(station, "")
    return Row(station, name, command, boxes, command.dice - shown, rolls, _buys(ship, station), uncommanded)


def _buys(ship: Ship, station: Station) -> list[str]:
    boost = f"{duty_boost(ship.bridge, station).signed} or an extra die for"
    if station == "captain":
        own = ["a command for any officer", f"{boost} any officer"]
    elif station == "first_officer":
        own = ["a command for up to two officers", f"{boost} either", "anything that they could buy"]
    else:
        own = [f"+1 on {' or '.join(map(spoken, ASSISTS[station]))}"]
    return own + [ORDER_FORMS[kind].title.lower() for kind in OTHER_ORDERS if station in ORDER_FORMS[kind].who]


ROUTES = [route("/gm/bridge-sheet", bridge_sheet)]
