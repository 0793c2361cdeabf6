"""What a station offers its player, and what a tap on it does."""

import pytest

from d6bridge.errors import Forbidden, Unreadable
from d6bridge.rules.orders import Order
from d6bridge.rules.schema import from_plain, to_plain
from d6bridge.rules.stations import STATIONS
from d6bridge.table.drafts.editing import edited
from d6bridge.table.views.stations import cache
from d6bridge.table.views.stations.cache import StationViews
from d6bridge.table.views.stations.roles import ROLES
from d6bridge.web.regions.pages import Regions
from d6bridge.web.regions.views import Views
from tests.table.views.stations.tapping import orders_of, tap
from tests.web.browsers import Browser


def next_turn(rig, *people):
    rig.until_due()
    for person in people:
        person.do("ready", ship="Lantern")
    rig.proceed_until(lambda battle: battle.turn > 1)


@pytest.mark.slow
@pytest.mark.parametrize("station", STATIONS)
def test_a_station_opens_unspent_and_each_play_is_one_tap(ambush, station):
    ada = ambush.player("Ada", station)
    view = ada.station(station)
    standing = 3 if station == "captain" else 0
    assert (len(view["orders"]), view["spent"], view["standing"]["is_hampered"]) == (standing, standing, False)
    assert view["plays"]
    assert not any(play["taken"] for play in view["plays"])
    for place, play in enumerate(view["plays"]):
        tap(ada, play["command"])
        wanted = [from_plain(order, Order) for order in play["command"].get("orders", [])]
        assert sorted(orders_of(ambush, station), key=repr) == sorted(wanted, key=repr)
        assert ada.station(station)["plays"][place]["taken"]


def test_a_turn_opens_unspent_and_repeat_gives_the_orders_that_do_not_stay_done(ambush):
    ada = ambush.player("Ada", "pilot", "engineering")
    ada.order("pilot", "evade", mode="full")
    ada.do("move_power", ship="Lantern", take="engines", give="front shields")
    ada.do("set_course", ship="Lantern", turn=15, speed=2)
    next_turn(ambush, ada)
    assert (ambush.plan().turn, ambush.plan().speed, orders_of(ambush, "pilot")) == (0, 2, [])
    ambush.restart()
    for station in ("pilot", "engineering"):
        tap(ada, ada.station(station)["repeat"]["command"])
    assert orders_of(ambush, "pilot") == [Order("pilot", "evade", mode="full")]
    assert orders_of(ambush, "engineering") == []


def test_set_orders_cannot_reach_another_station(ambush):
    ada = ambush.player("Ada", "pilot")
    for more in ({"orders": [{"by": "gunnery", "do": "assist", "roll": "to_hit"}]}, {"target": "Cinder"}):
        assert "for gunnery to decide" in ada.send("set_orders", ship="Lantern", station="pilot", **more).text


def asked_of(captain):
    return [use for use in captain.station("captain")["panel"]["uses"] if use["asked"]]


def test_an_officer_need_not_wait_for_the_captain_who_sees_them_waiting(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "sensors")
    bo.order("sensors", "scan", target="Cinder")
    view = bo.station("sensors")
    assert view["held"] == view["orders"] == [{"by": "sensors", "do": "scan", "target": "Cinder"}]
    assert orders_of(ambush, "sensors") == []
    (ask,) = asked_of(ada)
    ada.do("add_order", ship="Lantern", order=ask["order"])
    assert orders_of(ambush, "sensors") == [Order("sensors", "scan", target="Cinder")]
    assert bo.station("sensors")["rolls"] == view["rolls"]
    assert asked_of(ada) == []


def test_held_orders_are_limited_by_the_dice_and_can_be_taken_back(ambush):
    ambush.player("Ada", "captain")
    bo = ambush.player("Bo", "engineering")
    for _ in range(bo.station("engineering")["spare"]):
        bo.order("engineering", "repair")
    with pytest.raises(Forbidden, match="would spend"):
        bo.order("engineering", "repair")
    bo.do("set_orders", ship="Lantern", station="engineering")
    assert bo.station("engineering")["orders"] == []


@pytest.mark.slow
def test_the_captain_sees_who_asks_for_a_boost_and_what_it_would_buy(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "gunnery")
    ada.order("captain", "command", to="gunnery")
    option = next(f for f in bo.station("gunnery")["asks"] if f["command"]["want"] == "boost")
    tap(bo, option["command"])
    (ask,) = asked_of(ada)
    assert (ask["order"], ask["play"]["effect"]) == (
        {"by": "captain", "do": "boost", "to": "gunnery"},
        option["effect"],
    )
    bo.do("ask", ship="Lantern", station="gunnery", want="boost", asking=False)
    assert asked_of(ada) == []


def test_an_automatic_captain_grants_a_boost(ambush):
    ada = ambush.player("Ada", "sensors")
    ada.do("ask", ship="Lantern", station="sensors", want="action")
    assert Order("captain", "boost", "sensors", "command") in ambush.plan().orders


def test_the_captain_sees_who_is_left_out(ambush):
    ada = ambush.player("Ada", "captain")
    for officer in ("pilot", "shields"):
        ada.do("drop_order", ship="Lantern", order={"by": "captain", "do": "command", "to": officer})
    assert ada.station("captain")["panel"]["left_out"] == ["pilot", "shields"]


def test_an_automatic_ally_takes_the_target_that_it_is_asked_to(escorted):
    escorted.gm.do("hide", ship="Nightjar", hidden=False)
    ada = escorted.player("Ada", "captain")
    ada.do("ask_ally", ship="Lantern", ally="Tern", attack="Nightjar")
    next_turn(escorted, ada)
    assert escorted.declared("Tern").target == "Nightjar"


def test_an_ally_cannot_be_sent_at_a_hidden_ship_nor_an_enemy_asked(escorted):
    ada = escorted.player("Ada", "captain")
    for request in ({"ally": "Tern", "attack": "Nightjar"}, {"ally": "Cinder", "keep_station": True}):
        with pytest.raises(Unreadable):
            ada.do("ask_ally", ship="Lantern", **request)


def test_dice_of_power_join_one_transfer_and_a_die_moved_back_cancels(ambush):
    ada, there = ambush.player("Ada", "engineering"), {"take": "engines", "give": "front shields"}
    for _ in range(2):
        ada.do("move_power", ship="Lantern", **there)
    assert [len(order.take) for order in orders_of(ambush, "engineering")] == [2]
    parts = {part["name"]: part["planned"] for part in ada.station("engineering")["panel"]["parts"]}
    assert (parts["engines"], parts["front shields"]) == (-2, 2)
    for _ in range(2):
        ada.do("move_power", ship="Lantern", take="front shields", give="engines")
    assert orders_of(ambush, "engineering") == []


@pytest.mark.slow
def test_the_news_is_what_changed_for_that_station(ambush):
    ada = ambush.player("Ada", "pilot", "shields")
    next_turn(ambush, ada)
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    assert "Our engines took damage." in ada.station("pilot")["news"]
    assert "Our engines took damage." not in ada.station("shields").get("news", ())


@pytest.mark.slow
def test_the_first_battle_has_one_tip_a_turn_for_every_role(rig):
    rig.start("First watch")
    ada = rig.player("Ada", *STATIONS)
    assert len({tip for station in STATIONS for tip in ada.station(station)["tips"]}) == len(STATIONS)
    tips = rig.game.journal.scenario.tip
    assert all(
        sum((tip.turn, tip.station) == (turn, role.main) for tip in tips) == 1 for turn in (1, 2, 3) for role in ROLES
    )


def test_a_tap_shows_at_once_and_the_other_stations_catch_up(ambush):
    ada, bo = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery")
    views, called = StationViews(), []
    for person in (ada, bo):
        views.of(ambush.game, person.actor)
    views.on_behind = lambda: called.append(True)

    def courses():
        return [views.of(ambush.game, person.actor, at_once=True)[0].plan.turn for person in (ada, bo)]

    assert (courses(), called) == ([0, 0], [])
    ada.do("set_course", ship="Lantern", turn=40)
    assert courses() == [40, 0] and called
    while views.catch_up(ambush.game):
        pass
    assert courses() == [40, 40]


def test_catching_up_in_the_smallest_steps_ends_at_the_exact_views(ambush, monkeypatch):
    monkeypatch.setattr(cache, "CATCH_UP_SLICE", 0)
    ada, views = ambush.player("Ada", "captain", "sensors", "engineering"), StationViews()
    views.on_behind = lambda: None
    exact = StationViews().of(ambush.game, ada.actor)
    assert views.of(ambush.game, ada.actor, at_once=True) != exact
    assert next(steps for steps in range(500) if not views.catch_up(ambush.game)) > 3
    assert views.of(ambush.game, ada.actor, at_once=True) == exact


def test_a_card_that_is_taken_while_its_station_is_behind_shows_at_once_among_the_same_cards(ambush):
    ada, bo, views = ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery"), StationViews()
    (before,) = views.of(ambush.game, bo.actor)
    views.on_behind = lambda: None
    ada.do("set_course", ship="Lantern", turn=90, speed=1)
    views.of(ambush.game, bo.actor, at_once=True)
    tap(bo, to_plain(before.plays[0].command))
    (meanwhile,) = views.of(ambush.game, bo.actor, at_once=True)
    assert [play.effect for play in meanwhile.plays] == [play.effect for play in before.plays]
    assert meanwhile.plays[0].taken
    while views.catch_up(ambush.game):
        pass
    assert views.of(ambush.game, bo.actor, at_once=True) == StationViews().of(ambush.game, bo.actor) != [meanwhile]


def test_each_player_is_told_once_when_their_own_stations_have_caught_up(ambush):
    crew = [ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery", "wing"), ambush.player("Cy", "shields")]
    views, told = StationViews(), []
    for person in crew:
        views.of(ambush.game, person.actor, sheets=False)
    views.on_behind, views.on_caught_up = lambda: None, told.append
    crew[0].do("set_course", ship="Lantern", turn=40)
    for person in crew[1:]:
        views.of(ambush.game, person.actor, at_once=True, sheets=False)
    while views.catch_up(ambush.game):
        pass
    assert told == [person.actor.id for person in crew[1:]]


@pytest.mark.parametrize("choice", [0, -1])
def test_a_screen_is_the_same_with_its_sheets_shut(ambush, choice):
    ada = ambush.player("Ada", *STATIONS)
    for station in STATIONS:
        shut, full = (Regions(Views(ambush.table)).play(ada.actor, sheets=sheets) for sheets in (False, True))
        assert all(html == full[id] for id, html in shut.items() if html and not id.endswith("-controls"))
        tap(ada, ada.station(station)["plays"][choice]["command"])


def test_a_screens_sheets_are_filled_while_one_is_open(ambush):
    ada = ambush.player("Ada", "gunnery")

    def until_orders(link, are_there):
        regions = {}
        while not any(id.endswith("gunnery-orders") and bool(html) == are_there for id, html in regions.items()):
            regions = link.receive_json().get("regions", {})
        return regions

    with Browser(ambush).link(headers=ada.headers) as link:
        assert "data-contact" in "".join(until_orders(link, False).values())  # for a tap on the plot
        link.send_json({"sheet": True})
        opened = until_orders(link, True)
        assert "seats" in opened and not any(id.endswith("-choices") for id in opened)
        assert "each needing" in "".join(opened.values())
        link.send_json({"sheet": False})
        assert not any(until_orders(link, False).values())


def test_a_station_shows_its_own_sides_objective(rig):
    ada = rig.start("Blockade run").player("Ada", "gunnery")
    assert ada.station("gunnery")["goals"][0] == ada.view()["mission"]["objectives"][0]["text"]


def test_a_play_replaces_its_own_stations_team_and_no_other(ambush):
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    ada, bo = ambush.player("Ada", "engineering"), ambush.player("Bo", "gunnery")
    bo.do("add_team", ship="Lantern", team={"members": ["Pell Marrow"], "battery": "Pulse cannon (turret)"})
    ada.do("add_team", ship="Lantern", team={"members": ["Dax Ferreira"]})
    for play in ada.station("engineering")["plays"]:
        tap(ada, play["command"])
        assert [team.members for team in ambush.plan().teams if team.battery] == [("Pell Marrow",)]
        assert len(ambush.plan().teams) == 1 + len(play["command"]["teams"])


def test_a_first_officers_plays_are_never_shown_late_after_the_captain_chooses(ambush):
    ada, views = ambush.player("Ada", "captain", "first_officer"), StationViews()
    views.on_behind = lambda: None
    views.of(ambush.game, ada.actor, at_once=True)
    tap(ada, ada.station("captain")["plays"][0]["command"])
    play = views.of(ambush.game, ada.actor, at_once=True)[1].plays[0]
    tap(ada, to_plain(play.command))
    assert play.title in [play["title"] for play in ada.station("first_officer")["plays"] if play["taken"]]


@pytest.mark.parametrize("choice", [0, -1])
def test_while_catching_up_with_the_captain_a_station_offers_only_what_it_can_take(ambush, choice):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "first_officer", "gunnery", "engineering")
    views = StationViews()
    before = views.of(ambush.game, bo.actor)
    views.on_behind = lambda: None
    tap(ada, ada.station("captain")["plays"][choice]["command"])
    meanwhile, game = views.of(ambush.game, bo.actor, at_once=True), ambush.game
    assert meanwhile[1].plays == before[1].plays
    for view in meanwhile:
        assert view.plays and all(edited(game, play.command) for play in view.plays)
    while views.catch_up(game):
        pass
    assert views.of(game, bo.actor, at_once=True) == StationViews().of(game, bo.actor)
