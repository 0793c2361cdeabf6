"""Ramming (section 11), boarding (13) and breaking off (14)."""

import pytest
from msgspec.structs import replace

from d6bridge.dice.pool import Effort
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import RuleBoarding, Spend
from d6bridge.rules.departments.boarding import after_round, boarders_won
from d6bridge.rules.departments.parley import is_beaten
from d6bridge.rules.facts.adventure import Hailed
from d6bridge.rules.orders import Order, Plan, Team
from d6bridge.rules.state import Boarding
from tests.support import D, Turn, after, armed, craft, duel, hit, person, plan, quiet, ship

BOARD = Order("captain", "board", target="Birch")
RAM = quiet(Order("pilot", "ram", target="Birch"))
HAIL = quiet(Order("comms", "hail", target="Birch"), also="comms")


class TestRamming:
    def test_both_ships_take_the_others_hull_and_the_closing_speed(self):
        totals = {"Ram": 0, "Resistance": 0}
        turn = Turn(duel(None, {"y": 7}), totals, order=["Birch", "Ash"], Ash=RAM, Birch=quiet(speed=2))
        impacts = [str(r.roll.pool.code) for event in turn.events for r in event.rolls if r.what == "Impact"]
        assert (turn["Ash"].y, impacts, turn.pools("Resistance")) == (5, ["11D", "11D"], ["4D", "4D"])
        assert set(turn["Ash"].damage) == set(turn["Birch"].damage) == {"hull"}

    def test_a_ram_that_kills_both_is_a_draw(self):
        turn = Turn(duel({"damage": {"hull": 12}}, {"y": 6, "damage": {"hull": 12}}), {"Resistance": 0}, Ash=RAM)
        assert (set(turn.battle.fates.values()), turn.battle.phase, turn.battle.winner) == ({"destroyed"}, "over", None)

    def test_the_roll_must_meet_the_evasion(self):
        turn = Turn(duel(None, {"y": 5}), {"Evasion": 18, "Ram": 17}, Ash=RAM, Birch=quiet(Order("pilot", "evade")))
        assert (turn.needed("Ram"), turn["Birch"].damage) == ([18], {})

    def test_a_ship_that_cannot_reach_flies_its_declared_course(self):
        turn = Turn(duel(None, {"y": 20}), Ash=replace(RAM, speed=3))
        assert (turn["Ash"].y, turn.requests["Ram"]) == (3, [])


def alongside(troops=200, people=(), **birch):
    target = {"y": 2, "sheet": {"space": 0, "complement": 400}, **birch}
    return duel({"sheet": {"troops": troops}, "aboard": [one["name"] for one in people]}, target, people=people)


class TestBoarding:
    def test_losses_follow_the_ratio_and_the_prize_changes_sides(self):
        first = Turn(alongside(), {"Ash: Boarding action": 5, "Birch: Boarding action": 8}, Ash=quiet(BOARD))
        assert [(b.strength, b.left) for b in first.battle.boardings] == [((200, 100), (16, 10))]
        second = Turn(first.battle, {"Ash: Boarding action": 4})
        prize = second["Birch"]
        assert (prize.status, prize.side, prize.captured_from) == ("captured", "blue", "red")
        assert (second.battle.winner, second.battle.sides) == ("blue", ["blue", "red"])

    @pytest.mark.parametrize("strength", [(1, 1), (3, 0.25), (10_000, 9000), (50_000, 2), (2, 900)])
    @pytest.mark.parametrize("rolls", [(2, 2), (7, 7), (12, 3), (30, 0)])
    def test_it_takes_two_to_four_turns_at_any_size(self, strength, rolls):
        boarding = Boarding("Ash", "blue", "Birch", strength, (20, 20))
        while boarders_won(boarding) is None:
            boarding = after_round(boarding, *rolls)
        assert 2 <= boarding.rounds <= 4

    @pytest.mark.parametrize(("birch", "says"), [({"y": 4}, "within 3"), ({"sheet": {}}, "can still move")])
    def test_the_target_must_be_close_and_unable_to_move(self, birch, says):
        turn = Turn(alongside(**birch), Ash=quiet(BOARD))
        assert says in turn.texts("boarding")[0] and not turn.battle.boardings

    def test_a_tractor_beam_in_the_same_slot_will_do_and_the_grapples_then_hold(self):
        battle = duel({"sheet": armed(kind="tractor") | {"troops": 40}}, {"y": 2})
        turn = Turn(Turn(battle, hit(0), Ash=plan(BOARD)).battle, Birch=quiet(speed=5))
        assert (turn["Birch"].y, turn.battle.boardings[0].rounds) == (2, 2)

    def test_heroes_add_their_strength_and_lead(self):
        people = [person("Oda", command="4D", blaster="6D"), person("Pike", blaster="4D")]
        orders = quiet(BOARD, teams=(Team(("Oda", "Pike"), job="board"),))
        turn = Turn(alongside(people=people), {"Pike helps": 10, "Boarding, led by Oda": 20}, Ash=orders)
        assert (turn.battle.boardings[0].strength[0], turn.pools("Boarding action")) == (206, ["3D", "2D"])

    def test_boarders_who_are_thrown_off_cannot_try_again(self):
        battle = after(Turn(alongside(), Ash=quiet(BOARD)).battle, RuleBoarding("Birch", "defenders"))
        with pytest.raises(Forbidden, match="no boarders"):
            Turn(battle, Ash=quiet(BOARD))

    def test_boarders_who_are_away_do_not_defend_their_own_ship(self):
        ash = {"sheet": {"troops": 200, "complement": 400, "space": 0}, "aboard": ["Oda", "Pike"]}
        cedar = ship("Cedar", "red", {"troops": 50}, x=2)
        battle = duel(ash, {"y": 2, "sheet": {"space": 0}}, cedar, people=[person("Oda"), person("Pike")])
        ours, theirs = quiet(BOARD, teams=(Team(("Oda",), job="board"),)), quiet(replace(BOARD, target="Ash"))
        turn = Turn(battle, order=["Ash", "Cedar", "Birch"], until="records", Ash=ours, Cedar=theirs)
        assert turn.battle.boarding_aboard("Ash").strength == (50, 103)

    def test_a_ship_that_is_repelling_boarders_sends_none(self):
        battle = duel({"sheet": {"space": 0}}, {"y": 2, "sheet": {"space": 0}})
        turn = Turn(battle, until="records", Ash=quiet(BOARD), Birch=quiet(replace(BOARD, target="Ash")))
        assert [boarding.ship for boarding in turn.battle.boardings] == ["Ash"]
        assert "repel boarders" in turn.texts("boarding")[1]

    def test_the_gamemaster_can_play_it_at_the_table(self):
        turn = Turn(after(Turn(alongside(), Ash=quiet(BOARD)).battle, RuleBoarding("Birch", "at_table")))
        assert not turn.requests["Boarding action"]
        assert after(turn.battle, RuleBoarding("Birch", "boarders")).fates["Birch"] == "captured"

    def test_the_grapples_hold_all_turn(self):
        battle = Turn(alongside(), {"Boarding action": 2}, Ash=quiet(BOARD)).battle
        assert Turn(battle, until="records")["Birch"].held


def losing(lost=7, *more, ash=None, people=(), **birch):
    return duel(ash, {"damage": {"hull": lost}, **birch}, ship("Cedar", "blue", x=3), *more, people=people)


def scanned(battle):
    return Turn(battle, {"Scan": 15}, Cedar=quiet(Order("sensors", "scan", target="Birch"), also="sensors")).battle


class TestBreakingOff:
    @pytest.mark.parametrize(
        ("lost", "resolve", "beaten"),
        [(3, "wary", False), (4, "wary", True), (6, "steady", False), (7, "steady", True), (12, "fanatic", False)],
    )
    def test_resolve_says_how_soon_a_captain_is_beaten(self, lost, resolve, beaten):
        battle = losing(lost, resolve=resolve)
        assert is_beaten(battle, battle.ships["Birch"]) == beaten

    def test_a_hail_is_a_command_contest_that_the_odds_tilt(self):
        turn = Turn(scanned(losing()), {"Hail": 99}, hands=["Ash"], Ash=HAIL)
        assert (turn.pools("Hail"), turn["Birch"].status, turn.battle.winner) == (["8D"], "surrendered", "blue")
        assert Turn(scanned(losing()), {"Hail": 0}, hands=["Ash"], Ash=HAIL)["Birch"].fighting

    def test_a_hail_gives_away_neither_unscanned_damage_nor_hidden_ships(self):
        assert not Turn(losing(), hands=["Ash"], Ash=HAIL).requests["Hail"]
        battle = scanned(losing(7, ship("Elm", "red", hidden=True, y=200)))
        assert Turn(battle, hands=["Ash"], Ash=HAIL).pools("Hail") == ["8D"]

    def test_a_captain_can_set_a_force_point_aside_for_a_hail(self):
        battle = scanned(losing(ash={"officers": {"captain": "Oda"}}, people=[person("Oda", 0, 1, command="7D")]))
        turn = Turn(after(battle, Spend("Ash", "Oda", Effort(0, True), "Hail")), hands=["Ash"], Ash=HAIL)
        assert (turn.pools("Hail"), turn["Ash"].aboard["Oda"].force_points) == (["15D"], 0)

    def test_a_pilot_who_also_flies_hails_with_a_die_less(self):
        battle = scanned(
            losing(12, craft("Pip", "blue", officers={"pilot": "Ace"}), people=[person("Ace", command="5D")])
        )
        turn = Turn(battle, hands=["Pip"], Pip=Plan((Order("sensors", "hail", target="Birch"),), speed=6))
        assert ("several actions", D("-1D")) in turn.requests["Hail"][0].pool.modifiers

    def test_a_distress_call_also_hurries_a_squadron_with_no_ship(self):
        battle = duel(scene={"squadron": [{"name": "Strays", "class": "Dart", "side": "blue", "arrives": 4}]})
        turn = Turn(battle, {"Distress call": 15}, Ash=quiet(Order("comms", "distress"), also="comms"))
        assert turn["Strays"].arrives == 3

    @pytest.mark.parametrize(
        ("battle", "hands"), [(losing(0), ["Ash"]), (losing(resolve="fanatic"), ["Ash"]), (losing(), None)]
    )
    def test_the_whole_the_fanatic_and_players_are_never_forced(self, battle, hands):
        turn = Turn(scanned(battle), {"Hail?": 99}, hands=hands, Ash=HAIL)
        assert turn["Birch"].fighting and turn.facts(Hailed)

    def test_a_ship_that_surrenders_does_nothing_more(self):
        turn = Turn(losing(), order=["Birch", "Ash", "Cedar"], Birch=plan(Order("captain", "surrender"), speed=3))
        assert (turn.texts("move", "hit", "miss"), turn.battle.winner) == ([], "blue")
