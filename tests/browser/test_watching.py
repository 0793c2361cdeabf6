"""The plot, the TV and playback, in a real browser."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON()).filter(box => box.width)"
IS_MOVING = "document.getAnimations().some(a => a.playState === 'running' && a.effect.target.closest('.stage'))"


@pytest.fixture
def motion():
    return "no-preference"


def start(server, scenario):
    gm = server.gamemaster()
    gm.do("start_battle", scenario=scenario, seed=1)
    return gm


def play_turn(gm):
    turn = gm.view()["status"]["turn"]
    gm.do("proceed")
    gm.until(lambda view: view["status"]["turn"] > turn)


def test_the_tv_waits_for_a_battle_and_then_fits_a_fleet_with_no_label_on_another(server, visit):
    tv = visit(f"{server.url}/tv")
    tv.page.set_viewport_size({"width": 1280, "height": 720})
    tv.sees("No battle has started yet.")
    gm = start(server, "Fleet")
    tv.sees("Steadfast")
    for _ in range(2):
        play_turn(gm)
        tv.button("Skip").click()
    labels = tv.page.locator("#plot .labels text:first-of-type").evaluate_all(BOXES)
    assert len(labels) > 12
    for a, b in combinations(labels, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    rows = tv.page.locator(".roster li").evaluate_all(BOXES)
    [room] = tv.page.locator("#roster").evaluate_all(BOXES)
    assert len(rows) >= 12
    assert not tv.page.locator("#roster b").evaluate_all("all => all.some(b => b.scrollWidth > b.clientWidth)")
    assert max(row["bottom"] for row in rows) <= room["bottom"]
    assert tv.page.evaluate("document.documentElement.scrollHeight") <= 720


def test_a_turn_plays_through_updates_and_can_be_skipped_replayed_and_muted(server, visit):
    gm = start(server, "Duel")
    tv = visit(f"{server.url}/tv")
    stage = tv.page.locator(".stage")
    tv.sees("Halcyon")
    play_turn(gm)
    tv.page.wait_for_function(f"() => {IS_MOVING}")
    gm.do("set_damage", unit="Halcyon", part="hull", lost=21)
    expect(tv.page.locator("#roster")).to_contain_text("1/22")
    expect(stage).to_be_visible()
    for is_on in ("true", "false"):
        tv.button("Sound").click()
        expect(tv.button("Sound")).to_have_attribute("aria-pressed", is_on)
    tv.page.keyboard.press("Escape")
    expect(stage).to_have_count(0)
    tv.button("Replay turn 1").click()
    expect(stage).to_be_visible()
    expect(stage).to_have_count(0, timeout=30_000)


def test_the_outcome_is_veiled_while_a_new_turn_plays_but_not_during_a_replay(server, visit):
    gm = start(server, "Duel")
    gamemaster = visit(server.gamemaster_link)
    gamemaster.sees("Halcyon")
    outcome = [gamemaster.page.locator(region) for region in ("#cards", "#log", "#recap")]
    play_turn(gm)
    for region in outcome:
        expect(region).not_to_have_css("filter", "none")
    gamemaster.button("Skip").click()
    gamemaster.button("Replay turn 1").click()
    expect(gamemaster.page.locator(".stage")).to_be_visible()
    assert [region.evaluate("region => getComputedStyle(region).filter") for region in outcome] == ["none"] * 3


def test_a_phone_is_silent_and_reduced_motion_gets_stills(server, visit):
    gm = start(server, "Duel")
    play_turn(gm)
    phone = visit(server.url, phone=True)
    phone.page.emulate_media(reduced_motion="reduce")
    phone.button("Log").click()
    expect(phone.page.locator(".stage")).to_have_count(0)
    phone.button("Replay turn 1").click()
    expect(phone.page.locator(".captions li").first).to_be_visible()
    assert not phone.page.evaluate(IS_MOVING)
    expect(phone.button("Sound")).to_have_attribute("aria-pressed", "false")


def test_playback_leaves_a_laptops_console_in_reach_and_can_itself_be_skipped(server, visit):
    gm = start(server, "Duel")
    play_turn(gm)
    ada = visit(server.url).join("Ada", "Pilot")
    ada.button("Replay turn 1").click()
    expect(ada.page.locator("[data-stage] > .stage")).to_be_visible()
    ada.page.locator(".ready > .primary").click(trial=True)
    ada.button("Skip").click()
    expect(ada.page.locator(".stage")).to_have_count(0)


def test_a_ship_is_dragged_by_touch(server, visit):
    gm = start(server, "Duel")
    page = visit(server.gamemaster_link, phone=True).page
    page.get_by_role("button", name="Plot").click()
    ship = page.locator('#plot [data-unit="Halcyon"]')
    expect(ship).to_be_visible()
    box, was = ship.bounding_box(), gm.view()["units"][0]
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    finger = page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 0), *(("touchMove", down) for down in range(10, 70, 10))]:
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - down}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    now = gm.until(lambda view: view["units"][0]["y"] > was["y"] + 5)["units"][0]
    assert now["x"] == was["x"]


def test_pointing_at_the_plot_shows_on_the_tv(server, visit):
    start(server, "Duel")
    tv, gamemaster = visit(f"{server.url}/tv"), visit(server.gamemaster_link)
    tv.sees("Halcyon")
    gamemaster.page.locator("#plot svg").click(position={"x": 40, "y": 40})
    expect(tv.page.locator(".pointer")).to_have_text("Gamemaster")
    expect(tv.page.locator(".pointer")).to_have_count(0)


def test_the_tv_leaves_no_empty_box_where_the_briefing_was(server, visit):
    gamemaster, tv = server.gamemaster(), visit(f"{server.url}/tv")
    gamemaster.do("start_battle", scenario="First watch", seed=1)
    expect(tv.page.locator("#mission")).to_be_visible()
    gamemaster.do("proceed")
    expect(tv.page.locator("#mission")).to_be_hidden()


def test_the_join_code_gives_way_and_an_enemys_console_fits_the_gamemasters_screen(server, visit):
    gm = start(server, "Duel")
    server.player("Ada").do("sit", ship="Halcyon", station="pilot")
    tv, gamemaster = visit(f"{server.url}/tv"), visit(server.gamemaster_link)
    gamemaster.page.set_viewport_size({"width": 1280, "height": 800})
    codes = [person.page.locator(".qr") for person in (tv, gamemaster)]
    for code in codes:
        expect(code).to_be_visible()
    gm.do("sit", ship="Vesper")
    gm.do("proceed")
    for code in codes:
        expect(code).to_be_hidden()
    for part in (".own-console .who", ".own-console .ready", "#plot svg"):
        expect(gamemaster.page.locator(part).first).to_be_in_viewport(ratio=0.99)
    for tab in gamemaster.page.locator(".own-console [data-station]").all():
        tab.click()
        assert gamemaster.page.locator(".own-console").evaluate(
            "console => console.scrollHeight <= console.clientHeight"
        )


def test_the_tv_asks_to_stay_awake_whenever_it_is_shown(server, visit):
    page = visit("about:blank").page
    page.add_init_script("window.asked = []; navigator.wakeLock.request = async (kind) => asked.push(kind)")
    page.goto(f"{server.url}/tv")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("asked") == ["screen", "screen"]
