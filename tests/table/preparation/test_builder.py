"""Building a scenario, and carrying one battle's damage into the next."""

import json
import re
from html import unescape

import pytest

from d6bridge.rules.setup.scenario import Scenario
from tests.table.rig import convoy, ship


@pytest.mark.parametrize(("sides", "removed"), [(["red", "blue"], []), (["blue", "red", "blue"], ["Wren corvette"])])
def test_the_order_of_adding_and_removing_ships_does_not_seat_the_players_with_the_enemy(rig, sides, removed):
    [name] = rig.gm.job("new_scenario")["names"]
    for side in sides:
        rig.gm.job("add_ship", scenario=name, sheet="Wren corvette", side=side)
    for unit in removed:
        rig.gm.job("remove_unit", scenario=name, unit=unit)
    assert rig.table.catalog.scenario(name).player_sides == ["blue"]


def test_capital_ships_are_not_made_a_squadron_by_a_slip(rig):
    answer = rig.gm.try_job("add_squadron", scenario="Duel", sheet="Wren corvette", side="red")
    assert (answer.status_code, "capital ship" in answer.json()["error"]) == (422, True)


def test_a_ships_line_in_the_builder_tells_how_its_crew_was_changed(rig):
    rig.gm.job("amend", scenario="Duel", unit="Vesper", path=["crew_bonus"], value=-5)
    page = rig.gm.get("/gm/build", name="Duel").text
    assert "crew 1D+2 worse" in page and "selected>1D+2 worse" in page


def test_a_scenario_is_built_from_nothing_and_played(rig):
    [name] = rig.gm.job("new_scenario")["names"]
    assert rig.gm.get("/gm/build", name=name).status_code == 200
    assert "two sides" in rig.gm.send("start_battle", scenario=name).json()["error"]
    for kind, fields in [
        *(("add_ship", {"sheet": "Wren corvette", "side": side}) for side in ("blue", "red", "red")),
        ("add_squadron", {"ship": "Wren corvette", "sheet": "Gnat interceptor"}),
        ("amend", {"unit": "Gnat interceptor flight", "path": ["fighters"], "value": 3}),
        ("remove_unit", {"unit": "Wren corvette 2"}),
        ("amend", {"unit": "Wren corvette", "path": ["name"], "value": "Pipit"}),
        ("move_ship", {"unit": "Pipit", "x": -7.4, "y": 3}),
        ("amend", {"unit": "Pipit", "path": ["officers", "captain"], "value": "Orla Finch"}),
        ("amend", {"unit": "Pipit", "path": ["command", "captain"], "value": "7D"}),
        ("amend", {"path": ["settings", "stack_boosts"], "value": True}),
        ("amend", {"path": ["name"], "value": "Picket"}),
    ]:
        rig.gm.job(kind, scenario=name, **fields)
    assert rig.table.library.names(Scenario) == ["Picket"]
    battle = rig.start("Picket").battle
    pipit = battle.ships["Pipit"]
    assert [unit.name for unit in battle.units()] == ["Pipit", "Wren corvette 3", "Gnat interceptor flight"]
    assert (pipit.x, pipit.officers, str(pipit.bridge.command("captain"))) == (-7, {"captain": "Orla Finch"}, "7D")
    assert battle.settings.stack_boosts and battle.squadrons["Gnat interceptor flight"].fighters == 3


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("add_ship", {"sheet": "No such class", "side": "red"}),
        ("add_squadron", {"ship": "Amber Flight", "sheet": "Gnat interceptor"}),
        ("amend", {"unit": "Cinder", "path": ["name"], "value": "lantern"}),
        ("amend", {"unit": "Cinder", "path": ["damage", "hull"], "value": 9999}),
        ("amend", {"unit": "Cinder", "path": ["name", "first"], "value": "x"}),
        ("move_ship", {"unit": "Amber Flight", "x": 0, "y": 0}),
        ("remove_unit", {"unit": "Nobody"}),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(rig, kind, fields):
    assert rig.gm.try_job(kind, scenario="Ambush", **fields).status_code == 400
    assert rig.table.library.names(Scenario) == []


def test_a_scenario_with_an_unknown_class_can_be_mended(rig):
    ships = [ship("One", "blue"), ship("Two", "red"), ship("Odd", "red", sheet="Lost")]
    name = rig.gm.save("scenario", {"ship": ships})
    assert "Unknown class" in rig.gm.get("/gm/build", name=name).text
    rig.gm.job("remove_unit", scenario=name, unit="Odd")
    assert list(rig.start(name).battle.ships) == ["One", "Two"]


def built(rig, *steps, scenario="Ambush"):
    for kind, fields in steps:
        rig.gm.job(kind, scenario=scenario, **fields)
    assert rig.gm.get("/gm/build", name=scenario).is_success
    return rig.table.catalog.find(Scenario, scenario)


CAPTURE = [
    ("add_objective", {"side": "blue", "goal": "capture"}),
    ("include", {"path": ["objective", 0, "ships"], "name": "Cinder"}),
    ("amend", {"path": ["objective", 0, "turn"], "value": 6}),
]


def test_a_scene_gets_objectives_terrain_and_arrivals(rig):
    scene = built(
        rig,
        *CAPTURE,
        ("add_objective", {"side": "red", "goal": "reach"}),
        ("move_zone", {"of": "objective", "index": 1, "x": -50.2, "y": 4}),
        *(("add_terrain", {"kind": kind}) for kind in ("nebula", "mines")),
        ("amend", {"path": ["terrain", 0]}),
        ("amend", {"unit": "Thornback", "path": ["arrives"], "value": 3}),
        ("include", {"path": ["players"], "name": "red"}),
        ("add_squadron", {"side": "Red", "sheet": "Gnat interceptor"}),
        ("move_ship", {"unit": "Gnat interceptor flight", "x": 9, "y": 9}),
    )
    capture, reach = scene.objective
    assert (capture.ships, capture.turn, reach.x, scene.ship[2].arrives) == (("Cinder",), 6, -50, 3)
    assert ([each.kind for each in scene.terrain], scene.player_sides) == (["mines"], ["blue", "red"])
    assert [(flight.side, flight.x) for flight in scene.squadron] == [("red", 9)]


def test_an_objective_follows_its_ship_and_its_side_and_goes_with_them(rig):
    renames = [
        ("amend", {"unit": unit, "path": [key], "value": "Ash"})
        for unit, key in (("Cinder", "name"), ("Lantern", "side"))
    ]
    [objective] = built(rig, *CAPTURE, *renames).objective
    assert (objective.side, objective.ships) == ("Ash", ("Ash",))
    assert built(rig, ("remove_unit", {"unit": "Ash"})).objective == ()


def test_each_edit_is_undone_in_turn_even_after_a_restart(rig):
    before = built(rig, *CAPTURE)
    built(rig, ("remove_unit", {"unit": "Lantern"}))
    rig.gm.job("amend", scenario="Ambush", path=["name"], value="Picket")
    rig.restart()
    assert [rig.gm.job("revert", kind="scenario", name=name)["names"] for name in ("Picket", "Ambush")] == [
        ["Ambush"]
    ] * 2
    assert built(rig) == before
    for _ in CAPTURE:
        rig.gm.job("revert", kind="scenario", name="Ambush")
    assert rig.table.library.names(Scenario) == []
    assert rig.gm.try_job("revert", kind="scenario", name="Ambush").status_code == 422


def test_remove_in_a_stale_tab_takes_out_nothing_else(rig):
    name = rig.gm.save(
        "scenario",
        convoy()
        | {"objective": [{"side": "blue", "goal": "destroy", "ships": [each]} for each in ("Cinder", "Nightjar")]},
    )
    page = unescape(rig.gm.get("/gm/build", name=name).text)
    remove = json.loads(
        re.search(r'data-do="(\{[^<]*?"objective",0\][^<]*?\})" aria-label="Remove objective 1', page)[1]
    )
    answers = [rig.gm.post("/api/gm/prepare", command=remove).status_code for _ in range(2)]
    assert (answers, rig.table.catalog.find(Scenario, name).objective[0].ships) == ([200, 409], ("Nightjar",))
