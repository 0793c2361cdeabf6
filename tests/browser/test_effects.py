from d6bridge.formats import toml


def fill(form, name, dice, *rolls):
    form.get_by_label("Name", exact=True).fill(name)
    form.get_by_label("Dice", exact=True).fill(dice)
    for roll in rolls:
        form.get_by_label(roll, exact=True).check()


def test_an_effect_is_made_in_the_builder_and_in_mid_battle(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    page.goto(f"{server.url}/gm/build?name=Duel")
    gamemaster.reveal("Add the effect")
    fill(form := page.locator("[data-key=new-effect]"), "Sunglare", "-1D", "To hit")
    form.get_by_role("combobox").first.select_option("Vesper")
    form.get_by_text("Range, other conditions and other rolls").click()
    form.get_by_label("Shots at").select_option("Long range")
    gamemaster.tap("Add the effect")
    gamemaster.sees("Sunglare gives Vesper -1D to hit at long range.")
    fill(form, "Ion storm", "-2D", "Scan")
    gamemaster.tap("Add the effect")
    gamemaster.sees("Ion storm gives -2D to scan.")
    gamemaster.tap("Start this battle")
    page.wait_for_url("**/gm")
    gamemaster.reveal("End Ion storm")
    gamemaster.tap("End Ion storm")
    fill(form, "Inspired", "+2")
    form.get_by_label("Turns").fill("2")
    gamemaster.tap("Add the effect")
    gamemaster.sees("Inspired gives +2 to every skill roll, for 2 turns.")


def test_a_class_keeps_its_effects_through_the_editor(server, visit):
    quirk = {
        "name": "Leak",
        "modifier": "-1",
        "rolls": ["to_hit"],
        "station": "gunnery",
        "range": "long",
        "lock": False,
    }
    quirk |= {"turns": 3, "once": True, "until": {"skill": "repair", "difficulty": 20}}
    saved = {"kind": "ship", "data": {"name": "Tub", "hull": "3D", "effect": [quirk]}}
    server.gamemaster().prepare("save", entries=[saved]).raise_for_status()
    gamemaster = visit(server.gamemaster_link)
    gamemaster.page.goto(f"{server.url}/gm/edit?kind=ship&name=Tub")
    gamemaster.button("Add an effect").click()
    fill(gamemaster.page.locator("fieldset").last, "Tuned thrusters", "+1", "Maneuver")
    gamemaster.tap("Save")
    exported = toml.parse(server.gamemaster().http.get("/gm/export?kind=ship&name=Tub").text)
    assert exported["effect"] == [quirk, {"name": "Tuned thrusters", "modifier": "+1", "rolls": ["maneuver"]}]
