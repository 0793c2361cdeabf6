"""What is written on a ship's sheet, and never changes in a battle."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache, wraps
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.schema import Name, Record, T
from d6bridge.rules.setup.effects import Effects, require_own
from d6bridge.rules.setup.pictures import Picture

Arc = Literal["front", "left", "right", "back"]
Scale = Literal["character", "speeder", "walker", "starfighter", "capital"]
ShipKind = Literal["capital", "starfighter", "transport"]
WeaponKind = Literal["gun", "ion", "tractor"]
Skill = Literal["gunnery", "piloting", "shields", "sensors", "communications", "repair", "astrogation"]

ARCS: tuple[Arc, ...] = get_args(Arc)
SCALE_DICE: dict[Scale, int] = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12}
TURRET = "turret"
MAX_WEAPONS = 40
MAX_GUNS = 100_000
USUAL_HYPERDRIVE = 2
_LONGEST_FIGHTER = 20  # meters
_MISSILE = re.compile(r"(?<!anti-)\b(?:missi?le|torpedo|bomb|rocket)(?:e?s)?\b(?! defen)", re.I)

Distance = Annotated[float, Meta(ge=0, le=10_000)]
Heads = Annotated[int, Meta(ge=0, le=100_000_000)]
Shots = Annotated[int, Meta(ge=1, le=10_000)]


class Weapon(Record, frozen=True):
    """One weapon entry. `arcs` counts its guns by where they bear: `front`, `front/left` or `turret`.

    `rate` is the most shots in a turn, `reload` the turns from one volley to the next, and `ammo` each gun's shots.
    Fire-linked guns count as one, since their damage code already allows for it.
    """

    name: Name
    arcs: Annotated[dict[Name, Annotated[int, Meta(ge=1, le=MAX_GUNS)]], Meta(min_length=1, max_length=16)]
    damage: Code | None = None
    fire_control: Code = NO_DICE
    ranges: tuple[Distance, Distance, Distance] = (15, 35, 75)
    kind: WeaponKind = "gun"
    scale: Scale | None = None
    linked: bool = False
    rate: Shots | None = None
    reload: Shots = 1
    ammo: Shots | None = None

    def __post_init__(self) -> None:
        for mount in self.arcs:
            arcs_of(mount)
        if list(self.ranges) != sorted(self.ranges):
            raise Unreadable(f"The ranges of {self.name} must run short, medium, long.")

    @property
    def guns(self) -> int:
        return sum(self.arcs.values())

    @property
    def is_missile(self) -> bool:
        return names_a_missile(self.name)

    @property
    def has_rounds(self) -> bool:
        """Whether a gunner would think twice before firing it, even if its sheet sets no limit."""
        return self.ammo is not None or self.is_missile


@lru_cache(maxsize=1024)
def names_a_missile(name: str) -> bool:
    return bool(_MISSILE.search(name))


class Crew(Record, frozen=True):
    """A skill that is left out is rolled at the crew's `grade` (3.7)."""

    grade: Code = Code(4)
    gunnery: Code | None = None
    piloting: Code | None = None
    shields: Code | None = None
    sensors: Code | None = None
    communications: Code | None = None
    repair: Code | None = None
    astrogation: Code | None = None

    def skill(self, name: Skill) -> Code:
        listed: Code | None = getattr(self, name)
        return self.grade if listed is None else listed


class Battery(Struct, frozen=True, eq=False):
    """The guns of one weapon entry that bear alike, and so fire as one volley (5.1)."""

    name: str
    weapon: Weapon
    arcs: tuple[Arc, ...]
    guns: int
    damage: Code
    scale: Scale


class Sheet(Record, frozen=True, dict=True):
    """A class of ship or fighter. `command` and `tactics` are its usual captain's.

    `hyperdrive` is the multiplier, or 0 for none; `complement` is the crew, by the head.
    """

    name: Name
    hull: Code | None = None
    scale: Scale = "capital"
    length_m: Annotated[float, Meta(ge=0, le=1_000_000)] | None = None
    shields: Code | None = None
    backup_shields: Code | None = None
    maneuverability: Code | None = None
    space: Annotated[float, Meta(ge=0, le=1000)] | None = None
    command: Code = Code(5)
    tactics: Code = Code(4)
    crew: Crew = Crew()
    weapon: Annotated[tuple[Weapon, ...], Meta(max_length=MAX_WEAPONS)] = ()
    hyperdrive: Annotated[float, Meta(ge=0, le=1000)] | None = None
    troops: Heads | None = None
    complement: Heads | None = None
    cost: Annotated[int, Meta(ge=0, le=10**15)] | None = None
    nav_computer: bool = True
    flown_as: ShipKind | None = None
    effect: Effects = ()
    picture: Picture | None = None

    def __post_init__(self) -> None:
        require_own(self.effect, f"the class {self.name}")

    @property
    def kind(self) -> ShipKind:
        """Which piloting and repair skills are its own."""
        is_short = (self.length_m or 0) <= _LONGEST_FIGHTER
        return self.flown_as or ("capital" if self.scale == "capital" else "starfighter" if is_short else "transport")

    @property
    def hyperdrive_multiplier(self) -> float:
        """A capital ship has a hyperdrive unless its sheet says not; a smaller one only if its sheet says so."""
        return USUAL_HYPERDRIVE * (self.scale == "capital") if self.hyperdrive is None else self.hyperdrive

    def with_crew_bonus(self, pips: int) -> "Sheet":
        """The same class with a better crew, or a worse one. No skill falls below 1D."""
        if not pips:
            return self
        skills = {name: code for name, code in asdict(self.crew).items() if code is not None}
        changed = {name: max(ONE_DIE, Code.rating(code.in_pips + pips)) for name, code in skills.items()}
        return replace(self, crew=Crew(**changed))

    @property
    def outside(self) -> "Sheet":
        """As an enemy knows it."""
        return self._without_effects if self.effect else self

    @cached_property
    def _without_effects(self) -> "Sheet":
        return replace(self, effect=())

    @cached_property
    def hull_points(self) -> int:
        return max(1, (self.hull or NO_DICE).in_pips + int((self.length_m or 0) // 100))

    @cached_property
    def gunnery_dice(self) -> int:
        return max(1, self.crew.skill("gunnery").dice)

    @cached_property
    def shield_points(self) -> int:
        """For each arc."""
        return max(0, (self.shields or NO_DICE).in_pips)

    @cached_property
    def batteries(self) -> dict[str, Battery]:
        """By name, such as `Heavy cannon (front)`. A weapon with no damage code has none."""
        batteries = {}
        seen: Counter[str] = Counter()
        for weapon in self.weapon:
            if weapon.damage is None:
                continue
            for mount, guns in weapon.arcs.items():
                seen[name := f"{weapon.name} ({mount})"] += 1
                name = name if seen[name] == 1 else f"{name} {seen[name]}"
                batteries[name] = Battery(name, weapon, arcs_of(mount), guns, weapon.damage, weapon.scale or self.scale)
        return batteries

    @cached_property
    def bearing(self) -> dict[Arc, tuple[Battery, ...]]:
        return {arc: tuple(battery for battery in self.batteries.values() if arc in battery.arcs) for arc in ARCS}

    @cached_property
    def reach(self) -> float:
        return max((battery.weapon.ranges[2] for battery in self.batteries.values()), default=0)


def once_a_sheet(work_out: Callable[[Sheet], T]) -> Callable[[Sheet], T]:
    """For what the rules make of a sheet alone. It is kept on the sheet, as its own cached properties are."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def kept(sheet: Sheet) -> T:
        found: dict[str, T] = sheet.__dict__
        if key not in found:
            found[key] = work_out(sheet)
        return found[key]

    return kept


def arcs_of(mount: str) -> tuple[Arc, ...]:
    if mount == TURRET:
        return ARCS
    named = [name.strip() for name in mount.split("/")]
    for name in named:
        if name not in ARCS:
            raise Unreadable(unknown("arc", name, [*ARCS, TURRET]))
    return tuple(arc for arc in ARCS if arc in named)
