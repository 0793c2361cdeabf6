from msgspec.structs import replace

from d6bridge.formats.highlights import best_moment
from d6bridge.formats.story import NO_LOCK, markdown, retold, summary
from d6bridge.rules.events import Event
from d6bridge.rules.facts.adventure import BoardingFought, Hailed, JumpPlotted
from d6bridge.rules.facts.fire import Beam
from d6bridge.rules.knowledge import heard_by
from d6bridge.rules.orders import Order
from tests.support import Turn, duel, plan, quiet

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
    assert [event.effect for event in retold(heard_by(event, "blue", ()) for event in events)] == [NO_LOCK]
    assert [event.effect for event in retold(heard_by(event, None, ()) for event in events)] == [""]


def test_a_volley_that_misses_says_what_made_the_number_so_high():
    evading = quiet(Order("pilot", "evade", mode="full"))
    turn = Turn(duel(), {"To hit": 12, "Evasion": 32}, Ash=THREE_SHOTS, Birch=evading)
    [told] = (event for event in retold(turn.events) if event.kind == "miss")
    assert told.effect == "Needed 42: 10 for range + 32 for its full evasion."


def test_a_summary_keeps_a_beam_that_holds_beside_the_damage():
    [gun, *_] = volley(Damage=20)
    [line] = summary([gun, replace(gun, result=Beam(False)), replace(gun, result=Beam(True))])
    assert str(line) == "Ash fired 3 shots at Birch: 3 hit. Damage: front shields -2. The beam holds."


def test_events_that_were_stored_as_sentences_are_still_told():
    old = Event(1, "hit", about=("Birch", "Ash"), sentence="Ash's Gun: hits Birch.", result_sentence="No damage.")
    assert [*map(str, retold([old]))] == ["Ash's Gun: hits Birch. No damage."]
    assert [*map(str, summary([old, old]))] == ["Ash fired 2 shots at Birch: 2 hit. No damage."]


def test_a_name_stays_text_in_markdown():
    assert markdown("<b>[x](y) *z*", []).splitlines()[0] == r"# \<b\>\[x\](y) \*z\*"


def test_a_captains_best_moment_is_the_ships_fire_and_a_pilots_is_fire_that_missed():
    assert best_moment(volley(Damage=[20, 35]), ["Ash"], "captain").text.startswith(
        "Ash fired 3 shots at Birch: 2 hit."
    )
    assert best_moment(volley(Damage=20), ["Birch"], "pilot") is None
    misses = Turn(duel(), {"To hit": 0}, Ash=THREE_SHOTS).events
    assert best_moment(misses, ["Birch"], "pilot").text == "Ash fired 3 shots at Birch: none hit."


def test_initiative_and_one_harmless_hit_are_nobodys_best_moment():
    events = Turn(duel(), {"To hit": [10, 0, 0], "Damage": 0}, Ash=THREE_SHOTS).events
    assert [event.kind for event in events].count("hit") == 1
    assert (best_moment(events, ["Ash"], "captain"), best_moment(events, ["Ash"], "gunnery")) == (None, None)


def test_a_navigators_best_moment_is_the_finished_plot():
    plots = [JumpPlotted("Ash", total, 45) for total in (40, 45)]
    events = [Event(turn, plot.kind, plot, ("Ash",), station="sensors") for turn, plot in enumerate(plots, 1)]
    assert best_moment(events[:1], ["Ash"], "sensors") is None
    assert best_moment(events, ["Ash"], "sensors").text == "Ash's jump is plotted."


def told(*facts):
    return [Event(2, fact.kind, fact, (fact.unit, fact.target)) for fact in facts]


def test_taking_a_prize_outshines_any_gunfire():
    events = volley(Damage=[20, 35]) + told(BoardingFought("Ash", "Birch", 1, 0, True))
    assert best_moment(events, ["Ash"], "captain").text == "Ash's boarders take Birch."


def test_a_refused_hail_is_not_news():
    refused, heeded = Hailed("Ash", "Birch", False), Hailed("Ash", "Cedar", True)
    assert [line.text for line in summary(told(refused, heeded))] == [str(heeded)]
