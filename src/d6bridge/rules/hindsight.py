"""A turn that is over, as one crew looks back on it. Each order's record says from this what came of the order."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from d6bridge.rules.events import Event, Rolled
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.orders import Order
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

F = TypeVar("F", bound=Fact)


class Outcome(NamedTuple):
    """The words follow the order's name: what it did, or else why it did nothing."""

    worked: bool
    words: str


class Hindsight:
    """`battle` is the last in which the ship still had its plan. `events` are all that its side knows of the turn."""

    def __init__(self, battle: Battle, ship: Ship, events: Sequence[Event]) -> None:
        self.battle, self.ship, self.events = battle, ship, events
        units = (ship.name, *ship.squadrons)
        self.own = [event for event in events if getattr(event.fact, "unit", None) in units]

    def facts(self, kind: type[F], unit: str | None = None) -> list[F]:
        """Of this ship, or of another unit."""
        found = (event.fact for event in self.events if isinstance(event.fact, kind))
        return [fact for fact in found if getattr(fact, "unit", None) == (unit or self.ship.name)]

    def rolls_with(self, reason: str) -> Iterator[tuple[Event, Rolled]]:
        """The crew's rolls that had this among their modifiers."""
        for event in self.own:
            yield from ((event, rolled) for rolled in event.rolls if reason in dict(rolled.roll.pool.modifiers))


def told_by(*kinds: type[Fact]) -> Callable[[Fact, Order], bool]:
    """For an order that leaves a fact of one of these kinds, naming whatever the order names."""

    def tells(fact: Fact, order: Order) -> bool:
        named = {field: name for field in ("target", "arc", "battery") if (name := getattr(order, field))}
        return isinstance(fact, kinds) and all(getattr(fact, field, None) == name for field, name in named.items())

    return tells


def failed(words: str) -> Callable[[Hindsight, Order], Outcome]:
    """For an order that has just one way of its own to leave no fact."""
    return lambda _, __: Outcome(False, words)


def enabling(kind: str, done: str) -> Callable[[Hindsight, Order], Outcome]:
    """For an order whose only use is to allow one of another `kind`."""

    def outcome(turn: Hindsight, _: Order) -> Outcome:
        is_used = bool(turn.ship.budget.given[kind])
        return Outcome(is_used, f"made it possible to {done}" if is_used else f"nobody went on to {done}")

    return outcome
