"""A combined action outside a battle."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.setup.people import Character
from d6bridge.table.people import NotYours, Unsure
from tests.table.campaign.voyage import Voyage


def members(person):
    return {member["name"]: member for member in person.view()["task"]["members"]}


def test_helpers_roll_on_their_own_phones_and_then_the_leader(rig):
    ada, bo = rig.player("Ada"), rig.player("Bo")
    ada.do("enlist", skill="4D", command="5D")
    bo.do("enlist", skill="3D")
    rig.gm.do("set_task", name="Lift the hatch", difficulty=20)
    assert {name: member["role"] for name, member in members(ada).items()} == {"Ada": "leader", "Bo": "helper"}
    with pytest.raises(Forbidden, match="Helpers roll"):
        ada.do("roll_for", name="Ada")
    with pytest.raises(NotYours):
        ada.do("roll_for", name="Bo")
    assert "Lift the hatch" in bo.get("/").text
    bo.do("roll_for", name="Bo", dice={"total": 17})
    for person, kind, fields in ((bo, "roll_for", {"name": "Bo"}), (rig.gm, "set_task", {"difficulty": 5})):
        with pytest.raises(Forbidden):
            person.do(kind, **fields)
    rig.restart()
    ada.do("roll_for", name="Ada", dice={"total": 21})
    assert members(bo)["Bo"]["gives"] > 0 and members(bo)["Ada"]["roll"]["total"] == 21
    assert bo.view()["task"]["outcome"] and bo.get("/team").status_code == 200
    rig.gm.do("clear_rolls")
    assert bo.view()["task"]["outcome"] is None


def test_a_party_gets_its_best_team_and_a_character_one_player(rig):
    ada, bo = rig.player("Ada"), rig.player("Bo")
    rig.gm.do("load_party", party="Lantern crew", skill="repair")
    odds = ada.view()["task"]["odds"]
    assert odds["chance"] == pytest.approx(odds["best"]["chance"])
    ada.do("claim", name="Sunniva Reyl")
    with pytest.raises(NotYours):
        bo.do("claim", name="Sunniva Reyl")
    rig.gm.do("dismiss", player="Ada")
    bo.do("claim", name="Sunniva Reyl")
    assert members(bo)["Sunniva Reyl"]["player"] == "Bo"


def test_a_team_that_is_too_large_says_why_and_cannot_roll(rig):
    for name in "ABC":
        rig.gm.do("enlist", name=name, skill="3D", command="4D")
    rig.gm.do("set_task", limit=2, leader="B")
    assert rig.gm.view()["task"]["odds"]["problem"]
    assert rig.gm.send("roll_for", name="A").status_code == 422
    rig.gm.do("set_helping", name="C", helping=False)
    assert rig.gm.view()["task"]["odds"]["problem"] is None
    for name in "BAC":
        rig.gm.do("discharge", name=name)
        assert name not in members(rig.gm)
    assert rig.gm.send("use_best_team").status_code == 422


def test_those_who_joined_stay_but_their_dice_serve_only_the_skill_that_they_were_given_for(rig):
    ada = rig.player("Ada")
    ada.do("enlist", skill="4D")
    rig.gm.do("load_party", party="Lantern crew", skill="repair")
    rig.gm.do("set_task", name="Fix the door")
    assert len(members(rig.gm)) == len(rig.table.task.party) + 1
    rig.gm.do("load_party", party="Lantern crew", skill="blaster")
    assert "Ada" not in members(rig.gm) and "Still to give their dice for blaster: Ada" in ada.get("/team").text
    ada.do("enlist", skill="2D")
    rig.gm.do("set_task", skill="repair")
    assert (members(ada)["Ada"]["skill"], members(ada)["Ada"]["player"]) == ("4D", "Ada")
    reyl = rig.table.catalog.find(Character, "Sunniva Reyl")
    assert members(ada)[reyl.name]["skill"] == str(reyl.skill("repair"))


def test_a_task_with_no_skill_goes_by_its_name(rig):
    rig.gm.do("set_task", name="Repair")
    rig.player("Ada").do("enlist", skill="4D")
    rig.gm.do("set_task", name="Blaster")
    assert not members(rig.gm)


def test_a_wrong_claim_is_taken_back_by_its_player_or_the_gamemaster(rig):
    ada, bo = rig.player("Ada"), rig.player("Bo")
    rig.gm.do("load_party", party="Lantern crew", skill="repair")
    for freeing in (ada, rig.gm):
        ada.do("claim", name="Sunniva Reyl")
        with pytest.raises(NotYours):
            bo.do("claim", name="Sunniva Reyl", mine=False)
        freeing.do("claim", name="Sunniva Reyl", mine=False)
        assert members(bo)["Sunniva Reyl"]["player"] is None


def test_the_leaders_points_can_be_changed_until_their_roll_and_again_if_it_is_corrected(rig):
    for name, command in (("A", "4D"), ("B", "2D")):
        rig.gm.do("enlist", name=name, skill="3D", command=command)
    rig.gm.do("roll_for", name="B")
    rig.gm.do("set_task", character_points=2)
    rig.gm.do("roll_for", name="A", dice={"total": 14})
    with pytest.raises(Forbidden):
        rig.gm.do("set_task", character_points=0)
    rig.gm.do("take_back_for", name="A")
    rig.gm.do("set_task", character_points=0)
    assert not rig.table.task.pool_due("A").character_points


def test_a_campaigns_people_can_be_brought(rig):
    voyage = Voyage(rig)
    voyage.start()
    assert voyage.name in rig.gm.get("/gm/team").text
    rig.gm.do("load_party", party=voyage.name, skill="repair")
    assert tuple(members(rig.gm)) == voyage.now.people


def test_enlisting_under_a_listed_name_overwrites_nobody(rig):
    rig.gm.do("load_party", party="Lantern crew", skill="repair")
    listed = members(rig.gm)
    with pytest.raises(NotYours, match="already listed"):
        rig.player("sunniva reyl").do("enlist", skill="1D")
    with pytest.raises(Unsure):
        rig.gm.do("enlist", sure=False, name="Sunniva Reyl", skill="1D")
    assert members(rig.gm) == listed


def test_real_dice_are_checked_and_a_slip_is_put_right(rig):
    ada, bo = rig.player("Ada"), rig.player("Bo")
    ada.do("enlist", skill="4D", command="5D")
    bo.do("enlist", skill="3D")
    for dice in ({"faces": []}, {"total": -5}, {"total": 233}):
        assert not bo.send("roll_for", name="Bo", dice=dice).is_success
    bo.do("roll_for", name="Bo", dice={"total": 7})
    bo.do("take_back_for", name="Bo")
    bo.do("roll_for", name="Bo", dice={"total": 17})
    ada.do("roll_for", name="Ada")
    assert [person.send("take_back_for", name=name).status_code for person, name in ((bo, "Bo"), (ada, "Ada"))] == [
        422
    ] * 2
    assert members(ada)["Bo"]["roll"]["total"] == 17
