"""Who plays whom, for naming the players on the screens that everyone sees."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.stations import Station
from d6bridge.table.battle.game import Game
from d6bridge.table.views.viewpoint import Viewpoint


class Sitter(NamedTuple):
    """A player at a station. They may play nobody with a name."""

    name: str
    station: Station
    character: str | None = None
    picture: Picture | None = None


Sitters = Mapping[tuple[str, Station | None], Sitter]


def sitters(
    game: Game, names: Mapping[str, str], ships: Collection[str], viewpoint: Viewpoint, portraits: Mapping[str, Picture]
) -> Sitters:
    """By ship and station. A ship's squadrons are under its players too. `names` has the players' names, by id.

    Who is aboard a ship is known only to its own side.
    """
    seated: dict[tuple[str, Station | None], Sitter] = {}
    for ship in (game.battle.ships[name] for name in game.seating.posts if name in ships):
        crew = game.seated(ship.name)
        officers = ship.officers if viewpoint.everything or ship.side == viewpoint.side else {}
        usually = {id: officers[station] for station, id in reversed(crew.items()) if station in officers}
        for station, id in crew.items():
            if id in names:
                character = officers.get(station) or usually.get(id)
                sitter = Sitter(names[id], station, character, portraits.get(character or ""))
                seated |= {(unit, station): sitter for unit in (ship.name, *ship.squadrons)}
    return seated


def players_in(sitters: Sitters) -> dict[tuple[str, Station | None], str]:
    return {post: sitter.name for post, sitter in sitters.items()}
