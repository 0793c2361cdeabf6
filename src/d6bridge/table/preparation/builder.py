"""The builder's edits to a scenario, each giving a new one."""

import re
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.formats import toml
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.adventure import Goal, Objective, Terrain, TerrainKind
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.entries import ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.renaming import following
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import spoken
from d6bridge.table.people import Stale
from d6bridge.table.preparation import jobs, lineup
from d6bridge.table.preparation.officers import seated

USUAL_SIDE = "blue"
USUAL_TURNS = 8
USUAL_RADIUS = 8

Path = tuple[str | int, ...]


def rebuilt(scenario: Scenario, job: jobs.BuildJob, catalog: Catalog) -> tuple[Scenario, str]:
    """The scenario after a job, and a few words for what was done."""
    if isinstance(job, jobs.MoveZone | jobs.Amend | jobs.Include) and job.stamp:
        _require_unchanged(scenario, (job.of, job.index) if isinstance(job, jobs.MoveZone) else job.path, job.stamp)
    match job:
        case jobs.AddShip():
            after, change = lineup.with_ship(scenario, catalog.find(Sheet, job.sheet), job.side), f"Add {job.sheet}"
        case jobs.AddSquadron():
            after, change = _with_squadron(scenario, catalog.find(Sheet, job.sheet), job), "Add a squadron"
        case jobs.AddObjective():
            after, change = _with_objective(scenario, job.side, job.goal), "Add an objective"
        case jobs.AddTerrain():
            after, change = _with_terrain(scenario, job.kind), f"Add {spoken(job.kind)}"
        case jobs.AddEffect():
            after, change = replace(scenario, effect=(*scenario.effect, job.effect)), f"Add {job.effect.name}"
        case jobs.DropEffect():
            after, change = _without_effect(scenario, job.effect), f"Remove {job.effect.name}"
        case jobs.RemoveUnit():
            after, change = without_unit(scenario, job.unit), f"Remove {job.unit}"
        case jobs.SeatParty():
            after, change = _with_party_seated(scenario, job.unit, catalog), f"Seat the party on {job.unit}"
        case jobs.MoveShip():
            if carrier := next((ship.carrier for ship in scenario.ship if ship.name == job.unit), None):
                raise Forbidden(f"{job.unit} starts beside {carrier}. To place it yourself, give it no carrier.")
            after, change = _moved(scenario, job.unit, (), job.x, job.y), f"Move {job.unit}"
        case jobs.MoveZone():
            after, change = _moved(scenario, None, (job.of, job.index), job.x, job.y), f"Move {job.of}"
        case jobs.Include():
            after, change = _with_listed(scenario, job), f"{'Add' if job.included else 'Leave out'} {job.name}"
        case jobs.Amend():
            after = amended(scenario, job.unit, job.path, job.value)
            if job.unit and job.path in (("party",), ("bridge",)) and _has_only_its_party(scenario, job.unit, catalog):
                after = _with_party_seated(after, job.unit, catalog)
            if job.unit and job.path in (("hidden",), ("arrives",)):
                after = _numbered_as_seen(after, job.unit)
            what = " ".join(spoken(key) for key in job.path if isinstance(key, str)) + f" of {job.unit}" * bool(
                job.unit
            )
            change = f"{'Remove' if job.value is None else 'Change'} {what}"
    return toml.within_limits(_with_players_kept(scenario, after)), change


def stamp(scenario: Scenario, of: str, index: int | None = None) -> str:
    """Changes when the objectives or the terrain come or go and, with an `index`, when anything about that one does."""
    listed = scenario.objective if of == "objective" else scenario.terrain
    outline = [(each.side, each.goal) if isinstance(each, Objective) else each.kind for each in listed]
    return f"{crc32(to_json([outline, listed[index : index + 1] if index is not None else ()])):x}"


def _require_unchanged(scenario: Scenario, path: Path, seen: str) -> None:
    of, index = str(path[0]), path[1] if path[1:] and isinstance(path[1], int) else None
    if seen not in (stamp(scenario, of), stamp(scenario, of, index)):
        raise Stale("This scenario was changed elsewhere, so nothing was done. Look again.")


def _with_players_kept(before: Scenario, after: Scenario) -> Scenario:
    """Unless it says otherwise, a scenario's players are on its first ship's side, which the builder must not change
    by the order in which ships come and go. Blue is theirs from when it has a ship."""
    wanted = [USUAL_SIDE] if USUAL_SIDE in set(after.sides) - set(before.sides) else before.player_sides
    if before.players or after.players or after.player_sides == wanted:
        return after
    return replace(after, players=tuple(side for side in wanted if side in after.sides))


def amended(scenario: Scenario, unit: str | None, path: Path, value: Any) -> Scenario:
    """Whatever refers to a unit or a side follows it to its new name."""
    data = _plain(scenario)
    holder, key = _holder(scenario, data, unit, path), path[-1]
    if isinstance(holder, list):
        holder[int(key) : int(key) + 1] = [] if value is None else [value]
    else:
        holder.pop(str(key).casefold(), None)
        holder.pop(key, None)
        if value is not None:
            holder[str(key)] = value
    after = toml.convert(data, Scenario)
    if unit and path == ("name",):
        return following(after, units={unit: value.strip()})
    if unit and path == ("side",):
        return following(after, sides={side: value.strip() for side in scenario.sides if side not in after.sides})
    return after


def without_unit(scenario: Scenario, unit: str) -> Scenario:
    _require_unit(scenario, unit)
    ships = (
        replace(entry, squadron=tuple(flight for flight in entry.squadron if flight.name != unit))
        for entry in scenario.ship
        if entry.name != unit
    )
    after = replace(
        scenario, ship=tuple(ships), squadron=tuple(each for each in scenario.squadron if each.name != unit)
    )
    units = dict.fromkeys(set(scenario.unit_names) - set(after.unit_names), "")
    return following(after, units, dict.fromkeys(set(scenario.sides) - set(after.sides), ""))


def _numbered_as_seen(scenario: Scenario, unit: str) -> Scenario:
    """Of ships named for one class, those in sight have the lowest numbers, or a gap would betray the others."""
    sheet = next((ship.sheet for ship in scenario.ship if ship.name == unit), "")
    ships = [ship for ship in scenario.ship if re.fullmatch(rf"{re.escape(sheet)}( \d+)?", ship.name)]
    ships.sort(key=lambda ship: (len(ship.name), ship.name))
    in_turn = sorted(ships, key=lambda ship: (ship.hidden, ship.arrives))
    names = {ship.name: place.name for ship, place in zip(in_turn, ships, strict=True)}
    renamed = tuple(replace(ship, name=names.get(ship.name, ship.name)) for ship in scenario.ship)
    return following(replace(scenario, ship=renamed), units=names)


def _has_only_its_party(scenario: Scenario, unit: str, catalog: Catalog) -> bool:
    """Whether a ship's seats can be dealt out again without unseating anyone who was put there by name alone."""
    for ship in scenario.ship:
        if ship.name == unit:
            party = catalog.get(Party, ship.party or "")
            return set(ship.posts.values()) <= set(party.names if party else ())
    return False


def _with_party_seated(scenario: Scenario, unit: str, catalog: Catalog) -> Scenario:
    def reseated(ship: ShipEntry) -> ShipEntry:
        people = catalog.find(Party, ship.party).character if ship.party else ()
        return seated(ship, catalog.find(Sheet, ship.sheet), people)

    _require_unit(scenario, unit)
    return replace(scenario, ship=tuple(reseated(ship) if ship.name == unit else ship for ship in scenario.ship))


def _with_squadron(scenario: Scenario, sheet: Sheet, job: jobs.AddSquadron) -> Scenario:
    lineup.require_fighters(sheet)
    if job.side and not job.ship:
        return lineup.with_lone_squadron(scenario, sheet, job.side)
    if job.ship not in (carriers := [entry.name for entry in scenario.ship]):
        raise Unreadable(unknown("ship", job.ship or "", carriers))
    flight = SquadronEntry(lineup.unit_name(sheet, scenario.unit_names, squadron=True), sheet.name)
    ships = (
        replace(each, squadron=(*each.squadron, flight)) if each.name == job.ship else each for each in scenario.ship
    )
    return replace(scenario, ship=tuple(ships))


def _with_objective(scenario: Scenario, side: str, goal: Goal) -> Scenario:
    """A place to reach starts on the far side of the plot."""
    if goal == "reach":
        x, y = next(((ship.x, ship.y) for ship in scenario.ship if ship.side == side), (0, 0))
        objective = Objective(side, goal, x=round(-1.5 * x), y=round(-1.5 * y), radius=USUAL_RADIUS)
    else:
        objective = Objective(side, goal, turn=USUAL_TURNS if goal == "survive" else None)
    return replace(scenario, objective=(*scenario.objective, objective))


def _with_terrain(scenario: Scenario, kind: TerrainKind) -> Scenario:
    """It starts between the usual lines, clear of what was added before."""
    place = len(scenario.terrain)
    y = 2 * USUAL_RADIUS * ((place + 1) // 2) * (1 if place % 2 else -1)
    return replace(scenario, terrain=(*scenario.terrain, Terrain(kind, USUAL_RADIUS, 0, y)))


def _without_effect(scenario: Scenario, effect: Effect) -> Scenario:
    if effect not in scenario.effect:
        raise Unreadable(f"The scenario has no {effect.name} like that. Reload, and look again.")
    place = scenario.effect.index(effect)
    return replace(scenario, effect=scenario.effect[:place] + scenario.effect[place + 1 :])


def _moved(scenario: Scenario, unit: str | None, path: Path, x: float, y: float) -> Scenario:
    return amended(amended(scenario, unit, (*path, "x"), round(x)), unit, (*path, "y"), round(y))


def _with_listed(scenario: Scenario, job: jobs.Include) -> Scenario:
    if job.path == ("players",):
        scenario = replace(scenario, players=tuple(scenario.player_sides))
    holder = _holder(scenario, _plain(scenario), job.unit, job.path)
    listed = holder.get(job.path[-1], []) if isinstance(holder, dict) else None
    if not isinstance(listed, list):
        raise Unreadable(f"{job.path[-1]} is not a list of names.")
    others = [name for name in listed if str(name).casefold() != job.name.casefold()]
    return amended(scenario, job.unit, job.path, others + [job.name] * job.included)


def _plain(scenario: Scenario) -> dict[str, Any]:
    """With lists, which can be changed in place. Each gunner has a key of their own."""
    ships = tuple(replace(ship, officers={**ship.posts}) for ship in scenario.ship)
    data: dict[str, Any] = msgspec.json.decode(to_json(replace(scenario, ship=ships)))
    return data


def _holder(scenario: Scenario, data: dict[str, Any], unit: str | None, path: Path) -> Any:
    """The table or list in which a path's last key belongs."""
    holder: Any = data
    if unit:
        _require_unit(scenario, unit)
        carried = (each for ship in data.get("ship", ()) for each in (ship, *ship.get("squadron", ())))
        holder = next(each for each in (*carried, *data.get("squadron", ())) if each["name"] == unit)
    for depth, key in enumerate(path):
        fits = (
            key in range(len(holder)) if isinstance(holder, list) else isinstance(holder, dict) and isinstance(key, str)
        )
        if not fits:
            raise Unreadable(f"The scenario has no {' '.join(map(str, path[: depth + 1]))}. Reload, and look again.")
        if depth < len(path) - 1:
            holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
    return holder


def _require_unit(scenario: Scenario, unit: str) -> None:
    if unit not in scenario.unit_names:
        raise Unreadable(unknown("ship or squadron", unit, scenario.unit_names))
