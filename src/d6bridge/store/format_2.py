"""Reading the steps of a battle from before effects, when each ship listed the gamemaster's modifiers for the turn."""

from collections.abc import Iterable, Iterator
from typing import Any

from d6bridge.rules.actions import Modify
from d6bridge.rules.schema import restore, to_plain
from d6bridge.rules.state import Battle

Change = dict[str, Any]


def with_effects(opening: Battle, changes: Iterable[Change]) -> Iterator[Change]:
    modified: dict[str, list[Modify]] = {}
    squadrons = {name: ship.squadrons for name, ship in opening.ships.items()}
    for change in changes:
        ships: dict[str, Change] = change.get("ships", {})
        squadrons |= {name: tuple(ship["squadrons"]) for name, ship in ships.items() if "squadrons" in ship}
        if listed := {name: ship["modifiers"] for name, ship in ships.items() if "modifiers" in ship}:
            modified |= restore(listed, dict[str, list[Modify]])
            effects = [each.effect(squadrons.get(name, ())) for name, of_ship in modified.items() for each in of_ship]
            kept = {name: {key: ship[key] for key in ship.keys() - {"modifiers"}} for name, ship in ships.items()}
            change = change | {"ships": kept, "effects": to_plain(effects)}
        yield change
