"""Whole battles of random legal orders, overrides and real dice, checked at every step."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Effort
from d6bridge.errors import D6Error
from d6bridge.formats.bundle import bundled
from d6bridge.rules import actions
from d6bridge.rules.damage.condition import extra_power
from d6bridge.rules.damage.parts import capacity, parts_of
from d6bridge.rules.departments.comms import jamming_against
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.fire.aiming import volleys
from d6bridge.rules.fire.evasion import evasion_of
from d6bridge.rules.knowledge import heard_by, hidden_from, seen_by
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.orders import Order, Plan, Team, TeamJob
from d6bridge.rules.play import play
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.schema import restore, to_json, to_plain
from d6bridge.rules.setup.adventure import OWN_SHIP_GOALS, Goal, Objective, TerrainKind
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import OFFICERS, STATIONS, Station
from d6bridge.rules.turn import DECISIONS
from tests.effects import random_effect
from tests.support import CANNON, battle_of, craft, flights, offered_order, person, ship

SEED = 918_273_645
BATTLES = 21
RULE_SETS = list(bundled("rules").values())
TURNS = 12
WEAPONS = [
    {**CANNON, "arcs": {"front": 6, "left/right": 4, "turret": 3}, "damage": "6D"},
    {**CANNON, "name": "Ion", "arcs": {"turret": 2}, "kind": "ion"},
    {**CANNON, "name": "Hook", "arcs": {"turret": 1}, "kind": "tractor", "ranges": [2, 5, 10]},
    {**CANNON, "name": "Torpedo", "arcs": {"turret": 4}, "ammo": 3, "reload": 2, "scale": "starfighter"},
]


def set_up(rng, rules):
    def vessel(name, side, **entry):
        sheet = {"weapon": WEAPONS, "command": rng.choice(["4D", "7D", "9D", "12D"]), "tactics": "6D", "length_m": 900}
        return ship(name, side, sheet, x=rng.uniform(-20, 20), y=rng.uniform(-20, 20), **entry)

    people = [
        person(name, 9, 2, command="8D", gunnery="4D", repair="4D") for name in ("Oda", "Pike", "Quill", "Rue", "Sol")
    ]
    scene = {
        "terrain": [
            {"kind": kind, "x": rng.randint(-30, 30), "y": rng.randint(-30, 30), "radius": 6}
            for kind in get_args(TerrainKind)
        ],
        "squadron": [{"name": "Strays", "class": "Dart", "side": "red", "fighters": 3, "arrives": 2}],
        "objective": rng.choice([[], [{"side": "blue", "goal": "disable", "ships": ["Birch", "Dogwood", "Elm"]}]]),
    }
    return battle_of(
        vessel("Ash", "blue", officers={"captain": "Oda", "pilot": "Pike"}, aboard=["Quill"]),
        vessel("Cedar", "blue", squadron=flights("Moths", "Midges", fighters=7), group_commanders=["1D"]),
        vessel("Birch", "red", squadron=flights("Wasps", "Gnats", fighters=4)),
        vessel("Dogwood", "red", hidden=True, squadron=flights("Owls", fighters=2)),
        craft("Pip", "blue", {"weapon": WEAPONS[2:]}, carrier="Cedar", officers={"pilot": "Rue", "gunnery": ["Sol"]}),
        craft("Kit", "red", x=rng.uniform(-9, 9), resolve="wary"),
        vessel("Elm", "red", arrives=6),
        vessel("Fir", "blue", arrives=9),
        vessel("Gorse", "green", damage={"engines": 6, "hull": 6}, resolve="wary"),
        scene=scene,
        people=people,
        seed=SEED + rng.randrange(1000) * 10**10,
        **to_plain(rules.settings)
        | {"wild": rng.choice(["cancel", "explode", "off"]), "stack_boosts": rng.random() < 0.5},
    )


def random_order(rng, battle, me, kind):
    """Mostly one that the order's own record offers, so that a new kind of order is tried without more ado."""
    by = rng.choice([*(ORDER_RULES[kind].seats if me.cockpit else ORDER_RULES[kind].who) * 4, "first_officer"])
    if kind == "surrender" and rng.random() < 0.97:
        return None
    order = offered_order(rng, battle, me, by, kind)
    if kind == "assist" and order:
        named = [
            {},
            {},
            {"battery": rng.choice(list(me.sheet.batteries))},
            {"squadron": "Moths"},
            {"system": "engines"},
        ]
        return replace(order, **rng.choice(named))
    return order


def random_plan(rng, battle, me):
    orders = [Order(me.bridge.in_command, "command", to) for to in STATIONS[1:] if rng.random() < 0.6]
    given = [*rng.choices(list(ORDER_RULES), k=20), "link", "coordinate", "coordinate_fire", "transfer", "command"]
    orders += filter(None, [random_order(rng, battle, me, kind) for kind in given])
    jobs = [*((None, job) for job in get_args(TeamJob)), *((battery,) for battery in me.sheet.batteries)]
    teams = [
        Team(tuple(rng.sample(list(me.aboard), rng.randint(1, 2))), None, *rng.choice(jobs))
        for _ in range(2 if me.aboard else 0)
    ]
    wanted = Plan(
        tuple(orders),
        turn=rng.uniform(-190, 190),
        speed=rng.uniform(-1, 13),
        target=rng.choice([None, *(unit.name for unit in battle.units())]),
        shots={weapon.name: rng.randint(0, 3) for weapon in me.sheet.weapon},
        repair=rng.choice([None, *parts_of(me)]),
        teams=tuple(teams),
        auto_evade=rng.random() < 0.8,
        joint_fire=rng.random() < 0.9,
    )
    return legal_plan(battle, me, wanted)


def random_objective(rng, battle):
    side, goal = rng.choice(battle.sides), rng.choice(get_args(Goal))
    ships = [name for name, ship in battle.ships.items() if goal in OWN_SHIP_GOALS or ship.side != side]
    ships = rng.sample(ships, min(len(ships), rng.randint(0, 2)))
    place = {"x": 0, "y": 0, "radius": 15} if goal == "reach" else {}
    return Objective(side, goal, tuple(ships), battle.turn + rng.randint(0, 3), **place)


def random_override(rng, battle):
    name, unit, station = rng.choice(list(battle.ships)), rng.choice(list(battle.units())), rng.choice(STATIONS)
    side, hidden, arrives = rng.choice(battle.sides), rng.random() < 0.3, battle.turn + rng.randint(0, 1)
    newcomer = ShipEntry(f"Comer {len(battle.ships)}.", "New", side, hidden=hidden, arrives=arrives)
    return rng.choice(
        [
            actions.SetDamage(unit.name, rng.choice(parts_of(unit)), rng.choice([0, 0, 2, 5, 50])),
            actions.Place(unit.name, rng.randint(-9, 9), rng.randint(-9, 9), rng.randint(-360, 360)),
            actions.Disable(name, station, rng.random() < 0.7),
            actions.Disable(name, "shields"),
            actions.Modify(name, Code(rng.randint(-9, 3)), rng.choice([None, station])),
            actions.AddEffect(random_effect(rng, battle)),
            *(actions.EndEffect(effect.name) for effect in battle.effects[-1:]),
            actions.Hide(name, rng.random() < 0.6),
            actions.Spring(name),
            actions.RuleBoarding(name, rng.choice(["at_table", "by_dice", "boarders", "defenders"])),
            actions.Spend("Pip", "Rue", Effort(0, True)),
            actions.Withdraw(name, rng.random() < 0.3),
            actions.End(),
            actions.SetObjectives(tuple(random_objective(rng, battle) for _ in range(rng.randint(0, 3)))),
            actions.AddUnit(newcomer, sheets=(replace(unit.sheet, name="New"),)),
            actions.Spend("Ash", rng.choice(["Oda", "Quill"]), rng.choice([Effort(2), Effort(0, True)])),
        ]
    )


def random_action(rng, battle):
    if battle.pending:
        return actions.Throw(total=rng.choice([None, rng.randint(-2, 40)]), point=rng.random() < 0.5)
    if battle.turn > TURNS:
        return actions.End()
    if battle.phase == "over":
        return actions.PlayOn()
    if rng.random() < 0.12:
        return random_override(rng, battle)
    if battle.phase == "slots":
        return actions.PickSlot(battle.waiting[0], rng.choice(battle.open_slots))
    if battle.phase in ("declare", "redeclare"):
        return actions.Declare(battle.waiting[0], random_plan(rng, battle, battle.ships[battle.waiting[0]]))
    hands = tuple((rng.choice(["Pip", *battle.ships]), rng.choice(STATIONS)) for _ in range(4))
    return actions.Advance(hands, rng.random() < 0.3, rng.choice([None, 2]), rng.random() < 0.5, offer_points=True)


@cache
def history(number):
    """The battle at its start, then each action with the battle and the events that came of it."""
    rng = Random(number)
    first = battle = set_up(rng, RULE_SETS[number % len(RULE_SETS)])
    steps = []
    while battle.phase != "over" or battle.turn <= TURNS:
        action, before = random_action(rng, battle), to_json(battle)
        try:
            following, events = play(battle, action)
            steps.append((action, following, events))
        except D6Error:
            assert isinstance(action, actions.Spend | actions.Withdraw | actions.Disable | actions.RuleBoarding)
            following = battle
        assert to_json(battle) == before, "play changed the battle that it was given"
        battle = following
    return first, steps


pytestmark = pytest.mark.slow
every_battle = pytest.mark.parametrize("number", range(BATTLES))


@every_battle
def test_no_budget_is_overspent(number):
    for action, battle, _ in history(number)[1]:
        if isinstance(action, actions.Declare) and not battle.ships[action.ship].cockpit:
            bridge, orders = battle.ships[action.ship].bridge, action.plan.orders
            for station, spent in Counter(order.by for order in orders if order.rule.cost).items():
                boosts = sum((order.do, order.to, order.skill) == ("boost", station, "command") for order in orders)
                keeps = max(1, bridge.group_commanders or bridge.squadrons) if station == "wing" else 1
                assert station not in bridge.disabled
                assert spent <= bridge.command(station).dice + boosts - keeps * (station in OFFICERS)


@every_battle
def test_nothing_is_created(number):
    for _, battle, _ in history(number)[1]:
        for unit in battle.units():
            assert all(0 < lost <= capacity(unit, part) for part, lost in unit.damage.items())
            assert (unit.hull_left == 0) == (unit.status == "destroyed")
            assert all(shots <= 3 for shots in unit.shots_fired.values())
        for me in battle.ships.values():
            power = {part: extra_power(me, part) for part in (*parts_of(me), "sensors", "comms")}
            assert sum(power.values()) == power["hull"] == 0
            assert max(power.values()) <= 2
            assert power["sensors"] >= -2 and power["comms"] >= -1 and power["thrusters"] >= -2
            assert sum(me.backup_in.values()) <= me.backup_spent <= 6
            assert all(min(one.character_points, one.force_points) >= 0 for one in me.aboard.values())


@every_battle
def test_a_replay_from_stored_states_gives_the_same_battle(number):
    battle, steps = history(number)
    for index, (action, expected, events) in enumerate(steps):
        if index % 7 == 0:
            battle = restore(to_plain(battle), Battle)
        battle, told = play(battle, restore(to_plain(action), actions.Action))
        assert (battle, told) == (expected, events)


@every_battle
def test_a_step_that_stops_at_every_roll_and_is_stored_comes_to_the_same(number):
    for _, battle, _ in history(number)[1][::9]:
        if battle.pending or battle.phase in (*DECISIONS, "over"):
            continue
        hands = tuple(product(battle.ships, get_args(Station)))
        expected = play(battle, actions.Advance(hands))
        while expected[0].pending:  # teams always roll for themselves
            following, events = play(expected[0], actions.Throw())
            expected = following, expected[1] + events
        paused, told = play(battle, actions.Advance(hands, real_dice=True, offer_points=True))
        while paused.pending:
            paused, events = play(restore(to_plain(paused), Battle), actions.Throw())
            told += events
        assert (paused, told) == expected
        if not any(event.kind == "hail" for event in told):  # which players need not answer
            for_all = [event for event in told if event.kind != "unfired"]  # which only players are told
            assert (paused, for_all) == play(battle, actions.Advance())


@every_battle
def test_a_side_knows_enough_to_work_out_its_own_pools(number):
    def pools(battle, me):
        guns = [(volley.target.name, volley.attack, volley.damage, volley.assist) for volley in volleys(battle, me)]
        return guns, tactics_pool(battle, me), evasion_of(battle, me), jamming_against(battle, me)

    for _, battle, _ in history(number)[1][::5]:
        if battle.phase == "resolve" and not battle.pending:
            me = battle.ships[battle.waiting[0]]
            known = seen_by(battle, me.side)
            targets = {me.plan.target, *(order.target for order in me.plan.orders)}
            # A small craft still pays for an action against a ship that was hidden after it declared.
            if not (me.cockpit and targets & hidden_from(battle, me.side)):
                assert pools(known, known.ships[me.name]) == pools(battle, me)


@every_battle
def test_no_side_learns_a_hidden_name_or_the_seed(number):
    """What it saw before a ship was hidden, it still knows."""
    for _, battle, events in history(number)[1]:
        for side in ("blue", "red", None):
            hidden = hidden_from(battle, side)
            heard = [heard_by(event, side, hidden) for event in events]
            known = to_json([seen_by(battle, side), heard]).decode()
            assert not [secret for secret in (*hidden, str(SEED)) if secret in known]
        if battle.pending:
            assert str(SEED) not in to_json(seen_by(battle, "blue")).decode()


def test_the_random_battles_reach_every_action_and_phase():
    steps = [step for number in range(BATTLES) for step in history(number)[1]]
    plans = [action.plan for action, _, _ in steps if isinstance(action, actions.Declare)]
    assert {order.do for plan in plans for order in plan.orders} >= set(ORDER_RULES) - {
        "stop_generator",
        "struggle",
    }  # too rare
    assert any(plan.teams for plan in plans)
    assert any(battle.pending for _, battle, _ in steps)
    assert any(battle.phase == "redeclare" for _, battle, _ in steps)
    assert any(" and " in event.text for _, _, events in steps for event in events if event.kind == "hit")
