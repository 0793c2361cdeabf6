"""Editing the library harms no campaign, no scenario and no undo."""

import tomllib

import pytest

from d6bridge.errors import Unreadable
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.schema import to_plain
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.people import Unsure
from tests.table.campaign.test_file import upload
from tests.table.campaign.voyage import ROAD, Voyage
from tests.table.rig import Rig, convoy, sheet, ship

KINDS = {"ship": Sheet, "character": Character, "party": Party, "scenario": Scenario}
SPEAR = [sheet()["weapon"][0] | {"name": "Spear"}]


def edited(rig, kind, name, /, **changes):
    data = to_plain(rig.table.catalog.get(KINDS[kind], name)) | changes
    return rig.gm.try_job("update", name=name, entry={"kind": kind, "data": data})


def edit(rig, kind, name, /, **changes):
    answer = edited(rig, kind, name, **changes)
    assert answer.is_success, answer.text


def exported(rig, kind, name):
    return rig.gm.get("/gm/export", kind=kind, name=name).raise_for_status().text


@pytest.fixture
def elsewhere(tmp_path):
    other = Rig(tmp_path / "elsewhere")
    yield other
    other.close()


@pytest.fixture
def ours(rig):
    """Orla's Kite, which has a gun out and 9 points of its hull gone."""
    rig.gm.save("ship", sheet())
    rig.gm.save("character", {"name": "Orla", "character_points": 5}, party="Finches")
    kite = ship("Kite", "blue", sheet="Kestrel cutter", party="Finches", officers={"pilot": "Orla"})
    rig.gm.save(
        "scenario",
        {"name": "Chase", "ship": [kite | {"damage": {"hull": 9, "lance (turret)": 1}}, ship("Hound", "red", 30)]},
    )
    rig.start("Chase").gm.do("new_campaign", from_battle=True, name="Ours")
    return Voyage(rig, "Ours")


def test_undo_reaches_back_past_a_rename_and_uses_the_new_names(ours):
    ours.do("award", character_points=2)
    ours.gm.job("amend", scenario="Chase", path=["briefing"], value="Run.")
    for kind, old, new in (
        ("character", "Orla", "Wren"),
        ("ship", "Kestrel cutter", "Kestrel II"),
        ("party", "Finches", "Wrens"),
    ):
        edit(ours.rig, kind, old, name=new)
    ours.do("undo_campaign")
    ours.gm.job("revert", kind="scenario", name="Chase")
    assert (ours.points("Wren"), ours.now.ship[0].sheet) == ((5, 0), "Kestrel II")
    chase = ours.rig.table.catalog.find(Scenario, "Chase")
    assert (chase.briefing, chase.ship[0].party, chase.ship[0].officers) == ("", "Wrens", {"pilot": "Wren"})


def test_history_follows_the_person_and_not_whoever_takes_their_old_name(ours):
    ours.do("award", credits=1)
    edit(ours.rig, "character", "Orla", name="Wren")
    ours.gm.save("character", {"name": "Orla"})
    ours.do("undo_campaign")
    assert ours.now.people == ("Wren",)


@pytest.mark.parametrize("route", ["here", "by file", "one-off"])
def test_someone_who_is_renamed_during_a_battle_is_still_one_person(voyage, elsewhere, route):
    voyage.rig.start("Blockade run") if route == "one-off" else voyage.start()
    voyage.gm.do("spend", ship="Lantern", character="Ines Varga", effort={"character_points": 2})
    voyage.rig.play_turn()
    edit(voyage.rig, "character", "Ines Varga", name="Ines Rook")
    edit(voyage.rig, "ship", "Meridian cruiser", name="Beacon cruiser")
    if route == "by file":
        [name] = upload(elsewhere, exported(voyage.rig, "campaign", ROAD)).json()["names"]
        (voyage := Voyage(elsewhere, name)).do("unpack_battle")
    if route == "one-off":
        voyage.gm.do("new_campaign", from_battle=True, name="Ours")
        voyage.name = "Ours"
    else:
        voyage.finish()
    lantern = voyage.now.ship[0]
    assert (len(voyage.now.people), voyage.points("Ines Rook")) == (5, (4, 1))
    assert (lantern.sheet, lantern.officers["captain"]) == ("Beacon cruiser", "Ines Rook")


def test_a_fighter_that_is_renamed_or_then_sold_does_not_come_back_for_free(rig):
    rig.start("Torpedo run").gm.do("new_campaign", from_battle=True, name="Ours")
    ours = Voyage(rig, "Ours")
    old, pilot = ours.now.ship[1].name, ours.now.ship[1].officers["pilot"]
    for before, name in ((old, "Lucky"), ("Lucky", "Luckier")):
        ours.do("change_vessel", ship=before, name=name)
    ships = ours.start(scenario="Torpedo run").ships
    assert (old in ships, ships["Luckier"].officers["pilot"]) == (False, pilot)
    ours.do("call_off_battle")
    ours.do("sell_vessel", ship="Luckier")
    assert old not in ours.start(scenario="Torpedo run").ships


def test_a_renamed_weapon_keeps_its_damage_everywhere(ours):
    ours.start(scenario="Duel")
    edit(ours.rig, "ship", "Kestrel cutter", weapon=SPEAR)
    ours.finish()
    for _ in range(2):
        assert ours.now.ship[0].damage == {"hull": 9, "spear (turret)": 1}
        ours.do("undo_campaign")
    assert ours.rig.start("Chase").battle.ships["Kite"].damage["Spear (turret)"] == 1
    ours.gm.job("revert", kind="ship", name="Kestrel cutter")
    assert ours.now.ship[0].damage == {"hull": 9, "lance (turret)": 1}


@pytest.mark.parametrize(
    "change", [{"hull": "2D"}, {"weapon": []}, {"weapon": SPEAR}, {"scale": "starfighter"}], ids=str
)
def test_what_is_exported_after_a_class_is_edited_opens(ours, elsewhere, change):
    ours.do("plan_battle", scenario="Chase")
    before = ours.now, ours.rig.table.catalog.find(Scenario, "Chase")
    edit(ours.rig, "ship", "Kestrel cutter", **change)
    upload(elsewhere, exported(ours.rig, "campaign", "Ours")).raise_for_status()
    assert Voyage(elsewhere, "Ours").start().ships == ours.start().ships
    ours.do("undo_campaign")
    ours.gm.job("revert", kind="ship", name="Kestrel cutter")
    assert (ours.now, ours.rig.table.catalog.find(Scenario, "Chase")) == before


def test_an_edit_that_would_break_a_user_is_refused(ours):
    before = ours.rig.stored()
    assert "would break the scenario Chase" in edited(ours.rig, "ship", "Kestrel cutter", hull=None).json()["error"]
    assert ours.rig.stored() == before


@pytest.mark.parametrize("taken", [False, True])
def test_undoing_a_sale_brings_back_a_class_that_was_deleted_since(ours, taken):
    ours.do("sell_vessel", ship="Kite")
    for kind, name in (("scenario", "Chase"), ("ship", "Kestrel cutter")):
        ours.gm.job("delete", kind=kind, name=name)
    if taken:
        ours.gm.save("ship", sheet(hull="9D"))
    ours.do("undo_campaign")
    assert str(ours.start(scenario="Duel").ships["Kite"].sheet.hull) == "4D"


def test_a_scenario_is_undeleted_with_new_names_and_its_history(ours):
    ours.gm.job("amend", scenario="Chase", path=["briefing"], value="Run.")
    ours.gm.job("delete", kind="scenario", name="Chase")
    edit(ours.rig, "ship", "Kestrel cutter", name="Kestrel II")
    ours.gm.job("undelete")
    ours.gm.job("revert", kind="scenario", name="Chase")
    assert ours.rig.start("Chase").battle.ships["Kite"].sheet.name == "Kestrel II"


def test_a_campaign_that_cannot_be_shown_tells_players_nothing_of_the_library(ours):
    ours.rig.table.database.rows("DELETE FROM library WHERE key = 'kestrel cutter'")
    assert "Kestrel" in ours.gm.get("/gm/campaign").text
    player = ours.rig.player("Ada")
    assert not any(
        word in player.get(path).text for path in ("/campaign", "/api/campaign") for word in ("Kestrel", "Wren")
    )


def test_a_ship_that_is_bought_is_not_the_one_on_loan(rig):
    rig.gm.do("new_campaign", name="Ours")
    ours = Voyage(rig, "Ours")
    ours.start(scenario="Blockade run")
    for name in ("Lantern", "Amber Flight"):
        ours.do("add_vessel", name=name, **{"class": "Wren corvette"})
    with pytest.raises(Unreadable, match="More than one"):
        ours.do("change_vessel", ship="Lantern 2", name="Lantern")
    ours.finish()
    assert {vessel.name: vessel.sheet for vessel in ours.now.ship} == {
        "Lantern 2": "Wren corvette",
        "Amber Flight": "Wren corvette",
        "Lantern": "Meridian cruiser",
    }


def test_the_ledger_says_what_was_really_given_up(voyage):
    voyage.do("award", character_points=-21, to="Ines Varga")
    voyage.do("award", character_points=-4)
    assert voyage.now.ledger == (
        "Day 1: Ines Varga gave up 6 Character Points.",
        "Day 1: Tobias Okonde, Pell Marrow, Sunniva Reyl gave up 4 Character Points. "
        "Dax Ferreira gave up 3 Character Points.",
    )


@pytest.mark.parametrize("undo", ["revert", "delete"])
def test_someone_taken_out_of_a_party_leaves_its_helm_until_that_is_undone(rig, undo):
    people = rig.table.catalog.get(Party, "Lantern crew").people
    edit(rig, "party", "Lantern crew", people=[name for name in people if name != "Dax Ferreira"])
    lantern = rig.start("Ambush").battle.ships["Lantern"]
    assert "pilot" not in lantern.officers and "Dax Ferreira" not in lantern.aboard
    rig.gm.job(undo, kind="party", name="Lantern crew")
    assert rig.start("Ambush").battle.ships["Lantern"].officers["pilot"] == "Dax Ferreira"
    assert rig.table.library.names(Scenario) == []


def test_someone_who_leaves_a_campaign_during_a_battle_stays_gone(voyage):
    voyage.start()
    voyage.do("remove_person", name="Dax Ferreira")
    voyage.finish()
    assert "Dax Ferreira" not in (*voyage.now.people, *voyage.now.ship[0].officers.values())


@pytest.mark.parametrize("has_namesake", [False, True])
def test_an_exported_scenario_keeps_its_party(ours, elsewhere, has_namesake):
    if has_namesake:
        elsewhere.gm.save("character", {"name": "Orla", "skills": {"command": "9D"}}, party="Finches")
    data = tomllib.loads(exported(ours.rig, "scenario", "Chase"))
    notice = elsewhere.gm.job("save", entries=[{"kind": "scenario", "data": data}])["notice"]
    suffix = " (Chase)" * has_namesake
    kite = elsewhere.table.catalog.find(Scenario, "Chase").ship[0]
    assert (kite.party, kite.officers, kite.aboard) == (f"Finches{suffix}", {"pilot": f"Orla{suffix}"}, ())
    assert elsewhere.table.catalog.get(Party, kite.party).people == (f"Orla{suffix}",)
    assert ("so this one is Orla (Chase)" in notice) == has_namesake
    assert ours.gm.save("scenario", data) == "Chase"


@pytest.mark.parametrize("has_begun", [False, True])
def test_an_edited_bundled_character_keeps_their_name_unless_it_is_in_use(voyage, elsewhere, has_begun):
    edit(voyage.rig, "character", "Pell Marrow", force_points=4)
    voyage.do("plan_battle", scenario=voyage.gm.job("copy", kind="scenario", name="Ambush")["names"][0])
    if has_begun:
        Voyage(elsewhere).do("award", credits=1)
    answer = upload(elsewhere, exported(voyage.rig, "campaign", ROAD)).json()
    name = f"Pell Marrow ({ROAD})" if has_begun else "Pell Marrow"
    assert (elsewhere.table.library.names(Character), name in answer["notice"]) == ([name], True)
    assert has_begun or elsewhere.table.library.get(Campaign, ROAD) == voyage.now
    assert (
        Voyage(elsewhere, answer["names"][0]).start(scenario="Ambush copy").ships["Lantern"].aboard[name].force_points
        == 4
    )


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_scenarios_edited_bundled_class_and_party_keep_their_names_unless_they_are_in_use(rig, elsewhere, has_begun):
    people = [name for name in rig.table.catalog.get(Party, "Lantern crew").people if name != "Dax Ferreira"]
    edit(rig, "party", "Lantern crew", people=people)
    edit(rig, "character", "Pell Marrow", force_points=4)
    edit(rig, "ship", "Meridian cruiser", hull="1D")
    edit(rig, "ship", "Wren corvette", hull="1D")
    text = exported(rig, "scenario", rig.gm.save("scenario", convoy()))
    if has_begun:
        elsewhere.gm.save("scenario", convoy("Theirs"))
    notice = elsewhere.gm.job("save", entries=[{"kind": "scenario", "data": tomllib.loads(text)}])["notice"]
    lantern, suffix = elsewhere.table.catalog.get(Scenario, "Convoy").ship[0], " (Convoy)" * has_begun
    assert (lantern.sheet, lantern.party) == (f"Meridian cruiser{suffix}", f"Lantern crew{suffix}")
    assert ("takes the place of the bundled one" in notice) != has_begun
    assert has_begun or exported(elsewhere, "scenario", "Convoy") == text


def test_starting_over_can_be_undone_with_the_campaigns_history(battered):
    battered.do("delete_campaign")
    assert battered.rig.table.library.last_change(Campaign, ROAD) is None
    battered.gm.job("undelete")
    battered.do("undo_campaign")
    assert battered.now.sortie


def test_undoing_a_rename_never_makes_two_people_one(voyage):
    edit(voyage.rig, "character", "Ines Varga", name="Ines Rook")
    voyage.do("add_people", name="Ines Varga")
    answer = voyage.gm.try_job("revert", kind="character", name="Ines Rook")
    assert "Another character is called Ines Varga now" in answer.json()["error"]
    voyage.do("undo_campaign")
    voyage.gm.job("revert", kind="character", name="Ines Rook")
    assert voyage.now.people[0] == "Ines Varga" and voyage.rig.table.library.names(Scenario) == []


def test_a_page_is_asked_before_a_name_gets_a_number(voyage):
    with pytest.raises(Unsure, match="Call this one Lantern 2"):
        voyage.do("add_vessel", sure=False, name="Lantern", **{"class": "Wren corvette"})
    with pytest.raises(Unsure, match=f"Call this one {ROAD} 2"):
        voyage.gm.do("new_campaign", sure=False, name=ROAD)
