"""Taking and leaving stations."""

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.knowledge import hidden_from
from d6bridge.rules.stations import STATIONS, Station, title
from d6bridge.table.commands import Sit, Stand
from d6bridge.table.drafting import draft_of, filled
from d6bridge.table.game import Game
from d6bridge.table.people import Actor, NotYours


def visible_ships(game: Game, actor: Actor) -> list[str]:
    hidden = () if actor.is_gamemaster else hidden_from(game.battle, game.side_of(actor.id))
    return [name for name in game.battle.ships if name not in hidden]


def require_ship(game: Game, actor: Actor, ship: str) -> None:
    """A hidden ship gets the same answer as one that does not exist."""
    if ship not in (visible := visible_ships(game, actor)):
        raise Unreadable(unknown("ship", ship, visible))


def require_station(game: Game, actor: Actor, ship: str, station: Station) -> None:
    if game.crew(ship).get(station) != actor.id:
        raise NotYours(f"{title(station)} on {ship} is not your station.")


def sit(game: Game, actor: Actor, command: Sit) -> Game:
    assert actor.id
    ship, crew = command.ship, game.crew(command.ship)
    within_reach = [s for s in STATIONS if actor.is_gamemaster or crew.get(s, actor.id) == actor.id]
    wanted = [command.station] if command.station else within_reach
    if not actor.is_gamemaster:
        if game.seating.seats_locked:
            raise NotYours("The gamemaster has locked the seats.")
        if game.ships_of(actor.id) and game.side_of(actor.id) != game.battle.ships[ship].side:
            raise Forbidden("You have a station on another side. Leave that one first.")
        if not wanted or wanted[0] not in within_reach:
            raise Forbidden(
                "Someone else has just taken that. Choose another station, or ask the gamemaster to free it."
            )
    return _reseated(game, ship, crew | dict.fromkeys(wanted, actor.id))


def stand(game: Game, actor: Actor, command: Stand) -> Game:
    ship = command.ship
    if command.station and not actor.is_gamemaster:
        require_station(game, actor, ship, command.station)
    leaving = [command.station] if command.station else game.stations_of(actor.id, ship)
    return _reseated(game, ship, {station: id for station, id in game.crew(ship).items() if station not in leaving})


def unseated(game: Game, player: str) -> Game:
    for ship in game.ships_of(player):
        game = _reseated(game, ship, {station: id for station, id in game.crew(ship).items() if id != player})
    return game


def _reseated(game: Game, ship: str, crew: dict[Station, str]) -> Game:
    """A new player starts from the advisor's orders for their station."""
    before = game.crew(ship)
    posts = game.seating.posts | {ship: {station: crew[station] for station in STATIONS if station in crew}}
    game = replace(game, seating=replace(game.seating, posts=posts))
    if not crew or not game.battle.ships[ship].fighting:
        return game
    draft = draft_of(game, ship)
    ready = tuple(station for station in draft.ready if before.get(station) == crew.get(station))
    return filled(
        game, ship, replace(draft, ready=ready), rethink=[station for station in crew if station not in before]
    )
