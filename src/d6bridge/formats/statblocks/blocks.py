"""Where one ship or character ends and the next begins."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Literal

from msgspec import Struct

from d6bridge.formats.statblocks.fields import Field, is_keyed
from d6bridge.formats.statblocks.labels import WEAPON_LABELS, Label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.skills import BLANKET, attributes_in, entries, opens_attributes
from d6bridge.formats.statblocks.values import is_figure, is_title, read_scale, words_in

Kind = Literal["ship", "character"]

# A ship has each of these once, so a second begins another ship.
_ONCE_A_SHIP = {Label.CRAFT, Label.LENGTH, Label.MANEUVERABILITY, Label.HULL}
_MEASURES = {Label.LENGTH, Label.MANEUVERABILITY, Label.SPACE, Label.HULL, Label.SHIELDS}
_BODY = {Label.MANEUVERABILITY, Label.HULL}
_IN_ARMAMENT = {*WEAPON_LABELS, Label.WEAPONS, Label.SCALE, Label.CREW, Label.SKILL}
_IDENTITY = {Label.NAME, Label.CRAFT, Label.TYPE}
_ABOVE_A_NAME = {*_IDENTITY, Label.ORIGIN, Label.SCALE, Label.PERSONAL}
_HEADER: dict[Kind, set[Label]] = {
    "ship": {
        *_IDENTITY,
        *(Label.ORIGIN, Label.SCALE, Label.SKILL, Label.CREW, Label.CREW_SKILL, Label.PASSENGERS, Label.TROOPS),
        *(Label.UNUSED, Label.COST, Label.HYPERDRIVE, Label.BACKUP_DRIVE, Label.NAVIGATION),
        *(Label.SPACE, Label.MOVE, Label.ATMOSPHERE),
    },
    "character": {Label.NAME, Label.TYPE, Label.ORIGIN, Label.PERSONAL, Label.MOVE},
}
_BETWEEN_NAME_AND_DICE = {*_HEADER["character"], Label.UNUSED, Label.COST, Label.NOTE, Label.PROSE}
# What a web page or a form prints around its contents.
_FURNITURE = re.compile(
    r"^[<>\xab\u2190-\u21ff\[]|[>\xbb\u2190-\u21ff]| \| |https?:|www\.|\xa9|\bhere$"
    r"|^(?:(?:go )?back|return|skip|jump|go) to\b|^(?:click|posted|printed|last (?:edited|updated)|copyright)\b"
    r"|^(?:(?:main|home|next|previous|edit|print|top of|table of)(?: this)? ?)?"
    r"(?:home|page|menu|index|contents|navigation|search|edit|back|next|top|advertisement|portrait|image)(?: \d.*)?$",
    re.I,
)
_ALL = "all attributes"  # a block that says this need not name any, so no repeat shows where the next begins
_ENOUGH_STATS = 2
_ENOUGH_TO_STAND_APART = 3
_ENOUGH_ATTRIBUTES = 2
_LONGEST_SCALE = 40
_LONGEST_PLAIN_TITLE = 4  # words, of one in lower case


class Block(Struct):
    kind: Kind
    title: Line | None
    fields: list[Field]

    @property
    def lines(self) -> list[Line]:
        lines = [line for field in self.fields for line in field.lines if line.text]
        return [self.title, *lines] if self.title else lines


def split_blocks(fields: list[Field]) -> list[Block]:
    """Stats too few to be a block, such as those that prose repeats, stay with the block above them."""
    starts: list[tuple[Kind, int]] = []
    for (kind, start), (_, end) in pairwise([*_candidates(fields), ("ship", len(fields))]):
        follows_ship = bool(starts) and starts[-1][0] == "ship"
        if _is_ship(fields[start:end], follows_ship) if kind == "ship" else _is_character(fields[start:end]):
            starts.append((kind, start))
    # A PDF can put a ship's weapons above its Craft line.
    starts = [
        (kind, start if kind != "ship" else _weapons_start(fields, start) if at else 1)
        for at, (kind, start) in enumerate(starts)
    ]
    blocks: list[Block] = []
    for (kind, start), (_, end) in pairwise([*starts, ("ship", len(fields))]):
        own, above = fields[start:end], fields[start - 1].below
        if own[0].label in WEAPON_LABELS and above:
            own.insert(0, Field(Label.WEAPONS, "", Line(above[-1].number, ""), [above.pop()]))
        blocks.append(Block(kind, _take_title(fields, start, is_first=not blocks), own))
    return blocks


def _weapons_start(fields: list[Field], start: int) -> int:
    """Where a block with no title begins, if weapons run up from it to a title in capitals."""
    at = start
    while not _title_of(fields[start - 1].below) and fields[at - 1].label in _IN_ARMAMENT:
        at -= 1
        lines = fields[at - 1].below if fields[at].label is Label.WEAPONS else fields[at - 1].below[:-1]
        if (title := _title_of(lines)) and title.text.isupper() and not fields[at].line.text.isupper():
            return at
    return start


def _candidates(fields: list[Field]) -> Iterator[tuple[Kind, int]]:
    """A block may start where the kind of stats changes, one that a block has once comes again, or a new name does."""
    current: Kind | None = None
    seen: set[Label | str] = set()
    floor = 1
    for at, field in enumerate(fields):
        kind: Kind
        marks: set[Label | str]
        if field.label is Label.ATTRIBUTES:
            kind, marks = "character", {*attributes_in(field.value), *(_ALL for _ in BLANKET.finditer(field.value))}
        elif field.label in _ONCE_A_SHIP:
            kind, marks = "ship", {field.label}
        else:
            continue
        start = _header_start(fields, at, floor, _HEADER[kind])
        if kind == "character" and not _introduces_character(field):
            start = min(start, _name_above(fields, at, floor))
        if kind == "ship":
            is_apart = any(above.label not in _HEADER[kind] for above in fields[floor:at])
            follows_stats = bool(seen & _BODY) or (is_apart and Label.CRAFT not in seen)
            is_named_afresh = follows_stats and any(above.label in _IDENTITY for above in fields[start : at + 1])
        else:
            is_titled = _title_of(fields[start - 1].below) is not None
            is_named_afresh = _introduces_character(field) or (is_titled and _ALL in marks | seen)
        if kind != current or marks & seen or is_named_afresh:
            yield kind, start
            current, seen = kind, set()
        seen |= marks
        floor = at + 1


def _introduces_character(field: Field) -> bool:
    opening = opens_attributes(field.value) if field.label is Label.ATTRIBUTES else None
    return bool(opening and opening["name"] and (":" in opening[0] or BLANKET.match(field.value, opening.end())))


def _header_start(fields: list[Field], at: int, floor: int, header: set[Label]) -> int:
    """Goes up through the fields that head a block, to a title or else the highest that names it."""
    start = at
    if _introduces_character(fields[at]):
        return start
    for above in range(at - 1, floor - 2, -1):
        field = fields[above]
        if _title_of(field.below) and field.value[-1:] != ",":
            return above + 1
        is_named = fields[start].label in (Label.NAME, Label.CRAFT)
        if above < floor or field.label not in (_ABOVE_A_NAME & header if is_named else header):
            break
        if field.label in _IDENTITY or field.label is Label.SCALE or above == 1:
            start = above
    return start


def _name_above(fields: list[Field], at: int, floor: int) -> int:
    """A Name field heads a character's sheet, whatever captions lie between it and the dice."""
    for above in range(at - 1, floor - 1, -1):
        if fields[above].label not in _BETWEEN_NAME_AND_DICE:
            break
        if fields[above].label is Label.NAME:
            return above
    return at


def _is_ship(fields: list[Field], follows_ship: bool) -> bool:
    stats = {field.label for field in fields if _is_ship_stat(field)}
    needed = _ENOUGH_TO_STAND_APART if follows_ship and Label.CRAFT not in stats else _ENOUGH_STATS
    return len(stats) >= needed


def _is_ship_stat(field: Field) -> bool:
    if field.label is Label.SCALE:
        return len(field.first) <= _LONGEST_SCALE and read_scale(field.first) is not None
    if field.label is Label.CRAFT:
        return bool(field.value)
    return field.label in _MEASURES and is_figure(field.first)


def _is_character(fields: list[Field]) -> bool:
    dice = [field for field in fields if field.label is Label.ATTRIBUTES]
    text = " ".join(line.text for field in dice for line in field.lines)
    cut_short = _introduces_character(dice[0]) and len(list(entries(dice[0].value))) > 1
    return cut_short or bool(BLANKET.search(text)) or len(attributes_in(text)) >= _ENOUGH_ATTRIBUTES


def _title_of(above: list[Line]) -> Line | None:
    loose = (line for line in reversed(above) if not is_keyed(line) or line.text.endswith(":"))
    last = next((line for line in loose if not _FURNITURE.search(line.text)), None)
    return last if last and not last.bullet and is_title(last.text) else None


def _take_title(fields: list[Field], start: int, *, is_first: bool) -> Line | None:
    """The line over a block. Prose may come between the first block and its title, at the top of the text."""
    above = fields[start - 1].below
    if _introduces_character(fields[start]):
        return None
    title = _title_of(above) or (_title_of(fields[0].below[:1]) if is_first else None)
    if title is None or is_first:
        return title
    if _ends_block(title, fields[start - 1]) or _is_left_over(title, fields, start):
        return None
    above[:] = [line for line in above if line is not title]
    return title


def _ends_block(line: Line, field: Field) -> bool:
    """Whether a line that could be a title is rather the end of the field or the prose above it."""
    is_wrapped = field.below[:1] == [line] and field.value.endswith(("-", ","))
    is_prose = line.text[0].islower() and line.text.count(" ") >= _LONGEST_PLAIN_TITLE
    return line.ends_page or is_wrapped or is_prose


def _is_left_over(line: Line, fields: list[Field], start: int) -> bool:
    """Whether it touches the text above, and stands apart from a block that gives itself quite another name."""
    touches_above = any(above.number == line.number - 1 for above in fields[start - 1].lines)
    header = takewhile(lambda field: field.label in _ABOVE_A_NAME, fields[start : start + len(_ABOVE_A_NAME)])
    named = words_in(" ".join(field.value for field in header if field.label in _IDENTITY))
    is_apart = fields[start].line.number > line.number + 1
    return touches_above and is_apart and bool(named) and not named & words_in(line.text)
