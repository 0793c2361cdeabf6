"""What a crew's set of orders comes to: whether it is legal, and what it leaves each station with."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, get_args

from msgspec import Struct

from d6bridge.dice.code import NO_DICE, Code
from d6bridge.dice.pool import Term
from d6bridge.rules.crews.bridge import Bridge, duty_boost
from d6bridge.rules.crews.cockpit import Cockpit
from d6bridge.rules.crews.ledger import Fault, Ledger, entry_sequence, refusal
from d6bridge.rules.orders import ORDER_FORMS, Order, OrderKind, switched_off
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, STATIONS, Station, spoken

NOT_COMMANDED: Term = ("not commanded", Code(-1))


class CommandBudget(Struct, frozen=True):
    """The outcome of a set of orders. `refused` are those that must go for the rest to be legal.

    `given` holds the accepted orders by kind, and `kinds` are those that have any.
    """

    faults: tuple[Fault, ...]
    warnings: tuple[str, ...]
    refused: tuple[Order, ...]
    given: dict[OrderKind, tuple[Order, ...]]
    kinds: tuple[OrderKind, ...]
    commanded: tuple[Station, ...]
    awaiting: tuple[Station, ...]  # those that can do next to nothing until they are commanded
    spent: tuple[Station, ...]  # those with no Command die left to spend
    charge: tuple[Station, ...]
    dice: dict[Station, int]
    left: dict[Station, int]
    spare: dict[Station, int]
    duty: dict[Station, tuple[Term, ...]]

    @property
    def legal(self) -> bool:
        return not self.faults

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(fault.message for fault in self.faults))

    def modifier(self, officer: Station) -> Code:
        return sum((code for _, code in self.duty[officer]), NO_DICE)


@lru_cache(maxsize=4096)
def command_budget(crew: Bridge | Cockpit, orders: tuple[Order, ...]) -> CommandBudget:
    return _bridge_budget(Ledger(crew, orders)) if isinstance(crew, Bridge) else _cockpit_budget(crew, orders)


def legal_orders(crew: Bridge | Cockpit, orders: tuple[Order, ...]) -> tuple[Order, ...]:
    """The orders that are left when the illegal ones, and all that hang on them, are struck out."""
    while refused := command_budget(crew, orders).refused:
        orders = without(orders, refused)
    return orders


@lru_cache(maxsize=4096)
def in_force(crew: Bridge | Cockpit, orders: tuple[Order, ...]) -> CommandBudget:
    """What declared orders come to now, since an officer may have been disabled after giving them."""
    return command_budget(crew, legal_orders(crew, orders))


def without(orders: Iterable[Order], unwanted: Iterable[Order]) -> tuple[Order, ...]:
    """Equal orders are struck out only as often as they are unwanted."""
    return tuple((Counter(orders) - Counter(unwanted)).elements())


def _accepted(given: dict[OrderKind, list[Order]], faults: list[Fault], **rest: Any) -> CommandBudget:
    return CommandBudget(
        faults=tuple(faults),
        given={kind: tuple(orders) for kind, orders in given.items()},
        kinds=tuple(kind for kind, orders in given.items() if orders),
        **rest,
    )


def _bridge_budget(ledger: Ledger) -> CommandBudget:
    bridge = ledger.bridge
    duty: dict[Station, tuple[Term, ...]] = dict.fromkeys(OFFICERS, ())
    duty |= {officer: (NOT_COMMANDED,) for officer in ESSENTIAL if officer not in ledger.commanded}
    for boost in ledger.given["boost"]:
        if boost.to and boost.skill == "duty":
            duty[boost.to] += ((f"{spoken(boost.by)}'s boost", duty_boost(bridge, boost.by)),)
    left = {station: ledger.left(station) for station in STATIONS}
    return _accepted(
        ledger.given,
        ledger.faults,
        warnings=tuple(dict.fromkeys(ledger.warnings())),
        refused=tuple(ledger.refused),
        commanded=tuple(ledger.commanded),
        awaiting=tuple(s for s in STATIONS if s not in (bridge.in_command, *ESSENTIAL, *ledger.commanded)),
        spent=tuple(s for s in STATIONS if left[s] <= bridge.keeps(s)),
        charge=tuple(ledger.charge),
        dice=ledger.dice,
        left=left,
        spare={s: max(0, left[s] - bridge.keeps(s)) if ledger.can_act(s) else 0 for s in STATIONS},
        duty=duty,
    )


def _cockpit_budget(cockpit: Cockpit, orders: tuple[Order, ...]) -> CommandBudget:
    """A small craft has no Command to spend. Its people pay for their actions in dice off their rolls."""
    given: dict[OrderKind, list[Order]] = {kind: [] for kind in ORDER_FORMS}
    faults = []
    for order in sorted(orders, key=entry_sequence):
        rule = order.rule
        if objection := switched_off(cockpit.settings, order):
            faults.append(refusal(order, objection))
        elif not rule.seats:
            faults.append(refusal(order, "that needs a ship with a bridge (rule 15.1)"))
        elif order.by not in rule.seats or order.by not in cockpit.stations:
            faults.append(refusal(order, "that is for another seat (rule 15.1)"))
        elif order.by in cockpit.disabled:
            faults.append(refusal(order, "the station is disabled (rule 3.8)"))
        elif rule.once and given[order.do]:
            faults.append(refusal(order, rule.once))
        else:
            given[order.do].append(order)
    none = dict.fromkeys(get_args(Station), 0)
    refused, duty = tuple(fault.culprit for fault in faults), dict.fromkeys(none, ())
    return _accepted(
        given,
        faults,
        warnings=(),
        refused=refused,
        commanded=(),
        awaiting=(),
        spent=(),
        charge=(),
        dice=none,
        left=none,
        spare=none,
        duty=duty,
    )
