"""What makes a battle a scene: objectives (section 9), terrain (section 12) and tips for new players."""

from typing import Annotated, Literal

from msgspec import Meta

from d6bridge.errors import Unreadable
from d6bridge.rules.schema import Coordinate, Line, Name, Record
from d6bridge.rules.setup.settings import Addition
from d6bridge.rules.stations import Station

Goal = Literal["escape", "survive", "reach", "destroy", "disable", "capture", "protect"]
TerrainKind = Literal["asteroids", "nebula", "planet", "gravity_well", "mines"]
Density = Literal["sparse", "thick", "packed"]
Resolve = Literal["wary", "steady", "fanatic"]

MAX_SHIPS = 200
MAX_OBJECTIVES = 40
MAX_TERRAIN = 100
MAX_TIPS = 200
MAX_TURN = 1000
OWN_SHIP_GOALS: tuple[Goal, ...] = ("escape", "survive", "reach", "protect")

TurnNumber = Annotated[int, Meta(ge=1, le=MAX_TURN)]
Radius = Annotated[float, Meta(gt=0, le=10_000)]


class Objective(Record, frozen=True):
    """With no `ships`, it is about the side's own or about all its enemies, as suits the goal.

    `turn` is the last on which the goal can be met or, for `survive`, the one to last through.
    """

    side: Name
    goal: Goal
    ships: Annotated[tuple[Name, ...], Meta(max_length=MAX_SHIPS)] = ()
    turn: TurnNumber | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    radius: Radius | None = None

    def __post_init__(self) -> None:
        if self.goal == "survive" and self.turn is None:
            raise Unreadable("The goal `survive` needs `turn`, the turn to last through.")
        place = {"x": self.x, "y": self.y, "radius": self.radius}
        for key, value in place.items():
            if self.goal == "reach" and value is None:
                raise Unreadable(f"The goal `reach` needs `x`, `y` and `radius`, and has no `{key}`.")
            if self.goal != "reach" and value is not None:
                raise Unreadable(f"Only the goal `reach` has a place. Remove `{key}` from this `{self.goal}`.")

    def __str__(self) -> str:
        return self.told(f"({self.x or 0:g}, {self.y or 0:g})")

    def told(self, place: str) -> str:
        ships = " and ".join(self.ships) or ("all your ships" if self.goal in OWN_SHIP_GOALS else "every enemy ship")
        if self.goal == "survive":
            return f"keep {ships} in the fight to the end of turn {self.turn}"
        aims = {"escape": f"get {ships} away", "reach": f"bring {ships} to {place}"}
        limit = f" {'until' if self.goal == 'protect' else 'by'} the end of turn {self.turn}" if self.turn else ""
        return aims.get(self.goal, f"{self.goal} {ships}") + limit


class Terrain(Record, frozen=True):
    """A circle on the map. `density` is how hard asteroids are to fly through."""

    kind: TerrainKind
    radius: Radius
    x: Coordinate = 0
    y: Coordinate = 0
    name: Name | None = None
    density: Density = "thick"

    def __str__(self) -> str:
        return self.name or f"the {self.kind.replace('_', ' ')}"


class Tip(Record, frozen=True):
    """A line of teaching on one turn, for one station or for all. One `about` an addition goes with it."""

    turn: TurnNumber
    text: Line
    station: Station | None = None
    about: Addition | None = None
