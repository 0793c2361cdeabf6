"""What the check of an order can see: the battle, the whole plan, and what the plan has used up so far."""

from collections.abc import Collection

from d6bridge.errors import unknown
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.fire.volley import most_shots
from d6bridge.rules.orders import Plan
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, can_target


class PlanCheck:
    """`powered` is the ship as the transfers that were checked so far would leave it."""

    def __init__(self, battle: Battle, ship: Ship, plan: Plan) -> None:
        self.battle, self.ship, self.plan = battle, ship, plan
        self.budget = command_budget(ship.crew, plan.orders)
        self.powered = ship
        self.guns_taken: dict[str, int] = {}
        self._used: set[object] = set()

    def once(self, key: object, objection: str) -> str | None:
        if key in self._used:
            return objection
        self._used.add(key)
        return None

    def enemy(self, name: str | None, *, ships_only: bool = False) -> str | None:
        unit = self.battle.find(name)
        if unit and can_target(self.ship, unit) and (isinstance(unit, Ship) or not ships_only):
            return None
        enemies = self.battle.enemy_ships(self.ship) if ships_only else self.battle.enemies(self.ship)
        return not_among("enemy ship" if ships_only else "enemy", name, [enemy.name for enemy in enemies])

    def shots(self, weapon: str, shots: int) -> str | None:
        sheet = self.ship.sheet
        limits = [most_shots(sheet, entry, self.battle.settings) for entry in sheet.weapon if entry.name == weapon]
        if not limits:
            return unknown("weapon", weapon, [entry.name for entry in sheet.weapon])
        if shots > max(limits):
            return f"{weapon} can fire at most {max(limits)}, by its size, its rate and the crew's gunnery (rule 5.2)."
        return None

    def take_guns(self, battery: Battery, wanted: int | None) -> str | None:
        taken = self.guns_taken.get(battery.name, 0)
        free = working_guns(self.ship, battery) - taken
        if not 0 < (1 if wanted is None else wanted) <= free:
            return f"{battery.name} has only {free} guns free (rule 5.1). Use fewer, or another battery."
        self.guns_taken[battery.name] = taken + (wanted or free)
        return None


def check_battery(ship: Ship, name: str | None) -> str | None:
    return not_among("battery", name, list(ship.sheet.batteries))


def not_among(what: str, name: str | None, known: Collection[str]) -> str | None:
    if name in known:
        return None
    if not known:
        return f"There is no {what} to choose."
    return f"Name the {what}." if name is None else unknown(what, name, known)
