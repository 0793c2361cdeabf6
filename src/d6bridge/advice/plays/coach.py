"""Plays and requests for the stations of one ship, as its draft stands."""

from collections.abc import Collection
from functools import partial

from d6bridge.advice.advisor import Planner
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.cockpit import seat_plays
from d6bridge.advice.plays.leaders import leader_plays, spent_play
from d6bridge.advice.plays.officers import officer_plays
from d6bridge.advice.plays.play import MOST_PLAYS, Play, Request, Use
from d6bridge.advice.plays.requests import requests_of
from d6bridge.advice.plays.uses import uses_of
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import LEADERS, OFFICERS, Station


class Coach:
    """`known` is the battle as the ship's side knows it, with assumed orders. Nothing is worked out until asked for.

    `players` are the stations that people hold, or says who holds each. Those who have not `decided` are taken to
    choose their first play. `held` orders wait for a command. A `planner` keeps its work from one draft to the next.
    """

    def __init__(
        self,
        known: Battle,
        name: str,
        draft: Plan,
        players: Collection[Station] = (),
        asked: tuple[Order, ...] = (),
        *,
        decided: Collection[Station] | None = None,
        held: tuple[Order, ...] = (),
        planner: Planner | None = None,
    ) -> None:
        planner = planner or Planner(known, name, players)
        self._briefing = Briefing(planner, draft, asked, players if decided is None else decided, held)

    def plays(self, station: Station, most: int = MOST_PLAYS) -> list[Play]:
        """The first is the station's part of the best captain's plan, and the others differ from it in kind.

        A leader has one, which keeps what they have given and spends the rest.

        An officer who cannot act without a command gets the plays that one would allow. On a small craft, a play is
        the whole turn of the person in that seat, and has orders for their other seats too.
        """
        briefing = self._briefing
        if station in briefing.ship.crew.disabled:
            return []
        if station in LEADERS and (spent := spent_play(briefing, station)):
            return [spent]
        offer = seat_plays if briefing.ship.cockpit else leader_plays if station in LEADERS else officer_plays
        return briefing.offered(offer, station, most)

    def uses(self, leader: Station) -> list[Use]:
        """What a leader's dice could buy."""
        return [] if leader in self._briefing.ship.crew.disabled else uses_of(self._briefing, leader)

    def requests(self, officer: Station) -> list[Request]:
        """What one more of the captain's dice would buy an officer, best first."""
        briefing = self._briefing
        if officer not in OFFICERS or briefing.ship.cockpit:
            return []
        return briefing.remembered(
            ("requests", briefing.awaits(officer)), officer, partial(requests_of, briefing, officer)
        )
