"""Someone with a browser, who finds things by what they are called."""

import re
from time import monotonic

from playwright.sync_api import Locator, expect

from d6bridge.rules.stations import title
from d6bridge.table.views.stations.roles import ROLES

PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1366, "height": 800}
DOUBLE_TAP_SECONDS = 0.4
ROLE_OF = {title(role.main): role.name for role in ROLES}

expect.set_options(timeout=15_000)


class Person:
    def __init__(self, browser, url, phone, motion):
        context = browser.new_context(
            viewport=PHONE if phone else LAPTOP, has_touch=phone, ignore_https_errors=True, reduced_motion=motion
        )
        context.set_default_timeout(15_000)
        self.page = context.new_page()
        self.errors, self.taps, self._tapped = [], 0, 0
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(url)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str)).first

    def tap(self, name):
        """Taps a button, no sooner than would count as a double tap, and waits for the table's answer."""
        self.page.wait_for_timeout(1000 * max(0, self._tapped + DOUBLE_TAP_SECONDS - monotonic()))
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            (name if isinstance(name, Locator) else self.button(name)).click()
        self.taps, self._tapped = self.taps + 1, monotonic()

    def reveal(self, name):
        """Opens the folds that a button lies in."""
        button = self.page.get_by_role("button", name=name, exact=True, include_hidden=True).first
        for summary in button.locator("xpath=ancestor::details/summary").all():
            if not summary.evaluate("summary => summary.parentElement.open"):
                summary.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def join(self, name, station):
        """At a role, or at one station."""
        self.page.get_by_label("Your name").fill(name)
        self.tap("Join")
        if station not in ROLE_OF.values():
            self.page.get_by_text("Or one station at a time").first.click()
        self.tap(re.compile(f"^{station}"))
        self.button("Done").click()
        self.is_at(station)
        if self.button("To my station").is_visible():
            self.button("To my station").click()
        return self

    def opens(self, drawer):
        self.page.locator(".drawer > summary:visible", has_text=drawer).click()

    def closes(self):
        self.page.locator(".drawer[open] > summary").click()

    def is_ready(self):
        """Answers the question that comes of playing faster than a person would."""
        self.tap(re.compile("^Ready"))
        yes = self.button("Yes")
        expect(yes.or_(self.page.locator("body:not(:has([data-pending]))")).first).to_be_visible()
        if yes.is_visible():
            self.tap(yes)

    def is_at(self, station):
        role = ROLE_OF.get(station, station)
        expect(self.page.get_by_role("navigation", name="Views").get_by_role("button", name=role)).to_be_visible()

    def forgive_lost_connection(self):
        """The browser itself reports each request that found no server. Nothing else is excused."""
        self.forgive("net::ERR_|WebSocket connection to")

    def forgive(self, pattern):
        self.errors = [error for error in self.errors if not re.search(pattern, error)]

    def at_rest(self):
        """Waits until the result of every tap is on screen."""
        expect(self.page.locator("[data-pending]")).to_have_count(0)

    def fits_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
