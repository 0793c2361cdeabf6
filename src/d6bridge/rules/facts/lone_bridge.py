"""Facts of a bridge by itself."""

from d6bridge.dice.code import Code
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import Station, title


def order_words(order: Order) -> str:
    """With no map, an order may name nothing, or have a few words in place of its target, arc or part."""
    is_bare = order == Order(order.by, order.do, note=order.note) if not order.rule.required else False
    words = order.rule.title.lower() if is_bare else str(order)
    return f"{words}: {order.note}" if order.note else words


class OrdersChanged(Fact, frozen=True, tag="orders_changed"):
    topic = "declare"
    unit: str
    station: Station
    given: tuple[Order, ...] = ()
    taken_back: tuple[Order, ...] = ()
    held: tuple[Order, ...] = ()

    def __str__(self) -> str:
        changes = (("takes back", self.taken_back), ("orders", self.given), ("has to wait with", self.held))
        told = " and ".join(f"{verb} “{'; '.join(map(order_words, orders))}”" for verb, orders in changes if orders)
        return f"{title(self.station)} on {self.unit} {told}."


class OfficerSet(Fact, frozen=True, tag="officer_set"):
    topic = "declare"
    unit: str
    station: Station
    command: Code
    name: str = ""

    def __str__(self) -> str:
        who = f"is {self.name}, with" if self.name else "has"
        return f"{title(self.station)} on {self.unit} now {who} Command {self.command}."


class TurnOpened(Fact, frozen=True, tag="turn_opened"):
    topic = "turn"
    turn: int

    def __str__(self) -> str:
        return f"Turn {self.turn} begins, and every Command die is back."


class RollMade(Fact, frozen=True, tag="roll_made"):
    """`opposed` is the pool that rolled the number `needed`. `damage` is the total of a hit's damage roll."""

    topic = "roll"
    unit: str
    station: Station
    what: str
    total: int
    needed: int | None = None
    success: bool | None = None
    opposed: Code | None = None
    damage: int | None = None
    is_shot: bool = False

    @property
    def verdict(self) -> str:
        if self.success is None:
            return ""
        return (("a failure", "a success"), ("a miss", "a hit"))[self.is_shot][self.success]

    def __str__(self) -> str:
        against = "" if self.needed is None else f" against {self.needed}"
        against += f", rolled on {self.opposed}" if self.opposed else ""
        verdict = f", {self.verdict}" if self.verdict else ""
        damage = "" if self.damage is None else f" Damage roll: {self.damage}."
        return f"{title(self.station)} on {self.unit}, {self.what}: {self.total}{against}{verdict}.{damage}"
