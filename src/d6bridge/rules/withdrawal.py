"""Withdrawing from the fight by running from it (4.6)."""

from itertools import chain

from d6bridge.rules.context import StepContext
from d6bridge.rules.geometry import Pose, distance, within
from d6bridge.rules.objectives import must_stay
from d6bridge.rules.procedures.status import change_status
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, can_target

TURNS_TO_WITHDRAW = 3


def withdraw_the_fleeing(context: StepContext) -> None:
    battle = context.battle
    ships = [ship for ship in battle.ships.values() if ship.fighting]
    for ship in ships:
        ship.turns_fleeing = ship.turns_fleeing + 1 if is_fleeing(battle, ship) else 0
    for ship in ships:
        if ship.turns_fleeing >= TURNS_TO_WITHDRAW:
            change_status(context, ship, "withdrawn")


def is_fleeing(battle: Battle, ship: Ship) -> bool:
    """Whether a ship ends this turn beyond every visible enemy's range, having moved away from the nearest."""
    if ship.came_from is None or ship.came_from == (ship.x, ship.y):
        return False
    enemies = []
    for unit in chain(filter(None, [battle.find(ship.plan.target)]), battle.units()):  # the likeliest first
        if can_target(ship, unit):
            if within(distance(ship, unit), unit.sheet.reach):
                return False
            enemies.append(unit)
    if must_stay(battle, ship):
        return False
    if not enemies:  # a ship that has only its escape left to make
        return any(p.objective.goal == "escape" and ship.name in p.ships for p in battle.objectives)
    nearest = min(enemies, key=lambda enemy: distance(ship, enemy))
    return distance(ship, nearest) > distance(Pose(*ship.came_from, 0), nearest)
