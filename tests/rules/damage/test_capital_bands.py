"""Damage by bands to a ship with a bridge (section 16)."""

import pytest
from msgspec.structs import replace

from d6bridge.advice.autoplay import decide
from d6bridge.errors import Unreadable
from d6bridge.rules.campaign.repairs import repairs_of
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import cannot_move, speed_of
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.damage.recount import recount
from d6bridge.rules.facts.fire import Beam, CraftDamage
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order
from d6bridge.web.routes.craft_damage import tables
from tests.support import GUN, Turn, armed, duel, plan, quiet

MASSED = armed(arcs={"front": 24}, damage="2D")


def banded(ash=None, damage=None, **birch):
    return duel(ash, {"damage": damage or {}, "damage_in": "bands", **birch}, capital_damage="bands")


@pytest.fixture
def shoot(monkeypatch):
    """Birch takes a hit for each margin, and the table's die shows `d6`."""

    def shoot(battle, *margins, d6=4, orders=(), **totals):
        monkeypatch.setattr(StepContext, "random_below", lambda _, count: min(d6 - 1, count - 1))
        totals = {"To hit": 10, "Damage": [20 + by for by in margins], "Resistance": 20, **totals}
        return Turn(battle, totals, Ash=plan(*orders, shots={"Gun": len(margins)}, target="Birch"))

    return shoot


def bands(turn):
    return [told.band for told in turn.facts(CraftDamage)]


@pytest.mark.parametrize(("by", "band"), [(-1, "no_damage"), (3, "shields_blown"), (4, "light"), (9, "heavy")])
def test_the_margin_gives_the_band(shoot, by, band):
    assert bands(shoot(banded(), by)) == [band]


def test_one_turn_takes_the_hull_to_heavy_or_one_band_further(shoot):
    turn = shoot(banded(), 30, 30, 5)
    assert (bands(turn), turn["Birch"].damage["hull"]) == (["heavy"] * 3, 2)
    assert str(turn.facts(CraftDamage)[1]) == "Heavy damage, the most in one turn."
    turn = shoot(turn.battle, 5, 30)
    assert (bands(turn), turn["Birch"].fighting) == (["severe"] * 2, True)
    assert shoot(turn.battle, 4)["Birch"].status == "destroyed"


def test_blown_shields_cost_the_struck_arc_a_die_and_then_ionize(shoot):
    turn = shoot(banded(), 0, 0, 0)
    assert turn.pools("Resistance") == ["6D", "5D", "4D"]
    assert (turn["Birch"].damage, sum(turn["Birch"].ion), turn["Birch"].frozen_until) == ({"front shields": 6}, 1, 0)


def test_a_station_has_no_moves_to_lose(shoot):
    ship, station = (shoot(banded(sheet={"space": space}), 9, 9, 9, d6=6)["Birch"] for space in (6, 0))
    assert (ship.status, station.status, station.damage) == ("destroyed", "fighting", {"hull": 2})


def test_massed_guns_share_their_bonus(shoot):
    by_points, by_bands = (shoot(battle, -1) for battle in (duel({"sheet": MASSED}), banded({"sheet": MASSED})))
    assert (by_points.pools("To hit"), by_points.pools("Damage")) == (["10D+1"], ["5D"])
    assert (by_bands.pools("To hit"), by_bands.pools("Damage")) == (["8D+3"], ["3D+1"])


@pytest.mark.parametrize(("by", "d6", "left", "mended"), [(4, 2, 21, 21), (4, 3, 21, 24), (9, 2, 0, 24), (9, 3, 0, 0)])
def test_only_guns_that_are_out_of_action_are_mended_in_battle(shoot, by, d6, left, mended):
    turn = shoot(banded(sheet=MASSED), by, d6=d6)
    battery = turn["Birch"].sheet.batteries[GUN]
    assert working_guns(turn["Birch"], battery) == left
    later = Turn(turn.battle, {f"Repair of {GUN}?": 60}, Birch=quiet(also="engineering"))["Birch"]
    assert (working_guns(later, battery), later.damage["hull"]) == (mended, turn["Birch"].damage["hull"])


def test_ion_fire_and_beams_work_as_on_any_capital_ship(shoot):
    assert not cannot_move(shoot(banded({"sheet": armed(kind="ion")}), 15)["Birch"])
    assert cannot_move(shoot(banded({"sheet": armed(kind="ion")}), 16)["Birch"])
    turn = shoot(banded({"sheet": armed(kind="tractor")}), 30)
    assert (turn.facts(Beam), turn["Birch"].damage) == ([Beam(True)], {})


def test_aimed_shots_stop_a_ship_and_never_destroy_it(shoot):
    aim = Order("gunnery", "detail", battery=GUN, system="engines", shots=3)
    turn = shoot(banded(), 13, 30, 30, orders=(aim,))
    assert (turn["Birch"].damage, speed_of(turn["Birch"]), turn["Birch"].fighting) == ({"engines": 4}, 0, True)
    assert seen_by(turn.battle, "blue").ships["Birch"].damage == {"engines": 4}


def test_the_damage_is_secret_without_a_scan(shoot):
    turn = shoot(banded(damage={"hull": 2}), 13, d6=2)
    seen = seen_by(turn.battle, "blue").ships["Birch"]
    assert turn["Birch"].doom and (seen.damage, seen.doom, seen.by_bands) == ({}, None, True)
    assert all("blue" not in event.effect_for for event in turn.events if event.kind == "hit")


@pytest.mark.parametrize("captain", ["book", "regular", "best"])
def test_every_captain_shuts_down_a_failing_generator(captain):
    battle = banded(damage={"hull": 3}, resolve="fanatic")
    battle.ships["Birch"].doom = ("generator", 1)
    battle = Turn(battle, order=["Birch", "Ash"], until="declare").battle
    orders = decide(battle, captain).plan
    assert Turn(battle, Birch=orders)["Birch"].status == "destroyed"
    saved = Turn(battle, {"Generator": 10}, Birch=orders)["Birch"]
    assert saved.fighting and cannot_move(saved)


def test_damage_that_was_written_in_points_is_carried_over():
    written = {"hull": 7, "engines": 3, "left shields": 4, GUN: 5}
    birch = duel(None, {"damage": written, "sheet": MASSED}, capital_damage="bands").ships["Birch"]
    assert (birch.damage["hull"], speed_of(birch), working_guns(birch, birch.sheet.batteries[GUN])) == (2, 3, 9)
    recount(back := replace(birch), "points")
    assert back.damage == written | {"hull": 6}


def test_a_hull_written_in_bands_has_three():
    with pytest.raises(Unreadable, match="light, heavy or severe"):
        banded(damage={"hull": 4})


def test_the_refit_goes_by_the_tables_own_steps():
    birch = banded(damage={"hull": 2, "engines": 3, "front shields": 3}).ships["Birch"]
    assert [(repair.harm, repair.difficulty) for repair in repairs_of(birch, {})] == [
        ("heavy damage", 15),
        ("front down 1D", 10),
        ("3 Moves lost", 20),
    ]


def test_the_printed_table_is_a_capital_ships_own():
    printed = tables("capital")
    assert printed.hit[1:] == ["light", "heavy", "severe", "destroyed"]
    assert (printed.ion[-1], set(printed.tractor)) == ("5 ionized (-5D)", {"held"})
    assert printed.by_face[1][0] == "a tenth of a battery destroyed"
