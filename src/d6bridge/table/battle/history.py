"""Undo, redo and pausing."""

from functools import partial, reduce

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Declare
from d6bridge.rules.orders import NO_PLAN, Plan
from d6bridge.table.battle.game import Draft, Game, shelved_drafts
from d6bridge.table.drafts.readiness import rechecked


def undone(game: Game, step: int | None) -> Game:
    """Back to before a step; by default, the last that a person took."""
    if step is None:
        step = next((number for number, _ in game.journal.named_before(game.position, 1)), None)
    if step is None or step > game.position:
        raise Forbidden("There is nothing to undo.")
    return rewound(game, step - 1)


def redone(game: Game) -> Game:
    """Redoing the last step of all leaves the table as if nothing had been undone."""
    if game.position == game.length:
        raise Forbidden("There is nothing to redo.")
    following = game.journal.named_after(game.position + 1, 1)
    return rewound(game, following[0][0] - 1 if following else game.length)


def played_on(game: Game) -> Game:
    """Out of a pause, from here. The undone steps are dropped, but not what players had chosen for later turns."""
    game.journal.drop_after(game.position)
    return replace(game, length=game.position).with_seating(paused=False)


def require_running(game: Game) -> None:
    if game.paused:
        raise Forbidden("The gamemaster has paused the battle.")


def rewound(game: Game, position: int) -> Game:
    """The game at another position, with that turn's own drafts."""
    made = tuple(roll for roll in game.seating.rolls_made if roll.step <= position)
    there = Game.at(game.journal, position, replace(game.seating, thrown={}, rolling_for={}, rolls_made=made), {})
    game.journal.move_to(position, there.battle)
    game = replace(game, drafts=game.drafts_as_left())
    game.shelve_drafts()
    turn = there.battle.turn
    drafts = {ship: draft if draft.turn <= turn else Draft(0, NO_PLAN) for ship, draft in game.drafts.items()}
    drafts |= shelved_drafts(game.journal, turn)
    for action in reversed(game.journal.next_actions(position, turn, game.position)):
        if isinstance(action, Declare) and action.ship in drafts:
            drafts[action.ship] = _as_declared(drafts[action.ship], turn, action.plan)
    there = replace(there, drafts={ship: _to_be_refilled(draft) for ship, draft in drafts.items()})
    if turn == game.battle.turn:
        there = reduce(partial(rechecked, game), there.crewed_ships, there)
    for ship, draft in drafts.items():
        if draft.turn == turn and position in draft.as_left:
            there = there.with_draft(ship, replace(draft.as_left[position], as_left=draft.as_left))
    return there


def _as_declared(draft: Draft, turn: int, plan: Plan) -> Draft:
    """A ship may have declared twice, or in a turn whose draft was not kept."""
    return replace(draft, plan=plan, ready=()) if draft.turn == turn else Draft(turn, plan, plan.shots)


def _to_be_refilled(draft: Draft) -> Draft:
    """What it holds may be legal again."""
    holds = draft.held or draft.held_teams or draft.held_speed or draft.held_target
    return replace(draft, filled_at="") if holds else draft


def history(game: Game) -> dict[str, list[tuple[int, str]]]:
    """The named steps that can be undone, latest first, and the next that can be redone. For the gamemaster only."""
    return {"undo": game.journal.named_before(game.position, 20), "redo": game.journal.named_after(game.position, 1)}
