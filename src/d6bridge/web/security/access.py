"""Who is asking, and whether they may come in: the gamemaster's secret, players' tokens, and the join code."""

import hmac
import re
import secrets
from hashlib import sha256
from ipaddress import ip_address
from time import time
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct, field
from starlette.requests import HTTPConnection
from starlette.responses import Response

from d6bridge.rules.schema import to_json
from d6bridge.table.people import GAMEMASTER, Actor, NotYours
from d6bridge.table.table import Table
from d6bridge.web.links import link
from d6bridge.web.network.tunnel import Tunnel
from d6bridge.web.security.rates import Rate, address_of

Role = Literal["gm", "seat", "guest"]

A_DAY = 24 * 3600
COOKIE_SECONDS: dict[Role, int] = {"gm": 30 * A_DAY, "seat": 365 * A_DAY, "guest": 365 * A_DAY}

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is mistaken for another
_ROOM_LETTERS = 6
_FORWARDING = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-", "tailscale-")


class NeedsCode(NotYours):
    """This visitor has not shown that they were invited."""


def _new_code() -> str:
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))


class Keys(Struct, frozen=True):
    """`guest_pass` is the cookie of those who have shown this code.

    Browsers share cookies between ports, so `cookie_tag` gives each table names of its own.
    """

    cookie_tag: str
    code: str = field(default_factory=_new_code)
    guest_pass: str = field(default_factory=secrets.token_urlsafe)


class Access:
    def __init__(self, table: Table, home_urls: list[str], public_url: str, tunnel: Tunnel) -> None:
        self.table = table
        self.home_urls = home_urls
        self.given_url = public_url
        self.tunnel = tunnel
        self._wrong_tries = Rate("20/minute", "600/minute", "Too many wrong tries. Wait a minute, then try again.")
        self._joins = Rate("60/hour", "200/hour", "Too many people have joined in the last hour. Try again later.")
        if stored := table.database.read_note("keys", Keys, None):
            self.keys = stored
        else:
            self._keep(Keys(sha256(table.lobby.secret.encode()).hexdigest()[:8]))

    @property
    def public_url(self) -> str:
        """Empty while the table is only on the home network."""
        return self.given_url or self.tunnel.url

    @property
    def join_code(self) -> str:
        """In the room its start is enough, which can be typed on a TV. The internet has longer to guess."""
        short = _letters(self.keys.code)[:_ROOM_LETTERS]
        return self.keys.code if self.public_url else f"{short[:3]}-{short[3:]}"

    @property
    def join_urls(self) -> list[str]:
        return [link(url, code=self.join_code) for url in ([self.public_url] if self.public_url else self.home_urls)]

    def url(self, path: str) -> str:
        """A page's address as others reach it, without the code."""
        return (self.public_url or self.home_urls[0]) + path.removeprefix("/")

    def is_public_name(self, name: str | None) -> bool:
        return bool(self.public_url) and name == urlsplit(self.public_url).hostname

    def change_code(self) -> None:
        self._keep(Keys(self.keys.cookie_tag))

    def actor(self, connection: HTTPConnection) -> Actor:
        """The gamemaster under `/gm` and `/api/gm`, which nobody else gets into; elsewhere, a player or a watcher."""
        if "gm" not in connection.scope["path"].split("/")[1:3]:
            return self.table.player(self.token(connection, "seat"))
        if not self.is_gamemaster(connection):
            raise NotYours("This is the gamemaster's. Open the link that the table printed in its terminal.")
        return GAMEMASTER

    def is_inside(self, connection: HTTPConnection) -> bool:
        return (
            bool(self.table.player(self.token(connection, "seat")).id)
            or self.is_from_here(connection)
            or _same(self.token(connection, "guest"), self.keys.guest_pass)
            or self.is_gamemaster(connection)
        )

    def is_from_here(self, connection: HTTPConnection) -> bool:
        """A proxy's requests come from this computer too. So none counts where one is known, or leaves any trace."""
        return (
            not (self.public_url or self.tunnel.is_running)
            and _is_this_computer(address_of(connection))
            and _is_this_computer(connection.url.hostname or "")
            and connection.scope.get("http_version") != "1.0"  # all that gives away a bare nginx
            and not any(name.startswith(_FORWARDING) for name in connection.headers)
        )

    def is_code(self, typed: str) -> bool:
        return any(_same(_letters(typed), _letters(code)) for code in (self.join_code, self.keys.code))

    def check_code(self, connection: HTTPConnection, typed: str) -> None:
        """Past the limit the right code is refused too, or the limit would not slow a guesser."""
        if not typed and not _bearer(connection):
            raise NeedsCode("This table needs its join code. It is under the QR code, or ask the gamemaster.")
        self._wrong_tries.check(address_of(connection))
        if not self.is_code(typed):
            self._wrong_tries.count(address_of(connection))
            raise NeedsCode("That code or link does not open this table. Ask the gamemaster for a new one.")

    def count_join(self, connection: HTTPConnection) -> None:
        if not self.is_from_here(connection):
            self._joins.check(address_of(connection))
            self._joins.count(address_of(connection))

    def token(self, connection: HTTPConnection, role: Role) -> str:
        return _bearer(connection) or connection.cookies.get(self._cookie_name(role), "")

    def remember(self, connection: HTTPConnection, response: Response, role: Role, token: str) -> None:
        is_public = self.is_public_name(connection.url.hostname)
        secure = connection.url.is_secure or (is_public and self.public_url.startswith("https:"))
        response.set_cookie(self._cookie_name(role), token, COOKIE_SECONDS[role], secure=secure, httponly=True)

    def remember_guest(self, connection: HTTPConnection, response: Response) -> None:
        self.remember(connection, response, "guest", self.keys.guest_pass)

    def remember_gamemaster(self, connection: HTTPConnection, response: Response) -> None:
        self.remember(connection, response, "gm", self._signed(str(int(time()) + COOKIE_SECONDS["gm"])))

    def is_gamemaster(self, connection: HTTPConnection) -> bool:
        if bearer := _bearer(connection):
            return self.table.is_secret(bearer)
        cookie = self.token(connection, "gm")
        expiry = cookie.partition(".")[0]
        return _same(cookie, self._signed(expiry)) and int(expiry) > time()

    def _signed(self, expiry: str) -> str:
        """The gamemaster's cookie. It does not give the secret away, and ends when that is changed."""
        return f"{expiry}.{hmac.digest(self.table.lobby.secret.encode(), expiry.encode(), 'sha256').hex()}"

    def _cookie_name(self, role: Role) -> str:
        return f"d6bridge_{role}_{self.keys.cookie_tag}"

    def _keep(self, keys: Keys) -> None:
        self.table.database.put_note("keys", to_json(keys))
        self.keys = keys


def offered_code(connection: HTTPConnection) -> str:
    """A link says `code`, but on the Odds page that is a die code, so the form that asks for it says `join`."""
    query = connection.query_params
    return query.get("join") or ("" if connection.scope["path"].endswith("/odds") else query.get("code", ""))


def _letters(code: str) -> str:
    return re.sub(r"[\W_]", "", code.upper())


def _is_this_computer(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _bearer(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
