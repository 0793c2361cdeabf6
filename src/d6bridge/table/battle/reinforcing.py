"""The gamemaster's new ship in mid-battle, from a few words about it."""

from random import Random
from statistics import fmean

from d6bridge.errors import Forbidden
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.actions import AddUnit
from d6bridge.rules.geometry import Pose, bearing, distance, moved
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.state import Battle
from d6bridge.table.battle.game import Game
from d6bridge.table.commands import Reinforce
from d6bridge.table.preparation.lineup import unit_name

_BEHIND = 10  # the furthest of its side
_HULLS = range(100, 1000)
_NEW_SIDE = Pose(0, 30, 0)


def reinforced(game: Game, command: Reinforce, catalog: Catalog) -> Game:
    if command.fighters and command.hidden:
        raise Forbidden("A squadron hides only with its ship. Add it in the open.")
    own = (sheet for sheet in game.journal.scenario.sheets if sheet.name.casefold() == command.sheet.casefold())
    sheet = next(own, None) or catalog.find(Sheet, command.sheet)
    name = command.name or _name(game, sheet, command)
    x, y, heading = _place(game.battle, command.side)
    if command.fighters:
        flight = LoneSquadronEntry(name, sheet.name, command.side, command.fighters, x, y, heading)
        return game.after(AddUnit(squadron=flight, sheets=(sheet,)), f"{name} joins")
    ship = ShipEntry(name, sheet.name, command.side, x, y, heading, command.hidden)
    return game.after(AddUnit(ship, sheets=(sheet,)), f"{name} joins")


def _name(game: Game, sheet: Sheet, command: Reinforce) -> str:
    """Ships in sight are numbered among themselves, or a gap would betray one that is not. That has a hull number."""
    units = list(game.battle.units())
    taken = {unit.name.casefold() for unit in units}
    seen = (unit.name for unit in units if not unit.hidden and unit.status != "absent")
    name = unit_name(sheet, seen, squadron=bool(command.fighters))
    if not command.hidden and name.casefold() not in taken:
        return name
    plain, numbers = (
        unit_name(sheet, (), squadron=bool(command.fighters)),
        Random(game.position).sample(_HULLS, len(_HULLS)),
    )
    return next(name for number in numbers if (name := f"{plain} {number}").casefold() not in taken)


def _place(battle: Battle, side: str) -> Pose:
    """Facing the enemy."""
    units = [unit for unit in battle.units() if unit.status != "absent"]
    friends = [unit.pose for unit in units if unit.side.casefold() == side.casefold()]
    enemies = [unit.pose for unit in units if unit.side.casefold() != side.casefold()] or friends
    middle = Pose(fmean(enemy.x for enemy in enemies), fmean(enemy.y for enemy in enemies), 0)
    start = Pose(middle.x + _NEW_SIDE.x, middle.y + _NEW_SIDE.y, 0)
    furthest = max(friends, key=lambda friend: distance(friend, middle), default=start)
    x, y, away = moved(middle, bearing(middle, furthest), distance(middle, furthest) + _BEHIND)
    return Pose(round(x), round(y), round(away + 180) % 360)
