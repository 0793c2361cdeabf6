from math import hypot

import pytest

from d6bridge.advice.advisor import best_plan
from d6bridge.errors import Unreadable
from d6bridge.formats import toml
from d6bridge.rules.actions import AddEffect, EndEffect
from d6bridge.rules.knowledge import heard_by, seen_by
from d6bridge.rules.orders import Order
from d6bridge.rules.play import play
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.renaming import following
from d6bridge.rules.setup.scenario import Scenario
from tests.support import D, Turn, after, armed, duel, flights, hit, plan, quiet, ship


def effect(modifier, name="Storm", **fields):
    return toml.convert({"name": name, "modifier": modifier, **fields}, Effect)


def under(*effects, battle=None):
    return after(battle or duel(), *map(AddEffect, effects))


def added(turn, what):
    return [dict(request.pool.modifiers).get("Storm") for request in turn.requests[what]]


def test_with_no_rolls_named_it_is_on_every_skill_roll_and_no_other():
    turn = Turn(under(effect("-1D")), hit(1), Ash=plan())
    assert added(turn, "Initiative") == [D("-1D")] * 2 and added(turn, "To hit") == [D("-1D")]
    assert added(turn, "Damage") == added(turn, "Resistance") == [None]


def test_it_is_only_on_the_rolls_and_the_ships_named():
    battle = under(effect("+1D", rolls=["Damage", "resistance"], ships=["birch"]))
    turn = Turn(battle, hit(1), Ash=plan(), Birch=plan())
    assert added(turn, "Birch: Damage") == added(turn, "Birch: Resistance") == [D("1D")]
    assert added(turn, "Ash: Damage") == added(turn, "Ash: Resistance") == added(turn, "Birch: To hit") == [None]


@pytest.mark.parametrize(("y", "lost"), [(10, None), (30, D("-1D")), (60, D("-2D"))])
def test_a_house_rule_of_less_damage_at_range(y, lost):
    rules = effect("-1D", rolls="damage", range="medium"), effect("-2D", rolls="damage", range="long")
    assert added(Turn(under(*rules, battle=duel(birch={"y": y})), {"To hit": 25}, Ash=plan()), "Damage") == [lost]


def test_a_house_rule_that_fire_control_needs_a_lock():
    battle = under(effect("-2D", rolls="to hit", lock=False))
    assert added(Turn(battle, Ash=plan()), "To hit") == [D("-2D")]
    scanning = plan(Order("sensors", "scan", target="Birch"), also="sensors")
    assert added(Turn(battle, {"Scan": 30}, Ash=scanning), "To hit") == [None]


def test_its_turns_run_out():
    battle, seen = under(effect("-1D", turns=2)), []
    for _ in range(3):
        battle = (turn := Turn(battle, Ash=plan())).battle
        seen += added(turn, "To hit")
    assert seen == [D("-1D"), D("-1D"), None]


def test_one_that_is_used_once_waits_for_its_roll():
    waited = Turn(under(effect("+2D", rolls="to_hit", ships="Ash", once=True)), Ash=quiet(), Birch=plan()).battle
    fired = Turn(waited, Ash=plan())
    assert added(fired, "To hit") == [D("2D")] and not fired.battle.effects


def test_a_roll_does_not_use_up_a_namesake_that_is_on_another_kind_of_roll():
    aim, scan = (effect("+2D", rolls=kind, ships="Ash", once=True) for kind in ("to_hit", "scan"))
    assert Turn(under(aim, scan), Ash=plan()).battle.effects == (scan,)


def test_a_ships_own_effect_is_not_on_its_squadrons():
    quirk = {"name": "Storm", "modifier": "+1"}
    turn = Turn(duel({"sheet": {"effect": [quirk]}, "squadron": flights("Moths")}), Ash=plan(speed=3))
    assert {request.station for request in turn.requests["To hit"]} == {"gunnery", "wing"}
    assert set(added(turn, "To hit")) == {D("+1"), None}


def test_a_side_learns_nothing_of_an_enemys_effects():
    battle = duel(birch={"sheet": {"effect": [{"name": "Secret hull", "modifier": "+1D"}]}})
    events = []
    for each in (
        effect("+1D", "Secret", side="RED"),
        effect("-1D", ships=["Ash", "Birch"]),
        effect("+1", "Sun"),
    ):
        battle, told = play(battle, AddEffect(each))
        events += told
    assert [(each.name, each.ships) for each in seen_by(battle, "blue").effects] == [("Storm", ("Ash",)), ("Sun", ())]
    assert b"Secret" not in to_json(seen_by(battle, "blue")) + to_json(seen_by(battle, None))
    assert [heard.text for event in events if (heard := heard_by(event, "blue", ()))] == [
        "The gamemaster rules that Storm gives Ash -1D to every skill roll.",
        "The gamemaster rules that Sun gives +1 to every skill roll.",
    ]


def test_a_public_effect_is_told_once_and_betrays_no_hidden_ship():
    battle = duel(None, None, ship("Cedar", "red", y=40, hidden=True), ship("Damson", "green", y=80, hidden=True))
    battle, told = play(battle, AddEffect(effect("-1D", ships="Birch", public=True)))
    assert [event.audience for event in told] == [("blue", "red", "green")]
    unseen = effect("-1D", ships="Cedar", public=True), effect("-1D", side="green", public=True)
    assert seen_by(under(*unseen, battle=battle), "blue").effects == battle.effects


def test_it_can_be_ended_for_one_ship_or_for_all():
    battle = under(effect("-1D", ships=["Ash", "Birch"]))
    assert after(battle, EndEffect("storm", "Ash")).effects[0].ships == ("Birch",)
    assert after(battle, EndEffect("Storm")).effects == ()


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"ships": ["Brich"]}, "'Storm': Unknown ship 'Brich'. Did you mean 'Birch'"),
        ({"side": "green"}, "'Storm': Unknown side"),
        ({"side": "red", "ships": ["Ash"]}, "not both"),
        ({"rolls": ["scan"], "range": "long"}, "only `to_hit` and `damage`"),
        ({"rolls": ["scanning"]}, "Did you mean 'scan'"),
    ],
)
def test_a_bad_effect_is_refused_with_its_cause(fields, told):
    with pytest.raises(Unreadable, match=told):
        under(effect("-1D", **fields))


def test_an_effect_follows_its_ship_through_a_rename_and_goes_with_it():
    scenario = Scenario(effect=(effect("-1D", ships=["Ash"]), effect("+1", side="red"), effect("+2")))
    renamed = following(scenario, {"ash": "Elm"}, {"Red": "green"})
    assert [(each.ships, each.side) for each in renamed.effect] == [(("Elm",), None), ((), "green"), ((), None)]
    assert following(scenario, {"Ash": ""}, {"red": ""}).effect == scenario.effect[2:]


def test_the_best_captain_closes_the_range_when_a_house_rule_pays_for_it():
    def gap_after_a_turn(*rules):
        battle = under(*rules, battle=duel({"sheet": armed(ranges=[15, 60, 75])}, {"y": 19, "sheet": {"space": 0}}))
        ship = Turn(battle, Ash=best_plan(battle, "Ash"))["Ash"]
        return hypot(ship.x, 19 - ship.y)

    assert gap_after_a_turn(effect("-6D", rolls="damage", range="medium", ships="Ash")) <= 15
    assert gap_after_a_turn(effect("-6D", rolls="damage", range="short", ships="Ash")) > 15
