"""How many of a turn's rolls a player is asked to make. The program makes the rest."""

from d6bridge.rules.pending import Request
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.seating import PlayersRoll

MOST_ROLLS = 8
MOST_RESISTED = 3  # so that a hail of hits leaves room for the rolls that the player chose
SHOTS_BY_HAND = 4  # each is a roll to hit, and perhaps one for damage


def wants_every_roll(game: Game, player: str | None) -> bool:
    return game.seating.every_shot or game.seating.preferences_of(player).every_roll


def is_asked_for(game: Game, player: str, request: Request) -> bool:
    if game.seating.rolling_for.get(player) == game.battle.turn:
        return False
    if game.battle.bridges:  # where each roll is one that somebody chose to make
        return True
    made = rolls_made(game, player)
    is_tiresome = request.kind == "resistance" and sum(roll.kind == "resistance" for roll in made) >= MOST_RESISTED
    return wants_every_roll(game, player) or (len(made) < MOST_ROLLS and not is_tiresome)


def is_last_asked(game: Game, player: str | None) -> bool:
    """Whether the program takes over after a player's next roll."""
    is_capped = not (game.battle.bridges or wants_every_roll(game, player))
    return is_capped and len(rolls_made(game, player)) == MOST_ROLLS - 1


def rolls_made(game: Game, player: str | None) -> list[PlayersRoll]:
    """In this turn."""
    return [roll for roll in game.seating.rolls_made if (roll.player, roll.turn) == (player, game.battle.turn)]
