"""The commands of the combined action."""

from typing import Annotated

from msgspec import Meta, field

from d6bridge.dice.code import Code
from d6bridge.dice.pool import MAX_DIFFICULTY, Wild
from d6bridge.rules.actions import Throw
from d6bridge.rules.schema import Count, Name, Record
from d6bridge.rules.setup.people import MAX_PARTY


class SetTask(Record, frozen=True, tag="set_task"):
    """What is left out stays as it is. A `limit` of 0 is none, and an empty `leader` the best Command."""

    name: Name | None = None
    skill: Name | None = None
    difficulty: Annotated[int, Meta(ge=0, le=MAX_DIFFICULTY)] | None = None
    limit: Annotated[int, Meta(ge=0, le=MAX_PARTY)] | None = None
    fire: bool | None = None
    wild: Wild | None = None
    leader: Annotated[str, Meta(max_length=80)] | None = None
    character_points: Count | None = None
    force_point: bool | None = None


class LoadParty(Record, frozen=True, tag="load_party"):
    """A party or, with its people as they now are, a campaign."""

    party: Name
    skill: Name


class Enlist(Record, frozen=True, tag="enlist"):
    """Add someone to the task, or change their codes. A player enlists under their own name."""

    skill: Code
    command: Code = field(default_factory=lambda: Code(2))  # a plain default could not be written in the schema
    name: Name | None = None


class SetHelping(Record, frozen=True, tag="set_helping"):
    name: Name
    helping: bool


class Discharge(Record, frozen=True, tag="discharge"):
    name: Name


class UseBestTeam(Record, frozen=True, tag="use_best_team"):
    """Under this leader, or the present one."""

    leader: Name | None = None


class Claim(Record, frozen=True, tag="claim"):
    """Say which of the task's characters is yours, or that it is not. The gamemaster may free anyone's."""

    name: Name
    mine: bool = True


class RollFor(Record, frozen=True, tag="roll_for"):
    name: Name
    dice: Throw = Throw()


class TakeBackFor(Record, frozen=True, tag="take_back_for"):
    """Put a slip right: the character has their roll to make again."""

    name: Name


class ClearRolls(Record, frozen=True, tag="clear_rolls"):
    pass


PlayerTaskCommand = Enlist | Claim | RollFor | TakeBackFor
TaskCommand = PlayerTaskCommand | SetTask | LoadParty | SetHelping | Discharge | UseBestTeam | ClearRolls
