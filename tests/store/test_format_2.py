"""What was saved in format 2, which every later version must open. Never write these files again."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from d6bridge.formats.kinds import KINDS
from d6bridge.rules.actions import Action, Throw
from d6bridge.rules.events import Event
from d6bridge.rules.play import play
from d6bridge.rules.schema import restore
from d6bridge.rules.state import Battle
from d6bridge.rules.steps import answered_roll
from d6bridge.store.database import FILE_NAME
from tests.table.campaign.voyage import ROAD, Voyage
from tests.table.rig import GAMEMASTER_PAGES, Person, Rig

FIXTURES = Path(__file__).parent.parent / "fixtures"
# From random battles: one of each action and fact, and a battle waiting for each kind of roll.
SAMPLES = json.loads(gzip.decompress((FIXTURES / "format-2-samples.json.gz").read_bytes()))


@pytest.fixture
def saved(tmp_path):
    shutil.copyfile(FIXTURES / "format-2.sqlite3", tmp_path / FILE_NAME)
    rig = Rig(tmp_path)
    yield rig
    rig.close()


@pytest.fixture
def battle_file(rig):
    rig.upload((FIXTURES / "format-2.d6battle.json").read_bytes()).raise_for_status()
    rig.gm.do("pause", paused=False)
    return rig


@pytest.fixture
def campaign_file(rig):
    text = (FIXTURES / "format-2-campaign.toml").read_bytes()
    headers = rig.gm.headers | {"Content-Type": "application/json"}
    rig.http.post("/api/gm/campaigns", content=text, headers=headers).raise_for_status()
    rig.gm.do("unpack_battle", campaign=rig.table.campaigns.shown.name)
    rig.gm.do("pause", paused=False)
    return rig


@pytest.mark.parametrize("source", ["saved", "battle_file", "campaign_file"])
def test_the_battle_goes_on_from_the_roll_that_it_waited_for(request, source):
    rig = request.getfixturevalue(source)
    assert (rig.battle.name, rig.battle.turn, rig.game.position, len(rig.events())) == ("Duel", 2, 21, 44)
    assert (rig.battle.ships["Lantern"].damage, rig.battle.ships["Vesper"].damage) == ({"hull": 5}, {})
    waiting = rig.battle.pending.request
    assert (waiting.what, waiting.station, str(waiting.pool.code)) == ("Damage", "gunnery", "9D+4")
    assert all(rig.gm.get(page).is_success for page in GAMEMASTER_PAGES)

    rig.gm.do("throw", total=47, sure=True)
    rig.play_turn()
    shot = next(event for event in rig.events()[44:] if any(rolled.roll.total == 47 for rolled in event.rolls))
    assert shot.rolls[0].roll.faces[:3] == (5, 5, 5), "the roll to hit that had been entered"
    assert "Sun behind us" in str(shot.rolls[0].roll.pool.reasons)
    assert rig.battle.ships["Vesper"].damage

    rig.gm.do("undo", step=2)
    rig.play_turn()
    assert rig.battle.turn == 2


@pytest.mark.parametrize("source", ["saved", "campaign_file"])
def test_the_campaign_records_that_battle(request, source):
    rig = request.getfixturevalue(source)
    voyage = Voyage(rig, rig.table.campaigns.shown.name)
    assert (voyage.now.credits, len(voyage.now.ledger), voyage.points("Orla Finch")) == (300_500, 3, (10, 0))
    assert [plan["scenario"] for plan in voyage.view()["plans"]["planned"]] == ["Prize crew", "Last stand", "Convoy"]
    rig.gm.do("end", winner="blue", sure=True)
    voyage.finish()
    assert [(vessel.name, vessel.sheet) for vessel in voyage.now.ship[:2]] == [
        ("Lantern", "Meridian cruiser"),
        ("Tern", "Kestrel cutter"),
    ]
    assert (len(voyage.now.people), len(voyage.now.report)) == (6, 2)
    assert voyage.start(scenario="Convoy").ships["Kestrel cutter"].arrives == 6


def test_the_campaign_undoes_to_its_beginning(saved):
    voyage, undone = Voyage(saved), []
    while change := voyage.view()["plans"]["undo"]:
        undone.append(change)
        voyage.do("undo_campaign")
    assert (len(undone), undone[0], undone[-1]) == (9, "Start Duel", "Start Blockade run")
    assert (voyage.now.name, voyage.now.credits, voyage.now.report) == (ROAD, 400_000, ())


def test_its_history_and_its_battle_follow_a_rename_made_now(saved):
    saved.gm.job("update", name="Orla Finch", entry={"kind": "character", "data": {"name": "Orla Wren"}})
    saved.gm.do("end", winner="blue", sure=True)
    (voyage := Voyage(saved)).finish()
    for _ in range(3):
        assert voyage.now.people[5:] == ("Orla Wren",)
        voyage.do("undo_campaign")


def test_the_library_keeps_its_edits_and_their_undo(saved):
    library = saved.table.library
    assert {kind: names for kind, cls in KINDS.items() if (names := library.names(cls))} == {
        "ship": ["Kestrel cutter"],
        "character": ["Orla Finch", "Pell Marrow"],
        "party": ["Finches"],
        "scenario": ["Convoy"],
        "campaign": [ROAD],
    }
    saved.gm.job("revert", kind="ship", name="Kestrel cutter")
    saved.gm.job("revert", kind="character", name="Orla Finch")
    assert str(library.get(KINDS["ship"], "Kestrel cutter").hull) == "4D"
    assert library.get(KINDS["party"], "Finches").people == ("Orla",)
    assert library.get(KINDS["character"], "Pell Marrow").force_points == 2
    assert library.undelete() == "Scrapped tug"


def test_the_people_keep_their_keys_seats_and_rolls(saved):
    assert saved.table.is_secret("fixture-gamemaster")
    assert Person(saved, "fixture-bo").view()["status"]["roll"]["what"] == "Damage"
    assert saved.game.stations_of(Person(saved, "fixture-ada").actor.id, "Lantern") == ["captain", "pilot"]
    assert (saved.table.task.name, saved.table.task.rolls["Tobias Okonde"].total) == ("Lift the hatch", 7)


def test_every_action_and_fact_is_still_read():
    assert len(restore(SAMPLES["actions"], list[Action])) == len(SAMPLES["actions"])
    assert all(event.text for event in restore(SAMPLES["events"], list[Event]))


@pytest.mark.parametrize("roll", SAMPLES["waiting"])
def test_every_kind_of_waiting_roll_takes_its_answer(roll):
    battle = restore(SAMPLES["waiting"][roll], Battle)
    answer = Throw(total=23, point=True)
    if roll == "Evasion":  # of a slow craft, whose flying no longer costs a die: it is asked for again, with that die
        stored, battle = battle.pending.request, play(battle, answer)[0]
        assert (battle.pending.request.what, battle.pending.request.pool.dice) == (roll, stored.pool.dice + 1)
    assert answered_roll(battle, answer).total == 23
    for _ in range(500):
        battle, answer = play(battle, answer)[0], Throw()
        if not battle.pending:
            return
    pytest.fail("The step never ends")
