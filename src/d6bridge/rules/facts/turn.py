"""Facts of the turn itself: its order, the gamemaster's rulings, and how ships and battles end."""

from typing import Literal

from d6bridge.dice.pool import Effort
from d6bridge.rules.actions import Override
from d6bridge.rules.facts.fact import Fact, counted
from d6bridge.rules.facts.movement import course_text
from d6bridge.rules.geometry import Pose
from d6bridge.rules.setup.adventure import Goal, Objective

Status = Literal["fighting", "destroyed", "withdrawn", "jumped", "surrendered", "captured", "absent"]
EndReason = Literal["last_side", "objectives", "failed", "called"]


class InitiativeRolled(Fact, frozen=True, tag="initiative_rolled"):
    topic = "initiative"
    unit: str
    total: int

    def __str__(self) -> str:
        return f"{self.unit} rolls {self.total} for initiative."


class SlotTaken(Fact, frozen=True, tag="slot_taken"):
    """It has no number, since a gap in the numbers would betray a ship that was hidden afterwards."""

    topic = "slot"
    unit: str

    def __str__(self) -> str:
        return f"{self.unit} takes its place in the order."


class Declared(Fact, frozen=True, tag="declared"):
    topic = "declare"
    unit: str
    turn: float
    speed: float
    target: str | None = None

    def __str__(self) -> str:
        aim = f", target {self.target}" if self.target else ""
        return f"{self.unit} declares: {course_text(self.turn, self.speed)}{aim}."


class Deceived(Fact, frozen=True, tag="deceived"):
    topic = "tactics"
    unit: str
    success: bool

    def __str__(self) -> str:
        outcome = "deceives the enemy, and declares again" if self.success else "fails to deceive the enemy"
        return f"{self.unit} {outcome}."


class Outguessed(Fact, frozen=True, tag="outguessed"):
    topic = "tactics"
    unit: str
    rival: str | None
    success: bool

    def __str__(self) -> str:
        if self.rival is None:
            return f"{self.unit} has no enemy to outguess on that side of its slot."
        if self.success:
            return f"{self.unit} outguesses {self.rival}, and they swap slots."
        return f"{self.unit} fails to outguess {self.rival}."


class PointsSetAside(Fact, frozen=True, tag="points_set_aside"):
    topic = "effort"
    unit: str
    character: str
    effort: Effort
    on: str | None = None

    def __str__(self) -> str:
        effort = self.effort
        points = "a Force Point" if effort.force_point else counted(effort.character_points, "Character Point")
        return f"{self.character} will spend {points} on {self.on or 'their next roll'}."


class Revealed(Fact, frozen=True, tag="revealed"):
    topic = "reveal"
    unit: str
    at: Pose

    def __str__(self) -> str:
        return f"{self.unit} appears."


class StatusChanged(Fact, frozen=True, tag="status_changed"):
    unit: str
    status: Status
    at: Pose

    @property
    def kind(self) -> str:
        return "arrived" if self.status == "fighting" else self.status

    def __str__(self) -> str:
        return f"{self.unit} {_STATUS_WORDS[self.status]}."


_STATUS_WORDS = {
    "fighting": "arrives",
    "destroyed": "is destroyed",
    "withdrawn": "has withdrawn",
    "jumped": "jumps to hyperspace",
    "surrendered": "strikes its colours",
    "captured": "is captured",
}


class Expected(Fact, frozen=True, tag="expected"):
    topic = "expected"
    unit: str
    turn: int

    def __str__(self) -> str:
        return f"{self.unit} will arrive on turn {self.turn}."


class ObjectiveSettled(Fact, frozen=True, tag="objective_settled"):
    topic = "objective"
    objective: Objective
    success: bool

    def __str__(self) -> str:
        return f"Objective {'met' if self.success else 'failed'}: {self.objective}."


class Ruled(Fact, frozen=True, tag="ruled"):
    """The gamemaster's override, with the values that it came to."""

    topic = "override"
    ruling: Override

    def __str__(self) -> str:
        return f"The gamemaster {self.ruling}."


class Restarted(Fact, frozen=True, tag="restarted"):
    """Found only in logs from format 2."""

    topic = "override"

    def __str__(self) -> str:
        return "The rules have changed since this step stopped for dice. What was told of it is void; it starts again."


class Ended(Fact, frozen=True, tag="ended"):
    """`goal` is the one that was met, or that the `loser` failed."""

    topic = "end"
    winner: str | None
    reason: EndReason
    goal: Goal | None = None
    loser: str | None = None

    @property
    def why(self) -> str:
        """A few words that are the same for all battles which end alike."""
        if self.reason == "failed":
            return f"{self.loser} failed to {self.goal}"
        if self.reason == "objectives":
            return f"{self.winner} met its objectives" if self.winner else "both sides met their objectives"
        if self.reason == "last_side":
            return f"{self.winner} holds the field" if self.winner else "no side is left"
        return "the battle was called"

    def __str__(self) -> str:
        return f"The battle is over: {self.winner} wins." if self.winner else "The battle ends in a draw."
