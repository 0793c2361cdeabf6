"""How the chain of command leaves a station."""

from msgspec import Struct

from d6bridge.rules.crews.budget import NOT_COMMANDED
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.pools.craft_actions import actions_taken
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, UNCOMMANDED, Station
from d6bridge.table.views.stations.console import Console


class Standing(Struct, frozen=True):
    """`brief` is as much of the `text` as fits beside a station's name."""

    text: str
    brief: str
    is_hampered: bool


def standing_of(console: Console, station: Station) -> Standing:
    budget, bridge = console.budget, console.ship.bridge
    if station in console.ship.crew.disabled:
        return Standing("Disabled", "Disabled", True)
    if cockpit := console.ship.cockpit:
        actions = actions_taken(console.ship, console.plan)[cockpit.person(station)]
        price = f"{1 - actions}D to every roll" if actions > 1 else "a second costs 1D"
        text = f"{counted(actions, 'action')}: {price}" if actions else "One action is free"
        return Standing(text, text, actions > 1)
    if station == bridge.in_command:
        return Standing("In command", "In command", False)
    modifier = budget.modifier(station) if station in OFFICERS else None
    if station not in budget.commanded:
        is_boosted = modifier is not None and any(term != NOT_COMMANDED for term in budget.duty[station])
        boosted = f", {modifier.signed} with boosts" if modifier is not None and is_boosted else ""
        text = f"Not commanded: {UNCOMMANDED[station]}{boosted}"
        return Standing(text, text if station in ESSENTIAL else "Not commanded", True)
    by = " by the first officer" * (station in budget.charge)
    boost = f", {modifier.signed}" if modifier else ""
    return Standing(f"Commanded{by}{boost}{' to rolls' * bool(boost)}", f"Commanded{boost}", False)
