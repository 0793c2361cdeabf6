"""The images of the gamemaster's pictures. Each is kept once and for good, since any undo may want it again."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.connection import Connection

R = TypeVar("R", bound=Struct)

MAX_CARRIED = 500  # images in one file

GALLERY_NOTE = "gallery"  # of a battle that came from a file

_NOTE = "picture/"


class Gallery(Record, frozen=True):
    """The pictures of one battle, by the names that things have in it."""

    classes: dict[Name, Picture] = {}
    ships: dict[Name, Picture] = {}
    people: dict[Name, Picture] = {}
    backdrop: Picture | None = None


# The fields that hold a picture, or records that may.
_HOLDERS: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((Sheet, Character, ShipEntry, Vessel), ("picture",)),
    Party: ("character",),
    Scenario: ("backdrop", "ship", "sheets", "character", "party"),
    Campaign: ("ship", "sheets", "character", "scenario"),
    Gallery: ("classes", "ships", "people", "backdrop"),
}


def with_pictures(value: Any, change: Callable[[Picture], Picture | None]) -> Any:
    """A record with every picture in it passed through `change`."""
    if isinstance(value, Picture):
        return change(value)
    if isinstance(value, tuple):
        return tuple(with_pictures(each, change) for each in value)
    if isinstance(value, dict):
        return {name: changed for name, each in value.items() if (changed := with_pictures(each, change))}
    held = {field: getattr(value, field) for field in _HOLDERS.get(type(value), ())}
    changes = {field: with_pictures(each, change) for field, each in held.items() if each}
    return replace(value, **changes) if changes else value


def pictures_in(record: Struct) -> list[Picture]:
    found: list[Picture] = []
    with_pictures(record, found.append)
    return found


def without_images(record: R) -> R:
    bare: R = with_pictures(record, lambda picture: replace(picture, data=None))
    return bare


class Pictures:
    def __init__(self, database: Connection) -> None:
        self._database = database

    def image(self, id: str) -> bytes | None:
        return self._database.note(_NOTE + id)

    def has(self, id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM notes WHERE key = ?", _NOTE + id))

    def keep(self, picture: Picture) -> Picture:
        """One that `formats.images` has just made."""
        assert picture.data
        self._database.put_note(_NOTE + picture.id, picture.data)
        return replace(picture, data=None)

    def filed(self, record: R) -> R:
        """A record that is entering the store, whose images are taken out and kept. A picture with none is dropped."""
        if not (pictures := pictures_in(record)):
            return record
        from d6bridge.formats.images import rewritten  # Pillow is slow to load

        if len(carried := {picture.id: picture.data for picture in pictures if picture.data}) > MAX_CARRIED:
            raise Unreadable(f"This is past the limit of {MAX_CARRIED} pictures in one file.")
        for id, data in carried.items():
            if not self.has(id):
                self.keep(Picture(id, data=rewritten(data)))
        bare: R = with_pictures(record, lambda picture: replace(picture, data=None) if self.has(picture.id) else None)
        return bare

    def carried(self, record: R, room: int) -> R:
        """A record that is leaving, with each image where it is first used, made smaller if they need more `room`."""
        images = {picture.id: image for picture in pictures_in(record) if (image := self.image(picture.id))}
        if images and (share := room * 0.74 / sum(map(len, images.values()))) < 1:  # base 64 adds a third
            from d6bridge.formats.images import rewritten

            for id, image in images.items():
                with suppress(Unreadable):
                    images[id] = rewritten(image, len(image) * share)
        whole: R = with_pictures(record, lambda picture: replace(picture, data=images.pop(picture.id, None)))
        return whole
