"""What one person aboard a small craft does on a given course, since every action costs all their others a die."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from d6bridge.advice.captains.craft.dogfight import Dogfight
from d6bridge.advice.captains.craft.harm import PlannedShot
from d6bridge.advice.captains.helm import Course
from d6bridge.advice.captains.rough import DIE, average, rough_chance
from d6bridge.dice.code import Code
from d6bridge.rules.crews.cockpit import Mount
from d6bridge.rules.damage.condition import maneuverability
from d6bridge.rules.departments.repairs import repairable
from d6bridge.rules.departments.sensors import DEPTHS, can_lock, signal_pool
from d6bridge.rules.fire.evasion import can_evade
from d6bridge.rules.fire.volley import shots_ready
from d6bridge.rules.geometry import Pose, arc_towards, distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.craft_actions import is_an_action
from d6bridge.rules.space.paths import FREE_TURN, maneuver_difficulty
from d6bridge.rules.units import Ship, Unit

# Worth is counted in fights won.
CHORE = 0.02  # for angling the shields, a scan or a repair
WEAK_POINT = 0.3  # to guns that can do little without one
DUTY = 0.03  # for a die on a roll that the ship's intent calls for
PUT_OFF = 0.3  # of the impatience, for leaving that roll out
HASTE = 0.5  # for making a maneuver roll on the way to a waypoint
STAYING_ALIVE = 0.15  # the weight of harm taken while attacking a large ship
HOPELESS = 0.001
THRIFT = 0.7  # of a shot's worth, if its round could have been kept for later
ASIDE = 0.2  # the weight of harm done by a craft that is running
CLOSING_IN = 0.05  # that of harm taken by a pilot who has no shot yet
IMPATIENCE = 0.15  # each turn, so that two careful pilots do not dodge for ever
MOST_SHOTS = 4
MOST_CHORES = 2


class Gun(NamedTuple):
    mount: Mount
    foe: Unit
    shot: PlannedShot
    ready: int


class Choice(NamedTuple):
    evasion: str | None
    shots: int
    chores: int


def _chance(code: Code, needed: int) -> float:
    return rough_chance(average(code) - needed, code.dice)


class Hand:
    """One person, with all the seats that they work."""

    def __init__(self, fight: Dogfight, person: str, course: Course, end: Pose, target: Unit | None) -> None:
        ship = fight.ship
        self.fight, self.ship, self.course, self.end, self.target = fight, ship, course, end, target
        self.seats = [seat for seat in ship.crew.seats_of(person) if seat not in ship.crew.disabled]
        self.flies = "pilot" in self.seats
        self.duties = [order for order in fight.intent.orders if order.by in self.seats]
        self._scan = self._possible_scan()
        self._prying = (
            signal_pool(fight.known, ship, "scan") if self._scan and target and fight.needs_weak_point(target) else None
        )
        self.chores = list(self._chores())[:MOST_CHORES]
        self.guns = [] if ship.frozen_until else self._guns([m for m in ship.mounts if m.seat in self.seats])
        self.threats = fight.threats(end) if self.flies and can_evade(ship) else []
        self._runs_the_gauntlet = bool(self.threats) and self._is_closing_on_a_warship()
        self._harm: dict[object, float] = {}
        self._hurry = IMPATIENCE * fight.known.turn
        self._busy = sum(order.rule.actions(order) for order in self.duties)
        self._flying = self.flies and is_an_action(ship, *course)
        self._maneuver = maneuver_difficulty(ship, *course) if self.flies else 0

    def by_the_book(self) -> Choice:
        """Dodge whenever in range, fire once, and do a chore if there is nothing better."""
        return Choice("combat" if self.threats else None, int(bool(self.guns)), int(not (self.guns or self.duties)))

    def best_choice(self) -> Choice:
        may_swerve = self.fight.intent.evasive or self._breaks() or self._runs_the_gauntlet
        evasions = [None, "combat", *["full"] * may_swerve] if self.threats else [None]
        if self.threats and self._outflies():  # which counts for nothing unless they dodge
            evasions.remove(None)
        most = min(MOST_SHOTS, max((gun.ready for gun in self.guns), default=0))
        choices = map(Choice._make, product(evasions, range(most + 1), range(len(self.chores) + 1)))
        return max(
            (choice for choice in choices if choice.evasion != "full" or not (choice.shots or choice.chores)),
            key=self.worth,
        )

    def orders(self, choice: Choice) -> list[Order]:
        duties = [order for order in self.duties if choice.evasion != "full" or not order.rule.actions(order)]
        orders = [*duties, *self.chores[: choice.chores]]
        if choice.evasion:
            orders.append(Order("pilot", "evade", mode=choice.evasion))
        if gun := self._fire(choice)[1]:
            seat, battery = gun.mount.seat, gun.mount.battery
            system = self.fight.system_to_hit(self.ship.sheet.batteries[battery], gun.foe)
            orders.append(Order(seat, "fire", battery=battery, target=gun.foe.name, system=system, shots=choice.shots))
        return orders

    def worth(self, choice: Choice) -> float:
        fight, price = self.fight, self._price(choice)
        piloting = fight.evading - Code(price)
        fails = 1 - _chance(fight.steering - Code(price), self._maneuver) if self._maneuver else 0
        # After a failed maneuver the guns may still bear, unless the turn was a hard one.
        dealt = self._fire(choice)[0] * (1 - (fails if abs(self.course[0]) > 2 * FREE_TURN else fails / 2))
        taken = self._taken(choice.evasion, piloting if choice.evasion else None)
        if fight.intent.evasive:
            worth = ASIDE * dealt - taken
        elif self._runs_the_gauntlet:
            worth = -taken
        elif not self.guns:
            worth = -CLOSING_IN * taken
        else:  # the chance to land the blow that counts, before the enemy does or time runs out
            worth = (1 + self._hurry) * dealt / (dealt + taken + self._hurry)
            if (
                self.target and self.target.sheet.scale == "capital"
            ):  # it takes many runs, and a craft alive to fly them
                worth -= STAYING_ALIVE * taken
        put_off = choice.evasion == "full" and self._busy  # which is harder to bear each turn
        worth += CHORE * choice.chores - (PUT_OFF * self._hurry if put_off else DUTY * price * bool(self._busy))
        if self._prying and choice.chores:
            worth += WEAK_POINT * _chance(self._prying.code - Code(price), DEPTHS["full"].difficulty)
        return round(worth - fails * (HASTE if fight.intent.waypoint else CHORE), 6)

    def _taken(self, evasion: str | None, piloting: Code | None) -> float:
        if (key := (evasion, piloting)) not in self._harm:
            shots = ((t.weight, t.shot._replace(evasion=piloting, full=evasion == "full")) for t in self.threats)
            self._harm[key] = sum([weight * self.fight.judge(shot) for weight, shot in shots])
        return self._harm[key]

    def _price(self, choice: Choice) -> int:
        """The dice off each roll."""
        duties = 0 if choice.evasion == "full" else self._busy
        return max(0, duties + self._flying + bool(choice.evasion) + choice.shots + choice.chores - 1)

    def _fire(self, choice: Choice) -> tuple[float, Gun | None]:
        """The gun that does most with so many shots, and what that is worth."""
        best, chosen, shots = 0.0, None, choice.shots
        for gun in self.guns if shots else ():
            each = self._worth(gun.mount, gun.foe, gun.shot.paying(self._price(choice)))
            dealt = 1 - (1 - each) ** shots if gun.foe.by_bands else each * shots  # it can be destroyed only once
            dealt *= THRIFT if self.ship.sheet.batteries[gun.mount.battery].weapon.has_rounds else 1
            if shots <= gun.ready and dealt > best:
                best, chosen = dealt, gun
        return best, chosen

    def _worth(self, mount: Mount, foe: Unit, shot: PlannedShot) -> float:
        """Hits on the target that do nothing yet will open its weak points."""
        weapon = self.ship.sheet.batteries[mount.battery].weapon
        chips = foe is self.target and weapon.kind == "gun" and not weapon.has_rounds and len(self.fight.foes) == 1
        return max(self.fight.worth(mount, foe, shot), HOPELESS * (chips and shot.attack.dice > 0))

    def _breaks(self) -> bool:
        """Whether the course leaves the target astern, with no turret whose aim a full evasion would spoil."""
        there = self.target and self.fight.places[self.target.name]
        return self.fight.is_fighter and there is not None and arc_towards(self.end, there) == "back"

    def _is_closing_on_a_warship(self) -> bool:
        """Any hit from one could kill, so a pilot only dodges until someone aboard has the shot that they came for."""
        fight, ship, target = self.fight, self.ship, self.target
        if not target or target.sheet.scale != "capital":
            return False
        gap = distance(self.end, fight.places[target.name])
        if not fight.is_fighter:
            return not within(gap, ship.sheet.reach)
        has_torpedoes_to_deliver = any(
            battery.weapon.has_rounds and shots_ready(fight.known, ship, battery)
            for battery in ship.sheet.batteries.values()
            if not within(gap, battery.weapon.ranges[2])
        )
        return all(has_torpedoes_to_deliver and gun.foe is target for gun in self.guns)

    def _outflies(self) -> bool:
        target = self.target
        rival = target.sheet.crew.skill("piloting") + maneuverability(target) if target and target.mounts else None
        return self.flies and rival is not None and average(self.fight.steering) > average(rival) + DIE

    def _guns(self, mounts: list[Mount]) -> list[Gun]:
        """Those that have a shot at the target or, failing that, at the nearest foe that any can hurt."""
        fight, batteries = self.fight, self.ship.sheet.batteries
        for foe in [self.target, *fight.foes] if self.target and mounts else ():
            guns = [
                Gun(mount, foe, shot, shots_ready(fight.known, self.ship, batteries[mount.battery]))
                for mount in mounts
                if (shot := fight.shot(mount, foe, self.end)) and self._worth(mount, foe, shot) >= HOPELESS
            ]
            if guns:
                return guns
        return []

    def _possible_scan(self) -> Order | None:
        target = self.target
        able = "sensors" in self.seats and isinstance(target, Ship) and can_lock(self.fight.known, self.end, target)
        return Order("sensors", "scan", target=target.name) if target and able else None

    def _chores(self) -> Iterator[Order]:
        """Most wanted first. A pilot finds time to scan only when `_prying` for a weak point, with that pool."""
        fight, ship = self.fight, self.ship
        if self._scan and self._prying:
            yield self._scan
        has_shields = not ship.frozen_until and ship.damage.get("shields", 0) < ship.sheet.shield_points
        if "shields" in self.seats and has_shields and fight.foes:
            arcs = (arc_towards(self.end, fight.places[fight.foes[0].name]),)
            if arcs != ship.braced:
                yield Order("shields", "brace", arcs=arcs)
        if "engineering" in self.seats and repairable(ship):
            yield Order("engineering", "repair", part=fight.intent.repair)
        if self._scan and not (self._prying or self.flies):
            yield self._scan
