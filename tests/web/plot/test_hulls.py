"""Ships drawn from their sheets."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from d6bridge.rules.schema import from_plain
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.views.designs import design_of
from d6bridge.web.plot.hulls import drawing_of
from tests.table.rig import sheet


def design(name, length=None, guns=2, **more):
    gun = {"name": "Lance", "arcs": {"left": guns, "right": guns}, "damage": "5D"}
    return design_of(from_plain(sheet(name, length_m=length, weapon=[gun] * bool(guns)) | more, Sheet))


@pytest.mark.parametrize(
    ("name", "length", "guns", "role"),
    [
        ("Ox BULK FREIGHTER", 400, 20, "hauler"),
        ("Ox light freighter", 30, 1, "freighter"),
        ("Ox carrier", 900, 10, "carrier"),
        ("Ox", 1200, 30, "warship"),
        ("Ox", 150, 4, "escort"),
        ("Ox", 300, 0, "hauler"),
        ("Ox", 11, 1, "fighter"),
        ("Ox", None, 4, "escort"),
    ],
)
def test_a_role_is_read_from_the_name_or_else_from_length_and_guns(name, length, guns, role):
    assert design(name, length, guns).role == role


def test_a_class_is_drawn_the_same_every_time_and_unlike_another():
    first, again, other = (drawing_of.__wrapped__(name, design(name, 900, 9)) for name in ("Ox", "Ox", "Yak"))
    assert first == again
    assert first.paths != other.paths


def test_more_guns_show():
    few, many = (drawing_of("Ox", design("Ox", 900, guns)).shapes["gun"] for guns in (2, 40))
    assert len(many) > len(few)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["Ox", "Ox yacht", "Ox barge", "Ox bomber", "Ox carrier", "Ox frigate"]),
    st.sampled_from([None, 0, 0.1, 12, 70, 500, 1_000_000]),
    st.sampled_from([0, 1, 100_000]),
    st.sampled_from([0, 5, 1000]),
)
def test_any_sheet_gives_a_small_drawing_that_keeps_to_its_room(name, length, guns, space):
    drawing = drawing_of(name, design(name, length, guns, space=space))
    assert all(abs(x) <= 110 and abs(y) <= 110 for shape in drawing.shapes["hull"] for x, y in shape)
    assert sum(map(len, drawing.paths.values())) < 4000


def test_damage_shows_on_an_enemy_only_to_those_who_know_of_it(ambush):
    def plot(person):
        return ambush.app.state.hub.regions.play(person.actor)["plot"]

    ada = ambush.player("Ada", "pilot")
    before = plot(ada)
    ambush.gm.do("set_damage", unit="Cinder", part="hull", lost=5)
    assert plot(ada) == before
    assert 'class="scar"' in plot(ambush.gm)
