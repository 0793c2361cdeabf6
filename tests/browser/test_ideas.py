import re

from playwright.sync_api import expect


def test_an_idea_takes_the_gamemaster_three_taps_and_its_crisis_is_anyones_to_end(visit, server):
    server.gamemaster().do("start_battle", scenario="Ambush", seed=1)
    gm = visit(server.gamemaster_link)
    ada = visit(server.players_link, phone=True).join("Ada", "Weapons")
    ben = visit(server.players_link, phone=True).join("Ben", "Systems")
    ada.opens("Try something")
    ada.page.get_by_label("What does your character try?").fill("I overcharge the <guns>")
    ada.tap("Put it to the gamemaster")
    ada.sees("With the gamemaster")

    gm.sees("I overcharge the <guns>")
    for name in ("+2D damage", "Smoke everywhere", re.compile("^Heroic")):
        gm.tap(name)
    ada.sees("+2D to damage")
    assert ada.fits_screen()
    ada.tap("Go ahead")
    expect(ada.button("Keep it").or_(ada.button("Deal with it: Smoke everywhere"))).to_be_visible()
    if ada.button("Keep it").is_visible():
        ada.tap("Keep it")
    ada.sees("against 35, a failure")

    ben.tap("Deal with it: Smoke everywhere")
    ben.tap("Go ahead")
    ben.sees("Smoke everywhere is dealt with")
    expect(ada.button("Deal with it: Smoke everywhere")).to_have_count(0)
