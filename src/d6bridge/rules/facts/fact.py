"""What all facts share."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    """Facts are stored, so a field keeps its name and its default. `str` tells one in words."""

    topic: ClassVar[str] = ""

    @property
    def kind(self) -> str:
        return self.topic

    @property
    def succeeded(self) -> bool | None:
        """For something that was tried."""
        success: bool | None = getattr(self, "success", None)
        return success


def counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}" if count == 1 else f"{count:g} {noun}s"


def sentence(*clauses: str) -> str:
    text = "; ".join(filter(None, clauses))
    return text[:1].upper() + text[1:]


def sentences(clauses: Iterable[str]) -> str:
    """One for each that says something new, with no stop after the last."""
    return ". ".join(dict.fromkeys(sentence(each.removesuffix(".")) for each in clauses if each))


def clause(text: str) -> str:
    return text[:1].lower() + text[1:]


def listed(names: Iterable[str]) -> str:
    *others, last = [*names] or [""]
    return f"{', '.join(others)} and {last}" if others else last
