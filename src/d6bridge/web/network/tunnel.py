"""A Cloudflare quick tunnel, which gives the table an address on the internet with no account."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from threading import Event, Thread, Timer
from time import sleep

from d6bridge.errors import D6Error
from d6bridge.web.network import tether

START_SECONDS = 60

# Its errors name api.trycloudflare.com, which is not a tunnel.
_ADDRESS = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com\b")
_CONNECTED = "Registered tunnel connection"
# The user's own config.yml would outrank --url, and could publish some other service. Unless told otherwise, a quick
# tunnel tries only QUIC, which many firewalls drop.
_OPTIONS = ("--config", os.devnull, "--protocol", "http2", "--no-autoupdate")
_NEEDS = "It needs the internet, and a firewall that lets TCP out to port 7844"
_INSTALL = {
    "darwin": "run `brew install cloudflared`",
    "win32": "run `winget install --id Cloudflare.cloudflared`",
}
_DOWNLOAD = "download it from https://github.com/cloudflare/cloudflared/releases"


class TunnelError(D6Error):
    """The tunnel could not be opened."""


class Tunnel:
    """`url` is empty until it is open, and `trouble` says why it ended unasked. `on_change` is called from a thread."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.url = self.trouble = ""
        self.on_change: Callable[[], None] = lambda: None
        self._process: subprocess.Popen[str] | None = None
        self._settled = Event()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def open(self) -> None:
        """Returns when it is connected."""
        self.start()
        while not self._settled.wait(1):  # on Windows, an endless wait would not hear Ctrl-C
            pass
        if not self.url:
            raise TunnelError(self.trouble)

    def close(self) -> None:
        process, self._process, self.trouble = self._process, None, ""
        if process and process.stdin:
            process.stdin.close()
            process.wait()
        self.url = ""
        self._settled.set()

    def start(self) -> None:
        if self._process:
            return
        if not (program := shutil.which("cloudflared")):
            raise TunnelError(
                "Sharing needs Cloudflare's free program cloudflared, and no account. "
                f"To install it, {_INSTALL.get(sys.platform, _DOWNLOAD)}, then start the table again."
            )
        self.trouble = ""
        self._settled.clear()
        # Left behind, the tunnel would lead the internet to whichever program took the table's port next.
        tethered = [sys.executable, "-I", "-S", tether.__file__]
        self._process = subprocess.Popen(
            [*tethered, program, "tunnel", *_OPTIONS, "--url", self.origin],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            env={name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")},  # its options
        )
        Thread(target=self._follow, args=[self._process], daemon=True).start()

    def _follow(self, process: "subprocess.Popen[str]") -> None:
        patience = Timer(START_SECONDS, self._give_up, [process])
        patience.daemon = True
        patience.start()
        with process:
            complaint = self._listen(process)
        patience.cancel()
        if self._process is process:
            what = "has closed, so remote players are cut off" if self.url else f"could not be opened. {_NEEDS}"
            self.trouble = f"The tunnel {what}. What cloudflared said was: {complaint[:300]}"
            was_open, self._process, self.url = bool(self.url), None, ""
            self._settled.set()
            self.on_change()
            sleep(1)  # Ctrl-C ends the tunnel a moment before the table, and that is no news
            if was_open and self.trouble:
                print(self.trouble, file=sys.stderr)

    def _listen(self, process: "subprocess.Popen[str]") -> str:
        """Until cloudflared ends. Returns its last error, or else its last words."""
        address = error = last_words = ""
        for line in process.stderr or ():
            last_words = line.strip() or last_words
            if " ERR " in line and os.devnull not in line:  # it calls an empty configuration an error, and goes on
                error = last_words
            if found := _ADDRESS.search(line):
                address = address or f"{found[0]}/"
            if address and _CONNECTED in line and self._process is process:  # before this the address is a dead link
                self.url, error = address, ""
                self._settled.set()
                self.on_change()
        return error or last_words

    def _give_up(self, process: "subprocess.Popen[str]") -> None:
        """Left alone, cloudflared would try for ever."""
        if self._process is process and not self.url and process.stdin:
            process.stdin.close()
