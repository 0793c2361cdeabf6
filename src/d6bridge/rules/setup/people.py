"""Named characters and parties."""

from functools import cached_property
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import asdict, replace

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.crews.combined import Member
from d6bridge.rules.schema import Count, Name, Record
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.sheets import Battery, Sheet
from d6bridge.rules.setup.skill_names import WEAPON_REPAIR, Craft, SkillName, attribute_of, fits, skill_name, tasks_of

MAX_PARTY = 100
AVERAGE_ATTRIBUTE = Code(2)


class Rating(NamedTuple):
    """What a character rolls. `source` is the skill as their sheet names it or, for the `untrained`, what stands in."""

    code: Code
    source: str
    untrained: bool = False


class Points(Record, frozen=True):
    character_points: Count = 0
    force_points: Count = 0


class Character(Record, frozen=True, dict=True):
    """Attribute and skill names are lower case. A skill's code already includes its attribute."""

    name: Name
    attributes: Annotated[dict[Name, Code], Meta(max_length=20)] = {}
    skills: Annotated[dict[Name, Code], Meta(max_length=300)] = {}
    character_points: Count = 0
    force_points: Count = 0
    picture: Picture | None = None

    def rating(self, skill: str, sheet: Sheet | None = None, battery: Battery | None = None) -> Rating:
        """The skill under any of its names, such as `space transports repair` for `repair`, else its attribute.

        The name that suits the ship comes first, and a specialisation in its class or in the `battery` is used if it
        is better (1.7). With no ship, the name as given comes first.
        """
        skill = " ".join(skill.lower().split())
        if sheet is None and skill in self.skills:
            return Rating(self.skills[skill], skill)
        task, craft, speciality = skill_name(skill)
        task = WEAPON_REPAIR if battery and task == "repair" else task
        listed = [entry for each in tasks_of(task) for entry in self._skills_by_task.get(each, ())]
        if task == WEAPON_REPAIR:  # plain `repair` is for anything aboard
            listed += [entry for entry in self._skills_by_task.get("repair", ()) if entry[0] == ("repair", None, "")]
        crafts = _crafts(task, sheet, battery) if sheet else (craft, None, "capital")
        general = min(
            (entry for entry in listed if not entry[0].speciality),
            key=lambda entry: crafts.index(entry[0].craft) if entry[0].craft in crafts else len(crafts),
            default=None,
        )
        things = (speciality, sheet.name if sheet else "", battery.weapon.name if battery else "")
        special = [
            rating for name, rating in listed if name.speciality and any(fits(name.speciality, it) for it in things)
        ]
        usual = general[1] if general else self._untrained(skill, task)
        return max([usual, *special], key=lambda rating: rating.code.in_pips) if special else usual

    def _untrained(self, skill: str, task: str) -> Rating:
        if skill in self.attributes:
            return Rating(self.attributes[skill], skill)
        if (attribute := attribute_of(task)) in self.attributes:
            return Rating(self.attributes[attribute], f"{attribute.capitalize()} (no {task} skill)", True)
        return Rating(AVERAGE_ATTRIBUTE, f"average attribute (no {task} skill)", True)

    def skill(self, name: str, sheet: Sheet | None = None) -> Code:
        return self.rating(name, sheet).code

    @property
    def command(self) -> Code:
        return self.skill("command")

    @property
    def points(self) -> Points:
        return Points(self.character_points, self.force_points)

    def with_points(self, points: Points) -> "Character":
        return replace(self, **asdict(points))

    def member(self, skill: str, sheet: Sheet | None = None, battery: Battery | None = None) -> Member:
        """As they would join in a task."""
        code, source, untrained = self.rating(skill, sheet, battery)
        return Member(self.name, code, self.command, source if untrained else "")

    @cached_property
    def _skills_by_task(self) -> dict[str, list[tuple[SkillName, Rating]]]:
        """Highest first."""
        found: dict[str, list[tuple[SkillName, Rating]]] = {}
        for written, code in sorted(self.skills.items(), key=lambda skill: -skill[1].in_pips):
            name = skill_name(written)
            for task in tasks_of(name.task):
                found.setdefault(task, []).append((name, Rating(code, written)))
        return found


def _crafts(task: str, sheet: Sheet, battery: Battery | None) -> tuple[Craft | None, ...]:
    """The names for a task that suit a ship, best first. Flying and repair go by its kind, and the rest by scale."""
    own: tuple[Craft, ...] = (sheet.kind,) if task in ("piloting", "repair") else ()
    if (battery or sheet).scale == "capital":
        return (*own, "capital", None)
    return (*own, "small", sheet.kind, None, "starfighter", "transport")


class Party(Record, frozen=True):
    """People who might work together, and perhaps the task before them.

    Each is written out as a `character`, or named among the `people` for `formats.catalog` to find.
    """

    character: tuple[Character, ...] = ()
    name: Name = "Party"
    task: Name | None = None
    people: tuple[Name, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.names) <= MAX_PARTY:
            raise Unreadable(f"A party needs at least one character, and can have {MAX_PARTY} at most.")
        require_unique("character", list(self.names))

    @property
    def names(self) -> tuple[str, ...]:
        return (*(member.name for member in self.character), *self.people)

    def members(self, skill: str) -> list[Member]:
        """Everyone, as they would join in a task. A skill that nobody has or can default is taken for a slip."""
        members = [character.member(skill) for character in self.character]
        if all(member.fallback for member in members) and not attribute_of(skill):
            known = {name for character in self.character for name in (*character.skills, *character.attributes)}
            raise Unreadable(unknown("skill", skill, sorted(known)))
        return members


def require_unique(what: str, names: list[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise Unreadable(f"More than one {what} is named {name!r}. Give each its own name.")
        seen.add(name.casefold())
