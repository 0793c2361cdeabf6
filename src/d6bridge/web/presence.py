"""Who has a page or a stream open."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from d6bridge.table.battle.game import Game
from d6bridge.table.people import GAMEMASTER_ID, Actor
from d6bridge.web.security.rates import TooMany

MOST_LINKS = 150  # a quick tunnel carries 200 requests at once, and taps need some
MOST_LINKS_EACH = 30


@dataclass(eq=False)
class Link:
    actor: Actor
    address: str
    has_sheet_open: bool = False
    asides: asyncio.Queue[object] = field(default_factory=lambda: asyncio.Queue(10))

    @property
    def owner(self) -> str:
        return self.actor.id or self.address


class Presence:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._links: set[Link] = set()
        self._on_change = on_change
        self.connected: frozenset[str] = frozenset()
        self.reading: frozenset[str] = frozenset()  # those who have a sheet open

    def require_room(self, link: Link) -> None:
        """There is always room for the gamemaster, who can then shut the others out."""
        is_full = len(self._links) >= MOST_LINKS and not link.actor.is_gamemaster
        if is_full or sum(other.owner == link.owner for other in self._links) >= MOST_LINKS_EACH:
            raise TooMany("Too many pages are open at this table. Close some, and this one will connect.")

    @contextmanager
    def holding(self, link: Link) -> Iterator[None]:
        self.require_room(link)
        self._links.add(link)
        try:
            self.recount()
            yield
        finally:
            self._links.remove(link)
            self.recount()

    def recount(self) -> None:
        connected = frozenset(link.actor.id for link in self._links if link.actor.id)
        reading = frozenset(link.actor.id for link in self._links if link.actor.id and link.has_sheet_open)
        if (connected, reading) != (self.connected, self.reading):
            self.connected, self.reading = connected, reading
            self._on_change()

    def point(self, game: Game, actor: Actor, x: float, y: float) -> None:
        for link in self._links:
            if _may_see_pointing(game, actor, link.actor):
                with suppress(asyncio.QueueFull):
                    link.asides.put_nowait({"pointed": {"x": x, "y": y, "name": actor.name}})


def _may_see_pointing(game: Game, pointer: Actor, other: Actor) -> bool:
    """Where players oppose each other, a spot can give away a plan or a hidden ship, so it stays on its side."""
    if pointer.is_gamemaster or other.is_gamemaster:
        return True
    sides = {game.side_of(id) for crew in game.seating.posts.values() for id in crew.values() if id != GAMEMASTER_ID}
    return len(sides) <= 1 or game.side_of(pointer.id) == game.side_of(other.id)
