"""A squadron's move, and the volley that it ends with (7.1, 7.3)."""

from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.parts import change_damage
from d6bridge.rules.facts.departments import Docked, Harried
from d6bridge.rules.facts.movement import Moved
from d6bridge.rules.fire.aiming import aim
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.geometry import Placed, Pose, bearing, distance, moved, within
from d6bridge.rules.procedures.hazards import run_hazards
from d6bridge.rules.procedures.status import reveal
from d6bridge.rules.space.paths import SPRINT
from d6bridge.rules.space.terrain import bearing_round, clear_run, in_sight
from d6bridge.rules.squadrons.missions import (
    SCREEN_DISTANCE,
    best_weapons,
    coordinated,
    guarded_ship,
    squadron_target,
    wing_assists,
)
from d6bridge.rules.squadrons.screens import can_be_harried
from d6bridge.rules.state import Battle
from d6bridge.rules.units import POINTS_PER_FIGHTER, Ship, Squadron, Unit, names

UNCOORDINATED_FIGHTERS = 6
HARRYING_DISTANCE = 20


def send_in(context: StepContext, ship: Ship) -> None:
    context.do_next(*fly(context, ship))


def fly_alone(context: StepContext, squadron: Squadron) -> None:
    """A squadron with no ship acts after all the ships have, and goes for the nearest enemy (7.3)."""
    context.do_next(*filter(None, [_fly_one(context, squadron, False)]))


def fly(context: StepContext, ship: Ship) -> list[Volley]:
    """Move a ship's squadrons, and return the volleys that they then have."""
    battle = context.battle
    led, assists = names(coordinated(battle, ship)), wing_assists(battle, ship)
    aimed = []
    for squadron in battle.wing(ship):
        if squadron.docked:
            squadron.x, squadron.y, squadron.heading = ship.pose
            if squadron.mission == "dock" or squadron.name not in led:
                continue
            _dock(context, squadron, False)
        if volley := _fly_one(context, squadron, squadron.name in led):
            volley.assist = assists.take(squadron=squadron.name)
            aimed.append(volley)
    return aimed


def _fly_one(context: StepContext, squadron: Squadron, led: bool) -> Volley | None:
    battle, start, volley, harried = context.battle, squadron.pose, None, None
    if ward := guarded_ship(battle, squadron) if led else None:
        docking = squadron.mission == "dock"
        squadron.x, squadron.y, squadron.heading = approach(battle, squadron, ward, 0 if docking else SCREEN_DISTANCE)
    elif target := squadron_target(battle, squadron, led):
        if led and squadron.mission == "harry" and can_be_harried(battle, target):
            is_near = within(distance(squadron, target), HARRYING_DISTANCE + speed_of(squadron))
            end = approach(battle, squadron, target, SCREEN_DISTANCE, 1 if is_near else SPRINT)
            squadron.x, squadron.y, squadron.heading = end
            harried = battle.ships[target.name] if is_near else None
        else:
            volley = attack_run(battle, squadron, target, led)
            if led and volley:  # one that could not harry has gone over to attack
                squadron.mission = "attack"
    squadron.held = False
    if round(run := distance(start, squadron), 1):
        context.emit(Moved(squadron.name, start, squadron.pose, round(run, 3)), squadron, station="wing")
    if battle.terrain:
        run_hazards(context, squadron, start)
    if ward and squadron.mission == "dock" and squadron.fighting and within(distance(squadron, ward), SCREEN_DISTANCE):
        _dock(context, squadron, True)
    if harried and squadron.fighting and within(distance(squadron, harried), HARRYING_DISTANCE):
        if squadron.hidden:
            reveal(context, squadron)
        harried.harried, harried.last_harried, squadron.mission = True, battle.turn, "attack"
        context.emit(Harried(squadron.name, harried.name), squadron, harried, station="wing")
    if not volley or squadron.has_fired or not squadron.fighting:
        return None
    volley.raid = "intercepted" if volley.guns > squadron.fighters else "inbound"
    return volley


def approach(battle: Battle, squadron: Squadron, goal: Placed, stand_off: float, pace: int = 1) -> Pose:
    """Fighters turn freely, keep out of planets and mines, and fly at their Space until they are close enough."""
    if battle.terrain and not in_sight(battle.terrain, squadron, goal):
        stand_off = 0
    run = 0 if squadron.held else min(pace * speed_of(squadron), max(0, distance(squadron, goal) - stand_off))
    if not battle.terrain:
        return moved(squadron, bearing(squadron, goal), run)
    turn = bearing_round(battle.terrain, ("planet", "mines"), squadron, goal)
    return moved(squadron, turn, clear_run(battle.terrain, squadron, turn, run))


def attack_run(battle: Battle, squadron: Squadron, target: Unit, led: bool) -> Volley | None:
    """Fly a squadron at its target, and return what it can fire from there. If nothing, it sprints instead."""
    weapons = best_weapons(battle, squadron, target)
    stand_off = weapons[0].weapon.ranges[0] if weapons else SCREEN_DISTANCE
    start = squadron.pose
    squadron.x, squadron.y, squadron.heading = approach(battle, squadron, target, stand_off)
    guns = squadron.fighters if led or not squadron.carrier else min(squadron.fighters, UNCOORDINATED_FIGHTERS)
    system = squadron.system if led and target.name == squadron.mark else None
    volley = next(filter(None, (aim(battle, squadron, battery, guns, target, 1, system) for battery in weapons)), None)
    if volley is None:
        squadron.x, squadron.y, squadron.heading = start
        squadron.x, squadron.y, squadron.heading = approach(battle, squadron, target, stand_off, SPRINT)
    return volley


def _dock(context: StepContext, squadron: Squadron, docked: bool) -> None:
    """In the hangar it is out of harm's way, is rearmed, and has the dents knocked out of its surviving fighters."""
    squadron.docked = docked
    if docked:
        squadron.shots_fired = {}
        change_damage(squadron, "hull", squadron.hull_left - squadron.fighters * POINTS_PER_FIGHTER)
    context.emit(Docked(squadron.name, docked), squadron, station="wing")
