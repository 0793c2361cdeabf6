"""A player's screen, on the smallest phone and on a laptop."""

import re

import pytest
from playwright.sync_api import expect

from d6bridge.table.views.stations.roles import ROLES

SMALL_PHONE, ON_ITS_SIDE = {"width": 320, "height": 568}, {"width": 740, "height": 340}
CUT_OFF = """() => [...document.querySelectorAll(".station *, .console-tabs *")]
    .filter((each) => each.checkVisibility() && !each.closest("svg, .unseen, select, [aria-hidden], summary > span"))
    .filter((each) => each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1)
    .filter((each) => each.clientWidth)
    .map((each) => each.textContent)"""


@pytest.fixture
def referee(server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="ambush", seed=3)
    return gamemaster


@pytest.fixture
def at(server, visit, referee):
    def seated(station):
        person = visit(server.url, phone=True)
        person.page.set_viewport_size(SMALL_PHONE)
        return person.join(f"Our {station}", station)

    return seated


@pytest.mark.parametrize("size", [SMALL_PHONE, ON_ITS_SIDE], ids=["upright", "on its side"])
def test_every_role_has_a_card_and_ready_in_view_and_nothing_cut_off(at, size):
    ada = at("Captain")
    page = ada.page
    page.set_viewport_size(size)
    ada.button("Crew").click()
    ada.tap("Take all free")
    for role in ROLES:
        page.get_by_role("navigation", name="Views").get_by_role("button", name=re.compile(f"^{role.name}")).click()
        ada.sees(f"{role.name} on Lantern")
        expect(page.locator(":is(.plays, .use) > button:visible").first).to_be_in_viewport()
        expect(page.locator(".ready > .primary:visible")).to_be_in_viewport(ratio=1)
        assert (role.name, page.evaluate(CUT_OFF)) == (role.name, [])
        ada.opens("Other orders")
        assert (role.name, page.evaluate(CUT_OFF)) == (role.name, [])
        ada.closes()


def test_a_phone_shows_the_briefing_by_itself_and_then_the_cards(at, referee):
    referee.do("start_battle", scenario="Prize crew", seed=3)
    page = at("Systems").page
    expect(page.locator("#briefing")).to_be_hidden()
    page.reload()
    expect(page.locator("#briefing")).to_be_in_viewport()
    expect(page.locator(".plays")).to_be_hidden()


def test_the_engineer_moves_power(at):
    engineer = at("Systems")
    engineer.opens("Engineering")
    engineer.page.get_by_label("Take a die of power from").select_option("engines")
    engineer.page.get_by_label("and give it to").select_option("front shields")
    for moved in ("+1D", "+2D"):
        engineer.tap("Move the die")
        engineer.sees(f"Front shields: {moved} if the transfer works")


def test_arcs_are_braced_on_the_dial_by_touch_and_by_keyboard(at):
    officer = at("Shields")
    officer.opens("Other orders")
    officer.page.locator(".dial > .left b").tap()
    expect(officer.page.locator(".ladder [aria-current]")).to_contain_text("1 side")
    officer.button(re.compile("^Angle back:")).press("Enter")
    expect(officer.page.locator(".ladder [aria-current]")).to_contain_text("2 sides")
    expect(officer.button(re.compile("^Angle left:"))).to_have_attribute("aria-pressed", "true")


def test_the_result_comes_to_the_front_and_the_log_stays_a_tap_away(at, referee):
    ada = at("Pilot")
    ada.button("Log").click()
    referee.do("end", winner="blue")
    expect(ada.page.locator("#ending")).to_be_in_viewport()
    ada.button("Log").click()
    expect(ada.page.locator("#ending")).to_be_hidden()


def test_an_officer_asks_and_the_captain_grants(at):
    captain, helm = at("Captain"), at("Helm")
    helm.tap(re.compile("^Ask: "))
    captain.sees("Our Helm asks")
    captain.tap(re.compile("^Grant: Scan"))
    helm.sees("Your sensors, with a die")
    captain.tap(re.compile("^Granted: "))
    helm.sees("Your sensors, waiting")


def test_a_double_tap_spends_one_die(at):
    gunner = at("Gunnery")
    gunner.opens("Other orders")
    gunner.button("To hit").dblclick(delay=60)
    gunner.sees("Assist to-hit")
    gunner.page.reload()
    gunner.opens("Other orders")
    expect(gunner.page.locator("[data-key=given] li")).to_have_text([re.compile(r"^Assist to-hit\s+✕$")])


def test_a_laptop_has_the_station_beside_the_plot_the_ships_and_the_log(server, visit, referee):
    page = visit(server.url).join("Ada", "Gunnery").page
    station = page.locator(".station").bounding_box()
    for part in ("#plot svg", "#cards", ".on-log"):
        expect(page.locator(part)).to_be_in_viewport()
        assert page.locator(part).bounding_box()["x"] >= station["x"] + station["width"]


def test_on_a_laptop_the_gunner_picks_a_target_on_the_plot(server, visit, referee):
    page = visit(server.url).join("Ada", "Gunnery").page
    for name in ("Thornback", "Cinder"):
        page.wait_for_timeout(400)
        page.locator(f"#plot [data-unit={name}] > .touch").click(force=True)
        expect(page.locator("#plot .picked")).to_have_attribute("data-unit", name)


def test_a_player_with_two_roles_is_led_through_both_before_ready(at):
    ada = at("Helm")
    ada.button("Crew").click()
    ada.tap(re.compile("^Weapons"))
    ada.button("Done").click()
    ada.tap(re.compile("^Next: Weapons"))
    ada.sees("Weapons on Lantern")
    ada.tap(re.compile("^Ready: "))
    ada.sees("Ready. Tap to think again")
