"""What gives each officer a choice: angling, locks, jamming, missions, and the price of joining a team."""

import pytest
from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.actions import SetDamage
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.damage.model import ION_TO_STALL
from d6bridge.rules.facts.departments import Harried
from d6bridge.rules.facts.fire import Shot
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.setup.sheets import ARCS
from tests.support import GUN, Turn, after, armed, duel, flights, hit, person, plan, quiet, ship

SCAN = Order("sensors", "scan", target="Birch")
JAM = quiet(Order("comms", "jam"), also="comms")


def brace(*arcs):
    return quiet(Order("shields", "brace", arcs=arcs))


def mission(mode, **fields):
    return quiet(Order("wing", "mission", squadron="Moths", mode=mode, **fields), also="wing")


@pytest.mark.parametrize(("arcs", "needed"), [(ARCS[:1], 10), (ARCS[:2], 15), (ARCS[:3], 20), (ARCS, 30)])
def test_more_arcs_are_harder_to_brace(arcs, needed):
    for total, pool in ((needed, "8D"), (needed - 1, "6D")):
        assert Turn(duel(), hit(0, Angling=total), Ash=brace(*arcs), Birch=plan()).pools("Resistance") == [pool]


def test_a_brace_is_free_covers_its_own_arcs_and_lasts_until_the_next_slot():
    assert command_budget(duel().ships["Ash"].bridge, brace("left").orders).left["shields"] == 5
    assert Turn(duel(), hit(0, Angling=10), Ash=brace("left"), Birch=plan()).pools("Resistance") == ["6D"]
    braced = Turn(duel(), {"Angling": 10}, Ash=brace("front")).battle
    assert Turn(braced, hit(0), order=["Birch", "Ash"], Birch=plan()).pools("Resistance") == ["8D"]
    assert Turn(braced, hit(0), Birch=plan()).pools("Resistance") == ["6D"]


@pytest.mark.parametrize(("total", "pools"), [(14, ["8D+1", "5D+2"]), (15, ["9D+1", "5D+2"])])
def test_a_lock_helps_the_aim(total, pools):
    turn = Turn(duel(), hit(0, Scan=total), Ash=plan(SCAN, also="sensors"))
    assert turn.pools("To hit") + turn.pools("Damage") == pools


def test_each_later_turns_scan_finds_one_weak_point_which_counts_while_the_lock_holds():
    battle, damage = duel(), []
    for _ in range(3):
        turn = Turn(battle, hit(0, Scan=15), Ash=plan(SCAN, SCAN, also="sensors"))
        battle, damage = turn.battle, damage + turn.pools("Damage")
    battle.ships["Ash"].locks = {}
    assert damage + Turn(battle, hit(0), Ash=plan()).pools("Damage") == ["5D+2", "6D+2", "7D+2", "6D+2"]
    assert Turn(battle, hit(0, Scan=15), Ash=plan(SCAN, also="sensors")).pools("Damage") == ["8D+2"]


@pytest.mark.parametrize(("scans", "to_hit", "dice"), [(0, 10, [5, 5, 5, 6, 7]), (1, 0, [0, 1, 2, 3, 4])])
def test_long_fire_opens_weak_points_and_scans_keep_ahead_of_them(scans, to_hit, dice):
    battle, seen = duel(), []
    for _ in dice:
        turn = Turn(battle, hit(0) | {"To hit?": to_hit, "Scan?": 15}, Ash=plan(*[SCAN] * scans, also="sensors"))
        battle = turn.battle
        seen.append(turn["Ash"].weak_points["Birch"] if scans else turn.requests["Damage"][0].pool.dice)
    assert seen == dice


@pytest.mark.parametrize(("total", "locks", "guns"), [(12, {"Birch": "front"}, "12 guns"), (11, {}, "6 guns")])
def test_jamming_breaks_locks_and_the_wing_unless_it_is_punched_through(total, locks, guns):
    totals = {"Jamming": 12, "Scan": 15, "Punch through": total}
    turn = Turn(
        duel({"squadron": flights("Moths")}),
        totals,
        order=["Birch", "Ash"],
        Ash=quiet(SCAN, also="sensors wing"),
        Birch=JAM,
    )
    assert turn["Ash"].locks == locks
    assert guns in str(turn.requests["To hit"][0].pool)


@pytest.mark.parametrize(("mode", "needed", "found"), [("quick", 10, 0), ("full", 15, 1), ("deep", 20, 2)])
def test_a_harder_scan_finds_more_weak_points(mode, needed, found):
    locked = Turn(duel(), {"Scan": 15}, Ash=quiet(SCAN, also="sensors")).battle
    turn = Turn(locked, {"Scan": needed}, Ash=quiet(replace(SCAN, mode=mode), also="sensors"))
    assert (turn.needed("Scan"), turn["Ash"].weak_points) == ([needed], {"Birch": found})


@pytest.mark.parametrize("modes", [("deep", None), ("quick", "deep"), ("deep", "deep")])
def test_a_deep_scan_leaves_no_time_for_another(modes):
    with pytest.raises(Forbidden, match="only scan"):
        Turn(duel(), Ash=quiet(*(replace(SCAN, mode=mode) for mode in modes), also="sensors"))


def test_jamming_is_weaker_two_turns_running_and_drowns_out_ciphers():
    both = quiet(Order("comms", "jam"), Order("comms", "decipher", target="Birch"), also="comms")
    first = Turn(duel(), Ash=both)
    second = Turn(first.battle, Ash=both)
    rested = Turn(Turn(second.battle).battle, Ash=both)
    assert [turn.pools("Jamming") for turn in (first, second, rested)] == [["4D"], ["2D"], ["4D"]]
    assert first.pools("Decipher") == ["1D"]


def test_a_broken_cipher_helps_the_guns_for_two_turns():
    battle = Turn(duel(), {"Decipher": 20}, Ash=quiet(Order("comms", "decipher", target="Birch"), also="comms")).battle
    pools = []
    for _ in range(3):
        battle = (turn := Turn(battle, Ash=plan())).battle
        pools += turn.pools("To hit")
    assert pools == ["10D+1", "10D+1", "8D+1"]


def test_a_held_ship_does_not_evade():
    full = quiet(Order("pilot", "evade", mode="full"))
    hook = {"sheet": {"weapon": [{**armed(name="Hook", kind="tractor")["weapon"][0]}, *armed()["weapon"]]}}
    turn = Turn(duel(hook), {"Evasion": 7, "To hit": 17, "Damage": 10}, Ash=plan(), Birch=full)
    assert turn.needed("To hit") == [17, 10]
    grabbed = Turn(duel(hook), hit(0), order=["Birch", "Ash"], Ash=plan()).battle
    with pytest.raises(Forbidden, match="cannot move cannot evade"):
        Turn(grabbed, Birch=full)


def test_a_roll_says_what_its_number_is_made_of():
    turn = Turn(duel(), {"Evasion": 22}, Ash=plan(), Birch=quiet(Order("pilot", "evade", mode="full")))
    assert turn.requests["To hit"][0].because == (("range", 10), ("its full evasion", 22))


def test_enough_ion_fire_stalls_a_ship():
    turn = Turn(duel({"sheet": armed(kind="ion")}), hit(ION_TO_STALL), Ash=plan(), Birch=quiet(speed=4))
    assert (turn["Birch"].y, turn.texts("move")[1]) == (10, "Birch is stalled by ion fire and cannot move.")


class TestMissions:
    def fleet(self, **moths):
        wing = [flights("Moths")[0] | moths]
        return duel(
            {"squadron": wing},
            None,
            ship("Cedar", "blue", x=6),
            ship("Elm", "red", x=9, y=9, squadron=flights("Wasps")),
        )

    def test_a_squadron_goes_for_a_named_system(self):
        turn = Turn(self.fleet(), Ash=mission("attack", target="Elm", system="engines"))
        request = turn.requests["Ash: To hit"][0]
        assert ("at Elm" in request.detail, "aimed at engines" in str(request.pool)) == (True, True)

    def test_a_ship_is_not_harried_two_turns_running(self):
        battle, harried = self.fleet(), []
        for _ in range(3):
            battle = (turn := Turn(battle, Ash=mission("harry", target="Birch"))).battle
            harried.append((len(turn.facts(Harried)), turn["Moths"].mission))
        assert harried == [(1, "attack"), (0, "attack"), (1, "attack")]

    def test_a_harried_crew_is_two_dice_down_for_its_next_slot(self):
        turn = Turn(self.fleet(), Ash=mission("harry", target="Birch"), Birch=plan(target="Ash"))
        assert "Moths" not in [shot.unit for shot in turn.facts(Shot)]
        assert "harried -2D" in str(turn.requests["Birch: To hit"][0].pool)
        assert not turn["Birch"].harried

    def test_a_screen_keeps_harriers_off(self):
        battle = self.fleet()
        battle.squadrons["Wasps"].mission = "screen"
        turn = Turn(battle, Ash=mission("harry", target="Elm"), Elm=plan(also="wing", target="Ash"))
        assert (turn.facts(Shot)[0].unit, turn.facts(Harried)) == ("Wasps", [])

    def test_an_escort_meets_raiders_on_its_ward(self):
        turn = Turn(self.fleet(), Ash=mission("escort", ally="Cedar"), Elm=quiet(also="wing", target="Cedar"))
        assert [(shot.unit, shot.target) for shot in turn.facts(Shot)] == [("Moths", "Wasps"), ("Wasps", "Cedar")]

    def test_a_docked_squadron_is_safe_and_rearmed_until_it_launches(self):
        battle = self.fleet()
        battle.squadrons["Moths"].shots_fired, battle.squadrons["Moths"].damage = {"Sting (front)": 2}, {"hull": 5}
        turn = Turn(battle, Ash=mission("dock"))
        assert (turn["Moths"].docked, turn["Moths"].shots_fired, turn["Moths"].damage) == (True, {}, {"hull": 3})
        assert turn["Moths"] not in turn.battle.enemies(turn["Elm"])
        assert not Turn(turn.battle, Ash=mission("attack"))["Moths"].docked

    def test_a_squadron_can_start_in_the_hangar(self):
        assert Turn(self.fleet(docked=True), Ash=quiet(also="wing"))["Moths"].docked

    def test_a_screen_has_no_target(self):
        with pytest.raises(Forbidden, match="Only attacking"):
            Turn(self.fleet(), Ash=mission("screen", target="Elm"))

    def test_a_squadron_with_no_ship_fights_and_holds_the_field(self):
        battle = duel(scene={"squadron": [{"name": "Owls", "class": "Dart", "side": "red", "y": 8}]})
        turn = Turn(after(battle, SetDamage("Birch", "hull", 99)), Ash=plan())
        assert [(shot.unit, shot.target) for shot in turn.facts(Shot)] == [("Ash", "Owls"), ("Owls", "Ash")]
        assert after(turn.battle, SetDamage("Owls", "hull", 99)).winner == "blue"


@pytest.mark.parametrize(("member", "pools"), [("Quill", ["7D"]), ("Pike", ["6D"]), ("Oda", ["6D"])])
def test_an_officer_on_a_team_is_missed_at_their_post(member, pools):
    people = [person(name, command="7D", gunnery="5D") for name in ("Oda", "Pike", "Quill")]
    battle = duel({"officers": {"captain": "Oda", "pilot": "Pike"}, "aboard": ["Quill"]}, people=people)
    orders = quiet(Order("captain", "boost", "pilot"), speed=7, teams=(Team((member,), battery=GUN),))
    assert Turn(battle, Ash=orders).pools("Maneuver") == pools


def test_deep_scans_get_no_more_than_two_weak_points_ahead():
    battle = duel()
    for _ in range(4):
        battle = Turn(battle, {"Scan": 20}, Ash=quiet(replace(SCAN, mode="deep"), also="sensors")).battle
    assert Turn(battle, hit(0), Ash=plan()).pools("Damage") == ["7D+2"]
