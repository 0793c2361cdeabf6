"""The template environment. Every value is escaped unless it is a drawing of our own."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import blake2s
from typing import Any, get_args

import segno
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from d6bridge.dice.odds import percent, whole_percent
from d6bridge.dice.pool import DIFFICULTIES, MAX_CHARACTER_POINTS
from d6bridge.formats.story import retold
from d6bridge.rules import stations
from d6bridge.rules.campaign.accounts import time_text
from d6bridge.rules.campaign.repairs import MAKESHIFT_TOOLS, SHORT_OF_PARTS
from d6bridge.rules.crews.combined import HELPER_STEP
from d6bridge.rules.facts.fact import clause, counted, listed, sentence
from d6bridge.rules.facts.movement import course_text
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.table.views.memo import Memo
from d6bridge.table.views.stations.teams import WHOLE_TURN
from d6bridge.web.links import entry_page, link
from d6bridge.web.plot.drawing import stars
from d6bridge.web.plot.hulls import drawing_of
from d6bridge.web.plot.marks import WINGMAN


@lru_cache(maxsize=4096)
def element_id(name: str) -> str:
    """Safe in an `id`, and the same for a name whatever else is hidden."""
    return blake2s(name.encode(), digest_size=5).hexdigest()


@lru_cache(maxsize=32)  # each link for moving to another device is a new one
def qr_code(url: str) -> Markup:
    return Markup(
        segno.make(url).svg_inline(omitsize=True, border=2, light="#fff", svgclass="qr", title="QR code to join")
    )


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling them all takes a second at every start. The table does without this if the disk is full."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    with suppress(OSError, RuntimeError):  # there is no temporary folder that is this user's alone
        return _CompiledTemplates()
    return None


_templates = Environment(
    bytecode_cache=_compiled_templates(),
    loader=PackageLoader("d6bridge.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "json": lambda value: to_json(value).decode(),
    "percent": percent,
    "number": lambda value: f"{round(value, 2) + 0:g}",
    "station": stations.title,
    "id": element_id,
    "clause": clause,
    "counted": counted,
    "listed": listed,
    "grouped": "{:,}".format,
    "duration": time_text,
    "sentence": lambda words: sentence(str(words)),
    "stopped": lambda words: f"{sentence(words)}{'.' * (words[-1:] not in '.!?')}",
    "whole_percent": whole_percent,
    "retold": retold,
}
_templates.globals |= {
    "ARCS": ARCS,
    "HELPER_STEP": HELPER_STEP,
    "WHOLE_TURN": WHOLE_TURN,
    "STATIONS": stations.STATIONS,
    "UNIT_ROLLS": get_args(stations.UnitRoll),
    "DIFFICULTIES": DIFFICULTIES,
    "MAKESHIFT_TOOLS": MAKESHIFT_TOOLS,
    "MAX_CHARACTER_POINTS": MAX_CHARACTER_POINTS,
    "SHORT_OF_PARTS": SHORT_OF_PARTS,
    "STARS": stars(),
    "WINGMAN": WINGMAN,
    "course_text": course_text,
    "drawing_of": drawing_of,
    "qr_code": qr_code,
    "link": link,
    "entry_page": entry_page,
}


def render(template: str, /, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)


class RenderMemo(Memo):
    def render(self, template: str, key: Hashable, /, **context: object) -> str:
        """Drawn once for all who share the `key`, and again only when the context changes."""
        return self.get((template, key), context, partial(render, template, **context))


def compile_templates() -> Iterator[object]:
    """One at a time, so that the table can answer meanwhile."""
    return map(_templates.get_template, _templates.list_templates())
