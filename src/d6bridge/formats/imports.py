"""Whatever a gamemaster pastes or drops: stat blocks, or the TOML that the library exports."""

import re
from collections.abc import Sequence
from typing import Any

from d6bridge.errors import Unreadable
from d6bridge.formats import toml
from d6bridge.formats.kinds import Entry
from d6bridge.formats.statblocks import Reading, read_stat_blocks
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

Found = Reading | Party | RuleSet | Scenario | Campaign

_TOML_LINE = re.compile(
    r"""\s*+(?:name\s*+=\s*+["'\u201c\u2018]|(?:ships?|people)\s*+=\s*+\[|(?:attributes|skills)\s*+=\s*+\{)""",
    re.IGNORECASE,
)
# A file that lacks its name may have none of those lines, and a stat block may have such a heading.
_TOML_TABLE = re.compile(r"^\[(?:attributes|skills|crew|settings)\]\s++[^\n=]++=", re.MULTILINE)


def read_any(text: str) -> Sequence[Found]:
    if not (any(map(_TOML_LINE.match, toml.lines_of(text))) or _TOML_TABLE.search(text)):
        return read_stat_blocks(text)
    data = toml.parse(text)
    entry = toml.convert(data, _kind_of_toml(data))
    return [Reading(entry, text, {}, ()) if isinstance(entry, Sheet | Character) else entry]


def read_file(text: str, name: str) -> Sequence[Found]:
    try:
        return read_any(text)
    except Unreadable as error:
        raise Unreadable(f"{name}: {error}") from None


def entry_of(found: Found) -> Entry:
    return found.record if isinstance(found, Reading) else found


def _kind_of_toml(data: dict[str, Any]) -> type[Entry]:
    keys = {key.lower() for key in data}
    if "credits" in keys and not keys & {"skills", "attributes"}:
        return Campaign
    if keys & {"ship", "ships", "squadron", "squadrons"}:
        return Scenario
    if keys & {"character", "characters", "people"}:
        return Party
    if keys & {"settings", "effect", "effects"} and not keys & {"hull", "weapon", "weapons", "skills", "attributes"}:
        return RuleSet
    return Character if keys & {"skills", "attributes"} else Sheet
