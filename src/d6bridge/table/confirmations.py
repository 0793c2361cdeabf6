"""What someone is asked about first, because one tap would do more than it seems to."""

from collections.abc import Iterator
from typing import NamedTuple

from d6bridge.rules.actions import End, Override
from d6bridge.rules.stations import spoken
from d6bridge.table.battle.game import Game
from d6bridge.table.commands import Command, Configure, Dismiss, MovePlayer, Overriding, Ready, Redo, Sit, Stand, Undo
from d6bridge.table.people import Actor

SECOND_TAP_SECONDS = 4


class Tap(NamedTuple):
    """Someone's command, in a turn of the battle, at a time by the monotonic clock."""

    command: Command
    turn: int
    at: float


def doubt_about(command: Command, actor: Actor, before: Game, after: Game) -> str | None:
    if after.journal is not before.journal:
        return None
    doubts = [*_doubts(command, before, after), *_about_players(command, actor, before, after)]
    return " ".join([*doubts, "Go ahead?"]) if doubts else None


def doubt_about_second_tap(last: Tap | None, tap: Tap) -> str | None:
    """A turn can be over, and the next one's Ready under the thumb, before the first tap seems to have worked."""
    readies = last and all(isinstance(each.command, Ready) and each.command.ready for each in (last, tap))
    if last and readies and tap.turn == last.turn + 1 and tap.at - last.at < SECOND_TAP_SECONDS:
        return f"Your Ready went in, and turn {last.turn} has been played. Are you ready for turn {tap.turn} too?"
    return None


def _doubts(command: Command, before: Game, after: Game) -> Iterator[str]:
    moves_on = after.position != before.position or after.length != before.length
    drops_redo = before.position < before.length and moves_on and not isinstance(command, Undo | Redo)
    if drops_redo and not before.battle.bridges:  # where each order is a step, and undoing one is routine
        yield "This plays on from here, so what you undid can no longer be redone."
    if before.battle.pending and isinstance(command, Overriding):
        request = before.battle.pending.request
        first = "no point is spent on it, and the program makes" if request.offer else "the program makes it, and"
        yield f"{request.ship}'s roll is waiting ({request.what}). First {first} any other rolls in this step."
    ends = after.battle.phase == "over" and before.battle.phase != "over"
    if ends and isinstance(command, Override) and not isinstance(command, End):
        yield f"This ends the battle: {f'{after.battle.winner} wins' if after.battle.winner else 'it is a draw'}."


def _about_players(command: Command, actor: Actor, before: Game, after: Game) -> Iterator[str]:
    """Seats that are taken from them, and secrets that they are shown."""
    if not isinstance(command, Sit | Stand | MovePlayer | Dismiss | Configure):
        return
    for ship in before.seating.posts:
        was, now = before.seated(ship), after.seated(ship)
        if lost := [spoken(station) for station, id in was.items() if id not in (actor.id, now.get(station))]:
            yield f"This takes {', '.join(lost)} on {ship} from {getattr(command, 'player', 'a player')}."
    if isinstance(command, MovePlayer) and before.seating.sides != after.seating.sides:
        moved = next(id for id, side in after.seating.sides.items() if side != before.seating.sides.get(id))
        if before.side_of(moved) not in (None, command.side):
            yield f"{command.player} will see all that {command.side} knows, hidden ships included."
    shown = after.seating.shared_side
    if shown != before.seating.shared_side:
        if shown and shown not in after.open_sides:
            yield f"The TV and anyone without a seat will see all that {shown} knows, hidden ships included."
        elif isinstance(command, MovePlayer):
            yield "The TV will show only what everyone knows."
