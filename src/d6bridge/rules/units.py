"""The ships and squadrons of a battle. As for `state.Battle`, a rule replaces their dicts and never updates them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import NO_EFFORT, Effort
from d6bridge.rules.crews.bridge import NO_BRIDGE, Bridge
from d6bridge.rules.crews.budget import CommandBudget, in_force
from d6bridge.rules.crews.cockpit import Cockpit, Mount
from d6bridge.rules.facts.turn import Status
from d6bridge.rules.geometry import Pose
from d6bridge.rules.orders import NO_PLAN, Plan
from d6bridge.rules.setup.adventure import Resolve
from d6bridge.rules.setup.attempts import Attempt
from d6bridge.rules.setup.people import Character, Points
from d6bridge.rules.setup.settings import CapitalDamage
from d6bridge.rules.setup.sheets import Arc, Sheet
from d6bridge.rules.stations import Station, System

Route = tuple[str, str]  # one die of power, from a part to a part
Mission = Literal["attack", "harry", "screen", "escort", "dock"]
POINTS_PER_FIGHTER = 3
HULL_BY_BANDS = 4  # a ship is lightly, heavily or severely damaged, and then destroyed
FULL_STRENGTH = 20  # of boarders and defenders


class Scan(Struct, frozen=True, omit_defaults=True):
    """What a side's sensors last showed of a ship."""

    turn: int
    damage: dict[str, int]
    routes: tuple[Route, ...]
    down: tuple[Arc, ...]
    braced: tuple[Arc, ...] = ()
    jump_plot: int = 0


class Unit(Struct, kw_only=True, omit_defaults=True, gc=False):
    """Anything that moves and fires. `damage` is the points lost by each part."""

    name: str
    side: str
    sheet: Sheet
    x: float
    y: float
    heading: float
    status: Status = "fighting"
    hidden: bool = False
    damage: dict[str, int] = {}
    damage_in: CapitalDamage = "points"  # of a ship with a bridge
    routes: tuple[Route, ...] = ()
    ion: tuple[int, int] = (0, 0)  # points from last turn and from this one
    held: bool = False
    evasion: int | None = None
    shots_fired: dict[str, int] = {}
    last_fired: dict[str, int] = {}
    arrives: int = 1
    hurried: bool = False  # by a distress call
    docked: bool = False
    cockpit: Cockpit | None = None  # which makes a ship a small craft

    @property
    def fighting(self) -> bool:
        return self.status == "fighting"

    @property
    def by_bands(self) -> bool:
        return self.cockpit is not None or self.damage_in == "bands"

    @property
    def hull_points(self) -> int:
        return HULL_BY_BANDS if self.by_bands else self.sheet.hull_points

    @property
    def mounts(self) -> tuple[Mount, ...]:
        """The guns that one person fires, shot by shot, and not a crew in volleys."""
        return self.cockpit.mounts if self.cockpit else ()

    def has_station(self, station: Station) -> bool:
        return False

    def hold(self) -> None:
        """It can neither move in its next slot nor evade until then."""
        self.held, self.evasion = True, 0

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.heading)

    @property
    def hull_left(self) -> int:
        return self.hull_points - self.damage.get("hull", 0)


class Squadron(Unit, kw_only=True):
    """`mark` is the enemy that it attacks or the friend that it escorts, where its mission names one."""

    carrier: str  # empty for one that has no ship
    launched: int
    mission: Mission = "attack"
    mark: str | None = None
    system: System | None = None
    has_fired: bool = False

    @property
    def hull_points(self) -> int:
        return self.launched * POINTS_PER_FIGHTER

    @property
    def fighters(self) -> int:
        return -(-self.hull_left // POINTS_PER_FIGHTER)


class Ship(Unit, kw_only=True):
    """It has a `bridge` or a `cockpit`, and `crew` is whichever it has."""

    tactics: Code
    bridge: Bridge = NO_BRIDGE
    officers: dict[Station, str] = {}
    aboard: dict[str, Character] = {}
    squadrons: tuple[str, ...] = ()
    group_commanders: tuple[Code, ...] = ()

    plan: Plan = NO_PLAN
    declared: bool = False
    efforts: dict[str, Effort] = {}
    efforts_on: dict[str, str | None] = {}  # the name of the roll that each is for, if it is not the next
    attempts: tuple[int, ...] = ()  # the numbers of all that its people have tried
    trying: tuple[Station, Attempt] | None = None  # while the dice for one are falling
    springing: bool = False  # hidden still, but no longer lying in wait
    relief: dict[Station, int] = {}  # the turn at whose end a disabled station is relieved

    down: tuple[Arc, ...] = ()
    backup_spent: int = 0
    backup_in: dict[Arc, int] = {}
    repairs: dict[str, int] = {}

    locks: dict[str, Arc] = {}
    scanned_by: dict[str, Scan] = {}
    link: bool | None = None  # None until its slot has come
    jamming: int | None = None
    deciphered: tuple[tuple[str, int], ...] = ()  # a ship, and the turn in which its orders can be read

    came_from: tuple[float, float] | None = None
    turns_fleeing: int = 0
    speed: float = 0  # of its last move
    braced: tuple[Arc, ...] = ()  # on a small craft, the arcs that share its shields
    weak_points: dict[str, int] = {}  # for each ship that it has scanned, how many it knows of
    turns_under_fire: int = 0
    last_fired_on: int = 0  # the turn
    harried: bool = False  # until the end of its next slot
    last_harried: int | None = None  # the turn
    last_jam: int | None = None  # the turn in which it last jammed the enemy
    jammed: bool = False
    resolve: Resolve = "steady"
    jump_plot: int = 0
    boarders_left: int = FULL_STRENGTH
    captured_from: str | None = None  # the side that it fought for
    home: str | None = None  # a small craft's carrier
    guns_destroyed: dict[str, int] = {}  # by bands, of a battery that also has guns out of action
    held_by: str | None = None  # whose tractor beam holds a small craft
    dodge_points: int = 0  # Character Points spent on this turn's evasion
    hull_before: tuple[int, int] = (0, 0)  # by bands: the last turn in which its hull was hit, and its damage till then
    frozen_until: int = 0  # the last turn for which its controls are frozen
    doom: tuple[Literal["generator", "breaking up"], int] | None = None  # and the turn at whose end it is destroyed

    @property
    def crew(self) -> Bridge | Cockpit:
        return self.cockpit or self.bridge

    def set_crew(self, crew: Bridge | Cockpit) -> None:
        if isinstance(crew, Bridge):
            self.bridge = crew
        else:
            self.cockpit = crew

    def has_station(self, station: Station) -> bool:
        return station in self.crew.stations

    def person_at(self, station: Station) -> str:
        """Whoever is in the seat, or else the named officer, if any."""
        return self.crew.person(station) or self.officers.get(station, "")

    def command_at(self, station: Station) -> Code:
        if not self.cockpit:
            return self.bridge.command(station)
        character = self.aboard.get(self.person_at(station))
        return character.command if character else self.sheet.crew.grade

    @property
    def budget(self) -> CommandBudget:
        """Asked for at every roll, so it is kept on the plan, which saves hashing all of its orders each time."""
        crew = self.cockpit or self.bridge
        kept: tuple[object, CommandBudget] | None = self.plan.__dict__.get("budget")
        if kept is None or kept[0] is not crew:
            kept = self.plan.__dict__["budget"] = crew, in_force(crew, self.plan.orders)
        return kept[1]

    @property
    def is_prize(self) -> bool:
        return self.captured_from not in (None, self.side)

    def free_points(self, name: str) -> int:
        """The Character Points that someone aboard has not set aside."""
        return self.aboard[name].character_points - self.efforts.get(name, NO_EFFORT).character_points

    def forget_tries(self) -> None:
        """A new turn gives back the dice and the actions that went on trying things."""
        if self.cockpit and self.cockpit.tried:
            self.cockpit = replace(self.cockpit, tried=())
        elif self.bridge.tried:
            self.bridge = replace(self.bridge, tried=())

    def pay(self, name: str, effort: Effort) -> None:
        character = self.aboard[name]
        left = Points(character.character_points - effort.character_points, character.force_points - effort.force_point)
        self.aboard = self.aboard | {name: character.with_points(left)}

    @property
    def casualties(self) -> set[str]:
        """The named officers whose stations are disabled."""
        return {name for station, name in self.officers.items() if station in self.crew.disabled}


def can_target(unit: Unit, other: Unit) -> bool:
    return other.side != unit.side and other.status == "fighting" and not (other.hidden or other.docked)


def names(units: Iterable[Unit]) -> list[str]:
    return [unit.name for unit in units]
