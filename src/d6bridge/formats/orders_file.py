"""An orders file: one bridge's Command and one turn's orders, with no battle around them."""

from typing import Annotated

from msgspec import Meta, Struct

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.rules.crews.bridge import Bridge, command_codes, require_ratings
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.orders import MAX_ORDERS, Order
from d6bridge.rules.schema import Count, Line
from d6bridge.rules.setup.settings import Settings, SomeSettings, overlaid
from d6bridge.rules.stations import OFFICERS, STATIONS, Station


class BridgeTerms(SomeSettings, frozen=True):
    name: Line = ""
    squadrons: Count = 0
    group_commanders: Count = 0
    disabled: tuple[Station, ...] = ()
    command: dict[Station, Code] = {}

    @property
    def settings(self) -> SomeSettings:
        return SomeSettings(**{field: getattr(self, field) for field in Settings.__struct_fields__})


class OrdersFile(BridgeTerms, frozen=True):
    order: Annotated[tuple[Order, ...], Meta(max_length=MAX_ORDERS)] = ()

    def __post_init__(self) -> None:
        if "captain" not in self.command:
            raise Unreadable('The captain\'s Command is missing. Add captain = "5D", say, under [command].')
        require_ratings(*self.command.values())

    @property
    def bridge(self) -> Bridge:
        settings = overlaid(Settings(), self.settings)
        disabled = tuple(station for station in STATIONS if station in self.disabled)
        return Bridge(command_codes(self.command, settings), disabled, self.squadrons, self.group_commanders, settings)


class OrdersReport(Struct, frozen=True):
    """What a set of orders comes to, for programs."""

    legal: bool
    problems: tuple[str, ...]
    warnings: tuple[str, ...]
    command: dict[Station, str]
    left: dict[Station, int]
    commanded: tuple[Station, ...]
    modifier: dict[Station, str]


def report(bridge: Bridge, orders: tuple[Order, ...]) -> OrdersReport:
    outcome = command_budget(bridge, orders)
    return OrdersReport(
        legal=outcome.legal,
        problems=outcome.problems,
        warnings=outcome.warnings,
        command={station: str(bridge.command(station)) for station in STATIONS},
        left=outcome.left,
        commanded=outcome.commanded,
        modifier={officer: outcome.modifier(officer).signed for officer in OFFICERS},
    )
