"""The terms in which departments bid for Command dice."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.steady import steady_chance
from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.orders import Order

MOST_ASSISTS = 3
_COSTS = {kind: rule.cost for kind, rule in ORDER_RULES.items()}


class CommandSupport(NamedTuple):
    """How a department stands with its superiors: its modifier, and its Command dice with boosts."""

    commanded: bool
    duty: Code
    dice: int


class Option(Struct, frozen=True, gc=False):
    """One way to do a job. `requests` are orders that gunnery must pay for on the department's behalf."""

    worth: float
    orders: tuple[Order, ...] = ()
    requests: tuple[Order, ...] = ()


# The first option costs nothing. Options of different jobs never conflict.
Job = Callable[[CommandSupport], list[Option]]

NOTHING = Option(0.0)


def odds(situation: Situation, pool: Pool, support: CommandSupport, needed: int, assists: int = 0) -> float:
    return steady_chance(pool.dice + support.duty.dice, pool.pips + support.duty.pips + assists, situation.wild, needed)


def dice_for(orders: tuple[Order, ...]) -> int:
    dice = 0
    for order in orders:
        dice += _COSTS[order.do]
    return dice


def with_assists(worth: float, first_pip: float, orders: tuple[Order, ...], assist: Order) -> list[Option]:
    """Orders with each number of assists, where every pip is taken to gain as much as the first."""
    return [Option(worth + pips * first_pip, orders + (assist,) * pips) for pips in range(MOST_ASSISTS + 1)]


def attempts(
    situation: Situation,
    support: CommandSupport,
    prize: float,
    pool: Pool,
    needed: int,
    orders: tuple[Order, ...],
    assist: Order,
    requests: tuple[Order, ...] = (),
) -> list[Option]:
    """A roll for a prize, with each number of assists."""
    return [
        Option(prize * odds(situation, pool, support, needed, pips), orders + (assist,) * pips, requests)
        for pips in range(MOST_ASSISTS)
    ]
