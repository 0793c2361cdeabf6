"""Initiative, tactics, movement and the end of a battle (section 4)."""

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Advance, Declare, Disable, PickSlot, Place, SetDamage
from d6bridge.rules.geometry import Pose, arc_towards
from d6bridge.rules.legality import legal_plan, problems
from d6bridge.rules.orders import Order
from d6bridge.rules.play import play
from tests.support import Turn, after, command, duel, flights, hit, person, plan, quiet, ship

CEDAR = ship("Cedar", "blue", x=5)
DECEIVE = Order("captain", "tactics", mode="deceive")


def test_captains_roll_tactics_and_pick_slots_from_the_highest_down():
    turn = Turn(duel({"tactics": "5D+1"}, None, CEDAR), {"Initiative": [8, 20, 12]}, until="slots")
    assert turn.pools("Initiative") == ["5D+1", "4D", "4D"]
    assert turn.battle.waiting == ("Birch", "Cedar", "Ash")
    battle = after(turn.battle, PickSlot("Birch", 3))
    with pytest.raises(Forbidden, match="Slot 3 is not open"):
        play(battle, PickSlot("Cedar", 3))
    battle = after(battle, PickSlot("Cedar", 1))
    assert (battle.phase, battle.order) == ("declare", ("Cedar", "Ash", "Birch"))


def test_a_tie_for_initiative_favours_neither_ship():
    firsts = {Turn(duel(seed=seed), {"Initiative": 9}, until="slots").battle.waiting[0] for seed in range(12)}
    assert firsts == {"Ash", "Birch"}


def test_a_named_captain_brings_their_own_command_and_tactics():
    battle = duel({"officers": {"captain": "Oda"}}, people=[person("Oda", command="4D+1", tactics="6D")])
    assert str(battle.ships["Ash"].bridge.command("first_officer")) == "3D+1"
    assert Turn(battle, until="slots").pools("Ash: Initiative") == ["6D"]


def test_a_nameless_first_officer_is_a_die_worse_at_tactics():
    assert Turn(after(duel(), Disable("Ash", "captain")), until="slots").pools("Ash: Initiative") == ["3D"]


@pytest.mark.parametrize(("total", "order"), [(12, ("Birch", "Ash")), (11, ("Ash", "Birch"))])
def test_anticipating_swaps_slots_and_wins_ties(total, order):
    orders = Order("captain", "tactics", mode="earlier")
    turn = Turn(duel(), {"Resist tactics": 12, "Anticipate": total}, Birch=quiet(orders), until="records")
    assert turn.battle.order == order
    assert turn.texts("move")[0].startswith(order[0])
    assert turn.pools("Anticipate") == ["4D"]


def test_tactics_go_from_the_last_ship_and_reach_past_friends_to_the_nearest_enemy():
    later, earlier = (quiet(Order("captain", "tactics", mode=mode)) for mode in ("later", "earlier"))
    totals = {"Ash: Anticipate": 9, "Resist tactics": 5}
    turn = Turn(
        duel(None, None, CEDAR), totals, order=["Ash", "Cedar", "Birch"], until="resolve", Ash=later, Birch=earlier
    )
    assert turn.texts("tactics") == ["Birch fails to outguess Cedar.", "Ash outguesses Birch, and they swap slots."]
    assert turn.battle.order == ("Birch", "Cedar", "Ash")


def deceived():
    return Turn(duel(), {"Deceive": 20}, Ash=quiet(DECEIVE), until="redeclare").battle


def test_deceiving_is_difficult_and_lets_a_ship_declare_again():
    assert Turn(duel(), {"Deceive": 19}, Ash=quiet(DECEIVE), until="redeclare").battle.turn == 2
    turn = Turn(deceived(), Ash=quiet(DECEIVE, speed=3))
    assert turn["Ash"].y == 3
    assert not turn.requests["Deceive"]


def test_the_deceiving_die_stays_spent_and_no_more_tactics_can_be_bought():
    with pytest.raises(Forbidden, match="stays spent"):
        play(deceived(), Declare("Ash", quiet()))
    with pytest.raises(Forbidden, match="too late"):
        play(deceived(), Declare("Ash", quiet(DECEIVE, Order("captain", "tactics"))))


def test_trimming_a_second_declaration_makes_room_for_the_spent_die():
    battle = deceived()
    full = quiet(*command("sensors", "comms", "engineering", "wing"))
    kept = legal_plan(battle, battle.ships["Ash"], full)
    assert kept.orders == (*full.orders[:-1], DECEIVE)
    assert not problems(battle, battle.ships["Ash"], kept)


def test_a_slot_runs_power_shields_move_scan_signal_guns_squadrons_and_then_records():
    orders = (
        Order("comms", "jam"),
        Order("sensors", "scan", target="Birch"),
        Order("shields", "shut_down", arc="back"),
        Order("engineering", "transfer", take=("engines",), give=("comms",)),
    )
    battle = duel({"squadron": flights("Moths"), "damage": {"hull": 1}})
    turn = Turn(battle, Ash=plan(*orders, also="comms sensors engineering", turn=46))
    rolled = [rolled.what for event in turn.events for rolled in event.rolls if rolled.what != "Initiative"]
    assert rolled == [
        "Power transfer", "Shield shut-down", "Maneuver", "Scan", "Jamming", "To hit", "To hit", "Repair of hull"
    ]  # fmt: skip


def test_a_ship_destroyed_before_its_slot_never_fires():
    turn = Turn(duel(), hit(19), Ash=plan(), Birch=plan())
    assert (turn.battle.phase, turn.battle.winner, turn["Ash"].damage) == ("over", "blue", {})
    with pytest.raises(Forbidden, match="over"):
        play(turn.battle, Advance())


@pytest.mark.parametrize(
    ("x", "y", "arc"),
    [(0, 5, "front"), (5, 5, "front"), (-5, 5, "front"), (5, 4.9, "right"), (-5, -4.9, "left"), (5, -5, "back")],
)
def test_arcs_are_quarters_and_a_boundary_is_front_or_back(x, y, arc):
    assert arc_towards(Pose(0, 0, 0), Pose(x, y, 0)) == arc


@pytest.mark.parametrize(
    ("angle", "speed", "needed"),
    [(45, 6, []), (-46, 0, [10]), (90, 6, [10]), (135, 0, [15]), (-180, 0, [20]), (0, 12, [15]), (90, 7, [15]),
     (170, 12, [20])],
)  # fmt: skip
def test_a_sharp_turn_or_a_sprint_is_one_roll_at_the_harder_number(angle, speed, needed):
    assert Turn(duel(), Ash=quiet(turn=angle, speed=speed)).needed("Maneuver") == needed


def test_a_failed_maneuver_does_what_needs_no_roll():
    made, failed = (Turn(duel(), {"Maneuver": total}, Ash=quiet(turn=90, speed=12))["Ash"] for total in (15, 14))
    assert (made.x, made.y, made.heading) == (12, 0, 90)
    assert (failed.x, failed.y, failed.heading) == pytest.approx((18**0.5, 18**0.5, 45))


@pytest.mark.parametrize("course", [{"speed": 12.5}, {"speed": -1}, {"turn": 200}, {"turn": float("nan")}])
def test_an_impossible_course_is_refused(course):
    with pytest.raises(Forbidden, match=r"rule 4\.6"):
        Turn(duel(), Ash=quiet(**course))


def run(battle, *speeds):
    for speed in speeds:
        battle = Turn(battle, Birch=quiet(speed=speed)).battle
    return battle


def test_three_turns_running_out_of_range_and_moving_away_is_a_withdrawal():
    far = duel(None, {"y": 80, "heading": 0})
    assert run(far, 6, 6, 0, 6, 6).ships["Birch"].fighting
    gone = run(far, 6, 6, 6)
    assert (gone.ships["Birch"].status, gone.winner) == ("withdrawn", "blue")


def test_running_within_range_or_closing_from_afar_is_no_withdrawal():
    assert run(duel(None, {"y": 64, "heading": 0}), 6, 6, 6).ships["Birch"].fighting
    assert run(duel(None, {"y": 200}), 6, 6, 6).ships["Birch"].fighting


def test_a_side_wins_only_when_no_enemy_ship_is_left():
    battle = after(duel(None, None, CEDAR), SetDamage("Ash", "hull", 99), Place("Cedar", 0, 0, 0))
    assert battle.phase != "over"
    assert after(battle, SetDamage("Cedar", "hull", 13)).winner == "red"
