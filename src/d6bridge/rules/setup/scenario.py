"""A battle's set-up."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.adventure import (
    MAX_OBJECTIVES,
    MAX_SHIPS,
    MAX_TERRAIN,
    MAX_TIPS,
    Objective,
    Terrain,
    Tip,
)
from d6bridge.rules.setup.effects import Effects
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry
from d6bridge.rules.setup.people import Character, Party, Points
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.rule_set import FULL_GAME, RuleSet, RuleSets
from d6bridge.rules.setup.settings import SomeSettings, overlaid
from d6bridge.rules.setup.sheets import Sheet

_NO_SETTINGS = SomeSettings()


class Scenario(Record, frozen=True):
    """Complete once `sheets` and `character` hold all that its ships name, which `formats.catalog` sees to.

    The `briefing` is for the players, and the `notes` for the gamemaster alone. `points` are what a character starts
    with here, in place of those on their sheet. `rules` names a rule set, and the `settings` come on top of it.
    """

    name: Name = "Battle"
    description: Annotated[str, Meta(max_length=5000)] = ""
    settings: SomeSettings = _NO_SETTINGS
    ship: Annotated[tuple[ShipEntry, ...], Meta(max_length=MAX_SHIPS)] = ()
    sheets: tuple[Sheet, ...] = field(default=(), name="class")
    character: tuple[Character, ...] = ()
    briefing: Annotated[str, Meta(max_length=5000)] = ""
    notes: Annotated[str, Meta(max_length=20_000)] = ""
    players: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] = ()
    objective: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()
    terrain: Annotated[tuple[Terrain, ...], Meta(max_length=MAX_TERRAIN)] = ()
    squadron: Annotated[tuple[LoneSquadronEntry, ...], Meta(max_length=MAX_SHIPS)] = ()
    tip: Annotated[tuple[Tip, ...], Meta(max_length=MAX_TIPS)] = ()
    points: dict[Name, Points] = {}
    effect: Effects = ()
    party: Annotated[tuple[Party, ...], Meta(max_length=MAX_SHIPS)] = ()
    rules: Name | None = None
    rule_set: RuleSets = ()
    backdrop: Picture | None = None

    @property
    def played_by(self) -> RuleSet:
        """The copy of its rule set, with the scenario's own settings in it."""
        copies = {each.name.casefold(): each for each in self.rule_set}
        if self.rules and self.rules.casefold() not in copies:
            raise Unreadable(unknown("rule set", self.rules, [each.name for each in self.rule_set]))
        rules = copies[self.rules.casefold()] if self.rules else RuleSet(FULL_GAME)
        return replace(rules, settings=overlaid(rules.settings, self.settings))

    @property
    def sides(self) -> list[str]:
        """`Blue` and `blue` are one side, spelt as it first was."""
        sides: dict[str, str] = {}
        for side in (*(ship.side for ship in self.ship), *(flight.side for flight in self.squadron)):
            sides.setdefault(side.casefold(), side)
        return list(sides.values())

    @property
    def player_sides(self) -> list[str]:
        """The sides that players may sit on: those named, or else the first ship's."""
        named = {side.casefold() for side in self.players}
        return [side for side in self.sides if side.casefold() in named] or self.sides[:1]

    @property
    def unit_names(self) -> list[str]:
        carried = [name for entry in self.ship for name in (entry.name, *(flight.name for flight in entry.squadron))]
        return carried + [flight.name for flight in self.squadron]
