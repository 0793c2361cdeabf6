"""A battle exported to one file, and imported again."""

import json
from hashlib import sha256

import msgspec
import pytest

from tests.table.rig import Rig


@pytest.fixture
def exported(ambush):
    ambush.play_turn()
    ambush.gm.do("hide", ship="Cinder")
    ambush.play_turn()
    ambush.gm.do("undo")
    return ambush.gm.get("/gm/battle.json").content


def edited(data, change, *, signed=True):
    envelope = json.loads(data)
    change(envelope)
    if signed:
        envelope["sha256"] = sha256(msgspec.json.encode(envelope.get("battle"), order="sorted")).hexdigest()
    return json.dumps(envelope).encode()


def test_a_battle_comes_back_whole_at_another_table(ambush, exported, tmp_path):
    other = Rig(tmp_path / "other")
    assert other.upload(exported).is_success
    assert other.gm.get("/gm/battle.json").content == exported
    for rig in (ambush, other):
        rig.gm.do("redo")
    assert (other.battle, other.battle.turn) == (ambush.battle, 3)
    assert other.gm.get("/gm/log.md").text == ambush.gm.get("/gm/log.md").text
    other.close()


def test_a_file_that_an_editor_saved_again_still_opens(ambush, exported):
    battle = ambush.battle
    resaved = json.dumps(json.loads(exported), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert ambush.upload(resaved).is_success
    assert (ambush.game.journal.id, ambush.battle) == (2, battle)


def last_step(**changes):
    return lambda envelope: envelope["battle"]["steps"][-1].update(changes)


def test_a_damaged_foreign_or_newer_file_is_refused_and_stores_nothing(ambush, exported):
    before, game = ambush.stored(), ambush.game
    for data, reason in [
        (exported[: len(exported) // 2], "cut short"),
        (b'{"name": "Some ship"}', "not a d6bridge"),
        (edited(exported, lambda envelope: envelope.update(version=2)), "newer"),
        (exported.replace(b"Thornback", b"Thornbeck", 1), "checksum"),
        (edited(exported, lambda envelope: envelope.pop("battle")), "damaged"),
        (edited(exported, lambda envelope: envelope["battle"].pop("opening")), "damaged"),
        (edited(exported, last_step(events=3)), "damaged"),
        (edited(exported, last_step(turn=2**63)), "damaged"),
        (edited(exported, last_step(action={"type": "dance"})), "damaged"),
        (edited(exported, last_step(change={"phase": "tea"})), "damaged"),
        (edited(exported, last_step(change={"ships": 3})), "damaged"),
        (edited(exported, last_step(change={"ships": {"Lantern": {"wings": 2}}})), "damaged"),
    ]:
        answer = ambush.upload(data)
        assert (answer.status_code, reason in answer.json().get("error", "")) == (400, True), answer.text
    assert (ambush.stored(), ambush.game) == (before, game)
