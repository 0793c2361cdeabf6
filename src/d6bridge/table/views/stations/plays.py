"""The few plays that a station is offered, last turn's again, and what it could ask the captain for."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.plays.play import MOST_PLAYS, Harm, Play, Request
from d6bridge.advice.plays.requests import TRIFLE
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import Station
from d6bridge.table.drafts.edits import Ask, SetOrders
from d6bridge.table.drafts.last_turn import repeated
from d6bridge.table.views.stations.console import Console


class PlayView(Struct, frozen=True):
    """Sending `command` takes the play. The rest is as in `Play`."""

    title: str
    effect: str
    price: str
    chance: float | None
    taken: bool
    command: SetOrders
    roll: str = ""
    chance_to: str = ""
    also: str = ""
    why: str = ""
    details: list[str] = []
    backing: tuple[Order, ...] = ()
    gap: tuple[str, float] | None = None
    has_goal: bool = False
    dealt: Harm | None = None
    suffered: Harm | None = None
    hazard: float = 0
    about: tuple[str, ...] = ()


class AskView(Struct, frozen=True):
    title: str
    effect: str
    asked: bool
    command: Ask
    worthwhile: bool


def plays_for(console: Console, station: Station, most: int = MOST_PLAYS) -> list[PlayView]:
    offered = partial(console.coach.plays, station, most)
    plays = console.remembered(("plays", station, most), console.circumstances(station), offered)
    return [_view(console, play, _command(console, station, play)) for play in plays]


def shown_play(console: Console, station: Station) -> list[PlayView]:
    """The first alone, unless another may have been taken."""
    first = plays_for(console, station, 1)
    is_enough = station not in console.draft.decided or any(play.taken for play in first)
    return first if is_enough else plays_for(console, station)


def still_open(console: Console, plays: Iterable[PlayView]) -> list[PlayView]:
    """Without those that would now be refused."""
    return [_view(console, play, play.command) for play in plays if console.allows(play.command)]


def _command(console: Console, station: Station, play: Play) -> SetOrders:
    """A play keeps the station's teams, unless it says otherwise."""
    teams = console.teams_of(station, play.fields.get("teams", console.plan.teams))
    return console.set_orders(station, play.orders, **play.fields | {"teams": teams})


def repeat_for(console: Console, station: Station) -> PlayView | None:
    if not (before := console.last_turn):
        return None
    again = partial(repeated, console.known, console.plan, before.ships[console.ship.name], station, console.players)
    command = console.remembered(("repeat", station), console.circumstances(station), again)
    return _view(console, Play(title="Repeat", effect="; ".join(map(str, dict.fromkeys(command.orders)))), command)


def requests_for(console: Console, officer: Station) -> list[Request]:
    inputs = (console.circumstances(officer), officer in console.budget.commanded)
    return console.remembered_soon(("asks", officer), inputs, lambda: console.coach.requests(officer)) or []


def ask_views(console: Console, station: Station) -> list[AskView]:
    ship, asks = console.ship.name, console.draft.asks
    return [
        AskView(
            option.title,
            option.effect,
            option.order in asks,
            Ask.of(ship, option.order, option.order not in asks),
            option.worth > TRIFLE,
        )
        for option in requests_for(console, station)
    ]


def _view(console: Console, play: Play | PlayView, command: SetOrders) -> PlayView:
    plan, station = console.plan, command.station
    jump = [order for order in console.draft.held if order.do == "jump" and order in command.orders]  # awaits its plot
    taken = (
        station in console.draft.decided
        and Counter(command.orders) == Counter((*console.orders_of(station), *jump))
        and replace(plan, **command.fields | {"shots": plan.shots | (command.shots or {})}) == plan
        and command.teams == console.teams_of(station, plan.teams)
    )
    told = {field: getattr(play, field) for field in PlayView.__struct_fields__ if field not in ("taken", "command")}
    return PlayView(**told, taken=taken, command=command)
