"""The pips that officers add to their crew's rolls (3.6)."""

from collections.abc import Iterable

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ASSISTS, AssistedRoll, System, acting_for
from d6bridge.rules.units import Ship


class Assists:
    """The pips that officers have promised for one kind of roll. Each goes to the first roll that fits it."""

    __slots__ = ("_unused", "kind", "ship", "taken")

    def __init__(self, ship: Ship, kind: AssistedRoll) -> None:
        self.ship, self.kind = ship, kind
        self.taken: list[Order] = []
        self._unused = [order for order in ship.budget.given["assist"] if order.roll == kind]

    def take(self, *, systems: Iterable[System] = (), battery: str | None = None, squadron: str | None = None) -> int:
        wanted = set(systems) if self._unused else set()
        self.taken = [order for order in self._unused if self.fits(order, wanted, battery, squadron)]
        if self.taken:
            self._unused = [order for order in self._unused if order not in self.taken]
        return len(self.taken)

    @property
    def backers(self) -> tuple[str, ...]:
        """The named officers whose pips were last taken. They may spend Character Points on that roll (1.6)."""
        officers = self.ship.officers
        return tuple(dict.fromkeys([officers[order.by] for order in self.taken if order.by in officers]))

    def named_only(self) -> "Assists":
        """Without the pips that name no battery or squadron, which an earlier roll of this turn has had."""
        self._unused = [order for order in self._unused if order.battery or order.squadron]
        return self

    def fits(self, order: Order, systems: set[System], battery: str | None, squadron: str | None) -> bool:
        assert order.roll
        if order.battery not in (None, battery) or order.squadron not in (None, squadron):
            return False
        if systems and order.system:
            return order.system in systems
        officers = acting_for(order.by, self.ship.budget.charge)
        able = {officer: ASSISTS[officer][order.roll] for officer in officers if order.roll in ASSISTS[officer]}
        if squadron is not None:
            # A first officer over both the wing and the ship's own guns or helm has one pip, and it is the ship's.
            return "wing" in able and (order.squadron is not None or len(able) == 1)
        able.pop("wing", None)
        return any(not systems or systems.intersection(allowed) for allowed in able.values())


def assisted(pool: Pool, pips: int) -> Pool:
    return pool.plus("assist", Code(0, pips)) if pips else pool
