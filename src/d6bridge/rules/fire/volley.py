"""One volley (section 5): which pools it rolls, and against what."""

from bisect import bisect_right
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.dice.pool import DIFFICULT, EASY, MODERATE, Pool, Term
from d6bridge.rules.crews.combined import MAX_COMBINED_FIRE, Total
from d6bridge.rules.damage.blow import resistance
from d6bridge.rules.damage.condition import cannot_move, extra_power, ionized, speed_of
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.fire import weak_points
from d6bridge.rules.fire.guns import guns_bonus
from d6bridge.rules.geometry import Placed, distance, within
from d6bridge.rules.orders import Team
from d6bridge.rules.pools.modifiers import AimedAt, modifiers_on
from d6bridge.rules.pools.skills import crew_pool
from d6bridge.rules.setup.settings import USUAL, Settings
from d6bridge.rules.setup.sheets import SCALE_DICE, Arc, Battery, Sheet, Weapon, once_a_sheet
from d6bridge.rules.space.terrain import cover, in_sight
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, System
from d6bridge.rules.units import Ship, Unit

RANGE_DIFFICULTY = {"short": EASY, "medium": MODERATE, "long": DIFFICULT}
AIM_PENALTY: dict[System, int] = {
    "engines": 2,
    "thrusters": 3,
    "weapons": 3,
    "sensors": 4,
    "comms": 4,
    "bridge": 4,
    "hyperdrive": 3,
}
READING = Code(2)  # on every attack against a ship whose orders are deciphered
LOCK = ONE_DIE  # on every attack against the ship
MISSILE_SPEEDS, MISSILE_STEP = (3, 4, 5, 6), 5  # each that the target reaches adds a step
OVERSIZED = Code(3)  # a volley so far above its own ship's hull code fires once a turn


class Volley(Struct):
    """`arc` is the target's, `dodge` the scale dice that a smaller target adds to the number needed, and `assist`
    the pips on the first shot. With a `team`, its leader's roll replaces the gunnery in `attack`.

    `rounds`, if set, is the ammunition that the battery uses this turn, when its guns fire more than one volley.
    Real dice are asked for on the first `by_hand` shots, or on all. A squadron's `raid` has a screen to get past.
    """

    attacker: Unit
    battery: Battery
    guns: int
    target: Unit
    arc: Arc
    difficulty: int
    shots: int
    attack: Pool
    damage: Pool
    dodge: int
    system: System | None = None
    assist: int = 0
    team: Team | None = None
    partner: tuple[Ship, Battery] | None = None
    rounds: int = 0
    seat: Station = "gunnery"
    backers: tuple[str, ...] = ()  # the named officers who assist its first shot
    by_hand: int | None = None
    raid: Literal["", "inbound", "intercepted"] = ""
    fired: int | None = None  # None until the guns open fire
    for_speed: int = 0  # what a missile needs more, against a fast target


def range_difficulty(weapon: Weapon, gap: float) -> int | None:
    """The number that the range alone calls for, or None for no shot."""
    short, medium, long = weapon.ranges
    if not within(gap, long):
        return None
    return RANGE_DIFFICULTY["short" if within(gap, short) else "medium" if within(gap, medium) else "long"]


def shot_difficulty(battle: Battle, weapon: Weapon, at: Placed, target: Placed) -> int | None:
    """The number that range and terrain call for, or None for no shot."""
    number = range_difficulty(weapon, distance(at, target))
    if number is None or not battle.terrain:
        return number
    return number + cover(battle.terrain, target) if in_sight(battle.terrain, at, target) else None


def most_shots(sheet: Sheet, weapon: Weapon, settings: Settings = USUAL) -> int:
    """The most shots that may be ordered from a weapon (5.2)."""
    if weapon in _oversized(sheet) and settings.has("oversized_guns"):
        return 1
    dice = sheet.gunnery_dice
    return min(dice, weapon.rate or dice, weapon.ammo or dice) if weapon.rate or weapon.ammo else dice


@once_a_sheet
def _oversized(sheet: Sheet) -> list[Weapon]:
    return [weapon for weapon in sheet.weapon if _is_oversized(sheet, weapon)]


def _is_oversized(sheet: Sheet, weapon: Weapon) -> bool:
    """Whether a capital ship's weapon is more than its hull can stand twice a turn. A stated rate overrules this."""
    if weapon.rate or not (weapon.damage and sheet.hull and sheet.scale == (weapon.scale or sheet.scale) == "capital"):
        return False
    volley = weapon.damage.in_pips + guns_bonus(max(weapon.arcs.values())).in_pips
    return volley >= sheet.hull.in_pips + OVERSIZED.in_pips


def shots_penalty(shots: int) -> Code:
    return Code(1 - shots)


def shots_ready(battle: Battle, unit: Unit, battery: Battery) -> int:
    """The most shots that a battery can fire now, given its ammunition and reloading."""
    weapon = battery.weapon
    if weapon.reload > 1 and 0 < battle.turn - unit.last_fired.get(battery.name, battle.turn) < weapon.reload:
        return 0
    shots = most_shots(unit.sheet, weapon, battle.settings) if working_guns(unit, battery) else 0
    return min(shots, weapon.ammo - unit.shots_fired.get(battery.name, 0)) if weapon.ammo else shots


@lru_cache(maxsize=256)
def shots_term(shots: int) -> tuple[Term]:
    return ((f"{shots} shots", shots_penalty(shots)),)


def guns_counted(guns: int, target: Unit) -> int:
    """No more combine on one small craft than people can on one target (5.1)."""
    return min(guns, MAX_COMBINED_FIRE) if target.cockpit else guns


def missile_penalty(weapon: Weapon, target: Unit) -> int:
    """What a missile needs more, by the target's last move. A squadron always flies at its Space (5.9)."""
    if not weapon.is_missile or cannot_move(target):
        return 0
    speed = target.speed if isinstance(target, Ship) else speed_of(target)
    return MISSILE_STEP * bisect_right(MISSILE_SPEEDS, round(speed, 3))


def build_volley(
    battle: Battle,
    attacker: Unit,
    battery: Battery,
    guns: int,
    target: Unit,
    arc: Arc,
    difficulty: int,
    shots: int,
    system: System | None = None,
    team: Team | None = None,
    seat: Station = "gunnery",
) -> Volley:
    """Work out the pools of a volley that is known to bear and to be in range."""
    on_attack, on_damage = model_of(target).guns_terms(guns_counted(guns, target))
    seat = seat if isinstance(attacker, Ship) else "wing"
    for_range = difficulty - cover(battle.terrain, target) if battle.terrain else difficulty
    aim = AimedAt(target, "short" if for_range <= EASY else "medium" if for_range <= MODERATE else "long")
    smaller_by = SCALE_DICE[target.sheet.scale] - SCALE_DICE[battery.scale]

    fire_control: Term = ("fire control", ionized(attacker, battery.weapon.fire_control))
    if attacker.routes and extra_power(attacker, "sensors") < 0:
        fire_control = ("fire control (sensors underpowered)", NO_DICE)
    crew = crew_pool(battle, attacker, seat, "to_hit", fire_control, aim=aim, battery=battery)
    aiming = (() if team else on_attack) + crew.modifiers
    command_ship = battle.command_ship(attacker)
    locked = command_ship is attacker and isinstance(attacker, Ship) and target.name in attacker.locks
    if locked and not system:
        aiming += (("lock", LOCK),)
    if isinstance(attacker, Ship) and (target.name, battle.turn) in attacker.deciphered:
        aiming += (("deciphered orders", READING),)
    if shots > 1 and not attacker.cockpit:  # on a small craft they are among the gunner's actions
        aiming += shots_term(shots)
    if smaller_by > 0:
        aiming += (("scale", Code(smaller_by)),)
    if system:
        aiming += ((f"aimed at {system}", Code(-AIM_PENALTY[system])),)
        if not (command_ship and target.name in command_ship.locks):
            aiming += (("no lock", Code(-1)),)
    attack = Pool.of(crew.ratings, aiming)

    force = on_damage
    if attacker.routes:
        force += (("power", Code(extra_power(attacker, battery.name))),)
    weakness = weak_points.opened(battle, target)
    if command_ship and target.name in command_ship.locks:
        weakness += weak_points.scanned(battle, command_ship, target)
    if weakness:
        force += (("weak point", Code(weakness)),)
    if smaller_by < 0:
        force += (("scale", Code(-smaller_by)),)
    damage = Pool.of(
        (("damage", ionized(attacker, battery.damage)),), force + modifiers_on(battle, attacker, "damage", seat, aim)
    )
    dodge = max(0, -smaller_by)
    volley = Volley(attacker, battery, guns, target, arc, difficulty, shots, attack, damage, dodge, system, 0, team)
    volley.seat, volley.for_speed = seat, missile_penalty(battery.weapon, target)
    return volley


def blow_of(volley: Volley) -> Blow:
    battery = volley.battery
    return Blow(volley.target, volley.arc, battery.weapon.kind, battery.scale, volley.system, volley.attacker)


def resist_pool(battle: Battle, volley: Volley, stripped: int = 0) -> Pool:
    return resistance(battle, blow_of(volley), stripped)


def can_be_aimed_at(target: Unit, system: System | None) -> bool:
    """Only a ship with a bridge is large enough for a shot to pick one system of."""
    has_it = system != "hyperdrive" or target.sheet.hyperdrive_multiplier > 0
    return model_of(target).has_systems and has_it


def dodge_pool(volley: Volley) -> Pool:
    return Pool.of((("scale", Code(volley.dodge)),))


def number_needed(difficulty: int, evasion: Total, full: bool) -> Total:
    """A full evasion adds to the number for the range; a combat evasion counts where it is higher (5.3)."""
    return difficulty + (evasion if full else (evasion - difficulty) * (evasion > difficulty))
