import os
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.people import Person
from tests.forked_server import ForkedServer

_LOOPBACK_NAMES = ["--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1"]


def pytest_itemcollected(item):
    """Called for the tests in this folder only."""
    item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def chromium():
    """The one on PATH, else Playwright's own. Without either, CI fails and anyone else is told what to install.

    The headless shell comes first, since the whole browser draws a window's toolbars for each person.
    """
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=_LOOPBACK_NAMES)
        except Error:
            if path or os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Install it, or run: playwright install chromium")
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    with ForkedServer(tmp_path) as running:
        yield running


@pytest.fixture
def motion():
    """Drawing every frame is left to the tests that watch."""
    return "reduce"


@pytest.fixture
def visit(chromium, server, motion):
    """Opens a page for someone new. The test fails if any of them meets a console error."""
    people = []

    def someone(url, phone=False):
        people.append(Person(chromium, url, phone, motion))
        return people[-1]

    yield someone
    for person in people:
        person.page.context.close()
    assert [error for person in people for error in person.errors] == []
