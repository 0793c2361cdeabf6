"""What every record of the game has in common: bounded fields, and die codes written as text."""

from functools import partial
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from d6bridge.dice.code import MAX_DICE, Code

T = TypeVar("T")

MAX_NAME = 80
MAX_COORDINATE = 100_000

# No control characters, so that a name is only ever text in a terminal or a header.
_PRINTABLE = r"\A[^\x00-\x1f\x7f-\x9f]*\Z"
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=_PRINTABLE)]
Line = Annotated[str, Meta(max_length=500, pattern=_PRINTABLE)]
Count = Annotated[int, Meta(ge=0, le=10_000)]
Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Degrees = Annotated[float, Meta(ge=-360, le=360)]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An immutable value that is read from files and requests."""


def _write_code(value: object) -> str:
    if isinstance(value, Code):
        return str(value)
    raise NotImplementedError(type(value))


def _read_code(kind: type, value: Any, most_dice: int = MAX_DICE) -> Code:
    if kind is Code:
        return Code.parse_modifier(value, most_dice)
    raise NotImplementedError(kind)


# Helpers and margins can add more dice than anyone may write, and what was played must always open again.
_read_played_code = partial(_read_code, most_dice=100 * MAX_DICE)


def to_plain(value: object) -> Any:
    """Records as dicts, tuples, strings and numbers."""
    return msgspec.to_builtins(value, enc_hook=_write_code)


def from_plain(data: object, kind: type[T], *, strict: bool = True) -> T:
    return msgspec.convert(data, kind, dec_hook=_read_code, strict=strict)


def to_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_write_code)


def restore(data: object, kind: type[T]) -> T:
    """Like `from_plain`, for what the program itself wrote down."""
    return msgspec.convert(data, kind, dec_hook=_read_played_code, str_keys=True)
