"""Actors exported from Foundry's od6s system, where dice are counted in pips."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from d6bridge.dice.code import MAX_DICE, PIPS_PER_DIE, Code
from d6bridge.errors import Unreadable, quoted
from d6bridge.formats.statblocks.characters import build_character
from d6bridge.formats.statblocks.fields import Field
from d6bridge.formats.statblocks.labels import Label
from d6bridge.formats.statblocks.lines import Line, plain
from d6bridge.formats.statblocks.outline import Outline, WeaponEntry
from d6bridge.formats.statblocks.reading import Notes, Reading
from d6bridge.formats.statblocks.ships import build_ship
from d6bridge.formats.statblocks.skills import ATTRIBUTES
from d6bridge.formats.statblocks.values import tidy_name
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.sheets import SCALE_DICE, Sheet

_START = re.compile(r'(\[\s*+)?(?=\{\s*+(?:"[^"\n]{0,200}+"\s*+:|\}(?!\})))')
_BETWEEN_ACTORS = re.compile(r"[\s,\]]*+")
_PEOPLE = ("character", "npc", "creature")
_SCALE_OF_PIPS = {dice * PIPS_PER_DIE: scale for scale, dice in SCALE_DICE.items() if dice}
_POINTS = {"character_points": "characterpoints.value", "force_points": "fatepoints.value"}


class Export(NamedTuple):
    """One JSON object in a paste. `span` takes in the brackets and commas of a list around it."""

    line: int
    span: tuple[int, int]
    source: str
    data: object
    fault: str = ""


def find_exports(text: str) -> Iterator[Export]:
    """Each object, alone, in a list or among other text. Nothing shows where a broken one ends, so it is the last."""
    decoder = json.JSONDecoder(strict=False)
    line, counted, at = 1, 0, 0
    while found := _START.search(text, at):
        start = found.end()
        line, counted = line + text.count("\n", counted, start), start
        try:
            data, end = decoder.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            yield Export(line, (found.start(), len(text)), "", None, _fault(error, line))
            return
        gap = _BETWEEN_ACTORS.match(text, end)
        assert gap, "the pattern may be empty"
        at = gap.end()
        yield Export(line, (found.start(), at), text[start:end], data)


def _fault(error: Exception, line: int) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno}: This JSON is broken or cut short ({error.msg})."
    return f"line {line}: This JSON is nested too deeply, or has too long a number."


def read_actor(export: Export) -> Reading:
    if export.fault:
        raise Unreadable(export.fault)
    actor, notes, line = _Document(export.data), Notes(), export.line
    record: Sheet | Character
    if actor.kind == "starship" and actor.code("toughness.score") is not None:
        record = _ship(actor, line, notes)
    elif actor.kind in _PEOPLE and _attributes(actor):
        points = {path: int(n) for path, key in _POINTS.items() if (n := actor.number(key)) is not None}
        record = build_character([actor.name], _attributes(actor), _skills(actor, line, notes), points, notes)
    elif actor.kind == "vehicle":
        raise Unreadable(f"line {line}: {quoted(actor.name)} is a ground vehicle, and not a starship.")
    else:
        raise Unreadable(f"line {line}: This JSON is not a starship or character exported from Foundry's od6s system.")
    return notes.reading(record, export.source, line)


class _Document:
    """An actor or an item. Any part of it may be missing or of the wrong type."""

    def __init__(self, data: object) -> None:
        self.top: dict[str, Any] = data if isinstance(data, dict) else {}
        self.body = self.top.get("system") or self.top.get("data")
        self.kind = _as_text(self.top.get("type"))
        self.name = _as_text(self.top.get("name"))

    def items(self, *kinds: str) -> list["_Document"]:
        listed = self.top.get("items")
        return [item for item in map(_Document, listed if isinstance(listed, list) else []) if item.kind in kinds]

    def text(self, path: str) -> str:
        value = self.body
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return _as_text(value)

    def number(self, path: str) -> float | None:
        text = self.text(path)
        return float(text) if re.fullmatch(r"-?[0-9]{1,9}(?:\.[0-9]{1,20})?", text) else None

    def code(self, path: str) -> Code | None:
        pips = self.number(path)
        return Code.rating(int(pips)) if pips is not None and pips <= MAX_DICE * PIPS_PER_DIE else None

    def dice(self, path: str, bonus: str = "") -> str:
        """As a stat block would print them, with the pips at `bonus` added."""
        code = self.code(path)
        return self.text(path) if code is None else str(Code.rating(code.in_pips + int(self.number(bonus) or 0)))

    def flag(self, key: str) -> bool:
        return isinstance(self.body, dict) and self.body.get(key) is True

    def unless_zero(self, path: str) -> str:
        return "" if self.number(path) == 0 else self.text(path)


def _as_text(value: object) -> str:
    return " ".join(plain(str(value)).split()) if type(value) in (str, int, float) else ""


def _fields(line: int, printed: dict[Label, str]) -> dict[Label, Field]:
    return {
        label: Field(label, value, Line(line, f"{label.name.capitalize().replace('_', ' ')}: {value}"))
        for label, value in printed.items()
        if value
    }


def _ship(actor: _Document, line: int, notes: Notes) -> Sheet:
    own = {
        Label.SCALE: _scale(actor),
        Label.SKILL: actor.text("skill.value"),
        Label.LENGTH: actor.unless_zero("length.value"),
        Label.HULL: actor.dice("toughness.score"),
        Label.SHIELDS: actor.dice("shields.value") if actor.number("shields.value") != 0 else "None",
        Label.MANEUVERABILITY: actor.dice("maneuverability.score"),
        Label.SPACE: actor.text("move.value"),
        Label.CREW: actor.unless_zero("crew.value"),
        Label.COST: actor.unless_zero("cost.value"),
        Label.HYPERDRIVE: actor.unless_zero("interstellar_drive.value"),
    }
    if actor.number("armor.score"):
        notes.unread.append(Line(line, f"Armor: {actor.dice('armor.score')}"))
    weapons = [_weapon(item, line) for item in actor.items("starship-weapon", "vehicle-weapon")]
    return build_ship(
        [actor.name], Outline(_fields(line, own), weapons), _skills(actor, line, notes).items(), None, notes
    )


def _weapon(item: _Document, line: int) -> WeaponEntry:
    ranges = [item.unless_zero(f"range.{band}") for band in ("short", "medium", "long")]
    details = {
        Label.ARCS: item.text("arc.value"),
        Label.SCALE: _scale(item),
        Label.SKILL: item.text("skill.value"),
        Label.FIRE_CONTROL: item.dice("fire_control.score", "mods.attack"),
        Label.RANGE: "/".join(filter(None, ranges)),
        Label.DAMAGE: item.dice("damage.score", "mods.damage") if item.unless_zero("damage.score") else "None",
        Label.AMMO: item.unless_zero("ammo.value"),
    }
    return WeaponEntry(Line(line, item.name), _fields(line, details))


def _scale(document: _Document) -> str:
    return _SCALE_OF_PIPS.get(int(document.number("scale.score") or 0)) or document.unless_zero("scale.score")


def _attributes(actor: _Document) -> dict[str, Code]:
    """od6s works out `score` and `mod` afresh each time that it loads an actor, so the stored ones are stale."""
    pips = {
        name: int(base)
        for key, name in (ATTRIBUTES | {"met": "metaphysics"}).items()
        if (base := actor.number(f"attributes.{key}.base")) is not None
    }
    if not any(pips.values()):
        return {}
    return {name: Code.rating(total) for name, total in pips.items() if total or name != "metaphysics"}


def _skills(actor: _Document, line: int, notes: Notes) -> dict[str, Code]:
    """An item's `base` and `mod` are its pips above its attribute. An advanced skill has only its own."""
    attributes = _attributes(actor)
    skills = {}
    for item in actor.items("skill", "specialization"):
        key, above = item.text("attribute").lower(), item.number("base")
        attribute = attributes.get("metaphysics", Code()) if key == "met" else attributes.get(ATTRIBUTES.get(key, ""))
        attribute = Code() if item.flag("isAdvancedSkill") else attribute
        parent = item.text("skill") if item.kind == "specialization" and ":" not in item.name else ""
        name = tidy_name(f"{parent}: {item.name}".lower())
        if name and attribute is not None and above is not None:
            skills[name] = Code.rating(attribute.in_pips + int(above + (item.number("mod") or 0)))
        else:
            notes.unread.append(Line(line, f"Skill: {item.name}"))
    return skills
