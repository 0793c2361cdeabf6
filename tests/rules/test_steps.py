"""A step that waits for real dice, and what happens to it when the rules change meanwhile."""

import pytest
from msgspec.structs import replace

from d6bridge.dice.pool import Effort
from d6bridge.rules.actions import Advance, Spend, Throw
from d6bridge.rules.fire import volley as volley_rules
from d6bridge.rules.orders import Order
from d6bridge.rules.pending import PointOffer
from d6bridge.rules.play import play
from d6bridge.rules.schema import restore, to_plain
from d6bridge.rules.state import Battle
from d6bridge.rules.steps import answered_roll
from tests.support import Turn, after, duel, person, plan

GUNNER = Advance((("Ash", "gunnery"),), real_dice=True)


def stored(battle):
    return restore(to_plain(battle), Battle)


def waiting(*answers, shots=2, step=GUNNER):
    return after(Turn(duel(), Ash=plan(shots={"Gun": shots}), until="resolve").battle, step, *answers)


def finished(battle, total=30):
    told = []
    while battle.pending:
        battle, events = play(stored(battle), Throw(total=total))
        told += events
    return battle, told


def test_a_shot_that_has_been_told_is_part_of_the_battle():
    battle = waiting(Throw(total=10), Throw(total=40))
    assert battle.pending.request.detail.endswith("shot 2 of 2")
    assert battle.ships["Birch"].damage and not battle.pending.answers


def test_a_later_rule_cannot_repeat_a_shot(monkeypatch):
    battle = waiting(Throw(total=10), Throw(total=25))
    monkeypatch.setitem(volley_rules.RANGE_DIFFICULTY, "short", 50)
    assert [event.fact.shot for event in finished(battle)[1]] == [2]


def test_a_saved_answer_is_never_given_to_another_roll():
    battle = stored(waiting(Throw(total=10), shots=1))
    [hit] = battle.pending.asked
    battle.pending = replace(battle.pending, asked=(replace(hit, kind="ram"),))
    battle, events = play(battle, Throw(total=99))
    assert (events, battle.pending.request.what, battle.ships["Birch"].damage) == ([], "To hit", {})


def test_a_saved_answer_outlives_a_change_of_label():
    battle = stored(waiting(Throw(total=10), shots=1))
    battle.pending = replace(battle.pending, asked=(replace(battle.pending.asked[0], what="Gunnery"),))
    [shot] = play(battle, Throw(total=99))[1][:1]
    assert [(rolled.kind, rolled.roll.total) for rolled in shot.rolls[:2]] == [("to_hit", 10), ("damage", 99)]


@pytest.mark.parametrize(("by_hand", "prompts"), [(None, 8), (2, 4), (0, 0)])
def test_a_gunner_throws_only_so_many_shots(by_hand, prompts):
    battle, asked = waiting(shots=4, step=replace(GUNNER, shots_by_hand=by_hand)), 0
    while battle.pending:
        battle, asked = after(battle, Throw(total=10)), asked + 1
    assert asked == prompts


def test_the_answered_roll_is_known_even_when_the_program_throws_it():
    battle = waiting(shots=1)
    rolled = answered_roll(battle, Throw())
    assert rolled == finished(after(battle, Throw()))[1][0].rolls[0].roll


class TestPointsAfterTheRoll:
    OFFERING = replace(GUNNER, offer_points=True)

    def missed(self, total, *orders, points=3):
        people = [person("Oda", points, command="4D")]
        battle = duel({"officers": {"gunnery": "Oda"}}, people=people)
        return after(Turn(battle, Ash=plan(*orders), until="resolve").battle, self.OFFERING, Throw(total=total))

    def test_an_officer_who_assisted_buys_dice_one_at_a_time(self):
        battle = self.missed(3, Order("gunnery", "assist", roll="to_hit"))
        assert battle.pending.request.offer == PointOffer("Oda", 3, 3)
        battle = after(stored(battle), Throw(total=4, point=True))
        assert battle.pending.request.offer == PointOffer("Oda", 7, 2)
        battle, [shot] = finished(after(battle, Throw(faces=(6, 2), point=True)), 0)
        assert (shot.kind, shot.rolls[0].roll.total) == ("hit", 15)
        assert battle.ships["Ash"].aboard["Oda"].character_points == 1

    def test_turning_it_down_spends_nothing(self):
        battle, [shot] = play(self.missed(3, Order("gunnery", "assist", roll="to_hit")), Throw())
        assert (shot.kind, battle.ships["Ash"].aboard["Oda"].character_points) == ("miss", 3)

    def test_nothing_is_offered_without_an_assist_or_out_of_reach(self):
        assert not self.missed(9).pending
        assert not self.missed(3, Order("gunnery", "assist", roll="to_hit"), points=1).pending

    def test_a_bought_die_shifts_no_later_roll(self):
        battle = self.missed(9, Order("gunnery", "assist", roll="to_hit"))
        bought, thrown = (after(battle, Throw(point=True, total=total)) for total in (None, 1))
        assert answered_roll(bought, Throw()) == answered_roll(thrown, Throw())


def test_points_that_are_set_aside_cannot_be_spent_twice():
    battle = duel({"officers": {"captain": "Oda"}}, people=[person("Oda", 3, command="7D", tactics="4D")])
    battle = after(battle, Spend("Ash", "Oda", Effort(2), "Deceive"))
    battle = Turn(battle, Ash=plan(Order("captain", "tactics", mode="deceive")), until="tactical").battle
    battle = after(battle, Advance((("Ash", "captain"),), real_dice=True, offer_points=True), Throw(total=16))
    assert battle.pending.request.offer.left == 1
    assert stored(after(battle, Throw(total=1, point=True))).ships["Ash"].aboard["Oda"].character_points == 0


def test_a_force_point_waits_for_the_roll_that_it_was_shown_on():
    people = [person("Oda", 0, 1, command="7D", tactics="4D")]
    battle = after(
        duel({"officers": {"captain": "Oda"}}, people=people), Spend("Ash", "Oda", Effort(0, True), "Deceive")
    )
    turn = Turn(battle, Ash=plan(Order("captain", "tactics", mode="deceive")))
    assert (turn.pools("Ash: Initiative"), turn.pools("Deceive")) == (["4D"], ["8D"])
    assert turn["Ash"].aboard["Oda"].force_points == 0
