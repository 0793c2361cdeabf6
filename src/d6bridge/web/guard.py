"""Who is asking, and whether they may: the secret, the seats' tokens, and defences against other sites."""

from hashlib import sha256
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from d6bridge.table.people import GAMEMASTER, Actor, NotYours
from d6bridge.table.table import Table

A_YEAR = 365 * 24 * 3600

_HOME_SUFFIXES = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class SameSiteOnly:
    """Refuses what another site could make a browser send, and sets the headers that keep pages to themselves."""

    def __init__(self, app: ASGIApp, own_name: str) -> None:
        self.app = app
        self.own_name = own_name.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/static/") else "no-store")
            await send(message)

        if scope["type"] == "http" and (objection := self._objection(scope["method"], Headers(scope=scope))):
            await JSONResponse({"error": objection}, 403)(scope, receive, send_guarded)
        else:
            await self.app(scope, receive, send_guarded)

    def _objection(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "Reach the table by the address that it printed."
        if method in ("GET", "HEAD"):
            return None
        if headers.get("origin", f"http://{host}").partition("://")[2] != host:
            return "Other sites cannot act at this table."
        # A form on another site cannot send this type without asking first.
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return "Send JSON, with Content-Type: application/json."
        return None

    def _is_ours(self, host: str) -> bool:
        """A public name that points here is how another site would pass as this one."""
        name = ""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            ip_address(name)
        except ValueError:
            return bool(name) and (name == self.own_name or "." not in name or name.endswith(_HOME_SUFFIXES))
        return True


def _cookie_name(table: Table, role: str) -> str:
    # Browsers share cookies between ports, so each table needs names of its own.
    return f"d6bridge_{role}_{sha256(table.lobby.secret.encode()).hexdigest()[:8]}"


def token_of(request: Request, table: Table, role: str) -> str | None:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(_cookie_name(table, role))


def remember(response: Response, table: Table, role: str, token: str) -> None:
    response.set_cookie(_cookie_name(table, role), token, max_age=A_YEAR, httponly=True, samesite="lax")


def actor_of(request: Request, table: Table) -> Actor:
    """The gamemaster under `/gm` and `/api/gm`, which nobody else gets into; anywhere else, a player or a watcher."""
    if "gm" not in request.scope["path"].split("/")[1:3]:
        return table.player(token_of(request, table, "seat"))
    if not table.is_secret(token_of(request, table, "gm")):
        raise NotYours("This is the gamemaster's. Open the link that the table printed in its terminal.")
    return GAMEMASTER
