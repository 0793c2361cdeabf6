"""`battle`."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from d6bridge.advice.autoplay import fight
from d6bridge.cli.dice import roll_json
from d6bridge.cli.output import bar, console, dice_text, print_json, say
from d6bridge.cli.sources import captains, catalog
from d6bridge.formats.story import retold
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.deployment import start
from d6bridge.rules.events import Event
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

_STYLES = {"miss": "dim", "destroyed": "bold red", "withdrawn": "bold", "end": "bold", "reveal": "bold yellow"}
_ROUTINE = ("initiative", "slot", "declare", "evade")


def new_seed(given: int | None) -> int:
    """Short enough to type again."""
    return secrets.randbelow(1_000_000) if given is None else given


def battle(
    name: str, seed: int | None, chosen: Sequence[str], rolls: bool, rules: str | None, data: Path | None, as_json: bool
) -> None:
    scenario, seed = catalog(data).scenario(name, rules), new_seed(seed)
    state = start(scenario, seed)
    steps = fight(state, captains(chosen, state.sides))
    if as_json:
        log: list[dict[str, object]] = []
        for step in steps:
            state = step.battle
            log += map(_event_json, step.events)
        ending = {"winner": state.winner, "ending": state.ending.why if state.ending else None, "fates": state.fates}
        print_json(ending | {"turns": state.turn, "seed": seed, "rolls": state.rolls, "log": log})
        return
    say(
        (scenario.name, "bold"), f" (seed {seed}{f', {scenario.rules}' * bool(scenario.rules)})  {scenario.description}"
    )
    for objective in scenario.objective:
        say(f"{objective.side}: {objective}")
    for _, after, events in steps:
        if state.phase == "initiative":
            say()
            console().rule(f"Turn {state.turn}", align="left")
        if after.phase == "resolve" and state.phase != "resolve":
            say((f"Order: {', '.join(after.order)}", "dim"))
        for event in retold(events):
            if rolls or event.kind not in _ROUTINE:
                _print_event(event, rolls)
        if after.turn > state.turn or after.phase == "over":
            _print_ships(after)
        state = after


def _event_json(event: Event) -> dict[str, object]:
    rolls = [{"what": rolled.what, "needed": rolled.needed} | roll_json(rolled.roll) for rolled in event.rolls]
    return {"turn": event.turn, "kind": event.kind, "text": str(event), "data": event.data, "rolls": rolls}


def _print_event(event: Event, rolls: bool) -> None:
    say((event.text, _STYLES.get(event.kind, "")), " " * bool(event.effect), (event.effect, "yellow"))
    for rolled in event.rolls if rolls else ():
        against = "" if rolled.needed is None else f" against {rolled.needed}"
        say(
            (f"    {rolled.what}, {rolled.roll.pool}: ", "dim"),
            dice_text(rolled.roll),
            f"= {rolled.roll.total}{against}",
        )


def _print_ships(state: Battle) -> None:
    say()
    width = max(len(f"{ship.name} ({ship.side})") for ship in state.ships.values())
    for ship in state.ships.values():
        say(
            f"  {f'{ship.name} ({ship.side})':<{width}} ",
            (bar(ship.hull_left / ship.hull_points, 10), "green"),
            f" {_condition(ship)}",
        )


def _condition(ship: Ship) -> str:
    if not ship.fighting:
        return f"arrives on turn {ship.arrives}" if ship.status == "absent" else ship.status
    condition = model_of(ship).condition(ship)
    if ship.by_bands:
        return condition
    return f"{condition}, shields {' '.join(f'{arc} {shield_points(ship, arc)}' for arc in ARCS)}"
