import pytest

from d6bridge.formats.headlines import headline
from d6bridge.rules.events import Event
from d6bridge.rules.facts.fire import Beam, Damage, Loss, Shot
from d6bridge.rules.facts.turn import StatusChanged
from d6bridge.rules.geometry import Pose


def shot(firer, target, result=None, hits=True):
    fact = Shot(firer, "Cannon", "gun", target, "front", 1, 1, hits)
    return Event(1, fact.kind, fact, (target, firer), result=result, station="gunnery")


def damage(part, points):
    return Damage((Loss(part, points),))


def end_of(unit):
    return Event(1, "destroyed", StatusChanged(unit, "destroyed", Pose(0, 0, 0)), (unit,))


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ([], "Not a shot is fired"),
        ([shot("Foe", "Ours", hits=False)], "Foe misses Ours"),
        ([shot("Ours", "Foe")], "Ada lands 1 hit on Foe"),
        (
            [shot("Ours", "Foe", damage("front shields", 9)), shot("Foe", "Ours", damage("hull", 6))],
            "Foe tears into Ours",
        ),
        ([shot("Ours", "Foe", Beam(True)), shot("Foe", "Ours", damage("hull", 6))], "Ada has Foe in a tractor beam"),
        ([shot("Ally", "Foe"), end_of("Foe"), shot("Ours", "Other", damage("hull", 9))], "Ally destroys Foe"),
        ([shot("Ally", "Wing"), end_of("Wing"), shot("Ours", "Foe", damage("hull", 9))], "Ada tears into Foe"),
    ],
)
def test_a_turn_is_headed_by_what_mattered_most(events, words):
    assert headline(events, ["Ours"], {("Ours", "gunnery"): "Ada"}, minor=["Wing"]).text == words
