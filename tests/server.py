"""A real table on loopback, for tests and benchmarks that use it as its users do."""

import json
import subprocess
import sys
import time

import httpx
from websockets.sync.client import connect


class Server:
    """`d6bridge serve` in a process of its own. Started again, it keeps its port and its data."""

    def __init__(self, data, *options, **popen):
        self.data, self.port, self.options, self.popen = data, 0, options, popen
        self.start()

    def start(self):
        options = ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data), "--no-browser", "--json"]
        self.output = self.launch(["serve", *options, *self.options])
        addresses = json.loads(self.output.readline())
        self.url, self.gamemaster_link = addresses["gamemaster"].partition("/gm")[0], addresses["gamemaster"]
        self.players_link, self.code = addresses["players"][0], addresses.get("join_code", "")
        self.port, self.secret = int(self.url.rpartition(":")[2]), self.gamemaster_link.rpartition("=")[2]

    def launch(self, arguments):
        command = [sys.executable, "-m", "d6bridge", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **self.popen)
        return self.process.stdout

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.output.close()

    def gamemaster(self):
        return Client(self.url, "/api/gm", self.secret)

    def player(self, name):
        joined = Client(self.url).http.post("/api/join", json={"name": name, "code": self.code})
        return Client(self.url, "/api", joined.json()["token"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Client:
    """Someone who uses the JSON API."""

    def __init__(self, url, api="/api", token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=url, headers=headers, trust_env=False, verify=False, timeout=60)
        self.api, self.token = api, token

    def view(self):
        return self.http.get(f"{self.api}/view").raise_for_status().json()

    def link(self, path, **query):
        """The WebSocket that a page of theirs would open."""
        url = self.http.base_url.copy_with(scheme="ws", path=path, params=query)
        return connect(
            str(url), additional_headers={"Authorization": f"Bearer {self.token}"}, proxy=None, max_size=None
        )

    def send(self, kind, /, seen=None, key="", **fields):
        seen = self.view()["version"] if seen is None else seen
        body = {"seen": seen, "command": {"type": kind, **fields}}
        return self.http.post(f"{self.api}/act", json=body, headers={"Idempotency-Key": key} if key else {})

    def do(self, kind, /, **fields):
        answer = self.send(kind, **fields)
        assert answer.is_success, answer.text
        return answer.json()

    def prepare(self, kind, /, **fields):
        return self.http.post("/api/gm/prepare", json={"command": {"type": kind, **fields}})

    def until(self, wanted):
        """The first view that satisfies `wanted`, since the table plays on by itself between commands."""
        for _ in range(3000):
            if wanted(view := self.view()):
                return view
            time.sleep(0.02)
        raise AssertionError(f"The table stopped at {view['status']}")
