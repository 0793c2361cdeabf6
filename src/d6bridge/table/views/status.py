"""Where the battle stands for one person: who is awaited, and what they themselves are asked for."""

from msgspec import Struct

from d6bridge.advice.odds.bought_dice import chance_to_turn
from d6bridge.dice.odds import pool_chance
from d6bridge.dice.pool import Pool
from d6bridge.rules.crews.combined import HELPER_STEP
from d6bridge.rules.pending import PointOffer
from d6bridge.rules.stations import Station, spoken
from d6bridge.table.battle.flow import awaited_seat, awaited_seats, awaits_gamemaster
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.real_rolls import is_last_asked
from d6bridge.table.battle.rolls import can_take_back, request_for, wild_for
from d6bridge.table.battle.seats import contested_sides, shares_side
from d6bridge.table.drafts.drafting import waiting_for
from d6bridge.table.drafts.readiness import idle_teams
from d6bridge.table.people import Actor
from d6bridge.table.table import Table


class SlotsView(Struct, frozen=True):
    ship: str
    open: list[int]
    count: int


class RequestView(Struct, frozen=True):
    """`because` is what `needed` is made of, and `helps` the leader if this is a helper's roll.

    With an `offer` the roll is made and has fallen short. `chance` is then that of one Character Point turning it, and
    `chance_with_all` that of as many as may be spent. After one that `is_last`, the program makes the turn's others.
    """

    ship: str
    station: Station
    what: str
    detail: str
    helps: str
    pool: Pool
    needed: int | None
    because: tuple[tuple[str, int], ...]
    offer: PointOffer | None
    chance: float | None
    chance_with_all: float | None
    adds_up: bool
    is_last: bool


class LastRoll(Struct, frozen=True):
    text: str
    can_take_back: bool


class Readiness(Struct, frozen=True, omit_defaults=True):
    ship: str
    ready: bool
    warnings: list[str] = []


class Status(Struct, frozen=True):
    """`slots` and `roll` are there when this person is asked for them; `drafting` is their ships with open orders.

    `newcomers` are the players whom the gamemaster has yet to put on a side.
    """

    battle: str
    turn: int
    phase: str
    text: str
    winner: str | None
    paused: bool
    waiting_for: list[str]
    real_dice: bool
    slots: SlotsView | None
    roll: RequestView | None
    last_roll: LastRoll | None
    drafting: list[Readiness]
    newcomers: list[str]


def status_of(table: Table, game: Game, actor: Actor) -> Status:
    battle = game.battle
    # That a ship is declaring again would tell its enemies of the deception.
    in_secret = battle.phase == "redeclare" and not shares_side(game, actor, battle.waiting[0])
    awaited = _awaited_names(table, game, actor)
    drafting = [_readiness(game, actor, ship) for ship in game.ships_of(actor.id) if game.is_drafting(ship)]
    is_early = awaited and not game.paused and drafting and not any(d.ready or game.is_due(d.ship) for d in drafting)
    return Status(
        battle=battle.name,
        turn=battle.turn,
        phase="tactical" if in_secret else battle.phase,
        text=_text(game, awaited) + " Your ship comes later, but you can choose now." * bool(is_early),
        winner=battle.winner,
        paused=game.paused,
        waiting_for=awaited,
        real_dice=game.seating.real_dice,
        slots=None if game.paused else _slots(game, actor),
        roll=None if game.paused else _roll(game, actor),
        last_roll=_last_roll(game, actor),
        drafting=drafting,
        newcomers=_newcomers(table, game) if actor.is_gamemaster else [],
    )


def _newcomers(table: Table, game: Game) -> list[str]:
    players = table.lobby.players.items() if contested_sides(game) else ()
    return [name for id, name in players if id not in game.seating.sides]


def awaited_players(game: Game, actor: Actor) -> list[str]:
    """The ids of those whom the battle waits for, as far as this person may know."""
    holders = (game.crew(ship).get(station) for ship, station in _awaited_seats(game, actor))
    return list(dict.fromkeys(filter(None, holders)))


def _awaited_seats(game: Game, actor: Actor) -> list[tuple[str, Station]]:
    battle = game.battle
    in_the_open = battle.phase in ("slots", "declare") and not battle.pending
    return [
        (ship, station)
        for ship, station in awaited_seats(game)
        if shares_side(game, actor, ship) or (in_the_open and not battle.ships[ship].hidden)
    ]


def _awaited_names(table: Table, game: Game, actor: Actor) -> list[str]:
    holders = {station: game.seated(ship).get(station) for ship, station in _awaited_seats(game, actor)}
    names = list(dict.fromkeys(table.name_of(holder) for holder in holders.values() if holder))
    empty = [spoken(station) for station, holder in holders.items() if not holder]
    return [*names, f"someone to take {' and '.join(empty)}"] if empty else names


def _text(game: Game, awaited: list[str]) -> str:
    battle, names = game.battle, ", ".join(awaited)
    if battle.phase == "over":
        return f"The battle is over: {battle.winner} wins." if battle.winner else "The battle ended in a draw."
    if game.paused:
        at_table = any(boarding.at_table for boarding in battle.boardings)
        return "Paused while the boarding is played at the table." if at_table else "Paused by the gamemaster."
    if battle.pending and battle.pending.request.offer and names:
        return f"Waiting for {names}, who may spend a Character Point."
    if battle.pending:
        return f"Waiting for {names} to roll." if names else "Waiting for a roll."
    if names and battle.phase == "slots":
        return f"Waiting for {names} to pick when {battle.waiting[0]} acts."
    if names:
        again = " The enemy is deceived: you may change them." * (battle.phase == "redeclare")
        return f"{battle.waiting[0]}'s orders are due. Waiting for {names}.{again}"
    if not awaits_gamemaster(game):
        return "The turn is being played."
    if battle.turn == 1:
        return "Take your stations. The gamemaster will begin."
    return "Waiting for the gamemaster to play the next turn."


def _slots(game: Game, actor: Actor) -> SlotsView | None:
    battle = game.battle
    seat = awaited_seat(game) if battle.phase == "slots" and not battle.pending else None
    if not seat or seat[1] not in game.stations_of(actor.id, seat[0]):
        return None
    taken = sum(bool(name) and not battle.ships[name].hidden for name in battle.order)
    return SlotsView(seat[0], battle.open_slots, len(battle.open_slots) + taken)


def _roll(game: Game, actor: Actor) -> RequestView | None:
    if not (asked := request_for(game, actor)) or not awaited_seats(game):
        return None
    needed = HELPER_STEP if asked.helps else asked.needed
    so_far = asked.offer.total if asked.offer else 0
    chance = None if needed is None else pool_chance(asked.pool, wild_for(game, asked), needed - so_far)
    return RequestView(
        asked.ship,
        asked.station,
        asked.what,
        asked.detail,
        asked.helps,
        asked.pool,
        asked.needed,
        asked.because,
        asked.offer,
        chance,
        chance_to_turn(needed - so_far, asked.offer.left) if asked.offer and needed else None,
        asked.adds_up,
        is_last_asked(game, actor.id),
    )


def _last_roll(game: Game, actor: Actor) -> LastRoll | None:
    """For the rest of its turn, and for as long as it can be taken back."""
    last = game.seating.thrown.get(actor.id or "")
    if last and ((fixable := can_take_back(game, actor)) or last.turn == game.battle.turn):
        return LastRoll(last.text, fixable)
    return None


def _readiness(game: Game, actor: Actor, ship: str) -> Readiness:
    mine = game.stations_of(actor.id, ship)
    warnings = idle_teams(game, ship) if {"gunnery", "pilot"} & set(mine) else []
    draft = game.drafts.get(ship)
    if draft and draft.turn == game.battle.turn and any(order.do == "surrender" for order in draft.plan.orders):
        warnings.append(f"As the orders stand, {ship} will surrender.")
    return Readiness(ship, not set(mine) & set(waiting_for(game, ship)), warnings)
