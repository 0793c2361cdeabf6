"""What an automatic ship wants this turn. Every captain starts here, and they differ only in how well they go about it.

Like the captains, it reads only what the ship's side knows.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.helm import PACE, is_way_clear, step_away, step_towards, where_in_our_slot
from d6bridge.advice.captains.prizes import at_our_mercy, can_spare, is_boarder, is_worth_a_boarding_party
from d6bridge.advice.captains.rough import DIE, average
from d6bridge.advice.captains.stakes import Stakes, stakes_for
from d6bridge.rules.damage.condition import cannot_move, is_crippled, speed_of
from d6bridge.rules.damage.parts import model_of, working_guns
from d6bridge.rules.departments.boarding import BOARDING_RANGE
from d6bridge.rules.departments.hyperspace import astrogation_pool, plot_needed
from d6bridge.rules.departments.parley import (
    BREAKING_POINT,
    fighting_power,
    hail_pools,
    is_beaten,
    is_shaken,
    odds_against,
)
from d6bridge.rules.departments.struggling import struggle_pools
from d6bridge.rules.geometry import Pose, bearing, distance, moved, within
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.adventure import MAX_TURN
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.space.terrain import NEBULA_SIGHT, around, in_sight
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, Station
from d6bridge.rules.units import Ship, Unit, can_target, names

AnyUnit = TypeVar("AnyUnit", bound=Unit)

STATION_GAP = 4
ALONGSIDE = BOARDING_RANGE - 1
SEARCH_STEP = 60  # degrees round a hiding place
LUCKY = 2  # times an average roll
OUTMATCHED = 2  # times its own fighting power

_NAVIGATORS: tuple[Station, ...] = ("sensors", "shields", "engineering", *reversed(GUN_SEATS))


class AllyRequest(Record, frozen=True):
    """What a player captain asks of an automatic ally: to `attack` an enemy, to `keep_station` on a friend, or both."""

    attack: Name | None = None
    keep_station: Name | None = None


class Intent(Struct, frozen=True):
    """What the ship must do. What is left as None is the captain's to choose.

    `waypoint` is where to end this turn. `spared` are the enemies that are wanted whole. `orders` are paid for next
    after the three that a captain must always give. An `evasive` ship cares more to get through than to hit.
    """

    target: str | None = None
    waypoint: Pose | None = None
    spared: frozenset[str] = frozenset()
    orders: tuple[Order, ...] = ()
    evasive: bool = False
    repair: str | None = None


JUST_FIGHT = Intent()


def intent_of(battle: Battle, ship: Ship, request: AllyRequest | None = None, no_mercy: bool = False) -> Intent:
    """The battle may be the true one, or the side's view of it. `no_mercy` is `is_plain_fight`, if it is known."""
    intent = _purpose(battle, ship, request, no_mercy)
    if ship.doom and ship.doom[0] == "generator" and ship.doom[1] <= battle.turn + 1:
        return replace(intent, orders=(Order("engineering", "stop_generator"), *intent.orders))
    return intent


def is_plain_fight(battle: Battle, ship: Ship) -> bool:
    """Whether its side has enemy ships to fight, and sees none that might be beaten and so be spared."""
    enemies = battle.enemy_ships(ship)
    hurt = [enemy for enemy in enemies if _looks_hurt(enemy, ship.side)]
    if not hurt or battle.boardings:
        return bool(enemies) and not hurt
    known, of_each_side = seen_by(battle, ship.side), {enemy.side: enemy.name for enemy in hurt}.values()
    return all(odds_against(known, known.ships[name]) < BREAKING_POINT["steady"][1] for name in of_each_side)


def _looks_hurt(enemy: Ship, side: str) -> bool:
    is_seen = side in enemy.scanned_by or model_of(enemy).in_plain_sight
    return bool(enemy.damage and is_seen) or is_crippled(enemy) or not enemy.sheet.batteries


def _purpose(battle: Battle, ship: Ship, request: AllyRequest | None, no_mercy: bool) -> Intent:
    armed = _is_armed(battle, ship)
    plain = armed and not (battle.objectives or battle.terrain or request or ship.jump_plot or is_shaken(ship))
    if plain and (no_mercy or is_plain_fight(battle, ship)):
        return JUST_FIGHT
    known = seen_by(battle, ship.side)
    ship = known.ships[ship.name]
    beaten = [enemy for enemy in at_our_mercy(known, ship) if not (request and request.attack == enemy.name)]
    if plain and not beaten and known.enemy_ships(ship):
        return JUST_FIGHT
    stakes = stakes_for(known, ship)
    fight = _attack(known, ship, _with_mercy(known, ship, stakes, beaten), request)
    intent = _errand(known, ship, stakes, fight, armed) or _breaking_off(known, ship, stakes, fight, armed)
    intent = intent or _on_station(known, ship, stakes, fight, request)
    if stakes.must_escape:  # so as to be off as soon as its work is done
        return replace(intent, orders=tuple(dict.fromkeys(intent.orders + _plot(ship))))
    return intent


def _with_mercy(known: Battle, ship: Ship, stakes: Stakes, beaten: list[Ship]) -> Stakes:
    """A beaten enemy becomes a prize if it matters to an objective or is the last. Until then it is left alone."""
    wanted = {prize.name for prize in stakes.to_capture + stakes.to_disable}
    beaten = [enemy for enemy in beaten if enemy.name not in wanted and can_spare(ship, enemy)]
    if not beaten:
        return stakes
    marked, are_last = set(names(stakes.marks)), len(beaten) == len(known.enemy_ships(ship))
    return replace(
        stakes,
        to_capture=stakes.to_capture + [enemy for enemy in beaten if are_last or enemy.name in marked],
        disabled=stakes.disabled + names(beaten),
    )


def _on_station(known: Battle, ship: Ship, stakes: Stakes, intent: Intent, request: AllyRequest | None) -> Intent:
    leader = known.ships.get(request.keep_station or "") if request else None
    if leader and any(friend is leader for friend in known.friends(ship)):
        return replace(intent, waypoint=_beside(known, ship, leader))
    return intent if known.enemies(ship) else _search(known, ship, stakes, intent)


def _attack(known: Battle, ship: Ship, stakes: Stakes, request: AllyRequest | None) -> Intent:
    """Whom to fight, and where to go if the guns alone do not say."""
    prizes = [prize for prize in stakes.to_capture + stakes.to_disable if can_spare(ship, prize)]
    spared = frozenset({prize.name for prize in prizes} | set(stakes.disabled) - {mark.name for mark in stakes.marks})
    boarded = {boarding.target for boarding in known.boardings}
    fair_game = [enemy for enemy in known.enemy_ships(ship) if enemy.name not in spared]
    to_board = [prize for prize in stakes.to_capture if prize.name not in boarded and is_boarder(known, ship, prize)]
    still_free = [prize for prize in stakes.to_disable if prize.name not in boarded]
    # Engines get repaired, so those of a prize are kept under fire until the boarders are across.
    still_free += [prize for prize in stakes.to_capture if prize.name not in boarded and prize.sheet.space]

    asked = known.find(request.attack) if request else None
    ward = _nearest(ship, [ward for ward in stakes.wards if ward is not ship])
    target = asked if asked and can_target(ship, asked) else None
    target = target or _nearest(ship, still_free) or _nearest(ship, [m for m in stakes.marks if m.name not in spared])
    if not target and (ward or spared):
        target = _nearest(ward or ship, fair_game) or _nearest(ship, prizes)

    orders = _demand(known, ship, stakes)
    waypoint: Pose | None
    if prize := _nearest(ship, to_board):
        there = where_in_our_slot(known, ship, prize, at_least=True)
        waypoint = step_towards(known, ship, there, ALONGSIDE)
        if within(distance(waypoint, there), BOARDING_RANGE) and is_worth_a_boarding_party(prize):
            orders = (Order(ship.crew.in_command, "board", target=prize.name), *orders)
    else:
        chased = bool(target and (target.name in stakes.runners or any(target is prize for prize in still_free)))
        waypoint = _approach(known, ship, target or known.nearest_enemy(ship), chased)
    return Intent(target.name if target else None, waypoint, spared, orders)


def _approach(known: Battle, ship: Ship, target: Unit | None, chased: bool) -> Pose | None:
    """Guns can choose the course, unless the target is running, out of sight, or behind something."""
    if not target or not speed_of(ship):
        return None
    there = where_in_our_slot(known, ship, target, at_least=chased)
    ranges = [
        weapon.ranges[0] for weapon in ship.sheet.weapon if (weapon.scale or ship.sheet.scale) == ship.sheet.scale
    ]
    close = min(ranges, default=STATION_GAP)
    if not in_sight(known.terrain, ship, there):
        return step_towards(known, ship, there, min(close, NEBULA_SIGHT) / 2)
    if distance(ship, there) > close and (chased or not is_way_clear(known, ship, there)):
        return step_towards(known, ship, there, close / 2)
    return None


def _demand(known: Battle, ship: Ship, stakes: Stakes) -> tuple[Order, ...]:
    """A surrender is the cheapest way to take a ship."""
    listening = (prize for prize in stakes.to_capture + stakes.to_disable if hail_pools(known, ship, prize))
    return tuple(Order(ship.crew.seat_for("comms"), "hail", target=prize.name) for prize in listening)[:1]


def _errand(known: Battle, ship: Ship, stakes: Stakes, fight: Intent, armed: bool) -> Intent | None:
    """Getting this ship to its place, or away."""
    if place := stakes.place:
        zone, radius = Pose(place.x or 0, place.y or 0, 0), place.radius or 0
        turns_left = place.turn and place.turn + 1 - known.turn

        def turns_to_go(each: Ship) -> float:
            return (distance(each, zone) - radius) / max(0.1, PACE * speed_of(each))

        # The quick and well armed stay with the slow, and fight for them.
        slowest = max(stakes.convoy, key=turns_to_go)
        in_time = turns_to_go(ship) + 1 < min(turns_to_go(slowest), turns_left or MAX_TURN)
        if in_time and fighting_power([ship]) > fighting_power([slowest]):
            return None
        waypoint = step_towards(known, ship, zone, radius / 2, turns_left)
        return Intent(fight.target, waypoint, fight.spared, (), not stakes.has_work, _damaged(ship, "engines"))
    needed_here = stakes.must_stay or (stakes.has_work and armed and stakes.last_turn != known.turn)
    return _flight(known, ship, fight, jump=True) if stakes.must_escape and not needed_here else None


def _breaking_off(known: Battle, ship: Ship, stakes: Stakes, fight: Intent, armed: bool) -> Intent | None:
    """A ship runs when it is beaten, has nothing to fight with, or is worth more alive than its guns are."""
    enemies = known.enemies(ship)
    if not enemies or (fight.waypoint and stakes.to_capture and not is_shaken(ship)):
        return None
    # One that has begun to plot its way out does not turn back for a few repairs.
    leaving = ship.jump_plot > 0 and not stakes.must_escape and odds_against(known, ship) >= OUTMATCHED
    beaten = leaving or is_beaten(known, ship)
    if not (beaten or _keeps_clear(known, ship, stakes) or (not armed and ship.resolve != "fanatic")):
        return None if armed or stakes.wanted_whole or stakes.must_live else _ramming(known, ship, fight)
    stays = stakes.must_stay or stakes.place is not None
    can_outrun = all(speed_of(ship) > speed_of(enemy) for enemy in enemies if isinstance(enemy, Ship))
    gets_away = not cannot_move(ship) and (can_outrun or _has_drive(ship))
    if beaten and not gets_away and not stakes.must_live:
        return Intent(orders=(Order(ship.crew.in_command, "surrender"),))
    if not speed_of(ship) or (armed and not (gets_away or stays or stakes.must_live)):
        return None
    return _flight(known, ship, fight, jump=not stays)


def _keeps_clear(known: Battle, ship: Ship, stakes: Stakes) -> bool:
    if not any(ward is ship for ward in stakes.wards) or (ship.resolve == "fanatic" and not stakes.must_live):
        return False
    power = OUTMATCHED * fighting_power([ship])
    if stakes.wanted_whole or (stakes.must_stay and not stakes.has_work):
        return power < fighting_power(known.enemies(ship))
    return any(OUTMATCHED * power < fighting_power([friend]) for friend in known.friends(ship))


def _flight(known: Battle, ship: Ship, fight: Intent, *, jump: bool) -> Intent:
    jump = jump and ship.sheet.hyperdrive_multiplier > 0
    waypoint, orders = step_away(known, ship, jump), _plot(ship) if jump else ()
    ready = ship.jump_plot + LUCKY * average(astrogation_pool(known, ship)) >= plot_needed(ship)
    if jump and ready and not around(known.terrain, "gravity_well", waypoint):
        orders += (Order("captain" if "pilot" in ship.crew.disabled else "pilot", "jump"),)
    if (pools := struggle_pools(known, ship)) and average(pools[0]) + DIE >= average(pools[1]):
        orders += (Order("pilot", "struggle"),)
    repair = _damaged(ship, "hyperdrive") if jump else None
    return Intent(None, waypoint, fight.spared, orders, True, repair or _damaged(ship, "engines"))


def _ramming(known: Battle, ship: Ship, fight: Intent) -> Intent | None:
    """All that is left to a fanatic whose guns are gone."""
    target = _nearest(ship, [enemy for enemy in known.enemy_ships(ship) if enemy.name not in fight.spared])
    if not (target and speed_of(ship) and any(weapon.kind == "gun" for weapon in ship.sheet.weapon)):
        return None
    there = where_in_our_slot(known, ship, target)
    ram = (Order("pilot", "ram", target=target.name),) * within(distance(ship, there), top_speed(ship))
    return Intent(target.name, step_towards(known, ship, there), fight.spared, ram)


def _search(known: Battle, ship: Ship, stakes: Stakes, intent: Intent) -> Intent:
    """With no enemy in sight, a ship sweeps. It stays by its wards, or circles where an enemy could best hide."""
    hides = [circle for circle in known.terrain if circle.kind in ("nebula", "asteroids")]
    waypoint = None
    if ward := _nearest(ship, [ward for ward in stakes.wards if ward is not ship]):
        waypoint = _beside(known, ship, ward)
    elif hides and not stakes.must_stay:
        hide = min(hides, key=lambda circle: round(distance(ship, Pose(circle.x, circle.y, 0)), 3))
        centre = Pose(hide.x, hide.y, 0)
        waypoint = step_towards(known, ship, moved(centre, bearing(centre, ship) + SEARCH_STEP, hide.radius / 2))
    return replace(intent, waypoint=waypoint, orders=(*intent.orders, Order("sensors", "scan")))


def _beside(known: Battle, ship: Ship, leader: Ship) -> Pose:
    """Abeam of a friend, on the side that the ship is on."""
    there = where_in_our_slot(known, ship, leader)
    step = step_towards(known, ship, moved(there, 90 if bearing(there, ship) >= 0 else -90, STATION_GAP))
    return Pose(step.x, step.y, there.heading)


def _plot(ship: Ship) -> tuple[Order, ...]:
    """On a small craft it falls to someone who is not flying, if there is anyone."""
    if not ship.sheet.hyperdrive_multiplier or ship.jump_plot >= plot_needed(ship):
        return ()
    seats = [seat for seat in _NAVIGATORS if seat in ship.crew.stations]
    free = (seat for seat in seats if ship.crew.person(seat) != ship.crew.person("pilot"))
    return (Order(next(free, "pilot"), "plot_jump"),)


def _is_armed(battle: Battle, ship: Ship) -> bool:
    for battery in ship.sheet.batteries.values():
        ammo = battery.weapon.ammo
        spent = ammo is not None and ship.shots_fired.get(battery.name, 0) >= ammo
        if battery.weapon.kind == "gun" and not spent and working_guns(ship, battery):
            return True
    return bool(battle.wing(ship))


def _has_drive(ship: Ship) -> bool:
    return ship.sheet.hyperdrive_multiplier > 0 and "hyperdrive" not in ship.damage


def _damaged(ship: Ship, part: str) -> str | None:
    return part if part in ship.damage else None


def _nearest(to: Unit, units: Sequence[AnyUnit]) -> AnyUnit | None:
    return min(units, key=lambda unit: round(distance(to, unit), 3), default=None)
