"""A whole battle, as a group would play it."""

import re

from playwright.sync_api import expect

EARLY = re.compile("^Early")


def settled(gamemaster):
    """The status once the table is waiting for somebody. Nobody spends points after a roll."""
    status = gamemaster.until(lambda view: view["status"]["text"] != "The turn is being played.")["status"]
    if status["roll"] and status["roll"]["offer"]:
        gamemaster.do("throw")
        return settled(gamemaster)
    return status


def test_three_phones_play_ambush_to_its_end(server, visit):
    referee = server.gamemaster()
    referee.do("start_battle", scenario="ambush", seed=3)
    gamemaster = visit(server.gamemaster_link)
    assert "key=" not in gamemaster.page.url
    expect(gamemaster.page.locator("svg.qr")).to_be_visible()
    players = captain, gunner, pilot = [
        visit(server.url, phone=True).join(name, station)
        for name, station in (("Ana", "Captain"), ("Bo", "Gunnery"), ("Cy", "Pilot"))
    ]
    gamemaster.tap("Begin the battle")

    def open_turn():
        if settled(referee)["phase"] == "slots":
            captain.tap(EARLY)
        for player in players:
            player.sees("orders are due")
            player.page.keyboard.press("Escape")  # past the playback

    def everyone_ready():
        turn = referee.view()["status"]["turn"]
        for player in players:
            player.is_ready()
        referee.until(lambda view: "orders are due. Waiting for the crew" not in view["status"]["text"])
        return turn

    # Turn 1: the pilot steers by hand, and two characters man guns together.
    open_turn()
    pilot.opens("Other orders")
    pilot.page.locator("svg[data-steer]").tap(position={"x": 230, "y": 130})
    expect(pilot.page.locator("[data-key=course]")).to_contain_text(re.compile("[1-9]"))
    pilot.closes()
    gunner.opens("Other orders")
    gunner.tap("Target Cinder")
    gunner.page.get_by_text("Your characters man a gun each").click()
    for name in ("Pell Marrow", "Dax Ferreira"):
        gunner.page.get_by_role("checkbox", name=name).check()
    gunner.page.locator("select[name='team.leader']").select_option("Pell Marrow")
    gunner.page.locator("select[name='team.battery']").select_option("Pulse cannon (turret)")
    gunner.tap("Form team")
    gunner.sees("Best for a Difficult roll: ")
    gunner.closes()
    gunner.sees("Pell Marrow leads Dax Ferreira, on the Pulse cannon (turret)")
    gunner.opens("The odds")
    gunner.sees(re.compile(r"plus a die for each 10 from Dax Ferreira 4D\+2\. Alone, the leader would have \d"))
    gunner.closes()
    everyone_ready()
    pilot.sees("Dax Ferreira helps")
    pilot.page.get_by_text("Enter real dice").click()
    pilot.page.get_by_label("or total").fill("21")
    pilot.tap("Enter")
    gunner.sees("helpers +2D")
    gunner.tap("Roll")
    settled(referee)
    expect(gunner.page.locator("#status h1")).to_contain_text("Turn 2")

    # The gamemaster takes the leader's roll back, and puts it back.
    settled(referee)
    gamemaster.tap("↶ Undo")
    gunner.sees("Paused")
    gamemaster.tap("Redo ↷")
    expect(gunner.page.locator("#status h1")).to_contain_text("Turn 2")

    # Turn 2: a reload and a killed server, in the middle of drafting.
    open_turn()
    gunner.opens("Other orders")
    gunner.tap("Target Thornback")
    gunner.page.reload()
    gunner.opens("Other orders")
    expect(gunner.button("Target Thornback")).to_have_attribute("aria-pressed", "true")
    assert not any(person.errors for person in (gamemaster, *players))
    server.kill()
    captain.sees("Reconnecting")
    server.start()
    for person in (gamemaster, *players):
        expect(person.page.locator("#trouble")).to_be_empty()
        person.forgive_lost_connection()
    expect(gunner.button("Target Thornback")).to_have_attribute("aria-pressed", "true")
    gunner.closes()

    while settled(referee)["phase"] != "over":
        taps = [player.taps for player in players]
        open_turn()
        for player in players:
            player.tap(
                player.page.locator(":is(.plays, .use) > button").first
            )  # its name may change as the others choose
        assert everyone_ready() < 60
        assert [player.taps - before for player, before in zip(players, taps, strict=True)] == [2, 2, 2]

    for person in (gamemaster, *players):
        person.sees("The battle is over")
        assert person.fits_screen()
    with gamemaster.page.expect_download() as download:
        gamemaster.page.get_by_role("link", name="Export log").first.click()
    assert "Dax Ferreira helps: 21" in download.value.path().read_text("utf-8")
