from d6bridge.formats.story import markdown, retold
from d6bridge.rules.knowledge import heard_by
from tests.support import Turn, duel, plan

THREE_SHOTS = plan(shots={"Gun": 3})


def volley(**totals):
    turn = Turn(duel(), {"To hit": [10, 0, 10], "Resistance": 10, **totals}, Ash=THREE_SHOTS)
    return [event for event in turn.events if event.kind in ("hit", "miss")]


def test_a_volley_is_told_in_one_line_with_all_its_rolls():
    [told] = retold(volley(Damage=[20, 35]))
    assert str(told) == ("Ash's Gun (front): 2 of 3 shots hit Birch. Damage: front shields -6, hull -1 (12 left).")
    assert len(told.rolls) == 7


def test_a_harmless_volley_says_so_once_and_only_to_those_who_know():
    events = volley(Damage=0)
    assert [event.effect for event in retold(events)] == ["No damage."]
    assert [event.effect for event in retold(heard_by(event, "blue", ()) for event in events)] == [""]


def test_a_name_stays_text_in_markdown():
    assert markdown("<b>[x](y) *z*", []).splitlines()[0] == r"# \<b\>\[x\](y) \*z\*"
