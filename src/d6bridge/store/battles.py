"""Stored battles: each is its set-up, its steps, and a position among them that undo and redo move."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from d6bridge.errors import Unreadable
from d6bridge.formats.references import Rename, split, unchanged
from d6bridge.rules.actions import Action
from d6bridge.rules.events import Event
from d6bridge.rules.pending import Pending
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle
from d6bridge.store.changes import MISFITS, Change, change_between, changed
from d6bridge.store.connection import Connection, Damaged, read_stored
from d6bridge.store.format_1 import Pause, brought_forward, is_from_format_1
from d6bridge.store.identities import Identities, packed

T = TypeVar("T")

# Every so often a step's change is taken from the opening, so that finding any position reads few rows.
KEYFRAME = 100

_NAMED_STEPS = "SELECT number, name FROM steps WHERE battle = ? AND name IS NOT NULL"


class Summary(NamedTuple):
    id: int
    name: str
    standing: str
    played: str


class StoredStep(msgspec.Struct, frozen=True):
    """A step that a person took has a `name`, and undo stops before it. The others followed by themselves."""

    turn: Annotated[int, msgspec.Meta(ge=1, le=2**62)]
    name: str | None
    action: Any
    events: Any
    change: Change


class _Stop(msgspec.Struct):
    """Of a step's change, only the roll that it stopped for."""

    pending: Pending | None = None


def standing(battle: Battle) -> str:
    if battle.phase != "over":
        return f"turn {battle.turn}"
    return f"{battle.winner} won on turn {battle.turn}" if battle.winner else f"drawn on turn {battle.turn}"


class Battles:
    def __init__(self, database: Connection) -> None:
        self._database = database

    def summaries(self) -> list[Summary]:
        rows = self._database.rows("SELECT id, name, standing, played FROM battles ORDER BY played DESC, id DESC")
        return [Summary(*row) for row in rows]

    def create(self, scenario: Scenario, opening: Battle) -> Journal:
        with self._database.transaction():
            [(number,)] = self._database.rows(
                "INSERT INTO battles VALUES (NULL, ?, ?, ?, 0) RETURNING id", opening.name, standing(opening), _now()
            )
            self._database.rows("INSERT INTO setups VALUES (?, ?, ?)", number, to_json(scenario), to_json(opening))
            (journal := self.open(number)).link()
        return journal

    def open(self, number: int) -> Journal:
        if not 0 < number < 2**63 or not self._database.rows("SELECT 1 FROM battles WHERE id = ?", number):
            raise Unreadable(f"There is no battle number {number}.")
        return Journal(self._database, number)

    def rename(self, number: int, name: str) -> None:
        """Only in the list of battles. The log keeps the name that it was played under."""
        self._database.rows("UPDATE battles SET name = ? WHERE id = ?", name, self.open(number).id)

    def delete(self, number: int) -> None:
        journal = self.open(number)
        with self._database.transaction():
            for rows in ("battles WHERE id", "setups WHERE battle", "steps WHERE battle"):
                self._database.rows(f"DELETE FROM {rows} = ?", number)
            self._database.drop_notes(journal.notes_prefix)
            self._database.drop_notes(journal.links_note)


class Journal:
    """One stored battle. Position 0 is its opening, and position n is after step n."""

    def __init__(self, database: Connection, number: int) -> None:
        self._database = database
        self.id = number
        self.notes_prefix = f"battle/{number}/"
        self.links_note = f"links/{number}/"  # apart from its other notes, which go with it to other libraries

    @property
    def name(self) -> str:
        return str(self._value("SELECT name FROM battles WHERE id = ?"))

    def notes(self) -> dict[str, bytes]:
        """What the table keeps about this battle, such as its seats."""
        return self._database.notes(self.notes_prefix)

    def read_note(self, key: str, kind: type[T], default: T) -> T:
        return self._database.read_note(self.notes_prefix + key, kind, default)

    def put_note(self, key: str, value: object) -> None:
        self._database.put_note(self.notes_prefix + key, to_json(value))

    def link(self, rename: Rename = unchanged) -> None:
        """Note which of the library's records this battle's copies are of: those that now have their names."""
        identities, (_, copies) = Identities(self._database), split(self.scenario)
        names = ((type(each), each.name) for each in (self.scenario, *copies))
        links = {identities.of(kind, rename(kind, name))[0]: name for kind, name in names}
        self._database.put_note(self.links_note, packed(links))

    def renaming(self) -> Rename:
        """From its names for classes and characters to the library's, which may have changed since it began."""
        return Identities(self._database).renaming(self._database.note(self.links_note)) or unchanged

    @cached_property
    def scenario(self) -> Scenario:
        return self._read(self._value("SELECT scenario FROM setups WHERE battle = ?"), Scenario)

    @cached_property
    def opening(self) -> Battle:
        return self._read(self._value("SELECT opening FROM setups WHERE battle = ?"), Battle)

    @property
    def position(self) -> int:
        return int(self._value("SELECT position FROM battles WHERE id = ?"))

    @property
    def length(self) -> int:
        return int(self._value("SELECT coalesce(max(number), 0) FROM steps WHERE battle = ?"))

    def battle_at(self, position: int) -> Battle:
        battle = self._stored_at(position)
        if not (battle.pending and is_from_format_1(battle.pending)):
            return battle
        try:
            return brought_forward(battle, self._pauses(position - len(battle.pending.answers), position))
        except MISFITS as error:
            raise self._damaged() from error

    def _pauses(self, first: int, last: int) -> list[Pause]:
        query = "SELECT events, change FROM steps WHERE battle = ? AND number BETWEEN ? AND ? ORDER BY number"
        steps = (
            (self._read(events, list[Event]), self._read(change, _Stop))
            for events, change in self._rows(query, first, last)
        )
        return [Pause(events, stop.pending.request) for events, stop in steps if stop.pending]

    def _stored_at(self, position: int) -> Battle:
        rows = self._rows(
            "SELECT change FROM steps WHERE battle = ? AND number BETWEEN ? AND ? ORDER BY number",
            position - position % KEYFRAME,
            position,
        )
        try:
            return changed(self.opening, (self._read(change, Change) for (change,) in rows))
        except MISFITS as error:
            raise self._damaged() from error

    def append(self, before: Battle, action: Action, after: Battle, events: list[Event], name: str | None) -> None:
        """Add a step at the current position, in place of any that were undone."""
        with self._database.transaction():
            number = self.position + 1
            self.drop_after(number - 1)
            if self._was_brought_forward(number - 1):
                before = self._stored_at(number - 1)
            change = change_between(before if number % KEYFRAME else self.opening, after)
            self.put_step(number, StoredStep(before.turn, name, action, events, change))
            self.move_to(number, after)

    def _was_brought_forward(self, position: int) -> bool:
        rows = self._rows("SELECT change FROM steps WHERE battle = ? AND number = ?", position)
        return any(is_from_format_1(self._read(change, _Stop).pending) for (change,) in rows)

    def drop_after(self, position: int) -> None:
        self._rows("DELETE FROM steps WHERE battle = ? AND number > ?", position)

    def put_step(self, number: int, step: StoredStep) -> None:
        blobs = map(to_json, (step.action, step.events, step.change))
        self._rows("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)", number, step.turn, step.name, *blobs)

    def move_to(self, position: int, battle: Battle) -> None:
        query = "UPDATE battles SET position = ?2, standing = ?3, played = ?4 WHERE id = ?1"
        self._rows(query, position, standing(battle), _now())

    def steps(self) -> Iterator[StoredStep]:
        query = "SELECT turn, name, action, events, change FROM steps WHERE battle = ? ORDER BY number"
        for turn, name, *blobs in self._rows(query):
            yield StoredStep(turn, name, *(self._read(blob, Any) for blob in blobs))  # type: ignore[arg-type]

    def named_before(self, position: int, most: int) -> list[tuple[int, str]]:
        """The last few steps that people took, latest first, by number and name."""
        query = f"{_NAMED_STEPS} AND number <= ? ORDER BY number DESC LIMIT ?"
        return self._rows(query, position, most)

    def named_after(self, position: int, most: int) -> list[tuple[int, str]]:
        query = f"{_NAMED_STEPS} AND number > ? ORDER BY number LIMIT ?"
        return self._rows(query, position, most)

    def next_actions(self, position: int, turn: int, last: int = 2**62) -> list[Action]:
        """What was done after a position, to the end of that turn or to the `last` step."""
        query = "SELECT action FROM steps WHERE battle = ? AND number > ? AND number <= ? AND turn = ? ORDER BY number"
        return [self._read(action, Action) for (action,) in self._rows(query, position, last, turn)]  # type: ignore[arg-type]

    def events(self, first: int, last: int, turn: int | None = None) -> Iterator[tuple[int, list[Event]]]:
        """By step number, perhaps for one turn only."""
        query = "SELECT number, events FROM steps WHERE battle = ? AND number BETWEEN ? AND ?"
        rows = (
            self._rows(f"{query} ORDER BY number", first, last)
            if turn is None
            else self._rows(f"{query} AND turn = ? ORDER BY number", first, last, turn)
        )
        return ((number, self._read(events, list[Event])) for number, events in rows)

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        return self._database.rows(query, self.id, *parameters)

    def _value(self, query: str) -> Any:
        if rows := self._rows(query):
            return rows[0][0]
        raise Damaged(f"Battle number {self.id}")

    def _read(self, body: bytes, kind: type[T]) -> T:
        try:
            return read_stored(body, kind)
        except Damaged as error:
            raise self._damaged() from error

    def _damaged(self) -> Damaged:
        return Damaged(f"The battle {self.name!r}")


def _now() -> str:
    return datetime.now().isoformat(sep=" ", timespec="seconds")
