"""Sheets whose meaning is in their layout: columns, tables, blanks and what a page prints around them."""

import json

import pytest

from tests.formats.statblocks.invented import HERON, MARLOW, heron_with, read, read_all
from tests.formats.statblocks.test_foundry import officer, starship

DICE = "Dexterity 3D\ndodge 4D\nMechanical 2D+2\nPerception 3D\n"
BARE_HERON = HERON.removeprefix("Grey Heron\n")


@pytest.mark.parametrize(
    "text",
    [
        "## 2.11 \u2013 Tam Ferrow\n" + DICE,
        "7. Tam Ferrow - Deckhand\n" + DICE,
        "Tam Ferrow\nReturn to the roster\n" + DICE,
        "Name: Tam Ferrow   Homeworld: Sill\nBackground: Born aboard.\nCharacter Sketch\n" + DICE,
        "Tam Ferrow\nName: _______ Nickname: _______\n" + DICE,
        "Tam Ferrow. Species: Human. Size: 1.7m. DEX 3D, dodge 4D, MEC 2D+2, PER 3D.",
        "Name: Tam Ferrow. Move: 10. DEX 3D, dodge 4D, MEC 2D+2, PER 3D.",
        "Tam Ferrow. DEX 3D [dodge +1D], MEC 2D+2, PER 3D (with goggles 4D).",
        "Tam Ferrow\nDEXTERITY____3D Blaster_____Dodge____4D Running_____\nMECHANICAL 2D+2\nPERCEPTION 3D",
        "Tam Ferrow\n" + DICE + "Skill\nDie Code\n5D\n",
        "Character\tDex\tMec\tPer\tDodge\tSensors\nTam Ferrow\t3D\t2D+2\t3D\t4D\t",
        'Name,Dexterity,Mechanical,Perception,Skills\nTam Ferrow,3D,2D+2,3D,"dodge 4D"',
        "Tam Ferrow\nDEX 3D     MEC 2D+2    Gear:\nDodge +1D            Baton 5D\nPER 3D               Vest +1D",
    ],
)
def test_one_character_in_many_forms(text):
    tam = read(text)
    assert (tam["name"], tam["skills"]) == ("Tam Ferrow", {"dodge": "4D"})
    assert tam["attributes"] == {"dexterity": "3D", "mechanical": "2D+2", "perception": "3D"}


def test_brackets_hold_an_attributes_skills_and_a_skills_specialisations():
    tam = read("Tam: DEX 3D, blaster 4D (carbine 5D), MEC 2D (space transports (hauler) 5D, sensors 3D).")
    assert tam["skills"] == {
        "blaster": "4D",
        "blaster: carbine": "5D",
        "space transports: hauler": "5D",
        "sensors": "3D",
    }


def test_a_second_column_is_not_an_indent():
    tam = read("DEX 3D        TEC 2D\nBlaster 4D    Security 3D\n  Carbine 5D\n              Droid repair +2D")
    assert tam["skills"] == {"blaster": "4D", "security": "3D", "blaster: carbine": "5D", "droid repair": "4D"}


@pytest.mark.parametrize(
    "points",
    [
        "7\nCharacter Points\n2\nForce Points",
        "10\nMove\n2\nForce Points\n7\nCharacter Points",
        "Move\n10\nCharacter Points\n7\nForce Points\n2",
        "Character Points\n7\nForce Points\n2",
        "Move: 10. 2 Force Points, 7 Character Points.",
    ],
)
def test_points_may_stand_on_either_side_of_their_labels(points):
    tam = read(f"Name: Tam\n{DICE}{points}")
    assert (tam["character_points"], tam["force_points"]) == (7, 2)


def test_each_row_of_a_table_is_a_record():
    rows = (
        "| Ship | Scale | Hull | Space |\n|---|---|---|---|\n| Coot | Capital | 3D | 4 |\n| Teal | Capital | 5D | 6 |"
    )
    assert [(ship["name"], ship["hull"]) for ship in read_all(rows)] == [("Coot", "3D"), ("Teal", "5D")]


def test_a_table_of_weapons():
    table = "Weapon\tFire Arc\tDamage\n4 Mass Cannons\tTurret\t5D\nIon Gun\tBack\t3D"
    weapons = read(HERON.partition("Weapons:")[0] + table)["weapons"]
    assert [(gun["arcs"], gun["damage"]) for gun in weapons] == [({"turret": 4}, "5D"), ({"back": 1}, "3D")]


@pytest.mark.parametrize("above", ["Home > Ships > Frigates", "\xab Previous", "Skip to content", "Main Page"])
def test_what_a_page_prints_above_a_ship_is_not_its_name(above):
    assert read(f"{above}\n\n{BARE_HERON}")["name"] == "Tarn Yards Heron-class Frigate"
    assert read(f"Grey Heron\n{above}\n{BARE_HERON}")["name"] == "Grey Heron"


@pytest.mark.parametrize(
    "shared", ["Hull/Shields: 5D+1/2D", "Shields & Hull: Hull 5D+1 Shields 2D", "Hull / Shields: 2D shields, 5D+1 hull"]
)
def test_two_stats_may_share_a_label(shared):
    assert heron_with("Hull: 5D+1\nShields: 2D", shared) == read(HERON)


@pytest.mark.parametrize("before", ["Fire Arc", "Fire Control", "Damage"])
def test_a_turrets_own_hull_is_listed_and_changes_nothing(before):
    ship = read(HERON.replace(f"\n{before}", f"\nHull: 2D\n{before}"))
    assert len(ship["unread"]) == 2
    assert ship | {"unread": []} == read(HERON)


def test_text_and_foundry_exports_in_one_paste_keep_to_themselves():
    blocks = [HERON, json.dumps(starship(), indent=1), MARLOW, json.dumps([officer()]), HERON]
    assert read_all("\n".join(blocks)) == [read(block) for block in blocks]


@pytest.mark.parametrize(
    ("old", "new", "field", "value"),
    [
        ("Ion Cannons", "Rocket Tubes (16 loaded)", "ammo", 4),
        ("Ion Cannons", "Rocket Tubes (carries 8)", "ammo", 2),
        ("Ion Cannons", "Rocket Tubes\nAmmo: 12 rockets (3 per tube)", "ammo", 3),
        ("Ion Cannons", "Ion Cannons (fire-linkable)", "guns", 4),
        ("Ion Cannons", "Ion Cannons (fire-linked or single)", "guns", 4),
        ("Ion Cannons", "Ion Cannons (fire-linked, 2D if not)", "guns", 1),
        ("Arc: Turret", "Arc: 2 foward, 2 rigth", "arcs", {"front": 2, "right": 2}),
        ("Scale: Starfighter", "Scale: Starships", "scale", "starfighter"),
    ],
)
def test_a_weapons_remarks(old, new, field, value):
    assert heron_with(old, new)["weapons"][1][field] == value
