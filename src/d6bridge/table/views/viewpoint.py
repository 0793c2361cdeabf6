"""Whose knowledge a view is limited to, and what they know of the battle and its log."""

from msgspec import Struct

from d6bridge.rules.events import Event
from d6bridge.rules.knowledge import heard_by, hidden_from, seen_by
from d6bridge.rules.state import Battle
from d6bridge.table.battle.game import Game
from d6bridge.table.people import Actor


class Viewpoint(Struct, frozen=True):
    """Whose knowledge a view is limited to: a side's, everyone's, or with `everything` nobody's."""

    side: str | None = None
    everything: bool = False


def as_seen(battle: Battle, viewpoint: Viewpoint) -> Battle:
    return battle if viewpoint.everything else seen_by(battle, viewpoint.side)


def heard(events: list[Event], viewpoint: Viewpoint, hidden: set[str]) -> list[Event]:
    """`hidden` comes from `hidden_to`."""
    return (
        events
        if viewpoint.everything
        else [known for event in events if (known := heard_by(event, viewpoint.side, hidden))]
    )


def hidden_to(battle: Battle, viewpoint: Viewpoint) -> set[str]:
    return set() if viewpoint.everything else hidden_from(battle, viewpoint.side)


def known_log(game: Game, viewpoint: Viewpoint, turn: int | None = None) -> list[Event]:
    """All that a viewpoint knows of the battle so far, or of one turn."""
    events = [event for _, step in game.journal.events(1, game.position, turn) for event in step]
    return heard(events, viewpoint, hidden_to(game.battle, viewpoint))


def viewpoint_of(game: Game, actor: Actor) -> Viewpoint:
    return Viewpoint(everything=True) if actor.is_gamemaster else Viewpoint(game.side_of(actor.id))


def followed(game: Game, actor: Actor) -> tuple[str, ...]:
    """The ships that someone cares most about, then their squadrons: their own, or else the players' that they know."""
    viewpoint, ships = viewpoint_of(game, actor), game.battle.ships
    crewed = [name for name in game.seating.posts if game.crew(name)]
    names = game.ships_of(actor.id) or [n for n in crewed if viewpoint.everything or ships[n].side == viewpoint.side]
    return (*names, *(squadron for name in names for squadron in ships[name].squadrons))
