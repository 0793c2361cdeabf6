"""Ships and squadrons as a scenario lists them."""

from typing import Annotated

from msgspec import Meta, field

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.rules.orders import Part
from d6bridge.rules.schema import Coordinate, Count, Degrees, Line, Name, Record
from d6bridge.rules.setup.adventure import Resolve, TurnNumber
from d6bridge.rules.setup.effects import Effects, require_own
from d6bridge.rules.setup.people import MAX_PARTY
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.settings import CapitalDamage
from d6bridge.rules.stations import GUN_SEATS, Station

MAX_SQUADRONS = 24
MAX_FIGHTERS = 250


class SquadronEntry(Record, frozen=True):
    name: Name
    sheet: Line = field(name="class")
    fighters: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] = 12
    docked: bool = False


class LoneSquadronEntry(Record, frozen=True):
    """A squadron with no ship to command it."""

    name: Name
    sheet: Line = field(name="class")
    side: Name
    fighters: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] = 12
    x: Coordinate = 0
    y: Coordinate = 0
    heading: Degrees = 0
    arrives: TurnNumber = 1


class ShipEntry(Record, frozen=True):
    """An officer who is one of the scenario's characters brings their own Command and Tactics, unless it is stated.

    `bridge` gives a ship of starfighter scale a bridge, in place of a cockpit. A small craft with a `carrier` starts
    beside that ship. `shots_fired` is the ammunition already used, by battery. `crew_bonus` is the pips that are added
    to every skill of its crew and its squadrons', or below 0 taken away.
    """

    name: Name
    sheet: Line = field(name="class")
    side: Name
    x: Coordinate = 0
    y: Coordinate = 0
    heading: Degrees = 0
    hidden: bool = False
    command: dict[Station, Code] = {}
    tactics: Code | None = None
    officers: dict[Station, Name | Annotated[tuple[Name, ...], Meta(max_length=len(GUN_SEATS))]] = {}
    party: Line | None = None
    aboard: Annotated[tuple[Name, ...], Meta(max_length=MAX_PARTY)] = ()
    group_commanders: Annotated[tuple[Code, ...], Meta(max_length=MAX_SQUADRONS)] = ()
    damage: dict[Part, Count] = {}
    squadron: Annotated[tuple[SquadronEntry, ...], Meta(max_length=MAX_SQUADRONS)] = ()
    arrives: TurnNumber = 1
    resolve: Resolve = "steady"
    bridge: bool = False
    carrier: Name | None = None
    shots_fired: dict[Part, Count] = {}
    crew_bonus: Annotated[int, Meta(ge=-100, le=100)] = 0
    effect: Effects = ()
    damage_in: CapitalDamage = "points"  # how its `damage` is written, if it has a bridge
    picture: Picture | None = None

    def __post_init__(self) -> None:
        require_own(self.effect, self.name)
        for station, named in self.officers.items():
            if station != "gunnery" and not isinstance(named, str):
                raise Unreadable(
                    f"officers.{station} takes one name. Only `gunnery` may be a list, one for each turret."
                )

    @property
    def posts(self) -> dict[Station, str]:
        """The `officers`, with a list of gunners given a seat each."""
        posts: dict[Station, str] = {}
        for station, named in self.officers.items():
            posts |= {station: named} if isinstance(named, str) else dict(zip(GUN_SEATS, named, strict=False))
        return posts
