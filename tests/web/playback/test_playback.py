"""What a turn's playback, recap, log and ending say, and to whom."""

import re
from math import dist
from pathlib import Path

import pytest
from markupsafe import escape

from d6bridge.dice.code import Code
from d6bridge.formats.story import NO_LOCK
from d6bridge.rules.events import Event
from d6bridge.rules.facts.adventure import Boarded, Collided, Hailed, Rammed
from d6bridge.rules.facts.fire import Damage, Loss, Shot
from d6bridge.rules.facts.turn import StatusChanged
from d6bridge.rules.geometry import Pose
from d6bridge.rules.setup.sheets import Battery, Weapon
from d6bridge.table.views.ending import battle_report, ending
from d6bridge.table.views.field import unit_views
from d6bridge.table.views.results import own_results
from d6bridge.table.views.turns import TurnView, turn_view
from d6bridge.table.views.viewpoint import Viewpoint
from d6bridge.web.playback.frames import LONGEST_MS, playback
from d6bridge.web.render import element_id
from tests.table.rig import convoy


def played(person, turn=1, home=""):
    return person.get(f"{home}/playback", turn=turn).raise_for_status()


def regions(person):
    return person.rig.app.state.hub.regions.play(person.actor)


def last_place(frames, name):
    moves = [move for frame in frames for move in frame.moves if move.select == f"#piece-{element_id(name)}"]
    return tuple(map(float, re.findall(r"(-?[\d.]+)px", moves[-1].keyframes["transform"][-1]))) if moves else None


def test_a_crew_shares_one_film_of_a_turn_and_the_gamemaster_has_another(ambush, monkeypatch):
    crew, made = [ambush.player("Ada", "pilot"), ambush.player("Bo", "gunnery")], []
    monkeypatch.setattr("d6bridge.web.routes.playback.playback", lambda *given: made.append(given) or playback(*given))
    ambush.play_turn()
    first = played(crew[0]).text
    assert (played(crew[1]).text, len(made)) == (first, 1)
    assert played(ambush.gm, home="/gm").text != first
    ambush.play_turn()
    assert played(crew[0], 2).text != first


@pytest.mark.slow
def test_a_fleets_turn_is_short_has_few_elements_and_ends_where_the_ships_are(rig):
    rig.start("Fleet").play_turn()
    view = turn_view(rig.game, Viewpoint("blue"), 1)
    frames = playback(view, ["Steadfast"]).frames
    assert LONGEST_MS * 0.8 < sum(frame.ms for frame in frames) <= LONGEST_MS
    assert max(len(frame.moves) + frame.effects.count("data-motion") for frame in frames) < 60
    assert {key for frame in frames for move in frame.moves for key in move.keyframes} <= {"transform", "opacity"}
    ends = [
        (last_place(frames, a.name) or (b.x, -b.y), (a.x, -a.y)) for b, a in zip(view.before, view.after, strict=True)
    ]
    assert max(dist(*each) for each in ends) < 10  # those that would lie on each other are eased apart
    assert sum(dist(*each) < 0.01 for each in ends) >= 6
    assert any("Steadfast fired" in frame.caption and 'class="die' in frame.caption for frame in frames)


def test_a_ship_that_dies_is_seen_to_and_then_the_battle_is_summed_up(rig):
    rig.start("Duel")
    ada = rig.player("Ada", "gunnery", ship="Halcyon")
    rig.gm.do("set_damage", unit="Vesper", part="hull", lost=21)
    rig.gm.do("modify", ship="Halcyon", code="+30D")
    while rig.battle.phase != "over":
        rig.play_turn()
    [death] = (f for f in played(ada, rig.battle.turn).json()["frames"] if "Vesper is destroyed" in f["caption"])
    assert death["sounds"][-1]["name"] == "explosion"
    assert "<b>Ada</b>" in death["caption"]
    assert any("marker destroyed" in redraw["markup"] for redraw in death["redraws"])
    assert "Ada destroys Vesper" in played(ada, rig.battle.turn).json()["frames"][-1]["redraws"][-1]["markup"]
    assert "Ada destroys Vesper" in rig.app.state.hub.regions.tv()["recap"]
    won, lost = ending(rig.game, "blue"), ending(rig.game, "red")
    assert (won.title, won.why, lost.title) == ("Victory", "Vesper was destroyed.", "Defeat")
    assert [(each.text, len(each.ships)) for each in lost.losses] == [
        ("Your side lost 1 ship", 1),
        ("Blue lost no ships", 0),
    ]
    assert ending(rig.game, None).title == "Victory for blue"
    assert ([moment.station for moment in won.moments], lost.moments) == (["gunnery"], [])
    assert won.moments[0].text.endswith("Vesper is destroyed.")
    assert "Ada · Gunnery" in regions(ada)["ending"]
    assert battle_report(rig.game, "blue").lines[-1] == f"Turn {rig.battle.turn}: Vesper is destroyed."


def test_a_hidden_ship_and_its_moves_stay_out_of_playback_and_the_log_even_after_it_is_revealed(rig):
    rig.start(rig.gm.save("scenario", convoy()))
    ada = rig.player("Ada", "pilot")
    rig.play_turn()
    assert element_id("Nightjar") in played(rig.gm, home="/gm").text
    rig.gm.do("hide", ship="Nightjar", hidden=False)
    for text in (played(ada).text, played(rig.watcher).text, ada.get("/log", turn=1).text):
        assert not re.findall(f"Nightjar|Moths|{element_id('Nightjar')}", text)


def test_playback_shows_only_ones_own_dice_and_what_one_knows_of_damage(ambush):
    ambush.play_turn()
    view = turn_view(ambush.game, Viewpoint(), 1)
    frames = playback(view, []).frames
    assert any("fired" in frame.caption for frame in frames)
    assert not any('class="die' in frame.caption or "hull" in frame.caption + frame.effects for frame in frames)
    assert not any("scar" in redraw.markup for frame in frames for redraw in frame.redraws)


HERE = Pose(10, 0, 90)
HAPPENINGS = [
    (StatusChanged("Lantern", "jumped", HERE), "jump"),
    (StatusChanged("Cinder", "fighting", HERE), "jump"),
    (StatusChanged("Cinder", "surrendered", HERE), "ping"),
    (StatusChanged("Cinder", "captured", HERE), "alarm"),
    (Rammed("Lantern", "Cinder", True, 6), "explosion"),
    (Collided("Lantern", "asteroids", "the asteroids", HERE), "hit"),
    (Boarded("Lantern", "Cinder", 40, 20, False), "hit"),
    (Hailed("Lantern", "Cinder", False), "ping"),
]


@pytest.mark.parametrize(("fact", "sound"), HAPPENINGS, ids=str)
def test_what_happens_in_an_adventure_is_drawn_told_and_heard(ambush, fact, sound):
    units = unit_views(ambush.battle, Viewpoint("blue"))
    event = Event(1, fact.kind, fact, (fact.unit, *filter(None, [getattr(fact, "target", None)])))
    frame, _ = playback(TurnView(1, units, units, [], [event]), []).frames
    assert str(escape(fact)) in frame.caption
    assert "data-motion" in frame.effects
    assert frame.sounds[0]["name"] == sound


def test_terrain_is_drawn_for_all_and_a_goal_for_its_own_side(rig):
    goal = {"side": "red", "goal": "reach", "x": -50, "y": 0, "radius": 5}
    extras = {"terrain": [{"kind": "nebula", "name": "The Veil", "y": 20, "radius": 9}], "objective": [goal]}
    rig.start(rig.gm.save("scenario", convoy() | extras))
    players, gamemaster = regions(rig.watcher)["plot"], regions(rig.gm)["plot"]
    assert "The Veil" in players
    assert ("zone goal" in players, "zone goal" in gamemaster) == (False, True)


def test_an_ending_by_objectives_is_told_in_each_sides_terms(rig):
    goal = {"side": "blue", "goal": "survive", "ships": ["Lantern"], "turn": 1}
    rig.start(rig.gm.save("scenario", convoy() | {"objective": [goal]})).play_turn()
    assert ending(rig.game, "blue").why == "You managed to keep Lantern in the fight to the end of turn 1."
    assert ending(rig.game, "red").why == "The enemy managed to hold out."


def test_a_small_crafts_card_words_its_damage_for_everyone(rig):
    rig.start("Rust and luck")
    rig.gm.do("set_damage", unit="Talon 1", part="hull", lost=2)
    rig.gm.do("set_damage", unit="Talon 1", part="engines", lost=1)
    card = regions(rig.watcher)[f"card-{element_id('Talon 1')}"]
    assert "heavily damaged" in card
    assert "Damaged: 1 Move lost" in card


def test_a_turn_that_was_stored_as_sentences_is_still_recapped_and_its_ships_still_move(rig):
    rig.upload((Path(__file__).parents[2] / "fixtures" / "format-1.d6battle.json").read_bytes()).raise_for_status()
    assert " fired " in regions(rig.gm)["recap"]
    [frame] = played(rig.gm, home="/gm").json()["frames"]
    assert frame["moves"]


def test_a_turn_that_has_not_ended_is_not_played_back(ambush):
    ambush.play_turn()
    assert [ambush.watcher.get("/playback", turn=turn).status_code for turn in (0, 1, 2, "x")] == [400, 200, 400, 400]


def test_each_station_reads_what_its_own_orders_did_with_failures_first(rig):
    rig.start("Duel")
    ada = rig.player("Ada", "sensors", ship="Halcyon")
    ada.clear("sensors", "Halcyon")
    ada.order("sensors", "scan", "Halcyon", target="Vesper")
    rig.gm.do("modify", ship="Halcyon", station="sensors", code="-20D")
    rig.gm.do("modify", ship="Halcyon", station="gunnery", code="+20D")
    rig.play_turn()
    assert own_results(rig.game, "Halcyon", "sensors") == ["Halcyon fails to scan Vesper."]
    assert "Halcyon fails to scan Vesper." in regions(ada)["recap"]
    hits = [line for line in own_results(rig.game, "Halcyon", "gunnery") if " hit" in line]
    assert hits and all(line.endswith(NO_LOCK) for line in hits)


@pytest.mark.slow
def test_the_log_folds_other_ships_away_and_a_long_turn_is_recapped_whole(rig, monkeypatch):
    monkeypatch.setattr("d6bridge.table.battle.game.RECENT_STEPS", 5)
    rig.start("Fleet")
    ada = rig.player("Ada", "pilot", ship="Steadfast")
    rig.play_turn()
    page = regions(ada)
    ours, others = ("".join(html for id, html in page.items() if id.endswith(fold)) for fold in ("ours", "others"))
    assert "Steadfast" in ours
    assert "Warden" in others
    assert "Steadfast" not in others
    shots = sum(event.kind in ("hit", "miss") for event in rig.events())
    rig.restart()
    assert sum(event.kind in ("hit", "miss") for _, events in rig.game.recent for event in events) == shots
    assert regions(ada)["recap"] == page["recap"]


def test_an_ending_does_not_say_twice_what_became_of_its_target(rig):
    scenario = convoy()
    target = next(ship["name"] for ship in scenario["ship"] if ship["side"] == "red")
    rig.start(
        rig.gm.save("scenario", scenario | {"objective": [{"side": "blue", "goal": "destroy", "ships": [target]}]})
    )
    rig.gm.do("set_damage", unit=target, part="hull", lost=99)
    assert ending(rig.game, "blue").why == f"You managed to destroy {target}."
    assert f"{target} was destroyed." in ending(rig.game, "red").why


def test_the_camera_closes_in_on_a_moment_and_ends_on_the_whole(rig):
    rig.start("Fleet").play_turn()
    frames = playback(turn_view(rig.game, Viewpoint("blue"), 1), ["Steadfast"]).frames
    pans = [move.keyframes["transform"][-1] for frame in frames for move in frame.moves if move.select == ".world"]
    zooms = [float(re.search(r"scale\((.*?)\)", pan)[1]) for pan in pans]
    assert max(zooms) > 1.2
    assert zooms[-1] == 1


def test_an_automatic_allys_chores_are_in_the_gamemasters_log_and_not_the_players(rig):
    rig.start(rig.gm.save("scenario", convoy()))
    ada = rig.player("Ada", "pilot")
    rig.play_turn()
    routine = ("shields", "scan", "comms", "evade")
    chores = [event.text for event in rig.events() if event.kind in routine and event.about[0] in ("Tern", "Cinder")]
    players, gamemaster = (
        "".join(h for id, h in regions(who).items() if id.startswith("log")) for who in (ada, rig.gm)
    )
    assert chores
    assert all(escape(chore) in gamemaster and escape(chore) not in players + played(ada).text for chore in chores)


def shot_at_cinder(rig, battery, weapon="gun", guns=1, result=None):
    units = unit_views(rig.battle, Viewpoint(everything=True))
    event = Event(
        1, "hit", Shot("Lantern", battery, weapon, "Cinder", "front", 1, 1, True), ("Cinder", "Lantern"), (), (), result
    )
    guns = Battery(battery, Weapon(battery, {"front": guns}), ("front",), guns, Code(5), "capital")
    return playback(TurnView(1, units, units, [], [event], {}, {"Lantern": {battery: guns}}), []).frames[0]


def test_each_kind_of_weapon_looks_its_own_and_a_broadside_larger_than_one_gun(ambush):
    kinds = [("Cannon", "gun"), ("Cannon", "ion"), ("Beam", "tractor"), ("Spinal lance", "gun"), ("Torpedoes", "gun")]
    looks = [
        re.findall(r'class="([^"]*)" data-motion="(\w+)"', shot_at_cinder(ambush, *kind).effects)[1] for kind in kinds
    ]
    assert len(set(looks)) == len(kinds)
    one, many = (shot_at_cinder(ambush, "Cannon", guns=guns).effects.count("h-5") for guns in (1, 12))
    assert many >= 3 * one > 0


def test_damage_appears_on_a_ship_as_the_shot_lands(ambush):
    frame = shot_at_cinder(ambush, "Cannon", result=Damage((Loss("hull", 9, 4),)))
    [scarring] = (redraw for redraw in frame.redraws if element_id("Cinder") in redraw.select)
    assert 0 < scarring.at < frame.ms
    assert scarring.markup.count('class="scar"') >= 3
