import pytest

from d6bridge.errors import Forbidden
from d6bridge.table.people import NotYours
from d6bridge.table.views.task import task_odds
from tests.table.campaign.voyage import Voyage


def hull_repair(voyage):
    return next(repair for repair in voyage.view()["campaign"]["ships"][0]["repairs"] if repair["system"] == "Hull")


def test_what_is_shown_is_what_is_rolled_and_success_mends(battered):
    shown, before = hull_repair(battered), battered.now
    task = battered.begin_repair("hull")
    assert (task.difficulty, list(task.helping)) == (shown["difficulty"], shown["team"])
    assert task_odds(task).chance == pytest.approx(shown["chance"])
    battered.roll()
    assert battered.now.ship[0].damage == {"front shields": 4}
    assert before.credits - battered.now.credits == shown["price"] > 0
    assert battered.now.minutes - before.minutes == shown["minutes"] == 15


def test_each_failure_costs_only_time_and_makes_the_next_attempt_longer(battered):
    battered.do("change_campaign", makeshift_tools=True)
    before, times = battered.now, []
    for _ in range(5):
        times.append(hull_repair(battered)["minutes"])
        battered.begin_repair("hull")
        battered.roll(succeed=False)
    assert times == [15, 60, 1440, 2880, 2880]
    assert (battered.now.ship[0].damage, battered.now.credits) == (before.ship[0].damage, before.credits)
    assert battered.now.minutes == sum(times)


def test_a_party_that_cannot_pay_can_work_without_parts(battered):
    usual = hull_repair(battered)
    battered.do("award", credits=usual["price"] - 1 - battered.now.credits)
    assert battered.begin_repair("hull").difficulty == usual["difficulty"] + 20
    battered.roll()
    assert (battered.now.ship[0].damage, battered.now.credits) == ({"front shields": 4}, usual["price"] - 1)


def test_players_roll_for_the_officers_they_sat_as_and_spend_their_own_points(voyage):
    voyage.start()
    ada, ben = voyage.rig.player("Ada", "engineering"), voyage.rig.player("Ben", "pilot")
    voyage.hurt("hull", 20)
    voyage.finish()
    voyage.do("award", credits=5_000_000)
    task = voyage.begin_repair("hull")
    assert (task.chief.name, "Dax Ferreira" in task.helping) == ("Sunniva Reyl", True)
    assert "your roll is wanted" in ben.streamed()
    with pytest.raises(NotYours):
        ben.do("force_repair")
    voyage.gm.do("roll_repair")
    assert not {"Sunniva Reyl", "Dax Ferreira"} & voyage.rig.table.task.rolls.keys()
    ben.do("roll_for", name="Dax Ferreira")
    ada.do("force_repair")
    assert voyage.points("Sunniva Reyl") == (4, 1)
    ada.do("roll_for", name="Sunniva Reyl")
    assert voyage.points("Sunniva Reyl") == (4, 0)
    assert "spending 1 Force Point" in ben.get("/campaign").text
    with pytest.raises(Forbidden, match="No point"):
        ada.do("push_repair")


def test_character_points_are_added_one_at_a_time_after_a_failure(battered):
    before, task = battered.now, battered.begin_repair("hull")
    for helper in task.helpers:
        battered.gm.do("roll_for", name=helper.name, dice={"total": 9})
    battered.gm.do("roll_for", name=task.chief.name, dice={"total": task.difficulty - 4})
    assert (battered.view()["repair"]["short"], battered.view()["repair"]["push_chance"]) == (4, pytest.approx(0.5))
    battered.gm.do("push_repair", dice={"faces": [2]})
    assert (battered.points(task.chief.name)[0], battered.now.ship[0].damage["hull"]) == (3, 5)
    battered.gm.do("push_repair", dice={"faces": [2]})
    assert (battered.points(task.chief.name)[0], battered.now.minutes) == (2, 15)
    assert "hull" not in battered.now.ship[0].damage
    with pytest.raises(Forbidden, match="No point"):
        battered.gm.do("push_repair")
    battered.do("undo_campaign")
    assert battered.now == before


def test_points_come_back_with_a_roll_that_is_corrected(battered):
    task = battered.begin_repair("hull")
    leader, points = task.chief.name, battered.points(task.chief.name)
    for helper in task.helpers:
        battered.gm.do("roll_for", name=helper.name, dice={"total": 9})
    battered.gm.do("roll_for", name=leader, dice={"total": task.difficulty - 4})
    battered.gm.do("push_repair", dice={"faces": [2]})
    battered.gm.do("take_back_for", name=leader)
    battered.gm.do("roll_for", name=leader, dice={"total": task.difficulty})
    assert battered.points(leader) == points and "hull" not in battered.now.ship[0].damage


def test_a_leader_cannot_be_given_points_that_they_lack(battered):
    battered.begin_repair("hull")
    with pytest.raises(Forbidden, match="does not have 5"):
        battered.gm.do("set_task", character_points=5)


def test_the_freighters_fight_leads_to_her_repair(rig):
    rig.start("Rust and luck")
    battery = next(iter(rig.battle.ships["Magpie"].sheet.batteries))
    for part, lost in {"hull": 2, "engines": 1, "shields": 3, battery: 1, "nav computer": 1}.items():
        rig.gm.do("set_damage", unit="Magpie", part=part, lost=lost)
    rig.gm.do("end", winner="blue")
    rig.gm.do("new_campaign", from_battle=True)
    voyage = Voyage(rig, "Voyages of the Magpie")
    [magpie] = voyage.view()["campaign"]["ships"]
    assert len(magpie["repairs"]) == 5
    assert not any(repair["short_of_parts"] for repair in magpie["repairs"])
    assert voyage.begin_repair("engines", ship="Magpie").chief.name == "Hob Nakamura"
    voyage.roll()
    again = voyage.start(scenario="Rust and luck").ships["Magpie"]
    assert again.damage == {"hull": 2, "shields": 3, battery: 1, "nav computer": 1}
    assert again.cockpit.person("gunnery_2") == "Yara Quill"


@pytest.mark.parametrize("alone", [False, True])
def test_a_slip_with_real_dice_is_put_right_in_the_campaign_too(battered, alone):
    before, task = battered.now, battered.begin_repair("hull")
    leader = task.chief.name
    for helper in task.helpers if alone else ():
        battered.gm.do("set_helping", name=helper.name, helping=False)
    battered.gm.do("force_repair")
    battered.roll()
    assert battered.points(leader)[1] == 0
    battered.gm.do("take_back_for", name=leader)
    assert battered.now == before
    battered.gm.do("roll_repair")
    assert (len(battered.now.ledger), battered.points(leader)[1]) == (len(before.ledger) + 1, 0)


def test_a_repair_counts_once_and_can_be_undone(battered):
    before = battered.now
    battered.begin_repair("hull")
    battered.roll()
    mended = battered.now
    battered.gm.do("clear_rolls")
    battered.roll()
    assert battered.now == mended
    battered.do("undo_campaign")
    assert battered.now == before


def test_a_task_that_is_put_to_another_use_mends_nothing(battered):
    before = battered.now
    battered.begin_repair("hull")
    battered.gm.do("load_party", party="Lantern crew", skill="gunnery")
    battered.roll()
    assert battered.now == before


def test_dice_that_are_rolling_are_not_thrown_away(battered):
    task = battered.begin_repair("hull")
    battered.gm.do("roll_for", name=task.helpers[0].name)
    battered.do("award", credits=10)
    with pytest.raises(Forbidden, match="Dice are rolling"):
        battered.start()
    battered.rig.restart()
    battered.gm.do("roll_repair")
    assert battered.view()["repair"]["result"]


def test_fighters_are_bought_at_their_price(voyage):
    voyage.start()
    voyage.hurt("hull", 9, unit="Amber Flight")
    voyage.finish()
    voyage.do("resupply", ship="Lantern", name="amber flight", amount=2)
    assert (voyage.now.credits, voyage.now.day) == (900_000 - 2 * 70_000, 2)
    assert voyage.start().squadrons["Amber Flight"].fighters == 7


def test_only_the_gamemaster_changes_a_campaign_or_sees_its_plans(battered):
    ada = battered.rig.player("Ada")
    assert ada.send("award", campaign=battered.name, credits=5).status_code == 403
    assert "Prize crew" in battered.gm.get("/gm/campaign").text
    for path in ("/campaign", "/api/campaign", "/reports.txt"):
        assert "Blockade run" in ada.get(path).text
        assert "Prize crew" not in ada.get(path).text


def test_damage_follows_a_ship_between_bands_and_points(rig):
    voyage = Voyage(rig)
    voyage.do("change_campaign", rules="Revised edition")
    assert voyage.start(scenario="Duel").ships["Lantern"].by_bands
    voyage.hurt("hull", 2)
    voyage.finish()
    assert "heavy damage" in rig.gm.get("/gm/campaign").text
    voyage.do("change_campaign", rules="Full game")
    lantern = voyage.start(scenario="Duel").ships["Lantern"]
    assert lantern.damage == {"hull": round(lantern.hull_points / 2)}
