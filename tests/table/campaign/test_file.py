import pytest

from d6bridge.formats import toml
from d6bridge.rules.campaign.record import MAX_CREDITS, MAX_LEDGER, MAX_REPORTS, Campaign
from tests.cli.running import run
from tests.table.campaign.voyage import Voyage
from tests.table.rig import Rig, sheet, ship

PLANNED = """
name = "Ours"
credits = 5000
people = ["Orla"]

[[ship]]
name = "Kite"
class = "Kestrel cutter"
damage = { Hull = 3, "lance (turret)" = 1 }

[[episode]]
scenario = "Chase"
"""


def upload(rig, text):
    headers = rig.gm.headers | {"Content-Type": "application/json"}
    return rig.http.post("/api/gm/campaigns", content=text, headers=headers)


@pytest.fixture
def ours(rig):
    rig.gm.save("ship", sheet())
    rig.gm.save("ship", sheet("Hunter", hull="5D"))
    rig.gm.save("character", {"name": "Orla", "skills": {"repair": "5D"}, "character_points": 2})
    rig.gm.save("scenario", {"name": "Chase", "ship": [ship("Prey", "blue"), ship("Hound", "red", 30, sheet="Hunter")]})
    upload(rig, PLANNED).raise_for_status()
    return Voyage(rig, "Ours")


def test_one_file_takes_a_campaign_to_another_computer(ours, tmp_path):
    ours.do("award", character_points=2, note='Said "well done" to <Orla>')
    ours.start(scenario="Duel")
    ours.finish()
    other = Rig(tmp_path / "other")
    upload(other, ours.gm.get("/gm/export", kind="campaign", name="Ours").content).raise_for_status()
    moved = Voyage(other, "Ours")
    assert moved.now == ours.now
    assert moved.start().ships == ours.start().ships
    other.close()


def test_a_battle_that_is_under_way_travels_in_the_file_and_is_recorded_there(ours, tmp_path):
    ours.start()
    ours.hurt("hull", 6, "Kite")
    other = Rig(tmp_path / "other")
    upload(other, ours.gm.get("/gm/export", kind="campaign", name="Ours").content).raise_for_status()
    moved = Voyage(other, "Ours")
    assert "unpack_battle" in moved.gm.get("/gm/campaign").text
    moved.do("unpack_battle")
    assert other.battle == ours.rig.battle
    moved.finish()
    assert moved.now.ship[0].damage["hull"] == 6
    other.close()


def test_the_command_line_packs_the_battle_too_and_a_copy_does_not_share_it(ours):
    ours.start()
    upload(ours.rig, run(["export", "campaign", "Ours", "--data", str(ours.rig.folder)]).out).raise_for_status()
    ours.hurt("hull", 6, "Kite")
    ours.finish()
    copy = Voyage(ours.rig, "Ours 2")
    copy.do("unpack_battle")
    copy.finish()
    assert [each.now.ship[0].damage["hull"] for each in (ours, copy)] == [6, 3]


@pytest.mark.parametrize("damage", ["!", "AAAA", "é"])
def test_a_packed_battle_that_is_damaged_is_refused_and_can_be_called_off(ours, damage):
    ours.start()
    exported = ours.gm.get("/gm/export", kind="campaign", name="Ours").text
    upload(ours.rig, exported.replace('packed = "e', f'packed = "{damage}')).raise_for_status()
    assert ours.gm.send("unpack_battle", campaign="Ours 2").status_code == 400
    ours.gm.do("call_off_battle", campaign="Ours 2")


def test_importing_never_overwrites_a_campaign_or_a_record(ours):
    exported = ours.gm.get("/gm/export", kind="campaign", name="Ours").text
    ours.do("award", credits=1)
    ours.gm.job("update", name="Kestrel cutter", entry={"kind": "ship", "data": sheet(hull="7D")})
    assert upload(ours.rig, exported).json()["names"] == ["Ours 2"]
    old, new = Voyage(ours.rig, "Ours 2"), ours
    assert (old.now.credits, new.now.credits) == (5000, 5001)
    assert [str(each.start().ships["Kite"].sheet.hull) for each in (old, new)] == ["4D", "7D"]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"Kestrel cutter"', '"Kestrel cuter"', "Kestrel cutter"),
        ('["Orla"]', '["Orlo"]', "Orla"),
        ('"Chase"', '"Chaze"', "Chase"),
        ("Hull =", "Hul =", "hull"),
        ("5000", "-5", "credits"),
        ("credits = 5000", "", "credits"),
        ("[[episode]]", '[[ship]]\nname = "kite"\nclass = "Hunter"\n[[episode]]', "More than one"),
        ("[[episode]]", '[[report]]\ntitle = "x"\n' * (MAX_REPORTS + 1) + "[[episode]]", str(MAX_REPORTS)),
    ],
    ids=lambda text: text[:16],
)
def test_a_bad_file_is_refused_with_its_cause_and_stores_nothing(ours, old, new, says):
    before = ours.rig.stored()
    answer = upload(ours.rig, PLANNED.replace(old, new))
    assert (answer.status_code, says in answer.json()["error"]) == (400, True), answer.text
    assert ours.rig.stored() == before


def test_play_cannot_take_a_campaign_past_what_its_file_can_hold(ours):
    assert ours.gm.send("award", campaign="Ours", credits=MAX_CREDITS).status_code == 400
    assert ours.gm.send("award", campaign="Ours", credits=-5001).status_code == 422
    campaign = ours.now
    for _ in range(MAX_LEDGER + 1):
        campaign = campaign.noted("x" * 600)
    assert toml.loads(toml.dumps(campaign), Campaign) == campaign


def test_names_stay_text_on_the_page(ours):
    ours.do("change_vessel", ship="Kite", name="<i>Kite")
    ours.do("award", credits=1, note="<i>x")
    ours.begin_repair("hull", ship="<i>Kite")
    for person, path in ((ours.gm, "/gm/campaign"), (ours.gm, "/gm/team"), (ours.rig.player("Ada"), "/campaign")):
        page = person.get(path).text
        assert "&lt;i&gt;Kite" in page and "<i>" not in page


def test_a_campaign_that_is_pasted_into_the_library_is_checked_too(ours):
    before, data = ours.rig.stored(), toml.parse(PLANNED.replace("Kestrel cutter", "Kestrel cuter"))
    assert "Did you mean" in ours.gm.try_job("save", entries=[{"kind": "campaign", "data": data}]).json()["error"]
    assert ours.rig.stored() == before
