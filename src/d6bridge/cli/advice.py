"""`advise`."""

from pathlib import Path

from d6bridge.advice import advisor
from d6bridge.cli.bridge import chain_of_command
from d6bridge.cli.output import console, print_json, say
from d6bridge.cli.sources import catalog, one_of
from d6bridge.errors import Unreadable
from d6bridge.rules.deployment import start
from d6bridge.rules.schema import to_plain


def advise(name: str, typed: str | None, rules: str | None, data: Path | None, as_json: bool) -> None:
    battle = start(catalog(data).scenario(name, rules), 0)
    if typed is None:
        raise Unreadable(f"Name the ship to advise with --ship. Choose from: {', '.join(battle.ships)}.")
    ship = battle.ships[one_of("ship", typed, list(battle.ships))]
    plans = advisor.advise(battle, ship.name)
    if as_json:
        print_json({"ship": ship.name, "plans": to_plain(plans)})
        return
    for rank, advice in enumerate(plans, 1):
        plan = advice.plan
        console().rule(f"Plan {rank} for {ship.name}", align="left")
        say((advice.reason, "bold"))
        say("Shots: ", ", ".join(f"{weapon} {shots}" for weapon, shots in plan.shots.items()) or "none")
        if plan.repair:
            say(f"Repair: {plan.repair}")
        console().print(chain_of_command(ship.bridge, plan.orders), "")
