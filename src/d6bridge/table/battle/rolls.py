"""Answering the roll that the battle waits for, and putting a slip right."""

from msgspec.structs import replace

from d6bridge.dice.pool import Wild
from d6bridge.dice.throw import Roll
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Throw
from d6bridge.rules.crews.combined import helper_dice
from d6bridge.rules.pending import Request
from d6bridge.rules.stations import spoken
from d6bridge.rules.steps import answered_roll
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.history import played_on, require_running, rewound
from d6bridge.table.battle.seating import PlayersRoll, Thrown
from d6bridge.table.people import Actor, NotYours
from d6bridge.table.real_dice import checked


def request_for(game: Game, actor: Actor) -> Request | None:
    """The gamemaster may roll for anyone."""
    request = game.battle.pending.request if game.battle.pending else None
    if request and (actor.is_gamemaster or request.station in game.stations_of(actor.id, request.ship)):
        return request
    return None


def thrown(game: Game, actor: Actor, answer: Throw, sure: bool | None) -> Game:
    request = _require_request(game, actor)
    answer = checked(answer, request.pool, wild_for(game, request), sure)
    by_hand = answer.faces is not None or answer.total is not None
    if offer := request.offer:
        if by_hand and not answer.point:
            raise Forbidden("The roll is made. Spend a Character Point on it, or keep the point.")
        if not answer.point:
            return game.after(answer, f"{offer.character} keeps their point")
    who = spoken(request.station) if game.battle.bridges else request.ship
    name = f"{offer.character} spends a point" if offer else f"{who} rolls {request.what}"
    after, turn = game.after(answer, name), game.battle.turn
    if not offer:
        made = PlayersRoll(str(actor.id), after.position, turn, request.kind)
        after = after.with_seating(rolls_made=(*(roll for roll in game.seating.rolls_made if roll.turn == turn), made))
    if not (roll := answered_roll(game.battle, answer)):
        return after
    note = Thrown(after.position, turn, _earned(request, roll), by_hand)
    return after.with_seating(thrown=game.seating.thrown | {str(actor.id): note})


def wild_for(game: Game, request: Request) -> Wild:
    """A Character Point's die is thrown again on a 6, and never cancels."""
    return "explode" if request.offer else game.battle.settings.wild


def _earned(request: Request, roll: Roll) -> str:
    if request.offer:
        roll = replace(roll, total=request.offer.total + roll.total)
    rolled = f"{request.what}: {roll.total}"
    if request.helps:
        dice = helper_dice(roll.total)
        return f"{rolled}, which gives {request.helps} {f'+{dice}D' if dice else 'nothing'}."
    if request.needed is None:
        return f"{rolled}."
    if request.adds_up and not roll.reaches(request.needed):
        return f"{rolled} of {request.needed}, and the next roll adds to it."
    return f"{rolled} against {request.needed}, a {'success' if roll.reaches(request.needed) else 'failure'}."


def rest_rolled(game: Game, actor: Actor) -> Game:
    """The program makes this roll, and the same player's others until the turn ends."""
    request = _require_request(game, actor)
    if request.offer:
        raise Forbidden("First spend the Character Point, or keep it.")
    player = game.crew(request.ship).get(request.station, "")
    game = game.with_seating(rolling_for=game.seating.rolling_for | {player: game.battle.turn})
    return game.after(Throw(), f"the program rolls {request.what}, and the rest")


def can_take_back(game: Game, actor: Actor) -> bool:
    """Only real dice, or it would be a second chance; and only until a person does something else."""
    last = game.seating.thrown.get(actor.id or "")
    return bool(last and last.by_hand and not game.paused and not game.journal.named_after(last.step, 1))


def taken_back(game: Game, actor: Actor) -> Game:
    if not can_take_back(game, actor):
        raise Forbidden(
            "There is no roll of yours to take back. If play has gone on since, ask the gamemaster to undo."
        )
    return played_on(rewound(game, game.seating.thrown[str(actor.id)].step - 1))


def _require_request(game: Game, actor: Actor) -> Request:
    if not (request := request_for(game, actor)):
        raise NotYours("No roll is waiting for you.")
    require_running(game)
    return request
