"""A whole battle as one JSON file, undone steps included.

The file is decoded one part at a time, since JSON can take twenty times its size in memory.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from d6bridge.errors import Unreadable
from d6bridge.formats.complaints import in_plain_words
from d6bridge.rules.actions import Action
from d6bridge.rules.events import Event
from d6bridge.rules.schema import Name, restore, to_json, to_plain
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle
from d6bridge.store.battles import Battles, Journal, StoredStep
from d6bridge.store.changes import MISFITS, check_fits
from d6bridge.store.connection import read_stored
from d6bridge.store.database import Database
from d6bridge.store.pictures import GALLERY_NOTE, Gallery, Pictures

FORMAT = "d6bridge battle"
FORMAT_VERSION = 3
MAX_BATTLE_BYTES = 100_000_000
MAX_PART_BYTES = 8_000_000
MAX_STEPS = 100_000
MAX_NOTES = 10_000

_NOTHING = Raw(b"null")
_WHOLE_FLOAT = re.compile(rb"\d\.0\s*+[,\]}]")


class _Envelope(Struct):
    format: str = ""
    version: float = 0
    sha256: str = ""
    battle: Raw = _NOTHING


class _RawStep(Struct, gc=False):
    action: Raw
    change: Raw
    events: Raw
    name: str | None
    turn: int


class _Contents(Struct):
    scenario: Raw
    opening: Raw
    position: int
    steps: list[_RawStep]
    name: Name | None = None
    notes: Raw = _NOTHING


class _Checksum:
    """Taken over the data and not the bytes, so that saving the file again with another tool does no harm."""

    def __init__(self, version: float) -> None:
        self._digest = sha256()
        # In format 1, the spelling of a number counted.
        self._decode = msgspec.json.Decoder(float_hook=_as_whole if version > 1 else None).decode
        self._version = version

    def steps(self, head: dict[str, Any], steps: Iterable[bytes]) -> Iterator[Any]:
        """Decodes each step while summing the whole as compact JSON with sorted keys, where `steps` come last."""
        head = self._decode(msgspec.json.encode(head))
        if self._version > 1:
            head["opening"]["seed"] = float(head["opening"].get("seed", 0))  # as JavaScript would round it
        self._digest.update(msgspec.json.encode(head, order="sorted")[:-1] + b',"steps":[')
        for number, step in enumerate(map(self._decode, steps)):
            self._digest.update(b"," * bool(number) + msgspec.json.encode(step, order="sorted"))
            yield step
        self._digest.update(b"]}")

    def __str__(self) -> str:
        return self._digest.hexdigest()


def _as_whole(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() and abs(number) < 2**63 else number


def export_battle(journal: Journal, gallery: Gallery | None = None) -> bytes:
    """The `gallery` has the pictures that go with it."""
    notes: dict[str, Any] = {key: read_stored(body, Any) for key, body in journal.notes().items()}
    head = {
        "name": journal.name,
        "scenario": to_plain(journal.scenario),
        "opening": to_plain(journal.opening),
        "position": journal.position,
        "notes": notes | ({GALLERY_NOTE: to_plain(gallery)} if gallery else {}),
    }
    checksum = _Checksum(FORMAT_VERSION)
    steps = [Raw(to_json(step)) for step in checksum.steps(head, map(to_json, journal.steps()))]
    return to_json(
        {"format": FORMAT, "version": FORMAT_VERSION, "sha256": str(checksum), "battle": head | {"steps": steps}}
    )


class CheckedBattle(NamedTuple):
    """A file's battle, ready to store. Its steps stay as JSON."""

    name: str
    scenario: Scenario
    opening: Battle
    position: int
    notes: dict[str, Any]
    steps: list[StoredStep]


def import_battle(database: Database, data: bytes) -> Journal:
    return store_battle(database, read_battle(data))


def read_battle(data: bytes) -> CheckedBattle:
    """This is the slow part of an import. It needs no store, so it can be done while the table plays on."""
    envelope = _envelope(data)
    with _as_damage():
        battle, checksum = _checked(msgspec.json.decode(envelope.battle, type=_Contents), envelope.version)
    # A format 1 file that lost its `.0`s in another tool has only the checks of its structure to go by.
    if checksum != envelope.sha256 and (envelope.version > 1 or _WHOLE_FLOAT.search(data)):
        raise Unreadable("This battle file is damaged: its contents do not match their checksum.")
    return battle


def store_battle(database: Database, battle: CheckedBattle) -> Journal:
    """As a new one, whole or not at all."""
    with _as_damage(), database.transaction():
        journal = Battles(database).create(battle.scenario, battle.opening)
        Battles(database).rename(journal.id, battle.name)
        for key, note in battle.notes.items():
            note = Pictures(database).filed(restore(note, Gallery)) if key == GALLERY_NOTE else note
            database.put_note(journal.notes_prefix + key, to_json(note))
        for number, step in enumerate(battle.steps, 1):
            journal.put_step(number, step)
        journal.move_to(battle.position, journal.battle_at(battle.position))
    return journal


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except (*MISFITS, RecursionError, OverflowError) as error:
        cause = f" {in_plain_words(error)}" if isinstance(error, msgspec.ValidationError) else ""
        raise Unreadable(f"This battle file is damaged.{cause}") from None


def _envelope(data: bytes) -> _Envelope:
    try:
        envelope = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=_Envelope)
    except msgspec.ValidationError:
        envelope = _Envelope()
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise Unreadable("This is not a battle file, or it was cut short.") from None
    if envelope.format != FORMAT:
        raise Unreadable("This is not a d6bridge battle file.")
    if envelope.version > FORMAT_VERSION:
        raise Unreadable(
            f"This battle file is from a newer d6bridge; this one reads format {FORMAT_VERSION}. Upgrade it."
        )
    return envelope


def _checked(contents: _Contents, version: float) -> tuple[CheckedBattle, str]:
    if len(contents.steps) > MAX_STEPS:
        raise Unreadable(f"This battle file is past the limit of {MAX_STEPS:,} steps.")
    head = {"scenario": contents.scenario, "opening": contents.opening, "position": contents.position}
    if version > 1:
        head |= {"name": contents.name, "notes": contents.notes}
    head = msgspec.json.decode(_compact(head))
    opening, scenario = restore(head["opening"], Battle), restore(head["scenario"], Scenario)
    notes: dict[str, Any] = restore(head.get("notes", {}), Annotated[dict[str, Any], Meta(max_length=MAX_NOTES)])  # type: ignore[arg-type]
    checksum, steps = _Checksum(version), []
    for plain in checksum.steps(head, map(_compact, contents.steps)):
        step = restore(plain, StoredStep)
        restore((step.action, step.events), tuple[Action, list[Event]])  # undone ones too, or it would show on a redo
        check_fits(opening, step.change)
        parts: list[Any] = [Raw(to_json(part)) for part in (step.action, step.events, step.change)]
        steps.append(StoredStep(step.turn, step.name, *parts))
    position = max(0, min(contents.position, len(steps)))
    return CheckedBattle(contents.name or opening.name, scenario, opening, position, notes, steps), str(checksum)


def _compact(part: object) -> bytes:
    text = msgspec.json.format(msgspec.json.encode(part), indent=-1)
    if len(text) > MAX_PART_BYTES:
        raise Unreadable(f"The set-up or one step of this battle file is past the limit of {MAX_PART_BYTES:,} bytes.")
    return text
