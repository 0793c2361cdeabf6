"""A table's own game: its settings and its house rules, under one name."""

from typing import Annotated

from msgspec import Meta, field

from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.effects import Effects
from d6bridge.rules.setup.settings import Settings

FULL_GAME = "Full game"


class RuleSet(Record, frozen=True):
    name: Name
    description: Annotated[str, Meta(max_length=5000)] = ""
    settings: Settings = field(default_factory=Settings)  # always written, since that tells its file from a ship's
    effect: Effects = ()

    @property
    def changes_nothing(self) -> bool:
        return self.settings == Settings() and not self.effect


RuleSets = Annotated[tuple[RuleSet, ...], Meta(max_length=200)]
