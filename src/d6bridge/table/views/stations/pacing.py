"""A memo that keeps the advisor's work on the stations from holding up anyone's tap."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import TypeVar, cast

from d6bridge.table.views.memo import Memo

T = TypeVar("T")


class OutOfTime(Exception):
    """What was worked out so far is remembered, so the next try gets further."""


class PacedMemo(Memo):
    """`lagged` is whether, in the last `hurrying`, anything was given that may be out of date."""

    def __init__(self) -> None:
        super().__init__()
        self.lagged = self._hurried = False
        self._deadline = inf

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        self._deadline = perf_counter() + seconds
        try:
            yield
        finally:
            self._deadline = inf

    @contextmanager
    def hurrying(self, hurried: bool) -> Iterator[None]:
        self._hurried, self.lagged = hurried, False
        try:
            yield
        finally:
            self._hurried = False

    def _added(self) -> None:
        super()._added()
        self.pause_if_due()

    def pause_if_due(self) -> None:
        """For whoever has just remembered something new."""
        if perf_counter() > self._deadline:
            raise OutOfTime

    def get_soon(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T | None:
        """In a hurry, the last result will do for a moment, or none."""
        if not self._hurried:
            return self.get(key, inputs, make)
        last_inputs, last = self._results.get(key, (None, None))
        self.lagged |= last_inputs != inputs
        return cast("T | None", last)
