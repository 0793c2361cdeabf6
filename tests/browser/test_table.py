"""Choosing seats, entering real dice, and the gamemaster's second thoughts."""

import re

from playwright.sync_api import expect


def joined(visit, server):
    ada = visit(server.url, phone=True)
    ada.page.get_by_label("Your name").fill("Ada")
    ada.tap("Join")
    return ada


def test_the_seats_stay_listed_until_the_player_is_done(visit, server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="Ambush")
    gamemaster.do("reinforce", sheet="Wren corvette", side="blue", name="Tern")
    ada = joined(visit, server)
    for _ in range(3):  # taken, left, and taken again
        ada.tap(ada.page.locator("#seats").get_by_role("button", name="Helm").first)
        ada.at_rest()
        expect(ada.button(re.compile("^Weapons"))).to_be_visible()
        expect(ada.page.locator("#seats").get_by_text("Tern", exact=True)).to_be_visible()
    expect(ada.page.locator("#seats")).not_to_contain_text("Cinder")
    ada.button("Done").click()
    ada.sees("Helm on Lantern")


def test_the_start_of_the_battle_takes_a_seated_player_to_their_station(visit, server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="Ambush")
    ada = joined(visit, server)
    ada.tap(re.compile("^Helm"))
    expect(ada.button("Done")).to_be_visible()
    gamemaster.do("proceed")
    expect(ada.page.locator("body")).to_have_attribute("data-tab", "bridge")


def test_an_empty_enter_rolls_nothing_and_a_slip_is_corrected(visit, server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="Ambush", seed=1)
    gamemaster.do("configure", real_dice=True)
    ada = joined(visit, server)
    ada.tap(re.compile("^Captain"))
    gamemaster.do("proceed")
    ada.tap("Enter")
    ada.sees("Type the faces or the total")
    ada.page.get_by_label("or total").fill("161")
    ada.tap("Enter")
    ada.tap("Yes")
    ada.tap("Correct your last roll")
    ada.page.get_by_label("Faces, Wild Die last").fill("2 3 4 5")
    ada.tap("Enter")
    ada.sees("Initiative: 16.")
    ada.forgive("status of 4")


def test_restore_acts_on_the_officer_who_was_disabled(visit, server):
    server.gamemaster().do("start_battle", scenario="Ambush")
    gm = visit(server.gamemaster_link)
    gm.page.get_by_text("Hide and override").click()
    gm.page.get_by_text("Disable an officer").click()
    form = gm.page.locator("form", has=gm.page.get_by_role("button", name="Disable"))
    form.get_by_label("Ship").select_option("Cinder")
    form.get_by_label("Station").select_option("pilot")
    gm.tap("Disable")
    gm.tap("Restore Pilot on Cinder")
    gm.sees("restores pilot on Cinder")


def test_the_gamemaster_adds_a_ship_and_changes_the_objectives(visit, server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="Prize crew")
    gm = visit(server.gamemaster_link)
    for summary in ("Hide and override", "Add a ship", "Change the objectives"):
        gm.page.get_by_text(summary, exact=True).click()
    gm.page.get_by_label("Class").select_option("Shrike raider")
    gm.tap("Add")
    gm.sees("Shrike raider arrives")
    gm.page.get_by_label("Last turn").first.fill("14")
    gm.tap("Change")
    gm.sees("Turn 1 of 14")
    form = gm.page.locator(".new-objective")
    form.get_by_label("Goal").select_option("reach")
    for label, value in (("East", "5"), ("North", "-5"), ("Within", "4")):
        form.get_by_label(label).fill(value)
    gm.tap("Add the objective")
    gm.tap(re.compile("^Remove: capture"))
    assert [goal["text"] for goal in gamemaster.view()["mission"]["objectives"]] == ["Bring all your ships to (5, -5)."]
