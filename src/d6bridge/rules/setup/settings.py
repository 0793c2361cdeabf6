"""The choices that the rules leave to a table."""

from typing import TYPE_CHECKING, Annotated, Literal, get_args

from msgspec import Meta, defstruct
from msgspec.structs import asdict, fields, force_setattr

from d6bridge.dice.pool import Wild
from d6bridge.rules.schema import Record

# What this game adds to the two pages and the base rules, and a table can do without.
Addition = Literal[
    "weak_points", "jamming", "ciphers", "harrying", "hails", "distress_calls", "oversized_guns", "crew_penalties"
]
ADDITIONS: tuple[Addition, ...] = get_args(Addition)

CapitalDamage = Literal["points", "bands"]


class Settings(Record, frozen=True, cache_hash=True):
    wild: Wild = "cancel"
    margin_damage: bool = True
    officer_gap: Literal["2D", "3D"] = "2D"
    stack_boosts: bool = False
    first_officer_boost: Literal["1D", "+1"] = "1D"
    officer_skills: bool = False
    jump_plot: Annotated[int, Meta(ge=1, le=500)] = 45  # which takes a 4D crew about four turns
    without: Annotated[tuple[Addition, ...], Meta(max_length=100)] = ()
    capital_damage: CapitalDamage = "points"
    automatic_calls: bool = False  # for help, which would move a turn of arrival that the gamemaster chose

    def __post_init__(self) -> None:
        if self.without:
            force_setattr(self, "without", tuple(each for each in ADDITIONS if each in self.without))

    def has(self, addition: Addition | None) -> bool:
        """What belongs to no addition is in every game."""
        return addition not in self.without


USUAL = Settings()

if TYPE_CHECKING:

    class SomeSettings(Record, frozen=True): ...

else:  # each may be left out, which is not the same as giving it its default
    _OPTIONAL = [(field.name, field.type | None, None) for field in fields(Settings)]
    SomeSettings = defstruct("SomeSettings", _OPTIONAL, bases=(Record,), frozen=True, module=__name__)


def overlaid(settings: Settings, given: SomeSettings) -> Settings:
    return Settings(**asdict(settings) | {name: value for name, value in asdict(given).items() if value is not None})
