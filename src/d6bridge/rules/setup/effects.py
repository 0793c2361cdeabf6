"""An effect: a named modifier on some rolls, for some ships, for some time (section 17)."""

from typing import Annotated, Literal

from msgspec import Meta

from d6bridge.dice.code import Code
from d6bridge.dice.pool import MODERATE
from d6bridge.errors import Unreadable
from d6bridge.rules.facts.fact import listed
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.adventure import MAX_SHIPS, TurnNumber
from d6bridge.rules.stations import RollKind, Station, UnitRoll, spoken

Range = Literal["short", "medium", "long"]

MAX_EFFECTS = 200  # in one list
SHOT_ROLLS: tuple[UnitRoll, ...] = ("to_hit", "damage")
NO_SKILL: tuple[UnitRoll, ...] = ("damage", "resistance")


class Remedy(Record, frozen=True):
    """The roll that ends an effect, which anyone aboard can try."""

    skill: Name
    difficulty: Annotated[int, Meta(ge=1, le=1000)] = MODERATE


class Effect(Record, frozen=True, cache_hash=True):
    """With no `rolls` it is on every skill roll, and with neither `ships` nor `side` on everyone.

    In a battle, `turns` counts down. One that is used `once` ends with the turn in which it is first rolled.
    """

    name: Name
    modifier: Code
    rolls: Annotated[tuple[UnitRoll, ...], Meta(max_length=50)] = ()
    ships: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] = ()
    side: Name | None = None
    station: Station | None = None
    range: Range | None = None
    lock: bool | None = None
    turns: TurnNumber | None = None
    once: bool = False
    until: Remedy | None = None
    public: bool = False  # known to all who can see its ships

    def __post_init__(self) -> None:
        if self.ships and self.side:
            raise Unreadable(f"The effect {self.name!r} is for some ships or for a side, not both.")
        if self.is_for_shots and not set(self.rolls) <= set(SHOT_ROLLS):
            raise Unreadable(f"The effect {self.name!r} has a range or a lock, which only `to_hit` and `damage` have.")

    @property
    def is_for_shots(self) -> bool:
        return self.range is not None or self.lock is not None

    @property
    def is_for_all(self) -> bool:
        return not (self.ships or self.side)

    def is_on(self, kind: RollKind) -> bool:
        return kind in self.rolls if self.rolls else kind not in NO_SKILL

    @property
    def does(self) -> str:
        """Such as `-1D to hit at long range, for 2 turns`."""
        rolls = listed(map(roll_name, self.rolls or ["to_hit"] * self.is_for_shots))
        words = [self.modifier.signed, f"to {rolls or 'every skill roll'}"]
        words += [f"by {spoken(self.station)}"] if self.station else []
        words += [f"at {self.range} range"] if self.range else []
        words += [] if self.lock is None else ["with a lock" if self.lock else "without a lock"]
        return ", ".join([" ".join(words), *self._endings()])

    def _endings(self) -> list[str]:
        endings = [] if self.turns is None else ["for one turn" if self.turns == 1 else f"for {self.turns} turns"]
        if self.once:
            endings.append("in the first turn that it is rolled")
        if self.until:
            endings.append(f"until someone rolls {self.until.difficulty} on {self.until.skill}")
        return endings

    def __str__(self) -> str:
        whom = listed(self.ships) or (f"side {self.side}" if self.side else "")
        return f"{self.name} gives {whom} {self.does}" if whom else f"{self.name} gives {self.does}"


Effects = Annotated[tuple[Effect, ...], Meta(max_length=MAX_EFFECTS)]


def roll_name(kind: str) -> str:
    """As it reads after `+1D to`."""
    return "hit" if kind == "to_hit" else spoken(kind)


def require_own(effects: tuple[Effect, ...], owner: str) -> None:
    """What a class or a ship carries is on that ship alone."""
    for effect in effects:
        if not effect.is_for_all:
            raise Unreadable(f"The effect {effect.name!r} belongs to {owner}, so it takes no `ships` or `side`.")
