"""`--share` and its button, against a stand-in for cloudflared that prints what the real one does."""

import os
import signal
import subprocess
import sys
import time

import httpx
import pytest

from d6bridge.web.network import tunnel
from tests.server import Server

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="The stand-in is a shell script")]

ADDRESS = "https://quiet-amber-heron.trycloudflare.com"
OPENS = f"""
echo "2027-01-03T12:00:00Z INF Requesting new quick Tunnel on trycloudflare.com..." >&2
echo "2027-01-03T12:00:01Z INF |  {ADDRESS}   |" >&2
echo "2027-01-03T12:00:02Z INF Registered tunnel connection connIndex=0 protocol=http2" >&2
exec /bin/sleep 120
"""
BLOCKED = OPENS.replace("INF Registered tunnel connection", "ERR Unable to establish connection with Cloudflare edge")
OFFLINE = """echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host' >&2"""


class StandIn:
    def __init__(self, folder):
        self.record, self.program = folder / "started", folder / "cloudflared"
        self.env = os.environ | {"PATH": str(folder)}

    def install(self, script=OPENS):
        self.program.write_text(f'#!/bin/sh\necho $$ "$@" > "{self.record}"\n{script}')
        self.program.chmod(0o755)

    @property
    def pid(self):
        return int(self.record.read_text().split()[0])

    def has_ended(self):
        try:
            os.kill(self.pid, 0)
        except ProcessLookupError:
            return True
        return False


@pytest.fixture
def cloudflared(tmp_path):
    return StandIn(tmp_path)


def share(server, on=True):
    return server.gamemaster().http.post("/api/gm/door", json={"command": {"type": "share", "on": on}})


def until_shown(link, text):
    assert any(text in link.recv(30) for _ in range(10))


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_tunnel_opens_and_ends_with_the_table(tmp_path, cloudflared, stop):
    cloudflared.install()
    with Server(tmp_path / "data", "--share", env=cloudflared.env) as server:
        assert server.players_link == f"{ADDRESS}/?code={server.code}"
        assert cloudflared.record.read_text().split()[-2:] == ["--url", server.url]
        assert f"--config {os.devnull} --protocol http2" in cloudflared.record.read_text()
        assert server.player("Ada").view()["name"] == "Ada"
        server.process.send_signal(getattr(signal, stop))
        assert server.process.wait(30) == 0
    assert cloudflared.has_ended()


def test_the_tunnel_ends_when_the_table_is_killed(tmp_path, cloudflared):
    cloudflared.install()
    with Server(tmp_path / "data", "--share", env=cloudflared.env):
        assert not cloudflared.has_ended()
    assert any(cloudflared.has_ended() or time.sleep(0.05) for _ in range(600))


def test_the_button_shares_and_the_gamemaster_is_told_when_the_tunnel_dies(tmp_path, cloudflared):
    with Server(tmp_path / "data", env=cloudflared.env) as server:
        assert "To install it" in share(server).json()["error"]
        cloudflared.install()
        with server.gamemaster().link("/gm/live/frame") as link:
            share(server)
            until_shown(link, f"{ADDRESS}/?code=")
            assert httpx.get(server.url, trust_env=False).status_code == 403
            os.kill(cloudflared.pid, signal.SIGKILL)
            until_shown(link, "remote players are cut off")
            share(server)
            until_shown(link, f"{ADDRESS}/?code=")
        assert share(server, on=False).json() == {"players": [server.players_link], "join_code": server.code}
        assert cloudflared.has_ended()


@pytest.mark.parametrize(("script", "told"), [(None, "To install it"), (OFFLINE, "could not be opened")])
def test_a_tunnel_that_cannot_open_is_explained(tmp_path, cloudflared, script, told):
    if script:
        cloudflared.install(script)
    options = ["--share", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path / "data", "--no-browser"]
    command = [sys.executable, "-m", "d6bridge", "serve", *options]
    ended = subprocess.run(command, env=cloudflared.env, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (2, "") and told in ended.stderr


def test_an_address_that_never_connects_is_not_shown(cloudflared, monkeypatch):
    cloudflared.install(BLOCKED)
    monkeypatch.setenv("PATH", cloudflared.env["PATH"])
    monkeypatch.setattr(tunnel, "START_SECONDS", 2)
    with pytest.raises(tunnel.TunnelError, match=r"port 7844.*Unable to establish connection"):
        tunnel.Tunnel("http://127.0.0.1:1").open()
    assert cloudflared.has_ended()
