"""Whom an automatic captain would rather take than destroy, and other things that a gamemaster would notice."""

import pytest

from d6bridge.advice.autoplay import decide, fight
from d6bridge.advice.captains import CAPTAINS
from d6bridge.advice.captains.intent import AllyRequest, intent_of
from d6bridge.advice.captains.regular import regular_plan
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.facts.fire import Shot
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.units import Scan
from tests.support import CANNON, DART, Turn, armed, battle_of, craft, duel, flights, plan, ship

HEAVY = {**CANNON, "arcs": {"turret": 20}, "damage": "8D"}
BEAM = {**CANNON, "name": "Beam", "kind": "tractor", "arcs": {"turret": 2}}
FLAK = {**DART["weapon"][0], "name": "Flak", "scale": "starfighter", "arcs": {"turret": 2}}
WARSHIP = {"hull": "9D", "troops": 500, "space": 12, "weapon": [HEAVY, BEAM]}
ESCAPE = {"side": "blue", "goal": "escape"}


def beaten_players(goals=(), players=("blue",), **red):
    battle = battle_of(
        ship("Ash", "blue", damage={"hull": 8}),
        ship("Birch", "red", WARSHIP, y=10, **red),
        scene={"objective": goals, "players": players},
    )
    ash = battle.ships["Ash"]
    ash.scanned_by = {"red": Scan(1, ash.damage, (), ())}
    return battle


def spared(battle, request=None):
    return intent_of(battle, battle.ships["Birch"], request).spared


def test_a_beaten_players_ship_is_spared_unless_the_enemy_is_a_fanatic_or_told_otherwise():
    assert spared(beaten_players()) == {"Ash"}
    assert not spared(beaten_players(players=["red"]))
    assert not spared(beaten_players(resolve="fanatic"))
    assert not spared(beaten_players([{"side": "red", "goal": "destroy"}]))
    assert not spared(beaten_players(), AllyRequest(attack="Ash"))


def test_damage_that_no_scan_has_shown_earns_no_mercy():
    battle = beaten_players()
    battle.ships["Ash"].scanned_by = {}
    assert not spared(battle)


def test_a_captive_in_the_beam_has_the_chance_to_yield():
    battle = beaten_players(players=["red"])
    battle.ships["Ash"].hold()
    assert spared(battle) == {"Ash"}


@pytest.mark.parametrize("captain", CAPTAINS)
def test_a_fanatic_craft_is_caught_and_boarded_with_no_harm_and_no_vain_tries(captain):
    prey = craft("Pip", "blue", {"hyperdrive": 0, "space": 4, "maneuverability": "0D"}, y=20, resolve="fanatic")
    goals = [ESCAPE, {"side": "red", "goal": "capture"}]
    battle = battle_of(prey, ship("Birch", "red", WARSHIP), scene={"objective": goals})
    steps = list(fight(battle, dict.fromkeys(battle.sides, captain)))
    facts = [event.fact for step in steps for event in step.events]
    assert (steps[-1].battle.ships["Pip"].status, steps[-1].battle.ships["Pip"].damage) == ("captured", {})
    assert not [fact for fact in facts if isinstance(fact, Attempted) and fact.order.do == "board"]


def test_a_warship_with_no_beam_fires_only_flak_at_a_craft_that_runs():
    hunter = ship("Birch", "red", WARSHIP | {"weapon": [HEAVY, FLAK]})
    battle = battle_of(craft("Pip", "blue", y=10), hunter, scene={"objective": [ESCAPE]})
    assert regular_plan(battle, battle.ships["Birch"]).shots == {"Gun": 0, "Flak": 1}


def test_of_several_kinds_of_flak_only_the_one_that_suits_the_hull_is_fired():
    flak = [{**FLAK, "name": damage, "damage": damage} for damage in ("1D", "3D", "8D")]
    hunter = ship("Birch", "red", WARSHIP | {"weapon": flak})
    battle = battle_of(craft("Pip", "blue", {"hull": "4D"}, y=10), hunter, scene={"objective": [ESCAPE]})
    assert regular_plan(battle, battle.ships["Birch"]).shots == {"1D": 0, "3D": 1, "8D": 0}


@pytest.mark.parametrize("captain", ["regular", "best"])
def test_a_fighter_with_no_shot_yet_dodges_fully_as_it_closes_on_a_warship(captain):
    battle = battle_of(craft("Pip", "blue"), ship("Birch", "red", WARSHIP, y=60))
    battle.phase, battle.waiting = "declare", ("Pip",)
    made = decide(battle, captain).plan
    assert made.speed > 0 and Order("pilot", "evade", mode="full") in made.orders


def test_a_beam_keeps_a_small_craft_until_it_no_longer_reaches():
    battle = battle_of(ship("Ash", "blue", {"weapon": [BEAM]}), craft("Pip", "red", y=70))
    battle = Turn(battle, {"To hit": 99}, Ash=plan()).battle
    battle = Turn(battle, Pip=Plan(speed=5)).battle
    assert (battle.ships["Pip"].y, battle.ships["Pip"].held) == (70, True)
    assert not Turn(battle, {"Maneuver": 30}, Ash=plan(turn=180, speed=6, shots={"Beam": 0}))["Pip"].held


def test_a_captain_with_no_dice_to_spare_finds_one_to_aim_at_the_engines():
    battle = duel({"sheet": {"command": "3D"}}, scene={"objective": [{"side": "blue", "goal": "disable"}]})
    assert [order.system for order in regular_plan(battle, battle.ships["Ash"]).orders if order.do == "detail"] == [
        "engines"
    ]


def test_hopeless_guns_hold_their_fire():
    battle = duel({"sheet": armed(fire_control="0D")}, {"sheet": {"maneuverability": "14D"}})
    assert regular_plan(battle, battle.ships["Ash"]).shots == {"Gun": 0}


def test_fighters_that_cannot_hurt_a_hull_harry_after_their_first_pass():
    battle = duel({"squadron": flights("Moths")})
    harry = Order("wing", "mission", squadron="Moths", mode="harry", target="Birch")
    assert harry not in regular_plan(battle, battle.ships["Ash"]).orders
    battle = Turn(battle, Ash=plan(also="wing")).battle
    assert harry in regular_plan(battle, battle.ships["Ash"]).orders


def test_a_squadron_with_no_shot_sprints_and_keeps_its_missiles_from_fighters():
    assert Turn(duel({"squadron": flights("Moths")}, {"y": 60}), Ash=plan(also="wing"))["Moths"].y == pytest.approx(
        20, abs=0.1
    )
    [sting] = DART["weapon"]
    bomber = {**DART, "name": "Bomber", "weapon": [sting, sting | {"name": "Torpedoes", "damage": "9D"}]}
    _, sheet = ship("Ash", "blue")
    entries = [{"name": "Ash", "class": "Ash", "side": "blue", "squadron": [{"name": "Moths", "class": "Bomber"}]}]
    entries.append({"name": "Pip", "class": "Dart", "side": "red", "y": 5})
    battle = battle_of(ship("Ash", "blue"), scene={"ship": entries, "class": [sheet, DART, bomber]})
    turn = Turn(battle, Ash=plan(also="wing", shots={"Gun": 0}))
    assert [shot.battery for shot in turn.facts(Shot)] == ["Sting (front)"]


def test_a_craft_dodges_the_guns_that_reach_it_though_worse_ones_do_not():
    hunter = ship("Birch", "red", {"weapon": [CANNON, FLAK | {"damage": "9D", "ranges": [1, 2, 3]}]})
    battle = battle_of(craft("Pip", "blue", y=30), hunter, scene={"objective": [ESCAPE]})
    battle = Turn(battle, until="declare").battle
    assert "evade" in [order.do for order in decide(battle, "regular").plan.orders]


def after_a_craft(prey_at, held=False, **hunter):
    prey = craft("Pip", "blue", {"hyperdrive": 0}, y=prey_at)
    goals = [ESCAPE, {"side": "red", "goal": "capture"}]
    battle = battle_of(prey, ship("Birch", "red", WARSHIP, **hunter), scene={"objective": goals})
    if held:
        battle.ships["Pip"].hold()
    return battle


def test_the_main_guns_power_goes_to_the_engines_to_run_a_craft_down():
    battle = after_a_craft(40)
    [transfer] = [order for order in regular_plan(battle, battle.ships["Birch"]).orders if order.do == "transfer"]
    assert (set(transfer.take), set(transfer.give)) == ({"Gun (turret)"}, {"engines"})


@pytest.mark.parametrize("captain", ["book", "regular"])
def test_a_captain_with_one_die_to_spare_boards_a_captive_rather_than_hail_it_in_vain(captain):
    battle = after_a_craft(2, held=True, command={"captain": "3D"})
    battle.phase, battle.waiting = "declare", ("Birch",)
    assert "board" in {order.do for order in decide(battle, captain).plan.orders}


@pytest.mark.parametrize("captain", CAPTAINS)
def test_the_best_battery_is_aimed_at_a_prize_and_the_next_at_its_escort(captain):
    guns = [HEAVY, {**HEAVY, "name": "Second", "damage": "6D"}]
    battle = battle_of(
        ship("Birch", "red", {"weapon": guns, "troops": 500}, command={"gunnery": "3D"}),
        ship("Ash", "blue", y=30),
        ship("Elm", "blue", x=10, y=25),
        scene={"objective": [{"side": "red", "goal": "capture", "ships": ["Ash"]}]},
    )
    battle.phase, battle.waiting = "declare", ("Birch",)
    made = decide(battle, captain).plan
    details = [(order.battery, order.target, order.system) for order in made.orders if order.do == "detail"]
    assert details == [("Gun (turret)", None, "engines"), ("Second (turret)", "Elm", None)]
    assert (made.target, set(made.shots.values())) == ("Ash", {0})


def test_a_ship_deep_in_a_gravity_well_does_not_take_the_short_way_out_past_its_hunter():
    well = {"kind": "gravity_well", "y": 10, "radius": 70}
    ships = ship("Ash", "blue"), ship("Birch", "red", y=-35)
    battle = battle_of(*ships, scene={"objective": [ESCAPE], "terrain": [well]})
    assert intent_of(battle, battle.ships["Ash"]).waypoint.y > 0
