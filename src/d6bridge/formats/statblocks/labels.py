"""The labels that stat blocks use, and how far a spelling may stray from them."""

from enum import Enum, auto
from functools import lru_cache

from d6bridge.formats.statblocks.spelling import Vocabulary


class Label(Enum):
    """What a field holds."""

    __hash__ = object.__hash__  # an Enum's own is written in Python, and labels are looked up all the time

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
    PASSENGERS = auto()
    TROOPS = auto()
    COST = auto()
    HYPERDRIVE = auto()
    BACKUP_DRIVE = auto()
    NAVIGATION = auto()
    MANEUVERABILITY = auto()
    SPACE = auto()
    MOVE = auto()  # a person's, a ground vehicle's, or another name for Space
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
    MOUNT = auto()  # a stat of one turret, such as its own hull, known by its place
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
    Label.PASSENGERS: "passengers, passengers/troops",
    Label.TROOPS: "troops, marines, troop capacity",
    Label.COST: "cost, price, value",
    Label.HYPERDRIVE: "hyperdrive, hyperdrive multiplier, hyperdrive class, hyperdrive rating, hyper multiplier, "
    "hyperdrive/backup, hyperdrive multiplier/backup, interstellar drive",
    Label.BACKUP_DRIVE: "hyperdrive backup, backup hyperdrive, hyper backup",
    Label.NAVIGATION: "nav computer, navicomputer, navigation computer",
    Label.MOVE: "move, speed",
    Label.MANEUVERABILITY: "maneuverability, manoeuvrability, maneuver, maneuvering",
    Label.SPACE: "space, space speed, space move, sublight speed",
    Label.ATMOSPHERE: "atmosphere, atmospheric speed",
    Label.HULL: "hull, hull code, hull strength, hull rating, hull toughness, body strength, body",
    Label.SHIELDS: "shields, shield, shielding, shield rating, deflector shields",
    Label.BACKUP: "backup, backup shields, shield backup, reserve shields",
    Label.SENSORS: "sensors, passive, scan, search, focus",
    Label.WEAPONS: "weapons, weapon, weaponry, weapon systems, armament",
    Label.ARCS: "fire arc, firing arc, arc",
    Label.FIRE_CONTROL: "fire control",
    Label.RANGE: "space range, range, range space",
    Label.AIR_RANGE: "atmosphere range, atmospheric range, range atmosphere, blast radius",
    Label.DAMAGE: "damage, ion damage, stun damage",
    Label.RATE: "fire rate, rate of fire, rof",
    Label.AMMO: "ammo, ammunition, ammo capacity, magazine",
    Label.PERSONAL: "species, gender, sex, age, height, weight, player, player name, homeworld, credits, "
    "force sensitive, cp/fp, character points, force points, fate points, dark side points",
    Label.UNUSED: "cargo, cargo capacity, consumables, availability, size, width, wingspan, cover, altitude range",
    Label.NOTE: "note, special, game notes, special abilities, equipment, carried craft, support craft, complement, "
    "starfighter complement, starship complement, ship complement, vehicle complement, ground/air complement",
    Label.PROSE: "capsule, description, history, background",
}
_NOT_SLIPS = {"gunnery", "cast", "mode", "more", "spend"}  # words in their own right


def _key(spelling: str) -> str:
    return spelling.lower().replace(" ", "").replace("-", "")


_LABELS = Vocabulary(
    {_key(spelling): label for label, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}, shortest=4
)


def exact_label(words: str) -> Label | None:
    return _LABELS.exact.get(_key(words))


@lru_cache(maxsize=4096)
def closest_label(words: str) -> Label | None:
    """Forgives case, spacing and a slip of the keyboard."""
    key = _key(words)
    return None if key in _NOT_SLIPS else _LABELS.closest(key)
