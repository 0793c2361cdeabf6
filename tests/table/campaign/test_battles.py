import pytest

from d6bridge import load_scenario
from d6bridge.errors import Forbidden
from d6bridge.rules.setup.scenario import Scenario
from tests.table.campaign.voyage import Voyage
from tests.table.rig import convoy, sheet, ship


def test_the_next_battle_starts_from_what_the_last_left(voyage):
    voyage.start()
    voyage.hurt("hull", 5)
    voyage.hurt("hull", 7, unit="Amber Flight")
    voyage.gm.do("spend", ship="Lantern", character="Ines Varga", effort={"character_points": 2})
    voyage.rig.play_turn()
    damage, spent = (
        voyage.rig.battle.ships["Lantern"].damage,
        6 - voyage.rig.battle.ships["Lantern"].aboard["Ines Varga"].character_points,
    )
    fighters = voyage.rig.battle.squadrons["Amber Flight"].fighters
    voyage.finish()
    assert (voyage.now.credits, voyage.points("Ines Varga")[0], spent) == (900_000, 4, 2)
    battle = voyage.start()
    assert battle.name == "Prize crew"
    assert "Tollgate" not in battle.ships
    assert (battle.ships["Lantern"].damage, battle.ships["Lantern"].x) == (
        damage,
        load_scenario("Prize crew").ship[0].x,
    )
    assert battle.squadrons["Amber Flight"].fighters == fighters < 8
    assert battle.ships["Lantern"].aboard["Ines Varga"].character_points == 4


def test_a_battle_is_written_back_once_and_that_can_be_undone(voyage):
    voyage.start()
    voyage.hurt("hull", 5)
    waiting = voyage.now
    voyage.finish()
    recorded = voyage.now
    with pytest.raises(Forbidden, match="already recorded"):
        voyage.gm.do("record_battle")
    with pytest.raises(Forbidden, match="already part"):
        voyage.gm.do("new_campaign", from_battle=True)
    voyage.do("undo_campaign")
    assert voyage.now == waiting
    voyage.gm.do("record_battle")
    assert voyage.now == recorded


def test_a_defeat_pays_nothing_and_the_story_goes_on(voyage):
    voyage.start()
    voyage.finish(winner="red")
    assert (voyage.now.credits, voyage.now.next_episode.scenario) == (400_000, "Prize crew")
    assert "Defeat" in voyage.now.report[0].title


def test_points_awarded_during_a_battle_are_kept(voyage):
    voyage.start()
    voyage.do("award", character_points=3, to="dax ferreira")
    voyage.finish()
    assert (voyage.points("Dax Ferreira"), voyage.points("Pell Marrow")) == ((6, 0), (5, 0))


def test_one_battle_at_a_time_and_no_refit_meanwhile(battered):
    battered.start()
    for kind, fields in (("start_campaign_battle", {}), ("begin_repair", {"ship": "Lantern", "system": "hull"})):
        with pytest.raises(Forbidden, match="call it off"):
            battered.do(kind, **fields)
    battered.do("call_off_battle")
    with pytest.raises(Forbidden, match="No campaign is waiting"):
        battered.gm.do("record_battle")
    battered.start()
    battered.finish()
    assert battered.now.day == 10, "the journey is made once"


def test_players_keep_their_stations_from_one_battle_to_the_next(voyage):
    voyage.start()
    ada = voyage.rig.player("Ada", "pilot")
    voyage.finish()
    voyage.start()
    assert [station["station"] for station in ada.view()["stations"]] == ["pilot"]


def test_a_campaign_grows_out_of_any_battle_in_one_command(rig):
    rig.start(rig.gm.save("scenario", convoy()))
    rig.gm.do("set_damage", unit="Lantern", part="engines", lost=2)
    rig.gm.do("end", winner="blue")
    assert rig.gm.send("new_campaign", from_battle=True).json()["page"] == "/gm/campaign"
    campaign = Voyage(rig, "Voyages of the Lantern").now
    assert [(vessel.name, vessel.damage) for vessel in campaign.ship] == [("Lantern", {"engines": 2})]
    assert len(campaign.people) == 5
    assert "Nightjar" not in str(campaign), "a ship that stayed hidden is not in the report"


@pytest.mark.parametrize("called_off", [False, True])
def test_carrying_on_from_a_battle_leaves_other_campaigns_alone(voyage, called_off):
    before = voyage.now
    if called_off:
        voyage.start()
        voyage.do("call_off_battle")
    else:
        voyage.rig.start("Blockade run")
    voyage.gm.do("end", winner="blue")
    voyage.gm.do("new_campaign", from_battle=True)
    assert (voyage.now, voyage.rig.table.campaigns.shown.name) == (before, "Voyages of the Lantern")


def test_the_partys_ships_stand_in_for_a_scenarios_own(battered):
    goal = {"side": "blue", "goal": "escape", "ships": ["Halcyon"]}
    chase = {"name": "Chase", "ship": [ship("Halcyon", "blue", -9), ship("Tern", "red", 30)], "objective": [goal]}
    battered.do("add_vessel", name="Tern", **{"class": "Wren corvette"})
    battle = battered.start(scenario=battered.gm.save("scenario", chase))
    assert {name: ship.side for name, ship in battle.ships.items()} == {
        "Lantern": "blue",
        "Tern 2": "red",
        "Tern": "blue",
    }
    assert (battle.ships["Lantern"].x, battle.ships["Lantern"].damage["hull"]) == (-9, 5)
    assert battle.ships["Lantern"].officers["pilot"] == "Dax Ferreira"
    assert battered.rig.game.journal.scenario.objective[0].ships == ("Lantern",)


def test_a_party_that_loses_its_ship_is_given_the_next_scenarios(voyage):
    voyage.start()
    voyage.hurt("hull", 99)
    voyage.finish(winner="red")
    assert (voyage.now.ship, len(voyage.now.people)) == ((), 5)
    assert "Lantern was destroyed." in voyage.now.report[0].lines
    assert voyage.start().ships["Lantern"].damage == {}
    voyage.finish()
    assert [vessel.name for vessel in voyage.now.ship] == ["Lantern"]


def test_a_campaign_follows_the_librarys_one_record(rig):
    gun = sheet()["weapon"][0]
    rig.gm.save("ship", sheet())
    rig.gm.do("new_campaign", name="Ours")
    ours = Voyage(rig, "Ours")
    ours.do("add_vessel", name="Kite", **{"class": "Kestrel cutter"})
    ours.do("add_people", name="Lantern crew")
    ours.start(scenario="Duel")
    ours.hurt("Lance (turret)", 1, unit="Kite")
    ours.hurt("hull", 9, unit="Kite")
    ours.finish()
    assert "Ours" in rig.gm.try_job("delete", kind="ship", name="Kestrel cutter").json()["error"]
    changed = sheet("Kestrel II", hull="2D", weapon=[gun | {"name": "Spear"}])
    rig.gm.job("update", name="Kestrel cutter", entry={"kind": "ship", "data": changed})
    kite = ours.start(scenario="Duel").ships["Kite"]
    assert (kite.sheet.name, kite.damage, len(kite.aboard)) == ("Kestrel II", {"hull": 5, "Spear (turret)": 1}, 5)


def test_someone_whom_the_scenario_puts_on_another_ship_is_not_in_two_places(voyage):
    escort = ship("Tern", "blue", y=9, officers={"captain": "Dax Ferreira"})
    scenario = {
        "name": "Lent",
        "ship": [ship("Lantern", "blue", party="Lantern crew"), escort, ship("Cinder", "red", 30)],
    }
    battle = voyage.start(scenario=voyage.gm.save("scenario", scenario))
    assert [ship.name for ship in battle.ships.values() if "Dax Ferreira" in ship.aboard] == ["Tern"]
    voyage.finish()
    assert [(vessel.name, vessel.officers["pilot"]) for vessel in voyage.now.ship] == [("Lantern", "Dax Ferreira")]


def test_a_ship_can_be_renamed_left_in_port_and_sold(battered):
    battered.do("change_vessel", ship="lantern", name="Beacon")
    battered.do("add_vessel", name="Tern", **{"class": "Wren corvette"})
    battered.do("post_officer", ship="Tern", station="captain", character="dax ferreira")
    battered.do("change_vessel", ship="Beacon", in_port=True)
    blue = [ship for ship in battered.start().ships.values() if ship.side == "blue"]
    assert [(ship.name, ship.officers, len(ship.aboard)) for ship in blue] == [("Tern", {"captain": "Dax Ferreira"}, 5)]
    with pytest.raises(Forbidden, match="Tern is out"):
        battered.do("sell_vessel", ship="Tern", price=7)
    battered.do("sell_vessel", ship="Beacon", price=7)
    battered.finish(winner="red")
    assert ([vessel.name for vessel in battered.now.ship], battered.now.credits) == (["Tern"], 900_007)


def test_a_party_on_a_new_ship_takes_the_stations_that_suit_it(rig):
    rig.gm.do("new_campaign", name="Ours")
    ours = Voyage(rig, "Ours")
    ours.do("add_people", name="Lantern crew")
    ours.do("add_vessel", name="Kite", **{"class": "Jackdaw freighter"})
    kite = ours.start(scenario="Blockade run").ships["Kite"]
    assert (kite.cockpit.person("pilot"), kite.cockpit.person("gunnery")) == ("Dax Ferreira", "Pell Marrow")


@pytest.mark.parametrize("first", ["Ambush", "Rust and luck", "Torpedo run"])
@pytest.mark.slow
def test_a_party_can_sail_into_every_bundled_scenario(rig, first):
    rig.start(first).gm.do("new_campaign", from_battle=True, name="Ours")
    ours = Voyage(rig, "Ours")
    for scenario in rig.table.catalog.names(Scenario):
        battle = ours.start(scenario=scenario)
        assert {vessel.name for vessel in ours.now.ship} <= battle.ships.keys()
        assert set(ours.now.people) <= {name for ship in battle.ships.values() for name in ship.aboard}
        ours.do("call_off_battle")


def test_a_ship_that_the_scenario_needs_sails_as_it_is_even_from_port(battered):
    battered.do("change_vessel", ship="Lantern", in_port=True)
    assert battered.start().ships["Lantern"].damage["hull"] == 5


def test_a_new_campaign_keeps_the_crewed_ships_of_its_first_battle(rig):
    rig.gm.do("new_campaign", name="Ours")
    assert "The party has no ship" in rig.gm.get("/gm/campaign").text
    ours = Voyage(rig, "Ours")
    ours.start(scenario="Torpedo run")
    ours.finish()
    assert (len(ours.now.ship), len(ours.now.people)) == (4, 4)
    for path in ("/gm/campaign", "/gm/campaigns", "/gm/battles"):
        assert "Ours" in rig.gm.get(path).text
