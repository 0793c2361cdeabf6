"""Players drafting a ship's orders, with automatic stations round them."""

from itertools import product

import pytest

from d6bridge.errors import Forbidden
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.orders import Order
from d6bridge.rules.schema import from_plain
from d6bridge.rules.space.paths import top_speed
from tests.table.rig import convoy, ship


def orders_of(rig, station):
    return [order for order in rig.plan().orders if order.by == station]


def send_orders(rig, *people):
    for person in people:
        person.do("ready", ship="Lantern")
    rig.play_turn()
    return rig.declared()


def test_a_lone_engineer_is_commanded_and_obeyed(ambush):
    ada = ambush.player("Ada", "engineering")
    ada.clear("engineering")
    ada.order("engineering", "transfer", take=["engines"], give=["front shields"])
    plan = send_orders(ambush, ada)
    assert Order("engineering", "transfer", take=("engines",), give=("front shields",)) in plan.orders
    assert any(order.do == "command" and order.to == "engineering" for order in plan.orders)


def test_a_lone_first_officer_takes_charge_of_whom_they_like(ambush):
    ada = ambush.player("Ada", "first_officer")
    ada.clear("first_officer")
    ada.order("first_officer", "command", to="gunnery")
    ada.order("first_officer", "assist", roll="to_hit")
    commands = {order.to: order.by for order in send_orders(ambush, ada).orders if order.do == "command"}
    assert (commands["first_officer"], commands["gunnery"]) == ("captain", "first_officer")


def test_a_lone_gunner_gets_the_link_that_joint_fire_needs(escorted):
    ada = escorted.player("Ada", "gunnery")
    ada.clear("gunnery")
    battery = next(iter(escorted.battle.ships["Tern"].sheet.batteries))
    ada.order("gunnery", "coordinate_fire", battery=battery, ally="Tern", ally_battery=battery)
    assert {"coordinate_fire", "link", "coordinate"} <= {order.do for order in send_orders(escorted, ada).orders}


def test_a_lone_captain_sees_each_consequence_and_is_not_overruled(ambush):
    ada = ambush.player("Ada", "captain")
    ada.clear("captain")
    ada.order("captain", "command", to="gunnery")
    chain = {link["station"]: link["consequence"] for link in ada.station("captain")["panel"]["chain"]}
    assert (chain["gunnery"], chain["shields"]) == ("Commanded", "No die from the captain: -1D on every roll")
    plan = send_orders(ambush, ada)
    assert [order for order in plan.orders if order.by == "captain"] == [Order("captain", "command", "gunnery")]
    assert any(order.by == "gunnery" for order in plan.orders)


def test_suggest_keeps_the_other_players_choices(ambush):
    ada, bo, cy = (ambush.player(*seat) for seat in (("Ada", "pilot"), ("Bo", "gunnery"), ("Cy", "captain")))
    weapon = ambush.battle.ships["Lantern"].sheet.weapon[0].name
    ada.do("set_course", ship="Lantern", turn=-77, speed=1)
    bo.clear("gunnery")
    bo.do("set_target", ship="Lantern", target="Thornback")
    bo.do("set_shots", ship="Lantern", weapon=weapon, shots=0)
    bo.order("gunnery", "assist", roll="to_hit")
    ada.do("ready", ship="Lantern")
    cy.clear("captain")
    cy.do("suggest", ship="Lantern")
    plan = ambush.plan()
    assert (plan.turn, plan.speed, plan.target, plan.shots[weapon]) == (-77, 1, "Thornback", 0)
    assert orders_of(ambush, "gunnery") == [Order("gunnery", "assist", roll="to_hit")]
    assert orders_of(ambush, "captain")
    bo.do("suggest", ship="Lantern")
    assert ambush.plan().shots.get(weapon, 1) > 0


def test_the_pilot_may_use_the_speed_that_engineering_gives(ambush):
    ada, fastest = ambush.player("Ada", "pilot", "engineering"), top_speed(ambush.battle.ships["Lantern"])
    ada.clear("engineering")
    ada.order("engineering", "transfer", take=["front shields"], give=["engines"])
    ada.do("set_course", ship="Lantern", speed=fastest + 1)
    assert ambush.plan().speed == fastest + 1
    ada.clear("engineering")
    assert ambush.plan().speed == fastest


def test_the_ship_waits_for_everyone_and_an_edit_takes_ready_back(ambush):
    ada, bo = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery")
    ambush.until_due()
    ada.do("ready", ship="Lantern")
    ada.do("steer_to", ship="Lantern", x=0, y=3)
    bo.do("ready", ship="Lantern")
    assert ambush.watcher.view()["status"]["text"] == "Lantern's orders are due. Waiting for Ada."
    ada.do("ready", ship="Lantern")
    assert (ambush.battle.turn, ambush.declared().turn, ambush.declared().speed) == (2, -90, 3)


def test_orders_close_once_declared(ambush):
    ada = ambush.player("Ada", "captain", "pilot")
    ambush.gm.do("sit", ship="Cinder", station="pilot")
    ambush.gm.do("modify", ship="Lantern", code="+30D")
    ambush.gm.do("proceed")
    assert ada.view()["status"]["slots"] == {"ship": "Lantern", "open": [1, 2, 3], "count": 3}
    assert ada.send("pick_slot", ship="Lantern", slot=4).status_code == 422
    ada.do("pick_slot", ship="Lantern", slot=1)
    ada.do("ready", ship="Lantern")
    assert ambush.battle.order[0] == "Lantern"
    with pytest.raises(Forbidden, match="closed"):
        ada.do("set_course", ship="Lantern", turn=1)


def test_a_captain_who_deceives_declares_again_and_keeps_the_die_spent(ambush):
    ada = ambush.player("Ada", "captain", "pilot")
    ada.clear("captain")
    ada.order("captain", "tactics", mode="deceive")
    ambush.gm.do("modify", ship="Lantern", station="captain", code="+30D")
    ambush.proceed_until(lambda battle: battle.phase == "redeclare")
    assert "deceived" in ada.view()["status"]["text"]
    with pytest.raises(Forbidden, match="spent"):
        ada.clear("captain")
    ada.do("suggest", ship="Lantern")
    ada.do("set_course", ship="Lantern", turn=44)
    ada.do("ready", ship="Lantern")
    assert (ambush.battle.turn, ambush.declared().turn) == (2, 44)


# The orders that must be there first.
NEEDS = {"coordinate": ("link",), "coordinate_fire": ("link", "coordinate")}


def offered(view, kind):
    for holder in (*view.get("panel", {}).get("chain", ()), *view["offers"]):
        yield from (pick["order"] for pick in holder["picks"] if pick["order"]["do"] == kind and not pick["closed"])
        if holder.get("kind") == kind and holder["questions"] and not holder["closed"]:
            for answers in product(*(choices for _, choices in holder["questions"])):
                fields = {key: value for _, chosen in answers for key, value in chosen.items()}
                yield {"by": view["station"], "do": kind, **fields}


@pytest.mark.parametrize("kind", [kind for kind, rule in ORDER_RULES.items() if rule.who])
def test_every_action_is_offered_and_can_be_played(rig, kind):
    scenario = convoy()
    scenario["ship"].append(ship("Petrel", "blue", y=-30, arrives=6))
    escorted, station = rig.start(rig.gm.save("scenario", scenario)), ORDER_RULES[kind].who[0]
    escorted.gm.do("place", unit="Cinder", x=20, y=0, heading=270)
    escorted.gm.do("set_damage", unit="Lantern", part="front shields", lost=4)
    if kind == "take_over_overload":
        escorted.gm.do("disable", ship="Lantern", station="shields")
    if kind == "stop_generator":
        escorted.battle.ships["Lantern"].doom = ("generator", 3)
    seats = dict.fromkeys(("captain", "comms", station))
    ada = escorted.player("Ada", *seats)
    for seat in reversed(seats):
        ada.clear(seat)
    for seat in list(seats)[1:]:
        ada.order("captain", "command", to=seat)
    for needed in NEEDS.get(kind, ()):
        ada.order("comms", needed)
    if kind == "jump":
        ada.do("sit", ship="Lantern", station="pilot")
        ada.order("pilot", "plot_jump")
    candidates = offered(ada.station(station), kind)
    order = next(order for order in candidates if ada.send("add_order", ship="Lantern", order=order).is_success)
    assert from_plain(order, Order) in send_orders(escorted, ada).orders


def test_a_new_pilot_has_the_speed_that_the_ship_has_and_not_the_one_that_the_program_had_in_mind(ambush):
    ambush.player("Ada", "gunnery")
    assert ambush.plan().speed > 0
    ambush.player("Ben", "pilot")
    assert (ambush.plan().turn, ambush.plan().speed) == (0, 0)


def test_a_pilot_who_joins_later_goes_on_at_last_turns_speed(ambush):
    ambush.play_turn()
    ambush.player("Ben", "pilot")
    assert ambush.plan().speed == ambush.declared().speed > 0


def test_suggest_leaves_what_a_player_has_chosen(ambush):
    ada = ambush.player("Ada", "pilot", "shields")
    ada.do("set_course", ship="Lantern", turn=33, speed=1)
    ada.do("suggest", ship="Lantern")
    assert (ambush.plan().turn, ambush.plan().speed) == (33, 1)
    assert any(order.by == "shields" for order in ambush.plan().orders)
