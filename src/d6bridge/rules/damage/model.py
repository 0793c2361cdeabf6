"""What every damage model has: what a margin does, what a part can take, and how it reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal, Protocol

from msgspec import Struct

from d6bridge.dice.code import NO_DICE, PIPS_PER_DIE, Code
from d6bridge.dice.pool import Term
from d6bridge.rules.crews.combined import Total
from d6bridge.rules.damage.part_names import SHIELD, system_of
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.facts.fire import Beam
from d6bridge.rules.fire.guns import bonus_on_both, power_of
from d6bridge.rules.setup.sheets import Arc, Battery, Scale, WeaponKind
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import System
from d6bridge.rules.units import Ship, Unit

ION_TO_STALL = 5  # points, in this turn and the last
MAX_ION_PENALTY = 3
CONTROLS_DEAD = 1_000_000  # frozen until a turn that never comes
HITS_TO_SILENCE = 10  # of a battery, the sensors or the comms

Draw = Callable[[int], int]  # a number below the one given, from the battle's dice


class Blow(Struct, frozen=True, gc=False):
    """An `impact` is a collision or a mine, which goes past the shields. `attacker` is None for terrain."""

    target: Unit
    arc: Arc
    kind: WeaponKind | Literal["impact"]
    scale: Scale
    system: System | None = None
    attacker: Unit | None = None


class Measure(Protocol):
    """What a damage roll that beat the resisting roll by so much counts as. The odds ask it of all totals at once."""

    def __call__(self, beaten_by: Total) -> Total: ...

    def __hash__(self) -> int: ...


def holds(beaten_by: Total) -> Total:
    """1 if a tractor beam holds (5.9)."""
    return beaten_by * 0 + (beaten_by >= 0)


def seize(target: Unit, beaten_by: int) -> Beam:
    if held := bool(holds(beaten_by)):
        target.hold()
    return Beam(held)


def tenth_of(battery: Battery) -> int:
    """The guns that one hit on a capital ship's battery silences (5.5)."""
    return -(-battery.guns // HITS_TO_SILENCE)


class DamageModel(ABC):
    """One way of counting damage. Where the models differ, what is written here is for a ship with a bridge."""

    in_plain_sight = False  # so that nobody needs a scan to know its damage
    has_systems = True  # large enough to aim at one by one
    shares_shields = False  # among the arcs that they are angled over, from one pool
    fatal_parts: tuple[str, ...] = ("hull",)  # which destroy it when they have nothing left

    # What a margin does

    @abstractmethod
    def measure(self, blow: Blow) -> Measure: ...

    @abstractmethod
    def strike(self, battle: Battle, blow: Blow, beaten_by: int, draw: Draw) -> Fact:
        """Apply a hit whose damage roll beat the resisting roll by so much, and say what it did."""

    def guns_terms(self, guns: int) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """What so many guns add to an attack on such a unit, and to its damage."""
        return bonus_on_both(guns)

    def most_hull_lost(self, unit: Unit, turn: int) -> int:
        """What the margins of this turn's hits can take its hull's damage to."""
        return unit.hull_points

    # What a part can take

    @abstractmethod
    def parts(self, unit: Unit) -> list[str]: ...

    def capacity(self, unit: Unit, part: str) -> int:
        """The most that a part can lose."""
        match system_of(part):
            case "hull":
                return unit.hull_points
            case "shields":
                return unit.sheet.shield_points
            case "thrusters":
                return max(0, (unit.sheet.maneuverability or NO_DICE).in_pips)
        return HITS_TO_SILENCE

    def change(self, unit: Unit, part: str, points: int) -> int:
        """Take points from a part, or give them back if negative. Returns the change that there was room for."""
        before = unit.damage.get(part, 0)
        after = max(0, min(self.capacity(unit, part), before + points))
        unit.damage = unit.damage | {part: after}
        if not after:
            del unit.damage[part]
        return after - before

    def strip_shield(self, ship: Ship, arc: Arc, points: int) -> int:
        """Take points off an arc, backup points first. Returns how many it had to give."""
        stripped = self.change(ship, SHIELD[arc], points)
        if lent := ship.backup_in.get(arc):
            ship.backup_in = ship.backup_in | {arc: max(0, lent - stripped)}
        return stripped

    def repairable(self, ship: Ship) -> list[str]:
        """The damaged parts that can be mended in battle."""
        return sorted(ship.damage)

    def mend(self, ship: Ship, part: str, repairs: int) -> int:
        """Returns the points that so many finished repairs gave back."""
        return -self.change(ship, part, -repairs)

    # What is left

    def step_worth(self, unit: Unit) -> float:
        """The Hull Points that one step of its hull stands for, to weigh it against other units."""
        return 1

    @abstractmethod
    def working_guns(self, unit: Unit, battery: Battery) -> int: ...

    def strongest_battery(self, ship: Ship, arc: Arc) -> Battery | None:
        working = {battery: guns for battery in ship.sheet.bearing[arc] if (guns := self.working_guns(ship, battery))}
        return max(working, key=lambda battery: power_of(battery, working[battery]), default=None)

    @abstractmethod
    def speed(self, unit: Unit, power: int) -> float:
        """Its Space, with so many dice of `power` rerouted to its engines."""

    def can_sprint(self, unit: Unit) -> bool:
        return True

    def engines_to_stop(self, unit: Unit) -> int:
        """The damage to its engines that leaves it adrift."""
        return self.capacity(unit, "engines")

    def shield_points(self, unit: Unit, arc: Arc) -> int:
        """The points that a hit on this arc must strip before it reaches the hull."""
        return 0

    def shield_code(self, unit: Unit, arc: Arc, stripped: int, power: int) -> Code:
        """What an arc adds to the hull roll, were it first to lose `stripped` more points."""
        assert isinstance(unit, Ship)
        if arc in unit.down:
            return NO_DICE
        points = unit.sheet.shield_points - unit.damage.get(SHIELD[arc], 0) - stripped
        return Code.rating(max(0, points) + PIPS_PER_DIE * power)

    def is_braced(self, unit: Unit, arc: Arc) -> bool:
        return isinstance(unit, Ship) and arc in unit.braced and not self.shares_shields

    def ion_penalty(self, unit: Unit) -> int:
        """In dice."""
        return min(MAX_ION_PENALTY, sum(unit.ion))

    def ionized(self, unit: Unit, rating: Code) -> Code:
        """What ion fire leaves of its maneuverability, shields, fire control or weapon damage."""
        return rating

    def is_stalled(self, unit: Unit) -> bool:
        return unit.ion[0] + unit.ion[1] >= ION_TO_STALL

    # How it reads

    @abstractmethod
    def condition(self, unit: Unit) -> str:
        """The state of its hull, such as `hull 12/19` or `heavily damaged`."""

    @abstractmethod
    def loss_words(self, unit: Unit, part: str) -> str:
        """A damaged part, with what it has lost."""
