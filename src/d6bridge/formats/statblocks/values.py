"""Dice, numbers, scales and names, as people print them. A reader gives None for what it cannot read."""

import re

from d6bridge.dice.code import MAX_DICE, Code
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.sheets import Scale

DICE = r"(?<![\d.])(?P<dice>[0-9]{1,3}) ?D6?(?![a-z0-9])(?:(?P<pips> ?\+ ?[0-9]{1,2}|-[0-9])(?![\dD]))?"
CODE = re.compile(DICE, re.I)
DICE_RANGE = re.compile(r"(?P<low>(?<!\d)\d{1,2}D(?:\+\d)?) ?(?:/|-|to) ?\dD(?:\+\d)?", re.I)
NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]{1,15}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6})"

_NUMBER = re.compile(NUMBER)
_BARE_PIPS = re.compile(r"([+-] ?[0-9]{1,2}|0)(?![\w.]| ?D\b)", re.I)
_SCANNED_DIGIT = re.compile(r"^[ILO](?=D\b)", re.I)  # ID for 1D
_NOTHING = re.compile(r"[\W_]*+(?:$|(?:none|no|nil|n/?a|not applicable|unshielded|immobile|stationary)\b)", re.I)
_MEASURE = re.compile(rf"({NUMBER})(?: ?(?:-|to) ?{NUMBER})?[ -]?(km|kilomet|f(?:ee|oo)?t|cm|centimet|m)?", re.I)
_DIMENSIONS = re.compile(r"[,;] | (?:x|by|and) ")
_LENGTHWISE = re.compile(r"\b(?:long|length)\b", re.I)
_METERS_IN = {"k": 1000, "f": 0.3048, "c": 0.01, "m": 1}
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_DIGIT_GROUP = re.compile(r"(?<=\d)[ '](?=\d{3}(?![\d/]))")
_IN_SPACE = re.compile(rf"({NUMBER}) ?\(?(?:in )?space|space:? ({NUMBER})", re.I)
_AIR_SPEED = re.compile(rf"\D*+{NUMBER} ?(?:k[mp]|mph|mglt)", re.I)
_SCALES: dict[Scale, str] = {
    "capital": r"cap[it]{1,2}[aoi]",
    "starfighter": r"s?\w{0,4} ?f[igh]{2,3}t",
    "walker": "walker",
    "speeder": "speeder",
    "character": "charac",
}
_SCALE = re.compile("|".join(rf"\b(?P<{scale}>{pattern})" for scale, pattern in _SCALES.items()), re.I)
_ROMAN = re.compile(r"[IVX]+")
_WORD_OR_MODEL = re.compile(r"[A-Z]{1,4}[-/]\d\w*+|[\w']++")
_VOWEL = re.compile(r"[AEIOUY]")
_NOT_A_TITLE = re.compile(r"[.,;!?]\"?$|: |^\W*$|^(?:game |ship )?stat(?:s|istics| block)\b|^(?:page )?\d+$", re.I)
_SECTION_NUMBER = re.compile(
    r"(?:(?:[A-Z]|\d++)(?:\.\d++)++|[A-Z]?\d{1,3}(?=[.)] )|\d{1,3}(?= - )|[IVX]{2,}+(?=\. )|[A-Z](?=\))"
    r"|(?i:appendix|chapter|section|entry|npc) #?\w{1,3}(?:\.\d++)*+(?=[.:)]| -))[.:)]? (?:- )?(?=\w)"
)
_LONGEST_TITLE = 10  # words

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen".split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_WORD = "|".join(_NUMBER_WORDS)
COUNT = rf"(?:[0-9]{{1,3}}(?:[,.][0-9]{{3}})++|[0-9]{{1,15}}+|(?:{_WORD})(?:[ -](?:{_WORD}|hundred))?\b)"


def says_none(text: str) -> bool:
    return bool(_NOTHING.match(text))


def code_of(found: re.Match[str]) -> Code | None:
    """From a match of `DICE`."""
    dice = int(found["dice"])
    return Code(dice, int((found["pips"] or "0").replace(" ", ""))) if dice <= MAX_DICE else None


def mend_scanned(text: str) -> str:
    return _SCANNED_DIGIT.sub(lambda letter: "0" if letter[0] in "Oo" else "1", text)


def is_figure(text: str) -> bool:
    """Whether a value starts with a number or a code, as a stat does and prose does not."""
    return mend_scanned(text.removeprefix("+"))[:1].isdigit()


def with_grouped_digits(text: str) -> str:
    """`1 200` and `1'200` as `1,200`."""
    return _DIGIT_GROUP.sub(",", text)


def read_code(text: str) -> Code | None:
    """The first code in the text."""
    if pips := _BARE_PIPS.match(text):
        return Code(0, int(pips[1].replace(" ", "")))
    found = CODE.search(mend_scanned(text))
    code = code_of(found) if found else None
    return Code(-code.dice, code.pips) if code and found and text[: found.start()] == "-" else code


def read_count(text: str) -> int:
    """From a match of `COUNT`."""
    if text[0].isdigit():
        return int(re.sub(r"\D", "", text)[:15])
    first, _, second = text.lower().replace("-", " ").partition(" ")
    count = _NUMBER_WORDS.get(first, 1)
    return count * 100 if second == "hundred" else count + _NUMBER_WORDS.get(second, 0)


def read_numbers(text: str) -> list[float]:
    """A comma before three digits groups thousands, and any other is a decimal point."""
    return [float(re.sub(r",(?=[0-9]{3})", "", number).replace(",", ".")) for number in _NUMBER.findall(text)]


def read_speed(text: str) -> float | None:
    """The number that is marked as the one for space, or else the first."""
    marked = _IN_SPACE.search(text)
    numbers = read_numbers(marked[0] if marked else "" if _AIR_SPEED.match(text) else text)
    return numbers[0] if numbers and not CODE.match(text) else None


def read_length(text: str) -> float | None:
    """In meters, which are preferred where feet are given too. Of several dimensions, the one that is called long."""
    text = with_grouped_digits(text)
    text = next((part for part in _DIMENSIONS.split(text) if _LENGTHWISE.search(part) and _NUMBER.search(part)), text)
    measures = [(number, unit[:1].lower() or "m") for number, unit in _MEASURE.findall(text)]
    if not measures:
        return None
    number, unit = next((measure for measure in measures if measure[1] != "f"), measures[0])
    if unit == "m" and _DOTTED_THOUSANDS.fullmatch(number):
        number = number.replace(".", "")
    return round(read_numbers(number)[0] * _METERS_IN[unit], 3)


def is_doubtful_length(text: str) -> bool:
    """A range, several dimensions, or a full stop that may group thousands."""
    return bool(re.match(rf"\D*+(?:{NUMBER} ?(?:m\w*+ )?(?:-|to|x|by) ?\d|{_DOTTED_THOUSANDS.pattern}(?! ?k))", text))


def read_scale(text: str) -> Scale | None:
    found = _SCALE.search(text)
    return next((scale for scale in _SCALES if found[scale]), None) if found else None


def is_title(text: str) -> bool:
    short = len(text) <= MAX_NAME and text.count(" ") < _LONGEST_TITLE
    return short and not _NOT_A_TITLE.search(text) and not CODE.search(text)


def without_section_number(title: str) -> str:
    """Such as `3.` or `B.4 -`, which place a heading in its book."""
    number = _SECTION_NUMBER.match(title)
    return title[number.end() :] if number else title


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w{2,}+", text.lower()))


def tidy_name(text: str) -> str:
    """Printable, and within the length of a name."""
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in text[: 2 * MAX_NAME]).split())
    return name[:MAX_NAME].strip(" :;,-*")


def printed_name(text: str) -> str:
    """Books set titles in capitals throughout. A model number such as `ORB-44` keeps its own."""
    name = tidy_name(text)
    if not name.isupper():
        return name
    return _WORD_OR_MODEL.sub(lambda word: _tidy_word(word[0]), name).replace("-Class", "-class")


def _tidy_word(word: str) -> str:
    is_designation = any(map(str.isdigit, word)) or _ROMAN.fullmatch(word) or not _VOWEL.search(word)
    return word if is_designation else word.capitalize()
