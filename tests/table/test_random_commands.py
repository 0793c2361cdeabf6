"""Battles of random commands: the table never sticks, keeps its secrets, and shows and stores what it holds."""

import html
import json
import os
import random
import re

import pytest
from msgspec import ValidationError

from d6bridge.errors import D6Error
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.schema import to_json
from d6bridge.rules.stations import STATIONS
from d6bridge.table.table import Table
from tests.table.rig import convoy

SEEDS = int(os.environ.get("D6BRIDGE_TEST_SEEDS", 1))  # raise it for a longer search
SCENARIOS = ["Convoy", "Ambush", "Blockade run", "Prize crew", "Grain convoy", "Rust and luck", "Torpedo run"]
LATECOMERS = [
    {"sheet": "Wren corvette"},
    {"sheet": "Gnat interceptor", "hidden": True},
    {"sheet": "Gnat interceptor", "fighters": 3},
]
BATTLE_SEED = 7_654_321_987_000


def button_on_page(rng, rig, person):
    """Any command that a button offers, each kind as often as any other, so that new ones are tried unasked."""
    page = "".join(rig.app.state.hub.regions.play(person.actor).values())
    commands = [json.loads(html.unescape(found)) for found in re.findall(r'<button[^>]* data-do="([^"]*)"', page)]
    kinds = {}
    for command in commands:
        kinds.setdefault((command["type"], command.get("order", {}).get("do", "")), []).append(command)
    kinds.pop(("dismiss", ""), None)
    command = rng.choice(kinds[rng.choice(sorted(kinds))]) if kinds else {"type": "throw"}
    return command.pop("type"), command


def order_from_form(rng, view):
    forms = [offer for offer in view.offers if offer.questions]
    offer = rng.choice(forms) if forms else None
    order = {"by": view.station, "do": offer.kind if offer else "link"}
    for question in offer.questions if offer else ():
        order |= rng.choice(question.choices).fields if question.choices else {}
    return order


def station_command(rng, rig, view):
    battle = rig.battle
    own = battle.ships[view.ship]
    people, weapons = list(own.aboard) or ["Nobody"], [weapon.name for weapon in own.sheet.weapon] or ["Nothing"]
    team = {"members": rng.sample(people, min(2, len(people))), "battery": rng.choice([None, *own.sheet.batteries])}
    kind, fields = rng.choice(
        [
            *[("add_order", {"order": order_from_form(rng, view)})] * 4,
            *[("ready", {})] * 3,
            ("set_course", {"turn": rng.randint(-180, 180), "speed": rng.randint(0, 14)}),
            ("steer_to", {"x": rng.randint(-9, 40), "y": rng.randint(-9, 9)}),
            ("set_target", {"target": rng.choice([unit.name for unit in battle.units()])}),
            ("set_shots", {"weapon": rng.choice(weapons), "shots": rng.choice([None, 0, 1, 3])}),
            ("set_repair", {"part": rng.choice(list(parts_of(own)))}),
            ("move_power", {"take": rng.choice(list(parts_of(own))), "give": rng.choice(list(parts_of(own)))}),
            ("add_team", {"team": team}),
            ("spend", {"character": rng.choice(people), "effort": {"character_points": rng.randint(0, 2)}}),
        ]
    )
    return kind, {"ship": view.ship, **fields}


def gamemaster_command(rng, rig):
    battle = rig.battle
    ship, unit, station = rng.choice(list(battle.ships)), rng.choice(list(battle.units())), rng.choice(STATIONS)
    objective = {"goal": rng.choice(["escape", "destroy", "capture", "protect"]), "ships": [ship], "turn": 9}
    return rng.choice(
        [
            *[("proceed", {})] * 16,
            ("throw", {"total": rng.randint(1, 30)}),
            ("configure", {"real_dice": rng.random() < 0.3}),
            ("set_damage", {"unit": unit.name, "part": rng.choice(list(parts_of(unit))), "lost": rng.randint(0, 12)}),
            ("place", {"unit": unit.name, "x": rng.randint(0, 9), "y": 0, "heading": 0}),
            ("disable", {"ship": ship, "station": station}),
            ("reinforce", {"side": unit.side, "name": f"Late {rng.randint(10, 99)}", **rng.choice(LATECOMERS)}),
            ("set_objectives", {"objectives": [{"side": rng.choice(battle.sides), **objective}]}),
            ("modify", {"ship": ship, "code": rng.choice(["+2D", "-9D"])}),
        ]
    )


def any_command(rng, rig, person):
    views = rig.app.state.hub.views.stations.of(rig.game, person.actor)
    if person is rig.gm and rng.random() < 0.7:
        return gamemaster_command(rng, rig)
    if views and rng.random() < 0.4:
        return station_command(rng, rig, rng.choice(views))
    return button_on_page(rng, rig, person)


def look(rig, person):
    hub, game = rig.app.state.hub, rig.game
    shown = to_json(hub.views.everything(person.actor)).decode() + "".join(hub.regions.play(person.actor).values())
    if person is rig.watcher:
        shown += "".join(hub.regions.tv().values())
    if person is not rig.gm:
        side, scenario = game.side_of(person.actor.id), game.journal.scenario
        unknown = [u.name for u in game.battle.units() if (u.hidden or u.status == "absent") and u.side != side]
        seen = [name for event in rig.events() if event.audience is None for name in event.about]
        told = " ".join([scenario.briefing, *(tip.text for tip in scenario.tip), *seen])
        secrets = [name for name in unknown if name not in told] + [str(game.battle.seed), scenario.notes[:40]]
        assert not [
            shown[max(0, at - 150) : at + 50] for secret in secrets if secret and (at := shown.find(secret)) >= 0
        ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_battle_of_random_commands(rig, scenario, seed):
    rng = random.Random(f"{scenario} {seed}")
    rig.gm.save("scenario", convoy())
    rig.start(scenario, BATTLE_SEED + seed)
    players = [rig.player(name) for name in ("Ada", "Bo", "Cy")]
    for player in players[:2]:
        roles = [(crew["ship"], role["stations"]) for crew in player.view()["crews"] for role in crew["roles"]]
        ship, stations = rng.choice([role for role in roles if role[1]][:5])
        player.do("sit", ship=ship, stations=stations)
    accepted = 0
    for _ in range(120):
        person = rng.choice([rig.gm, rig.gm, *players])
        kind, fields = any_command(rng, rig, person)
        version, game = rig.version, rig.game
        try:
            person.do(kind, **fields)
            accepted += 1
        except (D6Error, ValidationError):
            assert rig.version == version, "A chore was refused"
            assert rig.game is game
        else:
            look(rig, rng.choice([person, *players, rig.watcher]))
    assert accepted > 20

    for step in range(200):
        if rig.battle.phase == "over":
            break
        rig.gm.do("end" if step > 12 and not rig.battle.pending else "proceed")
    for person in (rig.gm, rig.watcher, *players):
        look(rig, person)
    reopened = Table(rig.table.database).game
    assert (reopened.battle, reopened.seating, reopened.drafts) == (rig.battle, rig.game.seating, rig.game.drafts)
    assert rig.battle.phase == "over"
