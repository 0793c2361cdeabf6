"""A character's Character Points and Force Points."""

import re

from d6bridge.formats.statblocks.labels import exact_label

POINTS = {"character_points": r"character points?|cp", "force_points": r"(?:force|fate) points?|fp"}

_NUMBER = r"([0-9]{1,4})\b"
_PAIR = re.compile(rf"\bcp ?/ ?fp:?\s?{_NUMBER}(?: ?/ ?{_NUMBER})?", re.I)
_NUMBER_FIRST = re.compile(rf"(?:^|(?<=[,;.] )){_NUMBER}\s(?:{'|'.join(POINTS.values())})\b(?!:)", re.I | re.M)
_NUMBER_LAST = re.compile(r"(?:points?|\b[cf]p)\b(?!.*(?:points?|\b[cf]p)\b):?\s?\d", re.I | re.S)
_NEARBY = 120  # characters


def read_points(text: str) -> dict[str, int]:
    if pair := _PAIR.search(text):
        return {path: int(number) for path, number in zip(POINTS, pair.groups(), strict=True) if number}
    shape = rf"\b{_NUMBER} (?:{{}})\b" if _numbers_come_first(text) else rf"\b(?:{{}}):? ?{_NUMBER}"
    flat = text.replace("\n", " ")
    found = {path: re.search(shape.replace("{}", label), flat, re.I) for path, label in POINTS.items()}
    return {path: int(match[1]) for path, match in found.items() if match}


def _numbers_come_first(text: str) -> bool:
    """A form may print each number over its label. The first must then not be the value of a label above it."""
    first = _NUMBER_FIRST.search(text)
    if first is None:
        return False
    above = text[: first.start()].rstrip().rpartition("\n")[2].rstrip(":")
    return not exact_label(above) or not _NUMBER_LAST.search(text[first.start() : first.start() + _NEARBY])
