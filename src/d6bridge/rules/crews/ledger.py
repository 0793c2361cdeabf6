"""Entering a bridge's orders one by one, to see which of them stand (section 3)."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple, get_args

from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.facts.fact import sentence
from d6bridge.rules.orders import ORDER_FORMS, Order, OrderForm, OrderKind, Team, switched_off
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, STATIONS, UNCOMMANDED, Station, spoken, title


class Fault(NamedTuple):
    """Why part of a plan is refused. The `culprit` is an order, a team, a field of the plan, or nothing in particular.

    The `reason` reads well beside the culprit's own button, and the `message` stands alone.
    """

    culprit: Order | Team | str | None
    reason: str
    message: str


@cache
def _ranks() -> dict[str, int]:
    """Of each kind of order, and of each station."""
    return {name: rank for names in (ORDER_FORMS, get_args(Station)) for rank, name in enumerate(names)}


@lru_cache(maxsize=4096)
def entry_sequence(order: Order) -> tuple[int, bool, int, str]:
    """A return of power to normal comes first, so that a ship can clear its routing and set a new one in one turn."""
    return _ranks()[order.do], bool(order.take), _ranks()[order.by], repr(order)


def refusal(order: Order, objection: str) -> Fault:
    verb = str(order) if order.rule.required else spoken(order.do).replace("tactics", "use tactics")
    return Fault(order, f"{sentence(objection)}.", f"{title(order.by)} cannot {verb}: {objection}.")


class Ledger:
    """Takes the orders in a sequence of its own, prerequisites first, so that how they were written changes nothing."""

    def __init__(self, bridge: Bridge, orders: tuple[Order, ...]) -> None:
        self.bridge = bridge
        self.given: dict[OrderKind, list[Order]] = {kind: [] for kind in ORDER_FORMS}
        self.commanded: list[Station] = []
        self.charge: list[Station] = []
        self._spent: Counter[Station] = Counter()
        self.faults: list[Fault] = []
        self.refused: list[Order] = []
        for order in sorted(orders, key=entry_sequence):
            self._enter(order, order.rule)
        self.dice = {station: 0 if station in bridge.disabled else bridge.command(station).dice for station in STATIONS}
        for boost in self.given["boost"]:
            if boost.to and boost.skill == "command":
                self.dice[boost.to] += 1
        for station in bridge.tried:
            self.dice[station] = max(0, self.dice[station] - 1)
        for station in STATIONS:
            if self._spent[station]:
                self._check_dice(station, self.dice[station])

    def left(self, station: Station) -> int:
        return 0 if station in self.bridge.disabled else self.dice[station] - self._spent[station]

    def can_act(self, station: Station) -> bool:
        free = station == self.bridge.in_command or station in ESSENTIAL or station in self.commanded
        return free and station not in self.bridge.disabled

    def _enter(self, order: Order, rule: OrderForm) -> None:
        self._spent[order.by] += rule.cost
        objection = switched_off(self.bridge.settings, order) or self._check_giver(order, rule)
        objection = objection or (rule.once if self.given[order.do] else None)
        if objection := objection or (rule.check_bridge and rule.check_bridge(self, order)):
            self.faults.append(refusal(order, objection))
            self.refused.append(order)
            return
        self.given[order.do].append(order)
        if order.do == "command" and order.to:
            self.commanded.append(order.to)
            if order.by != self.bridge.in_command:
                self.charge.append(order.to)

    def _check_giver(self, order: Order, rule: OrderForm) -> str | None:
        by = order.by
        if by in self.bridge.disabled:
            return "the station is disabled (rule 3.8)"
        if not rule.who or by not in STATIONS:
            return "that is for the crew of a small craft (rule 15.1)"
        role = "captain" if by == self.bridge.in_command else by
        if not rule.is_open_to(role, self.charge):
            who = "an officer" if rule.who == OFFICERS else " or ".join(map(spoken, rule.who))
            if rule.is_open_to(role, OFFICERS):
                return f"they must first be in charge of {who}, by commanding them (rule 3.5)"
            if role == "captain" and rule.who == OFFICERS:
                return "whoever has the captain's powers boosts instead (rule 3.6)"
            return f"that is for {who} (rule 3.5)"
        if self.can_act(by) or (rule.was_ordered and by != "first_officer" and rule.was_ordered(self, order)):
            return None
        ordered = {"sensors": ", or someone must order each scan", "comms": ", or someone must order coordination"}
        return f"{spoken(by)} is not commanded (rule 3.3). The captain must command them{ordered.get(by, '')}"

    def _check_dice(self, station: Station, dice: int) -> None:
        keeps, spent = self.bridge.keeps(station), self._spent[station]
        most = max(0, dice - keeps)
        if spent <= most or station in self.bridge.disabled:
            return
        if keeps:
            has = f"has {dice}D and must keep {keeps}D to run the section (rule 3.4). Drop an order, or get a boost"
        else:
            has = f"has {dice}D (rule 3.1). Drop an order"
        message = f"{title(station)} would spend {spent}D of Command, but {has}."
        self.faults.append(Fault(None, message, message))
        paid = [order for orders in self.given.values() for order in orders if order.by == station and order.rule.cost]
        self.refused += paid[most:]

    def warnings(self) -> Iterator[str]:
        bridge, dice = self.bridge, self.dice
        for officer in ESSENTIAL + (("wing",) if bridge.squadrons else ()):
            if officer not in self.commanded:
                yield f"{title(officer)} not commanded: {UNCOMMANDED[officer]}."
        for officer in OFFICERS:
            if dice[officer] < bridge.keeps(officer) and officer not in bridge.disabled:
                yield f"{title(officer)} has {dice[officer]}D, and needs {bridge.keeps(officer)}D to run the section."
        for kind, rule in ORDER_FORMS.items():
            if rule.warnings and self.given[kind]:
                yield from rule.warnings(self)


def unused_request(request: OrderKind, officer: Station, kind: OrderKind) -> Callable[[Ledger], Iterator[str]]:
    """The warning for an order that only lets an uncommanded officer do something (3.3)."""

    def warnings(ledger: Ledger) -> Iterator[str]:
        if officer in ledger.commanded:
            yield f"An {request} has no effect: {officer} is commanded already."
        elif len(ledger.given[request]) > len(ledger.given[kind]):
            yield f"An {request} is unused: {officer} does not {kind} for it."

    return warnings


def needless_second(kind: OrderKind) -> Callable[[Ledger], list[str]]:
    return lambda ledger: [f"A second {kind} adds little or nothing."] * (len(ledger.given[kind]) > 1)
