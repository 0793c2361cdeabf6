"""The gamemaster's pictures, as far as a viewpoint may know of them."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6bridge.rules.state import Battle
from d6bridge.store.pictures import Gallery
from d6bridge.table.views.field import UnitView


def known_gallery(gallery: Gallery, seen: Battle) -> Gallery:
    """Those of the units in sight, and of the people aboard the ships that have no secrets from the viewer."""
    classes = {unit.sheet.name for unit in seen.units()}
    aboard = {name for ship in seen.ships.values() for name in ship.aboard}
    return Gallery(
        {name: picture for name, picture in gallery.classes.items() if name in classes},
        {name: picture for name, picture in gallery.ships.items() if name in seen.ships},
        {name: picture for name, picture in gallery.people.items() if name in aboard},
        gallery.backdrop,
    )


def pictured(units: Iterable[UnitView], gallery: Gallery) -> list[UnitView]:
    """A ship's own picture comes before its class's."""
    pictures = ((unit, gallery.ships.get(unit.name) or gallery.classes.get(unit.sheet)) for unit in units)
    return [replace(unit, picture=picture) if picture else unit for unit, picture in pictures]
