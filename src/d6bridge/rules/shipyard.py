"""Putting a ship into a battle, at its start or in the middle."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.crews.bridge import Bridge, command_codes
from d6bridge.rules.crews.cockpit import cockpit_for
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import change_damage, parts_of
from d6bridge.rules.damage.recount import recount
from d6bridge.rules.geometry import Pose, moved
from d6bridge.rules.procedures.effects import fit
from d6bridge.rules.procedures.status import set_hidden, set_status
from d6bridge.rules.setup.entries import LoneSquadronEntry, ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, STATIONS, Station
from d6bridge.rules.units import Ship, Squadron, Unit, names

_ABEAM = 2  # how far apart a ship's squadrons and small craft start


class Shipyard:
    """Knows the classes and the characters that entries may name, in any letter case."""

    def __init__(self, sheets: Iterable[Sheet], characters: Iterable[Character]) -> None:
        self._sheets = {sheet.name.casefold(): sheet for sheet in sheets}
        self._characters = {character.name.casefold(): character for character in characters}
        self._sides: dict[str, str] = {}

    def add_ship(self, battle: Battle, entry: ShipEntry) -> Ship:
        ship = battle.ships[entry.name] = self._crewed(battle, entry)
        _apply_wear(ship, entry)
        if not ship.cockpit:
            recount(ship, battle.settings.capital_damage)
        fit(battle, ship, entry.effect)
        for place, flight in enumerate(entry.squadron):
            at = ship.pose if flight.docked else _abeam(ship, place)
            battle.squadrons[flight.name] = Squadron(
                name=flight.name,
                side=ship.side,
                sheet=self._sheet(flight).with_crew_bonus(entry.crew_bonus),
                x=at.x,
                y=at.y,
                heading=ship.heading,
                carrier=ship.name,
                launched=flight.fighters,
                mission="dock" if flight.docked else "attack",
                docked=flight.docked,
            )
            fit(battle, battle.squadrons[flight.name])
        set_hidden(battle, ship, entry.hidden)
        _schedule(battle, ship, entry.arrives)
        return ship

    def add_squadron(self, battle: Battle, entry: LoneSquadronEntry) -> Squadron:
        squadron = battle.squadrons[entry.name] = Squadron(
            name=entry.name,
            side=self._side(battle, entry.side),
            sheet=self._sheet(entry),
            x=entry.x,
            y=entry.y,
            heading=entry.heading % 360,
            carrier="",
            launched=entry.fighters,
        )
        fit(battle, squadron)
        _schedule(battle, squadron, entry.arrives)
        return squadron

    def _side(self, battle: Battle, name: str) -> str:
        """`Blue` and `blue` are one side, spelt as it first was."""
        self._sides = self._sides or {side.casefold(): side for side in battle.sides}
        return self._sides.setdefault(name.casefold(), name)

    def _sheet(self, entry: ShipEntry | SquadronEntry | LoneSquadronEntry) -> Sheet:
        sheet = self._sheets.get(entry.sheet.casefold())
        if sheet is None:
            known = [sheet.name for sheet in self._sheets.values()]
            raise Unreadable(f"{entry.name}: {unknown('class', entry.sheet, known)}")
        if sheet.hull is None:
            raise Unreadable(
                f"{entry.name}: the class {sheet.name!r} has no hull code, so it cannot fight. Give it one."
            )
        return sheet

    def _people(self, entry: ShipEntry) -> tuple[dict[Station, str], dict[str, Character]]:
        characters = self._characters
        for name in entry.aboard:
            if name.casefold() not in characters:
                raise Unreadable(f"{entry.name}: {unknown('character', name, [c.name for c in characters.values()])}")
        named = (characters.get(name.casefold()) for name in (*entry.posts.values(), *entry.aboard))
        officers = {
            station: character.name if (character := characters.get(name.casefold())) else name
            for station, name in entry.posts.items()
        }
        return officers, {character.name: character for character in named if character}

    def _crewed(self, battle: Battle, entry: ShipEntry) -> Ship:
        sheet, (officers, aboard) = self._sheet(entry).with_crew_bonus(entry.crew_bonus), self._people(entry)
        ship = Ship(
            name=entry.name,
            side=self._side(battle, entry.side),
            sheet=sheet,
            x=entry.x,
            y=entry.y,
            heading=entry.heading % 360,
            tactics=sheet.tactics if entry.tactics is None else entry.tactics,
            officers=officers,
            aboard=aboard,
            squadrons=tuple(flight.name for flight in entry.squadron),
            resolve=entry.resolve,
        )
        if is_small_craft(sheet, entry):
            ship.cockpit = cockpit_for(sheet, officers, battle.settings)
            ship.officers = {seat: name for seat, name in ship.cockpit.seats if name in officers.values()}
            ship.braced = ("front",)
        else:
            ship.bridge, ship.group_commanders = _bridge(ship, entry, battle.settings), entry.group_commanders
        if entry.tactics is not None and (chief := aboard.get(ship.officers.get(ship.crew.in_command, ""))):
            aboard[chief.name] = replace(chief, skills=chief.skills | {"tactics": entry.tactics})
        return ship


def is_small_craft(sheet: Sheet, entry: ShipEntry) -> bool:
    """Anything below capital scale has a cockpit, unless it is given a bridge, or squadrons that need one."""
    return sheet.scale != "capital" and not (entry.bridge or entry.squadron)


def has_unusual_bridge(ship: Ship) -> bool:
    """Whether its entry would have to ask for one."""
    return ship.sheet.scale != "capital" and not ship.cockpit


def suited_to(ship: Ship, entry: ShipEntry) -> ShipEntry:
    """Without the posts, or the carrier, that such a ship cannot have."""
    posts = ship.crew.stations + GUN_SEATS * bool(ship.cockpit)
    officers = {post: name for post, name in entry.officers.items() if post in posts}
    return replace(entry, officers=officers, carrier=entry.carrier if ship.cockpit else None)


def _bridge(ship: Ship, entry: ShipEntry, settings: Settings) -> Bridge:
    if any(station not in STATIONS for station in (*ship.officers, *entry.command)):
        raise Unreadable(f"{entry.name}, officers.gunnery: a ship with a bridge has one gunnery officer, not a list.")
    stated: dict[Station, Code] = {"captain": ship.sheet.command}
    stated |= {station: ship.aboard[name].command for station, name in ship.officers.items() if name in ship.aboard}
    codes = command_codes(stated | entry.command, settings)
    return Bridge(codes, (), len(entry.squadron), len(entry.group_commanders), settings)


def as_entered(ship: Ship, entry: ShipEntry) -> Ship:
    """With its damage counted as its entry writes it, whichever way the battle does."""
    _apply_wear(entered := replace(ship), entry)
    return entered


def _apply_wear(ship: Ship, entry: ShipEntry) -> None:
    """The damage and the spent ammunition that a ship starts with."""
    ship.damage, ship.damage_in = {}, "points" if ship.cockpit else entry.damage_in
    parts = {part.casefold(): part for part in parts_of(ship)}

    def known(part: str, key: str) -> str:
        if name := parts.get(part.casefold().replace("_", " ")) or parts.get(part.casefold()):
            return name
        if ship.cockpit and part.casefold().replace("_", " ") in SHIELD.values() and "shields" in parts:
            return "shields"
        raise Unreadable(f"{entry.name}, {key}: {unknown('part', part, parts.values())}")

    for part, points in entry.damage.items():
        change_damage(ship, known(part, "damage"), points)
    ship.shots_fired = {known(battery, "shots_fired"): shots for battery, shots in entry.shots_fired.items()}
    if ship.by_bands and ship.hull_left <= 0:
        raise Unreadable(f"{entry.name}, damage: by bands, a hull is 1, 2 or 3, for light, heavy or severe damage.")
    if ship.hull_left <= 0:
        raise Unreadable(f"{entry.name} would start destroyed: it has only {ship.hull_points} Hull Points.")


def _abeam(ship: Ship, place: int) -> Pose:
    return moved(ship, 90 if place % 2 else -90, _ABEAM * (1 + place // 2))


def _schedule(battle: Battle, unit: Unit, turn: int) -> None:
    if turn > battle.turn:
        unit.arrives = turn
        set_status(battle, unit, "absent")


def launch_from_carrier(battle: Battle, entry: ShipEntry) -> None:
    """A small craft starts beside its carrier, and no sooner than it."""
    if entry.carrier is None:
        return
    craft = battle.ships[entry.name]
    carriers = {
        ship.name.casefold(): ship for ship in battle.ships.values() if ship.side == craft.side and not ship.cockpit
    }
    if not craft.cockpit:
        raise Unreadable(f"{entry.name}, carrier: only a small craft flies from a carrier.")
    if not (carrier := carriers.get(entry.carrier.casefold())):
        raise Unreadable(f"{entry.name}, carrier: {unknown('friendly ship', entry.carrier, names(carriers.values()))}")
    flying = len(carrier.squadrons) + sum(other.home == carrier.name for other in battle.ships.values())
    craft.x, craft.y, _ = _abeam(carrier, flying)
    craft.heading, craft.home = carrier.heading, carrier.name
    _schedule(battle, craft, max(craft.arrives, carrier.arrives))
