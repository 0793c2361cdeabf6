"""One skill goes by many names."""

import pytest

from d6bridge import Unreadable
from d6bridge.formats import toml
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.sheets import Sheet, Weapon
from tests.support import D, Turn, battle_of, craft

WARSHIP, FIGHTER, BULK = Sheet("Heron"), Sheet("Gnat", scale="starfighter"), Sheet("Ox", flown_as="transport")
HAULER = Sheet(
    "HL-20 Hauler", scale="starfighter", length_m=30, weapon=(Weapon("Quad Laser Cannon", {"turret": 1}, D("5D")),)
)
[LASER] = HAULER.batteries.values()


def person(**skills):
    skills = {name.replace("_", " "): code for name, code in skills.items()}
    return toml.convert({"name": "Oda", "attributes": {"technical": "3D"}, "skills": skills}, Character)


@pytest.mark.parametrize(
    ("listed", "wanted"),
    [
        ("space transports repair", "repair"),
        ("starfighter repair", "Capital Ship  Repair"),
        ("repair", "capital ship repair"),
        ("repair: capital ships", "repair"),
        ("space transports", "piloting"),
        ("space transport piloting", "starfighter piloting"),
        ("starship shield", "shields"),
        ("tactics: starfighters", "tactics"),
    ],
)
def test_a_skill_answers_to_each_of_its_names(listed, wanted):
    code, source, untrained = person(**{listed: "7D"}).rating(wanted)
    assert (str(code), source, untrained) == ("7D", listed, False)


@pytest.mark.parametrize("other", ["droid repair", "capital ship weapon repair", "computer programming/repair"])
def test_another_trade_is_not_ship_repair_and_the_fallback_is_named(other):
    member = person(**{other: "7D"}).member("repair")
    assert (str(member.skill), member.fallback) == ("3D", "Technical (no repair skill)")


def test_the_name_that_suits_the_ship_comes_first():
    oda = person(capital_ship_gunnery="4D", starship_gunnery="6D", gunnery="5D")
    assert [str(oda.skill("gunnery", sheet)) for sheet in (WARSHIP, FIGHTER, None)] == ["4D", "6D", "5D"]
    pilot = person(starfighter_piloting="4D", space_transports="5D", capital_ship_piloting="6D")
    assert [str(pilot.skill("piloting", sheet)) for sheet in (FIGHTER, HAULER, BULK, WARSHIP)] == [
        "4D",
        "5D",
        "5D",
        "6D",
    ]


def test_a_ship_is_mended_with_the_skill_for_its_kind_and_a_weapon_with_weapon_repair():
    skills = {"capital_ship_repair": "7D", "starfighter_repair": "6D", "space_transports_repair": "4D"}
    assert [str(person(**skills).skill("repair", sheet)) for sheet in (FIGHTER, HAULER, BULK)] == ["6D", "4D", "4D"]
    mechanics = person(**skills), person(**skills, starship_weapons_repair="5D"), person(repair="4D+1")
    assert [str(each.rating("repair", HAULER, LASER).code) for each in mechanics] == ["3D", "5D", "4D+1"]


@pytest.mark.parametrize(
    ("listed", "skill", "rolled"),
    [
        ("space transports: HL-20 freighters", "piloting", True),
        ("space transports (hauler)", "piloting", True),
        ("space transports: HL-2", "piloting", False),
        ("starship gunnery: laser cannons", "gunnery", True),
        ("starship gunnery: ion cannon", "gunnery", False),
        ("starship gunnery: laser cannon", "piloting", False),
    ],
)
def test_a_specialisation_is_rolled_when_it_fits(listed, skill, rolled):
    oda = person(space_transports="4D", starship_gunnery="4D", **{listed: "7D"})
    assert str(oda.rating(skill, HAULER, LASER if skill == "gunnery" else None).code) == ("7D" if rolled else "4D")


def test_a_specialist_rolls_their_specialisation_in_battle():
    ace = {"name": "Ace", "skills": {"starfighter piloting: Pip": "7D", "starship gunnery: sting": "6D"}}
    battle = battle_of(
        craft("Pip", "blue", officers={"pilot": "Ace"}), craft("Kit", "red", y=2, heading=180), people=[ace]
    )
    turn = Turn(battle, Pip=Plan((Order("pilot", "evade"),), target="Kit"), Kit=Plan(target="Pip"))
    assert (turn.pools("Pip: To hit"), turn.pools("Pip: Evasion")) == (["7D"], ["9D"])


@pytest.mark.parametrize(
    ("listed", "wanted"),
    [
        ("computer programming/repair", "computer programming"),
        ("computer programming/repair", "computer repair"),
        ("climbing/jumping", "jumping"),
        ("climbing", "climbing/jumping"),
        ("blaster", "blaster: carbine"),
    ],
)
def test_a_skill_covers_each_of_its_parts(listed, wanted):
    assert person(**{listed: "7D"}).rating(wanted).source == listed


def test_a_party_is_the_same_team_under_either_name():
    party = Catalog().find(Party, "Lantern crew")
    assert party.members("capital ship repair") == party.members("repair")
    assert [member.name for member in party.members("repair") if member.fallback] == ["Tobias Okonde"]
    with pytest.raises(Unreadable, match="Did you mean 'repair'"):
        party.members("repai")
