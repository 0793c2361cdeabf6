"""A campaign. It names its classes, characters and scenarios, and holds only what play changes."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.orders import Part
from d6bridge.rules.schema import Count, Line, Name, Record
from d6bridge.rules.setup.adventure import MAX_SHIPS
from d6bridge.rules.setup.effects import Effects, require_own
from d6bridge.rules.setup.entries import MAX_FIGHTERS, MAX_SQUADRONS
from d6bridge.rules.setup.people import MAX_PARTY, Character, Points, require_unique
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.rule_set import RuleSets
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.settings import CapitalDamage
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import Station

HOUR, DAY = 60, 24 * 60  # minutes
MAX_CREDITS = 10**15
MAX_DAYS = 1_000_000
MAX_EPISODES = 200
MAX_REPORTS = 500
MAX_REPORT_LINES = 20
MAX_LEDGER = 1000
MAX_FORMER_NAMES = 10
MAX_PACKED = 3_000_000  # characters
LONGEST_LINE = 300

_SKILLS = Meta(max_length=300)
Credits = Annotated[int, Meta(ge=0, le=MAX_CREDITS)]
Days = Annotated[int, Meta(ge=0, le=MAX_DAYS)]


class Flight(Record, frozen=True):
    """A squadron that is `lost` fighters short of its full strength."""

    name: Name
    sheet: Name = field(name="class")
    fighters: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] = 12
    lost: Annotated[int, Meta(ge=0, le=MAX_FIGHTERS)] = 0

    def __post_init__(self) -> None:
        if self.lost > self.fighters:
            raise Unreadable(f"{self.name} has {self.fighters} fighters, so it cannot have lost {self.lost}.")


class Vessel(Record, frozen=True):
    """One of the party's ships. `attempts` counts the failed repairs of each system. One `in_port` misses battles.

    Each `effect` is an upgrade or a quirk. A scenario may know it by a name that it had `formerly`.
    """

    name: Name
    sheet: Name = field(name="class")
    prize: bool = False
    in_port: bool = False
    bridge: bool = False
    officers: dict[Station, Name] = {}
    command: dict[Station, Code] = {}
    tactics: Code | None = None
    damage: dict[Part, Count] = {}
    shots_fired: dict[Part, Count] = {}
    attempts: dict[Part, Count] = {}
    squadron: Annotated[tuple[Flight, ...], Meta(max_length=MAX_SQUADRONS)] = ()
    effect: Effects = ()
    formerly: Annotated[tuple[Name, ...], Meta(max_length=MAX_FORMER_NAMES)] = ()
    damage_in: CapitalDamage = "points"  # as its last battle counted it
    picture: Picture | None = None

    def __post_init__(self) -> None:
        require_own(self.effect, self.name)

    @property
    def has_bridge(self) -> bool:
        """Even below capital scale."""
        return self.bridge or bool(self.squadron)

    @property
    def classes(self) -> list[str]:
        return [self.sheet, *(flight.sheet for flight in self.squadron)]


class Episode(Record, frozen=True):
    """A planned battle. `days` pass on the way to it, and the `reward` is paid for winning it."""

    scenario: Name
    days: Days = 0
    reward: Credits = 0
    played: bool = False


class Sortie(Record, frozen=True):
    """The battle that a campaign is waiting for: its key, its scenario, and the party's side and ships in it.

    Some of its people may have `left` the party since. In a campaign from a file, the battle itself is `packed` here
    until it is resumed, and its `cast` leads from the party's names in the battle to those in the library.
    """

    battle: Name
    scenario: Name
    side: Name
    ships: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] = ()
    packed: Annotated[str, Meta(max_length=MAX_PACKED)] = ""
    cast: Annotated[dict[Name, Name], Meta(max_length=2 * MAX_PARTY)] = {}
    left: Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTY)] = ()


class Report(Record, frozen=True):
    title: Line
    day: Days = 1
    lines: Annotated[tuple[Line, ...], Meta(max_length=MAX_REPORT_LINES)] = ()
    battle: Line = ""


class Campaign(Record, frozen=True):
    """`minutes` have passed since it began. A file carries copies of what it names, in the last few fields.

    `points` and `skills` are by a character's name in lower case, once they differ from the sheet's. So are the
    skills that have been `trained` since the last battle, which rise no further unless there is `free_training`.
    """

    name: Name
    credits: Credits
    description: Annotated[str, Meta(max_length=5000)] = ""
    minutes: Annotated[int, Meta(ge=0, le=(MAX_DAYS - 1) * DAY)] = 0
    short_of_parts: bool = False
    makeshift_tools: bool = False
    free_training: bool = False
    people: Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTY)] = ()
    lost: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] = ()
    ledger: Annotated[tuple[Line, ...], Meta(max_length=MAX_LEDGER)] = ()
    points: Annotated[dict[Name, Points], Meta(max_length=MAX_PARTY)] = {}
    skills: Annotated[dict[Name, Annotated[dict[Name, Code], _SKILLS]], Meta(max_length=MAX_PARTY)] = {}
    trained: Annotated[dict[Name, Annotated[tuple[Name, ...], _SKILLS]], Meta(max_length=MAX_PARTY)] = {}
    sortie: Sortie | None = None
    ship: Annotated[tuple[Vessel, ...], Meta(max_length=MAX_SHIPS)] = ()
    episode: Annotated[tuple[Episode, ...], Meta(max_length=MAX_EPISODES)] = ()
    report: Annotated[tuple[Report, ...], Meta(max_length=MAX_REPORTS)] = ()
    sheets: tuple[Sheet, ...] = field(default=(), name="class")
    character: tuple[Character, ...] = ()
    scenario: Annotated[tuple[Scenario, ...], Meta(max_length=MAX_EPISODES)] = ()
    rules: Name | None = None  # for all of its battles, whatever their own
    rule_set: RuleSets = ()

    def __post_init__(self) -> None:
        require_unique("ship or squadron", self.unit_names)
        require_unique("character", list(self.people))

    @property
    def day(self) -> int:
        return 1 + self.minutes // DAY

    @property
    def unit_names(self) -> list[str]:
        return [name for vessel in self.ship for name in (vessel.name, *(flight.name for flight in vessel.squadron))]

    @property
    def taken_names(self) -> list[str]:
        """Those of its units, and of any ship that is lent to it in a battle and will join it afterwards."""
        return [*self.unit_names, *(self.sortie.ships if self.sortie else ())]

    @property
    def next_episode(self) -> Episode | None:
        return next((episode for episode in self.episode if not episode.played), None)

    @property
    def is_under_way(self) -> bool:
        """Begun, and not at the end of its plans."""
        return bool(self.sortie or (self.report and (self.next_episode or not self.episode)))

    def planned(self, scenario: str) -> Episode | None:
        waiting = (episode for episode in self.episode if not episode.played)
        return next((episode for episode in waiting if episode.scenario.casefold() == scenario.casefold()), None)

    def is_waiting_for(self, battle: str) -> bool:
        return self.sortie is not None and self.sortie.battle == battle and not self.sortie.packed

    def with_its_cast(self) -> "Campaign":
        """A packed battle knows people by their present names, unless it says otherwise."""
        if not (self.sortie and self.sortie.packed):
            return self
        cast = {name.lower(): name for name in self.people if name not in self.sortie.cast.values()}
        return replace(self, sortie=replace(self.sortie, cast=cast | self.sortie.cast))

    def has_recorded(self, battle: str) -> bool:
        return any(report.battle == battle for report in self.report)

    def vessel(self, name: str) -> Vessel:
        if vessel := next((vessel for vessel in self.ship if vessel.name.casefold() == name.casefold()), None):
            return vessel
        raise Unreadable(unknown("ship", name, [vessel.name for vessel in self.ship]))

    def with_vessel(self, vessel: Vessel) -> "Campaign":
        return replace(self, ship=tuple(vessel if old.name == vessel.name else old for old in self.ship))

    def without(self, *ships: str) -> "Campaign":
        """Remembering that these ships are gone, so that a scenario does not bring them back."""
        return replace(self, lost=(*self.lost, *ships)[-MAX_SHIPS:])

    def as_played(self, character: Character) -> Character:
        """With the points that they have now, and the skills that they have raised above their sheet's."""
        learned, listed = self.skills.get(character.name.lower(), {}).items(), character.skills
        if raised := {
            name: code for name, code in learned if name not in listed or code.in_pips > listed[name].in_pips
        }:
            character = replace(character, skills=listed | raised)
        return character.with_points(self.points.get(character.name.lower(), character.points))

    def noted(self, line: str) -> "Campaign":
        """With a line added to the ledger, from which the oldest drop."""
        return replace(self, ledger=(*self.ledger, f"Day {self.day}: {line}"[:LONGEST_LINE])[-MAX_LEDGER:])
