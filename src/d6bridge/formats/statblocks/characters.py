"""A character, from a paragraph or a sheet."""

import re
from bisect import bisect_right
from itertools import accumulate

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.statblocks.blocks import Block
from d6bridge.formats.statblocks.labels import Label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.points import POINTS, read_points
from d6bridge.formats.statblocks.reading import Notes, cite
from d6bridge.formats.statblocks.skills import (
    ATTRIBUTES,
    BLANKET,
    CORE_ATTRIBUTES,
    Entry,
    attributes_in,
    entries,
    opens_attributes,
)
from d6bridge.formats.statblocks.values import DICE_RANGE, code_of, printed_name, tidy_name, without_section_number
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.people import AVERAGE_ATTRIBUTE, Character, Points
from d6bridge.rules.setup.skill_names import attribute_of

_DEEPEST_INDENT = 6  # on a sheet in columns, a line that starts further in is in the next column
_LONGEST_SKILL = 8  # words
_FORCE_SKILLS = ("control", "sense", "alter")
_VARIANT = re.compile(r"[.:\n] ?(?:same )?as [^.\n]{1,80}?\b(?:plus|except|but|with)\b", re.I)
_END_OF_SKILLS = re.compile(
    r"\b(?:move:? ?\d|(?:character|force|fate|body|side) points|(?:strength|physique) damage|force[ -]sensitive"
    r"|(?:special|natural) abilities|equipped with|story factors|force (?:skills|powers))"
    r"|(?:^|[\n.] ?)(?:equipment|gear|weapons?|armou?r|attacks?|special skills|notes?|capsule|description|background"
    r"|(?:dis)?advantages|cybernetics|size|cost|credits) ?(?::|\n)",
    re.I,
)
_SENTENCE = re.compile(r"^\.\s(?:[^.]{3,}+\.\s|[^,]*?\b(?:have|has|gets?|adds?|also|plus)\b)")
_SPECIALISATION = re.compile(r" ?(?:\(([^()]++)\)$|: ?| - )")
_MARKER = re.compile(r"^(?:\([as]\)|skills?:|and\b) ?| ?\([as]\)")
_SKILL_NAME = re.compile(r"[^\W\d_][\w /:&'.-]*+")
_COLUMN_HEADING = r"(?:name|skills?|dice|die|code|total|rating|level|pips|bonus|damage|range|cost|attribute)"
_NO_SKILL = re.compile(rf"(?:{_COLUMN_HEADING}\W*+)++$|.*\d/\d")  # a table's headings, or a weapon with its ranges
_CONDITION = re.compile(
    r"\b(?:with|without|in|when|while|vs|against|if|for|to|or|max|physical|energy|armou?r|damage)\b", re.I
)


def read_character(block: Block, notes: Notes) -> Character:
    lines = block.lines
    first = next(field.line for field in block.fields if field.label is Label.ATTRIBUTES)
    opening = opens_attributes(first.text)
    assert opening, "that is how the field got its label"
    if DICE_RANGE.search(first.text[: opening.end() + 30]):
        raise Unreadable(f"{cite(first)}. A range of dice describes a species, and not one character.")
    below = lines[next(at for at, line in enumerate(lines) if line is first) + 1 :]
    dice = _DiceReader([Line(first.number, first.text[opening.end() :], first.indent), *below], notes)
    dice.read()
    points = read_points("\n".join(line.text for line in lines))
    named = {field.label: field.value.rstrip(".,") for field in reversed(block.fields)}
    title = without_section_number(block.title.text).partition(" - ")[0] if block.title else ""
    names = [without_section_number(opening["name"] or ""), named.get(Label.NAME, ""), title, named.get(Label.TYPE, "")]
    return build_character(list(map(printed_name, names)), dice.attributes, dice.skills, points, notes)


def build_character(
    names: list[str], attributes: dict[str, Code], skills: dict[str, Code], points: dict[str, int], notes: Notes
) -> Character:
    """`names` are the candidates, best first."""
    name = next(filter(None, map(tidy_name, names)), None)
    if name is None:
        notes.assumed["name"] = "The block has no name."
    for attribute in CORE_ATTRIBUTES:
        if attribute not in attributes:
            notes.assumed[f"attributes.{attribute}"] = f"It is not given, so it is rolled at {AVERAGE_ATTRIBUTE}."
    if "command" not in skills:
        notes.assumed["command"] = "Command is not listed, so Perception stands in for it."
    for path in POINTS:
        if path not in points:
            notes.assumed[path] = "No number is given, so the character has none."
    return Character(name or "Unnamed character", attributes, skills).with_points(Points(**points))


class _DiceReader:
    """Reads the lines as one list, so that a skill may wrap. Gear ends the list, and an attribute resumes it."""

    def __init__(self, lines: list[Line], notes: Notes) -> None:
        self.lines = lines
        self.notes = notes
        self.starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
        self.attributes: dict[str, Code] = {}
        self.skills: dict[str, Code] = {}
        self.attribute = AVERAGE_ATTRIBUTE  # the one that the skills now being read are under
        self.parent: tuple[str, Line] | None = None  # the skill that an indented line would specialise
        self.in_list = True
        self.in_columns = any("," not in line.text and len(attributes_in(line.text)) > 1 for line in lines)
        self.last_line: Line | None = None

    def read(self) -> None:
        text = "\n".join(line.text for line in self.lines)
        blanket = BLANKET.search(text.replace("\n", " "))
        if blanket:
            self.attribute = code_of(blanket) or AVERAGE_ATTRIBUTE
            text = text[: blanket.start()] + "," * len(blanket[0]) + text[blanket.end() :]
        base = self.attribute
        if variant := _VARIANT.search(text):
            line = self._line_at(variant.end() - 1)
            self.notes.unread.append(
                Line(line.number, f"{variant[0][1:].strip()}... (left out: it describes someone else)")
            )
            text = text[: variant.start()]
        for entry in entries(text):
            self._add(entry)
            self.last_line = self._line_at(entry.start)
        if blanket:
            self.attributes = dict.fromkeys(CORE_ATTRIBUTES, base) | self.attributes

    def _line_at(self, offset: int) -> Line:
        return self.lines[bisect_right(self.starts, offset) - 1]

    def _add(self, entry: Entry) -> None:
        line = self._line_at(entry.start)
        lead = entry.lead.lower().rstrip(" ,:=\n")
        last_word = re.split(r"[,;.\n|\u2022] ?|skills: ", lead)[-1].strip()
        ends_list = bool(_END_OF_SKILLS.search(entry.lead))
        if last_word in ATTRIBUTES and ATTRIBUTES[last_word] not in self.attributes and not entry.is_bonus:
            if self.in_list and not ends_list:
                self._pass_over(lead.removesuffix(last_word), entry)
            self.attributes[ATTRIBUTES[last_word]] = self.attribute = entry.code
            self.in_list, self.parent = True, None
            self._add_bracketed(entry, "", entry.code)
        elif last_word in _FORCE_SKILLS:
            self.skills.setdefault(last_word, entry.code)
            self.in_list = False
        elif ends_list:
            self.in_list = False
        elif self.in_list:
            self._add_skill(lead, entry, line)

    def _add_skill(self, lead: str, entry: Entry, line: Line) -> None:
        lead = re.sub(r"^ ?\([^()]{2,}+\)", "", lead)  # a remark on the code before
        # A name runs over a line break only in a list with commas; on a sheet each line stands alone.
        wraps = "," in line.text or "," in lead
        *passed, written = re.split(r"[,;|\u2022]" if wraps else r"[,;|\u2022\n]", lead)
        if _SENTENCE.search(lead) or any(len(words.split()) > _LONGEST_SKILL for words in (*passed, written)):
            self.in_list = False  # this is prose, such as a footnote
            self.notes.unread.append(line)
            return
        name = _skill_name(written)
        if name is None:
            self.notes.unread.append(line)
            return
        self._pass_over(" ".join(passed), entry)
        opens_line = line is not self.last_line
        if self.parent and opens_line and not wraps and self._is_indented(line, self.parent[1]):
            name = f"{self.parent[0]}: {name.rpartition(': ')[2]}"[:MAX_NAME]
        elif opens_line or not self.in_columns:
            self.parent = (name, line)
        above = self.attributes.get(attribute_of(name) or "", self.attribute) if self.in_columns else self.attribute
        self._learn(name, entry, above)
        self._add_bracketed(entry, f"{name}: ", self.skills[name])

    def _is_indented(self, line: Line, under: Line) -> bool:
        depth = line.indent - under.indent
        return depth > 0 and not (self.in_columns and depth > _DEEPEST_INDENT)

    def _add_bracketed(self, entry: Entry, prefix: str, base: Code) -> None:
        """Brackets list an attribute's skills, or a skill's specialisations, unless they say when a code applies."""
        if _CONDITION.search(entry.aside):
            return
        for inner in entries(entry.aside):
            if name := _skill_name(re.split(r"[,;]", inner.lead.lower().rstrip(" :"))[-1]):
                name = f"{prefix}{name.rpartition(': ')[2]}"[:MAX_NAME] if prefix else name
                self._learn(name, inner, base)
                self._add_bracketed(inner, f"{name}: ", self.skills[name])

    def _learn(self, name: str, entry: Entry, attribute: Code) -> None:
        base = self.skills.get(name.rpartition(":")[0], attribute)
        self.skills.setdefault(name, Code.rating((base + entry.code).in_pips) if entry.is_bonus else entry.code)

    def _pass_over(self, words: str, entry: Entry) -> None:
        """Reports words with no dice between two entries, such as `dodge four dice`."""
        if word := re.search(r"[a-z]{3,}", re.sub(r"\([^()]*+\)|\bskills\b|\band\b", "", words)):
            offset = max(0, entry.lead.lower().find(word[0])) - len(entry.lead)
            self.notes.unread.append(self._line_at(min(entry.start, entry.start + offset)))


def _skill_name(written: str) -> str | None:
    """Lower case, with any specialisation after a colon."""
    name = _MARKER.sub("", " ".join(written.replace("-\n", "-").replace("/\n", "/").split()).strip(" .*"))
    if len(name) > MAX_NAME:
        return None
    name = _SPECIALISATION.sub(lambda found: f": {found[1] or ''}", name).strip(" :-")
    return name if _SKILL_NAME.fullmatch(name) and not _NO_SKILL.match(name) and len(name) <= MAX_NAME else None
