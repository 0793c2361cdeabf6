"""The damage and spent shots that a ship carries between battles, while its class may be edited."""

from typing import TypeVar

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.campaign.record import Vessel
from d6bridge.rules.damage.parts import capacity, change_damage, model_of, parts_of
from d6bridge.rules.damage.recount import recount
from d6bridge.rules.deployment import deploy
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.units import Ship

Worn = TypeVar("Worn", ShipEntry, Vessel)


def as_ship(vessel: Vessel, sheet: Sheet) -> Ship:
    """The vessel as it would fight. If its class has been edited, damage to a part that is gone is dropped."""
    entry = ShipEntry(vessel.name, sheet.name, "party", bridge=vessel.has_bridge)
    ship = deploy(Scenario(ship=(entry,), sheets=(sheet,))).ships[vessel.name]
    recount(ship, vessel.damage_in)
    damage, fired = ({_key(part): n for part, n in each.items()} for each in (vessel.damage, vessel.shots_fired))
    for part in parts_of(ship):
        change_damage(ship, part, min(damage.get(_key(part), 0), most_damage(ship, part)))
    ship.shots_fired = {
        name: min(shots, battery.weapon.ammo)
        for name, battery in sheet.batteries.items()
        if battery.weapon.ammo and (shots := fired.get(_key(name)))
    }
    return ship


def most_damage(ship: Ship, part: str) -> int:
    """What a part can lose with the ship still in being."""
    return capacity(ship, part) - (part in model_of(ship).fatal_parts)


def damaged(vessel: Vessel, ship: Ship, written: str, lost: int) -> tuple[Vessel, str]:
    """With so much gone from a part of the `ship` that it is, and that in words."""
    parts = {_key(part): part for part in parts_of(ship)}
    if (part := parts.get(_key(written))) is None:
        raise Unreadable(unknown(f"part of {vessel.name}", written, parts.values()))
    if lost > (most := most_damage(ship, part)):
        raise Forbidden(f"The damage to {vessel.name}'s {part} can be {most} at most.")
    change_damage(ship, part, lost - ship.damage.get(part, 0))
    words = f"was damaged: {model_of(ship).loss_words(ship, part)}" if lost else f"has no damage to its {part} now"
    return worn_as(vessel, ship), f"{vessel.name} {words}."


def _key(part: str) -> str:
    return part.casefold().replace("_", " ")


def worn_as(vessel: Vessel, ship: Ship) -> Vessel:
    batteries = ship.sheet.batteries
    return replace(
        vessel,
        damage={part.lower(): points for part, points in ship.damage.items()},
        damage_in=ship.damage_in,
        shots_fired={name.lower(): shots for name, shots in ship.shots_fired.items() if batteries[name].weapon.ammo},
    )


def fitted(vessel: Vessel, sheet: Sheet) -> Vessel:
    """With only the wear that its class can have."""
    return worn_as(vessel, as_ship(vessel, sheet))


def weapons_renamed(before: Sheet, after: Sheet) -> dict[str, str]:
    """New names by old, in lower case. A new weapon is an old one if it took its place, or is just like it."""
    old, new = ({weapon.name.lower(): weapon for weapon in sheet.weapon} for sheet in (before, after))
    gone, added = [name for name in old if name not in new], [name for name in new if name not in old]
    if len(gone) == len(added):
        return dict(zip(gone, added, strict=True))
    return {name: twin for name in gone for twin in added if replace(old[name], name=new[twin].name) == new[twin]}


def rearmed(ship: Worn, weapons: dict[str, str]) -> Worn:
    """With its wear under the new names of these weapons."""

    def now(part: str) -> str:
        weapon, bracket, mount = part.lower().rpartition(" (")
        return weapons.get(part.lower()) or (weapons[weapon] + bracket + mount if weapon in weapons else part)

    tables = ("damage", "shots_fired", "attempts") if isinstance(ship, Vessel) else ("damage", "shots_fired")
    return replace(ship, **{name: {now(part): n for part, n in getattr(ship, name).items()} for name in tables})
