"""How smoothly a fleet's turn plays back in Chromium, with its CPU slowed four times."""

import shutil
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.measure import percentile, report, report_time, seconds, shown
from tests.server import Server

SLOWED = 4
TURN = 2  # the lines have closed, and every ship still fires
SCREENS = {"TV": ("/tv", 1280, 720), "phone": ("/", 390, 844)}

# The gaps between the browser's frames, from the tap on Replay until the stage has gone.
WATCH = """() => new Promise((done) => {
  const gaps = [];
  let last;
  const frame = (now) => {
    if (last) gaps.push((now - last) / 1000);
    last = now;
    if ("playing" in document.body.dataset) requestAnimationFrame(frame);
    else done(gaps);
  };
  document.querySelector(".recap [data-replay]").click();
  requestAnimationFrame(frame);
})"""


def run():
    with TemporaryDirectory() as data, Server(data) as server, sync_playwright() as playwright:
        gm = server.gamemaster()
        gm.do("start_battle", scenario="Fleet", seed=1)
        for turn in range(1, TURN + 1):
            gm.do("proceed")
            gm.until(lambda view, turn=turn: view["status"]["turn"] > turn)

        def fetch(turn):
            return seconds(lambda: gm.http.get("/gm/playback", params={"turn": turn}).raise_for_status())

        times = [[fetch(turn) for turn in (1, TURN, TURN)] for _ in range(7)]
        _, first, again = map(median, zip(*times, strict=True))
        report_time("making and fetching the frames of a `fleet` turn", first)
        report_time("fetching them for each further page of a crew", again)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for screen, (path, width, height) in SCREENS.items():
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(server.url + path)
            page.wait_for_timeout(1000)
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
            gaps = page.evaluate(WATCH)
            report(
                f"playback of a `fleet` turn on a {screen}, CPU slowed {SLOWED} times",
                f"{shown(sum(gaps))} long; longest frame {shown(max(gaps))}, "
                f"99th percentile {shown(percentile(gaps, 0.99))}, {sum(gap > 0.0505 for gap in gaps)} over 50 ms",
            )
            page.close()
        browser.close()
