"""The enemies as a station picks among them, on the plot or from a list."""

from collections.abc import Iterable

from msgspec import Struct

from d6bridge.rules.geometry import distance, lies
from d6bridge.rules.units import Ship, Unit
from d6bridge.table.drafts.edits import Edit
from d6bridge.table.views.stations.console import Console


class Contact(Struct, frozen=True):
    """`command` is what a tap on it sends."""

    name: str
    note: str
    chosen: bool
    command: Edit


def contact(console: Console, name: str, chosen: bool, command: Edit, note: str = "") -> Contact:
    """With its range and arc from where the ship is headed."""
    ship, enemy = console.forecast.ship, console.forecast.battle.unit(name)
    where = f"range {round(distance(ship, enemy))} after the move, {lies(ship, enemy)}"
    return Contact(name, f"{where}, {note}" if note else where, chosen, command)


def ships_first(enemies: Iterable[Unit]) -> list[str]:
    """In an order that stays put, so that nothing moves from under a finger."""
    return [enemy.name for enemy in sorted(enemies, key=lambda enemy: (not isinstance(enemy, Ship), enemy.name))]
