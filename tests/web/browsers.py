"""Stand-ins for browsers at a table in this process: each has its own cookies and address."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.testclient import TestClient


class Browser(TestClient):
    def __init__(self, rig, address="127.0.0.1"):
        origin = rig.app.state.hub.access.url("/").rstrip("/")
        super().__init__(rig.app, origin, headers={"Origin": origin}, client=(address, 1), follow_redirects=False)

    def link(self, path="/live/play", **options):
        return self.websocket_connect(str(self.base_url).replace("http", "ws", 1) + path, **options)

    def join(self, name, **fields):
        return self.post("/api/join", json={"name": name, **fields})

    @property
    def name(self):
        return self.get("/api/view").json().get("name")


def keep_door(rig, kind, **fields):
    return rig.gm.post("/api/gm/door", command={"type": kind, **fields})


def awaited(coroutine):
    """In a thread of its own, since Playwright keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
