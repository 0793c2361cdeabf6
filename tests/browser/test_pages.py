"""Live updates, double taps, the combined-action page, and every page at both sizes."""

import re

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def referee(server):
    gamemaster = server.gamemaster()
    gamemaster.do("start_battle", scenario="ambush", seed=3)
    return gamemaster


def test_a_live_update_keeps_what_is_typed_open_and_in_focus(server, visit, referee):
    gamemaster = visit(server.gamemaster_link)
    for summary in ("Hide and override", "Hide, reveal or withdraw", "Weather, rewards and crises"):
        gamemaster.page.get_by_text(summary).click()
    reason = gamemaster.page.locator("[data-key=new-effect]").get_by_label("Name")
    gamemaster.page.locator("select[name=effect]").select_option("Thornback")
    reason.fill("solar fl")
    referee.do("hide", ship="Cinder")
    expect(gamemaster.button("Reveal Cinder")).to_be_visible()
    expect(reason).to_be_focused()
    expect(reason).to_have_value("solar fl")
    gamemaster.page.get_by_label("Dice", exact=True).fill("-1D")
    gamemaster.tap("Add the effect")
    gamemaster.sees("solar fl gives Thornback -1D")


def test_a_phone_that_lost_the_network_catches_up_in_its_seat(server, visit, referee):
    pilot = visit(server.url, phone=True).join(MARKUP, "Pilot")
    pilot.page.context.set_offline(True)
    referee.do("disable", ship="Lantern", station="pilot")
    pilot.page.context.set_offline(False)
    pilot.sees("Out of action")
    pilot.forgive_lost_connection()
    visit(server.gamemaster_link).sees(MARKUP)


def test_a_combined_action_with_a_helper_on_a_phone(server, visit):
    gamemaster = visit(server.gamemaster_link)
    gamemaster.page.get_by_role("link", name="Combined action").click()
    for label, value in (("Name", "Odile"), ("Skill dice", "4D+2"), ("Command", "4D")):
        gamemaster.page.get_by_label(label, exact=True).fill(value)
    gamemaster.tap("Add")
    helper = visit(f"{server.url}/team", phone=True)
    helper.page.get_by_label("Your name").fill("Bo")
    helper.tap("Join")
    helper.page.get_by_label("Skill dice").fill("3D")
    helper.tap("Join the team")
    gamemaster.sees("61.5%")
    helper.page.get_by_text("Enter real dice").click()
    helper.page.get_by_label("Faces").fill("5 5 6 4")
    helper.tap("Enter")
    gamemaster.sees("giving +2D")
    gamemaster.page.get_by_text("Enter real dice").click()
    gamemaster.page.get_by_label("or total").fill("17")
    gamemaster.tap("Enter")
    helper.sees("Success: 17 against 15")


def test_the_calculator_answers_as_one_types_and_its_link_can_be_shared(server, visit):
    asker = visit(f"{server.url}/odds", phone=True)
    asker.page.get_by_label("Die code").fill("5D+2")
    asker.sees("79.4%")
    visit(asker.page.get_by_role("link", name="odds?").get_attribute("href")).sees("79.4%")


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "laptop"])
def test_every_page_fits_the_screen_and_labels_its_controls(server, visit, referee, phone):
    referee.do("sit", ship="Lantern")
    referee.do("load_party", party="Lantern crew", skill="repair")
    referee.do("proceed")
    gamemaster = visit(server.gamemaster_link, phone)
    unlabelled = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
        .filter((field) => !field.labels.length && !field.ariaLabel).map((field) => field.outerHTML)"""
    for path in (
        "/", "/tv", "/gm", "/gm/battles", "/gm/library", "/gm/team", "/gm/odds", "/gm/rules", "/gm/log",
        "/gm/build?name=fleet", "/gm/sheet?name=Monolith battleship", "/gm/edit?kind=ship&name=Shrike raider",
        "/gm/edit?kind=party&name=Lantern crew",
    ):  # fmt: skip
        assert gamemaster.page.goto(server.url + path).ok
        expect(gamemaster.page.locator("#stations > :empty, #cards > :empty")).to_have_count(0)
        assert (path, gamemaster.fits_screen(), gamemaster.page.evaluate(unlabelled)) == (path, True, [])


def test_paper_takes_a_page_or_two(server, visit):
    page = visit(server.gamemaster_link).page
    for path, pages in (("rules", 2), ("sheet?name=Monolith battleship", 1), ("sheet?name=Jackdaw freighter", 1)):
        page.goto(f"{server.url}/gm/{path}")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == pages, (path, paper)


def test_a_ship_that_is_hidden_leaves_the_screen_but_not_the_turn_that_was_seen(server, visit, referee):
    gunner = visit(server.url, phone=True).join("Bo", "Gunnery")
    referee.do("proceed")
    gunner.sees("orders are due")
    gunner.is_ready()
    recap = gunner.page.locator("#recap")
    expect(recap).to_contain_text("Thornback")
    referee.do("hide", ship="Thornback")
    for part in ("#plot", "#cards", ".picture", ".choices", ".hulls"):
        expect(gunner.page.locator(part)).not_to_contain_text("Thornback")
    expect(recap).to_contain_text("Thornback")


def test_no_control_is_offered_before_its_script_arrives(server, visit):
    page, held = visit(server.url, phone=True).page, []
    page.route("**/morph.js", lambda route: held.append(route))
    with page.expect_request("**/morph.js"):
        page.reload(wait_until="commit")
    name = page.locator("input[name=name]")
    expect(name).to_be_attached()
    expect(name).to_be_hidden()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(name).to_be_visible()
