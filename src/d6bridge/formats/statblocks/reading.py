"""What the reader hands back: a record, with all that it assumed or passed over."""

from typing import Any, get_args

import msgspec
from msgspec import Struct

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.statblocks.lines import Line
from d6bridge.rules.schema import from_plain, to_plain
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.sheets import Sheet, Skill, Weapon

_LONGEST_QUOTE = 160


class Reading(Struct, frozen=True):
    """`assumed` says why, by the path of a field such as `weapon.0.arcs`. `unread` names lines by their number."""

    record: Sheet | Character
    source: str
    assumed: dict[str, str]
    unread: tuple[str, ...]


class Notes(Struct):
    """The doubts that gather while one block is read."""

    assumed: dict[str, str] = {}
    unread: list[Line] = []

    def reading(self, record: Sheet | Character, source: str, line: int) -> Reading:
        """The record is held to the bounds of one that is read from a file."""
        try:
            checked = from_plain(to_plain(record), type(record))
        except msgspec.ValidationError as error:
            raise Unreadable(f"line {line}: {record.name} is past a limit. {error}.") from error
        unread = dict.fromkeys(cite(line) for line in sorted(self.unread, key=lambda line: line.number))
        return Reading(checked, source, self.assumed, tuple(unread))


def cite(line: Line) -> str:
    text = line.text if len(line.text) <= _LONGEST_QUOTE else line.text[: _LONGEST_QUOTE - 3] + "..."
    return f"line {line.number}: {''.join(letter if letter.isprintable() else ' ' for letter in text)}"


def summary(reading: Reading) -> dict[str, Any]:
    """As plain JSON, with every default spelled out and null for what the block lacks."""
    record = reading.record
    described = _ship(record) if isinstance(record, Sheet) else _character(record)
    return described | {"assumed": dict(reading.assumed), "unread": list(reading.unread)}


def _ship(sheet: Sheet) -> dict[str, Any]:
    ship = _spelled_out(sheet)
    del ship["weapon"]
    crew = {skill: str(sheet.crew.skill(skill)) for skill in get_args(Skill)}
    return {
        "kind": "ship",
        **ship,
        "crew": {"grade": str(sheet.crew.grade), **crew},
        "weapons": [{"name": weapon.name, "guns": weapon.guns, **_spelled_out(weapon)} for weapon in sheet.weapon],
    }


def _character(character: Character) -> dict[str, Any]:
    return {"kind": "character", **_spelled_out(character), "command": str(character.command)}


def _spelled_out(record: Sheet | Weapon | Character) -> dict[str, Any]:
    fields = msgspec.structs.asdict(record).items()
    return {name: _json_value(value) for name, value in fields if value or name != "picture"}


def _json_value(value: object) -> object:
    match value:
        case Code():
            return str(value)
        case Struct():
            return to_plain(value)
        case float() if value.is_integer():
            return int(value)
        case tuple():
            return [_json_value(item) for item in value]
        case dict():
            return {key: _json_value(item) for key, item in value.items()}
    return value
