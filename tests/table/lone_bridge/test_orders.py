import json
import random
import tomllib
from functools import partial

import pytest
import tomli_w

from d6bridge.errors import Forbidden, Unreadable
from d6bridge.formats.orders_file import OrdersFile
from d6bridge.rules.crews.budget import legal_orders
from d6bridge.rules.orders import ORDER_FORMS, Order
from d6bridge.rules.schema import from_plain, to_plain
from d6bridge.rules.stations import ASSISTS, STATIONS
from d6bridge.table.people import NotYours
from tests.cli.running import run
from tests.cli.test_orders import EXAMPLE


def shown(person):
    return person.view()["bridges"][0]


def held(person, station):
    return [each["words"] for each in shown(person)["officers"][station]["held"]]


def drop(person, by, do, **fields):
    person.do("drop_order", ship="Lantern", order={"by": by, "do": do, **fields})


def random_file(rng):
    """A legal orders file with every kind of order in reach, and every setting."""
    terms = {
        "command": {"captain": f"{rng.randint(1, 9)}D+{rng.randint(0, 2)}"}
        | {station: f"{rng.randint(1, 6)}D" for station in rng.sample(STATIONS[1:], 4)},
        "squadrons": rng.randint(0, 3),
        "group_commanders": rng.randint(0, 1),
        "disabled": rng.sample(STATIONS, rng.choice([0, 0, 1, 2])),
        "officer_gap": rng.choice(["2D", "3D"]),
        "stack_boosts": rng.random() < 0.3,
        "first_officer_boost": rng.choice(["1D", "+1"]),
    }
    bridge, orders = from_plain(terms, OrdersFile).bridge, ()
    kinds = [kind for kind, form in ORDER_FORMS.items() if form.who and not form.required]
    for _ in range(120):
        by, leader = rng.choice(STATIONS), rng.choice(STATIONS[:2])
        order = rng.choice(
            [
                Order(leader, rng.choice(["command", "command", "boost"]), rng.choice(STATIONS)),
                Order(leader, "boost", rng.choice(STATIONS), "command"),
                Order(by, "assist", roll=rng.choice(list(ASSISTS[rng.choice(STATIONS[2:])]))),
                *[Order(by, rng.choice(kinds))] * 4,
            ]
        )
        orders = (*orders, order) if len(legal_orders(bridge, (*orders, order))) > len(orders) else orders
    return terms | {"order": json.loads(json.dumps(to_plain(orders)))}


def files():
    yield tomllib.loads(EXAMPLE)
    yield from (random_file(random.Random(seed)) for seed in range(40))


def test_every_legal_orders_file_gives_the_same_dice_here(rig, tmp_path):
    kinds = set()
    for written in files():
        (path := tmp_path / "turn.toml").write_text(tomli_w.dumps(written))
        wanted = json.loads(run(f"orders {path} --json").out)
        orders = written.pop("order")
        rig.gm.do("start_bridge", name="Lantern", **written)
        for station in STATIONS:
            rig.gm.do("set_orders", ship="Lantern", station=station, orders=[o for o in orders if o["by"] == station])
        got = shown(rig.gm)
        assert wanted["legal"]
        assert {key: got[key] for key in wanted} == wanted
        kinds |= {order["do"] for order in orders}
    assert len(kinds) > 20


def test_a_turn_opens_with_the_standing_orders_and_giving_one_again_changes_nothing(bridge):
    before = shown(bridge.watcher)
    assert (set(before["commanded"]), before["left"]["captain"]) == ({"pilot", "gunnery", "shields"}, 2)
    bridge.gm.order("captain", "command", to="pilot")
    assert (shown(bridge.watcher), bridge.game.position) == (before, 0)
    drop(bridge.gm, "captain", "command", to="pilot")
    assert shown(bridge.watcher)["modifier"]["pilot"] == "-1D"
    bridge.gm.do("proceed")
    assert shown(bridge.watcher)["modifier"]["pilot"] == "0"


@pytest.mark.parametrize(
    ("order", "rule"),
    [
        ({"by": "sensors", "do": "scan"}, "rule 3.3"),
        ({"by": "gunnery", "do": "coordinate_fire"}, "rule 3.5"),
        ({"by": "captain", "do": "assist", "roll": "to_hit"}, "rule 3.6"),
        ({"by": "first_officer", "do": "command", "to": "pilot"}, "rule 3.3"),
    ],
)
def test_a_mistake_gets_its_rule_and_loses_nothing(bridge, order, rule):
    before = shown(bridge.gm)
    with pytest.raises(Forbidden, match=rule):
        bridge.gm.do("add_order", ship="Lantern", order=order)
    assert shown(bridge.gm) == before


def test_a_player_works_only_their_own_station(bridge):
    ada = bridge.player("Ada", "pilot")
    ada.order("pilot", "evade")
    for kind, fields in [
        ("add_order", {"order": {"by": "captain", "do": "tactics"}}),
        ("set_orders", {"station": "pilot", "orders": [{"by": "captain", "do": "tactics"}]}),
        ("call_roll", {"station": "gunnery", "roll": "to_hit"}),
        ("make_roll", {"station": "gunnery"}),
        ("drop_roll", {"station": "gunnery"}),
        ("call_roll", {"station": "pilot", "roll": "maneuver", "needed": 1}),
    ]:
        with pytest.raises(NotYours):
            ada.do(kind, ship="Lantern", **fields)


def test_orders_that_lose_their_command_are_held_until_it_is_back(bridge):
    gm = bridge.gm
    gm.order("captain", "command", to="engineering")
    gm.order("engineering", "transfer", note="to the front guns")
    drop(gm, "captain", "command", to="engineering")
    assert held(gm, "engineering") == ["transfer power: to the front guns"]
    gm.order("captain", "command", to="engineering")
    assert shown(gm)["left"]["engineering"] == 2


def test_joint_fire_waits_for_comms_and_can_be_taken_back_meanwhile(bridge):
    gm = bridge.gm
    gm.order("captain", "command", to="comms")
    gm.order("gunnery", "coordinate_fire")
    drop(gm, "gunnery", "coordinate_fire")
    assert held(gm, "gunnery") == []
    gm.order("gunnery", "coordinate_fire")
    gm.order("gunnery", "detail")
    gm.order("comms", "link", note="to the escort")
    assert (held(gm, "gunnery"), shown(gm)["left"]["gunnery"]) == (["joint fire"], 2)
    gm.order("comms", "coordinate")
    assert (held(gm, "gunnery"), shown(gm)["left"]["gunnery"]) == ([], 1)
    assert "has to wait with “joint fire”" in gm.get("/gm/log.md").text


@pytest.mark.parametrize("code", ["-2D", "-1"])
def test_nobody_has_less_than_no_command(bridge, code):
    for kind, fields in [
        ("start_bridge", {"command": {"captain": code}}),
        ("start_bridge", {"command": {"captain": "5D"}, "crew": code}),
        ("add_bridge", {"command": {"captain": "5D", "pilot": code}}),
        ("set_officer", {"ship": "Lantern", "station": "pilot", "command": code}),
    ]:
        with pytest.raises(Unreadable, match="Nobody has"):
            bridge.gm.do(kind, **fields)
    with pytest.raises(ValueError, match="Nobody has"):
        from_plain({"command": {"captain": code}}, OrdersFile)


def test_a_corrected_captain_takes_the_usual_codes_along_and_loses_no_order(bridge):
    gm, correct = bridge.gm, partial(bridge.gm.do, "set_officer", ship="Lantern")
    correct(station="gunnery", command="4D+1")
    gm.order("captain", "boost", to="pilot")
    before = shown(gm)
    correct(station="captain", command="3D")
    now = shown(gm)
    assert [now["command"][station] for station in STATIONS[:4]] == ["3D", "2D", "1D", "4D+1"]
    assert (now["legal"], now["left"]["captain"]) == (True, 0)
    correct(station="captain", command="5D")
    assert shown(gm) == before


def test_two_characters_change_places_with_their_command(crewed):
    gm, before = crewed.gm, shown(crewed.gm)
    pilot, gunner = ((before["officers"][s]["name"], before["command"][s]) for s in ("pilot", "gunnery"))
    gm.do("set_officer", ship="Lantern", station="pilot", character=gunner[0])
    crewed.restart()
    now = shown(gm)
    assert [(now["officers"][s]["name"], now["command"][s]) for s in ("pilot", "gunnery")] == [gunner, pilot]
    gm.do("set_officer", ship="Lantern", station="pilot", character="")
    assert (shown(gm)["officers"]["pilot"]["name"], shown(gm)["command"]["pilot"]) == (None, "4D")
    with pytest.raises(Unreadable, match="character"):
        gm.do("set_officer", ship="Lantern", station="pilot", character="Stowaway")


def test_the_first_officer_takes_over_from_a_disabled_captain_and_hands_back(bridge):
    bridge.gm.order("captain", "boost", to="pilot")
    before = shown(bridge.gm)
    bridge.gm.do("disable", ship="Lantern", station="captain")
    now = shown(bridge.gm)
    assert (now["left"]["first_officer"], len(now["commanded"]), now["modifier"]["pilot"]) == (1, 3, "0")
    bridge.gm.do("disable", ship="Lantern", station="captain", disabled=False)
    assert shown(bridge.gm) == before


def test_a_quiet_turn_repeats_the_last_but_keeps_what_a_player_has_chosen(bridge):
    gm = bridge.gm
    gm.order("captain", "command", to="first_officer")
    gm.order("first_officer", "command", to="gunnery")
    gm.order("first_officer", "assist", roll="to_hit")
    gm.order("captain", "boost", to="pilot")
    gm.order("pilot", "evade")
    last = set(bridge.battle.ships["Lantern"].plan.orders)
    gm.do("proceed")
    gm.order("pilot", "assist", roll="maneuver")
    gm.do("repeat_turn")
    now = set(bridge.battle.ships["Lantern"].plan.orders)
    assert now ^ last == {Order("pilot", "evade"), Order("pilot", "assist", roll="maneuver")}
    with pytest.raises(Forbidden, match="nothing more"):
        gm.do("repeat_turn")


def test_the_captain_sees_who_is_asking_until_it_is_granted(bridge):
    ada = bridge.player("Ada", "sensors")
    ada.do("ask", ship="Lantern", station="sensors", want="command")
    assert shown(bridge.gm)["officers"]["sensors"]["grants"]["captain"][0]["asked"]
    bridge.gm.order("captain", "command", to="sensors")
    assert not shown(bridge.gm)["officers"]["sensors"]["grants"]["captain"][0]["asked"]


def test_a_tap_from_the_last_turn_is_refused(bridge):
    ada = bridge.player("Ada", "pilot")
    seen = bridge.version
    bridge.gm.do("proceed")
    assert ada.send("add_order", seen, ship="Lantern", order={"by": "pilot", "do": "evade"}).status_code == 409


def test_undo_restart_and_export_keep_the_bridge(crewed):
    gm, ada = crewed.gm, crewed.player("Ada", "pilot")
    ada.order("pilot", "assist", roll="maneuver")
    ada.do("call_roll", ship="Lantern", station="pilot", roll="maneuver")
    before = shown(ada)
    gm.do("proceed")
    after = shown(ada)
    gm.do("undo")
    assert shown(ada) == before
    gm.do("redo")
    assert shown(ada) == after
    gm.do("undo")
    crewed.restart()
    assert shown(ada) == before
    assert crewed.upload(gm.get("/gm/battle.json").content).is_success
    assert shown(ada) == before
    ada.do("make_roll", ship="Lantern", station="pilot")
    assert "maneuver" in ada.get("/log.md").text


def test_an_enemy_bridge_is_the_gamemasters_secret(bridge):
    gm, ada = bridge.gm, bridge.player("Ada", "pilot")
    gm.do("add_bridge", name="Nightjar", command={"captain": "6D"})
    gm.do("add_order", ship="Nightjar", order={"by": "captain", "do": "boost", "to": "gunnery"})
    gm.do("call_roll", ship="Nightjar", station="gunnery", roll="to_hit", damage="4D", needed=0)
    gm.do("make_roll", ship="Nightjar", station="gunnery", dice={"total": 14})
    assert [each["name"] for each in gm.view()["bridges"]] == ["Lantern", "Nightjar"]
    for _ in ("while its damage roll waits", "and afterwards"):
        pages = ("/", "/tv", "/log", "/log.md", "/api/view")
        assert "Nightjar" not in ada.streamed() + "".join(ada.get(page).raise_for_status().text for page in pages)
        gm.do("proceed")
    with pytest.raises(Unreadable):
        ada.do("sit", ship="Nightjar")
    gm.do("withdraw", ship="Nightjar")
    assert len(gm.view()["bridges"]) == 1


def test_what_needs_a_map_is_refused_and_so_is_a_bridges_command_in_a_battle(bridge):
    with pytest.raises(Forbidden, match="needs a battle"):
        bridge.gm.do("set_course", ship="Lantern", speed=2)
    with pytest.raises(Unreadable, match="captain's Command"):
        bridge.gm.do("start_bridge")
    with pytest.raises(Forbidden, match="No bridge by itself"):
        bridge.start().gm.do("repeat_turn")
    assert bridge.gm.view()["bridges"] == []


def test_the_paper_sheet_has_a_box_for_each_die(bridge):
    assert bridge.gm.get("/gm/bridge-sheet").text.count('class="die-box"') == 5 + 4 + 7 * 3
