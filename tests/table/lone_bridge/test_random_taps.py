"""Everyone taps whatever their page offers."""

import html
import json
import re
from random import Random

import pytest

from d6bridge.errors import D6Error
from d6bridge.rules.crews.budget import without
from d6bridge.rules.lone_bridge.rolls import prospect

_BUTTON = re.compile(r'<button[^>]* data-do="([^"]+)"')
_FORMS = [
    {"type": "try_something", "ship": "Lantern", "station": "gunnery", "line": "A trick"},
    {"type": "try_something", "ship": "Lantern", "station": "captain", "line": "A bluff"},
    {"type": "call_roll", "ship": "Lantern", "station": "gunnery", "shots": 3, "against": "4D"},
    {"type": "call_roll", "ship": "Lantern", "station": "pilot", "modifier": "-9D"},
    {"type": "set_officer", "ship": "Lantern", "station": "captain", "command": "4D"},
    {"type": "set_officer", "ship": "Lantern", "station": "captain", "character": "Pell Marrow"},
    {"type": "configure", "real_dice": True},
    {"type": "proceed"},
]


def offered(person):
    commands = [json.loads(html.unescape(text)) for text in _BUTTON.findall(person.streamed())]
    return [each for command in commands for each in (command if isinstance(command, list) else [command])]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_tap_breaks_the_bridge_or_shows_the_enemy(rig, seed):
    rng = Random(seed)
    aboard = {"sheet": "Meridian cruiser", "party": "Lantern crew"} if seed % 2 else {"command": {"captain": "7D"}}
    rules = ["Full game", "Revised edition", "Lean game"][seed % 3]
    rig.gm.do("start_bridge", name="Lantern", seed=seed, rules=rules, stack_boosts=seed % 4 == 1, **aboard)
    rig.gm.do("add_bridge", name="Nightjar", sheet="Wren corvette")
    people = [rig.gm, rig.player("Ada", "captain", "pilot"), rig.player("Ben", "gunnery", "engineering")]
    for _ in range(150):
        person = rng.choice(people)
        by_type = {}
        for command in offered(person) + _FORMS:
            by_type.setdefault(command["type"], []).append(command)
        for kind in ("stand", "withdraw", "load_party", "enlist", "disable" * (rng.random() < 0.8)):
            by_type.pop(kind, None)
        command = dict(rng.choice(by_type[rng.choice(sorted(by_type))]))
        kind, before = command.pop("type"), rig.battle
        try:
            person.do(kind, **command)
        except D6Error:
            assert rig.battle is before
            continue
        if kind == "make_roll" and not rig.battle.pending:
            ship = before.ships[command["ship"]]
            if not (call := before.bridges[ship.name].call_of(command["station"])).team_size:
                made = [event for event in rig.events() if event.kind == "roll"][-call.shots]
                assert made.rolls[bool(call.against)].roll.pool == prospect(before, ship, call).first_pool
        for name, turn in rig.battle.bridges.items():
            ship = rig.battle.ships[name]
            assert ship.budget.legal and not without(ship.plan.orders, sum(ship.budget.given.values(), ()))
            assert not without(turn.spent, ship.plan.orders)
        assert "Nightjar" not in people[1].streamed() + json.dumps(people[1].view())
    for page in ("/gm", "/gm/log", "/gm/log.md", "/gm/odds", "/gm/rules", "/gm/battles", "/gm/campaign", "/tv"):
        assert rig.gm.get(page).status_code < 400
    before = rig.battle
    assert rig.upload(rig.gm.get("/gm/battle.json").content).is_success
    assert rig.battle.bridges == before.bridges
