import pytest

from tests.formats.statblocks.invented import HERON, read

WREN = "Craft: Wren\nScale: Capital\n{}\nSpace: 4\nHull: 3D\n"


@pytest.mark.parametrize(
    ("lines", "field", "value", "marked"),
    [
        ("Hyperdrive Multiplier: x2\nHyperdrive Backup: x12", "hyperdrive", 2, False),
        ("Hyperdrive Backup: x12", "hyperdrive", None, True),
        ("Hyperdrive: X0.75", "hyperdrive", 0.75, False),
        ("Hyperdrive: x1/2", "hyperdrive", 0.5, False),
        ("Hyperdrive Multiplier/Backup: x1/x10", "hyperdrive", 1, False),
        ("Hyperdrive: Class 3", "hyperdrive", 3, False),
        ("Hyperdrive Multiplier: xl", "hyperdrive", 1, False),
        ("Hyperdrive Multiplier: x1 (with a booster ring)", "hyperdrive", 1, True),
        ("Hyperdrive Multiplier: None", "hyperdrive", 0, False),
        ("Hyperdrive: None\nHyperdrive Backup: x12", "hyperdrive", 12, True),
        ("Nav Computer: No (uses the port's)", "nav_computer", False, True),
        ("Nav Computer: None (uses an astromech droid)", "nav_computer", True, False),
        ("Skill: Space transports: Wren", "flown_as", "transport", False),
        ("Type: Bulk freighter", "command", "3D", True),
        ("Type: Assault transport", "command", "5D", True),
        ("Type: Corvette\nCrew: 40\nCrew Skill: Piloting 4D", "command", "5D", True),
        ("Crew: 6\nCrew Skill: Piloting 4D", "command", "3D", True),
        ("Passengers: 1,200 (troops)", "troops", 1200, False),
        ("Passengers: 20, 300 marines", "troops", 300, False),
        ("Passengers: 20\nTroops: 60", "troops", 60, False),
        ("Passengers: 20 (brig)", "troops", None, False),
        ("Crew: 850, gunners: 60, skeleton: 300/+10", "complement", 910, False),
        ("Crew: 16.000; gunners 97; skeleton 9,000 / +15", "complement", 16097, False),
        ("Crew: 1 pilot, 2 gunners", "complement", 3, False),
        ("Crew: 2; 1 pilot, 1 gunner, 1 astromech droid", "complement", 2, False),
        ("Crew: 2 (1 can coordinate)\nGunners: 2", "complement", 4, False),
        ("Crew: 30 to 165, depending on the cargo", "complement", 30, True),
        ("Crew: 90: 60 hands, 30 gunners", "complement", 90, False),
        ("Crew: 60 hands + 30 gunners = 90", "complement", 90, False),
        ("Crew: 2 pilots, 1 gunner, 1 cook", "complement", 4, False),
        ("Crew: 2, gunners: 2", "complement", 4, False),
        ("Crew: 2750000", "complement", 2_750_000, False),
        ("Troops: 1.5 million", "troops", 1_500_000, False),
        ("Cost: 12000000000", "cost", 12_000_000_000, False),
        ("Crew: None (droid brain)", "complement", 0, False),
        ("Cost: 90,000 (used), 250,000 (new)", "cost", 250_000, False),
        ("Cost: 78.000 credits (used)", "cost", 78_000, True),
        ("Cost: 1.25 million", "cost", 1_250_000, False),
        ("Cost: Not for sale (only 6 were built, valued at 4 500 000)", "cost", 4_500_000, False),
        ("Cost: Not available for sale", "cost", None, False),
    ],
)
def test_particulars(lines, field, value, marked):
    ship = read(WREN.format(lines))
    assert (ship[field], field in ship["assumed"]) == (value, marked)


def test_a_trader_with_no_skills_has_a_civilian_crew():
    ship = read(WREN.format("Type: Container ship"))
    assert (ship["crew"]["piloting"], "trader" in ship["assumed"]["crew.grade"]) == ("3D", True)


def test_a_launcher_with_no_ammunition_is_marked():
    assert "never runs out" in read(HERON.replace("Ion Cannons", "Torpedo Tubes"))["assumed"]["weapon.1.ammo"]


def test_a_weapons_crew_and_price_are_not_the_ships():
    ship = read(HERON.replace("Crew: 2\n", "Crew: 2\nCost: 9,000\n"))
    assert (ship["complement"], ship["cost"]) == (1885, None)


def test_an_optional_part_is_not_fitted():
    ship = read(WREN.format("Cost: 20,000") + "Options:\n*Sled\nCost: 5,000\nHyperdrive Multiplier: x3")
    assert (ship["cost"], ship["hyperdrive"]) == (20_000, None)
    assert "line 9: Hyperdrive Multiplier: x3" in ship["unread"]
