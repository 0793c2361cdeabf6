"""The first page, the library's pages, and paper."""

import re
from base64 import b64encode

from d6bridge.web.routes.craft_damage import tables
from tests.formats.statblocks.invented import HERON, MARLOW
from tests.table.rig import convoy, sheet, ship

BLOCK = "{}\nCraft: Barge\nScale: Capital\nHull: 4D\nSpace: 4\n"


def lead(rig):
    page = rig.gm.get("/gm/battles").text
    assert page.count("primary") - page.partition("<main")[0].count("primary") == 1
    return re.search(r"<h3>(.*?)</h3>\s*<h1>(.*?)</h1>", page).groups()


def test_the_first_page_has_one_way_to_start(rig):
    assert lead(rig) == ("Your first battle", "First watch")
    assert lead(rig.start("First watch")) == ("Carry on", "First watch")
    rig.gm.do("end")
    assert lead(rig)[0] == "Play next" and lead(rig)[1] != "First watch"
    assert rig.gm.save("scenario", convoy()) == lead(rig)[1]


def test_the_lesson_stays_on_offer_until_it_is_played(rig):
    rig.gm.do("start_bridge", name="Lantern", sheet="Meridian cruiser")
    assert lead(rig) == ("Carry on", "Lantern")
    assert "<b>First watch</b> teaches" in rig.gm.get("/gm/battles").text
    assert "<b>First watch</b> teaches" not in rig.start("First watch").gm.get("/gm/battles").text


def test_a_finished_battle_is_not_offered_again_whatever_its_winner_is_called(rig):
    rig.start(rig.gm.save("scenario", {"name": "Feud", "ship": [ship("Ash", "turn coats"), ship("Elm", "red", 30)]}))
    rig.gm.do("end", winner="turn coats")
    assert lead(rig)[0] == "Play next"


def test_a_damaged_scenario_is_named_and_the_rest_are_offered(rig):
    rig.gm.save("scenario", convoy())
    rig.table.database.rows("UPDATE library SET body = x'7b' WHERE kind = 'scenario'")
    page = rig.gm.get("/gm/battles")
    assert page.is_success and "Convoy&#39; is damaged" in page.text and "Start Duel" in page.text
    assert rig.gm.get("/gm/edit", kind="ship", name="Wren corvette").is_success


def test_chosen_files_are_read_one_by_one_as_on_the_command_line(rig):
    files = {
        "one.txt": BLOCK.format("Héron").encode("utf-8-sig"),
        "two.toml": b'name = "Skiff"\nhull = "2D"',
        "windows.txt": BLOCK.format("Héron").encode("cp1252"),
        "wide.txt": BLOCK.format("Egret").encode("utf-16"),
    }
    chosen = [{"name": name, "data": b64encode(data).decode()} for name, data in files.items()]
    one, two, *refused = rig.gm.post("/api/gm/read", files=chosen).json()
    assert (one["data"]["name"], two["data"]["name"]) == ("Héron", "Skiff")
    assert [item["error"].partition(": this is not UTF-8")[0] for item in refused] == [
        "windows.txt, line 1",
        "wide.txt, line 1",
    ]
    assert "Found 2 records" in rig.gm.post("/gm/review", files=chosen).json()["regions"]["review"]


def test_the_review_offers_to_replace_only_an_entry_of_your_own_that_differs(rig):
    def offers(name, hull):
        return (
            ".replace"
            in rig.gm.post("/gm/review", text=f'name = "{name}"\nhull = "{hull}"').json()["regions"]["review"]
        )

    rig.gm.save("ship", {"name": "Skiff", "hull": "2D"})
    assert [offers("skiff", "3D"), offers("Skiff", "2D"), offers("Wren corvette", "3D")] == [True, False, False]


def test_the_ship_form_shows_every_figure_in_full(rig):
    name = rig.gm.save("ship", sheet(cost=123_456_789, hyperdrive=0.125, troops=40, complement=37_085))
    page = rig.gm.get("/gm/edit", kind="ship", name=name).text
    assert all(f'value="{figure}"' in page for figure in (123456789, 0.125, 40, 37085))


def test_the_sheet_and_the_builder_give_the_named_captains_tactics(rig):
    assert "Tactics <b>4D+2</b>" in rig.gm.get("/gm/sheet", scenario="Ambush", ship="Lantern").text
    assert re.search(
        r"Captain&#39;s Tactics\s*<input[^>]*placeholder=\"4D\+2\"", rig.gm.get("/gm/build", name="Ambush").text
    )


def test_the_rules_card_follows_the_wild_die_setting(rig):
    for wild, told in {"cancel": (True, True), "explode": (True, False), "off": (False, False)}.items():
        card = (
            rig.start(rig.gm.save("scenario", convoy(wild) | {"settings": {"wild": wild}})).watcher.get("/rules").text
        )
        assert ("rolls again" in card, "removes itself" in card) == told


def test_a_folded_record_in_a_review_says_if_it_cannot_fight_or_has_no_weapons(rig):
    cut_short = HERON.partition("Weapons:")[0].replace("Hull: 5D+1", "Hull: thick")
    page = rig.gm.post("/gm/review", text=f"{cut_short}\n{MARLOW}").json()["regions"]["review"]
    assert [page.count(words) for words in ("no weapons found", "cannot fight", "Captain Marlow</h2>")] == [1, 1, 1]


def test_the_printed_damage_tables_are_those_of_rule_15_4(rig):
    printed = tables()
    assert printed.margins == ["0 to 3", "4 to 8", "9 to 12", "13 to 15", "16 or more"]
    assert printed.hit == ["shields down 1D, or if none, 1 ionized (-1D)", "light", "heavy", "severe", "destroyed"]
    assert (printed.ion[3:], printed.tractor[2]) == (["4 ionized (-4D)", "controls dead"], "drawn in 2, 2 Moves lost")
    assert printed.by_face[1] == ["a gun destroyed", "a battery out of action", "the generator blows in 1D turns"]
    assert printed.by_face[5] == ["1 Move lost", "2 Moves lost", "destroyed"]
    assert "at 4, adrift; at 5 it is destroyed" in rig.watcher.get("/rules").text
