"""A leader's screen: their dice, and a row for each thing that one would buy."""

from collections import Counter
from random import Random

import pytest

from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL
from d6bridge.table.drafts.drafting import waiting_for
from d6bridge.table.drafts.edits import AddOrder
from d6bridge.table.views.stations.roles import ROLES
from tests.table.rig import ship
from tests.table.views.stations.tapping import commanded, orders_of, press, screen


def rows(leader, *states):
    return [use for use in screen(leader).main.panel.uses if not states or use.state in states]


def row(leader, officer, do="command"):
    return next(use for use in rows(leader) if (use.order.do, use.order.to) == (do, officer))


def paid_for(leader):
    return {use.order for use in rows(leader, "given", "covered")}


def test_a_request_is_asked_granted_and_withdrawn(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot", "sensors")
    (request,) = screen(bo).requests
    press(bo, request.commands)
    plea = row(ada, "sensors")
    assert (plea.asked, plea.state, screen(bo).requests[0].state) == (True, "suggested", "asked")
    assert (plea.play.title, plea.play.roll, plea.play.chance) == (
        request.title,
        request.play.roll,
        request.play.chance,
    )
    press(ada, plea.grant.commands)
    assert screen(bo).requests[0].state == "granted" and orders_of(ambush, "sensors")
    press(bo, screen(bo).requests[0].commands)
    assert (orders_of(ambush, "sensors"), row(ada, "sensors").asked) == ([], False)


def test_a_captain_who_was_ready_hears_a_new_request_and_granting_it_leaves_the_asker_ready(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot", "sensors")
    ada.do("ready", ship="Lantern")
    press(bo, screen(bo).requests[0].commands)
    press(bo, screen(bo).ready)
    assert waiting_for(ambush.game, "Lantern") == ["captain"]
    press(ada, row(ada, "sensors").grant.commands)
    assert waiting_for(ambush.game, "Lantern") == ["captain"]


def test_every_die_that_is_shown_can_be_granted_and_the_last_comes_from_the_first_officer(ambush):
    ada, granted = ambush.player("Ada", "captain"), set()
    dice = screen(ada).main.panel.dice
    assert (dice.left, dice.saved, dice.standing) == (screen(ada).main.spare + 1, 1, list(ESSENTIAL))
    for left in range(dice.left, 0, -1):
        assert (screen(ada).main.panel.dice.left, "first_officer" in commanded(ambush)) == (left, False)
        use = [use for use in rows(ada, "open", "suggested") if not use.grant.closed][-1]
        assert not use.grant.instead
        press(ada, use.grant.commands)
        granted.add(use.order)
    assert (screen(ada).main.panel.dice.left, screen(ada).main.panel.dice.most) == (0, dice.most)
    assert paid_for(ada) == granted and commanded(ambush) >= {"first_officer", *ESSENTIAL}


@pytest.mark.parametrize("deputy", ["a player", "disabled"])
def test_only_an_automatic_first_officer_at_their_post_saves_a_die(ambush, deputy):
    ada = ambush.player("Ada", "captain")
    if deputy == "disabled":
        ambush.gm.do("disable", ship="Lantern", station="first_officer")
    else:
        ambush.player("Bo", "first_officer")
        assert row(ada, "first_officer").state == "suggested"
    assert (screen(ada).main.panel.dice.left, screen(ada).main.panel.dice.saved) == (screen(ada).main.spare, 0)


def test_with_no_die_left_a_grant_says_which_boost_gives_way(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot", "sensors")
    ambush.player("Cy", "first_officer")
    for officer in ("gunnery", "pilot", "shields"):
        ada.order("captain", "boost", to=officer)
    press(bo, screen(bo).requests[0].commands)
    plea = row(ada, "sensors")
    assert plea.grant.instead == Order("captain", "boost", "gunnery")
    press(ada, plea.grant.commands)
    assert commanded(ambush) == {*ESSENTIAL, "sensors"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_ready_keeps_each_grant_adds_those_suggested_and_the_crew_does_what_the_rows_said(rig, seed):
    random = Random(seed)
    ada = rig.start("Ambush", seed).player("Ada", "captain", "comms")
    bo = rig.player("Bo", "pilot")
    press(bo, screen(bo).cards[0].commands)
    for _ in range(seed):
        press(ada, random.choice(rows(ada)).grant.commands)
    promised = rows(ada, "given", "covered", "suggested")
    assert len(promised) == screen(ada).main.panel.dice.most
    press(ada, screen(ada).ready)
    assert paid_for(ada) == {use.order for use in promised}
    for use in (use for use in promised if use.order.do == "command"):
        work = {order for order in use.play.orders if order.do != "assist"}
        assert {order for order in orders_of(rig, use.order.to) if order.do != "assist"} == work


@pytest.mark.slow
@pytest.mark.parametrize("captain_first", [True, False])
def test_the_suggested_dice_go_where_the_rows_said_whoever_is_ready_first(ambush, captain_first):
    ada, *crew = (ambush.player(role.name, *role.stations) for role in ROLES[:4])
    for player in [] if captain_first else crew:
        press(player, screen(player).ready)
    promised = {use.order for use in rows(ada, "suggested")}
    for player in [ada, *crew * captain_first]:
        press(player, screen(player).ready)
    ambush.play_turn()
    given = {order for order in ambush.declared().orders if order.by == "captain"}
    assert {
        order for order in given if order.to not in (*ESSENTIAL, "first_officer") or order.do == "boost"
    } == promised


def test_a_player_at_first_officer_is_not_counted_on_for_the_standing_orders(ambush):
    ada, _ = ambush.player("Ada", "captain"), ambush.player("Bo", "first_officer")
    assert len(rows(ada, "suggested")) == screen(ada).main.panel.dice.left
    press(ada, screen(ada).ready)
    assert commanded(ambush) >= {*ESSENTIAL, "first_officer"}


def test_both_leaders_have_a_row_for_a_standing_order_that_was_dropped(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "first_officer")
    ada.do("drop_order", ship="Lantern", order={"by": "captain", "do": "command", "to": "pilot"})
    assert row(bo, "pilot").order == Order("first_officer", "command", "pilot")
    press(ada, row(ada, "pilot").grant.commands)
    assert "pilot" in commanded(ambush)


def test_no_die_goes_on_boosting_an_officer_who_cannot_act(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "comms")
    bo.do("ask", ship="Lantern", station="comms", want="boost")
    assert row(ada, "comms", "boost").grant.closed == "Grant comms its die first."
    for do in ("command", "boost", "command"):
        press(ada, row(ada, "comms", do).grant.commands)
    assert {order.to for order in orders_of(ambush, "captain")} == {*ESSENTIAL}


def test_a_boost_that_stacks_has_a_row_for_each_die(rig):
    ships = [ship("Ash", "blue"), ship("Elm", "red", 30)]
    rig.gm.save("scenario", {"name": "Stacked", "settings": {"stack_boosts": True}, "ship": ships})
    ada, boost = rig.start("Stacked").player("Ada", "captain", ship="Ash"), Order("captain", "boost", "gunnery")
    press(ada, [AddOrder("Ash", boost)] * 2)
    first, second = (use for use in rows(ada, "given") if use.order == boost)
    assert (first.play.title, second.play.title) == ("Boost gunnery", "Boost gunnery again")
    press(ada, second.grant.commands)
    assert rig.plan("Ash").orders.count(boost) == 1


def test_no_order_is_promised_for_a_player_who_is_ready_without_one(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot", "sensors")
    press(bo, screen(bo).cards[0].commands)
    assert "Sensors: scan" in ada.streamed()
    press(bo, screen(bo).ready)
    assert "sensors" not in {use.order.to for use in rows(ada)}


def test_a_captain_who_has_begun_can_be_ready_with_dice_to_spare_and_their_own_station_still_works(ambush):
    ada, _ = ambush.player("Ada", "captain", "comms"), ambush.player("Bo", "pilot")
    assert not screen(ada).no_more
    press(ada, (comms := row(ada, "comms")).grant.commands)
    assert "No more" in ada.streamed()
    press(ada, [screen(ada).no_more])
    assert commanded(ambush) == {*ESSENTIAL, "comms"} and orders_of(ambush, "comms") == list(comms.play.orders)


def test_a_boost_starts_from_the_chance_on_the_officers_own_row(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "comms")
    bo.do("ask", ship="Lantern", station="comms", want="boost")
    assert row(ada, "comms", "boost").play.effect.endswith(f"up from {row(ada, 'comms').play.chance:.0%}")


def test_a_first_officer_chooses_whom_to_command_and_then_has_dice_for_them(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "first_officer")
    press(ada, row(ada, "first_officer").grant.commands)
    press(bo, row(bo, "wing").grant.commands)
    assert row(ada, "wing").state == "covered"
    promised = Counter(use.order for use in rows(bo, "given", "suggested"))
    press(bo, screen(bo).ready)
    assert Counter(orders_of(ambush, "first_officer")) == promised and len(promised) > 1
