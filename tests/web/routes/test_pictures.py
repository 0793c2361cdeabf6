"""The gamemaster's pictures: taking them in, who is served them, and keeping them."""

import re
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from d6bridge.formats import images, toml
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from tests.table.rig import Rig, convoy


def image(colour="red", size=(60, 40), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def upload(rig, data, use="ship", person=None):
    headers = (person or rig.gm).headers | {"Content-Type": "application/json"}
    return rig.http.post("/api/gm/pictures", params={"use": use}, content=data, headers=headers)


def picture(rig, colour, use="ship"):
    return upload(rig, image(colour), use).raise_for_status().json()["picture"]


def served(person, picture):
    answer = person.get(f"/pictures/{picture['id']}")
    return Image.open(BytesIO(answer.content)) if answer.is_success else None


def change(rig, kind, cls, name, /, **fields):
    data = toml.parse(toml.dumps(rig.table.catalog.get(cls, name))) | fields
    rig.gm.job("update", name=name, entry={"kind": kind, "data": data})


def shown(person):
    return set(re.findall(r"/pictures/(\w+)", person.streamed()))


def ids(*pictures):
    return {picture["id"] for picture in pictures}


@pytest.fixture
def elsewhere(tmp_path):
    other = Rig(tmp_path / "elsewhere")
    yield other
    other.close()


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "P"), ("PNG", "LA"), ("JPEG", "CMYK"), ("WEBP", "RGB")])
def test_a_picture_is_made_smaller_and_written_afresh(rig, kind, mode):
    given = upload(rig, image("white", (1200, 600), kind, mode) + b"<script>").json()["picture"]
    answer = rig.gm.get(f"/pictures/{given['id']}")
    assert (answer.headers["content-type"], served(rig.gm, given).size) == ("image/webp", (512, 256))
    assert b"<script>" not in answer.content


def test_a_photograph_is_stood_upright_and_loses_what_its_camera_noted(rig):
    exif = Image.Exif()
    exif.update({274: 6, 271: "Secret camera"})
    kept = served(rig.gm, upload(rig, image(kind="JPEG", exif=exif), "portrait").json()["picture"])
    assert (kept.size, dict(kept.getexif())) == ((40, 60), {})


def test_sixteen_bits_of_grey_stay_grey(rig):
    kept = served(rig.gm, upload(rig, image(32768, mode="I;16")).json()["picture"])
    assert kept.getpixel((5, 5))[0] == pytest.approx(128, abs=3)


def test_a_ship_on_a_clear_background_is_trimmed_and_turned_bow_up(rig):
    sprite = Image.new("RGBA", (200, 200))
    sprite.paste("white", (20, 80, 180, 120))
    sprite.save(file := BytesIO(), "PNG")
    given = upload(rig, file.getvalue()).json()["picture"]
    assert (given["cut_out"], given["turns"], served(rig.gm, given).size) == (True, 3, (160, 40))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"<svg onload='alert(1)'/>", "not a PNG, JPEG or WebP"),
        (b"", "not a PNG, JPEG or WebP"),
        (image(kind="GIF"), "not a PNG, JPEG or WebP"),
        (image(size=(900, 900))[:200], "damaged"),
        (image(0, mode="RGBA"), "blank"),
        (image(0, (8000, 8000), mode="1"), "limit of 50 million pixels"),
    ],
    ids=["svg", "empty", "gif", "cut short", "blank", "huge"],
)
def test_what_cannot_be_used_is_refused_with_its_cause_and_stores_nothing(rig, data, words):
    before = rig.stored()
    assert words in upload(rig, data).json()["error"]
    assert rig.stored() == before


def test_only_the_gamemaster_gives_pictures_and_only_within_the_limit(rig):
    assert upload(rig, image(), person=rig.player("Ada")).status_code == 403
    assert "past the limit" in upload(rig, bytes(images.MAX_IMAGE_BYTES + 1)).json()["error"]


def test_a_picture_is_shown_and_served_only_to_those_who_may_know_of_it(rig):
    corvette, nightjar, ours, theirs, unused = (picture(rig, (40 * n, 0, 0)) for n in range(5))
    scenario = convoy()
    scenario["ship"][3]["picture"] = nightjar
    scenario["ship"][2]["officers"] = {"captain": rig.gm.save("character", {"name": "Dread", "picture": theirs})}
    change(rig, "ship", Sheet, "Wren corvette", picture=corvette)
    change(rig, "character", Character, "Ines Varga", picture=ours)
    rig.start(rig.gm.save("scenario", scenario))
    ada = rig.player("Ada", "captain")
    rig.play_turn()
    assert shown(ada) == ids(ours)
    assert [bool(served(ada, each)) for each in (ours, corvette, nightjar, theirs, unused)] == [True, *[False] * 4]
    assert not re.search(f"{corvette['id']}|{nightjar['id']}", ada.get("/playback", turn=1).text + str(ada.view()))
    assert all(served(rig.gm, each) for each in (corvette, nightjar, theirs, unused))
    rig.gm.do("hide", ship="Nightjar", hidden=False)
    assert shown(ada) == ids(ours, nightjar)
    assert served(ada, nightjar)
    assert not served(ada, theirs)


def test_a_picture_shows_in_the_battle_under_way_and_follows_a_rename_an_undo_and_a_restart(ambush):
    first, second = picture(ambush, "red"), picture(ambush, "blue")
    assert not shown(ambush.watcher)
    change(ambush, "ship", Sheet, "Meridian cruiser", picture=first)
    assert shown(ambush.watcher) == ids(first)
    change(ambush, "ship", Sheet, "Meridian cruiser", picture=second, name="Zenith cruiser")
    ambush.restart()
    assert shown(ambush.watcher) == ids(second)
    ambush.gm.job("revert", kind="ship", name="Zenith cruiser")
    assert shown(ambush.watcher) == ids(first)
    assert served(ambush.watcher, first)
    change(ambush, "ship", Sheet, "Meridian cruiser", picture=None)
    assert not shown(ambush.watcher)


def illustrated(rig):
    """Ambush, with a picture of each sort."""
    given = [picture(rig, (50 * n, 90, 0), use) for n, use in enumerate(("ship", "ship", "portrait", "backdrop"))]
    change(rig, "ship", Sheet, "Shrike raider", picture=given[0])
    rig.gm.job("amend", scenario="Ambush", unit="Lantern", path=["picture"], value=given[1])
    change(rig, "character", Character, "Ines Varga", picture=given[2])
    rig.gm.job("amend", scenario="Ambush", path=["backdrop"], value=given[3])
    return given


def imported(rig, text):
    [found] = rig.gm.post("/api/gm/read", text=text).json()
    return rig.gm.save(found["kind"], found["data"])


def test_pictures_travel_in_a_scenarios_file_and_come_home_as_the_same(rig, elsewhere):
    given = illustrated(rig)
    text = rig.gm.get("/gm/export", kind="scenario", name="Ambush").text
    ada = elsewhere.start(name := imported(elsewhere, text)).player("Ada", "captain")
    assert shown(ada) == ids(*given)
    assert all(served(ada, each) for each in given)
    assert "data" not in toml.dumps(elsewhere.table.catalog.get(Scenario, name))
    classes = rig.table.catalog.names(Sheet)
    imported(rig, text)
    assert rig.table.catalog.names(Sheet) == classes


def test_pictures_travel_in_a_battles_file(rig, elsewhere):
    rig.start()
    given = illustrated(rig)
    elsewhere.upload(rig.gm.get("/gm/battle.json").content).raise_for_status()
    ada = elsewhere.player("Bo", "captain")
    assert shown(ada) == ids(*given)
    assert all(served(ada, each) for each in given)


def test_a_campaigns_ship_keeps_its_picture_when_renamed_exported_and_sent_to_battle(rig, elsewhere):
    name, given = "The road to Haven", picture(rig, "green")
    ship = rig.table.catalog.get(Campaign, name).ship[0].name
    rig.gm.do("change_vessel", campaign=name, ship=ship, picture=given)
    rig.gm.do("change_vessel", campaign=name, ship=ship, name="Lamplighter")
    name = imported(elsewhere, rig.gm.get("/gm/export", kind="campaign", name=name).text)
    elsewhere.gm.do("start_campaign_battle", campaign=name)
    assert shown(elsewhere.watcher) == ids(given)
    assert served(elsewhere.watcher, given)


def test_pictures_are_made_smaller_rather_than_make_a_file_too_large_to_read(rig, elsewhere, monkeypatch):
    Image.frombytes("L", (400, 300), Random(1).randbytes(120_000)).save(file := BytesIO(), "PNG")
    given = upload(rig, file.getvalue(), "backdrop").json()["picture"]
    rig.gm.job("amend", scenario="Duel", path=["backdrop"], value=given)
    monkeypatch.setattr(toml, "MAX_FILE_BYTES", 30_000)
    text = rig.gm.get("/gm/export", kind="scenario", name="Duel").text
    assert len(text) <= 30_000
    imported(elsewhere, text)
    assert 100 < served(elsewhere.gm, given).width < 400


def test_a_file_whose_picture_is_not_one_is_refused_and_one_that_lacks_it_is_drawn(rig):
    sheet = {"name": "Ox", "picture": {"id": "a" * 32, "data": "PHN2Zy8+"}}
    assert "not a PNG" in rig.gm.try_job("save", entries=[{"kind": "ship", "data": sheet}]).json()["error"]
    assert rig.table.catalog.get(Sheet, rig.gm.save("ship", sheet | {"picture": {"id": "a" * 32}})).picture is None
