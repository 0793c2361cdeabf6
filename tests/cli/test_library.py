from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.running import answer, refusal, run, shown
from tests.formats.statblocks.invented import HERON, MARLOW, PROSE

SCENARIO = """
name = "Shoals"
ship = [
  { name = "One", class = "grey heron", side = "blue", officers = { captain = "Captain Marlow" } },
  { name = "Two", class = "Wren corvette", side = "red", x = 20 },
]
"""


@pytest.fixture(autouse=True)
def blocks(folder):
    (folder / "heron.txt").write_text(HERON)
    (folder / "marlow.txt").write_text(MARLOW)


def test_records_have_the_promised_fields():
    ship, person = answer("import heron.txt marlow.txt")
    wanted = {"kind": "ship", "name": "Grey Heron", "scale": "capital", "hull": "5D+1", "space": 6, "length_m": 1250}
    assert wanted.items() <= ship.items()
    assert [(weapon["guns"], weapon["damage"]) for weapon in ship["weapons"]] == [(12, "5D"), (4, "3D")]
    assert (person["kind"], person["command"], person["skills"]["dodge"]) == ("character", "5D", "4D")


def test_nothing_is_stored_without_save(folder):
    out = shown("import heron.txt marlow.txt")
    assert all(words in out for words in ("Grey Heron (ship)", "hull 5D+1", "Command 5D", "Nothing was stored"))
    assert answer("library heron")["ship"] == []
    assert not (folder / "data").exists()


def test_nothing_is_stored_if_one_file_is_refused(folder):
    Path("prose.txt").write_text(PROSE)
    assert "prose.txt: line 1" in refusal("import heron.txt prose.txt --save")
    assert not (folder / "data").exists()


def test_saving_never_overwrites():
    Path("refit.txt").write_text(HERON.replace("Hull: 5D+1", "Hull: 6D"))
    saved = [record["saved_as"] for record in answer("import heron.txt heron.txt refit.txt --save")]
    assert saved == ["Grey Heron", "Grey Heron", "Grey Heron 2"]
    assert "Grey Heron 2" in shown("library heron")
    assert answer("library heron --data elsewhere")["ship"] == []


def test_a_scenario_names_library_entries_and_takes_them_along():
    Path("shoals.toml").write_text(SCENARIO)
    assert "One, class: Unknown class 'grey heron'" in refusal("battle shoals.toml")
    shown("import heron.txt marlow.txt --save")
    assert "One (Grey Heron, blue)" in shown("import shoals.toml --save")
    Path("shared.toml").write_text(shown("export scenario shoals"), "utf-8")
    options = "--seed 1 --captain book"
    assert answer(f"battle shared.toml {options} --data elsewhere") == answer(f"battle shoals {options}")
    assert answer("export scenario shoals")["character"][0]["name"] == "Captain Marlow"


def test_an_exported_ship_imports_as_it_was():
    (before,) = answer("import heron.txt --save")
    Path("heron.toml").write_text(shown("export ship 'grey heron'"))
    (after,) = answer("import heron.toml")
    assert (after["weapons"], after["crew"]) == (before["weapons"], before["crew"])


def test_a_party_lists_its_members():
    Path("crew.toml").write_text('[[character]]\nname = "Oda"\nskills = { command = "3D+1" }')
    assert "Oda (Command 3D+1)" in shown("import crew.toml")


def test_names_that_are_not_there():
    shown("import heron.txt --save")
    assert "Did you mean 'Grey Heron'" in refusal("export ship heron")
    assert "Did you mean 'ship'" in refusal("export shp heron")
    assert "Unknown class" in refusal("export ship \udcff")
    assert "Nothing in the library matches" in shown("library zzz")


def test_a_damaged_store_is_left_untouched(folder):
    (folder / "data").mkdir()
    (store := folder / "data" / "d6bridge.sqlite3").write_text("not a database" * 99)
    assert "left untouched" in refusal("import heron.txt --save")
    assert store.read_text() == "not a database" * 99


def test_a_huge_file_meets_the_limit():
    Path("huge.txt").write_bytes(b" " * 4_000_001)
    assert "4,000,000 bytes" in refusal("import huge.txt")


def test_a_corrected_file_replaces_the_first_when_asked():
    Path("refit.txt").write_text(HERON.replace("Hull: 5D+1", "Hull: 6D"))
    shown("import heron.txt --save")
    shown("import refit.txt --replace")
    assert answer("export ship 'grey heron'")["hull"] == "6D"
    assert "so this one is Grey Heron 2. To correct one of your own instead, use --replace" in shown(
        "import heron.txt --save"
    )


def test_an_officer_who_is_no_character_is_pointed_out():
    Path("shoals.toml").write_text(SCENARIO.replace("grey heron", "Wren corvette"))
    assert "Captain Marlow, captain on One, is not a character" in run("battle shoals.toml --captain book").err


def test_a_picture_is_imported_and_exported_with_its_ship():
    Image.new("RGB", (30, 20), "red").save(image := BytesIO(), "PNG")
    data = b64encode(image.getvalue()).decode()
    Path("ox.toml").write_text(f'name = "Ox"\npicture = {{ id = "{"a" * 32}", data = "{data}" }}')
    assert answer("import ox.toml --save")[0]["picture"]["id"] == "a" * 32
    assert answer("export ship Ox")["picture"]["data"].startswith("UklGR")  # a WebP
