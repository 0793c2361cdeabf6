"""The few plays that a station is offered, last turn's again, and what it could ask the captain for."""

from collections import Counter
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.plays.play import Favour, Play
from d6bridge.rules.stations import LEADERS, Station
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
    details: list[str] = []


class FavourView(Struct, frozen=True):
    title: str
    effect: str
    asked: bool
    command: Ask
    worthwhile: bool = True


def plays_for(console: Console, station: Station) -> list[PlayView]:
    def view(play: Play) -> PlayView:
        fields = play.fields | {"teams": console.teams_of(station, play.fields.get("teams", ()))}
        command = console.set_orders(station, play.orders, **fields)
        return _view(console, play.title, play.effect, play.price, play.chance, command)

    def offered() -> list[Play]:
        return console.coach_at(station).plays(station, steered=steered)

    steered = station not in LEADERS or "pilot" not in console.players or "pilot" in console.draft.decided
    return [*map(view, console.remembered(("plays", station), (console.circumstances(station), steered), offered))]


def repeat_for(console: Console, station: Station) -> PlayView | None:
    if not (before := console.last_turn):
        return None
    again = partial(repeated, console.known, console.plan, before.ships[console.ship.name], station, console.players)
    command = console.remembered(("repeat", station), console.circumstances(station), again)
    return _view(console, "Repeat", "; ".join(map(str, dict.fromkeys(command.orders))), "", None, command)


def favours_for(console: Console, officer: Station) -> list[Favour]:
    inputs = (console.circumstances(officer), officer in console.budget.commanded)
    return console.remembered_soon(("favours", officer), inputs, lambda: console.coach.favours(officer)) or []


def favour_views(console: Console, station: Station) -> list[FavourView]:
    ship, asks = console.ship.name, console.draft.asks
    return [
        FavourView(
            favour.title, favour.effect, favour.order in asks, Ask.of(ship, favour.order, favour.order not in asks)
        )
        for favour in favours_for(console, station)
    ]


def _view(console: Console, title: str, effect: str, price: str, chance: float | None, command: SetOrders) -> PlayView:
    plan, station = console.plan, command.station
    taken = (
        station in console.draft.decided
        and Counter(command.orders) == Counter(console.orders_of(station))
        and replace(plan, **command.fields | {"shots": plan.shots | (command.shots or {})}) == plan
        and command.teams == console.teams_of(station, plan.teams)
    )
    return PlayView(title, effect, price, chance, taken, command)
