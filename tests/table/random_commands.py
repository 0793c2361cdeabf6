"""Commands and library jobs chosen at random, as people at a table might give them."""

import html
import json
import re

from d6bridge.formats.kinds import KINDS
from d6bridge.rules.damage.parts import parts_of
from d6bridge.rules.schema import to_plain
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import STATIONS
from d6bridge.table.combined.task import parties_in
from tests.effects import random_effect

BATTLE_SEED = 7_654_321_987_000
LATECOMERS = [
    {"sheet": "Wren corvette"},
    {"sheet": "Gnat interceptor", "hidden": True},
    {"sheet": "Gnat interceptor", "fighters": 3},
]


def button_on_page(rng, rig, person):
    """Any command that a button offers, each kind as often as any other, so that new ones are tried unasked."""
    page = "".join(rig.app.state.hub.regions.play(person.actor).values())
    commands = [json.loads(html.unescape(found)) for found in re.findall(r'<button[^>]* data-do="([^"]*)"', page)]
    kinds = {}
    for command in (each for sent in commands for each in (sent if isinstance(sent, list) else [sent])):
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
            ("add_effect", {"effect": to_plain(random_effect(rng, battle))}),
            ("hide", {"ship": ship, "hidden": rng.random() < 0.5}),
            ("reinforce", {"side": unit.side, "name": f"Late {rng.randint(10, 99)}", **rng.choice(LATECOMERS)}),
            ("set_objectives", {"objectives": [{"side": rng.choice(battle.sides), **objective}]}),
            ("modify", {"ship": ship, "code": rng.choice(["+2D", "-9D"])}),
        ]
    )


def battle_command(rng, rig, person):
    views = rig.app.state.hub.views.stations.of(rig.game, person.actor)
    if person is rig.gm and rng.random() < 0.7:
        return gamemaster_command(rng, rig)
    if views and rng.random() < 0.4:
        return station_command(rng, rig, rng.choice(views))
    return button_on_page(rng, rig, person)


def bridge_command(rng, rig, person):
    """For a bridge by itself. What has a form is not on a button."""
    ship, station = rng.choice(list(rig.battle.bridges)), rng.choice(STATIONS)
    forms = [
        ("try_something", {"station": station, "line": "A trick"}),
        ("call_roll", {"station": station, "against": "4D"}),
        ("set_officer", {"station": station, "command": f"{rng.randint(2, 6)}D"}),
        ("ready", {}),
    ]
    kind, fields = rng.choice(forms)
    return (kind, {"ship": ship} | fields) if rng.random() < 0.3 else button_on_page(rng, rig, person)


def scene_command(rng, rig, person):
    """For the combined action."""
    name = rng.choice([member.name for member in rig.table.task.members] or ["Nobody"])
    skill = rng.choice(["repair", "blaster", "sensors"])
    theirs = [
        ("enlist", {"skill": "3D", "name": "Quill"}),
        ("claim", {"name": name, "mine": rng.random() < 0.7}),
        *[("roll_for", {"name": name, "dice": {"total": rng.randint(6, 14)}})] * 3,
        ("take_back_for", {"name": name}),
    ]
    running = [
        ("load_party", {"party": rng.choice(parties_in(rig.table.catalog)), "skill": skill}),
        ("set_task", {"skill": skill}),
        ("clear_rolls", {}),
        ("discharge", {"name": name}),
    ]
    return rng.choice(theirs + running * (person is rig.gm))


def campaign_command(rng, rig, campaign):
    catalog = rig.table.catalog
    vessel = rng.choice(campaign.ship) if campaign.ship else None
    ship, person = {"ship": vessel.name if vessel else "None"}, rng.choice(campaign.people or ["Nobody"])
    sheet, scenario = rng.choice(catalog.own_first(Sheet)[:6]), rng.choice(["Duel", "Ambush", "Prize crew"])
    named = [
        *[("award", {"character_points": rng.randint(-20, 9), "to": rng.choice([None, person])})] * 2,
        ("award", {"credits": rng.randint(-9000, 900_000), "days": 1}),
        ("add_vessel", {"class": sheet, "name": rng.choice([None, "Cinder", "Tern"]), "buy": rng.random() < 0.5}),
        ("sell_vessel", ship | {"price": rng.randint(0, 5000)}),
        ("change_vessel", ship | {"name": f"Renamed {rng.randint(1, 9)}"}),
        ("add_flight", ship | {"class": "Gnat interceptor", "fighters": 2}),
        ("post_officer", ship | {"station": rng.choice(STATIONS), "character": person}),
        ("add_people", {"name": rng.choice(catalog.names(Character))}),
        ("remove_person", {"name": person}),
        ("plan_battle", {"scenario": scenario, "reward": 700}),
        ("make_whole", ship),
        ("improve", {"character": person, "skill": rng.choice(["gunnery", "repair"])}),
        ("change_campaign", {"rules": rng.choice(["", *catalog.names(RuleSet)])}),
        *[("begin_repair", ship | {"system": rng.choice([*(vessel.damage if vessel else ()), "hull"])})] * 2,
        ("start_campaign_battle", {"scenario": rng.choice([None, scenario]), "seed": BATTLE_SEED}),
        ("call_off_battle", {}),
        ("undo_campaign", {}),
    ]
    unnamed = [
        ("record_battle", {}),
        ("roll_repair", {}),
        ("roll_repair", {}),
        ("push_repair", {}),
        ("close_repair", {}),
    ]
    return rng.choice([(kind, {"campaign": campaign.name} | fields) for kind, fields in named] + unnamed)


def library_job(rng, rig, campaign):
    """Mostly to what the campaign uses."""
    catalog = rig.table.catalog
    used = [("character", name) for name in campaign.people[:3]] + [("ship", each.sheet) for each in campaign.ship] * 2
    used += [("scenario", episode.scenario) for episode in campaign.episode[:2]]
    used += [("rules", campaign.rules or catalog.default_rules)]
    own = [(kind, name) for kind, cls in KINDS.items() if kind != "campaign" for name in rig.table.library.names(cls)]
    kind, name = rng.choice(used + own)
    data = to_plain(catalog.get(KINDS[kind], name)) or {}
    edits = [{"name": f"{name[:20]} {rng.choice('ABC')}"}]
    if kind == "ship":
        weapons = [weapon | {"name": f"Gun {n}"} for n, weapon in enumerate(data.get("weapon", ()), rng.randint(1, 9))]
        edits += [{"weapon": weapons}, {"hull": f"{rng.randint(1, 6)}D"}]
    entry, scenario = {"kind": kind, "name": name}, {"scenario": rng.choice(catalog.own_first(Scenario)[:3])}
    return rng.choice(
        [
            *[("update", {"name": name, "entry": {"kind": kind, "data": data | rng.choice(edits)}})] * 5,
            ("copy", entry),
            ("delete", entry),
            ("revert", entry),
            ("undelete", {}),
            ("add_ship", scenario | {"sheet": rng.choice(catalog.own_first(Sheet)[:4]), "side": "red"}),
        ]
    )
