"""Which of a block's fields are the ship's own, which belong to each weapon, and which to neither."""

import re
from itertools import islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.formats.statblocks.fields import Field, is_keyed
from d6bridge.formats.statblocks.headings import (
    ARMAMENT,
    ends_in_armament,
    heading_start,
    is_weapon_heading,
    take_heading,
)
from d6bridge.formats.statblocks.labels import WEAPON_LABELS, Label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.reading import Notes
from d6bridge.formats.statblocks.values import CODE, is_figure, is_title, says_none

_SHARED = {Label.SCALE, Label.CREW, Label.SKILL, Label.SPACE, Label.ATMOSPHERE}
_IN_A_WEAPON = {Label.SPACE: Label.RANGE, Label.ATMOSPHERE: Label.AIR_RANGE}
_AFTER_DAMAGE = {Label.RATE, Label.AMMO, Label.AIR_RANGE}
_PARTICULARS = {Label.PASSENGERS, Label.TROOPS, Label.COST, Label.HYPERDRIVE, Label.MOVE}
_ASIDES = {Label.NOTE, Label.UNUSED, Label.TYPE, Label.ORIGIN, Label.PERSONAL, *_PARTICULARS} - {Label.HYPERDRIVE}
_STATS = {Label.SCALE, Label.LENGTH, Label.MANEUVERABILITY, Label.SPACE, Label.HULL, Label.SHIELDS}
_WRAPPING = {Label.CREW_SKILL, Label.SKILL, Label.SHIELDS, Label.ARCS, Label.SENSORS, Label.NOTE}

_NEXT_IN_LIST = re.compile(r"(?<=\))[;,] (?:and )?(?![^()]*+\))")
_LONGEST_WEAPON = 12  # fields
_LONGEST_STAT = 100  # characters
_SHORTEST_PROSE = 20  # words


class WeaponEntry(Struct):
    heading: Line
    details: dict[Label, Field] = {}


class Outline(Struct):
    own: dict[Label, Field] = {}
    weapons: list[WeaponEntry] = []


def outline(fields: list[Field], notes: Notes) -> Outline:
    kept = [Field(Label.START, "", Line(1, ""))]
    for field, below in zip(fields, [*fields[1:], None], strict=True):
        among_weapons = below is not None and below.label in WEAPON_LABELS | _SHARED
        if field.label is Label.MOUNT:
            notes.unread.append(field.line)
            kept[-1].below += field.below
        elif among_weapons and field.label in _ASIDES and not field.below and ends_in_armament(kept[-1]):
            notes.unread.append(field.line)  # it would part a weapon's heading from its details
        elif among_weapons and field.label is Label.PROSE and len(field.below) == 1 and ends_in_armament(field):
            kept.append(replace(field, label=Label.NOTE))  # it describes the weapon above, and not the ship
        else:
            kept.append(field)
    return _Sorter(notes).sort(kept)


class _Sorter:
    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.found = Outline()
        self.weapon: WeaponEntry | None = None
        self.in_weapons = False
        # Past a capsule or another ship's title, stats are no longer taken to be this ship's.
        self.ended = False
        # Once a stat has come twice, what follows describes an option or a variant.
        self.has_repeated = False

    def sort(self, fields: list[Field]) -> Outline:
        for at in range(1, len(fields)):
            above, field = fields[at - 1], fields[at]
            is_detail = self._is_detail(field, above)
            starts_weapon = is_detail and self._starts_weapon(above, fields[at : at + _LONGEST_WEAPON])
            heading = take_heading(above) if starts_weapon else None
            if not is_detail or starts_weapon:
                self._take_bare_headings(above)
            self._check_below(above)
            if starts_weapon:
                self._open_weapon(heading or Line(field.line.number, ""))
            if is_detail:
                self._add_detail(field)
            else:
                self._add_own(field, above)
        self._take_bare_headings(fields[-1])
        self._check_below(fields[-1])
        listed, self.found.weapons = self.found.weapons, []
        for entry in listed:
            if entry is listed[0] or Label.ARCS not in listed[0].details or not _is_remark_on_weapon(entry):
                self.found.weapons.append(entry)
            else:
                self.notes.unread += [
                    Line(field.line.number, f"{entry.heading.text} {field.line.text}")
                    for field in entry.details.values()
                ]
        return self.found

    def _is_detail(self, field: Field, above: Field) -> bool:
        if field.label not in _SHARED:
            return field.label in WEAPON_LABELS
        under_heading = bool(above.below) and is_weapon_heading(above.below[-1])
        return self.in_weapons or (under_heading and field.label in self.found.own)

    def _starts_weapon(self, above: Field, ahead: list[Field]) -> bool:
        """A line between details is a heading if the details below it are ones that this weapon already has."""
        if self.weapon is None:
            return True
        had = self.weapon.details.keys()
        label = _detail_label(ahead[0])
        if not above.below:
            runs_on = above.label is Label.DAMAGE and label not in _AFTER_DAMAGE and heading_start(above.value)
            return bool(runs_on) or (label is Label.ARCS and label in had)
        unbroken = 1 + sum(1 for _ in takewhile(lambda field: not field.below, ahead))
        run = list(takewhile(lambda field: field.label in WEAPON_LABELS | _SHARED, islice(ahead, unbroken)))
        repeats = any(_detail_label(field) in had for field in run)
        looks_like_heading = any(map(is_weapon_heading, above.below))
        if Label.DAMAGE in had:
            return repeats or (looks_like_heading and label not in _AFTER_DAMAGE)
        return label in had or (repeats and looks_like_heading)

    def _open_weapon(self, heading: Line) -> None:
        self.weapon, self.in_weapons = WeaponEntry(heading), True
        if not self.ended:
            self.found.weapons.append(self.weapon)
        elif heading.text:
            self.notes.unread.append(Line(heading.number, f"{heading.text} (left out: it is under another heading)"))

    def _add_detail(self, field: Field) -> None:
        assert self.weapon
        first = self.weapon.details.get(_detail_label(field))
        if first is None or not first.first:  # Range: Space: 1/3/7
            self.weapon.details[_detail_label(field)] = field
        elif field.label is not Label.CREW and not self.ended:
            self.notes.unread.append(field.line)

    def _add_own(self, field: Field, above: Field) -> None:
        label, own = field.label, self.found.own
        is_anothers = self.ended or self.has_repeated or (self.weapon is not None and label in _ASIDES)
        self.has_repeated |= label in own and label in _STATS | _PARTICULARS
        if label is Label.CREW and label in own and not is_anothers and len(own[label].value) < _LONGEST_STAT:
            own[label].value += f", {field.line.text}"  # its gunners, or its skeleton crew
        if label is Label.WEAPONS:
            self._open_armament(above)
        elif label not in _ASIDES:
            self.weapon, self.in_weapons = None, False
        if label is Label.CRAFT and label not in own and self.found.weapons:
            self.notes.assumed["weapon"] = "Weapons stand above the Craft line, and are taken to be this ship's."
        if label is Label.PROSE:
            self.ended = Label.HULL in own
        elif label in _PARTICULARS and is_anothers:
            self.notes.unread += [] if label in own else [field.line]
            return
        elif label in _STATS:
            is_plain = label is Label.SCALE or is_figure(field.first)
            if label in own or (self.ended and not is_plain):
                self.notes.unread.append(field.line)
                return
            self.ended = False
        if label is not Label.BACKUP or CODE.search(field.value):  # a bare `Backup:` can be the hyperdrive's
            own.setdefault(label, field)

    def _open_armament(self, above: Field) -> None:
        self.weapon, self.in_weapons = None, True
        if Label.WEAPONS not in self.found.own:
            self.ended = self.ended and bool(self.found.weapons)
        elif above.below and is_title(above.below[-1].text):
            self.ended = True
        elif self.found.weapons and not self.ended:
            self.notes.assumed["weapon"] = "The block lists more than one armament, and all of them are kept."

    def _take_bare_headings(self, field: Field) -> None:
        """Weapons that are listed with no details, or were cut off from them."""
        if self.ended or not self.in_weapons or field.label in _ASIDES:
            return
        if field.label is Label.WEAPONS and ARMAMENT.search(field.value) and not says_none(field.value):
            field.below[:0] = [Line(field.line.number, item) for item in _NEXT_IN_LIST.split(field.value)]
        bare = list(takewhile(lambda line: is_weapon_heading(line) and ARMAMENT.search(line.text), field.below))
        self.found.weapons += [WeaponEntry(line) for line in bare]
        del field.below[: len(bare)]

    def _check_below(self, field: Field) -> None:
        """Reports the stats among a field's loose lines, up to the title of whatever comes next."""
        if self.ended or field.label in (Label.START, Label.PROSE):
            return
        title = _title_over_prose(field.below)
        self.ended = title is not None and Label.HULL in self.found.own
        wrapped = len(field.wrap) if field.label in _WRAPPING else 0 if field.value else 1
        for line in field.below[wrapped:title]:
            if len(line.text) <= _LONGEST_STAT and (is_keyed(line) or CODE.search(line.text)):
                self.notes.unread.append(line)


def _detail_label(field: Field) -> Label:
    return _IN_A_WEAPON.get(field.label, field.label)


def _is_remark_on_weapon(entry: WeaponEntry) -> bool:
    """Such as `2 targets - Fire Control: 2D`, which has the shape of a weapon but none of the substance."""
    is_aimed = entry.details.keys() & {Label.ARCS, Label.RANGE}
    return bool(entry.details) and not (is_aimed or entry.heading.bullet or ARMAMENT.search(entry.heading.text))


def _title_over_prose(lines: list[Line]) -> int | None:
    words_below = sum(line.text.count(" ") + 1 for line in lines)
    after_stop = True
    for at, line in enumerate(lines):
        words_below -= line.text.count(" ") + 1
        if after_stop and words_below >= _SHORTEST_PROSE and _is_prose_title(line, lines[at + 1]):
            return at
        after_stop = line.text.endswith((".", ")")) or (after_stop and is_title(line.text))
    return None


def _is_prose_title(line: Line, below: Line) -> bool:
    """The first line of a narrow column is short too, but the sentence runs on below it."""
    runs_on = line.text[0].isupper() != below.text[0].isupper()
    return is_title(line.text) and not runs_on and not below.bullet and not is_weapon_heading(line)
