"""How a refusal is answered: as JSON to a request, and as a page to someone who followed a link."""

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response

from d6bridge.errors import D6Error, Forbidden
from d6bridge.store.connection import StoreError
from d6bridge.table.people import WATCHER, NotYours, Stale, Unsure
from d6bridge.web.render import render
from d6bridge.web.security.access import NeedsCode
from d6bridge.web.security.rates import TooMany

_STATUS: dict[type[Exception], int] = {
    NotYours: 403,
    Stale: 409,
    Forbidden: 422,
    Unsure: 422,
    TooMany: 429,
    StoreError: 507,
    D6Error: 400,
}
_NO_SUCH_PAGE = "There is no such page at this table."
_FAULT = "Something went wrong in d6bridge itself. The gamemaster's terminal has the details."
_BARE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'"
)


def refusal(connection: HTTPConnection, error: Exception, bare: bool = False) -> Response:
    """A `bare` page is for someone who is not let in, and so cannot load the styles and scripts."""
    status, message = _status_and_message(error)
    headers = {"Retry-After": "60"} if isinstance(error, TooMany) else {}
    if connection.scope["method"] != "GET" or connection.scope["path"].startswith("/api/"):
        return JSONResponse(
            {"error": message} | ({"question": True} if isinstance(error, Unsure) else {}), status, headers
        )
    if bare:
        asks_code = isinstance(error, NeedsCode | TooMany)
        kept = [(name, value) for name, value in connection.query_params.items() if name not in ("join", "key")]
        page = render("pages/outside", message=message, asks_code=asks_code, kept=kept)
        return HTMLResponse(page, status, headers | {"Content-Security-Policy": _BARE_POLICY})
    return HTMLResponse(render("pages/refusal", actor=WATCHER, version=0, message=message), status, headers)


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, _NO_SUCH_PAGE
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), None)
    return (status, str(error)) if status else (500, _FAULT)
