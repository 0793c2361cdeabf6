"""Starting the table: its lock, its socket and its addresses."""

import errno
import gc
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette

from d6bridge.errors import Unreadable, quoted
from d6bridge.store.database import Database, alone_in
from d6bridge.table.table import Table
from d6bridge.web.app import create_app
from d6bridge.web.network.addresses import home_addresses, url_of
from d6bridge.web.network.tunnel import Tunnel
from d6bridge.web.routes.live_link import LONGEST_MESSAGE

YOUNG_COLLECTIONS = 300  # between full ones, which scan every cache, free little, and hold up a tap for 100 ms


class Addresses(NamedTuple):
    """The players' links carry the join code."""

    gamemaster: str
    players: list[str]
    join_code: str


def run(
    host: str,
    port: int,
    folder: Path,
    announce: Callable[[Addresses], None],
    public_url: str = "",
    share: bool = False,
    discord: str = "",
) -> None:
    with (
        _until_stopped(),
        alone_in(folder),
        closing(Database(folder)) as database,
        _listening(host, port) as listener,
    ):
        table = Table(database)
        bound, port = listener.getsockname()[:2]
        everywhere = ip_address(bound).is_unspecified
        own = url_of(("::1" if ":" in bound else "127.0.0.1") if everywhere else host, port)
        at_home = [url_of(address, port) for address in home_addresses()] if everywhere else []
        with closing(Tunnel(own.rstrip("/"))) as tunnel:
            if share:
                tunnel.open()
            app = create_app(table, at_home or [own], host, public_url, tunnel, discord)
            access = app.state.hub.access
            announce(Addresses(f"{own}gm?key={table.lobby.secret}", access.join_urls, access.join_code))
            gc.set_threshold(*gc.get_threshold()[:2], YOUNG_COLLECTIONS)
            uvicorn.Server(_config(app)).run([listener])


def _config(app: Starlette) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # it would record the gamemaster's secret
        timeout_keep_alive=130,  # longer than a proxy's, which could otherwise send a tap just as we hang up
        timeout_graceful_shutdown=2,
        ws="websockets-sansio",
        ws_max_size=LONGEST_MESSAGE,
        ws_ping_interval=10,
    )


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Makes each way of asking the table to stop end like Ctrl-C, so that the store is closed and is one file again."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    with suppress(KeyboardInterrupt):
        yield


def _interrupt(number: int, frame: FrameType | None) -> None:
    """While uvicorn runs it has SIGTERM, and stops in good order before it hands the signal back."""
    handler = signal.getsignal(signal.SIGTERM)
    if handler is _interrupt or not callable(handler):
        raise KeyboardInterrupt
    handler(signal.SIGTERM, frame)


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Unreadable(
                f"Port {port} is in use. Close what uses it, or run: d6bridge serve --port {port % 65535 + 1}"
            ) from None
        raise Unreadable(f"Cannot listen on {quoted(host)}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # inherited by each connection
    return listener
