import pytest
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Forbidden
from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.campaign.refit import repair_due, repairs_due, resale_price, resupplied, supplies_due
from d6bridge.rules.campaign.wear import as_ship
from d6bridge.rules.setup.sheets import Sheet, Weapon

GUNS = Weapon("Lance", {"front": 3, "back": 3}, Code(5))
TUBES = Weapon("Tubes", {"front": 2}, Code(9), ammo=5)
CRUISER = Sheet(
    "Cruiser", Code(4), shields=Code(5), maneuverability=Code(4), space=8, weapon=(GUNS, TUBES), cost=1_000_000
)
RICH = Campaign("Rich", credits=10_000_000)


def terms(damage, sheet=CRUISER, campaign=RICH):
    repairs = repairs_due(campaign, Vessel("Kite", sheet.name, damage=damage), sheet)
    return [(repair.system, repair.difficulty, repair.cost) for repair in repairs]


@pytest.mark.parametrize(
    ("part", "steps"),
    [
        ("thrusters", {3: (10, 10), 4: (15, 15), 9: (20, 20), 12: (20, 20)}),
        ("engines", {2: (10, 10), 3: (15, 15), 6: (20, 20), 8: (30, 25)}),
        ("left shields", {1: (10, 5), 6: (15, 5), 9: (20, 5), 15: (30, 10)}),
        ("hull", {3: (10, 2), 6: (15, 5), 9: (20, 10), 11: (30, 20)}),
        ("comms", {3: (10, 1), 6: (15, 2), 10: (20, 3)}),
    ],
)
def test_a_capital_ships_points_fall_on_the_rows_of_the_table(part, steps):
    for points, (difficulty, percent) in steps.items():
        assert terms({part: points})[0][1:] == (difficulty, 10_000 * percent)


def test_one_roll_mends_all_of_a_system():
    assert terms({"front shields": 2, "back shields": 5}) == [("Shields", 15, 50_000)]
    assert terms({"lance (front)": 2}) == [("Lance", 10, 15_000)]
    assert terms({"lance (front)": 3, "lance (back)": 2}) == [("Lance", 30, 35_000)]


def test_a_lack_of_parts_or_tools_makes_it_harder():
    assert terms({"hull": 1}, campaign=Campaign("Poor", credits=19_999)) == [("Hull", 30, 0)]
    adrift = Campaign("Adrift", credits=10**6, short_of_parts=True, makeshift_tools=True)
    assert terms({"hull": 1}, campaign=adrift) == [("Hull", 45, 0)]


def test_a_class_with_no_price_is_priced_by_its_hull():
    assert terms({"hull": 1}, Sheet("Hulk", Code(4))) == [("Hull", 10, 60_000)]


def test_damage_lowers_what_a_ship_would_sell_for():
    prices = [resale_price(Vessel("Kite", "Cruiser", damage=damage), CRUISER) for damage in ({}, {"hull": 11})]
    assert prices == [500_000, 400_000]


def test_ammunition_is_bought_by_the_shot():
    vessel = Vessel("Kite", "Cruiser", shots_fired={"tubes (front)": 4})
    [supply] = supplies_due(vessel, {"Cruiser": CRUISER})
    after = resupplied(Campaign("Ours", credits=7000, ship=(vessel,)), vessel, supply, 3)
    assert (after.credits, after.minutes) == (1000, 60)
    assert as_ship(after.ship[0], CRUISER).shots_fired == {"Tubes (front)": 1}


@pytest.mark.parametrize(
    ("damage", "wanted"),
    [
        ({"hull": 1}, ("Hull", 10, 2000)),
        ({"hull": 3}, ("Hull", 20, 10_000)),
        ({"engines": 1}, ("Engines", 10, 10_000)),
        ({"engines": 4}, ("Engines", 30, 25_000)),
        ({"thrusters": 6}, ("Thrusters", 15, 15_000)),
        ({"shields": 3}, ("Shields", 10, 5000)),
        ({"lance (front)": 1}, ("Lance", 10, 1500)),
        ({"lance (front)": 5}, ("Lance", 15, 2500)),
        ({"lance (front)": 2}, ("Lance", 15, 1667)),
        ({"hyperdrive": 1, "nav computer": 1}, ("Hyperdrive", 15, 2000)),
    ],
)
def test_a_small_crafts_damage_is_in_the_tables_own_steps(damage, wanted):
    assert terms(damage, replace(CRUISER, scale="starfighter", hyperdrive=2, cost=100_000)) == [wanted]


def test_a_destroyed_gun_cannot_be_replaced_without_parts():
    craft, vessel = replace(CRUISER, scale="starfighter"), Vessel("Kite", "Cruiser", damage={"lance (front)": 2})
    with pytest.raises(Forbidden, match="16,667 credits, and the party has 10"):
        repair_due(Campaign("Poor", credits=10), vessel, craft, "Lance")


def test_a_hyperdrive_takes_an_hour():
    assert repairs_due(RICH, Vessel("Kite", "Cruiser", damage={"hyperdrive": 1}), CRUISER)[0].minutes == 60
