"""Facts of hyperspace, boarding, collisions and parley."""

from typing import Literal

from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.geometry import Pose


class JumpPlotted(Fact, frozen=True, tag="jump_plotted"):
    topic = "jump"
    unit: str
    progress: int
    needed: int

    def __str__(self) -> str:
        if self.progress >= self.needed:
            return f"{self.unit}'s jump is plotted."
        return f"{self.unit} plots its jump: {self.progress} of {self.needed}."


class Hailed(Fact, frozen=True, tag="hailed"):
    """A ship that players crew is only `asked`."""

    topic = "hail"
    unit: str
    target: str
    success: bool
    asked: bool = False

    def __str__(self) -> str:
        answer = "" if self.asked else ", and it gives in" if self.success else ", and it refuses"
        return f"{self.unit} calls on {self.target} to surrender{answer}."


class Navigated(Fact, frozen=True, tag="navigated"):
    topic = "terrain"
    unit: str
    terrain: str
    success: bool

    def __str__(self) -> str:
        return f"{self.unit} {'finds a way' if self.success else 'fails to find a way'} through {self.terrain}."


class Rammed(Fact, frozen=True, tag="rammed"):
    topic = "ram"
    unit: str
    target: str
    success: bool
    closing_speed: int

    def __str__(self) -> str:
        if self.success:
            return f"{self.unit} rams {self.target}, closing at {self.closing_speed}."
        return f"{self.unit} tries to ram {self.target}, and misses."


class Collided(Fact, frozen=True, tag="collided"):
    """`by` is a ship's name, or words for terrain. What it did is the event's result."""

    topic = "collision"
    unit: str
    cause: Literal["ram", "asteroids", "mines"]
    by: str
    at: Pose

    def __str__(self) -> str:
        struck = {"ram": "is struck by", "asteroids": "hits a rock in", "mines": "sets off a mine in"}[self.cause]
        return f"{self.unit} {struck} {self.by}."


class Boarded(Fact, frozen=True, tag="boarded"):
    topic = "boarding"
    unit: str
    target: str
    boarders: float
    defenders: float
    well_led: bool

    def __str__(self) -> str:
        odds = f"a strength of {self.boarders:g} against {self.defenders:g}"
        return f"{self.unit}'s boarders go across to {self.target}{', well led' * self.well_led}: {odds}."


class BoardingFought(Fact, frozen=True, tag="boarding_fought"):
    """What is left of each side, as a share of its full strength. `success` is the boarders', once it is over."""

    topic = "boarding"
    unit: str
    target: str
    boarders_left: float
    defenders_left: float
    success: bool | None = None

    def __str__(self) -> str:
        if self.success is not None:
            return f"{self.unit}'s boarders {'take' if self.success else 'are thrown off'} {self.target}."
        left = f"{self.boarders_left:.0%} of the boarders and {self.defenders_left:.0%} of the defenders"
        return f"The fight aboard {self.target} goes on, with {left} left."
