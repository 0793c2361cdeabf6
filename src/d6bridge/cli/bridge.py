"""`orders`, and the chain of command as a tree."""

from pathlib import Path

from msgspec.structs import asdict
from rich.tree import Tree

from d6bridge.cli.output import console, print_json, say, styled
from d6bridge.errors import Forbidden
from d6bridge.formats import toml
from d6bridge.formats.orders_file import OrdersFile, report
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import OFFICERS, STATIONS, UNCOMMANDED, Station, title

MOST_DICE_DRAWN = 12


def check(file: Path, as_json: bool) -> None:
    written = toml.load(file, OrdersFile)
    bridge = written.bridge
    outcome = command_budget(bridge, written.order)
    if as_json:
        print_json(asdict(report(bridge, written.order)))
    else:
        console().print(chain_of_command(bridge, written.order))
        say(("● spent  ○ left", "dim"), "\n")
        for warning in outcome.warnings:
            say(("Warning: ", "yellow"), warning)
        say(("These orders are legal.", "bold green") if outcome.legal else ("These orders are not legal.", "bold red"))
    if not outcome.legal:
        raise Forbidden(*outcome.problems)


def chain_of_command(bridge: Bridge, orders: tuple[Order, ...]) -> Tree:
    outcome, chief = command_budget(bridge, orders), bridge.in_command

    def node(station: Station) -> Tree:
        dice, left = outcome.dice[station], outcome.left[station]
        pips = "●" * (dice - left) + "○" * max(0, left) + " " if dice - min(0, left) <= MOST_DICE_DRAWN else ""
        label = styled((title(station), "bold"), f" {bridge.command(station)}  ", (pips, "cyan"))
        label.append(f"{left} left" if left >= 0 else f"{-left} too many", "" if left >= 0 else "bold red")
        if station in bridge.disabled:
            label.append(", disabled", "red")
        elif station in OFFICERS and outcome.modifier(station):
            label.append(f", rolls at {outcome.modifier(station).signed}", "yellow")
        elif station != chief and station not in outcome.commanded:
            label.append(f": {UNCOMMANDED[station]}", "dim")
        for order in dict.fromkeys(order for order in orders if order.by == station and order.do != "command"):
            label.append(f"\n  {order}{f' x{orders.count(order)}' if orders.count(order) > 1 else ''}", "italic")
        return Tree(label)

    tree, idle = node(chief), Tree(styled(("Not commanded", "dim")))
    deputy = node("first_officer")
    for station in STATIONS:
        if station != chief:
            parent = deputy if station in outcome.charge else tree if station in outcome.commanded else idle
            parent.children.append(deputy if station == "first_officer" else node(station))
    tree.children += [idle] * bool(idle.children)
    return tree
