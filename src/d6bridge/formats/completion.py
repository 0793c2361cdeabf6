"""Giving a scenario a copy of every class and character that it names, as a battle or an exported file needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING
from unicodedata import normalize

from msgspec.structs import replace

from d6bridge.errors import Unreadable, quoted, unknown
from d6bridge.formats.references import as_listed, qualified, with_people
from d6bridge.rules.deployment import deploy
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import Station, spoken

if TYPE_CHECKING:
    from d6bridge.formats.catalog import Catalog

# A name is taken for a slip of the keys when it is this alike to a character's, with so few letters unmatched.
_SLIP_LIKENESS = 0.85
_SLIP_LETTERS = 4


def completed(scenario: Scenario, catalog: Catalog) -> Scenario:
    cast, classes = _Cast(scenario, catalog), _Classes(scenario, catalog)
    sides: dict[str, str] = {}  # `Blue.` and `blue` are one side, spelt as it first was

    def side(name: str) -> str:
        return sides.setdefault(normalize("NFKC", name).casefold().rstrip(".,; "), name)

    ships = []
    for ship in [cast.with_party(ship) for ship in scenario.ship]:
        for station, meant in cast.embark(ship).items():
            raise Unreadable(
                f"{ship.name}, officers.{station}: No character is named {quoted(ship.posts[station])}. "
                f"Did you mean {meant!r}? If it is someone else, give that station's Command."
            )
        flights = tuple(replace(flight, sheet=classes.find(flight.sheet, flight.name)) for flight in ship.squadron)
        ships.append(replace(ship, sheet=classes.find(ship.sheet, ship.name), side=side(ship.side), squadron=flights))
    lone = (
        replace(each, sheet=classes.find(each.sheet, each.name), side=side(each.side)) for each in scenario.squadron
    )
    for name in scenario.points:
        if name.casefold() not in cast.people and not catalog.get(Character, name):
            raise Unreadable(f"points: {unknown('character', name, cast.known.values())}")
    with _blaming("rules"):
        carried = (each for each in scenario.rule_set if each.name.casefold() == (scenario.rules or "").casefold())
        rules = next(carried, None) or (catalog.find(RuleSet, scenario.rules) if scenario.rules else None)
    complete = replace(
        scenario,
        rules=rules.name if rules else None,
        rule_set=(rules,) if rules else (),
        ship=tuple(ships),
        squadron=tuple(lone),
        players=tuple(map(side, scenario.players)),
        objective=tuple(replace(objective, side=side(objective.side)) for objective in scenario.objective),
        sheets=tuple(classes.sheets.values()),
        character=tuple(cast.people.values()),
        party=(),
        points={name: points for name, points in scenario.points.items() if name.casefold() in cast.people},
    )
    deploy(complete)
    return complete


def suspected_slips(scenario: Scenario, catalog: Catalog) -> dict[str, list[Station]]:
    """By ship, the stations for whose officers' names the scenario would be refused."""
    cast = _Cast(scenario, catalog)
    return {ship.name: list(cast.embark(ship)) for ship in [cast.with_party(ship) for ship in scenario.ship]}


def remarks_on(complete: Scenario) -> list[str]:
    """What is allowed, but is more likely a slip than meant."""
    return [*_officers_by_name_only(complete), *_due_before_arrival(complete)]


def _due_before_arrival(complete: Scenario) -> list[str]:
    arrivals = {entry.name: entry.arrives for entry in complete.ship} | {
        flight.name: flight.arrives for flight in complete.squadron
    }
    return [
        f"Objective {number} ends on turn {turn}, but {name} arrives on turn {arrivals[name]}."
        for number, progress in enumerate(deploy(complete).objectives, 1)
        for name in progress.ships
        if (turn := progress.objective.turn) and arrivals.get(name, 1) > turn
        if progress.objective.goal not in ("survive", "protect")
    ]


def _officers_by_name_only(complete: Scenario) -> list[str]:
    """A remark on each officer who is no character, and so rolls the class's dice."""
    people = {character.name.casefold() for character in complete.character}
    return [
        f"{name}, {spoken(station)} on {ship.name}, is not a character in the library, and has the class's dice."
        for ship in complete.ship
        for station, name in ship.posts.items()
        if name.casefold() not in people and station not in ship.command
    ]


class _Classes:
    def __init__(self, scenario: Scenario, catalog: Catalog) -> None:
        self._catalog = catalog
        self.sheets = {sheet.name.casefold(): sheet for sheet in scenario.sheets}
        self._names = {key: sheet.name for key, sheet in self.sheets.items()}

    def find(self, written: str, unit: str) -> str:
        if written.casefold() not in self._names:
            with _blaming(f"{unit}, class"):
                sheet = self._catalog.find(Sheet, written)
            if self.sheets.get(sheet.name.casefold(), sheet) != sheet:  # two files may give one name to different ships
                sheet = replace(sheet, name=f"{sheet.name[:70]} {len(self.sheets) + 1}")
            self.sheets[sheet.name.casefold()], self._names[written.casefold()] = sheet, sheet.name
        return self._names[written.casefold()]


class _Cast:
    """The scenario's own characters come before a party's, and a party's before the library's."""

    def __init__(self, scenario: Scenario, catalog: Catalog) -> None:
        self._catalog = catalog
        self.people = {character.name.casefold(): character for character in scenario.character}
        self._own = set(self.people)
        self._carried = {party.name.casefold(): party for party in scenario.party}
        self._parties: dict[str, tuple[Party, dict[str, str]]] = {}

    @cached_property
    def known(self) -> dict[str, str]:
        names = [*self._catalog.names(Character), *(character.name for character in self.people.values())]
        return {name.casefold(): name for name in names}

    def with_party(self, ship: ShipEntry) -> ShipEntry:
        """The ship with its party listed among those aboard."""
        if not ship.party:
            return ship
        if ship.party not in self._parties:
            with _blaming(f"{ship.name}, party"):
                party = self._party(ship.party)
            self._parties[ship.party] = party, {each.name: self._add(each, party.name) for each in party.character}
        party, names = self._parties[ship.party]
        ship = replace(ship, party=None, aboard=(*ship.aboard, *party.names))
        return with_people(ship, lambda name: names.get(as_listed(name, party), name))

    def embark(self, ship: ShipEntry) -> dict[Station, str]:
        """Returns the character who was probably meant, for each officer whose name looks like a slip."""
        for name in (*ship.posts.values(), *ship.aboard):
            if name.casefold() not in self.people and (character := self._catalog.get(Character, name)):
                self.people[name.casefold()] = character
        return {
            station: meant
            for station, name in ship.posts.items()
            if name.casefold() not in self.people and station not in ship.command and (meant := self._like(name, ship))
        }

    def _party(self, name: str) -> Party:
        if (party := self._carried.get(name.casefold())) is None:
            return self._catalog.find(Party, name)
        named = (self.people.get(each.casefold()) or self._catalog.find(Character, each) for each in party.people)
        return replace(party, character=(*party.character, *named), people=())

    def _add(self, character: Character, party: str) -> str:
        if character.name.casefold() not in self._own:
            if self.people.get(character.name.casefold(), character) != character:
                character = replace(character, name=qualified(character.name, party))
            if self.people.get(character.name.casefold(), character) != character:  # the parties share a name too
                character = replace(character, name=f"{character.name[:70]} {len(self._parties) + 1}")
        return self.people.setdefault(character.name.casefold(), character).name

    def _like(self, name: str, ship: ShipEntry) -> str | None:
        cutoff = max(_SLIP_LIKENESS, 1 - _SLIP_LETTERS / (2 * len(name)))
        if close := get_close_matches(name.casefold(), self.known, n=1, cutoff=cutoff):
            return self.known[close[0]]
        return next((other for other in ship.aboard if name.casefold() in other.casefold().split()), None)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"{place}: {error}") from None
