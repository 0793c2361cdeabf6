import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from d6bridge.errors import Unreadable
from d6bridge.formats.statblocks import MAX_TEXT, read_stat_blocks, summary
from d6bridge.formats.toml import MAX_FILE_BYTES, file_text
from d6bridge.rules.schema import from_plain, to_json, to_plain
from tests.formats.statblocks.invented import HERON, MARLOW, PROSE, as_wiki, read
from tests.formats.statblocks.test_characters import HOME_GAME, PRINTED
from tests.formats.statblocks.test_foundry import officer, starship

MULE = "Craft: Mule Crawler\nScale: Walker\nLength: 8 meters\nMove: 20; 60 kmh\nBody Strength: 3D\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PROSE, "No stat block"),
        ("Command\nTime Taken: One round.\nA leader with Perception 3D and Knowledge 2D rolls 3D.", "stat block"),
        ("Craft:\nScale:\nLength:\nHull:\nShields:", "too few"),
        ("Craft: The name of the ship.\nHull: How tough it is, such as 4D.", "too few"),
        ("Marsh Folk\nAttribute Dice: 12D\nDEXTERITY 2D/4D\nKNOWLEDGE 1D/3D+2", "species"),
        (MULE, "ground vehicle"),
        ('[{"name": "Wren", "hull": "2D", "scale": "Starfighter"}]', "od6s"),
        ('{"name": "", "type": "starship", "system": {"hull": {"value": 0}}}', "od6s"),
        ("---\nWren:\n  scale: capital\n  hull: 4D\n  shields: 2D\n", "YAML"),
        ('{"a":' * 200_000, "nested"),
        (HERON.replace("Space: 6", "Space: 60000"), "past a limit"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_stat_block_is_refused_with_the_reason_and_a_line(text, reason):
    with pytest.raises(Unreadable, match=rf"line \d+: .*{reason}"):
        read_stat_blocks(text)


def test_a_refusal_quotes_the_line_at_fault():
    with pytest.raises(Unreadable, match="line 3: Hul: four dice"):
        read_stat_blocks("Craft: Wren\n\nHul: four dice")


@pytest.mark.parametrize(
    ("text", "reason"), [(" \n", "no text"), ("x" * (MAX_TEXT + 1), "limit")], ids=["none", "long"]
)
def test_no_text_and_too_much_are_refused(text, reason):
    with pytest.raises(Unreadable, match=reason):
        read_stat_blocks(text)


def test_a_block_refused_among_others_is_named():
    assert "ground vehicle" in read(HERON + MULE)["unread"][0]


BLOCKS = [HERON, as_wiki(HERON), HERON.replace("\n", " "), MARLOW, PRINTED, HOME_GAME, MULE]
BLOCKS += [json.dumps(starship()), json.dumps(officer())]
DEBRIS = [*"\n:,()*/-+0\x00\xad\ud800\u0130", "999D", "9" * 30, "[[", "{{", "<br>", "null", "Weapons:", "Damage: "]


@st.composite
def mangled(draw):
    pieces = re.split(r"\b", "\n".join(draw(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=2))))
    for _ in range(draw(st.integers(1, 10))):
        at = draw(st.integers(0, len(pieces)))
        pieces[at : at + draw(st.integers(0, 6))] = [draw(st.sampled_from(DEBRIS) | st.text(max_size=4))]
    return "".join(pieces)


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(mangled() | st.text())
def test_any_text_gives_records_that_can_be_saved_or_a_refusal(text):
    try:
        readings = read_stat_blocks(text)
    except Unreadable:
        return
    assert readings
    for reading in readings:
        assert from_plain(to_plain(reading.record), type(reading.record)) == reading.record
        assert json.loads(to_json(summary(reading))) == summary(reading)


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", b"%PDF-1.4\n" + b"0" * MAX_FILE_BYTES, b"PK\3\4\xff"], ids=len
)
def test_a_document_is_to_have_its_text_copied(data):
    with pytest.raises(Unreadable, match="copy its text"):
        file_text(data, "ships")
