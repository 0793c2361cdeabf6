"""Lines cut at their labels, wherever on a line those fall."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.formats.statblocks.labels import WEAPON_LABELS, Label, closest_label, exact_label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.skills import opens_attributes, split_paragraphs
from d6bridge.formats.statblocks.values import CODE

_LONGEST_LABEL = 60
_LONGEST_WRAP = 6  # lines
_COLON = re.compile(r"\([^()]{0,200}+\)|(:)")  # a colon in brackets is part of a remark
_WORDS_AT_END = re.compile(r"(?<![a-z])([a-z/-]++(?: [a-z/-]++){0,2})(?: ?\([^()]*+\))?[ ;.]*+$", re.I)
_NO_COLON = re.compile(
    r"(fire arc|scale) (?=[a-z]++(?:$|[,/]))"
    r"|(weapons) (?:\([^()]*+\):? ?|[^:.]{1,60}+:$)"  # Weapons after the refit:
    r"|([a-z]++(?: [a-z]++){0,2})(?: ?[;=] ?|(?:\.| -)? ?(?=\+?\d)|$)",
    re.I,
)
_HEADINGS = {Label.SENSORS, Label.WEAPONS, Label.NOTE, Label.PROSE}
_SKILL_LISTS = {Label.CREW_SKILL, Label.SKILL}
_ALSO_SKILLS = {Label.SHIELDS, Label.SENSORS, Label.COMMAND, Label.TACTICS, Label.WEAPONS}
_GLUED_WORD = re.compile(r"(?<=[a-z])[A-Z]")
_OPEN_LIST = re.compile(r"(?:[,;]|\bstarship|\bship)$", re.I)
_SHARED_LABEL = re.compile(r"((?:[a-z ]{1,30}?(?:/|&| and )){1,3}[a-z ]{1,30}+):(.{1,200}+)$", re.I)
_ALSO_A_MOUNTS = {Label.HULL, Label.SHIELDS, Label.LENGTH, Label.SENSORS}
_ANYWHERE = {Label.SCALE, Label.CREW, Label.SKILL, Label.SPACE, Label.ATMOSPHERE, Label.UNUSED, Label.COST}
_KEYED = re.compile(r"[^\s:]++(?: [^\s:]++){0,2} ?:")


class Field(Struct):
    """A label and its value, which together are `line`, and the unlabelled lines `below` them."""

    label: Label
    value: str
    line: Line
    below: list[Line] = []

    @property
    def lines(self) -> list[Line]:
        return [self.line, *self.below]

    @property
    def first(self) -> str:
        """The value, from the next line if the label stands alone."""
        return self.value or (self.below[0].text if self.below else "")

    @property
    def wrap(self) -> list[Line]:
        """The lines below that may be the rest of the value."""
        lines = self.below[:_LONGEST_WRAP]
        return lines[: next((at for at, line in enumerate(lines) if is_keyed(line) and not self._is_list), None)]

    @property
    def whole(self) -> str:
        return " ".join([self.value, *(line.text for line in self.wrap)]).strip()

    @property
    def _is_list(self) -> bool:
        return self.label in _SKILL_LISTS or not self.value


class _Mark(NamedTuple):
    label: Label
    start: int
    end: int


def is_keyed(line: Line) -> bool:
    """Whether the line is shaped like a field, though its label may be unknown."""
    return bool(_KEYED.match(line.text))


def split_fields(lines: list[Line]) -> list[Field]:
    fields = [Field(Label.START, "", Line(1, ""))]
    _mend_wrapped_labels(lines)
    for line in chain.from_iterable(map(split_paragraphs, lines)):
        if opens_attributes(line.text):
            fields.append(Field(Label.ATTRIBUTES, line.text, line))
            continue
        text = _with_own_labels(line.text)
        marks = [] if _continues_list(fields[-1], text) else _marks(text, fields[-1].label)
        starts = [*(mark.start for mark in marks), len(text)]
        if lead := text[: starts[0]].strip():
            fields[-1].below.append(replace(line, text=lead))
        for mark, end in zip(marks, starts[1:], strict=True):
            part = replace(line, text=text[mark.start : end].strip())
            fields.append(Field(mark.label, text[mark.end : end].strip(" :;|\u2022"), part))
    _mark_mounts(fields)
    return fields


def _with_own_labels(text: str) -> str:
    """`Hull/Shields: 4D/2D`, or `Hull/Shields: Shields 2D, Hull 4D`, as two fields."""
    shared = _SHARED_LABEL.match(text)
    if not shared or exact_label(shared[1]):
        return text
    names = [name.strip() for name in re.split(r"/|&| and ", shared[1])]
    labels = set(map(closest_label, names))
    parts = [part.strip(" .") for part in re.split(r"[/;&]|[,.] | and |(?<=[\dD]) (?=[A-Z][a-z]++:? \d)", shared[2])]
    if None in labels or not len(labels) == len(names) == len(parts):
        return text
    fields = []
    for name, part in zip(names, parts, strict=True):
        own = next((word for word in re.findall(r"[A-Za-z]++", part) if closest_label(word) in labels), None)
        fields.append(f"{own}: {part.replace(own, '').strip(' :()')}" if own else f"{name}: {part}")
    return " ".join(fields)


def _mark_mounts(fields: list[Field]) -> None:
    """A stat that comes again in the midst of the weapons is one turret's. It neither ends them nor starts a ship."""
    telling = [field for field in fields if field.label not in _ANYWHERE]
    seen: set[Label] = set()
    in_weapons = False
    for field, below in pairwise(telling):
        if in_weapons and field.label in seen and below.label in WEAPON_LABELS:
            field.label = Label.MOUNT
        else:
            seen |= {field.label} & _ALSO_A_MOUNTS
            in_weapons = field.label in WEAPON_LABELS or field.label is Label.WEAPONS


def _continues_list(above: Field, text: str) -> bool:
    """Whether `Shields: 3D` is the crew's next skill: their list broke off, or has one such skill to a line."""
    name, _, value = text[:_LONGEST_LABEL].partition(":")
    if above.label is not Label.CREW_SKILL or exact_label(name) not in _ALSO_SKILLS or not CODE.match(value.strip()):
        return False
    return bool(_OPEN_LIST.search(above.lines[-1].text[-10:]) or (above.below and is_keyed(above.below[-1])))


def _mend_wrapped_labels(lines: list[Line]) -> None:
    """Where a line ends in the middle of a label such as `Fire Control:`, move its first word down."""
    for above, line in pairwise(lines):
        rest, colon, _ = line.text[:_LONGEST_LABEL].partition(":")
        kept, _, word = above.text.rpartition(" ")
        if colon and rest and word.isalpha() and exact_label(word + rest) and exact_label(rest) is not Label.CRAFT:
            above.text, line.text = kept, f"{word} {line.text}"


def _marks(text: str, previous: Label) -> list[_Mark]:
    marks: list[_Mark] = []
    for mark in _marks_at_colons(text):
        within = marks[-1].label if marks else previous
        if not (mark.start and _is_listed_skill(mark.label, within)):
            marks.append(mark)
    if marks and not marks[0].start:
        return marks
    opening = _mark_without_colon(text)
    if opening and not (_is_listed_skill(opening.label, previous) and opening.end < len(text)):
        return [opening, *(mark for mark in marks if mark.start >= opening.end)]
    if len(marks) == 1 and _ends_longer_label(text, marks[0]):
        return []
    return marks


def _is_listed_skill(label: Label, within: Label) -> bool:
    return label in _ALSO_SKILLS and within in _SKILL_LISTS


def _ends_longer_label(text: str, mark: _Mark) -> bool:
    """`Escape Craft:` is not `Craft:`, though `Twin Cannon Fire Arc:` is `Fire Arc:`."""
    before = text[: mark.start]
    return " " not in text[mark.start : mark.end] and before.endswith(" ") and before.replace(" ", "").isalpha()


def _marks_at_colons(text: str) -> Iterator[_Mark]:
    previous = 0
    for colon in _COLON.finditer(text):
        if not colon[1]:
            continue
        found = _WORDS_AT_END.search(text, max(previous, colon.start() - _LONGEST_LABEL), colon.start())
        previous = colon.end()
        words = found[1] if found else ""
        while found and words:
            if label := closest_label(words):
                yield _Mark(label, found.end(1) - len(words), colon.end())
                break
            first, _, rest = words.partition(" ")
            glued = _GLUED_WORD.search(first)  # usualDamage
            words = words[glued.start() :] if glued else rest


def _mark_without_colon(text: str) -> _Mark | None:
    """Such as `Hull 4D`, `Crew; 2` or a bare `Weapons`."""
    found = _NO_COLON.match(text)
    label = closest_label(found[1] or found[2] or found[3]) if found else None
    if not found or not label or (found.end() == len(text) and label not in _HEADINGS):
        return None
    return _Mark(label, 0, found.end())
