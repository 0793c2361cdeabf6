"""The changes that a gamemaster might make to a fight, each by so many steps.

A change reads the battle that a scenario deploys, and then edits only what is in it. So it applies alike to a
scenario that holds its classes, to be simulated, and to one that names them, to be saved.
"""

from collections.abc import Callable, Container
from itertools import chain, count, islice
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE, Code
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.damage.parts import capacity, model_of
from d6bridge.rules.deployment import deploy
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.geometry import Pose, bearing, distance, moved
from d6bridge.rules.setup.adventure import MAX_SHIPS, MAX_TURN, OWN_SHIP_GOALS, Objective, Terrain
from d6bridge.rules.setup.entries import MAX_FIGHTERS, LoneSquadronEntry, ShipEntry
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.shipyard import as_entered
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

ESCORT_GAP = 6
HEAD_START = 5  # units a step

Placed = TypeVar("Placed", ShipEntry, LoneSquadronEntry)


class Change(NamedTuple):
    """The `title` reads on from "With"."""

    title: str
    apply: Callable[[Scenario], Scenario]


def more_command(scenario: Scenario, side: str) -> Change | None:
    """Each of the side's captains has one more die. Officers whose Command is not stated follow their captain's."""
    bridges = [ship for ship in _ships(deploy(scenario), side) if ship.has_station("captain")]
    codes = {ship.name: ship.bridge.command("captain") + ONE_DIE for ship in bridges}
    if not codes:
        return None
    return Change(
        f"one more die of Command for {side}",
        _editing(codes, lambda entry: replace(entry, command=entry.command | {"captain": codes[entry.name]})),
    )


def more_escorts(scenario: Scenario, side: str, number: int = 1) -> Change | None:
    """More of the side's lightest class of warship, in line abreast of the first."""
    if not (ships := _ships(deploy(scenario), side)):
        return None
    model = min(ships, key=lambda ship: (not ship.sheet.space, ship.name in _named(scenario), _weight(ship)))
    arrives = next(entry.arrives for entry in scenario.ship if entry.name == model.name)
    taken = {name.casefold() for name in scenario.unit_names}
    names = (name for n in count(1) if (name := f"Escort {n}").casefold() not in taken)
    escorts = tuple(
        ShipEntry(
            name, model.sheet.name, side, round(at.x, 1), round(at.y, 1), model.heading, model.hidden, arrives=arrives
        )
        for place, name in enumerate(islice(names, min(number, MAX_SHIPS - len(scenario.ship))), 1)
        for at in [moved(model, 90, ESCORT_GAP * place)]
    )
    what = "one more escort" if number == 1 else f"{number} more escorts"
    return Change(f"{what} for {side} ({model.sheet.name})", lambda each: replace(each, ship=each.ship + escorts))


def fewer_enemies(scenario: Scenario, side: str, steps: int) -> Change | None:
    """The lightest go first, but never a side's heaviest, nor one that the story needs. Below 0, it gains ships."""
    enemies = _enemies(deploy(scenario), side)
    if steps < 0 and enemies:
        return more_escorts(scenario, enemies[0].side, -steps)
    by_weight = sorted(enemies, key=_weight)
    needed = _named(scenario) | set({ship.side: ship.name for ship in by_weight}.values())
    spare = [ship for ship in by_weight if ship.name not in needed]
    if not 0 < steps <= len(spare):
        return None
    gone = [ship.name for ship in spare[:steps]]
    return Change(
        f"{' and '.join(gone)} left out",
        lambda each: replace(each, ship=tuple(entry for entry in each.ship if entry.name not in gone)),
    )


def greener_enemies(scenario: Scenario, side: str, steps: int) -> Change | None:
    """A step is a pip of every enemy crew's skills."""
    if not (names := {ship.name for ship in _enemies(deploy(scenario), side)}):
        return None
    return Change(
        f"enemy crews {Code.rating(abs(steps)).amount} {'worse' if steps > 0 else 'better'}",
        _editing(names, lambda entry: replace(entry, crew_bonus=entry.crew_bonus - steps)),
    )


def fewer_fighters(scenario: Scenario, side: str, steps: int) -> Change | None:
    """A step is an eighth of each enemy squadron that flies by itself."""
    lone = (flight for flight in scenario.squadron if flight.side.casefold() != side.casefold())
    sizes = {flight.name: max(1, min(MAX_FIGHTERS, round(flight.fighters * (1 - steps / 8)))) for flight in lone}
    if not sizes:
        return None

    def resized(each: Scenario) -> Scenario:
        flights = (replace(flight, fighters=sizes.get(flight.name, flight.fighters)) for flight in each.squadron)
        return replace(each, squadron=tuple(flights))

    where = next(iter(sizes)) if len(sizes) == 1 else "the enemy's squadrons"
    return Change(f"{counted(sum(sizes.values()), 'fighter')} in {where}", resized)


def farther_enemies(scenario: Scenario, side: str, steps: int) -> Change | None:
    """A head start or, below 0, less of one. The enemies that can move all go alike, and so keep their formation."""
    battle = deploy(scenario)
    lone = (flight for flight in battle.squadrons.values() if flight.side != side and not flight.carrier)
    mobile = {unit.name: unit for unit in (*_enemies(battle, side), *lone) if unit.sheet.space}
    if not (mobile and (ours := _ships(battle, side))):
        return None
    if min(distance(ours[0], unit) for unit in mobile.values()) + steps * HEAD_START < HEAD_START:
        return None
    away = ours[0].heading + bearing(ours[0], next(iter(mobile.values())))
    shift = moved(Pose(0, 0, 0), away, steps * HEAD_START)

    def shifted(entry: Placed) -> Placed:
        return replace(entry, x=round(entry.x + shift.x), y=round(entry.y + shift.y)) if entry.name in mobile else entry

    return Change(
        f"the enemy starting {abs(steps) * HEAD_START} units {'further away' if steps > 0 else 'nearer'}",
        lambda each: replace(each, ship=tuple(map(shifted, each.ship)), squadron=tuple(map(shifted, each.squadron))),
    )


def worn_enemies(scenario: Scenario, side: str, steps: int) -> Change | None:
    """A step is a tenth of every enemy's remaining hull. Below 0, it is the side's own ships that are worn."""
    battle = deploy(scenario)
    ships = _enemies(battle, side) if steps > 0 else _ships(battle, side)
    entries = {entry.name: entry for entry in scenario.ship}
    ships = [as_entered(ship, entries[ship.name]) for ship in ships]
    if not ships:
        return None
    lost = {ship.name: ship.damage.get("hull", 0) + ship.hull_left * abs(steps) // 10 for ship in ships}
    return Change(
        f"{'the enemy' if steps > 0 else side} starting with {10 * abs(steps)}% less hull",
        _editing(lost, lambda entry: replace(entry, damage=entry.damage | {"hull": lost[entry.name]})),
    )


def lamed_quarry(scenario: Scenario, side: str, steps: int) -> Change | None:
    """A step is a point of damage to the hyperdrive of each ship that the side must catch, and that could jump away."""
    battle = deploy(scenario)
    objectives = (progress.objective for progress in battle.objectives)
    hunts = [each for each in objectives if each.side == side and each.goal not in OWN_SHIP_GOALS]
    lost = {
        ship.name: min(steps, capacity(ship, "hyperdrive"))
        for ship in _enemies(battle, side)
        if any(ship.name in hunt.ships or not hunt.ships for hunt in hunts)
        if ship.sheet.hyperdrive_multiplier and "hyperdrive" not in ship.damage
    }
    if not lost:
        return None
    drives = f"{next(iter(lost))}'s hyperdrive" if len(lost) == 1 else "each quarry's hyperdrive"
    return Change(
        f"{counted(max(lost.values()), 'point')} of damage to {drives}",
        _editing(lost, lambda entry: replace(entry, damage=entry.damage | {"hyperdrive": lost[entry.name]})),
    )


def slowed(ship: Ship, share: float) -> Change:
    def lamed(entry: ShipEntry) -> ShipEntry:
        entered = as_entered(ship, entry)
        lost = max(1, round(share * model_of(entered).engines_to_stop(entered)))
        return replace(entry, damage=entry.damage | {"engines": lost})

    return Change(f"{ship.name} starting with damaged engines", _editing({ship.name}, lamed))


def in_a_well(ship: Ship, turns: int) -> Change:
    """One that takes it so many turns to climb out of."""
    well = Terrain("gravity_well", max(10, round(turns * (ship.sheet.space or 0))), round(ship.x), round(ship.y))
    return Change(f"a gravity well round {ship.name}", lambda each: replace(each, terrain=(*each.terrain, well)))


def more_time(scenario: Scenario, side: str, steps: int) -> Change | None:
    """Every clock moves by so many turns in the side's favour: objectives, and the enemy's reinforcements."""
    enemies = {ship.name for ship in _enemies(deploy(scenario), side)}
    late = {entry.name for entry in scenario.ship if entry.name in enemies and entry.arrives > 1}
    if not late and all(objective.turn is None for objective in scenario.objective):
        return None

    def retimed(objective: Objective) -> Objective:
        wants_longer = (objective.side.casefold() == side.casefold()) != (objective.goal in ("survive", "protect"))
        return replace(objective, turn=objective.turn and _turn(objective.turn + (steps if wants_longer else -steps)))

    delayed = _editing(late, lambda entry: replace(entry, arrives=_turn(entry.arrives + steps)))
    turns = "a turn" if abs(steps) == 1 else f"{abs(steps)} turns"
    return Change(
        f"deadlines and arrivals {turns} {'kinder' if steps > 0 else 'harsher'}",
        lambda each: replace(delayed(each), objective=tuple(map(retimed, each.objective))),
    )


QUESTIONS: dict[str, Callable[[Scenario, str], Change | None]] = {"command": more_command, "escort": more_escorts}


def what_if(scenario: Scenario, question: str, side: str) -> tuple[str, Scenario]:
    """A title for the question, and the scenario that it asks about."""
    if question not in QUESTIONS:
        raise Unreadable(unknown("question", question, QUESTIONS))
    if side not in scenario.sides:
        raise Unreadable(unknown("side", side, scenario.sides))
    if not (change := QUESTIONS[question](scenario, side)):
        raise Unreadable(f"{side} has no ship to try that on. Small craft and squadrons have no Command to raise.")
    return f"With {change.title}", change.apply(scenario)


def _editing(names: Container[str], edit: Callable[[ShipEntry], ShipEntry]) -> Callable[[Scenario], Scenario]:
    return lambda each: replace(each, ship=tuple(edit(entry) if entry.name in names else entry for entry in each.ship))


def _ships(battle: Battle, side: str) -> list[Ship]:
    return [ship for ship in battle.ships.values() if ship.side == side]


def _enemies(battle: Battle, side: str) -> list[Ship]:
    return [ship for ship in battle.ships.values() if ship.side != side]


def _weight(ship: Ship) -> float:
    """In Hull Points, since by bands every hull has the same four steps."""
    return ship.hull_points * model_of(ship).step_worth(ship)


def _named(scenario: Scenario) -> set[str]:
    """The ships that an objective, an effect or another ship depends on."""
    carriers = {entry.carrier for entry in scenario.ship if entry.carrier}
    subjects = (*(each.ships for each in scenario.effect), *(each.ships for each in scenario.objective))
    named = {name.casefold() for name in chain(carriers, *subjects)}
    units = {entry.name: (entry.name, *(flight.name for flight in entry.squadron)) for entry in scenario.ship}
    return {ship for ship, names in units.items() if not named.isdisjoint(map(str.casefold, names))}


def _turn(number: int) -> int:
    return max(1, min(MAX_TURN, number))
