"""A ship's crew skills, and the captain's if they are given."""

import re
from collections.abc import Iterable
from typing import NamedTuple, get_args

from d6bridge.dice.code import Code
from d6bridge.formats.statblocks.reading import Notes
from d6bridge.rules.setup.sheets import Crew, Scale, Sheet, Skill
from d6bridge.rules.stations import STATIONS

_USUAL = Sheet("Usual")
CIVILIAN = Code(3)
FULL_BRIDGE = len(STATIONS)  # heads
_WORDS = {
    "gunnery": r"gunn",
    "piloting": r"pilot|transports?\b",
    "shields": r"sh[ie]{1,2}ld",
    "sensors": r"sensor",
    "communications": r"communic|\bcomms\b",
    "repair": r"repair|engineering",
    "astrogation": r"astrog|navigat",
    "command": r"command\b",
    "tactics": r"tactics",
    "grade": r"^\W*$|\b(?:all|skills|others?|typical|usual|general|average|varie|about|around|least|minimum)",
}
_PATTERNS = {skill: re.compile(pattern, re.I) for skill, pattern in _WORDS.items()}
_NOT_THE_SHIP = re.compile(r"computer|droid|blaster|weapons? repair|repulsor|vehicle|walker", re.I)


class Company(NamedTuple):
    crew: Crew
    command: Code
    tactics: Code


def read_company(
    listed: Iterable[tuple[str, Code]],
    scale: Scale,
    flown_with: str,
    notes: Notes,
    *,
    is_trader: bool,
    heads: int | None,
) -> Company:
    """Of two names for one skill, the one that fits the ship better wins, and then the higher."""
    codes: dict[str, Code] = {}
    for name, code in sorted(
        listed, key=lambda skill: (_fitness(skill[0].lower(), scale, flown_with.lower()), skill[1])
    ):
        codes |= dict.fromkeys(_skills_named(name), code)
    command, tactics = codes.pop("command", None), codes.pop("tactics", None)
    captain, why = _USUAL.command, "The block gives no Command"
    if is_trader:
        captain, why = CIVILIAN, "It is a trader whose block gives no Command"
    elif scale == "capital" and heads and heads < FULL_BRIDGE:
        captain, why = CIVILIAN, f"A crew of {heads} has no full bridge to give boosts"
    if command is None:
        notes.assumed["command"] = f"{why}, so the captain has {captain}."
    cunning = min(captain, _USUAL.tactics)
    if tactics is None:
        notes.assumed["tactics"] = f"The block gives no Tactics, so the captain has {cunning}."
    crew = Crew(**{"grade": CIVILIAN} | codes if is_trader else codes)
    if not codes:
        whose = "The trader's block" if is_trader else "The block"
        notes.assumed["crew.grade"] = f"{whose} gives no crew dice, so every skill is {crew.grade}."
    elif "grade" not in codes:
        for skill in get_args(Skill):
            if skill not in codes:
                notes.assumed[f"crew.{skill}"] = f"The crew's {skill} is not listed, so it is {crew.grade}."
    return Company(crew, captain if command is None else command, cunning if tactics is None else tactics)


def _fitness(name: str, scale: Scale, flown_with: str) -> tuple[bool, ...]:
    """A skill in brackets or for one weapon is only some of the crew's. A pilot's specialisation is this ship."""
    general, _, special = name.partition(":")
    is_everyones = not name.startswith("(") and (not special.strip() or _skills_named(name) == ["piloting"])
    same_kind = all((word in general) == (word in flown_with) for word in ("transport", "fighter"))
    return ("capit" in general) == (scale == "capital"), is_everyones, same_kind


def _skills_named(name: str) -> list[str]:
    general = name.partition(":")[0]  # a specialisation can be named anything
    if _NOT_THE_SHIP.search(general):
        return []
    named = [skill for skill, pattern in _PATTERNS.items() if pattern.search(general)]
    if "repair" in named and " and " not in general:
        return ["repair"]  # and not the shields or sensors that are repaired
    return [skill for skill in named if skill != "grade"] or named
