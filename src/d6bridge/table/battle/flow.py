"""What the table does by itself, and where it stops to wait for people."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from d6bridge.advice.autoplay import decide
from d6bridge.rules.actions import Advance, Declare, PickSlot, Throw
from d6bridge.rules.stations import GUN_SEATS, Station
from d6bridge.rules.turn import DECISIONS
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.real_rolls import SHOTS_BY_HAND, is_asked_for, wants_every_roll
from d6bridge.table.battle.seating import SlotChoice
from d6bridge.table.drafts.drafting import draft_of, filled, moment, waiting_for
from d6bridge.table.drafts.readiness import rechecked


def next_chore(game: Game) -> Callable[[], Game] | None:
    """The next thing that needs nobody, if there is one."""
    if game.battle.phase == "over":
        return None
    if game.battle.bridges:
        is_unasked = game.battle.pending and not awaited_seat(game) and game.position == game.length
        return partial(_settle, game, None) if is_unasked else None
    if (due := _crewed_ship_due(game)) and _is_outdated(game, due):
        return partial(_refill, game, due)
    if not game.paused and not awaited_seats(game) and not awaits_gamemaster(game):
        return partial(_settle, game, None)
    outdated = (ship for ship in game.crewed_ships if game.is_drafting(ship) and _is_outdated(game, ship))
    return next((partial(_refill, game, ship) for ship in outdated), None)


def proceed(game: Game) -> Game:
    """Settle whatever the battle is waiting for, as the gamemaster's step."""
    battle = game.battle
    if battle.pending:
        request = battle.pending.request
        return _settle(game, "no point is spent" if request.offer else f"the program rolls {request.what}")
    return _settle(game, "the turn begins" if battle.phase == "initiative" else "play goes on")


def without_waiting_rolls(game: Game) -> Game:
    """The program makes the roll that is waiting and any others in its step, as one step of the gamemaster's."""
    if game.battle.pending:
        game = proceed(game)
    while game.battle.pending:
        game = _settle(game, None)
    return game


def awaits_gamemaster(game: Game) -> bool:
    """The gamemaster begins the battle, and each turn that has no players."""
    battle = game.battle
    return battle.phase == "initiative" and not battle.pending and (battle.turn == 1 or not game.crewed_ships)


def lying_in_wait(game: Game) -> list[str]:
    """The hidden ships that will do nothing until the gamemaster says so."""
    ships = game.battle.ships.values()
    return [
        ship.name for ship in ships if ship.fighting and ship.hidden and not (ship.springing or game.crew(ship.name))
    ]


def awaited_seats(game: Game) -> list[tuple[str, Station]]:
    """The players' seats, by ship and station, that the battle cannot go on without."""
    if seat := awaited_seat(game):
        return [seat]
    due = _crewed_ship_due(game)
    return [(due, station) for station in waiting_for(game, due)] if due else []


def awaited_seat(game: Game) -> tuple[str, Station] | None:
    """The player's seat that is asked for a roll, a point or a slot, if one is."""
    battle = game.battle
    if battle.pending:
        request = battle.pending.request
        holder = game.crew(request.ship).get(request.station)
        if request.offer:
            asked = game.seating.preferences_of(holder).ask_points
        else:
            asked = is_asked_for(game, holder or "", request)
        # On a bridge by itself, the gamemaster plays the empty stations.
        return (request.ship, request.station) if (holder or battle.bridges) and asked else None
    if battle.phase == "slots" and slot_choice(game, ship := battle.waiting[0]) == "ask":
        return ship, battle.ships[ship].crew.in_command
    return None


def slot_choice(game: Game, name: str) -> SlotChoice | None:
    """How a ship's slot is picked, if a player is in command of it."""
    ship = game.battle.ships[name]
    holder = game.crew(name).get(ship.crew.in_command)
    if not holder or ship.crew.in_command in ship.crew.disabled:
        return None
    return game.seating.preferences_of(holder).slot or ("ask" if ship.has_station("captain") else "first")


def _crewed_ship_due(game: Game) -> str | None:
    due = game.battle.waiting[0] if game.battle.waiting and not game.battle.pending else None
    return due if due and game.is_due(due) and game.crew(due) else None


def _settle(game: Game, name: str | None) -> Game:
    battle, seating = game.battle, game.seating
    if battle.pending:
        return game.after(Throw(), name)
    if due := _crewed_ship_due(game):
        return game.after(Declare(due, draft_of(game, due).plan), f"{due}'s orders")
    if battle.phase in DECISIONS:
        ship = battle.waiting[0]
        if battle.phase == "slots" and (choice := slot_choice(game, ship)):
            return game.after(PickSlot(ship, battle.open_slots[-1 if choice == "last" else 0]), name)
        return game.after(decide(battle, seating.captain_of(ship), seating.requests.get(ship)), name)
    hands = tuple((ship, station) for ship in seating.posts for station in game.crew(ship))
    gunners = (game.crew(ship)[station] for ship, station in hands if station in ("pilot", "wing", *GUN_SEATS))
    shots = None if any(wants_every_roll(game, player) for player in gunners) else SHOTS_BY_HAND
    step = Advance(
        hands,
        seating.real_dice,
        shots,
        lie_in_wait=True,
        offer_points=True,
        boardings_at_table=seating.boardings_at_table,
    )
    return game.after(step, name)


def _is_outdated(game: Game, ship: str) -> bool:
    return ship not in game.drafts or game.drafts[ship].filled_at != moment(game, ship)


def _refill(game: Game, ship: str) -> Game:
    draft = draft_of(game, ship)
    refilled = replace(filled(game, ship, draft).drafts[ship], as_left=draft.as_left)  # no player changed it
    return rechecked(game, game.with_draft(ship, refilled), ship)
