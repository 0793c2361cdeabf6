"""What a block says of a ship's hyperdrive, crew, troops and price."""

import re
from typing import NamedTuple

from d6bridge.formats.statblocks.fields import Field
from d6bridge.formats.statblocks.labels import Label
from d6bridge.formats.statblocks.reading import Notes
from d6bridge.formats.statblocks.values import COUNT, NUMBER, read_count, read_numbers, says_none, with_grouped_digits
from d6bridge.rules.setup.sheets import USUAL_HYPERDRIVE, Scale

_LONGEST_VALUE = 300
_LOWEST_PRICE = 100  # a smaller number is a year or a count
_REMARK = re.compile(r"\([^()]*+\)?")
_MULTIPLIER = re.compile(
    rf"(?:class |x ?)?(?:(?:(?P<units>\d) )?(?P<part>[123]/[234])(?!\d)|(?P<whole>{NUMBER})|(?<=x)[li]\b)", re.I
)
_RANGE = rf"(?P<range> ?(?:-|to|or) ?{COUNT})?"
_HEADS = re.compile(rf"(?<![\w/+#])(?P<count>{NUMBER}(?= million)|{COUNT}){_RANGE}(?P<who>[^\d,;+]*+)", re.I)
_SKELETON = re.compile(r"\b(?:skeleton|minimum)\D*+[\d,. ]*+(?:/ ?\+? ?\d++|D)?", re.I)
_TOTAL = re.compile(r"total|=|includ|of whi?(?:ch|om)", re.I)
_SOLDIERS = re.compile(r"troop|soldier|marine|infantry|commando|warrior|battle droid", re.I)
_PRICE = re.compile(
    rf"(?P<figure>\d{{1,3}}(?:\.\d{{3}})++(?! ?[mb]il)|{NUMBER}) ?(?P<unit>[mb]il|[mk]\b|thousand)?(?P<state>\D*+)",
    re.I,
)
_WORTH = {"k": 10**3, "t": 10**3, "m": 10**6, "b": 10**9}


class Particulars(NamedTuple):
    hyperdrive: float | None
    troops: int | None
    complement: int | None
    cost: int | None
    nav_computer: bool


def read_particulars(own: dict[Label, Field], scale: Scale, notes: Notes) -> Particulars:
    found = Particulars(
        _hyperdrive(_text(own, Label.HYPERDRIVE), notes),
        _troops(_text(own, Label.TROOPS), _text(own, Label.PASSENGERS), notes),
        _complement(_text(own, Label.CREW), notes),
        _cost(_text(own, Label.COST), notes),
        _has_nav_computer(_text(own, Label.NAVIGATION)),
    )
    for label, value in ((Label.HYPERDRIVE, found.hyperdrive), (Label.TROOPS, found.troops)):
        if value is None and not says_none(_text(own, label)):
            notes.unread.append(own[label].line)
    if found.hyperdrive == 0 and (backup := _text(own, Label.BACKUP_DRIVE)) and (slow := _hyperdrive(backup, Notes())):
        notes.assumed["hyperdrive"] = "It has no main hyperdrive, so it jumps on its backup."
        found = found._replace(hyperdrive=slow)
    if not found.nav_computer and (found.hyperdrive or (found.hyperdrive is None and scale == "capital")):
        notes.assumed["nav_computer"] = "With no nav computer, a jump takes twice as long to plot."
    if found.hyperdrive is None and scale == "capital":
        notes.assumed["hyperdrive"] = (
            f"No hyperdrive was read, so it has the usual x{USUAL_HYPERDRIVE}. Enter 0 for none."
        )
    return found


def _text(own: dict[Label, Field], label: Label) -> str:
    """A value goes on to the next line only if it plainly broke off."""
    if label not in own:
        return ""
    field = own[label]
    wraps = field.value.endswith(",") or field.value.count("(") > field.value.count(")")
    return with_grouped_digits((field.whole if wraps else field.first)[:_LONGEST_VALUE])


def _hyperdrive(text: str, notes: Notes) -> float | None:
    found = _MULTIPLIER.search(text)
    if text and says_none(text):
        return 0
    if found is None:
        return None
    if part := found["part"]:
        multiplier = int(found["units"] or 0) + round(int(part[0]) / int(part[2]), 2)
    else:
        multiplier = read_numbers(found["whole"] or "1")[0]
    if text != found[0] and not re.fullmatch(r"[\W\dx]*+(?:back-?up[\W\dx]*+)?", text[found.end() :], re.I):
        notes.assumed["hyperdrive"] = f"The hyperdrive has a remark, and is taken to be x{multiplier:g} at all times."
    return multiplier


def _has_nav_computer(text: str) -> bool:
    """An astromech droid or a slave link does the same work."""
    return not (text and says_none(text)) or bool(re.search(r"astromech|slave|\bR\d", text, re.I))


def _troops(troops: str, passengers: str, notes: Notes) -> int | None:
    """Passengers count only where the block calls them soldiers."""
    groups = list(_HEADS.finditer(_REMARK.sub("", troops)))
    groups = groups or [group for group in _HEADS.finditer(passengers) if _SOLDIERS.search(group["who"])]
    if any(group["range"] for group in groups):
        notes.assumed["troops"] = "The troops are given as a range, and the lower number is used."
    return _headcount(groups)


def _complement(text: str, notes: Notes) -> int | None:
    """The crew and the gunners, who are listed apart from it. `2; 1 pilot, 1 gunner` is still two."""
    if text and says_none(text):
        return 0
    listed = _HEADS.finditer(_SKELETON.sub("", _REMARK.sub("", text)))
    groups = [group for group in listed if not group["who"].lstrip().lower().startswith("astromech")]
    if any(group["range"] for group in groups):
        notes.assumed["complement"] = "The crew is given as a range, and the lower number is used."
    if groups and not groups[0]["who"].strip(" :") and any("pilot" in group["who"].lower() for group in groups):
        del groups[1:]
    return _headcount(groups)


def _headcount(groups: list[re.Match[str]]) -> int | None:
    """The sum of the groups, unless one of them is the total of the others."""
    counts = [
        round(read_numbers(group["count"])[0] * _WORTH["m"])
        if group["who"].lower().startswith(" million") and group["count"][0].isdigit()
        else read_count(group["count"])
        for group in groups
    ]
    if not counts:
        return None
    first, last = groups[0], groups[-1]
    is_bare = not first["who"].strip(" :=-") or not last["who"].strip(" .")  # any names go with the other numbers
    has_total = _TOTAL.search(first.string) or (is_bare and len(counts[1:]) > 1 and counts[0] == max(counts))
    return max(counts) if has_total and sum(counts) == 2 * max(counts) else sum(counts)


def _cost(text: str, notes: Notes) -> int | None:
    """The price when new, or else the first."""
    prices = [
        (credits, found["state"].lower())
        for found in _PRICE.finditer(text)
        if (credits := _credits(found)) >= _LOWEST_PRICE
    ]
    if not prices:
        return None
    credits, state = next((price for price in prices if re.match(r"\W*+(?:credits\W*+)?new", price[1])), prices[0])
    if "used" in state and "new" not in state:
        notes.assumed["cost"] = "Only a used ship's price is given, so repairs are priced from that."
    return credits


def _credits(price: re.Match[str]) -> int:
    if price["unit"]:
        return round(read_numbers(price["figure"])[0] * _WORTH[price["unit"][0].lower()])
    return round(read_numbers(re.sub(r"\.(?=\d{3})", ",", price["figure"]))[0])
