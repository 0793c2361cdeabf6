import pytest

import d6bridge
from d6bridge.advice.forecast import Forecast
from d6bridge.errors import Forbidden, Unreadable
from d6bridge.formats.headlines import headline
from d6bridge.formats.highlights import best_moment
from d6bridge.rules.orders import Order
from d6bridge.table.people import NotYours
from tests.table.rig import ship

LINE = "I overcharge the <b>guns</b>"
FIRE = {"name": "Fire", "modifier": "-1D", "rolls": ["to_hit"], "ships": ["Lantern"], "until": {"skill": "repair"}}


@pytest.fixture(params=["battle", "bridge by itself"])
def table(request, rig):
    """Pell Marrow is at the guns either way, and the dice are real."""
    if request.param == "battle":
        request.getfixturevalue("escorted")
    else:
        rig.gm.do("start_bridge", name="Lantern", sheet="Meridian cruiser", party="Lantern crew", seed=1)
    rig.gm.do("configure", real_dice=True)
    return rig


def propose(rig, player, station="gunnery", on="Lantern", **ruling):
    player.do("try_something", ship=on, station=station, line=LINE)
    number = player.view()["ideas"][-1]["number"]
    rig.gm.do("rule_idea", idea=number, **{"difficulty": 20} | ruling)
    return number


def terms(player):
    return player.view()["ideas"][-1]["terms"]


def told(rig):
    return [event.fact for event in rig.events() if event.kind == "idea"]


def test_from_a_line_to_a_reward_and_back_again(table):
    ada, ben = table.player("Ada", "gunnery"), table.player("Ben", "pilot")
    ada.do("try_something", ship="Lantern", station="gunnery", line=LINE)
    assert (terms(ada), ben.view()["ideas"], table.game.battle.pending) == (None, [], None)
    with pytest.raises(Forbidden, match="difficulty"):
        ada.do("go_ahead", idea=1)
    with pytest.raises(NotYours):
        ada.do("rule_idea", idea=1, difficulty=1)
    table.gm.do("rule_idea", idea=1, difficulty=20)
    assert terms(ada)["chance"] == pytest.approx(d6bridge.chance("6D", 20))
    assert "<b>guns" not in ada.streamed() + table.gm.streamed()
    with pytest.raises(NotYours):
        ben.do("go_ahead", idea=1)

    ada.do("go_ahead", idea=1)
    ben.order("pilot", "evade")  # while Ada's dice are falling
    table.restart()
    ada.do("throw", total=20)
    assert [str(effect.modifier) for effect in table.battle.effects] == ["2D"]
    assert table.battle.ships["Lantern"].budget.dice["gunnery"] == 2
    assert "Gunnery 20 against 20, a success" in ada.get("/log.md").text
    assert "<b>guns" not in ada.streamed() + ada.get("/log").text
    with pytest.raises(NotYours, match="no such idea"):
        ada.do("go_ahead", idea=1)

    while table.battle.ships["Lantern"].attempts:
        table.gm.do("undo")
    assert (table.battle.effects, terms(ada)["attempt"]["difficulty"]) == ((), 20)
    assert table.battle.ships["Lantern"].budget.dice["gunnery"] == 3


def test_an_idea_is_retold_in_few_words(escorted):
    ada = escorted.player("Ada", "gunnery")
    ada.do("go_ahead", idea=propose(escorted, ada, difficulty=1))
    gist = f"Pell Marrow pulls it off: “{LINE}”"
    assert headline(escorted.events(), ["Lantern"], {}).text == gist
    assert best_moment(escorted.events(), ["Lantern"], "gunnery").text.startswith(f"{gist} Rolled ")


def test_a_failure_can_start_a_crisis_that_anyone_aboard_can_end(table):
    ada, ben = table.player("Ada", "gunnery"), table.player("Ben", "engineering")
    ada.do("go_ahead", idea=propose(table, ada, failure={"effect": FIRE}))
    ada.do("throw", total=19)
    ada.do("throw")  # keeping the point that is offered
    assert "Deal with it" in ben.streamed()
    ben.do("try_something", ship="Lantern", station="engineering", crisis="Fire")
    assert terms(ben)["chance"] == pytest.approx(d6bridge.chance("6D+1", 15))
    ben.do("go_ahead", idea=2)
    ben.do("throw", total=13)
    ben.do("throw", point=True, total=2)
    assert table.battle.effects == ()
    assert str(told(table)[-1]).endswith("Fire is dealt with.")
    assert table.battle.ships["Lantern"].aboard["Sunniva Reyl"].character_points == 3


def test_helpers_and_a_force_point_count_as_in_any_combined_action(table):
    ben = table.player("Ben", "engineering")
    number = propose(table, ben, "engineering", difficulty=45)
    ben.do("back_idea", idea=number, helpers=["Dax Ferreira"], force_point=True)
    alike = d6bridge.CombinedAction(command="4D", skill="6D+1", helpers=["4D"], force_point=True)
    assert terms(ben)["chance"] == pytest.approx(alike.chance(45))
    with pytest.raises(Forbidden, match="too large"):
        ben.do("back_idea", idea=number, helpers=["Dax Ferreira", "Ines Varga", "Pell Marrow", "Tobias Okonde"])
    ben.do("go_ahead", idea=number)
    while table.battle.pending:
        ben.do("throw")
    helper, leader = next(event for event in table.events() if event.kind == "idea").rolls
    assert leader.roll.pool.code == alike.pool_after([helper.roll.total]).code
    assert table.battle.ships["Lantern"].aboard["Sunniva Reyl"].force_points == 0


def test_each_try_takes_a_die_until_the_turn_ends(table):
    ada = table.player("Ada", "gunnery")
    table.gm.do("configure", real_dice=False)
    for _ in range(2):
        ada.do("go_ahead", idea=propose(table, ada, difficulty=1000))
    number = propose(table, ada)
    with pytest.raises(Forbidden, match="none of their own"):
        ada.do("go_ahead", idea=number)
    table.play_turn()
    assert terms(ada)["closed"] is None


def test_in_a_battle_the_player_is_told_which_order_gives_up_its_die(escorted):
    ada, assist = escorted.player("Ada", "gunnery"), Order("gunnery", "assist", roll="to_hit")
    for _ in range(2):
        ada.order("gunnery", "assist", roll="to_hit")
    number = propose(escorted, ada, difficulty=1000)
    assert terms(ada)["cost"] == "It takes the Command die from: assist to-hit."
    ada.do("go_ahead", idea=number)
    assert escorted.plan().orders.count(assist) == 1
    assert all(len(play["command"].get("orders", ())) <= 1 for play in ada.station("gunnery")["plays"])
    escorted.gm.do("undo")
    assert escorted.plan().orders.count(assist) == 2


def test_damage_is_done_played_back_and_kept_from_the_enemy(escorted):
    ada, foe = escorted.player("Ada", "gunnery"), escorted.player("Foe", "captain", ship="Cinder")
    with pytest.raises(Unreadable, match="part"):
        propose(escorted, ada, success={"harm": {"unit": "Cinder", "part": "mast", "points": 2}})
    harm = {"harm": {"unit": "Cinder", "part": "hull", "points": 2}}
    ada.do("go_ahead", idea=propose(escorted, ada, difficulty=1, success=harm))
    assert escorted.battle.ships["Cinder"].damage == {"hull": 2}
    escorted.play_turn()
    assert "overcharge" in ada.get("/playback", turn=1).text
    assert "overcharge" not in foe.streamed() + foe.get("/playback", turn=1).text + foe.get("/api/view").text


def test_what_an_idea_does_to_an_enemy_is_in_the_crews_own_figures(escorted):
    def danger():
        return Forecast(escorted.game.known("Lantern"), "Lantern", escorted.plan()).taken

    ada = escorted.player("Ada", "gunnery")
    before = danger()
    blinded = {"effect": {"name": "Dazzled", "modifier": "-4D", "rolls": ["to_hit"], "ships": ["Cinder"], "once": True}}
    ada.do("go_ahead", idea=propose(escorted, ada, difficulty=1, success=blinded))
    assert danger() < before
    assert "Dazzled" in str(next(unit for unit in ada.view()["units"] if unit["name"] == "Cinder")["notes"])


def test_on_a_small_craft_it_is_an_action(rig):
    pilot = {"sheet": "Gnat interceptor", "party": "Lantern crew", "officers": {"pilot": "Dax Ferreira"}}
    rig.start(rig.gm.save("scenario", {"name": "Pair", "ship": [ship("Pip", "blue", **pilot), ship("Foe", "red", 30)]}))
    ada = rig.player("Ada", "pilot", ship="Pip")
    ada.do("go_ahead", idea=propose(rig, ada, "pilot", "Pip", difficulty=1000))
    propose(rig, ada, "pilot", "Pip")
    assert terms(ada)["chance"] == pytest.approx(d6bridge.chance("4D+2", 20))


def test_a_wild_die_of_one_offers_a_crisis_that_can_be_ignored(table):
    ada = table.player("Ada", "gunnery")
    ada.do("go_ahead", idea=propose(table, ada, difficulty=1))
    ada.do("throw", faces=[4, 4, 4, 4, 4, 1])
    assert "Wild Die showed 1" in table.gm.streamed()
    assert "Wild Die showed 1" not in ada.streamed()
    table.gm.do("ignore_complications")
    assert "Wild Die showed 1" not in table.gm.streamed()


def test_a_second_line_replaces_only_one_that_has_no_ruling(table):
    ada = table.player("Ada", "gunnery")
    ruled = propose(table, ada)
    for line in ("I aim for there engines", "I aim for their engines"):
        ada.do("try_something", ship="Lantern", station="gunnery", line=line)
    assert [idea["line"] for idea in ada.view()["ideas"]] == [LINE, "I aim for their engines"]
    ada.do("go_ahead", idea=ruled)
    assert table.game.battle.pending
