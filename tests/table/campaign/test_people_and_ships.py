"""Raising skills, fitting upgrades, and damage from the story."""

import pytest

from d6bridge.errors import Forbidden, Unreadable
from d6bridge.rules.campaign.advancement import lesson_in
from d6bridge.rules.schema import from_plain
from d6bridge.rules.setup.people import Character
from d6bridge.table.people import NotYours
from tests.table.campaign.test_file import upload
from tests.table.campaign.test_library_edits import edit, elsewhere, exported  # noqa: F401
from tests.table.campaign.voyage import ROAD, Voyage

ORLA = from_plain(
    {
        "name": "Orla",
        "attributes": {"mechanical": "3D+1", "perception": "2D"},
        "skills": {"capital ship gunnery": "4D+2", "space transports: hauler": "5D", "(a) medicine": "3D"},
    },
    Character,
)
TUNED = {"name": "Tuned thrusters", "modifier": "+1", "rolls": ["maneuver", "evasion"]}


@pytest.mark.parametrize(
    ("typed", "skill", "to", "cost"),
    [
        ("Capital  Ship Gunnery", "capital ship gunnery", "5D", 4),
        ("gunnery", "capital ship gunnery", "5D", 4),
        ("Space transports:hauler", "space transports: hauler", "5D+1", 3),
        ("(A) medicine", "(a) medicine", "3D+1", 6),
        ("sensors", "sensors", "3D+2", 3),
        ("capital ship gunnery: ion cannon", "capital ship gunnery: ion cannon", "5D", 2),
        ("(a) engineering", "(a) engineering", "1D", 2),
    ],
)
def test_what_a_pip_costs(typed, skill, to, cost):
    lesson = lesson_in(ORLA, typed)
    assert (lesson.skill, str(lesson.next), lesson.cost) == (skill, to, cost)


def test_a_slip_or_an_attribute_is_refused_and_any_skill_can_be_learned_under_one():
    with pytest.raises(Unreadable, match="Did you mean 'sensors'"):
        lesson_in(ORLA, "sensros")
    with pytest.raises(Forbidden, match="attribute"):
        lesson_in(ORLA, "Mechanical")
    assert str(lesson_in(ORLA, "juggling", "Perception").next) == "2D+1"


def gunnery(voyage, name="Dax Ferreira"):
    return next(each for each in voyage.view()["campaign"]["people"] if each["name"] == name)["skills"]["gunnery"]


def test_a_skill_rises_one_pip_between_battles_unless_that_is_waived(voyage):
    voyage.do("award", character_points=11)
    voyage.do("improve", character="dax ferreira", skill="gunnery")
    assert (gunnery(voyage), voyage.points("Dax Ferreira")) == ("5D", (10, 0))
    with pytest.raises(Forbidden, match="one pip"):
        voyage.do("improve", character="Dax Ferreira", skill="gunnery")
    assert str(voyage.start().ships["Lantern"].aboard["Dax Ferreira"].skills["gunnery"]) == "5D"
    with pytest.raises(Forbidden, match="between battles"):
        voyage.do("improve", character="Dax Ferreira", skill="repair")
    voyage.finish()
    voyage.do("improve", character="Dax Ferreira", skill="gunnery")
    voyage.do("change_campaign", free_training=True)
    voyage.do("improve", character="Dax Ferreira", skill="gunnery")
    assert (gunnery(voyage), voyage.points("Dax Ferreira")) == ("5D+2", (0, 0))
    with pytest.raises(Forbidden, match="costs 5 Character Points, and Dax Ferreira has 0"):
        voyage.do("improve", character="Dax Ferreira", skill="gunnery")


def test_a_raised_skill_survives_a_rename_and_an_export_and_is_undone_with_its_points(voyage, elsewhere):  # noqa: F811
    voyage.do("improve", character="Pell Marrow", skill="repair")
    edit(voyage.rig, "character", "Pell Marrow", name="Pell")
    [name] = upload(elsewhere, exported(voyage.rig, "campaign", ROAD)).json()["names"]
    assert Voyage(elsewhere, name).view()["campaign"]["people"] == voyage.view()["campaign"]["people"]
    assert voyage.view()["campaign"]["people"][2]["skills"]["repair"] == "4D"
    voyage.do("undo_campaign")
    assert (voyage.view()["campaign"]["people"][2]["skills"]["repair"], voyage.points("Pell")) == ("3D+2", (5, 0))


def test_a_player_raises_only_their_own_characters_skills(voyage):
    voyage.start()
    ada, bo = voyage.rig.player("Ada", "engineering"), voyage.rig.player("Bo")
    voyage.finish()
    ada.do("improve", campaign=ROAD, character="Sunniva Reyl", skill="command")
    for kind, fields in (("improve", {"skill": "gunnery"}), ("play_as", {})):
        with pytest.raises(NotYours):
            bo.do(kind, campaign=ROAD, character="Sunniva Reyl", **fields)
    bo.do("play_as", campaign=ROAD, character="Pell Marrow")
    edit(voyage.rig, "character", "Pell Marrow", name="Pell")
    assert "Raise repair to 4D for 3 Character Points" in bo.get("/campaign", character="Pell").text
    assert "Raise" not in ada.get("/campaign", character="Pell").text
    voyage.do("play_as", character="Pell", playing=False)
    with pytest.raises(NotYours):
        bo.do("improve", campaign=ROAD, character="Pell", skill="repair")
    assert "Haven" not in bo.send("improve", campaign="The road", character="Pell", skill="repair").text


def test_raising_a_skill_leaves_a_repair_under_way(battered):
    battered.begin_repair("hull")
    battered.do("improve", character="Pell Marrow", skill="command")
    battered.roll()
    assert "hull" not in battered.now.ship[0].damage


def test_the_editor_shows_and_changes_the_points_that_a_campaign_keeps(voyage):
    voyage.do("award", character_points=7, to="Ines Varga")
    page = voyage.gm.get("/gm/edit", kind="character", name="Ines Varga").text
    assert f"Now, in {ROAD}" in page and 'value="13"' in page
    voyage.do("set_points", character="Ines Varga", character_points=2)
    assert voyage.points("Ines Varga") == (2, 1)


def test_an_upgrade_is_paid_for_and_goes_into_every_battle(voyage):
    voyage.do("fit_upgrade", ship="Lantern", effect=TUNED, price=1000)
    with pytest.raises(Forbidden, match="costs"):
        voyage.do("fit_upgrade", ship="Lantern", effect=TUNED | {"name": "Gold"}, price=10**9)
    voyage.do("change_vessel", ship="Lantern", name="Beacon")
    assert voyage.now.credits == 399_000
    assert "+1 to maneuver and evasion" in voyage.gm.get("/gm/campaign", ship="Lantern").text
    for _ in range(2):
        assert [(effect.name, effect.ships) for effect in voyage.start().effects] == [("Tuned thrusters", ("Beacon",))]
        voyage.finish()
    voyage.do("remove_upgrade", ship="Beacon", name="tuned thrusters")
    assert not voyage.start().effects


def test_damage_from_the_story_is_repaired_and_fought_with_like_any_other(voyage):
    voyage.do("damage_vessel", ship="Lantern", part="Front_shields", lost=3)
    with pytest.raises(Forbidden, match="at most"):
        voyage.do("damage_vessel", ship="Lantern", part="hull", lost=999)
    assert [repair["system"] for repair in voyage.view()["campaign"]["ships"][0]["repairs"]] == ["Shields"]
    assert voyage.start().ships["Lantern"].damage == {"front shields": 3}
