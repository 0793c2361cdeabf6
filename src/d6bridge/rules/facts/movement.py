"""Facts of moving."""

from typing import Literal

from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.geometry import Pose


def course_text(turn: float, speed: float) -> str:
    run = f"moves {round(speed, 1):g}" if speed else "holds position"
    if abs(turn) < 0.5:
        return run
    return f"turns {abs(turn):.0f}° {'right' if turn > 0 else 'left'} and {run}"


class Moved(Fact, frozen=True, tag="moved"):
    """A squadron turns freely, and has no `turn`."""

    topic = "move"
    unit: str
    start: Pose
    end: Pose
    speed: float
    turn: float | None = None

    def __str__(self) -> str:
        if self.turn is None:
            return f"{self.unit} flies a distance of {round(self.speed, 1):g}."
        return f"{self.unit} {course_text(self.turn, self.speed)}."


class Maneuvered(Fact, frozen=True, tag="maneuvered"):
    """The private part of a move that needed a roll."""

    success: bool

    def __str__(self) -> str:
        return "" if self.success else "The harder maneuver failed."


class HeldFast(Fact, frozen=True, tag="held_fast"):
    topic = "move"
    unit: str
    by: Literal["tractor", "ion", "boarders"] = "tractor"

    def __str__(self) -> str:
        cause = {"tractor": "held by a tractor beam", "ion": "stalled by ion fire", "boarders": "grappled"}[self.by]
        return f"{self.unit} is {cause} and cannot move."
