"""Putting entries into the library so that each class and character has one record, and none is lost."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, cast

import msgspec
from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.formats.bundle import original
from d6bridge.formats.kinds import E, Entry
from d6bridge.formats.references import (
    COPIES,
    Key,
    as_listed,
    key_of,
    qualified,
    references,
    relinked,
    split,
    with_people,
)
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.schema import MAX_NAME, restore, to_plain
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.scenario import Scenario

if TYPE_CHECKING:
    from d6bridge.store.library import Library


MAX_BATCH = 25_000


def candidate_names(name: str, holder: str | None = None) -> Iterator[str]:
    yield name
    if holder:
        yield (name := qualified(name, holder))
    yield from (f"{name[: MAX_NAME - 7]} {number}" for number in count(2))


class Holder:
    """An entry whose copies are being filed, with the names that they got. It knows those of the one that holds it."""

    def __init__(self, entry: Entry, outer: Holder | None) -> None:
        self.entry = entry
        self.copies: ChainMap[Key, Entry] = outer.copies.new_child() if outer else ChainMap()
        self.names: ChainMap[Key, str] = outer.names.new_child() if outer else ChainMap()


class Filing:
    """One batch of entries. Where one of them gets another name, those that follow refer to it by that."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._unused: set[Key] = set()
        self._counted = 0
        self._renamed: dict[Key, str] = {}
        self._remarks: dict[str, None] = {}
        # For each wanted name: the names left to try, and by its contents each entry that was met on the way.
        self._series: dict[tuple[Key, str | None], tuple[Iterator[str], dict[bytes, str]]] = {}

    @property
    def notice(self) -> str:
        """Says which entries had to take another name, or took a bundled one's place."""
        remarks = list(self._remarks)
        return " ".join([*remarks[:3], f"So it was with {len(remarks) - 3} more."] if len(remarks) > 3 else remarks)

    def add(self, entry: Entry, replacing: bool) -> str:
        key = key_of(type(entry), entry.name)
        self._note_unused(entry)
        if replacing and key not in self._renamed and self._library.has(type(entry), entry.name):
            before = self._library.readable(type(entry), name := entry.name)
            self._library.update(name, self.bare(entry, before), "Replace")
        else:
            name = self._place(self.bare(entry))
        self._renamed.setdefault(key, name)
        return name

    def bare(self, entry: E, replaced: Entry | None = None, holder: Holder | None = None) -> E:
        """The entry without its copies, which become records. They overwrite only what the `replaced` one used."""
        entry = entry if holder else self._library.pictures.filed(entry)
        entry, copies = split(cast(E, entry.with_its_cast()) if isinstance(entry, Campaign) else entry)
        self._counted += 1 + len(copies)
        if self._counted > MAX_BATCH:
            raise Unreadable(f"This is past the limit of {MAX_BATCH:,} entries saved at once.")
        used = references(replaced) if replaced and copies else set()
        own, points = Holder(entry, holder), {}
        for copy in copies:
            key = key_of(type(copy), copy.name)
            if own.copies.get(key) == copy:
                continue
            own.copies[key] = copy
            if isinstance(entry, Scenario) and isinstance(copy, Character) and (record := self._but_for_points(copy)):
                points[copy.name.lower()], copy = copy.points, record
            own.names[key] = self._file_copy(self.bare(copy, holder=own) if type(copy) in COPIES else copy, own, used)
        if isinstance(entry, Scenario):
            ships = tuple(self._crewed(ship, own.names) for ship in entry.ship)
            entry = cast(E, replace(entry, ship=ships, points=points | entry.points))
        names = ChainMap(own.names, self._renamed)
        return relinked(entry, lambda kind, name: names.get(key_of(kind, name), name))

    def _file_copy(self, copy: Entry, holder: Holder, used: set[Key]) -> str:
        kind, entry = type(copy), holder.entry
        for name in (qualified(copy.name, entry.name), copy.name):
            if key_of(kind, name) in used and (self._library.has(kind, name) or original(type(entry), entry.name)):
                self._library.update(name, replace(copy, name=name), "Replace")
                return name
        return self._place(copy, holder)

    def _but_for_points(self, copy: Character) -> Character | None:
        """The record of a character who has only spent or earned points since."""
        record = self._library.readable(Character, copy.name)
        is_same = record and record != copy and record.with_points(copy.points) == copy
        return record if is_same and not self._takes_bundled_place(copy) else None

    def _crewed(self, ship: ShipEntry, own: Mapping[Key, str]) -> ShipEntry:
        if key_of(Party, ship.party or "") in own:
            return ship
        party = ship.party and self._library.readable(Party, self._renamed.get(key_of(Party, ship.party), ship.party))
        if not party:
            return ship
        if any(own.get(key_of(Character, name), name) != name for name in party.names):
            # The scenario has its own version of a member, who must not be aboard twice.
            return replace(ship, party=None, aboard=(*ship.aboard, *party.names))
        return with_people(ship, lambda name: as_listed(name, party))

    def _place(self, entry: Entry, holder: Holder | None = None) -> str:
        """The name of the same entry if it is there already, else the first free one."""
        takes_place = self._takes_bundled_place(entry)
        self._unused.discard(key_of(type(entry), entry.name))
        if takes_place:
            self._library.update(entry.name, entry, "Import")
            self._remarks[f"{entry.name} takes the place of the bundled one, which the library can restore."] = None
            return entry.name
        kind, contents, after = type(entry), _contents(entry), holder.entry.name if holder else None
        names, met = self._series.setdefault(
            (key_of(kind, entry.name), after), (candidate_names(entry.name, after), {})
        )
        while contents not in met:
            name = next(names)
            if not self._library.is_taken(kind, name):
                self._library.put(replace(entry, name=name))
                met[contents] = name
            elif other := self._library.readable(kind, name):
                met.setdefault(contents if other == entry else _contents(other), other.name)
        if (name := met[contents]).casefold() != entry.name.casefold():
            self._remarks[f"The library has a different {entry.name}, so this one is {name}."] = None
        return name

    def _note_unused(self, entry: Entry, is_held: bool = False) -> None:
        """A group's own people and campaign, and all that an entry brings along, keep bundled names not used here.

        That is settled first, since an edit that arrives can make the bundled scenarios follow it.
        """
        kind = type(entry)
        may_replace = (is_held or kind in (Character, Party, Campaign)) and original(kind, entry.name)
        if may_replace and not self._library.is_in_use(kind, entry.name):
            self._unused.add(key_of(kind, entry.name))
        for copy in split(entry)[1]:
            self._note_unused(copy, is_held=True)

    def _takes_bundled_place(self, entry: Entry) -> bool:
        bundled = key_of(type(entry), entry.name) in self._unused and original(type(entry), entry.name)
        return bool(bundled and _contents(bundled) != _contents(entry))


def _contents(entry: Entry) -> bytes:
    """The same for entries that differ only in name."""
    as_stored = restore(to_plain(replace(entry, name="-")), type(entry))
    return msgspec.json.encode(to_plain(as_stored), order="sorted")
