import pytest

from d6bridge.formats.catalog import load_scenario
from d6bridge.rules.campaign.aftermath import recorded, whole_side
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.deployment import start
from d6bridge.rules.setup.people import Points


def after(scenario, winner, ship, **changes):
    scenario = load_scenario(scenario)
    opening = start(scenario, 1)
    battle = opening.copy()
    battle.winner = winner
    for field, value in changes.items():
        setattr(battle.ships[ship], field, value)
    campaign = Campaign("Ours", 0, sortie=whole_side("1", scenario, opening))
    return recorded(campaign, scenario, opening, battle, "Title", [])


@pytest.mark.parametrize(
    ("winner", "ship", "changes", "fleet"),
    [
        ("red", "Dowager", {"status": "captured", "side": "blue", "captured_from": "red"}, ["Lantern", "Dowager"]),
        ("blue", "Dowager", {"status": "surrendered"}, ["Lantern", "Dowager"]),
        ("red", "Dowager", {"status": "surrendered"}, ["Lantern"]),
        ("blue", "Dowager", {"status": "jumped"}, ["Lantern"]),
        ("red", "Lantern", {"status": "withdrawn"}, ["Lantern"]),
        ("red", "Lantern", {"status": "surrendered"}, []),
        ("red", "Lantern", {"status": "captured", "side": "red", "captured_from": "blue"}, []),
    ],
)
def test_which_ships_the_party_has_afterwards(winner, ship, changes, fleet):
    campaign = after("Prize crew", winner, ship, **changes)
    assert [vessel.name for vessel in campaign.ship] == fleet
    assert all(vessel.prize == vessel.in_port == (vessel.name == "Dowager") for vessel in campaign.ship)
    assert len(campaign.people) == 5


def test_a_craft_that_was_breaking_up_is_lost():
    campaign = after("Rust and luck", "blue", "Magpie", doom=("breaking up", 9))
    assert (campaign.ship, campaign.report[0].lines) == ((), ("Magpie broke up.",))


def test_points_count_on_whichever_ship_they_were_spent():
    scenario = load_scenario("Torpedo run")
    first = start(scenario, 1).ships["Vigil 1"]
    pilot = first.aboard[first.officers["pilot"]]
    spent = pilot.with_points(Points(pilot.character_points - 2, pilot.force_points))
    campaign = after("Torpedo run", "blue", "Vigil 1", aboard=first.aboard | {pilot.name: spent})
    assert campaign.as_played(pilot) == spent
