"""Real ships, which are not ours to ship: they are read from the folder of stat blocks that D6BRIDGE_SHIPS names."""

import os
from pathlib import Path

from d6bridge import D6Error, read_stat_blocks
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet


def real_ships():
    """Those that can move and fight."""
    folder = os.environ.get("D6BRIDGE_SHIPS")
    for path in sorted(Path(folder).iterdir()) if folder else ():
        try:
            records = [reading.record for reading in read_stat_blocks(path.read_text("utf-8"))]
        except D6Error:
            continue
        yield from (sheet for sheet in records if isinstance(sheet, Sheet) and sheet.space and sheet.hull)


def bundled_ships():
    catalog = Catalog()
    return [sheet for name in catalog.names(Sheet) if (sheet := catalog.find(Sheet, name)).space]


def has_kind(sheet, kind):
    return any(battery.weapon.kind == kind for battery in sheet.batteries.values())


def is_warship(sheet):
    guns = [battery for battery in sheet.batteries.values() if battery.weapon.kind == "gun"]
    return sheet.scale == "capital" and any(battery.scale == "capital" for battery in guns)


def mirror(sheet):
    ships = (ShipEntry("Blue", sheet.name, "blue", -24, 0, 90), ShipEntry("Red", sheet.name, "red", 24, 0, 270))
    return Scenario(name="Mirror", sheets=(sheet,), ship=ships)
