"""The kinds of entry that a library holds."""

from typing import TypeVar

from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet

Entry = Sheet | Character | Party | RuleSet | Scenario | Campaign
E = TypeVar("E", bound=Entry)

# An entry refers only to kinds that are listed before its own.
KINDS: dict[str, type[Entry]] = {
    "ship": Sheet,
    "character": Character,
    "party": Party,
    "rules": RuleSet,
    "scenario": Scenario,
    "campaign": Campaign,
}


def kind_of(cls: type) -> str:
    return next(kind for kind, other in KINDS.items() if other is cls)


def kind_words(cls: type) -> str:
    """As a message calls it."""
    return "rule set" if cls is RuleSet else kind_of(cls)
