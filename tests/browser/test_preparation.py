"""From a pasted stat block to the first turn."""

import re
import tomllib

from playwright.sync_api import expect

SHIP = """{name}
Craft: Oxbow Yards {name}
Scale: Capital
Length: 400 meters
Crew Skill: Capital ship gunnery 4D+1, capital ship piloting 4D
Maneuverability: 1D
Space: 6
Hull: 4D+2
Shields: 2D
Weapons:
12 Heavy Cannons
Fire Arc: 6 front, 3 left, 3 right
Fire Control: 3D
Space Range: 3-15/35/75
Damage: 6D
"""
PEOPLE = """Odile Farrow: Dexterity 3D, Knowledge 3D, tactics 5D, Mechanical 3D, Perception 3D+1, command 7D. Move: 10.

Brannock Tey: Dexterity 2D, Knowledge 2D, Mechanical 4D, Perception 2D, Technical 4D, capital ship repair 5D. Move: 10.
"""


def test_paste_build_check_and_play(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    page.get_by_role("link", name="Paste ships").click()
    ships = [SHIP.format(name=name) for name in ("Heron Cruiser", "Egret Cruiser", "Bittern Cruiser")]
    page.get_by_label("Paste or drop").fill("\n\n".join([*ships, PEOPLE]))
    gamemaster.tap("Read")
    gamemaster.sees("Found 5 records")
    gamemaster.sees("The block gives no Command")
    page.get_by_label("Hull", exact=True).first.fill("5D")
    gamemaster.tap("Save and build a battle")

    heron = page.locator("details.ship", has_text="Heron Cruiser").first
    heron.locator("summary").first.click()
    heron.get_by_text("Officers").click()
    captain = heron.get_by_label("Captain", exact=True)
    captain.fill("Odile Farrow")
    captain.press("Enter")
    expect(heron.get_by_label("Command", exact=True).first).to_have_attribute("placeholder", "7D")

    box = page.locator("[data-drag]").first.bounding_box()
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(x + 60, y + 40, steps=4)
    page.mouse.up()
    expect(heron.get_by_label("East")).not_to_have_value("-24")

    gamemaster.tap("Is this fair?")
    expect(page.get_by_role("img", name=re.compile("blue wins")).first).to_be_visible()
    gamemaster.tap("Stop")
    gamemaster.tap("Start this battle")
    gamemaster.tap("Begin the battle")
    gamemaster.sees("Turn 2")
    expect(page.locator(".card", has_text="Heron Cruiser").first).to_contain_text("/19")


def test_the_library_edits_copies_deletes_and_restores(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    page.get_by_role("link", name="Library").click()
    page.get_by_label("Search by name").fill("wren")
    expect(page.get_by_text("Meridian cruiser")).to_be_hidden()
    page.get_by_text("Wren corvette").click()
    gamemaster.tap("Copy")
    gamemaster.sees("Wren corvette copy")
    page.get_by_label("Name", exact=True).first.fill("Pipit")
    gamemaster.button("Remove weapon").click()
    gamemaster.button("Add a weapon").click()
    added = page.locator("fieldset").last
    for label, value in (("Name", "Lance"), ("Damage", "8D"), ("Front guns", "2")):
        added.get_by_label(label, exact=True).fill(value)
    gamemaster.tap("Save")
    expect(page.get_by_role("heading", name="Pipit")).to_be_visible()
    exported = server.gamemaster().http.get("/gm/export", params={"kind": "ship", "name": "Pipit"}).text
    assert re.findall(r'name = "(.*)"', exported) == ["Pipit", "Flak guns", "Lance"]

    page.get_by_role("link", name="Back to the library").click()
    page.get_by_text("Pipit").click()
    gamemaster.tap("Delete")
    gamemaster.sees("Deleted the ship Pipit")
    gamemaster.tap("Undo")
    expect(page.locator("summary", has_text="Pipit")).to_be_visible()


def test_chosen_files_are_read_and_a_corrected_one_replaces_the_first(server, visit, tmp_path):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    page.get_by_role("link", name="Library").click()
    files = {"heron.txt": "utf-8", "windows.txt": "cp1252"}
    for name, encoding in files.items():
        (tmp_path / name).write_text(SHIP.format(name="Héron"), encoding)
    page.get_by_label("Choose files to read").set_input_files([tmp_path / name for name in files])
    gamemaster.sees("windows.txt, line 1: this is not UTF-8")
    gamemaster.tap("Save to the library")

    page.get_by_label("Paste or drop").fill(SHIP.format(name="Héron").replace("4D+2", "6D"))
    gamemaster.tap("Read")
    page.get_by_label("Replace the Héron in the library").check()
    gamemaster.tap("Save to the library")
    http = server.gamemaster().http
    assert http.get("/api/gm/library", params={"search": "héron"}).json()["ship"] == ["Héron"]
    assert 'hull = "6D"' in http.get("/gm/export", params={"kind": "ship", "name": "Héron"}).text


def test_a_scene_is_built_by_pointing_and_a_removed_ship_comes_back(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    gamemaster.tap("New scenario")
    for sheet, side in (("Meridian cruiser", "blue"), ("Pelican transport", "red"), ("Palisade frigate", "red")):
        page.locator("select[name=sheet]").select_option(sheet)
        page.locator("select[name=side]").first.select_option(side)
        gamemaster.tap("Add ship")
    frigate = page.locator("details.ship", has_text="Palisade frigate").first
    frigate.locator("summary").first.click()
    frigate.get_by_label("Arrives on turn").fill("6")
    page.get_by_role("heading", name="Objectives").click()
    page.locator("select[name=goal]").select_option("capture")
    gamemaster.tap("Add objective")
    page.get_by_role("checkbox", name="Pelican transport").check()
    page.get_by_role("heading", name="Terrain").click()
    gamemaster.tap("Add nebula")
    expect(page.locator("[data-terrain]")).to_be_visible()
    box = page.locator("[data-terrain]").bounding_box()
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(x, y - 80, steps=4)
    page.mouse.up()
    expect(page.get_by_role("group", name="Nebula").get_by_label("North")).not_to_have_value("0")

    gamemaster.tap("Remove ship")
    expect(frigate).to_be_hidden()
    gamemaster.tap("Undo: Remove Palisade frigate")
    gamemaster.sees("arrives on turn 6")
    page.get_by_role("heading", name="Title and briefing").click()
    page.get_by_label("Briefing").fill("Take her whole.\nBe quick.")
    page.get_by_label("Title").fill("Payroll")
    gamemaster.button("Start this battle").click()
    page.wait_for_url("**/gm")
    scene = tomllib.loads(server.gamemaster().http.get("/gm/export?kind=scenario&name=Payroll").text)
    assert scene["objective"] == [{"side": "blue", "goal": "capture", "ships": ["Pelican transport"]}]
    assert (scene["briefing"], scene["ship"][2]["arrives"]) == ("Take her whole.\nBe quick.", 6)


def test_corrections_outlast_another_file_and_leaving_the_page(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page, library = gamemaster.page, f"{server.url}/gm/library"

    def choose(name, hull):
        text = f'name = "{name}"\nhull = "{hull}"'.encode()
        page.get_by_label("Choose files").set_input_files({"name": "a.toml", "mimeType": "text/plain", "buffer": text})

    page.goto(library)
    choose("Heron", "4D")
    page.get_by_label("Hull", exact=True).fill("6D")
    choose("Wren corvette", "9D")
    gamemaster.sees("Found 2 records")
    page.get_by_role("link", name="Battles").click()
    page.go_back()
    gamemaster.sees("Found 2 records")
    page.get_by_role("button", name="Save and build a battle").click()
    gamemaster.sees("Heron against Wren corvette 2")
    gamemaster.sees("so this one is Wren corvette 2")

    page.goto(editor := f"{server.url}/gm/edit?kind=ship&name=Heron")
    expect(page.get_by_label("Hull", exact=True)).to_have_value("6D")
    page.get_by_label("Cost").fill("20.000")
    page.get_by_role("button", name="Save", exact=True).click()
    assert "20000" in page.get_by_label("Cost").evaluate("field => field.validationMessage")
    page.get_by_label("Cost").fill("20000")
    page.get_by_role("link", name="Back to the library").click()
    expect(page.get_by_text("Found 2 records")).to_have_count(0)
    page.goto(editor)
    gamemaster.tap("Save")
    assert "cost = 20000" in server.gamemaster().http.get("/gm/export?kind=ship&name=Heron").text
