"""Something that a character tries, as the gamemaster has ruled on it (section 18)."""

from typing import Annotated

from msgspec import Meta

from d6bridge.errors import Unreadable
from d6bridge.rules.schema import Line, Name, Record
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.people import MAX_PARTY

Difficulty = Annotated[int, Meta(ge=1, le=1000)]
Helpers = Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTY)]


class Harm(Record, frozen=True):
    """So many `points` of damage to a part or, below 0, of mending."""

    unit: Name
    part: Line
    points: Annotated[int, Meta(ge=-1000, le=1000)]

    def __post_init__(self) -> None:
        if not self.points:
            raise Unreadable("Give the points: above 0 for damage, or below 0 for mending.")

    def __str__(self) -> str:
        if self.points > 0:
            return f"{self.unit} takes {self.points} damage to its {self.part}"
        return f"{self.unit} mends {-self.points} damage to its {self.part}"


class Stake(Record, frozen=True):
    """What a success or a failure does. With nothing in it, the gamemaster tells the story. It `ends` a crisis."""

    effect: Effect | None = None
    harm: Harm | None = None
    ends: Name | None = None
    story: Line = ""

    @property
    def units(self) -> tuple[str, ...]:
        """All that it names."""
        return (*(self.effect.ships if self.effect else ()), *([self.harm.unit] if self.harm else ()))

    def __str__(self) -> str:
        told = (self.story.rstrip("."), self.effect, self.harm, self.ends and f"{self.ends} is dealt with")
        return " ".join(f"{each}." for each in told if each)


class Attempt(Record, frozen=True):
    """`number` tells it from every other in its battle, and `line` is the player's own words."""

    number: int
    line: Line
    skill: Name
    difficulty: Difficulty
    success: Stake = Stake()
    failure: Stake = Stake()
    helpers: Helpers = ()
    force_point: bool = False
