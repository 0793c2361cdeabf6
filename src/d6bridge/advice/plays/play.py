"""What the coach offers."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import Station

MOST_PLAYS = 3
SHORT_WAY = 2.5  # a difference in range that makes no other course
LONG_SHOT = 0.1  # a play with less chance is offered only if nothing is better
TELLING_MEAN = 2.5  # below this, the chance of any damage says more than the damage to expect
STANDING_BY = "Stand by"


class Harm(Struct, frozen=True):
    """What a turn's fire does to `what`: the `chance` of any damage, the `mean` if it has one, and that of a `kill`."""

    what: str
    chance: float
    mean: float | None
    kill: float
    is_spread: bool = False  # the mean is over several targets
    system: str | None = None  # what is aimed at, in place of the hull


class Play(Struct, frozen=True, kw_only=True):
    """A station's whole turn: all of its `orders`, and the `fields` of the plan that it sets.

    `effect` is what it does, `also` whatever else it orders, and `price` what it gives up. `roll` is the dice and the
    number of its main roll, which has a `chance` `chance_to` do something. `details` are for those who ask.
    `worth` is the best captain's opinion of what it gains over doing nothing, and is never shown.
    `backing`, in a leader's play, is every command and boost that either leader would then have given.
    `hazard` is the chance that an asteroid damages the ship.
    `about` are the other ships that it turns on: any that we guard, and those who would fire on us.
    `why` is a reason to take it that its figures do not show.
    `gap` is how far the move leaves the ship from the enemy or, if it `has_goal`, from where it must get to.
    """

    title: str
    effect: str
    also: str = ""
    price: str = ""
    roll: str = ""
    chance: float | None = None
    chance_to: str = ""
    why: str = ""
    details: list[str] = []
    orders: tuple[Order, ...] = ()
    fields: dict[str, Any] = {}
    worth: float = 0
    backing: tuple[Order, ...] = ()
    gap: tuple[str, float] | None = None
    has_goal: bool = False
    dealt: Harm | None = None
    suffered: Harm | None = None
    hazard: float = 0
    about: tuple[str, ...] = ()

    def applied(self, plan: Plan, station: Station) -> Plan:
        return with_part(plan, (station, *(order.by for order in self.orders)), self.orders, self.fields)


class Use(Struct, frozen=True):
    """One of a leader's orders, and what comes of it. For a command, that is the officer's own play.

    An order that is given more than once has a use for each die, after so many `earlier` ones.
    """

    order: Order
    play: Play
    earlier: int = 0


class Request(Struct, frozen=True):
    """A command or a boost that an officer might ask for, and what it would buy."""

    order: Order
    title: str
    effect: str
    worth: float


def with_part(plan: Plan, seats: tuple[Station, ...], orders: tuple[Order, ...], fields: dict[str, Any]) -> Plan:
    """The plan with these as all the orders of some seats."""
    return replace(plan, orders=(*(order for order in plan.orders if order.by not in seats), *orders), **fields)
