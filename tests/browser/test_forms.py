"""The forms that build an order, an override or a party out of several fields."""

import re

from playwright.sync_api import expect

from tests.browser.test_preparation import PEOPLE


def test_a_gunner_details_guns_and_joins_fire(server, visit):
    referee = server.gamemaster()
    referee.do("start_battle", scenario="ambush", seed=3)
    referee.do("sit", ship="Thornback", station="gunnery")
    gunner = visit(server.gamemaster_link, phone=True)
    gunner.opens("Other orders")

    def give(kind, **answers):
        offer = gunner.page.locator(f"[data-key={kind}-gunnery]")
        offer.locator("summary").click()
        for label, answer in answers.items():
            offer.get_by_label(re.compile(f"^{label}")).select_option(label=answer)
        offer.get_by_role("button", name="Give order").click()

    give("detail", Battery="Flak guns (turret)", Guns="3", Target="Lantern", Aim="Engines (-2D)")
    gunner.sees("Detail 3 of Flak guns (turret) at Lantern's engines")
    gunner.page.wait_for_timeout(400)
    give("coordinate_fire", Battery="Pulse cannon (front)", Ally="Cinder: Pulse cannon (front)")
    gunner.sees("Join Pulse cannon (front) with Cinder's Pulse cannon (front)")


def test_the_gamemaster_overrides_damage_position_and_an_officer(server, visit):
    server.gamemaster().do("start_battle", scenario="ambush", seed=3)
    gamemaster = visit(server.gamemaster_link)
    overrides = gamemaster.page.locator("#overrides")
    for summary in overrides.locator("summary").all():
        summary.click()
    part = overrides.get_by_label("Part")
    part.select_option(label=part.locator("option", has_text="Cinder: left shields (0 of").text_content())
    for label, value in (("Points lost", "4"), ("East", "-7"), ("North", "0"), ("Heading", "45")):
        overrides.get_by_label(label).filter(visible=True).last.fill(value)
    for button, logged in (
        ("Set damage", "damage to Cinder's left shields at 4"),
        ("Place", "puts Lantern at (-7, 0), heading 45°"),
        ("Disable", "disables captain on Lantern"),
        ("Restore Captain on Lantern", "restores captain on Lantern"),
    ):
        gamemaster.tap(button)
        expect(gamemaster.page.locator("#log")).to_contain_text(logged)
    gamemaster.button("End now").click()
    gamemaster.tap("Yes")
    expect(gamemaster.page.locator("#log")).to_contain_text("ends in a draw")


def test_pasted_characters_become_a_party_that_can_work_together(server, visit):
    gamemaster = visit(server.gamemaster_link)
    page = gamemaster.page
    page.get_by_role("link", name="Library").click()
    page.get_by_label("Paste or drop").fill(PEOPLE)
    gamemaster.tap("Read")
    page.get_by_label("as a party named").fill("Night watch")
    gamemaster.tap("Save to the library")
    gamemaster.sees("Night watch")
    page.get_by_role("link", name="Combined action").click()
    page.locator("select[name=party]").select_option("Night watch")
    gamemaster.tap("Bring the party")
    expect(page.locator("[data-key=members]")).to_contain_text(re.compile(r"Brannock Tey.*5D, Command 2D", re.DOTALL))
