"""Raising a skill with Character Points, as the base game has it."""

from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE, Code
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.campaign.accounts import points_text, with_points_added
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.skill_names import attribute_of, skill_name

# What a character can be offered without having to type its name.
SHIPBOARD_SKILLS = (
    "astrogation", "command", "communications", "gunnery", "piloting", "repair", "sensors", "shields", "tactics",
)  # fmt: skip
_ADVANCED = "(a)"


class Lesson(NamedTuple):
    """The next pip of a skill. One that `is_new` stands `now` at whatever is rolled in its place."""

    skill: str
    now: Code
    next: Code
    cost: int
    is_new: bool


def lesson_in(character: Character, written: str, attribute: str | None = None) -> Lesson:
    """A new skill that the game does not know needs its `attribute` named."""
    skill = _as_on_sheet(character, written)
    if skill in character.attributes:
        raise Forbidden(f"{skill.capitalize()} is an attribute, and only skills are raised here.")
    now, is_special = character.skills.get(skill), bool(skill_name(skill).speciality) or ":" in skill
    if _ADVANCED in skill and now is None and not is_special:  # it does not stand on an attribute
        return Lesson(skill, Code(0), ONE_DIE, 2, True)
    now = _starting_point(character, skill, attribute) if now is None else now
    now = Code.rating(now.in_pips)
    cost = max(1, now.dice) * (2 if _ADVANCED in skill else 1)
    cost = ceil(cost / 2) if is_special and not skill.endswith(_ADVANCED) else cost
    return Lesson(skill, now, Code.rating(now.in_pips + 1), cost, skill not in character.skills)


def lessons_for(character: Character) -> list[Lesson]:
    """The skills on the sheet, then the shipboard ones that it lacks."""
    skills = (*sorted(character.skills), *(_as_on_sheet(character, skill) for skill in SHIPBOARD_SKILLS))
    return [lesson_in(character, skill) for skill in dict.fromkeys(skills) if skill not in character.attributes]


def hindrance(campaign: Campaign, character: Character, lesson: Lesson) -> str | None:
    """Why a character, with the points that they have now, cannot take a lesson."""
    if campaign.sortie:
        return "Skills are raised between battles, and one is still to be recorded."
    if lesson.skill in campaign.trained.get(character.name.lower(), ()) and not campaign.free_training:
        return f"{character.name} has raised {lesson.skill} since the last battle, and a skill rises one pip at a time."
    if lesson.cost > character.character_points:
        return f"That costs {points_text(lesson.cost, 0)}, and {character.name} has {character.character_points}."
    return None


def improved(campaign: Campaign, character: Character, lesson: Lesson) -> Campaign:
    if why := hindrance(campaign, character, lesson):
        raise Forbidden(why)
    key = character.name.lower()
    campaign = replace(
        with_points_added(campaign, character, -lesson.cost, 0),
        skills=campaign.skills | {key: campaign.skills.get(key, {}) | {lesson.skill: lesson.next}},
        trained=campaign.trained | {key: tuple(dict.fromkeys((*campaign.trained.get(key, ()), lesson.skill)))},
    )
    did = f"learned {lesson.skill} at" if lesson.is_new else f"raised {lesson.skill} to"
    return campaign.noted(f"{character.name} {did} {lesson.next}, for {points_text(lesson.cost, 0)}.")


def _as_on_sheet(character: Character, written: str) -> str:
    """`gunnery` is the sheet's `capital ship gunnery`, if that is what would be rolled for it."""
    skill = ": ".join(" ".join(part.split()) for part in written.lower().split(":", 1)).strip(": ")
    if skill in character.skills or ":" in skill:
        return skill
    rating, name = character.rating(skill), skill_name(skill)
    is_same = rating.source in character.skills and (name.craft is None or skill_name(rating.source) == name)
    return rating.source if is_same else skill


def _starting_point(character: Character, skill: str, attribute: str | None) -> Code:
    """A specialisation starts from its skill, and a skill from its attribute."""
    base = skill.partition(":")[0]
    if not (rating := character.rating(base)).untrained:
        return rating.code
    if attribute and not attribute_of(base):
        if (code := character.attributes.get(attribute.lower())) is None:
            raise Unreadable(unknown("attribute", attribute, character.attributes))
        return code
    if not attribute_of(base):
        known = dict.fromkeys((*character.skills, *SHIPBOARD_SKILLS))
        raise Unreadable(f"{unknown('skill', base, known)} To learn a new one, say which attribute it is under.")
    return rating.code
