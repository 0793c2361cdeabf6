"""The envelope round a fact: when it happened, the dice that fell, and who may know of it."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import asdict

from d6bridge.dice.throw import Roll
from d6bridge.rules.facts import adventure, attempts, departments, fire, lone_bridge, movement, turn
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.schema import to_plain
from d6bridge.rules.stations import RollKind, Station

if TYPE_CHECKING:
    AnyFact = Fact
else:  # reading one back needs the list of them all
    _MODULES = [module.__name__ for module in (adventure, attempts, departments, fire, lone_bridge, movement, turn)]
    AnyFact = reduce(or_, (kind for kind in Fact.__subclasses__() if kind.__module__ in _MODULES))

Reasons = tuple[tuple[str, int], ...]


class Rolled(Struct, frozen=True, omit_defaults=True, gc=False):
    """A roll in a battle. Its reasons give away orders and damage, so it is for its own `side` alone.

    `because` lists what the number `needed` is made of, where it is not a plain difficulty.
    """

    what: str
    side: str
    roll: Roll
    needed: int | None
    because: Reasons = ()
    kind: RollKind | None = None  # stored from format 3 on


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    """`about` lists every unit that is named. `audience` is the sides that know of it, or None for all.

    `result` is the part that only the sides in `effect_for` know, such as the damage that a hit did. `station` is
    whose doing it was, aboard the unit that the fact names.
    """

    turn: int
    kind: str
    fact: AnyFact | None = None
    about: tuple[str, ...] = ()
    audience: tuple[str, ...] | None = None
    rolls: tuple[Rolled, ...] = ()
    result: AnyFact | None = None
    effect_for: tuple[str, ...] = ()
    station: Station | None = None
    # An event that was stored in format 1 has these sentences, and no facts.
    sentence: str = field(default="", name="text")
    result_sentence: str = field(default="", name="effect")

    @property
    def text(self) -> str:
        return self.sentence or str(self.fact)

    @property
    def effect(self) -> str:
        return self.result_sentence or str(self.result or "")

    @property
    def data(self) -> dict[str, Any]:
        """The facts as plain data, with any private part under `result`."""
        data: dict[str, Any] = _plain(self.fact) if self.fact else {}
        return data | {"result": _plain(self.result)} if self.result else data

    def as_json(self) -> dict[str, Any]:
        """For programs: the words beside the facts, and nothing of who else knows."""
        optional = {"effect": self.effect, "rolls": self.rolls, "station": self.station}
        told = {"turn": self.turn, "kind": self.kind, "text": self.text, "data": self.data}
        return told | {key: value for key, value in optional.items() if value}

    def __str__(self) -> str:
        return f"{self.text} {effect}" if (effect := self.effect) else self.text


def _plain(fact: Fact) -> dict[str, Any]:
    """With the fields that storing leaves out."""
    return {"type": fact.__struct_config__.tag, **to_plain(asdict(fact))}
