"""What happened, in words fixed at the time, with the dice that fell and who may know of it."""

from msgspec import Struct

from d6bridge.dice.throw import Roll

# The words of a shot, which `formats.story` relies on to tell a volley as one.
HITS, MISSES = ": hits ", ": misses "
DAMAGE = "Damage: "  # then losses such as `hull -3 (14 left)`, with commas between


class Rolled(Struct, frozen=True, gc=False):
    """A roll in a battle. Its reasons give away orders and damage, so it is for its own `side` alone."""

    what: str
    side: str
    roll: Roll
    needed: int | None


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    """`about` lists every unit that is named. `audience` is the sides that know of it, or None for all.

    `effect` is the part that only the sides in `effect_for` know, such as the damage that a hit did.
    """

    turn: int
    kind: str
    text: str
    about: tuple[str, ...] = ()
    audience: tuple[str, ...] | None = None
    rolls: tuple[Rolled, ...] = ()
    effect: str = ""
    effect_for: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} {self.effect}" if self.effect else self.text


def counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}" if count == 1 else f"{count:g} {noun}s"
