"""A ship's sheet, from its fields."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.statblocks import values
from d6bridge.formats.statblocks.blocks import Block
from d6bridge.formats.statblocks.crews import read_company
from d6bridge.formats.statblocks.fields import Field
from d6bridge.formats.statblocks.labels import Label
from d6bridge.formats.statblocks.outline import Outline, outline
from d6bridge.formats.statblocks.particulars import read_particulars
from d6bridge.formats.statblocks.reading import Notes, cite
from d6bridge.formats.statblocks.skills import entries
from d6bridge.formats.statblocks.values import CODE
from d6bridge.formats.statblocks.weapons import read_weapon
from d6bridge.rules.setup.sheets import MAX_WEAPONS, Scale, Sheet, ShipKind

T = TypeVar("T")

_SHORTEST_CAPITAL_SHIP = 100  # meters
_SPACE_SCALES = ("starfighter", "capital")
_SPACE_SKILL = re.compile(r"space|star|capit", re.I)
_TRADER = re.compile(r"freight|transport|hauler|barge|cargo|container|tanker|\bliner|merchant", re.I)
_MILITARY = re.compile(r"assault|combat|military|troop|gunship|gunboat", re.I)
_FLOWN_AS: dict[ShipKind, re.Pattern[str]] = {
    "capital": re.compile(r"capit", re.I),
    "starfighter": re.compile(r"star ?fighter", re.I),
    "transport": re.compile(r"space ?transport", re.I),
}
_BRACKETS = re.compile(r"\(([^()]*+)\)")
_RESERVE = r"(?:back[ -]?ups?|reserves?|booster)\b"
_CODE = r"\d{1,2}D(?:\+\d)?"
_BRACKETED_CODE = re.compile(rf"(?<=[a-z]{{2}} )\(({_CODE})\)", re.I)  # piloting (5D)
_CODE_FIRST = re.compile(rf"(?:^|(?<=[,;] ))({_CODE}) ([a-z ]++)(?=$|[,;.])", re.I)  # 5D piloting
_BACKUP = re.compile(rf"({_CODE}) (?:\w++ ){{0,3}}?{_RESERVE}(?!:)|{_RESERVE}[^.\d]{{0,40}}+({_CODE})", re.I)
_BACKUP_IN_PROSE = re.compile(rf"({_CODE}) (?:\w++ ){{0,2}}?{_RESERVE} shield", re.I)
_MISSING = {
    "hull": "No Hull was read, and a ship needs one to fight.",
    "shields": "No Shields were read, so the ship has none.",
    "maneuverability": "No Maneuverability was read, so it adds no dice.",
    "space": "No Space was read, so the ship cannot move.",
    "length_m": "No Length was read, so it adds no hull points.",
}


def read_ship(block: Block, notes: Notes) -> Sheet:
    found = outline(block.fields, notes)
    _refuse_ground_vehicle(found.own)
    given, craft, kind = (_value(found.own, label) for label in (Label.NAME, Label.CRAFT, Label.TYPE))
    title = values.without_section_number(block.title.text) if block.title else ""
    described = values.words_in(f"{craft} {kind} {_value(found.own, Label.SKILL)}")
    if title and craft and not given and not values.words_in(title) & described:
        notes.assumed["name"] = "The name is the line above the block, which may belong to the text before it."
    # The variants on one page may share a Name, which their headings tell apart.
    names = [values.printed_name(name) for name in ("" if given in title else given, title, craft, kind)]
    return build_ship(names, found, _crew_skills(found.own, notes), _backup(found.own, block, notes), notes)


def _value(own: dict[Label, Field], label: Label) -> str:
    return own[label].first if label in own else ""


def build_ship(
    names: list[str], found: Outline, skills: Iterable[tuple[str, Code]], backup: Code | None, notes: Notes
) -> Sheet:
    """`names` are the candidates, best first."""
    own = found.own
    name = next(filter(None, map(values.tidy_name, names)), None)
    if name is None:
        notes.assumed["name"] = "The block has no title and no Craft line."
    length = _stat(own.get(Label.LENGTH), "length_m", values.read_length, notes)
    if length and values.is_doubtful_length(own[Label.LENGTH].first):
        notes.assumed["length_m"] = f"The length is not one plain number, and is read as {length:g} meters."
    scale = _scale(own, length, notes)
    particulars, skill = read_particulars(own, scale, notes), _value(own, Label.SKILL)
    role = _value(own, Label.TYPE) or " ".join(names)
    is_trader = bool(_TRADER.search(role)) and not _MILITARY.search(role)
    company = read_company(skills, scale, skill, notes, is_trader=is_trader, heads=particulars.complement)
    if not found.weapons and not (_value(own, Label.WEAPONS) and values.says_none(_value(own, Label.WEAPONS))):
        notes.assumed["weapon"] = "No weapons were read, so the ship is unarmed. Check that the block is not cut short."
    notes.unread += [entry.heading for entry in found.weapons[MAX_WEAPONS:]]
    weapons = enumerate(found.weapons[:MAX_WEAPONS])
    return Sheet(
        name=name or "Unnamed ship",
        hull=_stat(own.get(Label.HULL), "hull", values.read_code, notes),
        scale=scale,
        length_m=length,
        shields=_stat(own.get(Label.SHIELDS), "shields", values.read_code, notes, others=backup is not None),
        backup_shields=backup,
        maneuverability=_stat(own.get(Label.MANEUVERABILITY), "maneuverability", values.read_code, notes),
        space=_stat(own.get(Label.SPACE) or own.get(Label.MOVE), "space", values.read_speed, notes),
        command=company.command,
        tactics=company.tactics,
        crew=company.crew,
        weapon=tuple(read_weapon(entry, f"weapon.{at}", scale, notes) for at, entry in weapons),
        flown_as=next((kind for kind, words in _FLOWN_AS.items() if words.match(skill)), None),
        **particulars._asdict(),
    )


def _stat(field: Field | None, path: str, read: Callable[[str], T | None], notes: Notes, others: int = 0) -> T | None:
    """`others` is how many of the value's codes were read as something else."""
    text = field.first if field else ""
    if text and values.says_none(text) and path != "hull":
        return None
    value = read(text)
    if value is None:
        notes.assumed[path] = _MISSING[path]
        notes.unread += [field.line] if field else []
    elif len(CODE.findall(text)) > 1 + others or (path == "space" and len(values.read_numbers(text)) > 1):
        notes.assumed[path] = "Several values are given, and the first is used."
    return value


def _scale(own: dict[Label, Field], length: float | None, notes: Notes) -> Scale:
    field = own.get(Label.SCALE)
    if scale := values.read_scale(field.first) if field else None:
        if scale not in _SPACE_SCALES:
            notes.assumed["scale"] = f"This is {scale} scale, so it may be a ground vehicle and not a starship."
        return scale
    notes.unread += [field.line] if field else []
    skill = values.read_scale(own[Label.SKILL].first) if Label.SKILL in own else None
    is_small = length is not None and length < _SHORTEST_CAPITAL_SHIP
    scale = skill if skill and skill in _SPACE_SCALES else "starfighter" if is_small else "capital"
    notes.assumed["scale"] = f"No scale that the battle has was read, so {scale} is assumed from its skill and length."
    return scale


def _refuse_ground_vehicle(own: dict[Label, Field]) -> None:
    scale, hull, skill = own.get(Label.SCALE), own.get(Label.HULL), own.get(Label.SKILL)
    scale_read = values.read_scale(scale.first) if scale else None
    flies = own.keys() & {Label.SPACE, Label.HYPERDRIVE, Label.BACKUP_DRIVE, Label.NAVIGATION} or (
        skill and _SPACE_SKILL.match(skill.first)
    )
    if flies or scale_read in _SPACE_SCALES:
        return
    telling = scale if scale_read else hull if hull and hull.line.text.lower().startswith("body") else None
    if telling:
        raise Unreadable(f"{cite(telling.line)}. With no Space speed, this is a ground vehicle and not a starship.")


def _crew_skills(own: dict[Label, Field], notes: Notes) -> list[tuple[str, Code]]:
    """From `Crew Skill`, or from `Skill` where the list was put there."""
    lists = (_listed(own[label].whole) for label in (Label.CREW_SKILL, Label.SKILL) if label in own)
    skills = next(filter(None, lists), [])
    field = own.get(Label.CREW_SKILL)
    if field and values.DICE_RANGE.search(field.value):
        notes.assumed["crew.grade"] = "The crew's dice are given as a range, and its lower end is used."
    if field and not skills and re.search(r"\d", field.value):
        notes.unread.append(field.line)
    for label in (Label.COMMAND, Label.TACTICS):
        if label in own and (code := values.read_code(own[label].value)):
            skills.append((label.name, code))
    return skills


def _listed(text: str) -> list[tuple[str, Code]]:
    """A skill in brackets keeps its opening one, to show that it was an aside."""
    text = _BRACKETED_CODE.sub(r"\1", text)
    text = _CODE_FIRST.sub(r"\2 \1", text) if CODE.match(text) else text
    asides = [
        (f"({entry.lead}", entry)
        for remark in _BRACKETS.findall(text)
        for entry in entries(remark)
        if entry.lead.strip()
    ]
    plain = [(entry.lead, entry) for entry in entries(_BRACKETS.sub(" ", values.DICE_RANGE.sub(r"\g<low>", text)))]
    return [(name, entry.code) for name, entry in plain + asides if not entry.is_bonus]


def _backup(own: dict[Label, Field], block: Block, notes: Notes) -> Code | None:
    """From its own field, the Shields line, or a footnote to that line anywhere in the block."""
    if Label.BACKUP in own:
        return values.read_code(own[Label.BACKUP].first)
    shields = own.get(Label.SHIELDS)
    if shields is None or not (main := CODE.search(shields.whole)):
        return None
    found = _BACKUP.search(shields.whole, main.end())
    if not found and "*" in shields.value:
        found = _BACKUP_IN_PROSE.search(" ".join(line.text for line in block.lines))
        if not found:
            notes.assumed["backup_shields"] = "The Shields line has a footnote, in which no backup dice were found."
    if found and "boost" in found[0].lower():
        notes.assumed["backup_shields"] = "The shield booster is taken as backup shields."
    return values.read_code(found[found.lastindex or 0]) if found else None
