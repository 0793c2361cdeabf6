"""Squadrons (section 7)."""

import pytest

from d6bridge.rules.actions import Place, SetDamage, Withdraw
from d6bridge.rules.orders import Order
from d6bridge.rules.squadrons.missions import guarded_ship
from tests.support import Turn, after, armed, duel, flights, hit, plan, quiet, ship

ELM = ship("Elm", "red", x=0, y=-20)
SCREEN = Order("wing", "mission", squadron="Wasps", mode="screen")
LED, ADRIFT = "14D+1", "13D+2"  # gunnery 4D, fire control 2D, scale 6D, and the bonus for twelve fighters or six


def carrier(*names, **entry):
    return {"squadron": flights(*names), **entry}


def test_a_led_squadron_flies_at_the_main_target_and_fires_as_a_battery():
    turn = Turn(duel(carrier("Moths"), None, ELM), {"To hit": 15}, Ash=quiet(also="wing", target="Elm"))
    assert turn.texts("hit") == ["Moths's Sting (front): hits Elm."]
    assert (turn.pools("To hit"), turn.pools("Damage"), turn.texts("move")[1]) == (
        [LED],
        ["7D+1"],
        "Moths flies a distance of 10.",
    )


def test_without_its_commander_a_squadron_takes_the_nearest_enemy_and_six_fighters_count():
    turn = Turn(duel(carrier("Moths"), None, ELM), hit(0), Ash=quiet(target="Elm"))
    assert turn.texts("hit") == ["Moths's Sting (front): hits Birch."]
    assert (turn.pools("To hit"), turn.pools("Damage")) == ([ADRIFT], ["6D+2"])


@pytest.mark.parametrize("goal", ["capture", "disable"])
def test_without_its_commander_a_squadron_still_spares_a_ship_that_is_wanted_whole(goal):
    scene = {"objective": [{"side": "blue", "goal": goal, "ships": ["Birch"]}]}
    battle = duel(carrier("Moths"), None, ELM, scene=scene)
    assert Turn(battle, {"To hit": 15}, Ash=quiet()).texts("hit") == ["Moths's Sting (front): hits Elm."]


@pytest.mark.parametrize(
    ("dice", "groups", "boost", "led"),
    [
        (2, [], False, 2),
        (2, [], True, 3),
        (1, ["3D+2"], False, 3),
        (1, ["2D", "2D"], False, 2),
        (2, ["2D", "2D"], False, 4),
    ],
)
def test_a_die_leads_a_squadron_or_a_group_commander(dice, groups, boost, led):
    battle = duel(carrier("A1", "A2", "A3", "A4", command={"wing": f"{dice}D"}, group_commanders=groups))
    orders = [Order("captain", "boost", "wing", "command")] * boost
    assert Turn(battle, Ash=quiet(*orders, also="wing")).pools("To hit") == [LED] * led + [ADRIFT] * (4 - led)


def test_a_boost_for_the_wing_reaches_its_squadrons():
    turn = Turn(duel(carrier("Moths")), Ash=quiet(Order("captain", "boost", "wing"), also="wing"))
    assert turn.pools("To hit") == ["15D+1"]


def flak(*wing):
    return duel({"sheet": armed(scale="starfighter")}, carrier(*wing))


def test_a_squadron_always_evades_adds_shields_to_hull_and_loses_a_fighter_to_three_points():
    turn = Turn(flak("Wasps"), hit(4), Ash=plan(target="Wasps", shots={"Gun": 2}))
    assert (turn.pools("Birch: Evasion"), turn.pools("Birch: Resistance")) == (["6D"], ["3D", "3D"])
    assert (turn["Wasps"].fighters, turn["Wasps"].hull_left) == (10, 28)


def test_a_lost_squadron_frees_the_wing_commanders_die():
    birch = after(flak("Wasps", "Gnats"), SetDamage("Wasps", "hull", 36)).ships["Birch"]
    assert birch.bridge.keeps("wing") == 1


def test_a_screen_stays_by_its_ship_until_it_is_given_another_mission():
    first = Turn(duel(None, carrier("Wasps")), Birch=quiet(SCREEN, also="wing"))
    second = Turn(first.battle, Birch=quiet(also="wing", speed=6))
    assert first.pools("To hit") == second.pools("To hit") == []
    assert abs(complex(second["Wasps"].x, second["Wasps"].y - 4)) == pytest.approx(2)
    assert Turn(second.battle, Birch=quiet()).pools("To hit") == [ADRIFT]
    attack = Order("wing", "mission", squadron="Wasps", mode="attack")
    assert Turn(second.battle, Birch=quiet(attack, also="wing")).pools("To hit") == [LED]


def raid(totals, *orders, raiders=("Moths",), guards=("Wasps",), **ash):
    screens = [Order("wing", "mission", squadron=name, mode="screen") for name in guards]
    battle = duel(carrier(*raiders, **ash), carrier(*guards, command={"wing": "9D"}), ship("Cedar", "blue", y=-60))
    plans = {"Ash": quiet(also="wing"), "Birch": quiet(*screens, *orders, also="wing")}
    return Turn(battle, totals, order=["Birch", "Ash", "Cedar"], **plans)


def test_a_screen_fires_first_and_only_survivors_attack():
    mauled = raid({"Birch: To hit": 10, "Damage": 135})
    assert (mauled.pools("To hit"), mauled["Moths"].fighters) == (["8D+1", "13D"], 3)
    assert raid({"Birch: To hit": 10, "Damage": 180}).pools("Ash: To hit") == []


def test_a_screen_fires_once_a_turn():
    assert raid({}, raiders=("Moths", "Midges")).pools("To hit") == ["8D+1", LED, LED]


def test_a_hidden_raider_appears_before_the_screen_fires_on_it():
    turn = raid({"Birch: To hit": 10, "Damage": 180}, hidden=True)
    assert (turn["Moths"].status, turn["Ash"].hidden) == ("destroyed", False)


def test_the_wing_commander_assists_one_squadrons_attack():
    pips = Order("wing", "assist", roll="to_hit"), *[Order("wing", "assist", roll="to_hit", squadron="Midges")] * 2
    assert Turn(duel(carrier("Moths", "Midges")), Ash=quiet(*pips, also="wing")).pools("To hit") == ["14D+2", "14D+3"]


def test_one_pip_serves_one_interception():
    totals = {"Birch: To hit": 10, "Damage": 180}
    turn = raid(totals, Order("wing", "assist", roll="to_hit"), raiders=("Moths", "Midges"), guards=("Wasps", "Gnats"))
    assert turn.pools("Birch: To hit") == ["8D+2", "8D+1"]


def test_an_unnamed_evasion_pip_goes_to_the_first_squadron_fired_on_and_no_other():
    fire = plan(Order("gunnery", "detail", battery="Gun (front)", guns=1, target="Gnats"), target="Wasps")
    pips = Order("wing", "assist", roll="evasion"), Order("wing", "assist", roll="evasion", squadron="Wasps")
    turn = Turn(flak("Wasps", "Gnats"), Ash=fire, Birch=quiet(*pips, also="wing"))
    assert turn.pools("Birch: Evasion") == ["6D+1", "6D+1"]


def test_squadrons_leave_and_return_with_their_ship():
    gone = after(duel(None, carrier("Wasps"), ELM), Place("Wasps", 0, 1, 0), Withdraw("Birch"))
    assert gone.squadrons["Wasps"].status == "withdrawn"
    assert after(gone, Withdraw("Birch", False)).squadrons["Wasps"].fighting
    assert after(duel(None, carrier("Wasps")), SetDamage("Birch", "hull", 13)).winner == "blue"


def test_an_escort_does_not_follow_its_ward_over_to_the_enemy():
    battle = duel({"squadron": flights("Moths")}, None, ship("Cedar", "blue"))
    battle.squadrons["Moths"].mission, battle.squadrons["Moths"].mark = "escort", "Cedar"
    battle.ships["Cedar"].side = "red"
    assert guarded_ship(battle, battle.squadrons["Moths"]).name == "Ash"


def test_a_squadron_in_the_hangar_is_destroyed_with_its_ship():
    moths, midges = flights("Moths", "Midges")
    battle = after(duel({"squadron": [moths | {"docked": True}, midges]}), SetDamage("Ash", "hull", 99))
    assert [squadron.status for squadron in battle.squadrons.values()] == ["destroyed", "withdrawn"]
