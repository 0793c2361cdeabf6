"""Every kind of order, through its record: it can be given, and giving it changes the battle."""

from random import Random

import pytest
from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.rules.actions import Advance, Declare, Disable, PickSlot
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.legality import legal_plan, problems
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.play import play
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.stations import STATIONS
from tests.support import CANNON, after, battle_of, command, craft, flights, offered_order, ship

TRIES = 60
BEAM = {**CANNON, "name": "Beam", "kind": "tractor", "arcs": {"back": 1}}
# What must be in the plan besides. An order that only permits another is tried with the one that it permits.
BESIDE = {
    "order_scan": [Order("sensors", "scan", target="Birch")],
    "order_coordination": [Order("comms", "link")],
    "coordinate": [Order("comms", "link")],
    "coordinate_fire": [Order("comms", "link"), Order("comms", "coordinate")],
}
BESIDE["coordinate"] += [
    Order("gunnery", "coordinate_fire", battery="Gun (front)", ally="Cedar", ally_battery="Gun (front)")
]


def busy_battle(seed):
    """One in which every order has something to work on."""
    worn = {"damage": {"front shields": 4, "engines": 1}, "command": dict.fromkeys(STATIONS, "12D")}
    battle = battle_of(
        ship("Ash", "blue", {"troops": 50}, squadron=flights("Moths"), **worn),
        ship("Cedar", "blue", x=1),
        craft("Pip", "blue", {"weapon": [CANNON]}, x=-1),
        ship("Elm", "blue", arrives=9),
        ship(
            "Birch", "red", {"space": 0, "weapon": [CANNON, BEAM]}, y=3, heading=180, resolve="wary", damage={"hull": 6}
        ),
        seed=seed,
    )
    ash, pip = battle.ships["Ash"], battle.ships["Pip"]
    ash.routes, ash.jump_plot = (("engines", "left shields"),), Settings().jump_plot - seed % 2
    ash.doom = pip.doom = ("generator", 3)
    pip.held_by = "Birch"
    return after(battle, Disable("Ash", "shields")) if seed % 3 == 0 else battle


def played(battle, name, orders):
    """What came of a turn, apart from the declaration itself; or None if the orders are refused."""
    plans = {
        "Cedar": Plan((*command("comms"), Order("comms", "link"))),
        name: Plan(orders, target="Birch", auto_evade=False),
    }
    told = []
    while battle.turn == 1 and battle.phase != "over":
        due = battle.waiting[0] if battle.waiting else None
        action = Advance()
        if battle.phase == "slots":
            action = PickSlot(due, battle.open_slots[0])
        elif battle.phase in ("declare", "redeclare"):
            action = Declare(due, legal_plan(battle, battle.ships[due], plans.get(due, Plan(target="Ash"))))
        battle, events = play(battle, action)
        told += [(event.fact, event.result, event.rolls) for event in events]
    return told


def has_an_effect(kind):
    rule, rng = ORDER_RULES[kind], Random(kind)
    for seed in range(TRIES):
        battle = busy_battle(seed)
        me = battle.ships["Ash" if rule.who else "Pip"]
        order = offered_order(rng, battle, me, rng.choice(rule.who or rule.seats), kind)
        beside = BESIDE.get(kind, [])
        idle = {"command": [order and order.to], "order_scan": ["sensors"], "order_coordination": ["comms"]}.get(
            kind, []
        )
        usual = (*command(*(station for station in STATIONS[1:] if station not in idle and rule.who)), *beside)
        if order and played(battle, me.name, (*usual, order)) != played(battle, me.name, usual):
            return True
    return False


@pytest.mark.parametrize("kind", ORDER_RULES)
def test_every_order_has_an_effect(kind):
    assert has_an_effect(kind)


@pytest.mark.slow
def test_an_order_with_no_effect_would_be_caught(monkeypatch):
    monkeypatch.setitem(ORDER_RULES, "jam", replace(ORDER_RULES["jam"], resolve=lambda context, ship: None))
    assert not has_an_effect("jam")


@pytest.mark.parametrize(
    "order",
    [
        Order("pilot", "evade", target="Birch"),
        Order("captain", "command", "pilot", arc="front"),
        Order("pilot", "plot_jump", shots=2),
    ],
)
def test_a_field_that_an_order_would_ignore_is_refused(order):
    battle = busy_battle(1)
    [problem] = problems(battle, battle.ships["Ash"], Plan((order,)))
    assert f"has no `{ORDER_RULES[order.do].ignored_fields(order)[0]}`" in problem


def test_a_kind_of_order_is_read_however_it_is_spelt():
    assert Order("shields", "Shut Down", arc="left") == Order("shields", "shut_down", arc="left")
    with pytest.raises(Unreadable, match="Did you mean 'evade'"):
        Order("pilot", "evaid")
