"""Every order that a player gave ends in a true line, in their results and in the log."""

import pytest

from d6bridge.table.views.results import own_results


@pytest.fixture
def close(ambush):
    """Cinder is off Lantern's bow, at short range."""
    ambush.gm.do("place", unit="Lantern", x=0, y=0, heading=0)
    ambush.gm.do("place", unit="Cinder", x=0, y=12, heading=0)
    ambush.gm.do("sit", ship="Cinder", station="pilot")
    ambush.gm.do("set_course", ship="Cinder", turn=0, speed=0)
    return ambush


def results(rig, station, ship="Lantern"):
    lines = own_results(rig.game, ship, station)
    log = " ".join(map(str, rig.events()))
    assert all(line in log for line in lines if line.startswith("On ") or "did not fire" in line)
    return "\n".join(lines)


def test_an_uncommanded_officer_is_told_so(close):
    close.player("Ada", "captain")
    bo = close.player("Bo", "sensors")
    bo.order("sensors", "scan", target="Cinder")
    close.play_turn()
    assert results(close, "sensors").startswith('On Lantern, "scan Cinder" came to nothing: sensors was not commanded.')
    assert "sensors was not commanded" in bo.get("/log.md").text


def test_a_captains_commands_and_boosts_say_what_they_bought(close):
    ada = close.player("Ada", "captain", "gunnery", "shields")
    ada.do("set_target", ship="Lantern", target="Cinder")
    ada.order("captain", "boost", to="gunnery")
    ada.order("captain", "boost", to="shields")
    ada.order("gunnery", "assist", roll="to_hit")
    close.play_turn()
    shots = sum(event.kind in ("hit", "miss") and event.fact.unit == "Lantern" for event in close.events())
    told = results(close, "captain")
    assert f'"boost gunnery" gave gunnery +1D on {shots} roll' in told and shots
    assert '"boost shields" came to nothing: shields made no roll' in told
    assert '"command pilot" kept pilot at full strength' in told
    assert '"assist to-hit" added a pip' in results(close, "gunnery")


def test_whoever_ordered_another_stations_work_hears_of_it(close):
    ada = close.player("Ada", "captain", "first_officer", "sensors")
    ada.order("captain", "command", to="first_officer")
    ada.order("first_officer", "command", to="sensors")
    ada.order("first_officer", "scan", target="Cinder")
    close.play_turn()
    assert '"scan Cinder" went to sensors. Lantern' in results(close, "first_officer")


@pytest.mark.parametrize(
    ("kind", "fields", "reason"),
    [
        ("hide", {"ship": "Cinder"}, "Cinder was out of sight"),
        ("withdraw", {"ship": "Cinder"}, "Cinder was out of the fight"),
        ("disable", {"ship": "Lantern", "station": "sensors"}, "sensors was disabled"),
        ("set_damage", {"unit": "Lantern", "part": "hull", "lost": 999}, "Lantern was destroyed first"),
        ("end", {}, "the battle ended first"),
    ],
)
def test_an_order_that_is_overtaken_by_events_gives_the_cause(close, kind, fields, reason):
    ada = close.player("Ada", "sensors", "captain")
    ada.do("prefer", slot="first")
    close.gm.do("modify", ship="Lantern", code="+30D")
    ada.order("captain", "command", to="sensors")
    ada.order("sensors", "scan", target="Cinder")
    close.until_due("Cinder")
    assert close.battle.ships["Lantern"].declared
    close.gm.do(kind, **fields)
    if close.battle.turn == 1 and close.battle.phase != "over":
        close.play_turn()
    assert f'"scan Cinder" came to nothing: {reason}.' in results(close, "sensors")


def test_guns_that_do_not_fire_give_the_true_reason(close):
    ada = close.player("Ada", "gunnery", "pilot")
    own = close.battle.ships["Lantern"].sheet
    held, wrecked = (battery for battery in own.bearing["front"][:2])
    ada.do("set_course", ship="Lantern", turn=0, speed=0)
    ada.do("set_target", ship="Lantern", target="Cinder")
    ada.do("set_shots", ship="Lantern", weapon=held.weapon.name, shots=0)
    close.gm.do("set_damage", unit="Lantern", part=wrecked.name, lost=999)
    close.play_turn()
    told = results(close, "gunnery")
    assert f"{held.weapon.name} did not fire: holding fire." in told
    assert f"{wrecked.weapon.name} did not fire: knocked out." in told


def test_shots_that_a_kill_left_over_are_told(close):
    ada = close.player("Ada", "gunnery", "pilot", "captain")
    ada.do("prefer", slot="first")
    close.gm.do("modify", ship="Lantern", code="+30D")
    close.gm.do("set_damage", unit="Cinder", part="hull", lost=close.battle.ships["Cinder"].hull_points - 1)
    ada.do("set_course", ship="Lantern", turn=0, speed=0)
    ada.do("set_target", ship="Lantern", target="Cinder")
    close.play_turn()
    assert "unfired: Cinder already out of the fight." in results(close, "gunnery")


def test_a_turret_that_is_knocked_out_says_so(rig):
    rig.start("Rust and luck")
    craft = next(ship for ship in rig.battle.ships.values() if ship.side in rig.game.open_sides)
    mount = next(mount for mount in craft.cockpit.mounts if mount.seat != "pilot")
    rig.player("Ada", mount.seat, ship=craft.name)
    rig.gm.do("set_damage", unit=craft.name, part=mount.battery, lost=99)
    rig.play_turn()
    assert "did not fire: knocked out." in results(rig, mount.seat, craft.name)
