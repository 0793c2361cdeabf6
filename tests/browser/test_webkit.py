"""Joining and playing in WebKit, which is every browser on an iPhone."""

import os
import subprocess
import time

import httpx
import pytest

from tests.browser.network import free_port, is_listening, require, running


class WebKit:
    """The few WebDriver requests that the test needs."""

    def __init__(self, port):
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
        self.session = "/session"
        self.session += "/" + self.ask("", capabilities={})["sessionId"]

    def ask(self, path, /, **body):
        return self.http.post(self.session + path, json=body).raise_for_status().json()["value"]

    def use(self, xpath, action="click", **body):
        """Tries until the element is there, since the page changes by itself."""
        for _ in range(50):
            time.sleep(0.4)  # more than a double tap
            try:
                (element,) = self.ask("/element", using="xpath", value=xpath).values()
                return self.ask(f"/element/{element}/{action}", **body) if action else None
            except httpx.HTTPStatusError as error:
                problem = error.response.text
        pytest.fail(f"{xpath}: {problem}")

    def tap(self, label):
        self.use(f"//button[starts-with(normalize-space(), '{label}')]")


@pytest.fixture
def webkit(tmp_path):
    port, screen = free_port(), [require("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as display:
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "DISPLAY": f":{display.stdout.readline().strip()}"}
        try:
            with running([require("WebKitWebDriver"), f"--port={port}"], lambda: is_listening(port), env=env):
                browser = WebKit(port)
                yield browser
                browser.http.delete(browser.session)
        finally:
            display.terminate()


def test_a_player_joins_and_plays_a_turn(server, webkit):
    referee = server.gamemaster()
    referee.do("start_battle", scenario="ambush", seed=3)
    webkit.ask("/url", url=server.url)
    webkit.ask("/execute/sync", script="window.errors = []; onerror = (error) => errors.push(error)", args=[])
    webkit.use("//input[@name='name']", "value", text="Ada")
    webkit.tap("Join")
    webkit.tap("Weapons")
    webkit.tap("Done")
    referee.until(lambda view: "Ada" in str(view["crews"]))
    referee.do("proceed")
    referee.until(lambda view: "Ada" in str(view["status"]))
    webkit.tap("Ready")
    webkit.use("//*[@id='status'][contains(., 'Turn 2')]", action=None)
    assert webkit.ask("/execute/sync", script="return errors", args=[]) == []
