"""Die codes such as 4D+2."""

from __future__ import annotations

import re
from functools import lru_cache

from d6bridge.errors import Unreadable, quoted

MAX_DICE = 200
MAX_PIPS = 1000
PIPS_PER_DIE = 3

_CODE = re.compile(r"\s*+(?:([+-]?\s*+\d++)\s*+d6?)?\s*+([+-]\s*+\d++)?\s*+", re.IGNORECASE | re.ASCII)


class Code:
    """So many six-sided dice plus so many pips. Treat it as immutable.

    Adding codes never turns pips into dice; only `Code.rating` regroups them.
    """

    __slots__ = ("dice", "pips")

    def __init__(self, dice: int = 0, pips: int = 0) -> None:
        self.dice = dice
        self.pips = pips

    @staticmethod
    def parse(text: str | Code) -> Code:
        """Read `4D+2`, `4d6+2`, `4 D + 2`, `4D-1` or `+2`."""
        code = Code.parse_modifier(text)
        if code.dice < 0:
            raise Unreadable(f"{quoted(text)} has fewer than no dice. Write a code such as 4D+2.")
        return code

    @staticmethod
    def parse_modifier(text: str | Code, most_dice: int = MAX_DICE) -> Code:
        """Read a code that may take dice away, such as `-1D`."""
        if isinstance(text, Code):
            return text
        if not isinstance(text, str):
            raise Unreadable(f'{quoted(text)} is not a die code. Write it as text, such as "4D+2".')
        return _parse(text, most_dice)

    @staticmethod
    @lru_cache(maxsize=1024)
    def rating(pips: int) -> Code:
        """The rating that so many pips make, at three pips a die and never below nothing."""
        return Code(*divmod(max(0, pips), PIPS_PER_DIE))

    @property
    def in_pips(self) -> int:
        return self.dice * PIPS_PER_DIE + self.pips

    @property
    def amount(self) -> str:
        """As so much lost or gained: `1D+1`, `1 pip` or `2 pips`."""
        return str(self) if self.dice else f"{self.pips} pip{'s' * (self.pips != 1)}"

    @property
    def signed(self) -> str:
        """As a modifier: `+1D`, `-1D`, `+2` or `0`."""
        if not self:
            return "0"
        return f"+{self}" if self.dice > 0 else str(self)

    def __add__(self, other: Code) -> Code:
        return Code(self.dice + other.dice, self.pips + other.pips)

    def __sub__(self, other: Code) -> Code:
        return Code(self.dice - other.dice, self.pips - other.pips)

    def __bool__(self) -> bool:
        return self.dice != 0 or self.pips != 0

    def __lt__(self, other: Code) -> bool:
        return self.in_pips < other.in_pips

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self.dice == other.dice and self.pips == other.pips

    def __hash__(self) -> int:
        return self.dice << 12 ^ self.pips

    def __str__(self) -> str:
        if not self.pips:
            return f"{self.dice}D"
        return f"{self.dice}D{self.pips:+}" if self.dice else f"{self.pips:+}"

    def __repr__(self) -> str:
        return f"Code({self.dice}, {self.pips})"


NO_DICE = Code()
ONE_DIE = Code(1)


@lru_cache(maxsize=4096)
def _parse(text: str, most_dice: int) -> Code:
    if len(text) > 40:
        raise Unreadable(f"{quoted(text)} is too long for a die code. The limit is {MAX_DICE}D+{MAX_PIPS}.")
    match = _CODE.match(re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text))  # as phones and word processors write a minus
    assert match, "every part of the pattern is optional"
    if match.end() < len(text) or not any(match.groups()):
        raise Unreadable(f"{quoted(text)} is not a die code. Write dice and pips, such as 4D, 4D+2 or +1.")
    dice, pips = (int("".join(part.split())) for part in match.groups("0"))
    if abs(dice) > most_dice or abs(pips) > most_dice * MAX_PIPS // MAX_DICE:
        raise Unreadable(f"{quoted(text)} is past the limit of {MAX_DICE} dice and {MAX_PIPS} pips.")
    return Code(dice, pips)
