"""The whole store as one file."""

import shutil
from contextlib import closing

import pytest

from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.database import FILE_NAME, Database, alone_in
from d6bridge.store.library import Library
from tests.cli.running import run
from tests.table.rig import Rig, sheet


def ships_in(folder):
    with closing(Database(folder)) as database:
        return Library(database).names(Sheet)


@pytest.fixture
def crashed(rig, tmp_path_factory):
    """The files of a table that never closed, whose latest changes are not yet in the main one."""
    rig.gm.save("ship", sheet())
    return shutil.copytree(rig.folder, tmp_path_factory.mktemp("crashed") / "data")


def test_one_tap_saves_a_table_in_mid_battle(ambush, tmp_path_factory):
    ambush.play_turn()
    (file := tmp_path_factory.mktemp("backup") / "saved").write_bytes(ambush.gm.get("/gm/backup").content)
    run(["restore", str(file), "--data", str(folder := file.parent / "new")])
    with closing(Rig(folder)) as other:
        assert (other.stored(), other.battle) == (ambush.stored(), ambush.battle)


def test_a_backup_is_whole_after_a_crash_and_overwrites_nothing(crashed):
    file = crashed.parent / FILE_NAME
    assert [run(["backup", str(file), "--data", str(crashed)]).status == 0 for _ in range(2)] == [True, False]
    assert ships_in(file.parent) == ["Kestrel cutter"]


def test_restoring_keeps_what_was_there_even_after_a_crash(crashed, tmp_path_factory):
    Database(empty := tmp_path_factory.mktemp("empty")).close()
    run(["restore", str(empty / FILE_NAME), "--data", str(crashed)])
    assert ships_in(crashed) == []
    run(["restore", str(crashed / "d6bridge.before-restore-1.sqlite3"), "--data", str(crashed)])
    assert ships_in(crashed) == ["Kestrel cutter"]


@pytest.mark.parametrize("contents", [None, b"", b"name = 'Not a store'" * 20])
def test_what_is_no_backup_is_refused_and_changes_nothing(crashed, contents):
    file = crashed.parent / "notes.txt"
    if contents is not None:
        file.write_bytes(contents)
    refused = run(["restore", str(file), "--data", str(crashed)])
    assert refused.status and "notes.txt" in refused.err and ships_in(crashed) == ["Kestrel cutter"]


def test_nothing_is_restored_under_an_open_table(crashed):
    with alone_in(crashed):
        assert "already open" in run(["restore", str(crashed / FILE_NAME), "--data", str(crashed)]).err
