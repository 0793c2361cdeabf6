"""Finding an entry by its name: in a file, in the fleet library, or bundled."""

from pathlib import Path
from typing import Protocol, cast

from msgspec.structs import replace

from d6bridge.errors import D6Error, Unreadable, unknown
from d6bridge.formats import toml
from d6bridge.formats.bundle import bundled, original
from d6bridge.formats.campaign_file import standing_alone
from d6bridge.formats.completion import completed
from d6bridge.formats.kinds import E, Entry, kind_of, kind_words
from d6bridge.formats.references import COPIES, key_of, references, split
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.campaign.wear import fitted
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import FULL_GAME, RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet


class Shelf(Protocol):
    """The fleet library, as far as a catalog needs it."""

    def get(self, kind: type[E], name: str) -> E | None: ...
    def names(self, kind: type) -> list[str]: ...
    @property
    def default_rules(self) -> str: ...


class Catalog:
    """Without a `folder` to look in, names are never taken for files."""

    def __init__(self, shelf: Shelf | None = None, folder: Path | None = None) -> None:
        self.shelf = shelf
        self.folder = folder

    def names(self, kind: type) -> list[str]:
        own = self.shelf.names(kind) if self.shelf else []
        names = {entry.name.casefold(): entry.name for entry in bundled(kind_of(kind)).values()}
        return list((names | {name.casefold(): name for name in own}).values())

    def own_first(self, kind: type) -> list[str]:
        """The names to choose from, with the gamemaster's own before the bundled ones."""
        return sorted(self.names(kind), key=lambda name: (bool(original(kind, name)), name.casefold()))

    def search(self, kind: type, words: str) -> list[str]:
        wanted = words.casefold().split()
        return sorted(
            (name for name in self.names(kind) if all(word in name.casefold() for word in wanted)), key=str.casefold
        )

    def get(self, kind: type[E], name: str) -> E | None:
        """An entry as it is kept, which refers to others by name."""
        name = name.encode(errors="replace").decode()  # a command line can hold bytes that are not text
        return (self.shelf.get(kind, name) if self.shelf else None) or original(kind, name)

    def find(self, kind: type[E], name: str) -> E:
        """Like `get`, but the name may be a file's, a party comes with its characters, and none is an error."""
        path = self._file(name)
        entry = _read(path, kind) if path else self.get(kind, name)
        if entry is None:
            raise Unreadable(self._not_found(kind, name))
        return cast(E, self.gathered(entry)) if isinstance(entry, Party) else entry

    def scenario(self, name: str, rules: str | None = None) -> Scenario:
        """A scenario that is ready to play, by its name or its file, perhaps under other `rules` than its own."""
        scenario = self.find(Scenario, name)
        path = self._file(name)
        scenario = self.under_rules(scenario, rules)
        try:
            return Catalog(self.shelf, path.parent if path else None).completed(scenario)
        except Unreadable as error:
            raise Unreadable(f"{name}: {error}") from None

    @property
    def default_rules(self) -> str:
        return self.shelf.default_rules if self.shelf else FULL_GAME

    def under_rules(self, scenario: Scenario, rules: str | None = None) -> Scenario:
        """With these rules, or else its own, or else the gamemaster's default."""
        if scenario.rules and not rules:
            return scenario
        found = self.find(RuleSet, rules) if rules else Catalog(self.shelf).find(RuleSet, self.default_rules)
        if found.changes_nothing and not scenario.rules:
            return scenario
        return replace(scenario, rules=found.name, rule_set=(found,))

    def completed(self, scenario: Scenario) -> Scenario:
        """The scenario with a copy of every class and character that it names, so that it stands alone."""
        return completed(scenario, self)

    def exported(self, kind: type[Entry], name: str) -> Entry:
        """An entry as it should leave the library, taking along all that it names."""
        entry = self.find(kind, name)
        if isinstance(entry, Campaign):
            return standing_alone(entry, self)
        return self._with_its_parties(entry) if isinstance(entry, Scenario) else entry

    def carrying(self, entry: E) -> E:
        """With a copy of each entry that it names and does not yet carry. A bundled scenario is the same everywhere."""
        wanted = references(entry) - {key_of(type(copy), copy.name) for copy in split(entry)[1]}
        copies: dict[str, tuple[Entry, ...]] = {}
        for kind, field in COPIES[type(entry)].items():
            found = (self.get(kind, name) for name in sorted(name for of, name in wanted if of is kind))
            own = (each for each in found if each and (kind is not Scenario or each != original(kind, each.name)))
            whole = (self._with_its_parties(each) if isinstance(each, Scenario) else each for each in own)
            copies[field] = (*getattr(entry, field), *whole)
        return replace(entry, **copies)

    def flaw(self, entry: Entry) -> str | None:
        """Why a scenario or a campaign cannot be played as it stands."""
        try:
            if isinstance(entry, Scenario):
                self.completed(entry)
            elif isinstance(entry, Campaign):
                for vessel in entry.ship:
                    fitted(vessel, self.find(Sheet, vessel.sheet))
        except D6Error as error:
            return str(error)
        return None

    def _with_its_parties(self, scenario: Scenario) -> Scenario:
        """Complete, but a ship still names its party, and the party comes too."""
        complete = self.completed(scenario)
        ships = (
            replace(ship, party=written.party, aboard=written.aboard)
            if written.party and not self._file(written.party)
            else ship
            for written, ship in zip(scenario.ship, complete.ship, strict=True)
        )
        return self.carrying(replace(complete, ship=tuple(ships), party=scenario.party))

    def imported(self, scenario: Scenario) -> Scenario:
        """A scenario as it should enter the library: checked, and with a copy of what it found in files."""
        complete = self.completed(scenario)
        ships = (
            replace(written, sheet=ship.sheet, squadron=ship.squadron)
            if written.party and not self._file(written.party)
            else ship
            for written, ship in zip(scenario.ship, complete.ship, strict=True)
        )
        return replace(complete, ship=tuple(ships), party=scenario.party)

    def gathered(self, party: Party) -> Party:
        try:
            named = tuple(Catalog(self.shelf).find(Character, name) for name in party.people)
        except Unreadable as error:
            raise Unreadable(f"{party.name}, people: {error}") from None
        return replace(party, character=party.character + named, people=())

    def _not_found(self, kind: type, name: str) -> str:
        if self.folder and Path(name).suffix.lower() in (".toml", ".txt", ".wiki", ".json"):
            return f"There is no file {self.folder / name}."
        what, containing = "class" if kind is Sheet else kind_words(kind), self.search(kind, name)
        if len(containing) == 1:
            return f"{unknown(what, name, ())} Did you mean {containing[0]!r}?"
        return unknown(what, name, containing or self.names(kind))

    def _file(self, name: str) -> Path | None:
        try:
            return path if self.folder and (path := self.folder / name).exists() and not path.is_dir() else None
        except (OSError, ValueError):
            return None


def load_scenario(name_or_path: str | Path) -> Scenario:
    """A bundled scenario, or a TOML file with the classes and parties that it names."""
    return Catalog(folder=Path()).scenario(str(name_or_path))


def _read(path: Path, kind: type[E]) -> E:
    if kind in (Scenario, RuleSet) or path.suffix.lower() == ".toml":
        return toml.load(path, kind)
    text = toml.read_text(path)
    if kind is Party and "[[" in text and "=" in text:
        return toml.load(path, kind)
    from d6bridge.formats.statblocks import read_stat_blocks

    try:
        records = [reading.record for reading in read_stat_blocks(text)]
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from None
    characters = tuple(record for record in records if isinstance(record, Character))
    found = [Party(characters, path.stem)] if kind is Party and characters else records
    matching = [record for record in found if isinstance(record, kind)]
    if len(matching) != 1:
        raise Unreadable(f"{path} should hold one {kind_of(kind)}, but holds {len(matching)}.")
    return matching[0]
