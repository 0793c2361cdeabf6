"""Knowing a word in spite of a slip of the keyboard anywhere but in its first letter."""

from typing import Generic, TypeVar

T = TypeVar("T")

_LONG_ENOUGH_FOR_TWO_SLIPS = 12


class Vocabulary(Generic[T]):
    """Words and what they mean. One with fewer letters than `shortest` must be spelt right."""

    def __init__(self, meanings: dict[str, T], shortest: int) -> None:
        self.exact = meanings
        self._longest = max(map(len, meanings)) + 1
        self._near = {
            miss: meaning
            for word, meaning in reversed(meanings.items())
            if len(word) >= shortest
            for miss in _near_misses(word)
        }

    def closest(self, word: str) -> T | None:
        if word in self.exact or len(word) > self._longest:
            return self.exact.get(word)
        return next((self._near[slip] for slip in (word, *_slips(word)) if slip in self._near), None)


def _slips(word: str) -> list[str]:
    """The word less one letter. Two words share a slip if a letter was added, dropped, changed or swapped."""
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _near_misses(word: str) -> list[str]:
    once = _slips(word)
    twice = [slip for each in once for slip in _slips(each)] if len(word) >= _LONG_ENOUGH_FOR_TWO_SLIPS else []
    return [word, *once, *twice]
