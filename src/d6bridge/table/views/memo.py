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
        is_new = remembered is None or remembered[0] != inputs
        result: T = remembered[1] if remembered and not is_new else make()
        self._results.pop(key, None)
        self._results[key] = inputs, result  # the latest, since what is the very same is compared at once
        if is_new:
            self._added()
        return result

    def _added(self) -> None:
        if len(self._results) > MOST_REMEMBERED:
            del self._results[next(iter(self._results))]
