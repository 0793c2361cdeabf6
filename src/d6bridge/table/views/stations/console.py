"""The work that the stations of one ship have in common."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from functools import cached_property, partial
from typing import Any, TypeVar

from msgspec.structs import replace

from d6bridge.advice.advisor import Planner
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays.coach import Coach
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.legality import problems
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import LEADERS, Station
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts.drafting import awaits_command, draft_of, plan_at, seat_for, seats_with
from d6bridge.table.drafts.editing import with_orders
from d6bridge.table.drafts.edits import SET_BY, AddOrder, DropOrder, SetOrders
from d6bridge.table.drafts.last_turn import when_last_declared
from d6bridge.table.views.stations.pacing import PacedMemo

T = TypeVar("T")


class Console:
    """`plan` is the draft while `drafting`, and afterwards what was declared."""

    def __init__(self, game: Game, name: str, memo: PacedMemo) -> None:
        self.game, self._memo = game, memo
        self.known = game.known(name)
        self.ship = self.known.ships[name]
        self.players = set(game.crew(name))
        self.drafting = game.is_drafting(name)
        self.draft = draft_of(game, name)
        self.plan = self.draft.plan if self.drafting or not self.ship.declared else self.ship.plan
        self.budget = command_budget(self.ship.crew, self.plan.orders)

    def at(self, station: Station) -> "Console":
        """As a station works at it: one that awaits a command sees what it could do with it."""
        if not self.drafting or not awaits_command(self.ship, self.plan, station):
            return self
        console = copy(self)
        console.plan = plan_at(self.known, self.ship, self.draft, station)
        console.budget = command_budget(self.ship.bridge, console.plan.orders)
        vars(console).pop("forecast", None)
        return console

    @cached_property
    def planner(self) -> Planner:
        """It outlives the draft, so that a tap costs only what it changed."""
        make = partial(Planner, self.known, self.ship.name, self.game.crew(self.ship.name), self._memo.pause_if_due)
        return self.remembered("planner", (self.known, self.game.crew(self.ship.name)), make)

    @cached_property
    def forecast(self) -> Forecast:
        return self.planner.forecast(self.plan)

    @cached_property
    def coach(self) -> Coach:
        draft, name = self.draft, self.ship.name
        plan = draft.plan if self.ship.mounts else replace(draft.plan, shots=draft.shots)
        decided = {*draft.decided, *draft.ready}
        crew = self.game.crew(name)
        return Coach(self.known, name, plan, crew, draft.asks, decided=decided, held=draft.held, planner=self.planner)

    def teams_of(self, station: Station, teams: Iterable[Team]) -> tuple[Team, ...]:
        return tuple(team for team in teams if seat_for(self.ship, team.station) in self.seats_at(station))

    @property
    def last_turn(self) -> Battle | None:
        """What the side knew just after this ship gave its last orders."""
        game, name = self.game, self.ship.name
        return self.remembered("last turn", (game.journal, game.battle.turn), partial(when_last_declared, game, name))

    def orders_of(self, station: Station) -> tuple[Order, ...]:
        return tuple(order for order in self.plan.orders if order.by in self.seats_at(station))

    def seats_at(self, station: Station) -> tuple[Station, ...]:
        return seats_with(self.ship, station)

    def volleys_at(self, station: Station) -> list[Volley]:
        seats = self.seats_at(station)
        return [v for v in self.forecast.volleys if (v.seat if isinstance(v.attacker, Ship) else "wing") in seats]

    def circumstances(self, station: Station) -> object:
        """All that the other players have decided. Plays rest on this, so only a leader's own taps move them."""
        draft, others = self.draft, self.players - set(self.seats_at(station))
        return (
            self.known,
            others,
            draft.asks,
            others.intersection((*draft.decided, *draft.ready)),
            Counter(order for order in (*draft.plan.orders, *draft.held) if order.by in others),
            draft.plan.teams,
            [getattr(draft.plan, field) for field, owner in SET_BY.items() if owner in others and field != "shots"],
            "gunnery" in others and draft.shots,
            station in LEADERS and Counter(order for order in (*draft.plan.orders, *draft.held) if order.by == station),
        )

    def set_orders(self, station: Station, orders: Iterable[Order], **fields: Any) -> SetOrders:
        return SetOrders(self.ship.name, station, tuple(orders), **fields)

    def allows(self, edit: SetOrders) -> bool:
        return not problems(self.known, self.ship, with_orders(self.known, self.ship, self.plan, edit, self.players))

    def toggle(self, order: Order) -> AddOrder | DropOrder:
        return (DropOrder if order in self.orders_of(order.by) else AddOrder)(self.ship.name, order)

    def remembered(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T:
        return self._memo.get((self.ship.name, key), inputs, make)

    def remembered_soon(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T | None:
        return self._memo.get_soon((self.ship.name, key), inputs, make)
