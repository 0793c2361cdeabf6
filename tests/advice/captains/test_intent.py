"""Every automatic captain goes after its side's objectives, and spoils the enemy's."""

from functools import partial

import pytest

from d6bridge.advice.autoplay import decide, fight
from d6bridge.advice.captains import CAPTAINS
from d6bridge.advice.captains.intent import AllyRequest, intent_of
from d6bridge.formats.catalog import Catalog, load_scenario
from d6bridge.rules.actions import Declare
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.deployment import start
from d6bridge.rules.facts.adventure import Collided
from d6bridge.rules.geometry import distance
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.stations import ESSENTIAL
from tests.support import Turn, armed, battle_of, craft, flights, ship

every_captain = pytest.mark.parametrize("captain", CAPTAINS)

HULK = {"hull": "2D", "shields": None, "space": 0, "hyperdrive": 0, "complement": 12, "weapon": []}
POPGUN = {"hull": "9D", "space": 0, "hyperdrive": 0, **armed(arcs={"turret": 1}, damage="1D", ranges=[500, 600, 700])}
STRONG = {"troops": 600, "space": 7, "crew": {"grade": "6D"}, **armed(arcs={"turret": 8}, damage="7D")}

ash = partial(ship, "Ash", "blue")
buoy = partial(ship, "Buoy", "red", POPGUN, resolve="fanatic", y=-30)


def steps(captain, *ships, goals=(), terrain=(), seed=1):
    objectives = [{"side": "blue", **goal} for goal in goals]
    battle = battle_of(*ships, seed=seed, scene={"objective": objectives, "terrain": terrain})
    return list(fight(battle, dict.fromkeys(battle.sides, captain)))


def end(*arguments, **options):
    return steps(*arguments, **options)[-1].battle


@every_captain
@pytest.mark.parametrize("make", [ship, craft])
def test_it_climbs_out_of_overlapping_gravity_wells_and_jumps(captain, make):
    wells = [{"kind": "gravity_well", "radius": 30, "y": y} for y in (0, 45)]
    last = end(
        captain, make("Ash", "blue", {"hull": "19D"}), buoy(), goals=[{"goal": "escape", "turn": 9}], terrain=wells
    )
    assert last.fates["Ash"] == "jumped"


@every_captain
def test_with_no_hyperdrive_it_escapes_by_running(captain):
    guard = ship("Guard", "red", {"space": 2, **armed(damage="1D")}, y=30, resolve="fanatic")
    assert end(captain, ash({"hyperdrive": 0}), guard, goals=[{"goal": "escape"}]).fates["Ash"] == "withdrawn"


@every_captain
@pytest.mark.parametrize("kind", ["planet", "mines"])
@pytest.mark.parametrize("make", [ship, craft])
def test_it_goes_round_a_wall_to_reach_its_place(captain, kind, make):
    wall = [{"kind": kind, "radius": 8, "x": x, "y": 25} for x in (-12, 0, 12)]
    goal = {"goal": "reach", "x": 0, "y": 50, "radius": 2, "turn": 15}
    played = steps(captain, make("Ash", "blue", {"hull": "19D"}), buoy(), goals=[goal], terrain=wall)
    assert played[-1].battle.winner == "blue"
    assert not any(isinstance(event.fact, Collided) for step in played for event in step.events)


@every_captain
def test_it_stays_to_see_its_turn_out_before_it_jumps(captain):
    goals = [{"goal": "survive", "turn": 7}, {"goal": "escape"}]
    last = end(captain, ash({"hull": "9D", "weapon": []}), buoy(), goals=goals)
    assert (last.winner, last.turn) == ("blue", 8)


@every_captain
@pytest.mark.parametrize("space", [0, 4])
def test_it_takes_a_prize_whole_though_its_guns_and_fighters_could_destroy_it(captain, space):
    prize = ship("Prize", "red", HULK | {"space": space}, y=25, resolve="fanatic")
    last = end(captain, ash(STRONG, squadron=flights("Moths")), prize, goals=[{"goal": "capture"}])
    assert (last.fates["Prize"], last.ships["Prize"].damage.get("hull")) == ("captured", None)


@every_captain
def test_it_disables_a_ship_and_then_leaves(captain):
    prize = ship("Prize", "red", HULK | {"space": 3}, y=25, resolve="fanatic")
    last = end(captain, ash(STRONG), prize, goals=[{"goal": "disable"}, {"goal": "escape"}])
    assert last.fates == {"Ash": "jumped", "Prize": "fighting"}
    assert last.winner == "blue"


@every_captain
@pytest.mark.parametrize(("side", "goal"), [("blue", "destroy"), ("red", "escape"), ("red", "protect")])
def test_it_passes_over_a_nearer_enemy_for_the_one_that_matters(captain, side, goal):
    ships = ash(), ship("Near", "red", y=8), ship("Far", "red", y=30)
    battle = battle_of(*ships, scene={"objective": [{"side": side, "goal": goal, "ships": ["Far"]}]})
    assert decide(Turn(battle, until="declare").battle, captain).plan.target == "Far"


@every_captain
def test_it_hunts_down_a_ship_that_hides_in_a_nebula(captain):
    lurker = ship("Lurker", "red", HULK, y=50, hidden=True, resolve="fanatic")
    nebula = [{"kind": "nebula", "radius": 15, "y": 50}]
    assert end(captain, ash(STRONG | {"crew": {"grade": "8D"}}), lurker, terrain=nebula).fates["Lurker"] == "destroyed"


@every_captain
def test_a_hidden_ship_springs_by_itself(captain):
    assert end(captain, ash(STRONG, hidden=True), ship("Hulk", "red", HULK, y=90, resolve="fanatic")).winner == "blue"


@every_captain
@pytest.mark.parametrize(
    ("resolve", "sheet", "fate"),
    [("wary", {}, "jumped"), ("wary", {"hyperdrive": 0}, "surrendered"), ("fanatic", {}, "destroyed")],
)
def test_a_beaten_captain_runs_or_strikes_by_its_resolve(captain, resolve, sheet, fate):
    giant = {"hull": "30D", "space": 8, **armed(arcs={"turret": 1}, damage="1D" if resolve == "wary" else "30D")}
    foe = ship("Giant", "red", giant | {"weapon": giant["weapon"] * 20, "command": "1D"}, y=10, resolve="fanatic")
    beaten = ash({"hull": "9D", **sheet}, resolve=resolve, damage={"hull": 8})
    assert end(captain, beaten, foe).fates["Ash"] == fate


@every_captain
def test_two_ships_without_guns_do_not_circle_for_ever(captain):
    assert end(captain, ash({"weapon": []}), ship("Birch", "red", {"weapon": []}, y=20)).turn < 8


@every_captain
def test_it_heeds_an_ally(captain):
    ships = ash(), ship("Flag", "blue", x=-40), ship("Near", "red", y=8), ship("Far", "red", y=30)
    battle = Turn(battle_of(*ships), until="declare").battle
    plan = decide(battle, captain, AllyRequest("Far", "Flag")).plan
    after = Turn(battle, {"Maneuver?": 30}, Ash=plan)
    assert plan.target == "Far"
    assert distance(after["Ash"], after["Flag"]) < 36
    assert intent_of(battle, battle.ships["Ash"], AllyRequest("Gone", "Near")).waypoint is None


@pytest.mark.slow
@every_captain
@pytest.mark.parametrize("name", Catalog().names(Scenario))
def test_it_reads_only_what_its_side_knows_and_always_gives_the_three_orders(captain, name):
    battle = start(load_scenario(name), 2)
    for step in fight(battle, dict.fromkeys(battle.sides, captain)):
        if isinstance(step.action, Declare) and battle.turn <= 10:
            own = battle.ships[step.action.ship]
            assert decide(seen_by(battle, own.side), captain) == step.action
            if not own.cockpit and not own.bridge.disabled:
                assert set(ESSENTIAL) <= set(command_budget(own.bridge, step.action.plan.orders).commanded)
        battle = step.battle
