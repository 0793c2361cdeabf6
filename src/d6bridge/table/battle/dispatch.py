"""What each command does to the battle on the table, and who may give it."""

from functools import partial, reduce

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import PickSlot, PlayOn, RuleBoarding, Spend, Throw
from d6bridge.table import commands
from d6bridge.table.battle import history, rolls, seats
from d6bridge.table.battle.flow import awaits_gamemaster, proceed
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts import drafting, editing
from d6bridge.table.drafts.readiness import rechecked
from d6bridge.table.people import Actor, NotYours


def game_after(game: Game, actor: Actor, command: commands.GameCommand, sure: bool | None = None) -> Game:
    if ship := getattr(command, "ship", None):
        seats.require_ship(game, actor, ship)
    if isinstance(command, commands.Running):
        return _run(game, command)
    match command:
        case Throw():
            return rolls.thrown(game, actor, command, sure)
        case commands.RollTheRest():
            return rolls.rest_rolled(game, actor)
        case commands.TakeBack():
            return rolls.taken_back(game, actor)
        case commands.Prefer():
            preferred = replace(game.seating.preferences_of(actor.id), **commands.changes_in(command))
            return game.with_seating(preferences=game.seating.preferences | {actor.id: preferred})
        case PickSlot() | Spend():
            after = _decided(game, actor, command)
        case commands.Sit():
            after = seats.sit(game, actor, command)
        case commands.Stand():
            after = seats.stand(game, actor, command)
        case commands.Ready() if command.orders:
            for orders in command.orders:
                game = game_after(game, actor, replace(orders, ship=command.ship))
            return game_after(game, actor, replace(command, orders=()))
        case _:
            after = _drafted(game, actor, command)
    return rechecked(game, after, command.ship)


def _run(game: Game, command: commands.Running) -> Game:
    """The gamemaster's own commands."""
    match command:
        case commands.Proceed():
            game = history.played_on(game)
            # A kept seat's draft is what goes in, so it is given up afterwards; but a new turn does not begin with it.
            return proceed(seats.released(game)) if awaits_gamemaster(game) else seats.released(proceed(game))
        case commands.Pause():
            return game.with_seating(paused=True) if command.paused else history.played_on(game)
        case commands.Undo():
            return history.undone(game, command.step)
        case commands.Redo():
            return history.redone(game)
        case commands.SetCaptain(ship=None):
            return game.with_seating(captain=command.captain, captains={})
        case commands.SetCaptain():
            return game.with_seating(captains=game.seating.captains | {command.ship: command.captain})
        case commands.Configure():
            return _configured(game, command)
        case RuleBoarding():  # the battle waits while the boarding is played at the table
            return game.after(command, "").with_seating(paused=command.outcome == "at_table")
        case PlayOn():
            return game.after(command, "").with_seating(paused=False)
    return reduce(partial(rechecked, game), game.crewed_ships, game.after(command, ""))


def _configured(game: Game, command: commands.Configure) -> Game:
    for side in filter(None, (command.shared_side, *(command.open_sides or ()))):
        seats.require_side(game, side)
    if set(command.open_sides or ()) - {game.seating.shared_side}:  # or the TV would show one side to its opponents
        game = game.with_seating(shared_side="")
    return game.with_seating(**commands.changes_in(command))


def _drafted(game: Game, actor: Actor, command: commands.Drafting) -> Game:
    ship = command.ship
    if isinstance(command, commands.Suggest | commands.Ready):
        if not (mine := game.stations_of(actor.id, ship)):
            raise NotYours(f"You have no station on {ship}.")
    else:
        seats.require_station(game, actor, ship, editing.station_for(game.battle.ships[ship], command))
    if not game.is_drafting(ship):
        raise Forbidden(f"{ship}'s orders are closed for this turn.")
    match command:
        case commands.Ready():
            draft = drafting.draft_of(game, ship)
            others = tuple(station for station in draft.ready if station not in mine)
            return game.with_draft(ship, replace(draft, ready=others + tuple(mine) * command.ready, as_left={}))
        case commands.Suggest():
            if command.station:
                seats.require_station(game, actor, ship, command.station)
            draft = drafting.draft_of(game, ship)
            undecided = [station for station in mine if station not in draft.decided]
            return drafting.filled(game, ship, draft, [command.station] if command.station else undecided or mine)
    return editing.edited(game, command)


def _decided(game: Game, actor: Actor, action: PickSlot | Spend) -> Game:
    """The gamemaster may make either for anyone."""
    ship = game.battle.ships[action.ship]
    if isinstance(action, PickSlot):
        allowed = [ship.crew.in_command]
    else:
        allowed = drafting.stations_playing(ship, action.character)
    if not actor.is_gamemaster and not set(allowed) & set(game.stations_of(actor.id, ship.name)):
        raise NotYours("That is for another station to decide.")
    history.require_running(game)
    return game.after(action, "")
