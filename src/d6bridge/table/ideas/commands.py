"""An idea on its way from a player's line to the dice, and the commands that take it there."""

from msgspec import Struct

from d6bridge.rules.schema import Line, Name, Record
from d6bridge.rules.setup.attempts import Attempt, Difficulty, Helpers, Stake
from d6bridge.rules.stations import Station


class Idea(Struct, frozen=True, omit_defaults=True):
    """Until it is `ruled` on, the attempt is only what the gamemaster has picked so far."""

    ship: str
    station: Station
    attempt: Attempt
    ruled: bool = False
    refused: bool = False


class TrySomething(Record, frozen=True, tag="try_something"):
    """Put a `line` to the gamemaster, or take on a `crisis`, which needs no ruling."""

    ship: Name
    station: Station
    line: Line = ""
    crisis: Name | None = None


class RuleIdea(Record, frozen=True, tag="rule_idea"):
    """What is left out stays as it is. The player sees the ruling once it has a `difficulty`."""

    idea: int
    skill: Name | None = None
    difficulty: Difficulty | None = None
    success: Stake | None = None
    failure: Stake | None = None
    refuse: bool = False


class BackIdea(Record, frozen=True, tag="back_idea"):
    """What is left out stays as it is."""

    idea: int
    helpers: Helpers | None = None
    force_point: bool | None = None


class GoAhead(Record, frozen=True, tag="go_ahead"):
    idea: int


class DropIdea(Record, frozen=True, tag="drop_idea"):
    idea: int


class IgnoreComplications(Record, frozen=True, tag="ignore_complications"):
    """Those of the rolls so far."""


PlayerIdeaCommand = TrySomething | BackIdea | GoAhead | DropIdea
IdeaCommand = PlayerIdeaCommand | RuleIdea | IgnoreComplications
