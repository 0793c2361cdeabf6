"""Files saved in format 1, which every later version must open. Never write them again: add new ones beside them."""

import shutil
from pathlib import Path

import pytest

from d6bridge.formats.kinds import KINDS
from d6bridge.store.database import FILE_NAME
from tests.table.rig import Person, Rig

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def saved(tmp_path):
    shutil.copyfile(FIXTURES / "format-1.sqlite3", tmp_path / FILE_NAME)
    rig = Rig(tmp_path)
    yield rig
    rig.close()


@pytest.fixture
def imported(rig):
    rig.upload((FIXTURES / "format-1.d6battle.json").read_bytes()).raise_for_status()
    return rig


@pytest.mark.parametrize("source", ["saved", "imported"])
def test_the_battle_opens_in_mid_turn_with_its_history(request, source):
    rig = request.getfixturevalue(source)
    battle = rig.battle
    assert (battle.name, battle.turn, battle.phase, battle.seed) == ("Convoy", 2, "declare", 11)
    assert battle.order == ("Lantern", "Cinder", "Tern", "Nightjar")
    assert battle.ships["Cinder"].damage == {"front shields": 8, "hull": 6}
    assert (battle.ships["Nightjar"].hidden, battle.ships["Nightjar"].y) == (True, 100)
    assert (rig.game.position, rig.game.length, len(rig.events())) == (103, 105, 142)
    rolled = rig.events()[1]
    assert (rolled.text, rolled.rolls[0].roll.total) == ("Lantern rolls 16 for initiative.", 16)
    assert "Dice: 1 6 3 (4)." in rig.gm.get("/gm/log.md").text

    assert rig.gm.view()["history"]["redo"] == [[104, "Turn 2: The gamemaster disables sensors on Tern."]]
    rig.gm.do("redo")
    assert rig.battle.ships["Tern"].bridge.disabled == ("sensors",)
    rig.gm.do("undo", step=2)
    assert (rig.battle.turn, rig.battle.ships["Lantern"].damage) == (1, {"engines": 1})
    rig.play_turn()
    assert rig.battle.turn == 2


def test_the_people_keep_their_keys_seats_and_drafts(saved):
    ada, bo = Person(saved, "fixture-ada"), Person(saved, "fixture-bo")
    assert saved.table.is_secret("fixture-gamemaster")
    assert [view["station"] for view in ada.view()["stations"]] == ["captain", "pilot"]
    assert (saved.plan().turn, saved.plan().speed) == (-20, 3)
    assert (bo.view()["status"]["paused"], bo.view()["status"]["waiting_for"]) == (True, ["Bo"])
    assert [crew["captain"] for crew in saved.gm.view()["crews"]] == ["book"] * 4
    saved.gm.do("pause", paused=False)
    assert (saved.game.seating.real_dice, saved.game.seating.shared_side) == (True, "blue")
    bo.do("ready", ship="Lantern")
    assert saved.declared(turn=2).turn == -20


def test_the_task_keeps_its_rolls(saved):
    task = saved.table.task
    assert (task.name, task.chief.name, task.rolls["Bo"].total) == ("Lift the hatch", "Ada", 12)


def test_the_library_and_the_other_battle_are_there(saved):
    library = saved.table.library
    assert {kind: library.names(cls) for kind, cls in KINDS.items()} == {
        "ship": ["Kestrel cutter"],
        "character": ["Orla Finch"],
        "party": ["Finches"],
        "rules": [],
        "campaign": [],
        "scenario": ["Convoy"],
    }
    assert str(library.get(KINDS["ship"], "Kestrel cutter").weapon[0].damage) == "5D"
    assert str(saved.table.catalog.find(KINDS["party"], "Finches").character[0].command) == "5D+1"
    assert library.undelete() == "Scrapped tug"
    saved.gm.do("resume", battle=1)
    assert (saved.battle.name, saved.battle.winner) == ("Duel", "red")
    assert list(saved.start("Convoy").battle.ships) == ["Lantern", "Tern", "Cinder", "Nightjar"]
