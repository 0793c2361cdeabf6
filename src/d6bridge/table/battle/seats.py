"""Taking and leaving stations, and who may sit on which side."""

from collections.abc import Collection

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.knowledge import hidden_from
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.stations import Station, title
from d6bridge.table.battle.flow import awaited_seat
from d6bridge.table.battle.game import Game
from d6bridge.table.commands import Sit, Stand
from d6bridge.table.drafts.drafting import draft_of, filled, opened
from d6bridge.table.drafts.last_turn import when_last_declared
from d6bridge.table.people import Actor, NotYours


def visible_ships(game: Game, actor: Actor) -> list[str]:
    hidden = () if actor.is_gamemaster else hidden_from(game.battle, game.side_of(actor.id))
    return [name for name in game.battle.ships if name not in hidden]


def require_ship(game: Game, actor: Actor, ship: str) -> None:
    """A hidden ship gets the same answer as one that does not exist."""
    if ship not in (visible := visible_ships(game, actor)):
        raise Unreadable(unknown("ship", ship, visible))


def require_station(game: Game, actor: Actor, ship: str, station: Station) -> None:
    if station not in game.stations_of(actor.id, ship):
        raise NotYours(f"{title(station)} on {ship} is not your station.")


def require_side(game: Game, side: str) -> None:
    if side not in game.battle.sides:
        raise Unreadable(unknown("side", side, game.battle.sides))


def shares_side(game: Game, actor: Actor, ship: str) -> bool:
    return actor.is_gamemaster or game.side_of(actor.id) == game.battle.ships[ship].side


def sides_for(game: Game, actor: Actor) -> Collection[str]:
    """Where someone may sit. A player who has once seen a side's secrets stays on it."""
    if actor.is_gamemaster:
        return game.battle.sides
    return [game.seating.sides[actor.id]] if actor.id in game.seating.sides else game.open_sides


def contested_sides(game: Game) -> list[str]:
    """Those on which players are playing against each other. A newcomer could be any of them under another name."""
    seated = (id for ship in game.crewed_ships for id in game.seated(ship).values())
    sides = {game.seating.sides.get(id) for id in seated}
    played = [side for side in game.battle.sides if side in sides]
    return played if len(played) > 1 and game.has_begun else []


def rejoined(game: Game, former: str, player: str) -> Game:
    """Someone who was removed, and joins again from the same browser, has the same side and the same kept seats."""
    sides = game.seating.sides
    if former not in sides:
        return game
    posts = {
        ship: {station: player if id == former else id for station, id in crew.items()}
        for ship, crew in game.seating.posts.items()
    }
    return game.with_seating(sides=sides | {player: sides[former]}, posts=posts)


def sit(game: Game, actor: Actor, command: Sit) -> Game:
    assert actor.id
    ship, side = command.ship, game.battle.ships[command.ship].side
    if side not in sides_for(game, actor):
        raise NotYours(f"{ship} is on another side. Only the gamemaster can move you there.")
    if game.seating.seats_locked and not actor.is_gamemaster:
        raise NotYours("The gamemaster has locked the seats.")
    if not actor.is_gamemaster and actor.id not in game.seating.sides and side in contested_sides(game):
        raise NotYours("The battle has begun, so the gamemaster chooses your side. Ask them, then take a station.")
    seated, may_evict = game.seated(ship), command.station and actor.is_gamemaster
    if not (wanted := [s for s in _named(game, command) if may_evict or seated.get(s, actor.id) == actor.id]):
        raise Forbidden("Someone else has just taken that. Choose another station, or ask the gamemaster to free it.")
    if not actor.is_gamemaster:
        game = game.with_seating(sides=game.seating.sides | {actor.id: side})
    kept = [station for station in game.seating.kept.get(ship, ()) if station not in wanted]
    return released(_reseated(game, ship, game.crew(ship) | dict.fromkeys(wanted, actor.id), kept), actor.id)


def stand(game: Game, actor: Actor, command: Stand) -> Game:
    ship = command.ship
    if command.station and not actor.is_gamemaster:
        require_station(game, actor, ship, command.station)
    mine = game.stations_of(actor.id, ship)
    return _vacated(game, ship, [station for station in _named(game, command) if command.station or station in mine])


def _named(game: Game, command: Sit | Stand) -> list[Station]:
    """The stations that a command is about. On a small craft, all that one character works go together."""
    ship, named = game.battle.ships[command.ship], [command.station] if command.station else command.stations
    for station in named:
        if station not in ship.crew.stations:
            raise Unreadable(unknown(f"station on {ship.name}", station, ship.crew.stations))
    named = [seat for station in named for seat in ship.crew.seats_with(station)]
    return [station for station in ship.crew.stations if station in named or not named]


def unseated(game: Game, player: str) -> Game:
    for ship in game.ships_of(player):
        game = _vacated(game, ship, game.stations_of(player, ship))
    return game


def moved(game: Game, player: str, side: str) -> Game:
    """The player leaves their seats, and may take any on that side."""
    require_side(game, side)
    if game.seating.sides.get(player) == side:
        return game
    game = released(unseated(game, player), player)
    shared = game.seating.shared_side if game.seating.shared_side == side else ""
    return game.with_seating(sides=game.seating.sides | {player: side}, shared_side=shared)


def released(game: Game, player: str | None = None) -> Game:
    """The seats that were kept for a player, or for anyone, go to the program."""
    for ship, kept in game.seating.kept.items():
        crew = game.crew(ship)
        if gone := [station for station in kept if station in crew and player in (None, crew[station])]:
            staying = {station: id for station, id in crew.items() if station not in gone}
            game = _reseated(game, ship, staying, [station for station in kept if station not in gone])
    return game


def _vacated(game: Game, ship: str, leaving: list[Station]) -> Game:
    """Leaving never lets the battle go on: either the seat is kept, or its player must say Ready again."""
    seated, awaited = game.seated(ship), awaited_seat(game)
    leavers = {seated[station] for station in leaving if station in seated}
    remaining = [station for station, id in seated.items() if id in leavers and station not in leaving]
    keep = [s for s in leaving if s in seated and (not remaining or (ship, s) == awaited)]
    crew = {station: id for station, id in game.crew(ship).items() if station not in leaving or station in keep}
    kept = [station for station in (*game.seating.kept.get(ship, ()), *keep) if station in crew]
    return _reseated(game, ship, crew, kept, unready=[*remaining, *keep])


def _reseated(
    game: Game, ship: str, crew: dict[Station, str], kept: list[Station], unready: Collection[Station] = ()
) -> Game:
    """A station that the program was playing starts as a turn opens; a person's keeps its orders."""
    before, seating = game.crew(ship), game.seating
    order = [station for station in game.battle.ships[ship].crew.stations if station in crew]
    still_kept = seating.kept | {ship: tuple(station for station in order if station in kept)}
    game = game.with_seating(
        posts=seating.posts | {ship: {station: crew[station] for station in order}},
        kept={name: stations for name, stations in still_kept.items() if stations},
    )
    if not crew or not game.battle.ships[ship].fighting or game.battle.bridges:
        return game
    draft = draft_of(game, ship)
    ready = tuple(s for s in draft.ready if before.get(s) == crew.get(s) and s not in unready)
    last = when_last_declared(game, ship)
    speed = min(last.ships[ship].plan.speed, top_speed(game.battle.ships[ship])) if last else 0
    taken = [station for station in crew if station not in before]
    return filled(game, ship, opened(game.battle.ships[ship], replace(draft, ready=ready), taken, speed))
