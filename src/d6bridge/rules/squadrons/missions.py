"""Which squadrons follow their missions (7.2), and what each then goes for or guards (7.1)."""

from d6bridge.rules.fire.aiming import main_target
from d6bridge.rules.fire.firepower import firepower
from d6bridge.rules.fire.volley import shots_ready
from d6bridge.rules.geometry import distance
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Mission, Ship, Squadron, Unit, can_target

SCREEN_DISTANCE = 2
AT_THE_ENEMY: tuple[Mission, ...] = ("attack", "harry")


def coordinated(battle: Battle, ship: Ship) -> list[Squadron]:
    """The squadrons that the wing commander has the dice to lead, and can reach through any jamming (7.2)."""
    budget = ship.budget
    if "wing" not in budget.commanded or ship.jammed:
        return []
    return battle.wing(ship)[: squadrons_led(ship, budget.dice["wing"])]


def squadrons_led(ship: Ship, wing_dice: int) -> int:
    return sum(command.dice for command in ship.group_commanders[:wing_dice]) if ship.group_commanders else wing_dice


def squadron_target(battle: Battle, squadron: Squadron, led: bool) -> Unit | None:
    if led and (ship := battle.command_ship(squadron)):
        mark = battle.find(squadron.mark)
        return mark if mark and can_target(squadron, mark) else main_target(battle, ship)
    spared = _wanted_whole(battle, squadron.side) if squadron.carrier else ()
    enemies = (enemy for enemy in battle.enemies(squadron) if enemy.name not in spared)
    return min(enemies, key=lambda enemy: distance(squadron, enemy), default=None)


def _wanted_whole(battle: Battle, side: str) -> set[str]:
    """Pilots who have lost their orders still remember the briefing."""
    return {
        name
        for progress in battle.objectives
        if progress.objective.side == side and progress.objective.goal in ("capture", "disable")
        for name in progress.ships
    }


def guarded_ship(battle: Battle, squadron: Squadron) -> Ship | None:
    """The ship that a squadron is told to keep close to. If the one that it escorts has gone, it screens its own."""
    escorted = battle.ships.get(squadron.mark or "") if squadron.mission == "escort" else None
    if escorted and escorted.fighting and escorted.side == squadron.side:
        return escorted
    return None if squadron.mission in AT_THE_ENEMY else battle.command_ship(squadron)


def best_weapons(battle: Battle, squadron: Squadron, target: Unit | None = None) -> list[Battery]:
    """A pilot fires one weapon a turn; these are the loaded ones, hardest-hitting first.

    One who has guns keeps missiles for larger prey than a `target` of their own size.
    """
    loaded = [battery for battery in squadron.sheet.batteries.values() if shots_ready(battle, squadron, battery)]
    if target and target.sheet.scale != "capital":
        loaded = [battery for battery in loaded if not battery.weapon.has_rounds] or loaded
    return sorted(loaded, key=lambda battery: (firepower(squadron, battery), battery.damage), reverse=True)


def wing_assists(battle: Battle, ship: Ship) -> Assists:
    """A wing fires in several slots, its own and those of raiders, and a pip must not serve in each."""
    assists = Assists(ship, "to_hit")
    return assists.named_only() if any(battle.squadrons[name].has_fired for name in ship.squadrons) else assists
