"""A picture that the gamemaster gave to a class, a ship, a character or a scenario. No rule looks at one."""

from typing import Annotated

from msgspec import Meta

from d6bridge.rules.schema import Record


class Picture(Record, frozen=True):
    """The image is kept apart from the records, under its `id`. Only a file carries its `data`.

    `shape` is its width over its height. A `cut_out` has a clear background, and turns with its ship: so many
    quarter `turns` clockwise bring its bow to the top.
    """

    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    shape: Annotated[float, Meta(ge=0.01, le=100)] = 1
    cut_out: bool = False
    turns: Annotated[int, Meta(ge=0, le=3)] = 0
    data: bytes | None = None
