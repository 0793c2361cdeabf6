"""One weapon, from its heading and details."""

import re
from collections import Counter

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.formats.statblocks import values
from d6bridge.formats.statblocks.arcs import Mounts, read_arcs, share_out
from d6bridge.formats.statblocks.fields import Field
from d6bridge.formats.statblocks.labels import Label, exact_label
from d6bridge.formats.statblocks.lines import Line
from d6bridge.formats.statblocks.outline import WeaponEntry
from d6bridge.formats.statblocks.reading import Notes
from d6bridge.formats.statblocks.values import CODE, COUNT, DICE, read_count
from d6bridge.rules.setup.sheets import MAX_GUNS, TURRET, Scale, Weapon, WeaponKind

_LONGEST_VALUE = 400
_BANDS = 3
_MAX_DISTANCE = _MAX_SHOTS = 10_000
_CAPITAL_RANGES, _SMALL_RANGES = (15.0, 35.0, 75.0), (3.0, 12.0, 25.0)

_LIST_NUMBER = re.compile(r"^[0-9]{1,2}[.)] ")
_LEADING_COUNT = re.compile(rf"(?:\(|x ?)?({COUNT})(?:\)| ?x\b)?(?: -)? (?!mm\b|cm\b)", re.I)
_TRAILING_COUNT = re.compile(rf" (?:\(x?|x ?)({COUNT})\)?(?=$| \()", re.I)
_REMARK = re.compile(r"\([^()]*+\)?|,? (?:fire[- ]?)?linked\b.*", re.I)
_LINKED = re.compile(r"\b(?:fire[- ]{0,2}link|linked\b)", re.I)
_NOT_ALWAYS = re.compile(
    r"\b(?:can|may|not|non|or|if|when|optional\w*)\b[\w -]{0,24}link"
    r"|link(?:able|\w*+(?:\W{1,3}| is )(?:optional|capab|possible|available|or\b|if (?!not)|when|at will|as needed))",
    re.I,
)
_GROUP_SIZE = re.compile(rf"\b(?:groups?|sets?|banks?|batter(?:y|ies)) of ({COUNT})|\b(pair)", re.I)
_GROUPS = re.compile(rf"\b(?:in|as|into) ({COUNT}) (?:groups|sets|banks|batteries)", re.I)
_ROUNDS = r"miss[il]|torp|rocket|bomb|mine|shot|round|charge|warhead|salvo|voll[ei]y|reload"
_STOWED = r"carried|loaded|stored|in stor|aboard|on ?board|total|magazine|each|per\b"
_AMMO = re.compile(
    rf"(?:[(,;\[]| -) ?(?:(?:ammo|carries|holds|magazine|payload|capacity)(?::| of)? ({COUNT})"
    rf"|({COUNT})[ -](?:\w+ ){{0,2}}?(?:{_ROUNDS}|{_STOWED}))([^()]*)",
    re.I,
)
_EACH_HAS = re.compile(rf"({COUNT}) (?:\w++ ){{0,3}}?\(?(?:each|per|apiece)\b", re.I)
_SMALL_CRAFT = re.compile(r"star ?ship|space ?(?:transport|craft|ship)|freighter|small craft", re.I)
_FOR_EACH = re.compile(r"\b(?:each|per|apiece)\b", re.I)
_WHOLE_STORE = re.compile(r"total|carried", re.I)
_HARM = re.compile(
    rf"(?P<penalty>(?<![\w)])[-+]|\bfor |\bby )?{DICE}(?P<duration> (?:second|minute|hour|day|round|turn|penalty))?",
    re.I,
)
_RATE = re.compile(rf"({COUNT})(?: ?(?:/|(?:shots? )?(?:per|every)) ?({COUNT}))?", re.I)
_EVERY = re.compile(r"^(?:once )?every ", re.I)
_SCALE_REMARK = re.compile(r"\b(\w++)[ -]scale\b|\bscale: (\w++)", re.I)
_WORD_AFTER_CODE = re.compile(rf"{DICE}[ ,(]++(?P<word>\w++)(?= ?(?:damage|$|[).,]))", re.I)
_DENIAL = re.compile(r"\b(?:not?|non|cannot|never|rather than|instead of)\b[^,;()]*+", re.I)
_INLINE_DETAIL = re.compile(
    r"\b(?P<label>damage|(?:space |atmosphere )?range|fire control|ammo|(?:fire arc|arc|scale)(?=:)):? "
    r"(?P<value>[^,;()]++)"
    r"|(?P<arcs>(?:[\w/]++ ){1,4}?)arcs?\b(?!:)",
    re.I,
)
_SCALE_OF_SKILL: dict[str, Scale] = {"cap": "capital", "sta": "starfighter"}
_KINDS: dict[WeaponKind, re.Pattern[str]] = {
    "tractor": re.compile(r"\btractor", re.I),
    "ion": re.compile(r"\bion(?:i[sz]\w*)?\b", re.I),
}


def read_weapon(entry: WeaponEntry, path: str, ship_scale: Scale, notes: Notes) -> Weapon:
    return _WeaponReader(entry, path, notes).read(ship_scale)


def _inline_details(heading: Line) -> dict[Label, Field]:
    """From a weapon on one line, such as `2 pulse guns (damage 4D, range 6/20/35, forward arc)`."""
    details: dict[Label, Field] = {}
    for found in _INLINE_DETAIL.finditer(heading.text[:_LONGEST_VALUE].partition("(")[2]):
        if label := exact_label(found["label"] or "arc"):
            details.setdefault(label, Field(label, found["value"] or found["arcs"], Line(heading.number, found[0])))
    return details if Label.DAMAGE in details else {}


class _WeaponReader:
    def __init__(self, entry: WeaponEntry, path: str, notes: Notes) -> None:
        self.details = entry.details or _inline_details(entry.heading)
        self.heading = _LIST_NUMBER.sub("", entry.heading.text[:_LONGEST_VALUE])
        self.path = path
        self.notes = notes
        self.damage = self._damage()

    def read(self, ship_scale: Scale) -> Weapon:
        count, name = self._count_and_name()
        mounts = self._mounts()
        if count is None and mounts.counted and mounts.counts.total() > 1 and "batter" not in self._text(Label.ARCS):
            count = min(mounts.counts.total(), MAX_GUNS)
            self._assume("arcs", "The heading gives no count, so the guns in the arcs are added up.")
        count = count or 1
        groups = self._linked_groups(count)
        guns = groups or count
        if mounts.counted and mounts.counts.total() not in (count, guns):
            self._assume("arcs", f"The arcs count {mounts.counts.total()}, so {guns} are shared out in proportion.")
        elif guns < len(mounts.counts):
            self._assume("arcs", "The linked guns are in different arcs, and are taken to bear on all of them.")
        scale = self._scale(ship_scale)
        rate, reload = self._rate()
        weapon = Weapon(
            name=name,
            arcs=share_out(mounts.counts, guns),
            damage=self.damage,
            fire_control=self._fire_control(),
            ranges=self._ranges(scale),
            kind=self._kind(name),
            scale=None if scale == ship_scale else scale,
            linked=groups is not None,
            rate=rate,
            reload=reload,
            ammo=self._ammo(count),
        )
        if weapon.is_missile and weapon.ammo is None:
            self._assume("ammo", "No ammunition is given, so it never runs out. Enter how many each launcher holds.")
        return weapon

    def _text(self, label: Label) -> str:
        return self.details[label].whole[:_LONGEST_VALUE] if label in self.details else ""

    def _first(self, label: Label) -> str:
        return self.details[label].first[:_LONGEST_VALUE] if label in self.details else ""

    def _assume(self, field: str, why: str) -> None:
        """What a weapon with no damage lacks does not matter, since it never fires."""
        if self.damage is not None:
            self.notes.assumed[f"{self.path}.{field}"] = why

    def _not_understood(self, label: Label) -> None:
        if not values.says_none(self._first(label)):
            self.notes.unread.append(self.details[label].line)

    @property
    def _damage_remark(self) -> str:
        """The line that says what kind of damage it is, unless it offers a choice."""
        if Label.DAMAGE not in self.details or not self._one_damage_code:
            return ""
        label = self.details[Label.DAMAGE].line.text.partition(":")[0]
        return f"{label[:_LONGEST_VALUE]} {self._first(Label.DAMAGE)}"

    @property
    def _one_damage_code(self) -> bool:
        return len(CODE.findall(self._first(Label.DAMAGE))) <= 1

    def _damage(self) -> Code | None:
        text = values.mend_scanned(self._first(Label.DAMAGE)) if self.details else self.heading
        harm = next((found for found in _HARM.finditer(text) if not found["penalty"] and not found["duration"]), None)
        damage = values.code_of(harm) if harm else None
        if damage is None:
            self.notes.assumed[f"{self.path}.damage"] = "No damage code is given, so it does not fire in a battle."
            self._not_understood(Label.DAMAGE)
        elif not self._one_damage_code or (harm and harm.start()):
            self.notes.assumed[f"{self.path}.damage"] = f"The damage is not one plain code, so {damage} is used."
        return damage

    def _kind(self, name: str) -> WeaponKind:
        text = f"{name}, {self._damage_remark}"
        denied = " ".join(_DENIAL.findall(text))
        return next((kind for kind, word in _KINDS.items() if word.search(text) and not word.search(denied)), "gun")

    def _count_and_name(self) -> tuple[int | None, str]:
        found = _LEADING_COUNT.match(self.heading) or _TRAILING_COUNT.search(self.heading)
        rest = self.heading.replace(found[0], " ", 1) if found else self.heading
        name = values.printed_name(_REMARK.sub("", rest.strip()))
        if not name:
            self._assume("name", "The weapon has no heading.")
        count = read_count(found[1]) if found else None
        if count is not None and not 1 <= count <= MAX_GUNS:
            self._assume("arcs", f"The count must be from 1 to {MAX_GUNS:,}, so one gun is assumed.")
            count = 1
        return count, name or "Weapon"

    def _linked_groups(self, count: int) -> int | None:
        """How many guns the entry counts as, if they are fire-linked."""
        text = f"{self.heading} {self._first(Label.ARCS)}"
        if not _LINKED.search(text):
            return None
        if _NOT_ALWAYS.search(text):
            self._assume("linked", "Linking is optional, so the guns are taken to fire separately.")
            return None
        if groups := _GROUPS.search(text):
            return min(count, read_count(groups[1])) or 1
        if size := _GROUP_SIZE.search(text):
            return max(1, count // (2 if size[2] else read_count(size[1]) or 1))
        return 1

    def _mounts(self) -> Mounts:
        mounts = read_arcs(self._text(Label.ARCS))
        if mounts is None:
            self._not_understood(Label.ARCS)
            mount = TURRET if TURRET in self.heading.lower() else "front"
            mounts = Mounts(Counter([mount]), counted=False, doubt=f"No fire arc was read, so {mount} is assumed.")
        if mounts.doubt:
            self._assume("arcs", mounts.doubt)
        return mounts

    def _scale(self, ship_scale: Scale) -> Scale:
        remark = _SCALE_REMARK.search(f"{self.heading} {self._damage_remark}")
        text = self._first(Label.SCALE) or (remark[0] if remark else "")
        if scale := values.read_scale(text):
            return scale
        if _SMALL_CRAFT.match(text):
            return "starfighter"
        if Label.SCALE in self.details:
            self._not_understood(Label.SCALE)
            self._assume("scale", "Its scale is not one that the battle has, so the ship's own is used.")
            return ship_scale
        after_code = _WORD_AFTER_CODE.match(self._first(Label.DAMAGE))
        if after_code and (scale := values.read_scale(after_code["word"])):
            return scale
        hinted = _SCALE_OF_SKILL.get(self._first(Label.SKILL)[:3].lower(), ship_scale)
        if hinted != ship_scale:
            self._assume("scale", f"No scale is given, and its gunnery skill suggests {hinted}.")
        return hinted

    def _fire_control(self) -> Code:
        text = self._first(Label.FIRE_CONTROL)
        code = values.read_code(text)
        if code is None:
            self._not_understood(Label.FIRE_CONTROL)
            self._assume("fire_control", "No fire control was read, so it is 0D.")
        elif len(CODE.findall(text)) > 1:
            self._assume("fire_control", "Several codes are given, and the first is used.")
        return code or NO_DICE

    def _ranges(self, scale: Scale) -> tuple[float, float, float]:
        text = self._first(Label.RANGE)
        text = self._text(Label.RANGE) if text.endswith(("/", "-")) else text
        written = re.split(r"[(;]|, " if "/" in text else r"[(;]", text)[0]
        tops = [numbers[:2][-1] for band in written.split("/") if (numbers := values.read_numbers(band))]
        if len(tops) < _BANDS and len(numbers := values.read_numbers(written)) in (_BANDS, 1 + _BANDS):
            tops = numbers[-_BANDS:]  # a dash or a space stands where a slash should
            self._assume("ranges", "The range lacks a slash, so its last three numbers are used.")
        if not tops or max(tops) > _MAX_DISTANCE:
            self._not_understood(Label.RANGE)
            self._assume("ranges", "No space range was read, so the usual one for its scale is used.")
            return _CAPITAL_RANGES if scale == "capital" else _SMALL_RANGES
        short, medium, long = sorted((tops[:1] * 2 + tops)[-3:])
        if tops != [short, medium, long] or re.search(r"\d ?k?m", text):
            self._assume("ranges", f"The range is not three rising bands, so {short:g}/{medium:g}/{long:g} is used.")
        return short, medium, long

    def _rate(self) -> tuple[int | None, int]:
        """`1/3` is one shot every third turn."""
        found = _RATE.match(_EVERY.sub("1/", self._first(Label.RATE)))
        shots, turns = (read_count(found[1]), read_count(found[2] or "1")) if found else (0, 0)
        if 1 <= shots <= _MAX_SHOTS and 1 <= turns <= _MAX_SHOTS:
            return shots, turns
        self._not_understood(Label.RATE)
        return None, 1

    def _ammo(self, count: int) -> int | None:
        """Shots for each gun. A heading's `(12 missiles)` is the whole store, unless it says `each`."""
        if Label.AMMO in self.details:
            text = self._first(Label.AMMO)
            stated = _EACH_HAS.search(text) or re.match(f"({COUNT})", text, re.I)
            shots, is_store = read_count(stated[1]) if stated else 0, bool(_WHOLE_STORE.search(text))
        elif remark := _AMMO.search(self.heading):
            text = remark[0]
            shots, is_store = read_count(remark[1] or remark[2]), "ammo" not in text.lower()
        else:
            return None
        if not 1 <= shots <= _MAX_SHOTS:
            self._not_understood(Label.AMMO)
            return None
        if _FOR_EACH.search(text):
            return shots
        if count > 1:
            self._assume(
                "ammo", f"The {shots} shots are taken to be {'shared by the guns' if is_store else 'for each'}."
            )
        return max(1, shots // count) if is_store else shots
