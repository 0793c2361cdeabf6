"""The worked examples of both source pages, from phones and from one screen."""

import re

from playwright.sync_api import expect

MOON_SWING = {"Ledala": ("4D+2", "4D"), "Gan": ("2D+2", "2D"), "Tanlee": ("3D", "2D"), "Kobe": ("2D+2", "2D")}
THROWN = {"Gan": 8, "Tanlee": 11, "Kobe": 10, "Ledala": 17}


def open_bridge(visit, server):
    gm = visit(server.gamemaster_link)
    gm.page.get_by_label("Captain's Command").fill("5D")
    gm.tap("Open the bridge")
    gm.sees("Turn 1")
    return gm


def post(person, station):
    return person.page.get_by_role("region", name=station, exact=True)


def order(person, station, name, words=""):
    """One of those that lie in a station's fold."""
    here = post(person, station)
    button = here.get_by_role("button", name=name, exact=True, include_hidden=True)
    if not button.is_visible():
        here.locator("summary").first.click()
    if words:
        here.get_by_label("A few words for the order").fill(words)
    person.tap(button)
    person.at_rest()


def enter(person, total, within=None):
    within = within or person.page
    if not (field := within.get_by_label("or total").first).is_visible():
        within.get_by_text("Enter real dice").first.click()
    field.fill(str(total))
    person.tap(within.get_by_role("button", name="Enter", exact=True).first)


def play_the_bridge_example(gm, captain, deputy, gunner, engineer, tv):
    captain.tap("Captain: Command, first officer")
    for officer in ("gunnery", "wing"):
        deputy.tap(f"First officer: Command, {officer}")
    captain.tap("Captain: Command, engineering")
    captain.tap("Captain: +1D, engineering")
    order(deputy, "First officer", "Detail guns", "at the cruiser's guns")
    order(deputy, "First officer", "+1 to hit")
    order(engineer, "Engineering", "Transfer power", "to the front guns and shields")

    bridge = tv.page.get_by_role("list", name="Chain of command")
    charges = bridge.get_by_role("list", name="Commanded by the first officer")
    expect(charges.locator(".link > p:first-child > b")).to_have_text(["Gunnery", "Wing"])
    for leader, dice in (("captain", 5), ("first_officer", 4)):
        expect(bridge.locator(f".at-{leader} .pip.spent")).to_have_count(dice)
        expect(bridge.locator(f".at-{leader} .pip")).to_have_count(dice)
    expect(bridge.locator(".at-engineering")).to_contain_text("rolls at +1D")
    expect(bridge.locator(".at-sensors")).to_contain_text("Not commanded")
    tv.sees("detail guns: at the cruiser's guns")

    engineer.tap(re.compile("^Transfer power 5D"))
    gm.tap(re.compile("^Moderate 15"))
    tv.sees("5D against 15")
    tv.sees("69.8%")
    enter(engineer, 19)
    tv.sees("19 against 15: a success")
    gunner.tap(re.compile(r"^Fire 4D\+1"))
    gm.tap(re.compile("^Easy 10"))
    gunner.tap("Roll")
    expect(post(gunner, "Gunnery").get_by_role("button", name=re.compile(r"^Fire 4D(?!\+)"))).to_be_visible()

    gm.tap("Next turn")
    expect(bridge.locator(".at-captain .pip.spent")).to_have_count(3)
    gm.tap("Repeat last turn")
    expect(bridge.locator(".at-first_officer .pip.spent")).to_have_count(4)


def test_both_examples_from_one_screen(visit, server):
    gm = open_bridge(visit, server)
    play_the_bridge_example(gm, gm, gm, gm, gm, visit(f"{server.url}/tv"))

    gm.tap(re.compile("^Repair 5D"))
    gm.page.get_by_role("link", name="Combined repair").click()
    for name, (skill, command) in MOON_SWING.items():
        for label, text in (("Name", name), ("Skill dice", skill), ("Command", command)):
            gm.page.get_by_label(label, exact=True).fill(text)
        gm.tap("Add")
        gm.at_rest()
    for name, total in THROWN.items():
        member = gm.page.get_by_role("list", name="Team").get_by_role("listitem").filter(has_text=name)
        expect(member).to_contain_text("5D+2" if name == "Ledala" else "to give a die")
        enter(gm, total, member)
    gm.sees("Success: 17 against 15.")


def test_both_examples_from_phones(visit, server):
    tv, phones = visit(f"{server.url}/tv"), {name: visit(server.players_link, phone=True) for name in MOON_SWING}
    for name, phone in phones.items():
        phone.page.get_by_label("Your name").fill(name)
        phone.tap("Join")
    gm = open_bridge(visit, server)  # the pages that are open already follow by themselves
    for phone, role in zip(phones.values(), ("Captain", "First officer", "Weapons", "Systems"), strict=True):
        phone.tap(re.compile(f"^{role}"))
    captain, *_, engineer = phones.values()
    engineer.tap("Ask to be commanded")
    captain.sees("Asks to be commanded")
    play_the_bridge_example(gm, *phones.values(), tv)
    assert all(phone.fits_screen() for phone in phones.values())

    for name, phone in phones.items():
        phone.page.get_by_role("link", name="Combined action").click()
        for label, text in zip(("Skill dice", "Command"), MOON_SWING[name], strict=True):
            phone.page.get_by_label(label, exact=True).fill(text)
        phone.tap("Join the team")
    for name, total in THROWN.items():
        phones[name].sees("5D+2" if name == "Ledala" else "Enter real dice")
        enter(phones[name], total)
    engineer.sees("Success: 17 against 15.")
