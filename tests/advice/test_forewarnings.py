"""What the builder says of a scene without being asked."""

import pytest

from d6bridge import load_scenario
from d6bridge.advice.forewarnings import forewarning
from d6bridge.formats import toml
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.scenario import Scenario
from tests.table.rig import sheet, ship

CLASSES = [sheet("Hulk", space=0, hull="9D"), sheet("Barge", weapon=[], space=3), sheet("Hare", weapon=[], space=12)]


def scene(ours, theirs, gap=30, **objective):
    ships = [ship("Ours", "blue", sheet=ours), ship("Theirs", "red", gap, sheet=theirs)]
    data = {"ship": ships, "class": CLASSES, "objective": [{"side": "blue", **objective}] if objective else []}
    return Catalog().completed(toml.convert(data, Scenario))


def test_a_scene_that_is_over_at_once_gets_its_cause_and_a_change_that_works():
    scenario = scene("Wren corvette", "Monolith battleship", gap=10)
    trouble, cause, remedy, _ = forewarning(scenario)
    assert "over in two turns" in trouble and "10 units from Theirs" in cause
    assert forewarning(remedy.apply(scenario)) is None


@pytest.mark.parametrize(
    ("scenario", "cause", "change"),
    [
        (scene("Barge", "Barge", goal="destroy", turn=4), "None of their ships has a weapon", None),
        (scene("Hulk", "Hulk", 500, goal="reach", x=0, y=50, radius=5, turn=4), "cannot move", None),
        (
            scene("Barge", "Hulk", 500, goal="reach", x=0, y=35, radius=5, turn=3),
            "30 units to go, at Space 3",
            "kinder",
        ),
        (scene("Meridian cruiser", "Hare", 70, goal="capture"), "Theirs", ""),
    ],
    ids=["unarmed", "no engines", "too far", "too fast"],
)
def test_an_objective_that_cannot_be_met_is_explained(scenario, cause, change):
    warning = forewarning(scenario)
    assert cause in warning.cause and warning.advice
    assert warning.remedy is None if change is None else not change or change in warning.remedy.title


@pytest.mark.slow
@pytest.mark.parametrize("name", Catalog().names(Scenario))
def test_no_bundled_scenario_needs_a_warning(name):
    assert forewarning(load_scenario(name)) is None


def test_it_stops_when_the_answer_is_no_longer_wanted():
    assert forewarning(scene("Wren corvette", "Monolith battleship", gap=10), lambda: False) is None
