"""Which changes make a command out of date. The scopes are narrow, so that players never refuse one another."""

from collections.abc import Iterator

from d6bridge.rules.actions import Override, PickSlot, Spend, Throw
from d6bridge.table import commands
from d6bridge.table.battle.game import Game
from d6bridge.table.campaign.commands import CampaignCommand, UndoCampaign
from d6bridge.table.drafts import edits
from d6bridge.table.ideas.commands import GoAhead, RuleIdea
from d6bridge.table.lone_bridge.commands import AddEnemyBridge, CallRoll, DropRoll, RollCalled, StartBridge


def scopes_of(command: commands.Command) -> tuple[object, tuple[object, ...]]:
    """What a command changes that would make its own repeat stale, and what else it must have seen."""
    match command:
        case edits.AddOrder() | edits.DropOrder():
            return (command.ship, command.order.by), ("everything", (command.ship,))
        case edits.MovePower():
            return (command.ship, "engineering"), ("everything", (command.ship,))
        case PickSlot() | Throw() | commands.RollTheRest():
            return None, ("everything", "battle")
        case CallRoll() | RollCalled() | DropRoll():
            return None, ("everything", (command.ship,))
        case RuleIdea():
            return ("ruling", command.idea), ()
        case GoAhead():  # on the chance that was shown
            return None, ("everything", ("ruling", command.idea))
        case commands.Proceed():
            return "gamemaster", ("everything", "battle")
        case commands.StartBattle() | StartBridge() | commands.Redo() | commands.Undo() | commands.Pause():
            return "gamemaster", ("everything",)
        case commands.TakeBack():
            return None, ("everything",)
        case commands.Sit() | commands.Stand() | Spend():
            return None, ("table",)
        case UndoCampaign():
            return "campaign", ("campaign",)
    if isinstance(command, CampaignCommand):
        return "campaign", ()
    if isinstance(command, Override | commands.Reinforce | AddEnemyBridge):
        return "gamemaster", ("everything",)
    if isinstance(command, commands.Drafting):
        return None, ("everything", (command.ship,))
    return None, ()


def scopes_changed(before: Game | None, after: Game | None) -> Iterator[object]:
    if not after or (before and after.battle is before.battle):
        return
    if not (before and after.battle.bridges and _dice_of(before) == _dice_of(after)):
        yield "battle"
    if not before or after.journal is not before.journal:
        yield from ("everything", "table")
    elif after.position < before.position or before.position < before.length:  # an undo or a redo
        yield "everything"
    else:
        yield from ((ship,) for ship in before.crewed_ships if _orders_closed(before, after, ship))


def _dice_of(game: Game) -> object:
    """On a bridge by itself, one officer's order puts nobody else's dice out of date."""
    return game.battle.turn, game.battle.rolls, game.battle.pending


def _orders_closed(before: Game, after: Game, ship: str) -> bool:
    """Also if they have opened again since."""
    was, now = (
        (game.battle.turn, game.battle.ships[ship].declared, game.is_drafting(ship)) for game in (before, after)
    )
    return before.is_drafting(ship) and now != was
