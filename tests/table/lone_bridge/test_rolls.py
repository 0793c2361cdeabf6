import pytest

import d6bridge
from d6bridge.errors import Forbidden, Unreadable
from d6bridge.table.battle.real_rolls import MOST_ROLLS
from tests.table.rig import sheet


def call(person, station, roll=None, **fields):
    """Returns the call as it is then shown."""
    person.do("call_roll", ship="Lantern", station=station, roll=roll, **fields)
    return next(view for view in person.view()["bridges"][0]["calls"] if view["call"]["station"] == station)


def roll(person, station, **dice):
    person.do("make_roll", ship="Lantern", station=station, dice=dice)


def code(pool):
    return pool["dice"], pool["pips"]


def rolls(rig):
    return [event for event in rig.events() if event.kind == "roll"]


def test_a_roll_has_the_turns_boost_and_assists_and_uses_the_assists_up(bridge):
    gm = bridge.gm
    gm.order("captain", "boost", to="pilot")
    for _ in range(2):
        gm.order("pilot", "assist", roll="maneuver")
    view = call(gm, "pilot", "maneuver", needed=20)
    assert view["chance"] == pytest.approx(d6bridge.chance("5D+2", 20))
    roll(gm, "pilot")
    assert str(rolls(bridge)[-1].rolls[0].roll.pool.code) == "5D+2"
    assert code(call(gm, "pilot", "maneuver")["pool"]) == (5, 0)


def test_a_die_that_a_roll_has_used_cannot_be_spent_again(bridge):
    gm, boost = bridge.gm, {"by": "captain", "do": "boost", "to": "pilot"}
    gm.do("add_order", ship="Lantern", order=boost)
    call(gm, "pilot", "maneuver")
    roll(gm, "pilot")
    with pytest.raises(Forbidden, match="stays spent"):
        gm.do("drop_order", ship="Lantern", order=boost)
    gm.do("undo")
    gm.do("drop_order", ship="Lantern", order=boost)


def test_an_opposed_roll_shows_the_exact_chance_and_rolls_both_pools(bridge):
    bridge.gm.do("drop_order", ship="Lantern", order={"by": "captain", "do": "command", "to": "shields"})
    view = call(bridge.gm, "shields", "brace", against="3d+1")
    assert view["chance"] == pytest.approx(d6bridge.chance("3D", vs="3D+1"))
    roll(bridge.gm, "shields")
    theirs, ours = (event := rolls(bridge)[-1]).rolls
    assert (event.fact.needed, event.fact.success) == (theirs.roll.total, ours.roll.total >= theirs.roll.total)


def test_gunnery_has_the_guns_bonus_the_penalty_for_shots_and_a_damage_roll_for_each_hit(bridge):
    gm = bridge.gm
    gm.order("gunnery", "assist", roll="to_hit")
    view = call(gm, "gunnery", "to_hit", guns=12, shots=2, fire_control="2D", damage="5D", needed=10)
    assert [code(view[pool]) for pool in ("pool", "later", "damage")] == [(7, 2), (7, 1), (7, 1)]
    roll(gm, "gunnery", total=31)
    assert code(gm.view()["status"]["roll"]["pool"]) == (9, 1)  # it hit by 21
    gm.order("captain", "boost", to="gunnery")  # too late for these shots
    gm.do("throw", total=30)
    assert code(gm.view()["status"]["roll"]["pool"]) == (7, 1)
    gm.do("throw", total=9, sure=True)
    assert [(event.fact.success, event.fact.damage) for event in rolls(bridge)] == [(True, 30), (False, None)]
    assert call(gm, "gunnery", "to_hit")["call"]["guns"] == 12


def test_a_ship_brings_its_skills_and_guns_and_a_party_its_officers(crewed):
    ship = crewed.battle.ships["Lantern"]
    assert (ship.officers["captain"], str(ship.bridge.command("captain"))) == ("Ines Varga", "6D")
    name, battery = list(ship.sheet.batteries.items())[-1]
    view = call(crewed.gm, "gunnery", "to_hit", battery=name)
    assert view["call"]["guns"] == battery.guns
    assert view["damage"]["ratings"] == [["damage", str(battery.damage)]]


def test_a_roll_that_takes_an_order_spends_its_die_and_needs_the_officer_commanded(bridge):
    gm = bridge.gm
    assert "rule 3.3" in call(gm, "engineering", "repair")["closed"]
    with pytest.raises(Forbidden, match=r"rule 3\.3"):
        roll(gm, "engineering")
    gm.order("captain", "command", to="engineering")
    for left in (3, 2, 1):  # the first is free
        call(gm, "engineering", "repair")
        roll(gm, "engineering")
        assert gm.view()["bridges"][0]["left"]["engineering"] == left
    assert "rule 3.4" in call(gm, "engineering", "repair")["closed"]


def test_another_officers_pip_goes_only_on_their_own_system(bridge):
    bridge.gm.order("captain", "command", to="engineering")
    bridge.gm.order("gunnery", "assist", roll="repair")
    assert code(call(bridge.gm, "engineering", "repair", system="shields")["pool"]) == (4, 0)
    assert code(call(bridge.gm, "engineering", system="weapons")["pool"]) == (4, 1)


def test_a_slip_with_real_dice_loses_nothing_and_can_be_taken_back(bridge):
    ada = bridge.player("Ada", "pilot")
    call(ada, "pilot", "maneuver")
    call(bridge.gm, "pilot", needed=15)
    with pytest.raises(Unreadable, match="takes 4 faces"):
        roll(ada, "pilot", faces=[3, 3])
    ada.do("throw", faces=[3, 3, 3, 3])
    ada.do("take_back")
    ada.do("throw", faces=[5, 5, 3, 3])
    assert [(event.fact.total, event.fact.success) for event in rolls(bridge)] == [(16, True)]


def test_an_officer_who_assisted_is_offered_a_point(crewed):
    ada = crewed.player("Ada", "pilot")
    ada.order("pilot", "assist", roll="maneuver")
    call(crewed.gm, "pilot", "maneuver", needed=20)
    roll(ada, "pilot", total=18)
    ada.do("throw", point=True, total=4)
    assert rolls(crewed)[-1].fact.total == 22
    assert ada.view()["bridges"][0]["officers"]["pilot"]["points"] == 2


def test_with_no_party_the_officer_leads_the_crew_with_the_departments_boost(bridge):
    gm = bridge.gm
    gm.order("captain", "command", to="engineering")
    gm.order("captain", "boost", to="engineering")
    assert call(gm, "engineering", "repair", needed=20)["hands"] == ["4D", "4D"]
    with pytest.raises(Forbidden, match="too large"):
        call(gm, "engineering", helpers=["4D"] * 3)
    view = call(gm, "engineering", helpers=["4D", "3D+2"])
    alike = d6bridge.CombinedAction(command="3D", skill="5D", helpers=["4D", "3D+2"])
    assert view["chance"] == pytest.approx(alike.chance(20))
    roll(gm, "engineering")
    for total in (21, 9):
        gm.do("throw", total=total)
    assert code(gm.view()["status"]["roll"]["pool"]) == (6, 0)
    gm.do("throw", total=22)
    assert "repair (a team of 3): 22 against 20, a success" in rolls(bridge)[-1].text


def test_six_at_most_of_the_crew_combine_fire(bridge):
    bridge.gm.do("set_officer", ship="Lantern", station="gunnery", command="9D")
    assert len(call(bridge.gm, "gunnery", "to_hit")["hands"]) == 5
    with pytest.raises(Forbidden, match="at most 6"):
        call(bridge.gm, "gunnery", helpers=["4D"] * 6)


def test_a_repair_can_be_a_combined_action_with_the_departments_boost(crewed):
    gm = crewed.gm
    gm.order("captain", "command", to="engineering")
    gm.order("captain", "boost", to="engineering")
    view = call(gm, "engineering", "repair", needed=25, team=["Sunniva Reyl", "Dax Ferreira", "Pell Marrow"])
    alike = d6bridge.CombinedAction(command="4D", skill="7D+1", helpers=["4D", "3D+2"])
    assert view["chance"] == pytest.approx(alike.chance(25))
    roll(gm, "engineering")
    for total in (11, 20):
        gm.do("throw", total=total)
    assert code(gm.view()["status"]["roll"]["pool"]) == (9, 1)
    gm.do("roll_the_rest")
    with pytest.raises(Forbidden, match="too large"):
        call(gm, "engineering", "repair", team=sorted(crewed.battle.ships["Lantern"].aboard))


def test_a_house_rule_for_the_ship_holds_on_its_bridge(rig):
    quirk = {"name": "Nimble", "modifier": "+2D", "rolls": ["maneuver"], "ships": ["Lantern"]}
    rig.gm.save("rules", {"name": "Ours", "effect": [quirk, {"name": "Fog", "modifier": "-1D"}]})
    rig.gm.do("start_bridge", name="Lantern", command={"captain": "5D"}, rules="Ours")
    assert code(call(rig.gm, "pilot", "maneuver")["pool"]) == (5, 0)


def test_an_officers_specialisation_in_the_guns_counts_as_in_a_battle(rig):
    rig.gm.save("ship", sheet())
    gunner = {"name": "Wren", "skills": {"command": "2D", "gunnery": "5D", "gunnery: lance": "8D"}}
    rig.gm.save("party", {"name": "Two", "character": [{"name": "Ida", "skills": {"command": "6D"}}, gunner]})
    rig.gm.do("start_bridge", name="Lantern", sheet="Kestrel cutter", party="Two", rules="Revised edition")
    assert call(rig.gm, "gunnery", "to_hit")["pool"]["ratings"][0] == ["Wren's gunnery: lance", "8D"]


def test_nobody_is_told_that_the_program_will_take_over_their_rolls(bridge):
    ada = bridge.player("Ada", "gunnery")
    call(bridge.gm, "gunnery", "to_hit", shots=MOST_ROLLS + 1, skill="15D")
    roll(ada, "gunnery", total=25)
    for _ in range(MOST_ROLLS):
        assert not ada.view()["status"]["roll"]["is_last"]
        ada.do("throw", total=25)
