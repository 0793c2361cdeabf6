"""Not working out again what has not changed."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

MOST_REMEMBERED = 4000


class Memo:
    """Remembers one result for each key, for as long as its inputs stay equal."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[object, Any]] = {}

    def get(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T:
        remembered = self._results.get(key)  # it stays until `make` returns, which may be interrupted
        if remembered is None or remembered[0] != inputs:
            remembered = (inputs, make())
        self._results.pop(key, None)
        self._results[key] = remembered
        if len(self._results) > MOST_REMEMBERED:
            del self._results[next(iter(self._results))]
        result: T = remembered[1]
        return result
