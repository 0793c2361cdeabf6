"""The names that sheets give to one skill, and the attribute behind it (1.7)."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Craft = Literal["capital", "small", "starfighter", "transport"]  # `small` is either of the last two

WEAPON_REPAIR = "weapon repair"

_SHIP_SKILLS = {name.removesuffix("s"): name for name in ("gunnery", "piloting", "shields", "sensors", "repair")}
_SHIP_SKILLS |= {name.removesuffix("s"): name for name in ("astrogation", "communications", "tactics", WEAPON_REPAIR)}
_CRAFT: dict[str, Craft] = {
    "capital ship": "capital",
    "starship": "small",
    "starfighter": "starfighter",
    "space transport": "transport",
}
_ANY_SHIP = {"class", "series", "ship", "starship", "fighter", "starfighter", "freighter", "transport", "light"}

# The attribute that stands in for a skill, by a word of the skill's name.
_ATTRIBUTE_OF = {
    "technical": ("repair", "engineering", "security", "demolitions", "medicine", "aid", "computer"),
    "mechanical": ("gunnery", "piloting", "shields", "sensors", "communications", "astrogation", "transports"),
    "knowledge": ("tactics", "languages", "survival", "streetwise", "bureaucracy", "willpower", "intimidation"),
    "perception": ("command", "search", "persuasion", "bargain", "con", "hide", "sneak", "investigation"),
    "dexterity": ("blaster", "dodge", "melee", "grenade", "running"),
    "strength": ("lifting", "brawling", "stamina", "swimming", "climbing"),
}


class SkillName(NamedTuple):
    """`starfighter repair: Gnat` is the `task` of repair, for one kind of `craft`, with a `speciality`."""

    task: str
    craft: Craft | None
    speciality: str = ""


@lru_cache(maxsize=4096)
def skill_name(written: str) -> SkillName:
    name = " ".join(written.lower().split())
    singular = " ".join(word.removesuffix("s") for word in re.findall(r"\w+", name))
    if singular == "space transport":
        return SkillName("piloting", "transport")
    for words, craft in _CRAFT.items():
        if (task := singular.removeprefix(f"{words} ").removesuffix(f" {words}")) != singular and task in _SHIP_SKILLS:
            return SkillName(_SHIP_SKILLS[task], craft)
    if parts := re.fullmatch(r"([^:(]*[^:( ]) ?[:(] ?([^)]+)\)?", name):
        return skill_name(parts[1])._replace(speciality=parts[2])
    return SkillName(_SHIP_SKILLS.get(singular, name), None)


def tasks_of(task: str) -> tuple[str, ...]:
    """`computer programming/repair` is also `computer programming` and `computer repair`."""
    first, *others = (part.strip() for part in task.split("/"))
    subject = first.rpartition(" ")[0]
    return (task, first, *(f"{subject} {other}".strip() for other in others)) if others else (task,)


@lru_cache(maxsize=1024)
def fits(speciality: str, name: str) -> bool:
    """Whether a ship's class or a weapon has every telling word of a specialisation in its name."""
    words = _stems(name)
    runs = {"".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3)}
    wanted = ["".join(_stems(part)) for part in speciality.replace("-class", "").split()]
    return all(word in runs for word in [word for word in wanted if word not in _ANY_STEMS] or wanted)


def _stems(text: str) -> list[str]:
    return [re.sub(r"(?<=\w\w)(?:ies|e?s|[ey])$", "", word) for word in re.findall(r"\w+", text.lower())]


_ANY_STEMS = set(_stems(" ".join(_ANY_SHIP)))


def attribute_of(skill: str) -> str | None:
    words = set(re.findall(r"\w+", skill_name(skill).task))
    return next((attribute for attribute, known in _ATTRIBUTE_OF.items() if words.intersection(known)), None)
