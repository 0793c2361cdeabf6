"""Reading what a request carries, within its limit."""

from typing import TypeVar

import msgspec
from starlette.requests import Request

from d6bridge.errors import Unreadable, quoted
from d6bridge.formats.complaints import about_a_form
from d6bridge.rules.schema import from_plain

T = TypeVar("T")


MAX_COMMAND_BYTES = 64_000


async def parsed(request: Request, kind: type[T], limit: int = MAX_COMMAND_BYTES) -> T:
    data = None
    try:
        data = msgspec.json.decode(await body_of(request, limit))
        return from_plain(data, kind, strict=False)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise Unreadable(about_a_form(error, data)) from None


async def body_of(request: Request, limit: int) -> bytes:
    body = bytearray()
    too_long = Unreadable(f"That is past the limit of {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_long
    return bytes(body)


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Unreadable(f"{quoted(text)} is not a whole number.")
    return int(text)
