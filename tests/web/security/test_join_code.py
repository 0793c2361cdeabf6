"""In the room or on the internet: nothing without the code, and secrets that can be changed."""

import re

import pytest
from starlette.routing import Mount, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

from d6bridge.web import presence
from d6bridge.web.security import access
from tests.web.browsers import Browser, keep_door


@pytest.mark.slow
def test_every_route_needs_the_code_even_from_loopback(shared):
    stranger, before = Browser(shared), shared.stored()
    answers = set()
    for route in shared.app.routes:
        path = re.sub(r"{.*?}", "play", route.path) + ("/app.js" if isinstance(route, Mount) else "")
        if isinstance(route, WebSocketRoute):
            with pytest.raises(WebSocketDisconnect), stranger.link(path):
                pass
            continue
        for host in ("table.example.test", "127.0.0.1"):
            for method in ("GET", "HEAD", "POST"):
                headers = {"Host": host, "Origin": f"https://{host}"}
                answer = stranger.request(method, path, json={"name": "Eve"}, headers=headers)
                assert answer.status_code == 403, (method, path)
                answers.add(answer.text)
    assert len(answers) == 3, "A page, an error or nothing, whatever was asked"
    assert not stranger.cookies and shared.stored() == before


ON_THE_WIFI = "192.0.2.7"  # only what the stand-in browser says of itself


def test_in_the_room_the_code_is_short_and_in_the_qr_code(ambush):
    door = ambush.app.state.hub.access
    assert len(door.join_code) == 7 and door.join_urls == [f"http://127.0.0.1/?code={door.join_code}"]
    phone, tv = Browser(ambush, ON_THE_WIFI), Browser(ambush, ON_THE_WIFI)
    assert [phone.get("/").status_code, phone.join("Eve").status_code, tv.get("/tv").status_code] == [403] * 3
    assert [phone.get(door.join_urls[0]).status_code, phone.join("Bo").status_code] == [200, 200]
    assert tv.get("/tv", params={"join": door.join_code.lower().replace("-", "")}).status_code == 200


def test_the_short_code_does_not_open_a_shared_table(shared):
    assert Browser(shared).join("Eve", code=shared.access.join_code[:7]).status_code == 403


@pytest.mark.parametrize("header", ["X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "Via", "CF-Connecting-IP"])
def test_only_an_unforwarded_request_from_this_computer_needs_no_code(ambush, header):
    assert Browser(ambush).get("/api/view", headers={"Host": "localhost"}).status_code == 200
    assert Browser(ambush).get("/api/view", headers={"Host": "localhost", header: "127.0.0.1"}).status_code == 403
    assert Browser(ambush).get("/api/view", headers={"Host": "table.lan"}).status_code == 403


def test_a_friend_gets_to_the_odds_that_the_gamemaster_was_looking_at(ambush):
    friend, asked = Browser(ambush, ON_THE_WIFI), {"code": "7D+1", "difficulty": "20"}
    door = friend.get("/gm/odds", params=asked).text
    assert "needs its join code" in door and 'name="code" value="7D+1"' in door
    typed = {"join": ambush.app.state.hub.access.join_code}
    assert "Totals of 7D+1" in friend.get("/gm/odds", params=asked | typed, follow_redirects=True).text


def test_the_link_lets_a_browser_in_with_secure_cookies(shared):
    guest = Browser(shared)
    answers = [guest.get(shared.access.join_urls[0]), guest.join("Bo")]
    assert [answer.status_code for answer in answers] == [200, 200]
    assert all("Secure" in answer.headers["set-cookie"] for answer in answers)
    assert guest.name == "Bo"


def test_a_bot_joins_with_the_code_however_it_is_typed(shared):
    assert Browser(shared).join("Bo", code="AAAA-AAAA-AAAA").status_code == 403
    assert Browser(shared).join("Bo", code=shared.access.join_code.lower().replace("-", " ")).status_code == 200


def test_links_carry_the_public_address_and_never_the_local_one(shared):
    for page in ("/tv", "/gm", "/odds"):
        html = shared.gm.get(page).text
        assert "table.example.test" in html and "127.0.0.1" not in html, page
    assert 'href="https://table.example.test/odds?' in html and shared.access.join_code not in html


def test_a_new_code_shuts_out_watchers_and_unseats_nobody(shared):
    watcher, old_link = Browser(shared), shared.access.join_urls[0]
    watcher.get(old_link)
    with watcher.link("/live/tv") as link:
        link.receive_json()
        link.portal.call(shared.access.change_code)
        link.portal.call(shared.app.state.hub.wake)
        assert link.receive()["code"] == 4403
    assert watcher.get(old_link).status_code == 403
    assert watcher.get(keep_door(shared, "change_code").json()["players"][0]).status_code == 200
    assert shared.ada.view()["stations"]


def test_the_code_outlasts_a_restart(shared):
    shared.restart()
    assert shared.app.state.hub.access.keys == shared.access.keys


def test_the_screen_in_the_room_stays_on_when_the_table_is_shared(ambush):
    tv = Browser(ambush)
    tv.get("/tv")
    ambush.app.state.hub.access.given_url = "https://table.example.test/"
    assert tv.get("/tv").status_code == 200


def test_guessing_is_slowed_without_keeping_anyone_else_out(shared):
    guesser, link = Browser(shared, "127.0.0.9"), shared.access.join_urls[0]
    statuses = [guesser.get("/", params={"code": number}).status_code for number in range(21)]
    assert statuses == [403] * 20 + [429]
    assert guesser.get(link).status_code == 429
    assert Browser(shared).get(link).status_code == 200
    assert guesser.get("/api/view", headers=shared.ada.headers).status_code == 200


@pytest.mark.slow
def test_joins_are_limited(shared):
    statuses = [Browser(shared).join(f"Bot {n}", code=shared.access.join_code).status_code for n in range(61)]
    assert statuses == [200] * 60 + [429]


def test_open_pages_are_limited(shared, monkeypatch):
    monkeypatch.setattr(presence, "MOST_LINKS", 1)
    guest = Browser(shared)
    guest.get(shared.access.join_urls[0])
    with guest.link() as first:
        first.receive_json()
        with guest.link() as second:
            assert "Too many pages" in second.receive()["reason"]
        assert guest.get("/api/stream").status_code == 429


def test_another_site_cannot_open_the_live_link(ambush):
    with pytest.raises(WebSocketDisconnect), Browser(ambush).link(headers={"Origin": "http://other.example"}):
        pass


@pytest.mark.parametrize("path", ["/gm/live/play", "/live/fairness", "/live/nothing"])
def test_a_player_gets_no_link_to_the_gamemasters_pages(ambush, path):
    with pytest.raises(WebSocketDisconnect), Browser(ambush).link(path, headers=ambush.player("Ada").headers):
        pass


def test_the_gamemasters_cookie_is_not_the_secret_and_runs_out(shared, monkeypatch):
    laptop, secret = Browser(shared), shared.table.lobby.secret
    laptop.get("/gm", params={"key": secret})
    (cookie,) = laptop.cookies.values()
    assert secret not in cookie and laptop.get("/gm").status_code == 200
    assert Browser(shared).get("/gm", params={"key": cookie}).status_code == 403
    monkeypatch.setattr(access, "time", lambda: int(cookie.partition(".")[0]) + 1)
    assert laptop.get("/gm").status_code == 403


def test_a_new_secret_signs_out_every_other_gamemaster_and_no_player(shared):
    laptop, other, phone, old = Browser(shared), Browser(shared), Browser(shared), shared.table.lobby.secret
    for browser in (laptop, other):
        browser.get("/gm", params={"key": old})
    phone.join("Bo", code=shared.access.join_code)
    new = laptop.post("/api/gm/door", json={"command": {"type": "change_secret"}}).json()["token"]
    assert [each.get("/gm").status_code for each in (laptop, other, shared.gm)] == [200, 403, 403]
    assert other.get("/gm", params={"key": new}).status_code == 303
    assert phone.name == "Bo"
