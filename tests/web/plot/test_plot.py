from io import BytesIO
from itertools import combinations
from random import Random

import pytest
from PIL import Image

from d6bridge.rules.geometry import Pose, bearing, signed_angle
from d6bridge.table.views.designs import Design
from d6bridge.table.views.field import UnitView, ZoneView, side_colours
from d6bridge.web.plot.layout import action, close_up, overview, scene
from d6bridge.web.plot.picture import png


def unit(name, x, y, kind="ship", side_number=0, length=300):
    side, design = ("blue", "red", "green")[side_number], Design("warship", length, 6)
    return UnitView(name, side, side_number, kind, "Cutter", x, y, 0, "fighting", 10, (50, 150, 300), design)


def crowd(count, spread, seed):
    dice = Random(seed)
    names = ["Io", "Wrath of the Western Marches", "Amber Flight", "WWWWWW", "天狼星号"]
    return [
        unit(
            f"{dice.choice(names)} {n}", dice.gauss(0, spread), dice.gauss(0, spread), dice.choice(["ship", "squadron"])
        )
        for n in range(count)
    ]


@pytest.mark.parametrize(("count", "spread"), [(3, 0), (8, 2), (16, 10), (16, 40), (120, 30), (5, 40_000)])
def test_no_label_covers_another_or_a_ship_or_leaves_the_frame(count, spread):
    units = crowd(count, spread, count)
    zones = [ZoneView("terrain", 0, "nebula", "The Veil", 0, 0, 8)]
    name = units[0].name
    for plot in (overview(units, [name], zones), action(units, [name], zones), close_up(units, name, 12)):
        for labels in (plot.labels, plot.phone_labels):
            boxes = [label.box for label in labels]
            assert boxes
            assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
            assert all(map(plot.frame.box.holds, boxes))
            assert not any(b.left < m.x < b.right and b.top < m.y < b.bottom for b in boxes for m in plot.marks)


def test_every_ship_of_a_fleet_in_close_action_is_named():
    units = [unit(f"Thornback {n}", n % 4 * 7, n // 4 * 6) for n in range(12)]
    assert {label.wish.unit for label in overview(units, []).labels} >= {unit.name for unit in units}


def test_a_long_name_is_wrapped_and_never_cut_and_has_its_class_beneath():
    name = "The Unrelenting Wrath of the Western Marches"
    [label] = action([unit(name, 0, 0)], [name]).labels
    assert " ".join(line.text for line in label.lines) == f"{name} Cutter"


def test_two_ships_fill_the_frame_whatever_their_ranges_and_the_terrain():
    units = [unit("Io", -20, 0), unit("Foe", 20, 0, side_number=1)]
    frame = action(units, ["Io"], [ZoneView("terrain", 0, "planet", "Haven", 300, 0, 200)]).frame
    assert 40 / frame.width > 0.55


def test_a_ship_far_from_the_fight_sits_on_the_rim_with_its_distance():
    units = [unit("Io", -20, 0), unit("Foe", 20, 0, side_number=1), unit("Fort", 480, 0, side_number=1)]
    plot = action(units, ["Io"])
    assert plot.frame.width < 100
    assert {mark.unit.name: mark.beyond for mark in plot.marks} == {"Io": None, "Foe": None, "Fort": 500}
    assert all(mark.beyond is None for mark in overview(units, ["Io"]).marks)


def test_a_battleship_dwarfs_a_corvette_and_neither_lies_on_the_other():
    plot = action([unit("Wren", 0, 0, length=150), unit("Giant", 0.5, 0, side_number=1, length=1600)], ["Wren"])
    giant, wren = plot.marks
    assert giant.size > 3 * wren.size
    assert giant.x - wren.x > giant.size * giant.beam + wren.size * wren.beam


def test_a_scene_has_the_ships_that_it_is_about_and_keeps_a_course_in_frame():
    units = [unit("Io", 0, 0), unit("Near", 9, 0, side_number=1), unit("Far", -200, 0, side_number=1)]
    assert {mark.unit.name for mark in scene(units, "Io").marks} == {"Io", "Near"}
    plot = scene(units, "Io", about=["Far"], course=Pose(0, 300, 0))
    assert "Far" in {label.wish.unit for label in plot.labels}
    assert plot.frame.shows(0, -300)


@pytest.mark.parametrize(("x", "y"), [(0, 30), (-20, 25), (7, -40)])
def test_a_scene_is_turned_to_lie_along_its_strip_and_keeps_its_bearings(x, y):
    units = [unit("Io", 5, 5), unit("Foe", x, y, side_number=1)]
    plot = scene(units, "Io")
    own, foe = (mark.unit for mark in plot.marks)
    assert own.y == pytest.approx(foe.y)
    assert abs(own.x - foe.x) > 0.55 * plot.frame.width
    assert signed_angle(bearing(own, foe) - bearing(*units)) == pytest.approx(0, abs=1e-6)


def test_a_side_keeps_its_colour_whoever_else_is_in_sight():
    assert side_colours(["red"]) == {"red": 1}
    assert side_colours(["red", "Blue"]) == {"red": 1, "Blue": 0}
    assert side_colours(["Convoy", "blue", "Raiders"]) == {"Convoy": 1, "blue": 0, "Raiders": 2}


def test_the_picture_has_each_ship_where_the_plot_does():
    plot = overview([unit("Éclair", -20, 10), unit("Birch", 20, -10, side_number=2)], [])
    image, frame = Image.open(BytesIO(png(plot))), plot.frame
    zoom = image.width / frame.width
    pixels = [image.getpixel(((mark.x - frame.left) * zoom, (mark.y - frame.top) * zoom)) for mark in plot.marks]
    assert [pixel.index(max(pixel)) for pixel in pixels] == [2, 1]  # blue, and green
    assert min(map(max, pixels)) > 150
