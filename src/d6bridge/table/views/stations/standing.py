"""How the chain of command leaves a station."""

from msgspec import Struct

from d6bridge.rules.crews.budget import NOT_COMMANDED
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.pools.craft_actions import actions_taken
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, UNCOMMANDED, Station
from d6bridge.table.views.stations.console import Console


class Standing(Struct, frozen=True):
    """A station that `awaits_die` can do next to nothing until a leader commands it."""

    text: str
    is_hampered: bool
    is_boosted: bool = False
    awaits_die: bool = False


def standing_of(console: Console, station: Station) -> Standing:
    budget, bridge = console.budget, console.ship.bridge
    if station in console.ship.crew.disabled:
        return Standing("Out of action", True)
    if person := console.ship.crew.person(station):
        actions = actions_taken(console.ship, console.plan)[person]
        price = f"{1 - actions}D to every roll" if actions > 1 else "a second costs 1D on every roll"
        return Standing(f"{counted(actions, 'action')}: {price}" if actions else "One action is free", actions > 1)
    if station == bridge.in_command:
        return Standing("In command", False)
    is_boosted = station in OFFICERS and any(term != NOT_COMMANDED for term in budget.duty[station])
    boost = f", boosted to {budget.modifier(station).signed} on every roll" if is_boosted else ""
    if station in budget.commanded:
        return Standing(f"Commanded{' by the first officer' * (station in budget.charge)}{boost}", False, is_boosted)
    if station == "sensors" and (scans := len(budget.given["order_scan"])):
        return Standing(f"No die from the captain, but ordered to make {counted(scans, 'scan')}", True)
    lack = f"{UNCOMMANDED[station]}{' on every roll' * (station in ESSENTIAL and not boost)}"
    return Standing(f"No die from the captain: {lack}{boost}", True, is_boosted, station not in ESSENTIAL)
