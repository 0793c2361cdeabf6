"""What the table does by itself, and where it stops to wait for people."""

from collections.abc import Callable
from functools import partial

from d6bridge.advice.autoplay import decide
from d6bridge.rules.actions import Advance, Declare, Throw
from d6bridge.rules.turn import DECISIONS
from d6bridge.table.drafting import draft_of, filled, moment, waiting_for
from d6bridge.table.game import Game


def next_chore(game: Game) -> Callable[[], Game] | None:
    """The next thing that needs nobody, if there is one."""
    battle = game.battle
    if battle.phase == "over":
        return None
    due = battle.waiting[0] if battle.phase in DECISIONS and not battle.pending else None
    if due and game.is_due(due) and game.crew(due):
        if _is_outdated(game, due):
            return partial(_refill, game, due)
        if not waiting_for(game, due):
            return partial(_declare_draft, game, due)
    if not is_paused(game) and not _needs_someone(game, due):
        return partial(_automatic, game, None)
    outdated = (ship for ship in game.crewed_ships if game.is_drafting(ship) and _is_outdated(game, ship))
    return next((partial(_refill, game, ship) for ship in outdated), None)


def is_paused(game: Game) -> bool:
    """After an undo nothing plays on by itself, or it would wipe out what could be redone."""
    return game.position < game.length


def proceed(game: Game) -> Game:
    """Settle whatever the battle is waiting for, as the gamemaster's step."""
    battle = game.battle
    if battle.pending:
        return game.after(Throw(), f"the program rolls {battle.pending.request.what}")
    if battle.waiting and game.is_due(ship := battle.waiting[0]) and game.crew(ship):
        return _declare_draft(game, ship)
    return _automatic(game, "the turn begins" if battle.phase == "initiative" else "play goes on")


def picks_own_slot(game: Game, ship: str) -> bool:
    bridge = game.battle.ships[ship].bridge
    return bridge.in_command in game.crew(ship) and bridge.in_command not in bridge.disabled


def _needs_someone(game: Game, due: str | None) -> bool:
    battle = game.battle
    if battle.pending:
        return battle.pending.request.station in game.crew(battle.pending.request.ship)
    if battle.phase == "initiative":  # the gamemaster begins the battle, and each turn that has no players
        return battle.turn == 1 or not game.crewed_ships
    return bool(due and (picks_own_slot(game, due) if battle.phase == "slots" else game.crew(due)))


def _automatic(game: Game, name: str | None) -> Game:
    battle, seating = game.battle, game.seating
    if battle.pending:
        return game.after(Throw(), name)
    if battle.phase not in DECISIONS:
        hands = tuple((ship, station) for ship, crew in seating.posts.items() for station in crew)
        return game.after(Advance(hands, seating.real_dice), name)
    return game.after(decide(battle, "book" if battle.waiting[0] in seating.by_the_book else "best"), name)


def _is_outdated(game: Game, ship: str) -> bool:
    return ship not in game.drafts or game.drafts[ship].filled_at != moment(game, ship)


def _refill(game: Game, ship: str) -> Game:
    return filled(game, ship, draft_of(game, ship))


def _declare_draft(game: Game, ship: str) -> Game:
    return game.after(Declare(ship, draft_of(game, ship).plan), f"{ship}'s orders")
