"""The notes that the table keeps beside a battle's steps: its seating and its drafts."""

from collections.abc import Callable

from msgspec.structs import replace

from d6bridge.rules.schema import to_json
from d6bridge.store.battles import Journal
from d6bridge.store.database import Database
from d6bridge.table.battle.game import Draft, Game
from d6bridge.table.battle.seating import Seating, implied_seating, new_seating, stored_seating


def load_game(database: Database, journal: Journal, is_here: Callable[[str], object]) -> Game:
    """`is_here` says whether a player's id is known at this table."""
    read, prefix = database.read_note, journal.notes_prefix
    drafts = {ship: read(f"{prefix}draft/{ship}", Draft, None) for ship in database.notes(f"{prefix}draft/")}
    drafted = {ship: draft for ship, draft in drafts.items() if draft}
    game = Game.at(journal, journal.position, new_seating(journal.scenario), drafted)
    body = database.note(f"{prefix}seating") if read(f"{prefix}seating", Seating, None) else None
    if body or game.position:
        body = body or to_json(implied_seating(game.battle))
        game = replace(game, seating=stored_seating(body, game.battle, is_here))
    # Format 2 kept only the latest turn's drafts while steps were undone.
    if undone := read(f"{prefix}shelved", dict[str, Draft], None):
        journal.put_note(f"drafts/{max(draft.turn for draft in undone.values())}", undone)
        journal.put_note("shelved", {})
    return game


def save_game(database: Database, game: Game, before: Game | None) -> None:
    """Write what has changed since `before`. With none, the game has just been loaded."""
    put, prefix = database.put_note, game.journal.notes_prefix
    if not before or game.seating is not before.seating:
        put(f"{prefix}seating", to_json(game.seating))
    if not before:
        return
    for ship, draft in game.drafts.items():
        if draft is not before.drafts.get(ship):
            put(f"{prefix}draft/{ship}", to_json(draft))
