"""Different ways to spend one officer's turn, before they are put into words."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any, NamedTuple

from d6bridge.advice.captains.best.jobs.option import Option
from d6bridge.advice.captains.best.menus import best_within, menu_of
from d6bridge.advice.captains.steady import GRADES, grade
from d6bridge.rules.orders import Order


class Idea(NamedTuple):
    """`lead` is the order that it is built round, or None if that is a course or a target, or nothing at all."""

    worth: float
    lead: Order | None
    lead_worth: float
    orders: tuple[Order, ...]
    fields: dict[str, Any]

    def covers(self, other: "Idea") -> bool:
        """Whether the point of another idea is part of this one already."""
        if other.lead and other.lead.do == "scan":  # which scan comes first, and gets the help, is the choice
            return other.lead == self.lead
        if other.lead:
            return any(
                order.roll == other.lead.roll if order.do == "assist" else order == other.lead for order in self.orders
            )
        return self.fields == other.fields if other.fields else not self.orders


def idle_worth(jobs: list[list[Option]]) -> float:
    return sum(options[0].worth for options in jobs if not options[0].orders)


def best_idea(jobs: list[list[Option]], actions: int, fields: dict[str, Any], worth: float = 0) -> Idea:
    graded, chosen = best_within(menu_of(jobs, actions), actions)
    orders = tuple(order for option in chosen for order in option.orders)
    return Idea(worth + graded / GRADES, None, inf, orders, fields)


def ideas_round_orders(
    jobs: list[list[Option]], actions: int, fields: dict[str, Any], worth: float = 0
) -> Iterator[Idea]:
    """For each thing that the officer might order, the best turn that includes it."""
    for place, options in enumerate(jobs):
        for lead in dict.fromkeys(option.orders[0] for option in options if option.orders and not option.requests):
            forced = [option for option in options if option.orders[:1] == (lead,) and not option.requests]
            if menu_of([forced], actions):
                idea = best_idea([forced, *jobs[:place], *jobs[place + 1 :]], actions, fields, worth)
                # An assist is the point of a play only if nothing else is.
                gain = -inf if lead.do == "assist" else max(option.worth for option in forced) - options[0].worth
                yield idea._replace(lead=lead, lead_worth=gain)


def different(ideas: Iterable[Idea]) -> list[Idea]:
    """The best idea, and the next best whose points are no part of a better one."""
    chosen: list[Idea] = []
    for idea in sorted(ideas, key=lambda idea: (-grade(idea.worth), -idea.lead_worth)):
        if not any(better.covers(idea) for better in chosen):
            chosen.append(idea)
    return chosen
