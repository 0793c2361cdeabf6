"""The record that says all there is to say about one kind of order. Each stands in its department's module."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.budget import CommandBudget
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.hindsight import Hindsight, Outcome
from d6bridge.rules.orders import Order, OrderForm
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

_BLANK = dict(zip(Order.__struct_fields__[2:], Order.__struct_defaults__, strict=True))


class Choice(NamedTuple):
    """`fields` go into the order. Lists from several choices are joined."""

    label: str
    fields: dict[str, Any]


class Question(NamedTuple):
    label: str
    choices: list[Choice]


class Giver(NamedTuple):
    """A station that is thinking of an order, with the battle as it knows it."""

    battle: Battle
    ship: Ship
    budget: CommandBudget
    station: Station


class Param(NamedTuple):
    """Some of an order's fields: how to ask for them, and what can be wrong with them."""

    fields: tuple[str, ...]
    ask: Callable[[Giver], list[Question]]
    check: Callable[[PlanCheck, Order], str | None] | None = None


class Wording(NamedTuple):
    """An order as a player is offered it: what it is for, what it gives up, and what its roll has a chance of."""

    title: str
    purpose: str
    price: str = ""
    aim: str = "to succeed"


def worded(title: str, purpose: str, price: str = "", aim: str = "to succeed") -> Callable[..., Wording]:
    """For an order that always reads the same."""
    return lambda *_: Wording(title, purpose, price, aim)


class OrderRule(OrderForm, frozen=True):
    """An order's form, and what it does in a battle. `check` returns its objection, or None.

    `resolve` carries out all of a ship's orders of this kind, at `step`. Without one, the order is read by the rule
    that it modifies. `tells` knows the fact that says what came of the order, and `outcome` says it if none did.
    """

    resolve: Callable[[StepContext, Ship], None] | None = None
    params: tuple[Param, ...] = ()
    applies: Callable[[Battle, Ship], bool] | None = None  # or else it is not worth a button in this battle
    check: Callable[[PlanCheck, Order], str | None] | None = None
    wording: Callable[[Battle, Ship, Order], Wording] | None = None  # or else its name and its summary serve
    tells: Callable[[Fact, Order], bool] | None = None
    outcome: Callable[[Hindsight, Order], Outcome] | None = None

    @cached_property
    def fields(self) -> set[str]:
        return {field for param in self.params for field in param.fields} | ({"mode"} if self.modes else set())

    @cached_property
    def has_checks(self) -> bool:
        return bool(self.check) or any(param.check for param in self.params)

    def ignored_fields(self, order: Order) -> list[str]:
        """Those that were given, though this kind of order has no use for them."""
        return [name for name, blank in _BLANK.items() if name not in self.fields and getattr(order, name) != blank]

    def questions(self, giver: Giver) -> list[Question]:
        """What must be settled to give the order. One with no choices means that it cannot be given."""
        modes = Question("How", [Choice(label, {"mode": mode}) for mode, label in self.modes.items()])
        asks_mode = bool(self.modes) and not any("mode" in param.fields for param in self.params)
        asked = [question for param in self.params for question in param.ask(giver)] + [modes] * asks_mode

        def is_played(choice: Choice) -> bool:
            return giver.battle.settings.has(self.addition_for(choice.fields.get("mode") or choice.fields.get("roll")))

        return [Question(label, [*filter(is_played, choices)]) for label, choices in asked]
