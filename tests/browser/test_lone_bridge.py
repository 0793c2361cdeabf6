"""The worked examples of both source pages, from phones and from one screen."""

import re

from playwright.sync_api import expect

MOON_SWING = {"Ledala": ("4D+2", "4D"), "Gan": ("2D+2", "2D"), "Tanlee": ("3D", "2D"), "Kobe": ("2D+2", "2D")}
THROWN = {"Gan": 8, "Tanlee": 11, "Kobe": 10, "Ledala": 17}


def type_in(person, field, text):
    field.fill(text)
    field.press("Enter")
    person.at_rest()


def open_bridge(visit, server):
    gm = visit(server.gamemaster_link)
    type_in(gm, gm.page.get_by_label("Captain's Command"), "5D")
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


def enter(person, total):
    if not (field := person.page.get_by_label("or total").first).is_visible():
        person.page.get_by_text("Enter real dice").first.click()
    field.fill(str(total))
    person.tap("Enter")
    person.at_rest()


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
    type_in(gm, post(gm, "Engineering").get_by_label("Their Command"), MOON_SWING["Ledala"][1])
    gm.tap("Captain: +1D, engineering")  # Ledala has no boost
    gm.page.get_by_text("More about this roll").click()
    type_in(gm, gm.page.get_by_label("Skill, if not the crew's"), MOON_SWING["Ledala"][0])
    gm.tap("Combined repair")
    type_in(gm, gm.page.get_by_label("Helpers' skills"), "2D+2, 3D, 2D+2")
    gm.tap(re.compile("^Moderate 15"))
    gm.tap("Roll")
    for name, total in THROWN.items():
        gm.sees("5D+2" if name == "Ledala" else "gives engineering a die")
        enter(gm, total)
        gm.at_rest()
    gm.sees("17 against 15: a success")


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
