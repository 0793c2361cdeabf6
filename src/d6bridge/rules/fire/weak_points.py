"""Weak points (8.1): those that a long pounding opens for everyone, and those that a scan finds sooner."""

from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

TURNS_TO_OPEN = 2  # in which a ship can be fired on before any opens
MOST_AHEAD = 2  # that scans can find before they open


def note_fire(battle: Battle, target: Unit) -> None:
    if isinstance(target, Ship) and target.last_fired_on != battle.turn:
        target.turns_under_fire, target.last_fired_on = target.turns_under_fire + 1, battle.turn


def opened(battle: Battle, target: Unit) -> int:
    """This turn's fire counts from the next, so that all of a turn's shots are alike."""
    if (
        not isinstance(target, Ship)
        or target.turns_under_fire <= TURNS_TO_OPEN
        or not battle.settings.has("weak_points")
    ):
        return 0
    return target.turns_under_fire - (target.last_fired_on == battle.turn) - TURNS_TO_OPEN


def scanned(battle: Battle, ship: Ship, target: Unit) -> int:
    """Those that a ship has found and that have yet to open. It needs a lock to use them."""
    known = ship.weak_points.get(target.name, 0)
    return known and min(MOST_AHEAD, max(0, known - opened(battle, target)))


def left_to_find(battle: Battle, ship: Ship, target: Unit) -> int:
    """A ship shows none in the turn of the first lock."""
    is_studied = target.name in ship.weak_points and battle.settings.has("weak_points")
    return is_studied * (MOST_AHEAD - scanned(battle, ship, target))
