"""An evening with no mouse and no touch."""

import re

import pytest
from playwright.sync_api import expect

MOST_TABS = 60
ANSWER = "(Roll|Keep it)$"
FOCUSED = """() => {
    const element = document.activeElement, { outlineStyle } = getComputedStyle(element);
    const name = element.ariaLabel ?? (element.labels?.[0] ?? element).innerText ?? "";
    return [element.matches("a, button, summary, input, select") ? name.trim() : "", outlineStyle !== "none"];
}"""


def go_to(person, name):
    """Tabs on, round the page if need be, to the control whose name starts so. Each stop must show its focus."""
    passed = []
    while len(passed) < MOST_TABS:
        label, is_marked = person.page.evaluate(FOCUSED)
        assert is_marked or not label, f"{label} does not show that it has the focus"
        if re.match(name, label, re.IGNORECASE):
            return
        passed.append(label[:20])
        person.page.keyboard.press("Tab")
    pytest.fail(f"{name} is not among {passed}")


def press(person, name):
    expect(person.button(re.compile(f"^{name}"))).to_be_visible()
    go_to(person, name)
    person.page.wait_for_timeout(400)  # or it would be a double tap
    person.page.keyboard.press("Enter")
    person.at_rest()


def is_asked_before(person, turn):
    begun = person.page.locator("#status", has_text=f"Turn {turn}")
    expect(begun.or_(person.button(re.compile(f"^{ANSWER}"))).first).to_be_visible()
    return not begun.count()


def test_an_evening_by_keyboard(server, visit):
    gamemaster, player = visit(server.gamemaster_link), visit(server.url)
    press(gamemaster, "Start")
    go_to(player, "Your name")
    player.page.keyboard.type("Ada\n")
    press(player, "Take all free")
    press(player, "Done")
    press(gamemaster, "Begin the battle")
    for turn in (1, 2):
        player.sees(re.compile("to pick|orders are due"))
        if player.page.get_by_text("to pick").count():
            press(player, "Early")
        press(player, "Weapons")
        go_to(player, "Other orders")
        player.page.keyboard.press("Enter")
        press(player, "Target")
        player.page.keyboard.press("Escape")
        press(player, "Suggest all")
        press(player, "Ready")
        while is_asked_before(player, turn + 1):
            press(player, ANSWER)
        player.page.keyboard.press("Escape")  # past the playback
    press(gamemaster, "↶ Undo")
    player.sees("Paused")
    press(gamemaster, "Redo")
    for fold in ("Hide and override", "Call the result"):
        go_to(gamemaster, fold)
        gamemaster.page.keyboard.press("Enter")
    press(gamemaster, "End now")
    press(gamemaster, "Yes")
    player.sees("draw")
