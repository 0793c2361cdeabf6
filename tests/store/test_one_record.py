"""Each class and character has one record, which parties and scenarios refer to."""

import tomllib

import pytest

from d6bridge import Unreadable, load_scenario
from d6bridge.formats.completion import remarks_on
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.sheets import Sheet
from tests.table.rig import convoy, sheet, ship


def person(name, command):
    return {"name": name, "skills": {"command": command}}


def pair(name="Pair", **first):
    return {"name": name, "ship": [ship("One", "blue", **first), ship("Two", "red", 30)]}


def update(rig, kind, name, data):
    rig.gm.job("update", name=name, entry={"kind": kind, "data": data})


def captain(rig, scenario, name="One"):
    own = rig.start(scenario).battle.ships[name]
    return own.officers["captain"], str(own.bridge.command("captain")), list(own.aboard)


def test_an_edit_and_a_new_name_reach_the_party_and_its_ship(rig):
    rig.gm.save("party", {"name": "Finches", "character": [person("Orla", "5D")]})
    rig.gm.save("scenario", pair(party="Finches", officers={"captain": "Orla"}))
    update(rig, "character", "Orla", person("Orla Finch", "7D"))
    assert captain(rig, "Pair") == ("Orla Finch", "7D", ["Orla Finch"])
    rig.gm.job("revert", kind="character", name="Orla Finch")
    assert captain(rig, "Pair") == ("Orla", "5D", ["Orla"])


def test_a_bundled_character_can_be_made_the_players_own(rig):
    update(rig, "character", "Ines Varga", person("Orla Finch", "7D"))
    name, command, aboard = captain(rig, "Ambush", "Lantern")
    assert (name, command, len(aboard)) == ("Orla Finch", "7D", 5)


def test_a_party_can_be_edited_as_it_is_exported(rig):
    rig.gm.save("party", {"name": "Finches", "character": [person("Orla", "5D")]})
    was = tomllib.loads(rig.gm.get("/gm/export", kind="party", name="Finches").text)
    rig.gm.job(
        "update", name="Finches", was=was, entry={"kind": "party", "data": was | {"character": [person("Orla", "6D")]}}
    )
    assert rig.table.library.names(Character) == ["Orla"]
    assert str(rig.table.catalog.find(Party, "Finches").character[0].command) == "6D"


def test_imported_scenarios_follow_the_library(rig):
    rig.gm.save("scenario", convoy(**{"class": "Kestrel cutter"}) | {"class": [sheet()]})
    update(rig, "ship", "Kestrel cutter", sheet(hull="9D"))
    assert str(rig.start("Convoy").battle.ships["Lantern"].sheet.hull) == "9D"
    assert (rig.table.library.names(Sheet), rig.table.library.names(Character)) == (["Kestrel cutter"], [])


def test_two_parties_each_keep_their_captain(rig, tmp_path):
    for name, command in (("Day", "4D"), ("Night", "6D")):
        rig.gm.save("party", {"name": name, "character": [person("Captain", command)]})
        (tmp_path / f"{name}.toml").write_text(f'[[character]]\nname = "Captain"\nskills.command = "{command}"')
    rig.gm.save("scenario", pair(party="Night", officers={"captain": "Captain"}))
    assert captain(rig, "Pair") == ("Captain (Night)", "6D", ["Captain (Night)"])

    entry = '[[ship]]\nname = "{0}"\nside = "{0}"\nclass = "Wren corvette"\nparty = "{0}.toml"\n'
    entry += 'officers.captain = "Captain"\n'
    (tmp_path / "both.toml").write_text(entry.format("Day") + entry.format("Night"))
    both = load_scenario(tmp_path / "both.toml")
    commands = {each.name: str(each.command) for each in both.character}
    assert [commands[each.officers["captain"]] for each in both.ship] == ["4D", "6D"]


@pytest.mark.parametrize("slip", ["Ines Vraga", "Ines"])
def test_a_mistyped_officer_is_refused_unless_their_command_is_given(rig, slip):
    own = {"party": "Lantern crew", "officers": {"captain": slip}}
    with pytest.raises(Unreadable, match=r"One, officers.captain: .* Did you mean 'Ines Varga'"):
        rig.start(rig.gm.save("scenario", pair(**own)))
    assert captain(rig, rig.gm.save("scenario", pair(**own, command={"captain": "3D"})))[:2] == (slip, "3D")


def test_an_officer_who_is_only_a_name_is_pointed_out(rig):
    rig.gm.save("character", person("Lieutenant Commander Ash", "4D"))
    name = rig.gm.save("scenario", pair(officers={"pilot": "Lieutenant Commander Roe"}))
    [remark] = remarks_on(rig.table.catalog.scenario(name))
    assert remark.startswith("Lieutenant Commander Roe, pilot on One, is not a character")


def test_an_objective_that_ends_before_its_ship_arrives_is_pointed_out(rig):
    late = pair(arrives=6) | {"objective": [{"side": "blue", "goal": "escape", "turn": 3}]}
    remarks = remarks_on(rig.table.catalog.scenario(rig.gm.save("scenario", late)))
    assert remarks == ["Objective 1 ends on turn 3, but One arrives on turn 6."]


@pytest.mark.parametrize(("kind", "name"), [("ship", "Kestrel cutter"), ("character", "Orla"), ("party", "Finches")])
def test_what_is_in_use_is_not_deleted(rig, kind, name):
    rig.gm.save("ship", sheet())
    rig.gm.save("character", person("Orla", "5D"), party="Finches")
    rig.gm.save("scenario", pair(sheet="Kestrel cutter", party="Finches", officers={"captain": "orla"}))
    assert "the scenario Pair" in rig.gm.try_job("delete", kind=kind, name=name).json()["error"]


@pytest.mark.parametrize("replace", [False, True])
def test_saving_never_changes_a_bundled_scenario(rig, replace):
    duel = rig.table.catalog.scenario("Duel")
    saved = rig.gm.job("save", entries=[{"kind": "ship", "data": sheet("Meridian cruiser"), "replace": replace}])
    assert (saved["names"], rig.table.catalog.scenario("Duel")) == (["Meridian cruiser 2"], duel)


def test_a_corrected_block_replaces_the_first_when_asked_and_that_can_be_undone(rig):
    rig.gm.save("ship", sheet())
    rig.gm.job("save", entries=[{"kind": "ship", "data": sheet(hull=hull), "replace": True} for hull in ("5D", "6D")])
    library = rig.table.library
    assert [str(library.get(Sheet, name).hull) for name in library.names(Sheet)] == ["5D", "6D"]
    rig.gm.job("revert", kind="ship", name="Kestrel cutter")
    assert str(library.get(Sheet, "Kestrel cutter").hull) == "4D"


def test_many_ships_of_one_name_take_few_queries_and_are_saved_once(rig):
    entries, queries = [{"kind": "ship", "data": sheet(length_m=metres)} for metres in range(200)], []
    rig.table.database._connection.set_trace_callback(queries.append)
    first, again = (rig.gm.job("save", entries=entries)["names"] for _ in range(2))
    assert first == again and len(set(first)) == 200
    assert len(queries) < 2000


def test_a_save_past_the_limit_stores_nothing(rig, monkeypatch):
    monkeypatch.setattr("d6bridge.store.filing.MAX_BATCH", 2)
    party = {"character": [person(name, "3D") for name in "ABC"]}
    assert "limit of 2" in rig.gm.try_job("save", entries=[{"kind": "party", "data": party}]).json()["error"]
    assert rig.table.library.names(Character) == []


def test_a_party_that_names_a_stranger_is_not_saved(rig):
    answer = rig.gm.try_job("save", entries=[{"kind": "party", "data": {"name": "Finches", "people": ["Dax Fereira"]}}])
    assert "Finches, people: Unknown character 'Dax Fereira'. Did you mean" in answer.json()["error"]
    assert rig.table.library.names(Party) == []
