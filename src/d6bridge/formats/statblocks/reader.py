"""From pasted text to records, or to the reason that there are none."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.formats.statblocks import foundry
from d6bridge.formats.statblocks.blocks import Block, split_blocks
from d6bridge.formats.statblocks.characters import read_character
from d6bridge.formats.statblocks.fields import Field, split_fields
from d6bridge.formats.statblocks.grids import without_columns
from d6bridge.formats.statblocks.labels import Label
from d6bridge.formats.statblocks.lines import plain_lines
from d6bridge.formats.statblocks.reading import Notes, Reading, cite
from d6bridge.formats.statblocks.ships import read_ship
from d6bridge.formats.statblocks.values import read_code

MAX_TEXT = 2_000_000

_LINE_END = re.compile(r"\r\n?|[\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\ud800-\udfff]")
_WRAPPING = re.compile(r"\x1b\[[0-9;]{0,20}m|^```\w*+$", re.M)  # terminal colours, and a chat's code fence
_YAML_OPENING = re.compile(r"(?:#.*+\n|\s)*+(?:---[ ]*+\n\s*+)?(?:[^\n:]++:[ ]*+\n\s*?(?:  |- )|- \w++:)")
_YAML_KEY = re.compile(r"^[ -]++[a-z_]++:|^[ -]*+[A-Za-z]++_\w++:|^[ -]++[\w ]++: [\"'\[{]", re.M)
_ENOUGH_YAML_KEYS = 3
_WANTED = (
    "A ship needs lines such as 'Scale: Capital' and 'Hull: 4D', "
    "and a character needs attributes such as 'Dexterity 3D' and 'Perception 2D+1'."
)


def read_stat_blocks(text: str) -> list[Reading]:
    """Every ship and character in the text, in order. Raises `Unreadable` if there is none.

    A block that is refused among others is reported in the `unread` of the first record.
    """
    if len(text) > MAX_TEXT:
        raise Unreadable(f"The text has {len(text):,} characters, and the limit is {MAX_TEXT:,}. Import it in parts.")
    text = _LINE_END.sub("\n", text.lstrip("\ufeff"))
    text = _WRAPPING.sub("", _NOT_TEXT.sub("\ufffd", text))
    readings, refusals = [], []
    for read in _readers(text):
        try:
            readings.append(read())
        except Unreadable as refusal:
            refusals.append(str(refusal))
    if not readings:
        raise Unreadable(refusals[0])
    return [replace(readings[0], unread=(*readings[0].unread, *refusals)), *readings[1:]]


def _readers(text: str) -> list[Callable[[], Reading]]:
    """One for each block, and at least one."""
    if _YAML_OPENING.match(text) and len(_YAML_KEY.findall(text)) >= _ENOUGH_YAML_KEYS:
        raise Unreadable("line 1: This is YAML, in which each project has its own layout. Paste the printed block.")
    exports = list(foundry.find_exports(text))
    pasted = _blanked(text, [export.span for export in exports]).split("\n")
    fields = split_fields(plain_lines(without_columns(pasted)))
    blocks = split_blocks(fields)
    if not blocks and not exports:
        raise Unreadable(_why_no_block(fields))
    by_line = [(export.line, partial(foundry.read_actor, export)) for export in exports]
    by_line += [
        (block.fields[0].line.number, partial(_read_block, block, source))
        for block, source in zip(blocks, _sources(blocks, pasted), strict=True)
    ]
    return [read for _, read in sorted(by_line, key=lambda reader: reader[0])]


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """Only the line ends of each span are kept, so that the other lines keep their numbers."""
    kept, at = [], 0
    for start, end in spans:
        kept += [text[at:start], "\n" * text.count("\n", start, end)]
        at = end
    return "".join([*kept, text[at:]])


def _read_block(block: Block, source: str) -> Reading:
    notes = Notes()
    record = read_ship(block, notes) if block.kind == "ship" else read_character(block, notes)
    return notes.reading(record, source, block.fields[0].line.number)


def _sources(blocks: list[Block], pasted: list[str]) -> list[str]:
    """Each block's lines as pasted, or as cleaned if it shares a line with its neighbour."""
    lines = [block.lines for block in blocks]
    spans = [(0, 0), *((own[0].number, own[-1].number) for own in lines), (len(pasted) + 1, 0)]
    return [
        "\n".join(pasted[first - 1 : last] if above < first and last < below else (line.text for line in own))
        for own, (_, above), (first, last), (below, _) in zip(lines, spans, spans[1:], spans[2:], strict=False)
    ]


def _why_no_block(fields: list[Field]) -> str:
    lines = [line for field in fields for line in field.lines if line.text]
    if not lines:
        return f"There is no text to read. {_WANTED}"
    for field in fields:
        if field.label is Label.HULL and read_code(field.first) is None:
            return f"{cite(field.line)}. That is not a die code, and there are too few other stats. {_WANTED}"
    if len(fields) > 1:
        return f"{cite(fields[1].line)}. There are too few stats here for a stat block. {_WANTED}"
    return f"{cite(lines[0])}. No stat block starts here or below. {_WANTED}"
