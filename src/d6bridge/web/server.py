"""Starting the table: its lock, its socket and its addresses."""

import errno
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import ifaddr
import uvicorn
from filelock import FileLock, Timeout

from d6bridge.errors import Unreadable, quoted
from d6bridge.store.database import Database, StoreError
from d6bridge.table.table import Table
from d6bridge.web.app import create_app

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "vethernet")


class Addresses(NamedTuple):
    gamemaster: str
    players: list[str]


def run(host: str, port: int, folder: Path, announce: Callable[[Addresses], None]) -> None:
    with _alone_in(folder), closing(Database(folder)) as database, _listening(host, port) as listener:
        table = Table(database)
        bound, port = listener.getsockname()[:2]
        everywhere = ip_address(bound).is_unspecified
        own = _url(("::1" if ":" in bound else "127.0.0.1") if everywhere else host, port)
        players = [_url(address, port) for address in home_addresses()] if everywhere else []
        addresses = Addresses(f"{own}gm?key={table.lobby.secret}", players or [own])
        app = create_app(table, addresses.players, host)
        announce(addresses)
        # No access log: it would record the gamemaster's secret.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=2, ws="none")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def home_addresses() -> list[str]:
    """This machine's addresses, likeliest home network first, from its interfaces alone."""
    found = [
        (
            adapter.nice_name.lower().startswith(_VIRTUAL),
            not ip.ip.startswith("192.168."),
            not address.is_private,
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ((address := ip_address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return [ranked[-1] for ranked in sorted(found)]


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "table.lock", blocking=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StoreError(
            f"Another table is already open on {folder}. Use that one, or give another --data folder."
        ) from None
    except OSError as error:
        raise StoreError(f"Cannot use the data folder {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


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
