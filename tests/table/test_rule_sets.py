"""A table's own rules: which set a battle is played by, and that what is switched off is gone."""

import re

import pytest

from d6bridge import load_scenario
from d6bridge.advice.autoplay import fight
from d6bridge.errors import Forbidden
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.deployment import start
from d6bridge.rules.setup.settings import ADDITIONS, Settings
from d6bridge.web import setting_words
from tests.cli.running import run
from tests.table.campaign.voyage import Voyage
from tests.table.rig import convoy

OURS = {
    "name": "Ours",
    "settings": {"jump_plot": 30, "stack_boosts": True},
    "effect": [
        {"name": "Falloff", "modifier": "-2D", "rolls": ["damage"], "range": "long"},
        {"name": "Elsewhere", "modifier": "+1D", "ships": ["Not in this battle"]},
    ],
}
ADDED_WORDS = (
    r"(?i)weak point|jam|cipher|harry|harried|harriers|\bhail|distress|call for help|punch|hull damage|deep scan"
)


def rules_of(rig):
    return rig.game.journal.scenario.played_by.name


def test_a_scenarios_own_settings_come_on_top_even_where_they_are_the_usual_ones(rig):
    rig.gm.save("rules", OURS)
    own = {"rules": "ours", "settings": {"stack_boosts": False, "wild": "off"}}
    battle = rig.start(rig.gm.save("scenario", convoy() | own)).battle
    assert battle.settings == Settings(wild="off", jump_plot=30)
    assert [effect.name for effect in battle.effects] == ["Falloff"]
    assert "Falloff gives -2D" in rig.watcher.get("/rules").text


def test_the_default_serves_what_names_no_rules_and_follows_a_rename(rig):
    rig.gm.save("rules", OURS)
    rig.gm.job("use_rules", name="Ours")
    rig.gm.job("update", name="Ours", entry={"kind": "rules", "data": OURS | {"name": "House"}})
    rig.restart()
    assert rules_of(rig.start("Duel")) == "House"
    assert rules_of(rig.start(rig.gm.save("scenario", convoy() | {"rules": "Full game"}))) == "Full game"
    assert "your default" in rig.gm.try_job("delete", kind="rules", name="House").json()["error"]
    assert "rules" not in rig.gm.get("/gm/export", kind="scenario", name="Duel").text


def test_the_bundled_default_changed_under_a_new_name_is_still_the_default(rig):
    rig.gm.job("update", name="Full game", entry={"kind": "rules", "data": OURS})
    assert rules_of(rig.start("Duel")) == "Ours"
    assert 'played by the rules <a href="/gm/rules">Ours</a>' in rig.gm.get("/gm").text
    rig.gm.job("revert", kind="rules", name="Ours")
    assert rig.table.catalog.default_rules == "Full game"


def test_the_parts_of_a_house_rule_end_with_one_button(rig):
    falloff = OURS["effect"][0]
    rig.gm.save("rules", OURS | {"effect": [falloff, falloff | {"range": "medium", "modifier": "-1D"}]})
    page = rig.start(rig.gm.save("scenario", convoy() | {"rules": "Ours"})).gm.get("/gm").text
    assert page.count('"End Falloff"') == 1
    assert "at long range. Falloff gives -1D to damage at medium range." in page


def test_setting_damage_says_what_each_part_can_lose(rig):
    rig.gm.job("use_rules", name="Revised edition")
    rig.start("Duel").gm.do("set_damage", unit="Halcyon", part="hull", lost=2)
    page = rig.gm.get("/gm").text
    assert "Halcyon: hull (2 of 4 lost)" in page and "light, heavy or severe" in page


def test_a_battle_keeps_the_rules_that_it_began_with(rig):
    rig.gm.save("rules", OURS)
    rig.start(rig.gm.save("scenario", convoy() | {"rules": "Ours"}))
    rig.gm.job("update", name="Ours", entry={"kind": "rules", "data": {"name": "Ours"}})
    rig.restart()
    assert (rig.battle.settings.jump_plot, len(rig.battle.effects)) == (30, 1)
    assert "At 30," in rig.watcher.get("/rules").text


def test_a_campaign_that_grows_from_a_battle_has_its_rules_under_their_new_name(rig):
    rig.gm.save("rules", OURS)
    rig.start(rig.gm.save("scenario", convoy() | {"rules": "Ours"}))
    rig.gm.job("update", name="Ours", entry={"kind": "rules", "data": OURS | {"name": "House"}})
    rig.gm.do("new_campaign", from_battle=True)
    assert rig.table.campaigns.shown.rules == "House"


def test_a_campaigns_rules_hold_for_its_battles_and_travel_in_its_file(rig):
    rig.gm.save("rules", OURS)
    voyage = Voyage(rig)
    voyage.do("change_campaign", rules="ours")
    assert voyage.start(scenario=rig.gm.save("scenario", convoy() | {"rules": "Lean game"})).settings.jump_plot == 30
    assert "used by the campaign" in rig.gm.try_job("delete", kind="rules", name="Ours").json()["error"]
    assert "Falloff" in rig.gm.get("/gm/export", kind="campaign", name=voyage.name).text


@pytest.mark.parametrize("name", ["Ours", "Full game"])
def test_its_file_is_read_as_a_rule_set(rig, name):
    rig.gm.save("rules", OURS)
    [found] = rig.gm.post("/api/gm/read", text=rig.gm.get("/gm/export", kind="rules", name=name).text).json()
    assert rig.gm.save(found["kind"], found["data"]) == name and found["kind"] == "rules"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"jump_plot": 0}, "jump_plot.*1"),
        ({"without": ["jaming"]}, "without.*jamming"),
        ({"officer_skills": "sometimes"}, "officer_skills.*true or false"),
        ({"oficer_skills": True}, "oficer_skills.*officer_skills"),
    ],
)
def test_a_bad_setting_is_refused_with_its_name_and_the_cause(rig, settings, words):
    for kind, data in (("rules", {"name": "Bad"}), ("scenario", convoy())):
        answer = rig.gm.try_job("save", entries=[{"kind": kind, "data": data | {"settings": settings}}])
        assert re.search(words, answer.json()["error"])


def test_the_page_has_a_line_for_every_choice(rig):
    assert {*setting_words.SETTINGS, "without"} == set(Settings.__struct_fields__)
    assert tuple(setting_words.ADDITIONS) == ADDITIONS
    assert rig.gm.get("/gm/rule-set", name="lean game").text.count("selected>Off") == len(ADDITIONS)


def test_the_command_line_takes_rules_by_name_or_as_a_file(tmp_path):
    (file := tmp_path / "ours.toml").write_text('name = "Ours"\n[settings]\nwild = "off"\n')
    data = ["--data", str(tmp_path)]
    assert "(seed 1, Ours)" in run(["battle", "duel", "--seed=1", "--captain=book", f"--rules={file}", *data]).out
    assert "jam" not in run(["advise", "duel", "--ship=Halcyon", "--rules=lean game", "--json", *data]).out
    assert "Revised edition" in run(["simulate", "duel", "--rules=revised", *data]).err


def test_an_order_that_is_switched_off_is_refused(rig):
    rig.gm.job("use_rules", name="Lean game")
    ada = rig.start().player("Ada", "comms", "sensors")
    for by, do, fields, addition in (
        ("comms", "jam", {}, "jamming"),
        ("comms", "assist", {"roll": "decipher"}, "ciphers"),
        ("sensors", "scan", {"target": "Cinder", "mode": "deep"}, "weak points"),
    ):
        with pytest.raises(Forbidden, match=f"plays without {addition}"):
            ada.order(by, do, **fields)


@pytest.mark.slow
@pytest.mark.parametrize("captain", ["book", "regular", "best"])
@pytest.mark.parametrize("name", ["Ambush", "Prize crew", "Rust and luck"])
def test_no_captain_uses_what_is_switched_off(name, captain):
    battle = start(Catalog().scenario(name, "Lean game"), 1)
    steps = fight(battle, dict.fromkeys(load_scenario(name).sides, captain))
    told = " ".join(f"{event} {event.rolls}" for step in steps for event in step.events)
    assert not re.findall(ADDED_WORDS, told)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["First watch", "Rust and luck"])
def test_no_screen_names_what_is_switched_off(rig, name):
    rig.gm.job("use_rules", name="Lean game")
    ship = next(ship.name for ship in rig.start(name).battle.ships.values() if ship.side in rig.game.open_sides)
    roles = next(crew["roles"] for crew in rig.player("Spare").view()["crews"] if crew["ship"] == ship)
    players = [rig.player(f"Player {n}", *role["stations"], ship=ship) for n, role in enumerate(roles)]
    for _ in range(3):
        shown = [person.streamed() for person in players] + [rig.watcher.get("/rules").text]
        shown.append(rig.gm.get("/gm/sheet", scenario=name, ship=ship).text)
        text = " ".join(shown)
        assert not [text[found.start() - 60 : found.end() + 30] for found in re.finditer(ADDED_WORDS, text)]
        for person in players:
            person.do("suggest", ship=ship)
        rig.play_turn()
