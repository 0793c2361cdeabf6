"""What a hit does: points, systems, stations, ion and tractor weapons (3.8, 5.4, 5.5, 5.9)."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Disable, Modify
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.facts.fire import Damage, Loss
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.stations import STATIONS
from tests.support import CANNON, GUN, D, Turn, after, armed, duel, hit, plan, quiet

EVADE = Order("pilot", "evade")

VETERANS = {"crew": {"gunnery": "6D"}}  # who have 3D to lose


def aimed(system):
    return plan(Order("gunnery", "detail", battery=GUN, system=system), target="Birch")


@pytest.mark.parametrize(("sheet", "points"), [({}, 19), ({"length_m": 350, "hull": "3D", "shields": "1D"}, 15)])
def test_the_points_that_destroy_a_ship_through_one_arc(sheet, points):
    battle = duel(None, {"sheet": sheet})
    assert Turn(battle, hit(points - 1), Ash=plan())["Birch"].hull_left == 1
    assert Turn(battle, hit(points), Ash=plan())["Birch"].status == "destroyed"


@pytest.mark.parametrize(
    ("damage", "lost"),
    [(3, {}), (24, {}), (25, {"front shields": 1}), (34, {"front shields": 2}), (60, {"front shields": 6, "hull": 2})],
)
def test_a_point_for_each_full_five_comes_off_shields_first(damage, lost):
    assert Turn(duel(), {"To hit": 10, "Damage": damage, "Resistance": 20}, Ash=plan())["Birch"].damage == lost


def test_each_hit_meets_what_is_left_of_the_struck_arc():
    turn = Turn(duel(None, {"heading": 90, "damage": {"front shields": 6}}), hit(1), Ash=plan(shots={"Gun": 3}))
    assert turn.pools("Resistance") == ["6D", "5D+2", "5D+1"]
    assert turn["Birch"].damage["right shields"] == 3


@pytest.mark.parametrize(("lost", "pool"), [(3, "10D"), (4, "9D"), (6, "9D"), (7, "8D"), (9, "8D"), (10, "7D")])
def test_each_quarter_of_the_hull_lost_costs_the_crew_a_die(lost, pool):
    battle = duel({"sheet": {"length_m": 0, **VETERANS}, "damage": {"hull": lost}})
    assert Turn(battle, Ash=plan()).pools("To hit") == [pool]


@pytest.mark.parametrize(("skill", "pool"), [("4D+1", "6D+1"), ("3D", "6D"), ("1D", "5D")])
def test_hull_damage_ion_fire_and_harrying_take_at_most_half_of_a_crews_dice(skill, pool):
    battle = duel({"sheet": {"crew": {"gunnery": skill}}, "damage": {"hull": 12}})
    battle.ships["Ash"].ion, battle.ships["Ash"].harried = (0, 3), True
    assert Turn(battle, Ash=plan()).pools("To hit") == [pool]


def test_no_penalty_lowers_a_hull_or_damage_roll():
    battle = duel({"sheet": {"weapon": [{**CANNON, "name": "Ion", "kind": "ion"}, CANNON]}}, {"damage": {"hull": 7}})
    turn = Turn(after(battle, Modify("Birch", D("-1D"))), hit(1), Ash=plan(), Birch=Plan(auto_evade=False))
    assert turn.pools("Birch: To hit") == ["4D+1"]
    assert (turn.pools("Birch: Resistance"), turn.pools("Birch: Damage")) == (["4D", "6D"], ["5D+2"])


def test_penalties_that_sink_a_pool_are_still_offset_by_a_boost():
    battle = after(duel(), Modify("Ash", D("-9D")))
    boost = Order("captain", "boost", "gunnery")
    turn = Turn(battle, hit(1), Ash=plan(boost))
    assert (turn.pools("To hit"), turn["Birch"].damage) == ([], {})
    assert Turn(after(battle, Modify("Ash", D("1D"))), Ash=plan(boost)).pools("To hit") == ["1D+1"]


@pytest.mark.parametrize(
    ("system", "dice"), [("engines", 2), ("thrusters", 3), ("weapons", 3), ("sensors", 4), ("comms", 4), ("bridge", 4)]
)
def test_aiming_at_a_system_costs_dice_and_one_more_without_a_lock(system, dice):
    assert Turn(duel(), Ash=aimed(system)).pools("To hit") == [f"{7 - dice}D+1"]
    locked = Turn(duel(), {"Scan": 15}, Ash=quiet(Order("sensors", "scan", target="Birch"), also="sensors")).battle
    assert Turn(locked, Ash=aimed(system)).pools("To hit") == [f"{8 - dice}D+1"]


def test_points_past_the_shields_go_to_the_system_and_not_the_hull():
    turn = Turn(duel(), hit(8), Ash=aimed("engines"), Birch=quiet(speed=6))
    assert (turn["Birch"].damage, speed_of(turn["Birch"])) == ({"front shields": 6, "engines": 2}, 4)
    assert (turn.needed("Maneuver"), turn["Birch"].y) == ([15], 6)


@pytest.mark.parametrize(
    ("system", "what", "pool"),
    [("thrusters", "Maneuver", "5D+1"), ("sensors", "Scan", "2D"), ("comms", "Jamming", "2D")],
)
def test_a_damaged_system_weakens_its_rolls(system, what, pool):
    busy = quiet(Order("sensors", "scan", target="Ash"), Order("comms", "jam"), also="sensors comms", turn=90)
    assert Turn(duel(), hit(8), Ash=aimed(system), Birch=busy).pools(what) == [pool]


def test_a_point_on_the_weapons_takes_a_tenth_of_the_strongest_battery_on_that_arc():
    battle = duel(None, {"sheet": armed(arcs={"front": 25, "turret": 4, "back": 90})})
    birch = Turn(battle, hit(8), Ash=aimed("weapons"))["Birch"]
    assert [working_guns(birch, battery) for battery in birch.sheet.batteries.values()] == [19, 4, 90]


def test_a_bridge_hit_can_disable_any_of_the_nine_stations():
    struck = {Turn(duel(seed=seed), hit(7), Ash=aimed("bridge"))["Birch"].bridge.disabled for seed in range(45)}
    assert struck == {(station,) for station in STATIONS}


def test_a_station_is_relieved_after_two_full_turns_at_a_die_less():
    battle = Turn(duel(), hit(7), Ash=aimed("bridge")).battle
    (station,), before = battle.ships["Birch"].bridge.disabled, battle.ships["Birch"].bridge
    for _ in range(2):
        assert battle.ships["Birch"].bridge.disabled == (station,)
        battle = Turn(battle, Birch=Plan()).battle
    assert not battle.ships["Birch"].bridge.disabled
    assert battle.ships["Birch"].bridge.command(station) == before.command(station) - D("1D")


def test_the_orders_of_a_station_disabled_in_mid_turn_lapse():
    battle = Turn(duel(), Ash=plan(), Birch=plan(EVADE), until="resolve").battle
    assert not Turn(after(battle, Disable("Birch", "pilot"))).requests["Evasion"]
    leaderless = Turn(after(battle, Disable("Birch", "captain")))
    assert (leaderless.pools("Evasion"), leaderless.pools("Birch: To hit")) == (["5D"], ["7D+1"])


def test_a_disabled_station_cannot_be_commanded():
    with pytest.raises(Forbidden, match=r"rule 3\.8"):
        Turn(after(duel(), Disable("Ash", "gunnery")), Ash=plan())


@pytest.mark.parametrize(("points", "pool"), [(2, "8D"), (9, "7D")])
def test_ion_fire_ignores_shields_and_numbs_the_crew_for_this_turn_and_the_next(points, pool):
    first = Turn(duel({"sheet": armed(kind="ion")}, {"sheet": VETERANS}), hit(points), Ash=plan(), Birch=plan())
    second = Turn(first.battle, Birch=plan())
    third = Turn(second.battle, Birch=plan())
    assert (first.pools("Birch: Resistance"), first["Birch"].damage) == (["4D"], {})
    assert [turn.pools("Birch: To hit") for turn in (first, second, third)] == [[pool], [pool], ["10D"]]


@pytest.mark.parametrize(("damage", "y"), [(12, 10), (11, 8)])
def test_a_tractor_beam_that_reaches_the_hull_roll_holds_a_ship_for_one_slot(damage, y):
    totals = {"To hit": 10, "Damage": damage, "Resistance": 12}
    turn = Turn(duel({"sheet": armed(kind="tractor")}), totals, Ash=plan(), Birch=quiet(speed=2))
    assert (turn.pools("Resistance"), turn["Birch"].y, turn["Birch"].damage) == (["4D"], y, {})
    assert Turn(turn.battle, Birch=quiet(speed=2))["Birch"].y == y - 2


def test_a_part_that_had_nothing_left_to_lose_is_not_listed():
    assert str(Damage((Loss("front shields", 3), Loss("engines", 0)))) == "Damage: front shields -3."
