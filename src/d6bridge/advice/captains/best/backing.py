"""The ways in which a captain and a first officer can back one officer, and the dice that they have to do it with."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.advice.captains.best.jobs.option import CommandSupport
from d6bridge.dice.code import MAX_DICE, Code
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import CommandBudget, command_budget
from d6bridge.rules.crews.standing_orders import COMMAND_DEPUTY
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, FIRST_OFFICER_CHARGES, Station

_BOOST_DEPUTY = Order("captain", "boost", "first_officer", "command")
_MOST_USEFUL = 20  # a leader's dice beyond these find nothing to buy


class Backing(NamedTuple):
    """What the leaders add for one officer, what it costs them, and how the officer then stands."""

    orders: tuple[Order, ...]
    captain: int
    deputy: int
    charges: int
    support: CommandSupport
    own_actions: int
    can_delegate: bool


def most_boosts(bridge: Bridge) -> int:
    return 2 if bridge.settings.stack_boosts else 1


def support_of(budget: CommandBudget, officer: Station) -> CommandSupport:
    # Only the wing's work depends on its number of dice; leaving it out lets other officers share their menus.
    dice = budget.dice[officer] if officer == "wing" else 0
    return CommandSupport(officer in budget.commanded, budget.modifier(officer), dice)


class Leaders:
    """What the captain and first officer have left to give, once the kept orders are paid for."""

    def __init__(
        self, bridge: Bridge, kept: tuple[Order, ...], fixed: frozenset[Station], players: frozenset[Station]
    ) -> None:
        chief = bridge.in_command
        self.bridge = bridge
        self.chief_free = chief not in fixed and chief not in bridge.disabled
        has_deputy = chief == "captain" and "first_officer" not in bridge.disabled
        deputy_wanted = "first_officer" in players or any(order.by == "first_officer" for order in kept)
        if has_deputy and self.chief_free and deputy_wanted and COMMAND_DEPUTY not in kept:
            kept += (COMMAND_DEPUTY,)
        budget = command_budget(bridge, kept)
        self.kept = kept
        self._deputy_on = "first_officer" in budget.commanded
        self._deputy_dice = budget.left["first_officer"] if has_deputy else 0
        self._deputy_boosts = most_boosts(bridge) - kept.count(_BOOST_DEPUTY) if self.chief_free and has_deputy else 0
        self.deputy_free = has_deputy and "first_officer" not in fixed and (self._deputy_on or self.chief_free)
        self.charges = FIRST_OFFICER_CHARGES - len(budget.charge)
        self.captain_dice = min(_MOST_USEFUL, max(0, budget.left[chief])) if self.chief_free else 0
        self._three_orders_paid = self.captain_dice >= len(set(ESSENTIAL) - set(budget.commanded))

    def for_deputy(self, spent: int) -> tuple[Order, ...]:
        """What the captain must order for the first officer to spend so many dice."""
        command = (COMMAND_DEPUTY,) * (spent > 0 and not self._deputy_on)
        return command + (_BOOST_DEPUTY,) * max(0, min(self._deputy_boosts, spent - self._deputy_dice))

    def captain_left(self) -> list[int]:
        """For each number of dice that the first officer might spend, the captain's dice for everyone else."""
        most = min(_MOST_USEFUL, max(0, self._deputy_dice + self._deputy_boosts)) * self.deputy_free
        return [self.captain_dice - len(self.for_deputy(spent)) for spent in range(most + 1)]

    def backings(self, officer: Station) -> tuple[Backing, ...]:
        given = tuple(order for order in self.kept if order.to in (officer, "first_officer"))
        found = _backings(self.bridge, officer, given, self.chief_free, self.deputy_free)
        if officer in ESSENTIAL and self._three_orders_paid:
            return tuple(backing for backing in found if backing.support.commanded) or found
        return found


@lru_cache(maxsize=1024)
def _backings(
    bridge: Bridge, officer: Station, given: tuple[Order, ...], chief_free: bool, deputy_free: bool
) -> tuple[Backing, ...]:
    """Every legal way for the free leaders to command and boost an officer, on top of the orders already given."""
    chief = bridge.in_command
    leaders: list[Station] = [*((chief,) if chief_free else ()), *(("first_officer",) if deputy_free else ())]
    # Only the wing gains more from the first officer's Command boost than from an action of the first officer's own.
    boosts = [Order(leader, "boost", officer) for leader in leaders] + [
        Order(leader, "boost", officer, "command") for leader in leaders if leader == chief or officer == "wing"
    ]
    rich = replace(bridge, codes=(Code(MAX_DICE),) * 2 + bridge.codes[2:])
    base = given + (COMMAND_DEPUTY,) * (deputy_free and COMMAND_DEPUTY not in given)
    as_given = command_budget(rich, base)
    found = []
    for command in ((), *((Order(leader, "command", officer),) for leader in leaders)):
        # A die is better spent on commanding an officer than on boosting one who is not commanded.
        most = most_boosts(bridge) if command or officer in as_given.commanded else 0
        for counts in product(range(most + 1), repeat=len(boosts)):
            added = command + tuple(boost for boost, count in zip(boosts, counts, strict=True) for _ in range(count))
            budget = command_budget(rich, base + added)
            if len(budget.refused) == len(as_given.refused):
                by_chief, in_charge = sum(order.by == chief for order in added), officer in budget.charge
                costs = by_chief, len(added) - by_chief, len(command) * in_charge
                own = max(0, budget.dice[officer] - bridge.keeps(officer))
                found.append(Backing(added, *costs, support_of(budget, officer), own, in_charge and deputy_free))
    return tuple(found)
