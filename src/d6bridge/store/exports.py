"""An entry as it leaves the library, with what the store keeps apart from it."""

from d6bridge.formats import toml
from d6bridge.formats.kinds import Entry
from d6bridge.store.campaign_battle import with_battle_packed
from d6bridge.store.database import Database
from d6bridge.store.pictures import Pictures, pictures_in


def packed_for_export(database: Database, entry: Entry) -> Entry:
    """Its pictures take only the room that is left in a file, so that the file can always be read again."""
    entry = with_battle_packed(database, entry)
    if not (pictures := pictures_in(entry)):
        return entry
    room = toml.MAX_FILE_BYTES - len(toml.dumps(entry).encode()) - 20 * len(pictures)
    return Pictures(database).carried(entry, room)
