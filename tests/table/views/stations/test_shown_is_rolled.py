"""Whole turns of random plays, against an enemy that can do nothing: every roll is one that a phone showed."""

from random import Random

import pytest

from d6bridge.dice.code import Code
from tests.table.rig import sheet, ship
from tests.table.views.stations.tapping import tap

TURNS = 3
LANTERN = {"party": "Lantern crew", "officers": {"captain": "Ines Varga", "engineering": "Sunniva Reyl"}}
MAGPIE = {"pilot": "Odile Marsh", "gunnery": ["Bram Tolliver", "Yara Quill"], "shields": "Fennick Oss"}
SHIPS = {
    "bridge": LANTERN | {"damage": {"hull": 3}},
    "freighter": {"sheet": "Jackdaw freighter", "party": "Magpie crew", "officers": MAGPIE},
    "fighter": {"sheet": "Merlin fighter"},
}


def code_of(pool):
    return Code(max(0, pool["dice"]), pool["pips"])


def shown_by(views):
    """Each roll as its name, its dice and its number; and the names of those that others count on."""
    views = [view for view in views if not view.get("held")]  # those show what a command would allow
    rolls = {(roll["what"], code_of(roll["pool"]), roll["needed"]) for view in views for roll in view.get("rolls", ())}
    for volley in (volley for view in views for volley in view.get("volleys", ())):
        rolls |= {
            ("To hit", code_of(pool), volley["difficulty"]) for pool in (volley["attack"], volley["later"]) if pool
        }
        rolls.add(("Damage", code_of(volley["damage"]), None))
    return rolls, {roll["what"] for view in views for roll in view.get("relies_on", ())}


def as_shown(rolled):
    number = rolled.because[0][1] if rolled.what == "To hit" and rolled.because else rolled.needed
    margin = dict(rolled.roll.pool.modifiers).get("margin", Code(0))  # which the phone gives as a rule
    what = "Full evasion" if rolled.what == "Evasion" else rolled.what  # which hinders the ship's own guns
    return what, rolled.roll.pool.code - margin, number


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", SHIPS)
def test_what_was_shown_before_ready_is_what_is_rolled(rig, kind, seed):
    rig.gm.save("ship", sheet("Hulk", hull="14D", space=0, weapon=[]))
    ships = [ship("Ours", "blue", **SHIPS[kind]), ship("Hulk", "red", 20, 6, sheet="Hulk", resolve="fanatic")]
    rig.start(rig.gm.save("scenario", {"name": "Practice", "ship": ships}), seed)
    random, ada, compared = Random(seed), rig.player("Ada"), 0
    ada.do("sit", ship="Ours")
    ada.do("prefer", ask_points=False, slot="first")
    for _ in range(TURNS):
        rig.until_due("Ours")
        for station in [view["station"] for view in ada.view()["stations"]]:
            plays = [play for play in ada.station(station)["plays"] if not play["command"].get("teams")]
            tap(ada, random.choice(plays)["command"])
        (shown, counted_on), turn, told = shown_by(ada.view()["stations"]), rig.battle.turn, len(rig.events())
        ada.do("ready", ship="Ours")
        events = [event for event in rig.events()[told:] if event.turn == turn]
        rolls = [rolled for event in events for rolled in event.rolls if rolled.side == "blue"]
        for rolled in rolls:
            assert as_shown(rolled) in shown
            compared += 1
            if rolled.what.startswith("Repair") or (
                rolled.what in counted_on and not rolled.roll.reaches(rolled.needed)
            ):
                break  # the phones said that the rest depend on it
        else:
            sure = {what for what, _, needed in shown if needed is not None and not what.startswith("Repair")}
            assert sure <= {rolled.what for rolled in rolls}
    assert compared
