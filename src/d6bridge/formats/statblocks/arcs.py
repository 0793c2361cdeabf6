"""Fire arcs, from `Turret` to `2 batteries front/left, 3 aft`."""

import re
from collections import Counter

from msgspec import Struct

from d6bridge.formats.statblocks.spelling import Vocabulary
from d6bridge.formats.statblocks.values import COUNT, read_count
from d6bridge.rules.setup.sheets import ARCS, TURRET

_SPELLINGS = {
    "front": "front forward forwards fore bow nose frontal f",
    "left": "left port l",
    "right": "right starboard r",
    "back": "back rear aft stern tail backward b",
    "left right": "side sides broadside broadsides",
}
_DIRECTIONS = {word: set(arcs.split()) for arcs, words in _SPELLINGS.items() for word in words.split()}
_ALL_ROUND = {"turret", "turrets", "turreted", "all", "any", "rotational", "rotating", "omnidirectional"}
_ABOVE_OR_BELOW = {"dorsal", "ventral", "top", "bottom", "up", "down", "above", "below"}
_KNOWN = Vocabulary({word: word for word in sorted({*_DIRECTIONS, *_ALL_ROUND, *_ABOVE_OR_BELOW})}, shortest=5)
_WORD = re.compile(r"[a-z]++")
_COUNT = re.compile(rf"(?<![a-z0-9]){COUNT}")
_REMARK = re.compile(r"\([^()]*+\)")
_ASIDE = re.compile(r"\b(?:can|may|could|unless|if|when|while|locks|lockable)\b.*")
_FILLER = {"and", "or", "only", "arc", "arcs", "each", "per", "except", "but", "not", "battery", "batteries", "facing"}
_SEPARATOR = re.compile(r"[,.](?![0-9]{3})|;")
_EXCEPT = re.compile(r"\b(?:except|but|not)\b")
_EACH = re.compile(r"\b(?:each|per)\b")


class Mounts(Struct):
    """`counts` is by mount, such as `front/left`. It is all ones if the text gave no numbers."""

    counts: Counter[str]
    counted: bool
    doubt: str = ""


def read_arcs(text: str) -> Mounts | None:
    text = re.sub(r"360(?: ?degrees?)?", TURRET, text.lower())
    text = _without_asides(_WORD.sub(lambda word: _KNOWN.closest(word[0]) or word[0], text))
    groups: list[tuple[int, str]] = []
    for item in _items(text):
        number = _COUNT.search(item)
        if not groups or (number and _arcs_in(item)):
            groups.append((read_count(number[0]) if number else 0, item))
        else:
            groups[-1] = (groups[-1][0], f"{groups[-1][1]} {item}")
    counted = any(count for count, _ in groups)
    counts: Counter[str] = Counter()
    for count, item in groups:
        arcs = _arcs_in(item)
        if arcs and (count or not counted):
            each = count and _EACH.search(item) and TURRET not in item
            counts.update(dict.fromkeys(sorted(arcs, key=ARCS.index) if each else [_mount(arcs)], count or 1))
    return Mounts(counts, counted, _doubt(text)) if counts else None


def share_out(counts: Counter[str], guns: int) -> dict[str, int]:
    """So many guns in the same proportions, with at least one on each mount."""
    if guns < len(counts):
        return {_mount({arc for mount in counts for arc in _arcs_in(mount)}): guns}
    due = {mount: guns * count / counts.total() for mount, count in counts.items()}
    shares = {mount: max(1, int(share)) for mount, share in due.items()}
    while surplus := sum(shares.values()) - guns:
        if surplus < 0:
            shares[max(shares, key=lambda mount: due[mount] - shares[mount])] += 1
        else:
            shares[max(shares, key=shares.__getitem__)] -= 1
    return shares


def _without_asides(text: str) -> str:
    """Brackets give a count or narrow a turret. Others say where the guns are mounted, or what else they can do."""
    outside = _ASIDE.sub("", _REMARK.sub(" ", text))
    if not _arcs_in(outside):
        return text
    is_settled = bool(_COUNT.search(outside) or _directions(outside))

    def is_telling(remark: str) -> bool:
        words = set(_WORD.findall(_COUNT.sub("", remark)))
        if words & {"except", "but", "not"} and words <= _FILLER | _DIRECTIONS.keys():
            return True
        if not words:
            return not _COUNT.search(outside)
        return not is_settled and words <= _FILLER | _DIRECTIONS.keys() | _ALL_ROUND | _ABOVE_OR_BELOW

    return _ASIDE.sub("", _REMARK.sub(lambda remark: remark[0] if is_telling(remark[0]) else " ", text))


def _items(text: str) -> list[str]:
    """Cut at commas, and before each number where the commas are missing."""
    items = []
    for part in filter(None, map(str.strip, _SEPARATOR.split(text))):
        counts = list(_COUNT.finditer(part))
        number_leads = bool(counts) and not _arcs_in(part[: counts[0].start()])
        cuts = [count.start() for count in counts[1:]] if number_leads else [count.end() for count in counts[:-1]]
        items += [part[start:end] for start, end in zip([0, *cuts], [*cuts, len(part)], strict=True)]
    return items


def _arcs_in(text: str) -> set[str]:
    """A named direction narrows a turret, as in `turret (front, left)` or `all but back`."""
    wanted, *barred = _EXCEPT.split(text, maxsplit=1)
    words = set(_WORD.findall(wanted))
    arcs = _directions(wanted)
    if not arcs and (words & (_ALL_ROUND | _ABOVE_OR_BELOW) or (words & {"arc", "facing"} and _EACH.search(wanted))):
        arcs = set(ARCS)
    return arcs - _directions("".join(barred))


def _directions(text: str) -> set[str]:
    return {arc for word in _WORD.findall(text) for arc in _DIRECTIONS.get(word, ())}


def _mount(arcs: set[str]) -> str:
    return TURRET if len(arcs) == len(ARCS) else "/".join(arc for arc in ARCS if arc in arcs)


def _doubt(text: str) -> str:
    words = set(_WORD.findall(text))
    if words & _ABOVE_OR_BELOW and not words & _ALL_ROUND:
        return "The battle is flat, so guns above or below the hull are taken as turrets."
    if "or" in words and len(_directions(text)) > 1:
        return "The block offers a choice of arcs, and the guns are taken to bear on all of them."
    if any(_directions(side) for side in re.findall(r"\b([a-z]++) turret", text)):
        return "A turret on one side of the ship is taken to fire to that side only."
    return ""
