import pytest

from d6bridge import Forbidden
from d6bridge.rules.schema import to_plain
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.database import Database
from d6bridge.store.library import Library
from d6bridge.table.preparation.jobs import Update, Written
from d6bridge.table.preparation.workshop import Workshop


def test_an_old_tab_cannot_overwrite_a_newer_edit(tmp_path):
    workshop = Workshop(Library(Database(tmp_path)))
    opened = to_plain(workshop.catalog.find(Sheet, "Wren corvette"))

    def save(**changes):
        workshop.do(Update("Wren corvette", Written("ship", opened | changes), was=opened))

    save(hull="9D")
    with pytest.raises(Forbidden, match="changed elsewhere"):
        save(space=1)
    assert str(workshop.catalog.find(Sheet, "Wren corvette").hull) == "9D"
