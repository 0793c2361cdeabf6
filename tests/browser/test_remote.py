"""Playing from afar: a real browser, through a slow line and a real Caddy with TLS."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.network import NAME, Line, caddy, free_port
from tests.forked_server import ForkedServer


@pytest.fixture
def line():
    with closing(Line(free_port())) as line:
        yield line


@pytest.fixture
def server(tmp_path, line):
    public = f"https://{NAME}:{line.port}"
    with ForkedServer(tmp_path, "--public-url", public) as server, caddy(tmp_path / "caddy", line.target, server.port):
        server.gamemaster().do("start_battle", scenario="ambush", seed=3)
        server.public = public
        yield server


def test_a_player_comes_in_by_the_code_moves_device_and_is_let_back_in(server, visit):
    gamemaster, phone = visit(server.gamemaster_link), visit(server.public, phone=True)
    assert "Lantern" not in phone.page.content()
    phone.page.get_by_label("Join code").fill(server.code.lower())
    phone.button("Come in").click()
    # Playwright can type into a page that is not yet drawn, which drops the text if its styles arrive just then.
    phone.page.wait_for_url(re.compile("join="), wait_until="load")
    phone.forgive("403")
    phone.join("Ada", "Pilot")
    assert {cookie["secure"] for cookie in phone.page.context.cookies()} == {True}
    expect(gamemaster.page.locator("#people .here")).to_contain_text("Ada")

    gamemaster.page.get_by_text("Remote play and security").click()
    gamemaster.tap("Change the join code")
    expect(gamemaster.page.locator("#join-link")).not_to_contain_text(server.code)

    phone.button("Crew").click()
    phone.tap("Move to another device")
    laptop = visit(phone.page.locator("#move-link").inner_text())
    laptop.is_at("Pilot")

    borrowed = visit(gamemaster.page.locator("#join-link").inner_text(), phone=True)
    borrowed.page.get_by_label("Your name").fill("Ada")
    borrowed.tap("Join")
    borrowed.sees("ask the gamemaster to let in")
    gamemaster.tap("Let in Ada")
    borrowed.is_at("Pilot")


def test_no_tap_is_lost_or_done_twice_and_each_shows_at_once(server, visit, line):
    """Each tap adds a ship, so the count shows any that was lost or repeated."""
    gamemaster = visit(f"{server.public}/gm?key={server.secret}")
    page, referee = gamemaster.page, server.gamemaster()
    name = referee.prepare("new_scenario").json()["names"][0]
    page.goto(f"{server.public}/gm/build?name={name}")
    add = gamemaster.button("Add ship")
    faults = [lambda: None, line.cut, line.lose, line.cut]
    for wait_ms in (0, 60, 130):  # the request is not yet sent, on its way, or done and being answered
        for fault in faults:
            add.click()
            assert add.get_attribute("data-pending")
            page.wait_for_timeout(wait_ms)
            fault()
        line.cut()
        gamemaster.at_rest()
    exported = referee.http.get("/gm/export", params={"kind": "scenario", "name": name}).text
    assert len(re.findall(r"\bside = ", exported)) == 12
    gamemaster.forgive_lost_connection()


def test_a_line_that_goes_silent_is_noticed_and_mended(server, visit, line):
    pilot = visit(server.players_link, phone=True).join("Ada", "Pilot")
    line.lose(requests=True)
    server.gamemaster().do("modify", ship="Lantern", code="+1D", reason="tailwind")
    expect(pilot.page.locator("#trouble")).to_contain_text("Reconnecting", timeout=30_000)
    expect(pilot.page.locator("body")).to_contain_text("tailwind")
    expect(pilot.page.locator("#trouble")).to_be_empty()
    pilot.forgive_lost_connection()


def test_reconnecting_backs_off(server, visit):
    page = visit(server.players_link).page
    tries_in_a_month = page.evaluate("""async () => {
        const { waitAfter } = await import("/static/live.js");
        let tries = 0;
        for (let failing = 0; failing < 31 * 24 * 3600e3; failing += waitAfter(failing)) tries++;
        return tries;
    }""")
    assert tries_in_a_month < 10_000


def test_a_page_says_when_websockets_are_dropped_or_the_browser_is_too_old(server, visit):
    someone = visit("about:blank")
    someone.page.route_web_socket(lambda _: True, lambda socket: socket.close())
    someone.page.goto(server.players_link)
    someone.sees("drops WebSockets")
    tv = visit("about:blank")
    tv.page.add_init_script("delete Array.prototype.findLast")
    tv.page.goto(server.players_link.replace("/?", "/tv?"))
    tv.sees("This browser is too old")
    tv.errors.clear()
