"""Sending one message to a Discord webhook. Its address is a secret, so no error here repeats it."""

import asyncio
from functools import cache
from importlib.metadata import version
from ssl import SSLContext
from typing import NamedTuple

import httpx
import msgspec

from d6bridge.errors import quoted
from d6bridge.formats.story import plain
from d6bridge.web.discord.posts import Message
from d6bridge.web.plot.picture import png

TIMEOUT = 20
PAUSE = 15.0  # before trying again, when Discord does not say how long to wait
LONGEST_PAUSE = 3600.0

# Half of Discord's limits, so that they hold however it counts a character.
_TITLE, _DESCRIPTION = 128, 2048
_AMBER = 0xFFC35C
_NEEDS_THREAD = 220001


class Outcome(NamedTuple):
    """`retry_after` is set only when the message surely did not arrive. A webhook that is `gone` will never work."""

    trouble: str = ""
    retry_after: float | None = None
    gone: bool = False


class _Answer(msgspec.Struct):
    """A post's `id`, or why there is none."""

    id: str = ""
    message: str = ""
    code: int = 0
    retry_after: float | None = None


async def send(address: str, message: Message) -> Outcome:
    url, body = httpx.URL(address).copy_merge_params({"wait": "true"}), payload(message)
    headers = {"User-Agent": f"DiscordBot (d6bridge, {version('d6bridge')})"}
    try:
        async with httpx.AsyncClient(headers=headers, timeout=TIMEOUT, verify=await asyncio.to_thread(_trust)) as http:
            if message.plot:
                form = {"payload_json": msgspec.json.encode(body).decode()}
                picture = ("plot.png", await asyncio.to_thread(png, message.plot), "image/png")
                answer = await http.post(url, data=form, files={"files[0]": picture})
            else:
                answer = await http.post(url, json=body)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        return Outcome("Discord cannot be reached. Trying again.", PAUSE)
    except httpx.HTTPError:
        return Outcome("Discord did not answer, so a post may be missing.")
    return _outcome(answer)


@cache
def _trust() -> SSLContext:
    return httpx.create_ssl_context()


def _outcome(answer: httpx.Response) -> Outcome:
    try:
        said = msgspec.json.decode(answer.content, type=_Answer)
    except msgspec.MsgspecError:
        said = _Answer()
    asked = answer.headers.get("Retry-After", "")
    pause = min(said.retry_after or (float(asked) if asked.isdecimal() else PAUSE), LONGEST_PAUSE)
    if answer.is_success or answer.is_redirect:
        return Outcome("" if said.id else "That address is not a Discord webhook, so nothing is posted.")
    if answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
        return Outcome("", pause)
    if answer.status_code in (httpx.codes.NOT_FOUND, httpx.codes.UNAUTHORIZED):
        return Outcome(gone=True)
    if answer.is_server_error:
        return Outcome("Discord is having trouble. Trying again.", pause)
    if said.code == _NEEDS_THREAD:
        return Outcome("That is a forum channel. Start a post in it, and add ?thread_id= and its ID to the address.")
    return Outcome(f"Discord refused a post: {quoted(said.message or answer.reason_phrase)}.")


def payload(message: Message) -> dict[str, object]:
    title = plain(message.title)
    embed: dict[str, object] = {
        "title": title if len(title) <= _TITLE else f"{title[: _TITLE - 1]}…",
        "description": _fitted([plain(line) for line in message.lines]),
        "color": _AMBER,
    }
    if message.plot:
        embed["image"] = {"url": "attachment://plot.png"}
    return {"embeds": [embed], "allowed_mentions": {"parse": []}}


def _fitted(lines: list[str]) -> str:
    room = _DESCRIPTION - 40  # for the last line
    for count, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            return "\n".join([*lines[:count], f"And {len(lines) - count} more in the log."])
    return "\n".join(lines)
