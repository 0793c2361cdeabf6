"""What happens to one player's work, and their Ready, when another changes the plan."""

import pytest

from d6bridge.table import confirmations
from d6bridge.table.people import Unsure


def is_ready(person):
    return person.view()["status"]["drafting"][0]["ready"]


def test_orders_and_a_team_come_back_with_the_command_that_they_hung_on(ambush):
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    ada, bo, cy = (
        ambush.player(*seat) for seat in (("Ada", "captain"), ("Bo", "first_officer"), ("Cy", "engineering"))
    )
    for person, station in ((cy, "engineering"), (bo, "first_officer"), (ada, "captain")):
        person.clear(station)
    ada.order("captain", "command", to="first_officer")
    bo.order("first_officer", "command", to="engineering")
    cy.order("engineering", "repair", part="engines")
    cy.do("add_team", ship="Lantern", team={"members": ["Sunniva Reyl", "Dax Ferreira"]})

    def their_work():
        plan = ambush.plan()
        return {order for order in plan.orders if order.by in ("first_officer", "engineering")}, plan.teams

    before = their_work()
    ada.clear("captain")
    assert their_work() == (set(), ())
    ambush.restart()
    ada.order("captain", "command", to="first_officer")
    assert their_work() == before


def test_ready_comes_off_only_for_those_whose_part_has_changed(ambush):
    ambush.gm.do("place", unit="Cinder", x=0, y=12, heading=0)
    ada, bo, cy = (ambush.player(*seat) for seat in (("Ada", "pilot"), ("Bo", "gunnery"), ("Cy", "captain")))
    ada.do("set_course", ship="Lantern", turn=0, speed=0)
    bo.do("set_target", ship="Lantern", target="Cinder")
    for person in (bo, cy):
        person.do("ready", ship="Lantern")
    ada.do("set_course", ship="Lantern", turn=1)
    assert is_ready(bo)
    ada.do("set_course", ship="Lantern", turn=180)
    assert (is_ready(bo), is_ready(cy)) == (False, True)


@pytest.mark.slow
def test_a_gun_team_that_will_not_fire_is_flagged(ambush):
    own = ambush.battle.ships["Lantern"]
    ambush.gm.do("place", unit="Lantern", x=0, y=0, heading=0)
    ambush.gm.do("place", unit="Cinder", x=0, y=12, heading=0)
    ada = ambush.player("Ada", "gunnery", "pilot")
    ada.clear("gunnery")
    ada.do("set_course", ship="Lantern", turn=0, speed=0)
    ada.do("set_target", ship="Lantern", target="Cinder")
    battery = next(b.name for b in own.sheet.bearing["left"] if b not in own.sheet.bearing["front"])
    ada.do("add_team", ship="Lantern", team={"members": ["Pell Marrow"], "battery": battery})
    assert "will not fire: on this course" in ada.streamed()
    ada.do("set_course", ship="Lantern", turn=90)
    assert "will not fire: on this course" not in ada.streamed()


def test_ready_comes_off_when_the_gamemaster_moves_the_target_but_not_a_hidden_ship(escorted):
    escorted.gm.do("place", unit="Cinder", x=10, y=0, heading=0)
    ada = escorted.player("Ada", "gunnery")
    ada.do("ready", ship="Lantern")
    escorted.gm.do("place", unit="Nightjar", x=5, y=5, heading=0)
    assert is_ready(ada)
    escorted.gm.do("place", unit="Cinder", x=60, y=0, heading=0)
    assert not is_ready(ada)


def test_the_whole_crew_is_warned_before_ready_gives_up_the_ship(ambush):
    captain, gunner = ambush.player("Ada", "captain"), ambush.player("Ben", "gunnery")
    assert "will surrender" not in gunner.streamed()
    captain.order("captain", "surrender")
    assert "Lantern will surrender" in gunner.streamed()


def test_ready_stays_when_the_captain_betters_the_odds_and_comes_off_when_they_fall(ambush):
    ambush.gm.do("place", unit="Cinder", x=0, y=12, heading=0)
    captain, gunner = ambush.player("Ada", "captain", "pilot"), ambush.player("Bo", "gunnery")
    scanner = ambush.player("Cy", "sensors")
    gunner.do("set_target", ship="Lantern", target="Cinder")
    scanner.order("sensors", "scan", target="Cinder")
    for person in (gunner, scanner):
        person.do("ready", ship="Lantern")
    captain.order("captain", "boost", to="gunnery")
    captain.order("captain", "command", to="sensors")
    assert is_ready(gunner) and is_ready(scanner)
    captain.do("drop_order", ship="Lantern", order={"by": "captain", "do": "boost", "to": "gunnery"})
    assert (is_ready(gunner), is_ready(scanner)) == (False, True)


def test_a_second_tap_on_ready_is_asked_about_before_it_readies_the_next_turn(ambush, monkeypatch):
    monkeypatch.setattr(confirmations, "SECOND_TAP_SECONDS", 1000)
    ada = ambush.player("Ada", "pilot")
    ambush.until_due()
    course = {"type": "set_orders", "ship": "Lantern", "station": "pilot", "turn": 20, "speed": 1}
    ada.do("ready", sure=False, ship="Lantern", orders=[course])
    assert ambush.declared().turn == 20
    with pytest.raises(Unsure, match="turn 1 has been played"):
        ada.do("ready", sure=False, ship="Lantern", orders=[course])
    assert (ambush.battle.turn, ambush.plan().turn) == (2, 0)
    ada.do("set_course", sure=False, ship="Lantern", turn=5)
    ada.do("ready", sure=False, ship="Lantern")
    assert ambush.battle.turn == 3
