"""Laying a volley: batteries, shots, range, evasion and scale (5.1 to 5.3, 5.8)."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Withdraw
from d6bridge.rules.fire.guns import guns_bonus
from d6bridge.rules.orders import Order, Plan
from tests.support import CANNON, GUN, Turn, after, armed, command, duel, hit, plan, quiet, ship

ELM = ship("Elm", "red", x=5, y=12)
TABLE = {
    1: "0D", 2: "+2", 3: "1D", 4: "1D+1", 6: "1D+2", 8: "2D", 12: "2D+1", 16: "2D+2", 24: "3D", 32: "3D+1",
    48: "3D+2", 60: "4D", 90: "4D+1", 120: "4D+2", 180: "5D", 250: "5D+1",
}  # fmt: skip


def test_the_guns_bonus_rounds_down_to_a_row():
    for guns in range(1, 400):
        assert str(guns_bonus(guns)) == TABLE[max(row for row in TABLE if row <= guns)]


def test_the_guns_bonus_adds_to_attack_and_damage():
    turn = Turn(duel(), hit(0), Ash=plan())
    assert (turn.pools("To hit"), turn.pools("Damage")) == (["8D+1"], ["5D+2"])


def test_only_batteries_that_bear_fire_and_a_turret_fires_once():
    arcs = {"front": 1, "right": 2, "front/right": 3, "back": 4, "turret": 8}
    turn = Turn(duel({"sheet": armed(arcs=arcs), "heading": 270}), Ash=plan())
    assert turn.pools("To hit") == ["7D+3", "8D+1", "9D+1"]


def test_the_crew_pays_nothing_for_doing_many_things():
    orders = (
        Order("pilot", "evade"),
        Order("shields", "shut_down", arc="back"),
        Order("sensors", "scan", target="Birch"),
    )
    battle = duel({"sheet": armed(arcs={"front": 3, "turret": 3})})
    turn = Turn(battle, Ash=plan(*orders, also="sensors", speed=7), Birch=plan())
    pools = [turn.pools(f"Ash: {what}") for what in ("Maneuver", "Evasion", "Shield shut-down", "Scan", "To hit")]
    assert pools == [["6D"], ["6D"], ["4D"], ["4D"], ["8D+1", "8D+1"]]


def test_a_skill_missing_from_the_sheet_is_the_crews_grade():
    assert Turn(duel({"sheet": {"crew": {"grade": "2D+2"}}}), Ash=plan()).pools("To hit") == ["6D+2"]


def test_several_shots_from_one_gun_each_take_the_penalty():
    turn = Turn(duel(), hit(0), Ash=plan(shots={"Gun": 3}))
    assert (turn.pools("To hit"), turn.pools("Damage")) == (["6D+1"] * 3, ["5D+2"] * 3)


@pytest.mark.parametrize(
    ("weapon", "shots"),
    [
        ({}, 5),
        ({"rate": 2}, 3),
        ({"ammo": 1}, 2),
        ({"damage": "5D+2"}, 5),
        ({"damage": "6D"}, 2),
        ({"arcs": {"front": 12}}, 2),
        ({"damage": "6D", "rate": 3}, 4),
        ({"damage": "9D", "scale": "starfighter"}, 5),
    ],
)
def test_shots_are_capped_by_gunnery_dice_rate_ammunition_and_what_the_hull_can_stand(weapon, shots):
    battle = duel({"sheet": armed(**weapon)})
    assert len(Turn(battle, Ash=plan(shots={"Gun": shots - 1})).requests["To hit"]) == shots - 1
    with pytest.raises(Forbidden, match=r"rule 5\.2"):
        Turn(battle, Ash=plan(shots={"Gun": shots}))


@pytest.mark.parametrize(("weapon", "fired"), [({"ammo": 3}, [2, 1, 0]), ({"reload": 2}, [2, 0, 2])])
def test_ammunition_runs_out_and_slow_guns_reload(weapon, fired):
    battle = duel({"sheet": armed(**weapon)})
    for shots in fired:
        turn = Turn(battle, Ash=plan(shots={"Gun": 2}))
        assert len(turn.requests["To hit"]) == shots
        battle = turn.battle


def test_a_split_battery_uses_the_ammunition_of_its_busiest_guns():
    detail = Order("gunnery", "detail", battery=GUN, guns=1, system="engines")
    turn = Turn(duel({"sheet": armed(ammo=4)}), Ash=plan(detail, target="Birch", shots={"Gun": 3}))
    assert turn["Ash"].shots_fired == {GUN: 3}


def test_a_weapon_without_a_damage_code_is_not_fired():
    battle = duel({"sheet": {"weapon": [CANNON, {"name": "Flare", "arcs": {"turret": 1}}]}})
    assert len(Turn(battle, Ash=plan()).requests["To hit"]) == 1


@pytest.mark.parametrize(("gap", "needed"), [(1, [10]), (15, [10]), (15.1, [15]), (35, [15]), (75, [20]), (75.1, [])])
def test_range_sets_the_number(gap, needed):
    assert Turn(duel(None, {"y": gap}), Ash=plan()).needed("To hit") == needed


def test_detailed_guns_go_to_another_target_and_the_rest_stay():
    detail = Order("gunnery", "detail", battery=GUN, guns=2, target="Elm", shots=2)
    turn = Turn(duel(None, None, ELM), hit(1), Ash=plan(detail, target="Birch"))
    assert turn.pools("To hit") == ["6D+3", "6D+3", "7D+1"]
    assert (turn["Elm"].damage, turn["Birch"].damage) == ({"back shields": 2}, {"front shields": 1})


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        ([{"guns": 1}], "another target"),
        ([{"guns": 1, "target": "Elm"}] * 2, "one volley at each aim"),
        ([{"guns": 4, "target": "Elm"}], "only 3 guns"),
        ([{"guns": -1, "target": "Elm"}], "only 3 guns"),
        ([{"system": "hull"}], "can aim at"),
        ([{"target": "Elmm"}], "Did you mean 'Elm'"),
    ],
)
def test_a_battery_cannot_be_split_for_more_than_it_has(details, reason):
    orders = [Order("gunnery", "detail", battery=GUN, **fields) for fields in details]
    with pytest.raises(Forbidden, match=reason):
        Turn(duel(None, None, ELM), Ash=plan(*orders, target="Birch"))


def test_guns_shift_to_the_nearest_enemy_ship_when_the_target_is_gone():
    battle = Turn(duel(None, None, ELM), Ash=plan(target="Elm"), until="resolve").battle
    assert Turn(after(battle, Withdraw("Elm")), hit(1))["Birch"].damage == {"front shields": 1}


@pytest.mark.parametrize(("mode", "total", "needed"), [("combat", 17, 17), ("combat", 6, 10), ("full", 6, 16)])
def test_one_evasion_roll_serves_the_whole_turn(mode, total, needed):
    evade = quiet(Order("pilot", "evade", mode=mode))
    turn = Turn(duel(), {"Evasion": total}, Ash=plan(shots={"Gun": 2}), Birch=evade)
    assert (turn.pools("Evasion"), turn.needed("To hit")) == (["6D"], [needed] * 2)
    assert turn["Birch"].evasion is None


def test_a_ship_that_is_not_fired_on_rolls_no_evasion():
    assert not Turn(duel(), Ash=plan(Order("pilot", "evade"))).requests["Evasion"]


@pytest.mark.parametrize(("mode", "needed"), [("full", 17), ("combat", 10)])
def test_only_a_full_evasion_hinders_the_ships_own_gunners(mode, needed):
    assert Turn(duel(), {"Evasion?": 7}, Ash=plan(Order("captain", "evade", mode=mode))).needed("To hit") == [needed]


@pytest.mark.parametrize(
    ("codes", "deputy", "pools"),
    [
        ({"captain": "3D", "pilot": "1D"}, False, []),
        ({"captain": "4D", "pilot": "1D"}, False, ["5D"]),
        ({"captain": "3D", "pilot": "2D"}, False, ["5D"]),
        ({"captain": "4D", "pilot": "1D"}, True, ["5D"]),
    ],
)
def test_an_undeclared_evasion_is_a_die_worse_and_needs_a_spare_action(codes, deputy, pools):
    orders = plan().orders + (command("first_officer") if deputy else ())
    assert Turn(duel(None, {"command": codes}), Ash=plan(), Birch=Plan(orders)).pools("Evasion") == pools


def test_a_ship_can_be_told_not_to_evade():
    assert not Turn(duel(), Ash=plan(), Birch=quiet(auto_evade=False)).requests["Evasion"]


def test_small_guns_hit_a_large_ship_easily_and_it_shrugs_them_off():
    turn = Turn(duel({"sheet": armed(scale="starfighter")}), hit(0), Ash=plan())
    assert [turn.pools(what) for what in ("To hit", "Damage", "Resistance")] == [["14D+1"], ["5D+2"], ["12D"]]


@pytest.mark.parametrize(("scale", "dice"), [("starfighter", 6), ("walker", 8), ("speeder", 10), ("character", 12)])
def test_large_guns_seldom_hit_a_small_target_and_hit_it_hard(scale, dice):
    turn = Turn(duel(None, {"sheet": {"scale": scale}, "bridge": True}), {"Scale": 21, "To hit": 31}, Ash=plan())
    assert (turn.pools("Scale"), turn.needed("To hit")) == ([f"{dice}D"], [31])
    assert [turn.pools(what) for what in ("To hit", "Damage", "Resistance")] == [["8D+1"], [f"{5 + dice}D+2"], ["6D"]]


@pytest.mark.parametrize(
    ("total", "setting", "pools"),
    [(9, True, []), (19, True, ["5D+2"]), (20, True, ["6D+2"]), (30, True, ["7D+2"]), (30, False, ["5D+2"])],
)
def test_each_ten_over_the_number_adds_a_damage_die(total, setting, pools):
    assert Turn(duel(margin_damage=setting), {"To hit": total}, Ash=plan()).pools("Damage") == pools


def test_a_ship_stops_evading_as_soon_as_a_hit_stalls_it():
    battle = duel({"sheet": armed(kind="ion")})
    totals = hit(5, **{"To hit": 30, "Evasion": 25})
    turn = Turn(battle, totals, Ash=plan(shots={"Gun": 2}), Birch=quiet(Order("pilot", "evade")))
    assert turn.needed("To hit") == [25, 10]
