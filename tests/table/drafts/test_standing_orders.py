from d6bridge.rules.orders import Order
from tests.table.rig import convoy


def commanded(rig, by="captain"):
    return {order.to for order in rig.plan().orders if order.by == by and order.do == "command"}


def test_every_turn_opens_with_the_three_and_one_can_be_taken_back(ambush):
    ada = ambush.player("Ada", "captain")
    assert commanded(ambush) == {"pilot", "gunnery", "shields"}
    ada.do("drop_order", ship="Lantern", order={"by": "captain", "do": "command", "to": "shields"})
    assert commanded(ambush) == {"pilot", "gunnery"}
    ambush.play_turn()
    assert Order("captain", "command", "shields") not in ambush.declared().orders
    assert commanded(ambush) == {"pilot", "gunnery", "shields"}


def test_giving_one_again_changes_nothing(ambush):
    ada = ambush.player("Ada", "captain")
    ada.do("ready", ship="Lantern")
    before = ambush.game.drafts["Lantern"]
    ada.order("captain", "command", to="pilot")
    assert ambush.game.drafts["Lantern"] == before


def test_they_go_as_far_as_the_dice_do(rig):
    rig.start(rig.gm.save("scenario", convoy(command={"captain": "2D+2"}))).player("Ada", "captain")
    assert commanded(rig) == {"pilot", "gunnery"}


def test_a_first_officer_who_takes_charge_frees_the_captains_die(ambush):
    ada, ben = ambush.player("Ada", "captain"), ambush.player("Ben", "first_officer")
    ada.order("captain", "command", to="first_officer")
    ben.order("first_officer", "command", to="gunnery")
    assert commanded(ambush) == {"pilot", "shields", "first_officer"}
    ben.clear("first_officer")
    assert "gunnery" in commanded(ambush)
