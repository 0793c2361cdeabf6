"""The damage that people aboard small craft have taken, which is the gamemaster's to roll."""

from d6bridge.rules.facts.fire import CraftDamage
from d6bridge.table.battle.game import Game


def recent_wounds(game: Game) -> list[str]:
    """In this turn and the last, on craft that have named characters or players aboard."""
    battle = game.battle
    manned = {name for name, ship in battle.ships.items() if ship.crew.people and (ship.aboard or game.crew(name))}
    turns = (battle.turn - 1, battle.turn) if manned else ()
    events = (event for turn in turns for _, step in game.journal.events(1, game.position, turn) for event in step)
    return [
        f"Turn {event.turn}: everyone aboard {event.about[0]} takes {event.result.wounds}D of damage."
        for event in events
        if isinstance(event.result, CraftDamage) and event.result.wounds and event.about[0] in manned
    ]
