"""What a side may not know is in nothing that its players, or the TV, are sent."""

import json
import re

import pytest

from d6bridge.table.people import Unsure
from tests.table.rig import PUBLIC_PAGES, convoy, ship
from tests.table.samples import STATION_COMMANDS

SEED = 7_654_321_987_654


def all_sent_to(person):
    turns = [person.get("/log", turn=turn).text for turn in range(2, person.rig.battle.turn + 1)]
    return "\n".join([*(person.get(path).raise_for_status().text for path in PUBLIC_PAGES), *turns, person.streamed()])


@pytest.mark.slow
def test_a_hidden_ship_the_seed_and_the_secret_are_in_no_payload(rig):
    rig.start(rig.gm.save("scenario", convoy()), SEED)
    ada = rig.player("Ada", None)
    rig.gm.do("configure", shared_side="blue")
    rig.gm.do("sit", ship="Nightjar")
    for step in [
        lambda: None,
        lambda: rig.gm.do("place", unit="Nightjar", x=800, y=0, heading=0),
        lambda: rig.gm.do("set_damage", unit="Moths", part="hull", lost=1),
        lambda: rig.until_due("Nightjar"),
        rig.play_turn,
        lambda: rig.gm.do("undo"),
    ]:
        step()
        for person in (ada, rig.watcher):
            secrets = f"Nightjar|Moths|Wren|{SEED}|{rig.table.lobby.secret}"
            assert re.findall(secrets, all_sent_to(person)) == []
    assert "Nightjar" in rig.gm.get("/gm").text
    rig.gm.do("hide", ship="Nightjar", hidden=False)
    assert "Nightjar" in ada.get("/").text


def test_a_ship_that_is_hidden_later_leaves_the_plot_and_the_drafts_but_not_the_past(ambush):
    ada = ambush.player("Ada", None)
    ambush.play_turn()
    ada.do("set_target", ship="Lantern", target="Cinder")

    def past():
        log = ada.get("/log.md").text.partition("## Turn 2")[0]
        return log, ada.get("/playback", turn=1).json(), ada.station("gunnery").get("results")

    before = past()
    ambush.gm.do("hide", ship="Cinder")
    assert past() == before and "Cinder" in before[0]
    view = ada.view()
    now = [view["units"], [(station["plan"], station["orders"]) for station in view["stations"]]]
    assert "Cinder" not in json.dumps(now)
    for _ in range(2):
        ambush.play_turn()
    assert "Cinder" not in ada.get("/log", turn=3).text + ada.get("/playback", turn=3).text


def test_a_ships_number_does_not_betray_a_hidden_sister(ambush):
    for hidden in (True, False, False):
        ambush.gm.do("reinforce", sheet="Wren corvette", side="red", hidden=hidden)
    names = [unit["name"] for unit in ambush.watcher.view()["units"] if "Wren" in unit["name"]]
    assert names == ["Wren corvette", "Wren corvette 2"]

    name = ambush.gm.job("new_scenario")["names"][0]
    for side in ("red", "red", "blue"):
        ambush.gm.job("add_ship", scenario=name, sheet="Wren corvette", side=side)
    ambush.gm.job("amend", scenario=name, unit="Wren corvette", path=["hidden"], value=True)
    ships = ambush.start(name).battle.ships
    assert [name for name, ship in ships.items() if ship.hidden] == ["Wren corvette 3"]


def test_the_gamemaster_is_asked_before_a_player_loses_seats_or_is_shown_secrets(escorted):
    escorted.player("Ada", "pilot")
    before = escorted.stored()
    for kind, fields, question in (
        ("move_player", {"player": "Ada", "side": "red"}, "takes pilot on Lantern from Ada.*hidden ships.*The TV"),
        ("configure", {"shared_side": "red"}, "all that red knows"),
        ("dismiss", {"player": "Ada"}, "takes pilot"),
        ("stand", {"ship": "Lantern", "station": "pilot"}, "takes pilot"),
    ):
        with pytest.raises(Unsure, match=question):
            escorted.gm.do(kind, sure=False, **fields)
    assert escorted.stored() == before


@pytest.mark.slow
def test_a_refusal_does_not_tell_a_hidden_ship_from_none(escorted):
    ada = escorted.player("Ada", None)

    def answers(name):
        commands = [(kind, fields | {"ship": name}) for kind, fields in STATION_COMMANDS.items() if "ship" in fields]
        commands += [("sit", {"ship": name}), ("set_target", {"ship": "Lantern", "target": name})]
        commands += [("add_order", {"ship": "Lantern", "order": {"by": "sensors", "do": "scan", "target": name}})]
        sent = [ada.send(kind, **fields) for kind, fields in commands]
        return [(answer.status_code, answer.json()["error"].replace(name, "X")) for answer in sent]

    assert answers("Nightjar") == answers("Nightjaw")
    assert "Nightjar" not in json.dumps(answers("Nightjaw"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("set_damage", {"unit": "Cinder", "part": "hull", "lost": 7}),
        ("set_damage", {"unit": "Cinder", "part": "front shields", "lost": 3}),
        ("disable", {"ship": "Cinder", "station": "gunnery"}),
        ("modify", {"ship": "Cinder", "code": "-2D"}),
        ("set_course", {"ship": "Cinder", "turn": 33, "speed": 1}),
        ("suggest", {"ship": "Cinder"}),
    ],
)
def test_unscanned_damage_and_enemy_drafts_change_nothing_that_is_sent(ambush, kind, fields):
    ada = ambush.player("Ada", None)
    ambush.gm.do("sit", ship="Cinder")

    def sent():
        return [re.sub(r'version"?[=:] ?"?\d+', "", all_sent_to(person)) for person in (ada, ambush.watcher)]

    before = sent()
    ambush.gm.do(kind, **fields)
    assert sent() == before


def test_declared_enemy_orders_are_not_shown(ambush):
    ada = ambush.player("Ada", "pilot", "comms")  # or an automatic officer might decipher them
    ambush.gm.do("sit", ship="Thornback", station="pilot")
    declared = []
    while ambush.battle.turn == 1:
        ambush.gm.do("proceed")
        declared += [unit for unit in ambush.gm.view()["units"] if unit["side"] == "red" and unit.get("orders")]
        for person in (ada, ambush.watcher):
            assert not [unit for unit in person.view()["units"] if unit["side"] == "red" and unit.get("orders")]
    assert declared


def test_the_deceived_side_is_not_told(rig):
    rig.start("Duel")
    ada, bo = rig.player("Ada", "captain", ship="Halcyon"), rig.player("Bo", "pilot", ship="Vesper")
    ada.clear("captain", "Halcyon")
    ada.order("captain", "tactics", "Halcyon", mode="deceive")
    rig.gm.do("modify", ship="Halcyon", code="+30D")
    rig.proceed_until(lambda battle: battle.phase == "redeclare")
    for person in (bo, rig.watcher):
        view = person.view()
        assert (view["status"]["phase"], view["status"]["text"]) == ("tactical", "The turn is being played.")
        assert all(seat["ready"] for crew in view["crews"] for seat in crew["seats"])
    assert not ada.view()["crews"][0]["seats"][0]["ready"]


def test_a_hidden_ship_lies_in_wait_until_it_is_told_to_spring(ambush):
    ambush.gm.do("place", unit="Cinder", x=0, y=10, heading=180)
    ambush.gm.do("hide", ship="Cinder")
    ambush.play_turn()
    assert ambush.battle.ships["Cinder"].hidden and "lies in wait" in ambush.gm.get("/gm").text
    ambush.gm.do("spring", ship="Cinder")
    ambush.play_turn()
    assert not ambush.battle.ships["Cinder"].hidden


@pytest.mark.parametrize(
    "secret",
    [
        {"hidden": True},
        {"arrives": 5},
        {"hidden": True, "sheet": "Gnat interceptor", "side": "green"},
        {"arrives": 5, "sheet": "Gnat interceptor", "side": "green"},
    ],
)
def test_a_turn_looks_the_same_with_and_without_a_ship_that_is_not_yet_known(rig, secret):
    def seen(name, *unknown):
        ships = [ship("Lantern", "blue"), *unknown, ship("Cinder", "red", 30)]
        objectives = [{"side": "blue", "goal": "destroy"}]
        rig.start(rig.gm.save("scenario", {"name": name, "ship": ships, "objective": objectives}))
        ada.do("sit", ship="Lantern", station="captain")
        views = []
        while rig.battle.turn == 1:
            rig.gm.do("proceed")
            views.append(ada.view() | {"version": 0})
        return json.dumps(views, indent=0).replace(name, "").splitlines()

    ada = rig.player("Ada")
    assert seen("Trial A", ship(**{"name": "Nightjar", "side": "red", "x": 900} | secret)) == seen("Trial B")
