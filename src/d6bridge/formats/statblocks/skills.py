"""Lists of named die codes, such as `Dexterity 3D, blaster 4D, dodge +1D`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from d6bridge.dice.code import Code
from d6bridge.formats.statblocks.labels import exact_label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.values import CODE, DICE, code_of

CORE_ATTRIBUTES = ("dexterity", "knowledge", "mechanical", "perception", "strength", "technical")
ATTRIBUTES = (
    {name: name for name in (*CORE_ATTRIBUTES, "coordination", "presence", "charisma", "metaphysics")}
    | {name[:3]: name for name in CORE_ATTRIBUTES}
    | {"know": "knowledge", "mech": "mechanical", "perc": "perception", "tech": "technical"}
    | {"agility": "dexterity", "agi": "dexterity", "reflexes": "dexterity"}
    | {"physique": "strength", "intellect": "knowledge", "acumen": "perception"}
)

_HEADING = r"(?:attributes|stats): "
_BLANKET = rf"(?:all (?:other )?(?:stats|attributes)(?: and skills)?|{_HEADING}all)(?: are| at)?:? "
_OPENING = rf"(?:{_BLANKET}|(?:{'|'.join(ATTRIBUTES)})[:,]? ?)[0-9]{{1,2}} ?D(?![a-z])"
_NAMED_OPENING = re.compile(rf"(?:{_HEADING}|(?P<name>[^:]{{1,100}}?)(?::|\.| -) ?)??(?={_OPENING})", re.I)
_NEXT_PARAGRAPH = re.compile(rf"\. (?=[^.:]{{1,60}}+: (?:{_BLANKET}|dexterity |agility )[0-9])", re.I)
_FIRST_ATTRIBUTE = re.compile(rf"\b(?={_OPENING})", re.I)
_FIRST_WORDS = re.compile(r"([^.:]{1,60}+)[.:] ")
_ATTRIBUTE = re.compile(rf"\b({'|'.join(ATTRIBUTES)})[:,]? {{0,20}}+\d", re.I)
_ENOUGH_FOR_A_PARAGRAPH = 3  # attributes
_BRACKETED = r" ?[(\[](?P<aside>(?:[^()\[\]]|\([^()]{0,80}+\)){4,600}+)[)\]]"
_ENTRY = re.compile(
    rf"\([^()]{{0,200}}+\)|(?P<bonus>\+ ?)?{DICE}(?:{_BRACKETED})?|\+ ?(?P<bare>[12])(?![\w%])(?= ?(?:[,;.\n]|$))", re.I
)
BLANKET = re.compile(rf"{_BLANKET}{DICE}(?:,? except(?: for)?:?)?", re.I)


class Entry(NamedTuple):
    """A code, all the text between it and the code before, and what is in brackets just after it."""

    lead: str
    code: Code
    is_bonus: bool
    start: int
    aside: str


def opens_attributes(text: str) -> re.Match[str] | None:
    """Matches up to the first attribute, if that starts the line or follows a `name`."""
    return _NAMED_OPENING.match(text)


def attributes_in(text: str) -> set[str]:
    return {ATTRIBUTES.get(name.lower(), name) for name in _ATTRIBUTE.findall(re.sub(r"\([^()]*+\)", "", text))}


def _dice_first(line: Line) -> list[Line]:
    """A paragraph that gives other fields before its attributes, cut so that the attributes open a line."""
    first = _FIRST_ATTRIBUTE.search(line.text) if ":" in line.text else None
    if not first or opens_attributes(line.text):
        return [line]
    fields, dice = line.text[: first.start()].strip(" .,;"), line.text[first.start() :]
    if ":" not in fields or CODE.search(fields) or len(attributes_in(dice)) < _ENOUGH_FOR_A_PARAGRAPH:
        return [line]
    name = _FIRST_WORDS.match(fields)
    if name and not exact_label(name[1]):
        return [Line(line.number, f"{name[1]}: {dice}"), Line(line.number, fields[name.end() :])]
    return [Line(line.number, fields), Line(line.number, dice)]


def split_paragraphs(line: Line) -> list[Line]:
    """One line for each character, where several were pasted with no break between them."""
    after_first_name = max(0, line.text.find(":"))
    cuts = [0, *(found.end() for found in _NEXT_PARAGRAPH.finditer(line.text, after_first_name))]
    if len(cuts) == 1:
        return _dice_first(line)
    return [Line(line.number, line.text[start:end].strip()) for start, end in pairwise([*cuts, len(line.text)])]


def entries(text: str) -> Iterator[Entry]:
    """Codes in brackets are passed over: they belong to gear, or to a remark."""
    previous = 0
    for found in _ENTRY.finditer(text):
        code = Code(0, int(found["bare"])) if found["bare"] else code_of(found) if found["dice"] else None
        if code is not None:
            yield Entry(
                text[previous : found.start()], code, found[0].startswith("+"), found.start(), found["aside"] or ""
            )
            previous = found.end()
