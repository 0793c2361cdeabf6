import time

import pytest

from d6bridge.errors import Unreadable
from d6bridge.web.discord.channel import Discord
from d6bridge.web.discord.posts import Message
from d6bridge.web.discord.webhook import send
from tests.forked_server import ForkedServer
from tests.table.rig import GAMEMASTER_PAGES, PUBLIC_PAGES, convoy
from tests.web.browsers import awaited
from tests.web.discord.stand_in import TOKEN, StandInDiscord

pytestmark = pytest.mark.slow


@pytest.fixture
def channel():
    channel = StandInDiscord()
    yield channel
    channel.close()
    assert channel.faults == []


def post_all(rig, channel=None):
    """As a table that has just started does. Returns the pauses that it would have made."""
    discord = Discord(rig.table, lambda: None, channel.url if channel else "")

    async def post():
        pauses = []
        while (pause := await discord.post_next()) is not None:
            pauses.append(pause)
        return pauses

    return awaited(post())


def test_each_turn_and_the_result_are_posted_once_with_a_picture_even_across_a_restart(ambush, channel):
    post_all(ambush, channel)
    ambush.play_turn()
    post_all(ambush, channel)
    ambush.restart()
    post_all(ambush, channel)
    ambush.play_turn()
    ambush.gm.do("end", winner="blue", sure=True)
    post_all(ambush, channel)
    assert channel.titles == ["Ambush: turn 1", "Ambush: turn 2", "Ambush: turn 3"]
    assert all(picture.startswith(b"\x89PNG") for picture in channel.pictures)
    first, *_, last = (post["embeds"][0]["description"] for post in channel.posts)
    assert "Lantern fired" in first
    assert last.startswith("Victory on turn 3")


def test_an_undo_is_marked_and_the_turn_is_posted_again(ambush, channel):
    post_all(ambush, channel)
    ambush.play_turn()
    post_all(ambush, channel)
    ambush.gm.do("undo")
    ambush.gm.do("set_damage", unit="Cinder", part="hull", lost=1)
    ambush.play_turn()
    post_all(ambush, channel)
    assert channel.titles == ["Ambush: turn 1", "Ambush: turn 1 undone", "Ambush: turn 1"]


def test_a_hidden_ship_is_not_posted(rig, channel):
    rig.start(rig.gm.save("scenario", convoy()))
    post_all(rig, channel)
    rig.play_turn()
    post_all(rig, channel)
    assert len(channel.posts) == 1
    assert "Nightjar" not in str(channel.posts)


def test_it_waits_as_long_as_it_is_told_and_loses_nothing(ambush, channel):
    post_all(ambush, channel)
    ambush.play_turn()
    channel.answers += [(429, {"retry_after": 1.25}), (429, "slow down", 40), (502, {})]
    assert post_all(ambush, channel) == [1.25, 40, 15, 0]
    assert channel.titles == ["Ambush: turn 1"]


def test_it_stops_for_good_when_the_webhook_is_gone(ambush, channel):
    channel.answers.append((404, {"message": "Unknown Webhook"}))
    for _ in range(3):
        post_all(ambush, channel)
        ambush.play_turn()
    assert channel.requests == 1
    assert "no longer knows" in Discord(ambush.table, None, channel.url).regions(ambush.gm.actor)["discord"]


def test_long_and_unruly_names_stay_text_within_the_limits(channel):
    awaited(send(channel.url, Message("🚀*" * 200, ["@everyone <@1> [a](b) " + "🚀" * 90] * 300)))
    [embed] = channel.posts[0]["embeds"]
    assert embed["description"].startswith(r"@everyone \<@1\> \[a\](b)")
    assert embed["description"].endswith("more in the log.")


def test_the_gamemaster_alone_sets_the_address_and_no_page_or_export_has_it(ambush, channel):
    ada = ambush.player("Ada", "pilot")
    assert ada.post("/api/gm/discord", address=channel.url).status_code == 403
    ambush.gm.post("/api/gm/discord", address=channel.url).raise_for_status()
    ambush.restart()
    post_all(ambush)
    ambush.play_turn()
    post_all(ambush)
    assert channel.titles == ["Ambush: turn 1"]
    export = ambush.gm.get("/gm/battle.json").raise_for_status()
    pages = [*map(ada.get, PUBLIC_PAGES), *map(ambush.gm.get, GAMEMASTER_PAGES), export]
    assert not any(TOKEN in page.text for page in pages)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ((400, {"code": 220001, "message": "Webhooks posted to forum channels must have a thread"}), "?thread_id="),
        ((403, {"code": 50013, "message": "Missing Permissions"}), "Missing Permissions"),
        ((200, "Welcome to my home page"), "not a Discord webhook"),
    ],
)
def test_the_gamemaster_is_told_why_nothing_is_posted(channel, answer, told):
    channel.answers.append(answer)
    assert told in awaited(send(channel.url, Message("Turn 1", []))).trouble


@pytest.mark.parametrize(
    "address", ["discord.com/api/webhooks/1/x", "http://127.0.0.1/channels/1/2", "ftp://127.0.0.1/x", "http://[", " "]
)
def test_what_is_no_address_is_refused_in_plain_words(rig, address):
    with pytest.raises(Unreadable, match="Copy Webhook URL"):
        Discord(rig.table, None).set_address(address)


def test_a_real_table_plays_on_while_discord_hangs(tmp_path, channel, monkeypatch):
    monkeypatch.setenv("D6BRIDGE_DISCORD", channel.url)
    channel.open.clear()
    with ForkedServer(tmp_path) as server:
        gm = server.gamemaster()
        gm.do("start_battle", scenario="Duel", seed=1)
        for turn in (2, 3):
            gm.do("proceed")
            gm.until(lambda view, turn=turn: view["status"]["turn"] == turn)
        assert channel.posts == []
        channel.open.set()
        deadline = time.monotonic() + 30
        while len(channel.posts) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
    assert channel.titles == ["Duel: turn 1", "Duel: turn 2"]
