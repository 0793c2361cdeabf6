"""The labels that stat blocks use, and how far a spelling may stray from them."""

from enum import Enum, auto
from functools import lru_cache


class Label(Enum):
    """What a field holds."""

    START = auto()  # stands before the first label, to hold the lines above it
    NAME = auto()
    CRAFT = auto()
    TYPE = auto()
    ORIGIN = auto()
    SCALE = auto()
    LENGTH = auto()
    SKILL = auto()
    CREW = auto()
    CREW_SKILL = auto()
    COMMAND = auto()
    TACTICS = auto()
    HYPERDRIVE = auto()
    MANEUVERABILITY = auto()
    SPACE = auto()
    ATMOSPHERE = auto()
    HULL = auto()
    SHIELDS = auto()
    BACKUP = auto()
    SENSORS = auto()
    WEAPONS = auto()
    ARCS = auto()
    FIRE_CONTROL = auto()
    RANGE = auto()
    AIR_RANGE = auto()
    DAMAGE = auto()
    RATE = auto()
    AMMO = auto()
    ATTRIBUTES = auto()  # a line of a character's dice, known by its shape
    PERSONAL = auto()
    UNUSED = auto()
    NOTE = auto()
    PROSE = auto()


WEAPON_LABELS = {Label.ARCS, Label.FIRE_CONTROL, Label.RANGE, Label.AIR_RANGE, Label.DAMAGE, Label.RATE, Label.AMMO}

_SPELLINGS = {
    Label.NAME: "name, ship name, character name",
    Label.CRAFT: "craft",
    Label.TYPE: "type, model, class, template",
    Label.ORIGIN: "affiliation, era, source, manufacturer",
    Label.SCALE: "scale",
    Label.LENGTH: "length, diameter",
    Label.SKILL: "skill",
    Label.CREW: "crew, gunners, skeleton, skeleton crew, minimum crew",
    Label.CREW_SKILL: "crew skill",
    Label.COMMAND: "command",
    Label.TACTICS: "tactics",
    Label.HYPERDRIVE: "hyperdrive, hyperdrive multiplier, hyperdrive backup, backup hyperdrive, nav computer",
    Label.MANEUVERABILITY: "maneuverability, manoeuvrability, maneuver, maneuvering",
    Label.SPACE: "space, space speed, space move, sublight speed",
    Label.ATMOSPHERE: "atmosphere, atmospheric speed",
    Label.HULL: "hull, hull code, hull strength, hull rating, body strength, body",
    Label.SHIELDS: "shields, shield, shielding, shield rating, deflector shields",
    Label.BACKUP: "backup, backup shields, shield backup, reserve shields",
    Label.SENSORS: "sensors, passive, scan, search, focus",
    Label.WEAPONS: "weapons, weapon, weaponry, weapon systems, armament",
    Label.ARCS: "fire arc, firing arc, arc",
    Label.FIRE_CONTROL: "fire control",
    Label.RANGE: "space range, range",
    Label.AIR_RANGE: "atmosphere range, atmospheric range, blast radius",
    Label.DAMAGE: "damage, ion damage, stun damage",
    Label.RATE: "fire rate, rate of fire, rof",
    Label.AMMO: "ammo, ammunition",
    Label.PERSONAL: "move, species, gender, sex, age, height, weight, player, credits, force sensitive, cp/fp, "
    "character points, force points, fate points, dark side points",
    Label.UNUSED: "passengers, troops, cargo, cargo capacity, consumables, cost, availability, size, width, wingspan, "
    "cover, altitude range",
    Label.NOTE: "note, special, game notes, special abilities, equipment, carried craft, support craft, complement, "
    "starfighter complement, starship complement, ship complement, vehicle complement, ground/air complement",
    Label.PROSE: "capsule, description, history, background",
}
_SHORTEST_MISSPELT = 4
_LONG_ENOUGH_FOR_TWO_SLIPS = 12


def _key(spelling: str) -> str:
    return spelling.lower().replace(" ", "").replace("-", "")


def _slips(key: str) -> list[str]:
    """The key less one letter. Two words share a slip if a letter was added, dropped, changed or swapped."""
    return [key[:at] + key[at + 1 :] for at in range(1, len(key))]


def _near_misses(key: str) -> list[str]:
    if len(key) < _SHORTEST_MISSPELT:
        return []
    twice = [slip for once in _slips(key) for slip in _slips(once)] if len(key) >= _LONG_ENOUGH_FOR_TWO_SLIPS else []
    return [key, *_slips(key), *twice]


_EXACT = {_key(spelling): label for label, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
_NEAR = {miss: label for key, label in reversed(_EXACT.items()) for miss in _near_misses(key)}


def exact_label(words: str) -> Label | None:
    return _EXACT.get(_key(words))


@lru_cache(maxsize=4096)
def closest_label(words: str) -> Label | None:
    """Forgives case, spacing and a slip of the keyboard anywhere but in the first letter."""
    key = _key(words)
    return _EXACT.get(key) or next((_NEAR[slip] for slip in (key, *_slips(key)) if slip in _NEAR), None)
