"""Damage to small craft (15.4)."""

import pytest

from d6bridge.rules.actions import SetDamage
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import cannot_move
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.facts.fire import CraftDamage, Loss
from d6bridge.rules.facts.movement import HeldFast
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.space.paths import top_speed
from tests.support import DART, Turn, after, battle_of, craft

STING = "Sting (front)"


@pytest.fixture
def shoot(monkeypatch):
    """Kit takes a hit that beats its resistance by so much, and the table's die shows `d6`."""

    def shoot(by, d6=6, kind="gun", sheet=None, battle=None, **kit):
        monkeypatch.setattr(StepContext, "random_below", lambda _, count: min(d6 - 1, count - 1))
        gun = {"weapon": [{**DART["weapon"][0], "kind": kind}]}
        battle = battle or battle_of(craft("Pip", "blue", gun), craft("Kit", "red", sheet, y=3, heading=180, **kit))
        return Turn(battle, {"To hit": 10, "Damage": 20 + by, "Resistance": 20}, Pip=Plan(target="Kit"))

    return shoot


@pytest.mark.parametrize(
    ("by", "band", "wounds"),
    [(-1, "no_damage", 0), (0, "shields_blown", 0), (3, "shields_blown", 0), (4, "light", 1), (8, "light", 1),
     (9, "heavy", 3), (12, "heavy", 3), (13, "severe", 6), (15, "severe", 6), (16, "destroyed", 12)],
)  # fmt: skip
def test_the_margin_gives_the_band(shoot, by, band, wounds):
    turn = shoot(by, d6=3)
    [told] = turn.facts(CraftDamage)
    assert (told.band, told.wounds, turn["Kit"].fighting) == (band, wounds, band != "destroyed")


@pytest.mark.parametrize(
    ("by", "d6", "damage"),
    [
        (0, 1, {"shields": 3}),
        (4, 1, {"thrusters": 3}), (4, 2, {STING: 2}), (4, 3, {STING: 1}), (4, 4, {"nav computer": 1}),
        (4, 5, {"shields": 3}), (4, 6, {"engines": 1}),
        (9, 1, {"thrusters": 6}), (9, 2, {STING: 1}), (9, 3, {STING: 2}), (9, 4, {"drive alignment": 1}),
        (9, 5, {"shields": 6}), (9, 6, {"engines": 2}),
        (13, 1, {"engines": 4}), (13, 3, {"hyperdrive": 1}), (13, 4, {STING: 1}),
    ],
)  # fmt: skip
def test_the_tables(shoot, by, d6, damage):
    assert {part: lost for part, lost in shoot(by, d6)["Kit"].damage.items() if part != "hull"} == damage


@pytest.mark.parametrize(("further", "lost"), [(4, 1), (5, 2)])
def test_a_severe_four_destroys_the_weapons_on_a_further_five_or_six(further, lost):
    battle, faces = battle_of(craft("Pip", "blue"), craft("Kit", "red")), iter((4, further))
    kit = battle.ships["Kit"]
    model_of(kit).strike(battle, Blow(kit, "front", "gun", "starfighter"), 13, lambda _: next(faces) - 1)
    assert kit.damage[STING] == lost


def test_a_heavy_hit_can_break_a_battery_on_the_far_side(shoot):
    [sting] = DART["weapon"]
    sheet = {"weapon": [sting, sting | {"name": "Tail", "arcs": {"back": 1}}]}
    assert "Tail (back)" in shoot(9, 3, sheet=sheet)["Kit"].damage


def test_with_nothing_to_lose_it_loses_moves_or_is_ionized(shoot):
    bare = {"maneuverability": "0D", "shields": "0D"}
    assert shoot(4, 1, sheet=bare)["Kit"].damage["engines"] == 1
    assert shoot(9, 5, sheet=bare).facts(CraftDamage)[0].losses == (Loss("ion", 2),)


@pytest.mark.parametrize(("had", "by", "level"), [(1, 4, 1), (1, 9, 2), (2, 4, 3), (2, 9, 3), (3, 4, 4), (3, 0, 3)])
def test_damage_builds_up(shoot, had, by, level):
    assert shoot(by, 3, damage={"hull": had})["Kit"].damage["hull"] == level


@pytest.mark.parametrize(("lost", "top"), [(1, 20), (2, 10), (3, 5), (4, 0)])
def test_lost_moves_add_up(shoot, lost, top):
    assert top_speed(shoot(4, 6, damage={"engines": lost - 1})["Kit"]) == top


def test_a_fifth_lost_move_or_a_severe_six_destroys_it(shoot):
    assert shoot(4, 6, damage={"engines": 4})["Kit"].status == shoot(13, 6)["Kit"].status == "destroyed"


@pytest.mark.parametrize(("d6", "saved"), [(2, False), (2, True), (5, False)])
def test_a_doomed_craft_has_so_many_turns(shoot, d6, saved):
    battle = shoot(13, d6).battle
    if saved:
        battle = Turn(battle, {"Generator": 10}, Kit=Plan((Order("engineering", "stop_generator"),))).battle
    while battle.turn <= d6 + 1 and battle.phase != "over":
        battle = Turn(battle).battle
    assert (battle.turn, battle.ships["Kit"].fighting) == ((d6 + 2, True) if saved else (d6 + 1, False))
    assert not saved or cannot_move(battle.ships["Kit"])


def test_ion_takes_dice_from_the_ship_this_turn_and_next(shoot):
    ionized = shoot(0, kind="ion")
    assert ionized.pools("Resistance") == ["4D"]
    turn = Turn(ionized.battle, {"To hit": 10}, Kit=Plan(target="Pip"))
    assert turn.pools("To hit") + turn.pools("Damage") == ["5D", "4D"]
    assert Turn(turn.battle, Kit=Plan(target="Pip")).pools("To hit") == ["6D"]


@pytest.mark.parametrize(("rolls", "left"), [((2, 3), 2), ((3, 2), 2), ((3, 3), 0), ((2, 2), 4)])
def test_a_repair_brings_back_guns_that_are_out_of_action_and_never_the_destroyed(shoot, rolls, left):
    first = shoot(4, rolls[0], sheet={"weapon": [{**DART["weapon"][0], "arcs": {"front": 3}}]})
    battle = shoot(4, rolls[1], battle=first.battle).battle
    repaired = Turn(battle, {f"Repair of {STING}?": 20}, Kit=Plan((Order("engineering", "repair"),)))
    assert repaired["Kit"].damage.get(STING, 0) == left


@pytest.mark.parametrize(("by", "d6", "kind"), [(13, 5, "gun"), (16, 1, "ion")])
def test_the_gamemaster_who_mends_the_hull_also_stops_a_countdown_and_frees_the_controls(shoot, by, d6, kind):
    kit = after(shoot(by, d6, kind).battle, SetDamage("Kit", "hull", 0)).ships["Kit"]
    assert (kit.doom, kit.frozen_until) == (None, 0)


@pytest.mark.parametrize("part", [None, "controls"])
def test_a_mechanic_brings_dead_controls_back_before_anything_else(shoot, part):
    battle = shoot(16, kind="ion", damage={"engines": 1}).battle
    orders = Plan((Order("engineering", "repair", part=part),))
    first = Turn(battle, {"Repair of controls": 39}, Kit=orders)
    second = Turn(first.battle, {"Repair of controls": 1}, Kit=orders)
    assert (cannot_move(first["Kit"]), cannot_move(second["Kit"])) == (True, False)
    assert Turn(second.battle, Kit=Plan(speed=2))["Kit"].y == 1


def test_frozen_controls_hold_the_course_for_two_turns(shoot):
    battle = battle_of(
        craft("Pip", "blue", {"weapon": [{**DART["weapon"][0], "kind": "ion"}]}), craft("Kit", "red", y=2)
    )
    turn = shoot(9, battle=Turn(battle, Kit=Plan(speed=1)).battle)
    battle, moves = turn.battle, turn.texts("move")[1:]
    for _ in range(2):
        battle = (turn := Turn(battle, Kit=Plan(turn=45, speed=5))).battle
        moves.append(turn.texts("move")[1])
    assert moves == ["Kit moves 1.", "Kit moves 1.", "Kit turns 45° right and moves 5."]


@pytest.mark.parametrize("by", [0, 16])
def test_a_tractor_beams_hit_only_holds(shoot, by):
    turn = shoot(by, kind="tractor")
    assert (turn["Kit"].y, turn["Kit"].damage, len(turn.facts(HeldFast))) == (3, {}, 1)


@pytest.mark.parametrize(
    ("by", "lost_before", "y", "moves"), [(-1, 0, 2.5, 0), (0, 0, 3, 0), (4, 0, 2, 1), (16, 0, 0, 4), (16, 3, 0, 4)]
)
def test_a_craft_that_struggles_flies_free_or_strains_its_drives_short_of_the_fifth_move(by, lost_before, y, moves):
    beam = {"weapon": [{**DART["weapon"][0], "kind": "tractor"}]}
    battle = battle_of(
        craft("Pip", "blue", beam), craft("Kit", "red", y=3, heading=180, damage={"engines": lost_before})
    )
    totals = {"To hit": 10, "Damage": 5, "Tractor beam": 20 + by, "Struggle": 20}
    kit = Turn(battle, totals, Pip=Plan(target="Kit"), Kit=Plan((Order("pilot", "struggle"),), speed=0.5))["Kit"]
    assert (kit.y, kit.damage.get("engines", 0), kit.fighting) == (y, moves, True)


def test_a_repair_restores_a_die_but_not_a_destroyed_gun(shoot):
    battle = shoot(4, 1, damage={STING: 2}).battle
    turn = Turn(battle, {"Repair of thrusters": 20}, Kit=Plan((Order("engineering", "repair", part=STING),)))
    assert turn["Kit"].damage == {STING: 2, "hull": 1}


def test_everyone_sees_its_damage(shoot):
    assert seen_by(shoot(9, 1).battle, None).ships["Kit"].damage == {"thrusters": 6, "hull": 2}
