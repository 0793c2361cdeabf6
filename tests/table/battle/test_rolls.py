"""Real dice, and the rolls of a team aboard."""

import re

import pytest

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.errors import Unreadable
from d6bridge.rules.actions import Throw
from d6bridge.table.people import Unsure
from d6bridge.table.real_dice import checked
from tests.table.rig import Rig, ship


def test_real_dice_are_asked_of_their_station_and_logged(ambush):
    ada, bo = ambush.player("Ada", "captain"), ambush.player("Bo", "pilot")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    assert (ada.view()["status"]["roll"]["what"], bo.view()["status"]["roll"]) == ("Initiative", None)
    for faces in ([1], [7, 1, 1, 1]):
        with pytest.raises(Unreadable):
            ada.do("throw", faces=faces)
    ambush.restart()
    ada.do("throw", faces=[2, 3, 4, 5])
    assert "Lantern rolls 16 for initiative." in [event.text for event in ambush.events()]


def test_a_roll_that_is_awaited_can_be_settled_by_the_gamemaster_and_waits_for_one_who_leaves(ambush):
    ada = ambush.player("Ada", "captain")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    ambush.gm.do("proceed")
    assert ambush.battle.pending is None
    ambush.gm.do("undo")
    assert ambush.battle.pending
    ambush.gm.do("redo")
    ambush.proceed_until(lambda battle: battle.pending)
    ada.do("stand", ship="Lantern")
    assert ambush.battle.pending
    assert ambush.player("Bo", "captain").view()["status"]["roll"]["what"] == "Initiative"


@pytest.fixture
def captain(ambush):
    """Asked for initiative, on 4D+2."""
    ada = ambush.player("Ada", "captain")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    return ada


@pytest.mark.parametrize(
    ("dice", "reason"),
    [
        ({"faces": []}, "Type the faces"),
        ({"total": -5}, "less than 4"),
        ({"faces": [2, 3, 4, 5], "total": 20}, "come to 16, not 20"),
    ],
)
def test_what_the_dice_cannot_show_is_refused(ambush, captain, dice, reason):
    with pytest.raises(Unreadable, match=reason):
        captain.do("throw", sure=True, **dice)
    assert ambush.battle.pending


def test_a_wildly_unlikely_total_is_questioned(ambush, captain):
    with pytest.raises(Unsure, match="233"):
        captain.do("throw", faces=[], total=233)
    captain.do("throw", sure=True, faces=[], total=233)
    assert "Lantern rolls 233 for initiative." in [event.text for event in ambush.events()]


@pytest.mark.parametrize(("code", "wild", "total"), [("2D", "off", 13), ("1D", "explode", 6), ("1D+1", "cancel", 2)])
def test_the_wild_die_decides_what_is_impossible(code, wild, total):
    with pytest.raises(Unreadable, match="cannot come to"):
        checked(Throw(total=total), Pool.personal("skill", Code.parse(code)), wild, sure=True)


def test_a_slip_is_put_right_until_someone_else_acts(ambush, captain):
    captain.do("throw", total=9)
    assert captain.view()["status"]["last_roll"]["can_take_back"]
    captain.do("take_back")
    captain.do("throw", total=19)
    rolled = [event.text for event in ambush.events() if event.text.startswith("Lantern rolls")]
    assert rolled == ["Lantern rolls 19 for initiative."]
    ambush.gm.do("modify", ship="Lantern", code="+1D")
    assert captain.send("take_back").status_code == 422


def test_the_programs_dice_cannot_be_taken_back(captain):
    captain.do("throw")
    assert captain.send("take_back").status_code == 422


def test_roll_the_rest_lasts_for_one_turn(ambush):
    ada = ambush.player("Ada", "gunnery")
    ambush.gm.do("place", unit="Cinder", x=0, y=10, heading=0)
    ambush.gm.do("configure", real_dice=True)
    for turn in (1, 2):
        ambush.until_due()
        ada.do("ready", ship="Lantern")
        assert (ambush.battle.turn, bool(ada.view()["status"]["roll"])) == (turn, True)
        ada.do("roll_the_rest")
        assert ambush.battle.turn == turn + 1


@pytest.mark.slow
def test_a_repair_team_rolls_by_hand_and_spends_its_points(ambush):
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    ada = ambush.player("Ada", "engineering", "pilot")
    team = {"members": ["Sunniva Reyl", "Dax Ferreira"], "leader": "Sunniva Reyl"}
    ada.do("add_team", ship="Lantern", team=team)
    ada.do("spend", ship="Lantern", character="Sunniva Reyl", effort={"character_points": 1})
    ada.do("ready", ship="Lantern")
    ambush.gm.do("proceed")
    asked = []
    while roll := ada.view()["status"]["roll"]:
        asked += [roll["what"]] * (not roll["offer"])
        ada.do("throw")
    assert len(asked) == 2 and "Dax Ferreira" in asked[0]
    assert ambush.battle.ships["Lantern"].aboard["Sunniva Reyl"].character_points == 3
    ada.do(
        "set_orders",
        ship="Lantern",
        station="engineering",
        teams=ada.station("engineering")["repeat"]["command"]["teams"],
    )
    assert len(ambush.plan().teams) == 1
    ada.do("drop_team", ship="Lantern", team=team)
    assert ambush.plan().teams == ()


def test_a_gun_team_takes_its_guns_from_the_automatic_stations(ambush):
    ada = ambush.player("Ada", "gunnery")
    ada.clear("gunnery")
    battery = next(iter(ambush.battle.ships["Lantern"].sheet.batteries))
    ada.do("add_team", ship="Lantern", team={"members": ["Pell Marrow", "Tobias Okonde"], "battery": battery})
    ada.do("ready", ship="Lantern")
    ambush.play_turn()
    assert [team.battery for team in ambush.declared().teams] == [battery]


def gunners_prompts(rig, seed, **settings):
    """Every shot hits, which asks for the most."""
    rig.start(seed=seed).gm.do("configure", real_dice=True, **settings)
    ada = rig.player(f"Ada {seed}", "gunnery")
    rig.gm.do("place", unit="Cinder", x=0, y=8, heading=0)
    rig.gm.do("modify", ship="Lantern", station="gunnery", code="+9D")
    rig.until_due()
    ada.do("set_target", ship="Lantern", target="Cinder")
    for weapon in rig.battle.ships["Lantern"].sheet.weapon:
        ada.send("set_shots", ship="Lantern", weapon=weapon.name, shots=4)
    ada.do("ready", ship="Lantern")
    prompts = []
    while roll := ada.view()["status"]["roll"]:
        ada.do("throw", **({"faces": [1] * roll["pool"]["dice"]} if roll["needed"] is None else {}))
        prompts.append(roll | {"earned": ada.view()["status"]["last_roll"]["text"]})
    return prompts


@pytest.mark.slow
def test_a_gunner_has_eight_prompts_at_most_unless_the_table_wants_every_shot(rig):
    prompts = gunners_prompts(rig, 1)
    assert 4 <= len(prompts) <= 8 < len(gunners_prompts(rig, 2, every_shot=True))
    assert re.search(r"Cinder.*shot 1 of 4", prompts[0]["detail"])
    assert re.search(r"\d+ against \d+, a success", prompts[0]["earned"])


def rolls_asked(rig, ada):
    """Of one turn in which every battery of a battleship hits, with a slip corrected half way."""
    rig.gm.do("configure", real_dice=True)
    ada.do("prefer", ask_points=False, slot="last")
    asked = []
    while rig.battle.turn == 1:
        if roll := ada.view()["status"]["roll"]:
            asked.append(roll["what"])
            if len(asked) == 4:
                ada.do("throw", sure=True, total=roll["pool"]["dice"] * 3 + roll["pool"]["pips"] + 1)
                ada.do("take_back")
            ada.do("throw")
        else:
            rig.gm.do("proceed")
    return asked


@pytest.mark.parametrize("every_roll", [False, True])
def test_nobody_is_asked_for_more_than_eight_rolls_unless_they_want_them_all(rig, every_roll):
    foes = [ship(f"Foe {n}", "red", 12, n, sheet="Monolith battleship", crew_bonus=9) for n in range(3)]
    rig.start(rig.gm.save("scenario", {"name": "Hail", "ship": [ship("Us", "blue", sheet="Citadel fortress"), *foes]}))
    ada = rig.player("Ada", "captain", "gunnery", "shields", ship="Us")
    ada.do("prefer", every_roll=every_roll)
    asked = rolls_asked(rig, ada)
    assert (len(asked) > 8, asked.count("Resistance") > 3) == (every_roll, every_roll)
    assert "Resistance" in asked


def test_a_helper_is_told_whom_they_help_and_what_it_earned(ambush):
    ambush.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    ada = ambush.player("Ada", "engineering", "pilot")
    ada.do("add_team", ship="Lantern", team={"members": ["Sunniva Reyl", "Dax Ferreira"], "leader": "Sunniva Reyl"})
    ambush.until_due()
    ada.do("ready", ship="Lantern")
    assert "Dax Ferreira helps Sunniva Reyl" in ada.get("/").text
    ada.do("throw", total=12)
    assert ada.view()["status"]["last_roll"]["text"] == "Dax Ferreira helps: 12, which gives Sunniva Reyl +1D."


def test_an_imported_battle_waits_as_it_was_left(ambush, captain, tmp_path):
    other = Rig(tmp_path / "other")
    other.upload(ambush.gm.get("/gm/battle.json").content).raise_for_status()
    other.next_phase()
    assert other.gm.view()["status"]["paused"]
    other.gm.do("pause", paused=False)
    assert (other.battle, other.game.seating.real_dice) == (ambush.battle, True)
    assert other.player("Ada", "captain").view()["status"]["roll"]["what"] == "Initiative"
    other.close()


def test_a_plot_that_is_not_yet_finished_is_not_called_a_failure(ambush):
    ada = ambush.player("Ada", "pilot")
    ambush.gm.do("configure", real_dice=True)
    ada.do("prefer", ask_points=False)
    ada.order("pilot", "plot_jump")
    ambush.proceed_until(lambda battle: battle.pending and battle.pending.request.what == "Astrogation")
    assert "Astrogation, 45 to go" in ada.get("/").text
    ada.do("throw", total=12)
    assert ada.view()["status"]["last_roll"]["text"] == "Astrogation: 12 of 45, and the next roll adds to it."


def test_an_override_during_a_roll_asks_whether_the_program_may_make_it(ambush):
    ambush.player("Ada", "captain")
    ambush.gm.do("configure", real_dice=True)
    ambush.gm.do("proceed")
    waiting, hit = ambush.battle, {"unit": "Cinder", "part": "hull", "lost": 2}
    with pytest.raises(Unsure, match="Lantern's roll is waiting"):
        ambush.gm.do("set_damage", sure=False, **hit)
    assert ambush.gm.send("set_damage", **hit).status_code == 422
    assert ambush.battle is waiting
    ambush.gm.do("set_damage", sure=True, **hit)
    assert (ambush.battle.pending, ambush.battle.ships["Cinder"].damage) == (None, {"hull": 2})
    for _ in range(2):
        ambush.gm.do("undo")
    assert ambush.battle.pending == waiting.pending
