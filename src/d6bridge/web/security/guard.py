"""What stands before every route: defences against other sites, and the join code."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from d6bridge.errors import D6Error
from d6bridge.table.people import NotYours
from d6bridge.web.http.refusals import refusal
from d6bridge.web.security.access import Access, offered_code
from d6bridge.web.security.devices import Devices

_HOME_SUFFIXES = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")
_HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


class Guard:
    def __init__(self, app: ASGIApp, access: Access, devices: Devices, own_name: str) -> None:
        self.app = app
        self.access = access
        self.devices = devices
        self.own_name = own_name.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        connection, cookies = HTTPConnection(scope), Response()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Content-Security-Policy", _POLICY)
                is_static = scope["path"].startswith("/static/")
                headers.setdefault("Cache-Control", "private, no-cache" if is_static else "no-store")
                for cookie in cookies.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        try:
            self._require_same_site(connection)
            self._require_invitation(connection, cookies)
        except D6Error as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
                return
            await refusal(connection, error, bare=True)(scope, receive, send_guarded)
            return
        await self.app(scope, receive, send_guarded)

    def _require_same_site(self, connection: HTTPConnection) -> None:
        """Refuses what another site could make a browser send."""
        headers, method = connection.headers, connection.scope.get("method")
        host = headers.get("host", "")
        if not self._is_ours(host):
            raise NotYours("Reach the table by the address that it printed. Behind a proxy, it needs --public-url.")
        if method in ("GET", "HEAD"):
            return
        if headers.get("origin", f"http://{host}").partition("://")[2] != host:
            raise NotYours("Other sites cannot act at this table.")
        # A form on another site cannot send this type without asking first.
        if method and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise NotYours("Send JSON, with Content-Type: application/json.")

    def _is_ours(self, host: str) -> bool:
        """A public name that points here is how another site would pass as this one."""
        name = ""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return bool(ip_address(name))
        is_home = name == self.own_name or "." not in name or name.endswith(_HOME_SUFFIXES)
        return bool(name) and (is_home or self.access.is_public_name(name))

    def _require_invitation(self, connection: HTTPConnection, cookies: Response) -> None:
        access, path, query = self.access, connection.scope["path"], connection.query_params
        if path == "/tv" and access.is_from_here(connection):  # it stays on if the table is shared later
            access.remember_guest(connection, cookies)
        if (
            access.is_inside(connection)
            or (path == "/api/join" and connection.scope.get("method") == "POST")  # its code is in its body
            or (path == "/gm" and access.table.is_secret(query.get("key")))
            or (path == "/move" and self.devices.token_for(query.get("ticket", "")))
        ):
            return
        access.check_code(connection, offered_code(connection) or query.get("key") or query.get("ticket", ""))
        access.remember_guest(connection, cookies)
