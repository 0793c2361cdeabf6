"""Station views, each worked out once for all who share it.

One tap can change the odds at every station. So that it shows at once, the others may keep their last view for a
moment, and so may the chances of its own further orders. They catch up a little at a time.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from d6bridge.rules.orders import Order
from d6bridge.rules.stations import LEADERS, Station
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts.drafting import seats_with
from d6bridge.table.drafts.edits import SET_BY
from d6bridge.table.people import Actor
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.pacing import OutOfTime, PacedMemo
from d6bridge.table.views.stations.plays import still_open
from d6bridge.table.views.stations.roles import roles_for
from d6bridge.table.views.stations.view import Depth, StationView, station_view

Seat = tuple[str, Station]

CATCH_UP_SLICE = 0.003  # seconds


class StationViews:
    """Nothing falls behind until there is an `on_behind`, which must see that `catch_up` is called."""

    def __init__(self) -> None:
        self.on_behind: Callable[[], None] | None = None
        self.on_caught_up: Callable[[str], None] = lambda _: None  # for each player, once all of theirs have
        self._memo = PacedMemo()
        self._last: dict[Seat, tuple[Console, StationView, Depth]] = {}
        self._lagging: set[Seat] = set()
        self._behind: dict[Seat, Depth] = {}

    def of(self, game: Game, actor: Actor, *, at_once: bool = False, sheets: bool = True) -> list[StationView]:
        return [
            self.at(game, ship, station, at_once, Depth.SHEETS if sheets else depth)
            for ship in game.ships_of(actor.id)
            if _is_manned(game, ship)
            for station, depth in _in_sight(game.battle.ships[ship], game.stations_of(actor.id, ship)).items()
        ]

    def catch_up(self, game: Game | None) -> bool:
        """Work for a moment on one view, first those whose orders are due. Returns whether any was behind."""
        if not self._behind:
            return False
        ship, station = seat = min(self._behind, key=lambda seat: not (game and game.is_due(seat[0])))
        with suppress(OutOfTime), self._memo.within(CATCH_UP_SLICE):
            if game and station in game.crew(ship) and _is_manned(game, ship):
                self.at(game, ship, station, at_once=False, depth=self._behind[seat])
            del self._behind[seat]
            holder = game.crew(ship).get(station) if game else None
            if game and holder and all(game.crew(name).get(post) != holder for name, post in self._behind):
                self.on_caught_up(holder)
        return True

    def at(self, game: Game, ship: str, station: Station, at_once: bool, depth: Depth = Depth.SHEETS) -> StationView:
        draft, seat = game.drafts.get(ship), (ship, station)
        if draft:  # Ready changes a view only at a station that had not chosen, and so chooses nothing
            draft = replace(draft, ready=tuple(other for other in draft.ready if other not in draft.decided))
        inputs = (game.battle, draft, game.seating.posts, game.seating.requests)
        console = self._memo.get(ship, inputs, partial(Console, game, ship, self._memo))
        before, view, known_to = self._last.get(seat, (None, None, depth))
        view = view if known_to >= depth else None
        hurried = at_once and self.on_behind is not None
        if view and before is console and (hurried or seat not in self._lagging):
            return view
        if view and before and hurried and _own_part(before, station) == _own_part(console, station):
            if _authority(before, station) == _authority(console, station):
                self._fall_behind(seat, depth)
                return view
            if (view := _with_open_plays(view, console.at(station))).plays:
                self._last[seat] = console, view, known_to
                self._lagging.add(seat)
                self._fall_behind(seat, depth)
                return view
        # A tap at a station that is still behind does not wait for its new plays either.
        is_late = (
            hurried and seat in self._behind and before and _footing(before, station) == _footing(console, station)
        )
        kept = view.plays if view and is_late else []
        with self._memo.hurrying(hurried):
            self._last[seat] = console, (view := station_view(console, station, depth, kept)), depth
        self._lagging.discard(seat)
        if self._memo.lagged or kept:
            self._lagging.add(seat)
            self._fall_behind(seat, depth)
        return view

    def _fall_behind(self, seat: Seat, depth: Depth) -> None:
        self._behind[seat] = depth
        if self.on_behind:
            self.on_behind()


def _in_sight(ship: Ship, seats: list[Station]) -> dict[Station, Depth]:
    """One of a player's seats for each person aboard."""
    aside = () if ship.cockpit else [station for role in roles_for(seats) for station in role.others]
    firsts = (seat for seat in seats if seat == next(other for other in seats_with(ship, seat) if other in seats))
    return {seat: Depth.ASIDE if seat in aside else Depth.SCREEN for seat in firsts}


def _is_manned(game: Game, ship: str) -> bool:
    return game.battle.ships[ship].fighting and game.battle.phase != "over"


def _turn(console: Console) -> object:
    return console.game.journal, console.game.battle.turn, console.drafting, console.ship.side


def _footing(console: Console, station: Station) -> object:
    return _turn(console), _authority(console, station)


def _own_part(console: Console, station: Station) -> object:
    """What a station's own taps change, and what must never be shown late."""
    draft = console.draft
    return (
        _turn(console),
        {order for order in (*console.plan.orders, *draft.held) if order.by in console.seats_at(station)},
        console.budget.dice[station] - console.budget.left[station],
        [getattr(console.plan, field) for field, owner in SET_BY.items() if owner == station and field != "shots"],
        station in draft.decided,
    )


def _authority(console: Console, station: Station) -> list[Order]:
    """The other players' commands and boosts, on which a station's plays rest."""
    orders = (order for order in console.plan.orders if order.by in console.players and order.to)
    return [order for order in orders if order.to == station or station in LEADERS]


def _with_open_plays(view: StationView, console: Console) -> StationView:
    repeat = view.repeat if view.repeat and console.allows(view.repeat.command) else None
    return replace(view, plays=still_open(console, view.plays), repeat=repeat)
