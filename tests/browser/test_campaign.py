import re

from playwright.sync_api import expect


def fight(server, gm, damage):
    """The battle itself has tests of its own, so it is settled here by the gamemaster's overrides."""
    expect(gm.button("Begin the battle")).to_be_visible()
    table = server.gamemaster()
    for (unit, part), lost in damage.items():
        table.do("set_damage", unit=unit, part=part, lost=lost)
    table.do("end", winner="blue")
    gm.tap("Record it and refit")
    gm.sees("The story so far")


def test_three_evenings_in_a_row(server, visit):
    gm = visit(server.gamemaster_link)
    gm.page.get_by_role("link", name="Campaign", exact=True).click()
    gm.tap("Begin The road to Haven")
    gm.tap("Start Blockade run")
    ada = visit(server.url, phone=True).join("Ada", "Engineering")
    fight(server, gm, {("Lantern", "hull"): 14, ("Lantern", "engines"): 1, ("Amber Flight", "hull"): 6})

    ada.page.get_by_role("link", name="ships and repairs").click()
    ada.sees("The party earned 500,000 credits.")
    gm.tap("Repair Lantern's hull")
    for helper in ("Ines Varga", "Pell Marrow", "Dax Ferreira"):
        server.gamemaster().do("roll_for", name=helper, dice={"total": 9})
    gm.sees("Waiting for Ada")
    ada.page.get_by_text("Enter real dice").click()
    ada.page.get_by_label("or total").fill("19")
    ada.tap("Enter")
    ada.sees("1 short")
    ada.tap("Spend a Character Point")
    for person in (gm, ada):
        person.sees("Mended Lantern's hull")
        expect(person.page.get_by_role("row", name="Sunniva Reyl 3 1")).to_be_visible()
    assert ada.fits_screen()
    gm.tap("Done")
    gm.tap("Buy 2 for 140,000")

    server.kill()
    server.start()
    gm.sees("Lantern will sail with damage")
    gm.tap("Start Prize crew")
    ada.page.get_by_role("link", name="to your station").click()
    ada.is_at("Engineering")
    fight(server, gm, {("Lantern", "sensors"): 2})
    gm.sees("Space -1")
    gm.tap("Repair Lantern's sensors")
    gm.tap("Roll for those with no player")
    ada.page.get_by_role("link", name="your roll is wanted").click()
    ada.tap("Roll")
    gm.sees("Sunniva Reyl rolled")
    gm.page.get_by_text("Award points, credits or days").click()
    gm.page.get_by_label("Character Points").fill("3")
    gm.tap("Award")
    expect(gm.page.get_by_role("row", name="Sunniva Reyl 6 1")).to_be_visible()

    gm.tap("Start Last stand")
    fight(server, gm, {})
    gm.sees("Every planned battle has been played")
    gm.button(re.compile("Undo: Record Last stand")).click()
    gm.tap("Yes")
    gm.sees("Last stand is over")
    gm.tap("Record it and refit")
    expect(gm.page.locator("details.report summary", has_text="Victory")).to_have_count(3)
    for person in (gm, ada):
        person.forgive_lost_connection()


def test_a_player_raises_a_skill_and_the_gamemaster_fits_an_upgrade(server, visit):
    server.gamemaster().do("open_campaign", campaign="The road to Haven")
    ada, gm = visit(f"{server.url}/campaign", phone=True), visit(server.gamemaster_link)
    ada.page.get_by_label("Your name").fill("Ada")
    ada.tap("Join")
    ada.page.get_by_role("link", name="Pell Marrow").click()
    ada.tap("That's me")
    ada.button("Raise repair to 4D for 3 Character Points").click()
    ada.tap("Yes")
    ada.sees("2 Character Points")
    assert ada.fits_screen()

    gm.page.get_by_role("link", name="Campaign", exact=True).click()
    gm.page.get_by_role("link", name="Change Lantern").click()
    gm.page.get_by_text("Fit an upgrade").click()
    for label, text in (("Name", "Tuned thrusters"), ("Dice", "+1"), ("Price", "50000")):
        gm.page.locator("[data-key=upgrades]").get_by_label(label).fill(text)
    gm.page.get_by_label("Evasion").check()
    gm.tap("Fit it")
    ada.page.get_by_role("link", name="The road to Haven").click()
    ada.sees("Tuned thrusters: +1 to evasion")
    ada.sees("350,000 credits")
