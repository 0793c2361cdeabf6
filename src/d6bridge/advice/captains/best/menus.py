"""The best that one department can do with each number of dice."""

from collections import Counter
from collections.abc import Iterable, Iterator

from d6bridge.advice.captains.best.jobs.option import NOTHING, CommandSupport, Job, Option, dice_for
from d6bridge.advice.captains.steady import GRADES
from d6bridge.rules.orders import Order

MOST_ACTIONS = 12
MOST_REQUESTS = 2
DIE = 1  # in grades, so that no die is spent for nothing

# By the dice that the department spends and those that it asks of gunnery: the grade, and the options chosen.
Menu = dict[tuple[int, int], tuple[int, tuple[Option, ...]]]


def menu_of(jobs: Iterable[list[Option]], most_actions: int = MOST_ACTIONS) -> Menu:
    """The best choice of one option from every job, at each price."""
    menu: Menu = {(0, 0): (0, ())}
    for options in jobs:
        if len(options) == 1 and options[0] is NOTHING:
            continue
        combined: Menu = {}
        for option in options:
            dice, asks = dice_for(option.orders), len(option.requests)
            if option.worth <= options[0].worth and option is not options[0] and not options[0].orders:
                continue  # no better than doing nothing
            worth = round(option.worth * GRADES) - DIE * (dice + asks)
            for (actions, asked), (so_far, chosen) in menu.items():
                if actions + dice <= most_actions and asked + asks <= MOST_REQUESTS:
                    rival = combined.get(size := (actions + dice, asked + asks))
                    if rival is None or so_far + worth > rival[0]:
                        combined[size] = (so_far + worth, (*chosen, option))
        menu = combined
    return menu


def best_within(menu: Menu, actions: int, requests: int = 0) -> tuple[int, tuple[Option, ...]]:
    fitting = (entry for (dice, asked), entry in menu.items() if dice <= actions and asked == requests)
    return max(fitting, key=lambda entry: entry[0])


def options_of(
    jobs: list[Job], support: CommandSupport, given: tuple[Order, ...], is_fixed: bool
) -> list[list[Option]]:
    """Each job's options once some orders are given: what is ordered already is free, and is not ordered twice."""
    if not (given or is_fixed):
        return [job(support) for job in jobs]
    return [list(_around(job(support), given, is_fixed)) or [NOTHING] for job in jobs]


def _kind(order: Order) -> tuple[object, ...]:
    return order.do, order.roll, order.mode == "full"


def _around(options: list[Option], given: tuple[Order, ...], is_fixed: bool) -> Iterator[Option]:
    counts = Counter(map(_kind, given))
    taken = {order.do for order in given} - {"assist"}
    for option in options:
        unmatched = dict(counts)
        needed = []
        for order in option.orders + option.requests:
            if unmatched.get(kind := _kind(order)):
                unmatched[kind] -= 1
            else:
                needed.append(order)
        if not (needed and is_fixed) and not any(order.do in taken for order in needed):
            requests = tuple(order for order in needed if order in option.requests)
            yield Option(option.worth, tuple(order for order in needed if order not in requests), requests)
