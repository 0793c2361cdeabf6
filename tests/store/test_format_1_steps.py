"""A format 1 battle that waits for dice. Vesper has hit once, and rolled 35 for its second shot's attack."""

import gzip
from pathlib import Path

import pytest

from d6bridge.dice.code import Code
from d6bridge.rules.actions import Throw
from d6bridge.rules.play import play
from d6bridge.store.battle_file import export_battle, import_battle
from d6bridge.store.battles import Battles
from d6bridge.store.changes import changed

FILE = Path(__file__).parent.parent / "fixtures" / "format-1-waiting.d6battle.json"


@pytest.fixture
def database(rig):
    return rig.table.database


def answered(journal, total):
    before = journal.battle_at(journal.position)
    after, events = play(before, Throw(total=total))
    journal.append(before, Throw(total=total), after, events, "a roll")
    return after, events


@pytest.fixture(params=["the same rules", "larger pools", "a new roll"])
def journal(request, database, monkeypatch):
    if request.param == "larger pools":
        monkeypatch.setattr("d6bridge.rules.fire.volley.modifiers_on", lambda *_: (("a new rule", Code(2)),))
        monkeypatch.setattr("d6bridge.rules.damage.blow.modifiers_on", lambda *_: (("a new rule", Code(2)),))
    if request.param == "a new roll":
        monkeypatch.setattr("d6bridge.rules.departments.helm.maneuver_difficulty", lambda *_: 90)
    return import_battle(database, FILE.read_bytes())


def test_it_keeps_its_state_and_the_dice_that_were_entered(journal):
    battle = journal.battle_at(journal.position)
    assert (battle.ships["Halcyon"].damage, battle.ships["Halcyon"].evasion) == ({"front shields": 3}, 22)
    assert (battle.ships["Vesper"].speed, battle.pending.request.kind) == (2, "damage")
    [shot] = answered(journal, 30)[1][:1]
    assert (shot.fact.shot, [rolled.roll.total for rolled in shot.rolls[:2]]) == (2, [35, 30])


def test_the_programs_dice_go_on_from_where_they_were(database):
    journal = import_battle(database, FILE.read_bytes())
    told = []
    while journal.battle_at(journal.position).pending:
        after, events = answered(journal, 30)
        told += events
    assert (len(told), after.ships["Halcyon"].damage) == (5, {"front shields": 5})  # as format 1 played it


def test_what_follows_is_stored_whole(journal, database):
    after, _ = answered(journal, 30)
    assert Battles(database).open(journal.id).battle_at(journal.position) == after
    assert import_battle(database, export_battle(journal)).battle_at(journal.position) == after


def test_each_earlier_pause_can_be_gone_back_to(journal):
    waiting = [journal.battle_at(journal.position - back).pending for back in (3, 2, 1, 0)]
    assert [(each.request.kind, [answer.total for answer in each.answers]) for each in waiting] == [
        ("to_hit", []),
        ("damage", [33]),
        ("to_hit", []),
        ("damage", [35]),
    ]


def test_a_roll_that_the_rules_no_longer_have_is_not_waited_for(database, monkeypatch):
    monkeypatch.setattr(
        "d6bridge.rules.fire.aiming.shots_ready", lambda _, __, gun: int(gun.name == "Heavy cannon (front)")
    )
    journal = import_battle(database, FILE.read_bytes())
    battle = journal.battle_at(journal.position)
    assert battle.ships["Halcyon"].damage == {"front shields": 3} and not battle.pending


def test_format_2s_mark_on_such_a_step_is_passed_over(database):
    opening = import_battle(database, FILE.read_bytes()).opening
    assert changed(opening, [{"format_1_step": True, "turn": 2}]).turn == 2


def test_what_was_told_stands_where_todays_rules_would_refuse_it(database):
    """Halcyon's crew throws real dice, reroutes more than 2D, and makes extra repairs meanwhile."""
    journal = import_battle(
        database, gzip.decompress(FILE.with_name("format-1-real-dice.d6battle.json.gz").read_bytes())
    )
    assert journal.battle_at(7).pending.request.kind == "maneuver", "after a second transfer, which is now refused"
    assert len(journal.battle_at(33).ships["Halcyon"].routes) == 4
    assert journal.battle_at(80).ships["Halcyon"].damage == {"front shields": 5, "hull": 7, "back shields": 1}
