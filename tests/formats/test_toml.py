import re

import pytest

from d6bridge import Unreadable
from d6bridge.formats import toml
from d6bridge.formats.bundle import CONTENT, bundled, original
from d6bridge.formats.catalog import Catalog
from d6bridge.formats.imports import entry_of, read_any
from d6bridge.formats.kinds import KINDS
from d6bridge.formats.references import split
from d6bridge.rules.setup.sheets import Sheet

ENTRIES = [entry for kind in KINDS for entry in bundled(kind).values()]
SKIFF = """name = "Skiff"
hull = "2D+1"
scale = "starfighter"

[[weapon]]
name = "Gun"
arcs = { "front/left" = 2 }
ranges = [1, 5, 9]
damage = "4D"
"""


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_every_bundled_entry_survives_a_round_trip(entry):
    for record in (entry, Catalog().exported(type(entry), entry.name)):
        assert [entry_of(found) for found in read_any(toml.dumps(record))] == [record]


def test_a_bundled_name_means_one_thing_in_every_file():
    for kind, cls in KINDS.items():
        for path in (CONTENT / kind).glob("*.toml"):
            entry, copies = split(toml.load(path, cls))
            assert all(original(type(each), each.name) == each for each in (entry, *copies)), path


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\xa0"),
        (SKIFF, f"```toml\n{SKIFF}```\n"),
        ('name = "Skiff"', '\ufeffName = " Skiff "'),
        ('name = "Skiff"', 'My ships: the small ones\n\nname = "Skiff"'),
        ("2D+1", "2d6 + 1"),
        ("starfighter", "Starfighter"),
        ("front/left", "Front/Left"),
        ("[[weapon]]", "[[Weapons]]"),
        ("[[weapon]]", "[weapon]"),
        ("= 2 }", '= "2" }'),
    ],
)
def test_a_ship_as_people_type_it(old, new):
    assert entry_of(*read_any(SKIFF.replace(old, new))) == toml.loads(SKIFF, Sheet)


def test_dots_in_text_and_comments_are_not_keys():
    prose = "a.b. " * 50
    assert toml.parse(f'# {prose}\na = "{prose}"\nb = """\n"{prose}"\n"""\nc = \'{prose}\'')["c"] == prose


def test_accents_have_one_spelling():
    assert toml.parse('name = "E\u0301toile"') == {"name": "\xc9toile"}


def test_curly_quotes_are_not_taken_for_a_stat_block():
    with pytest.raises(Unreadable, match="straight quotes"):
        read_any(re.sub('"(.*?)"', "\u201c\\1\u201d", SKIFF))


def test_only_line_ends_end_lines():
    assert toml.parse('# one\u2028two\nname = "a\u2028b"') == {"name": "a\u2028b"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("scale =", "cost = 1,200,000\nscale =", "line 3.*without commas"),
        ("hull", "hul", "Did you mean 'hull'"),
        ('"2D+1"', "2", "hull: '2' is not a die code"),
        ('"2D+1"', "\u201c2D+1\u201d", "line 2.*straight quotes"),
        ("front/left", "frnt", r"weapon 1 \(Gun\): .*Did you mean 'front'"),
        ("[1, 5, 9]", "[9, 5, 1]", "short, medium, long"),
        ("= 2 }", "= 2000000 }", "arcs: This is past the limit of 100,000"),
        ("= 2 }", "= 2.5 }", "arcs: This must be a whole number"),
        ('{ "front/left" = 2 }', "{}", "arcs: This cannot be empty"),
        ('arcs = { "front/left" = 2 }', "", "how many guns bear each way"),
        ("[1, 5, 9]", "[1, 5]", "ranges: This needs exactly 3"),
        ("[1, 5, 9]", '[1, 5, "far"]', "ranges 3: This must be a number, not 'far'"),
        ("[1, 5, 9]", "[1, 5, 9", "line 9.*bracket"),
        ('damage = "4D"', 'damage = "4D"\ndamage = "5D"', "line 10.*already given"),
        ("Skiff", "Sk\\u001biff", "name: This must be one line of plain text"),
        ('name = "Gun"', "", "weapon 1: The `name` is missing"),
        ("scale =", "a." * 20_000 + "b =", "limit of 8 parts"),
        ("scale =", '"a".' * 20_000 + "b =", "limit of 8 parts"),
        ("[1, 5, 9]", "[" + "1," * 300_000 + "]", "limit of 300,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_place(old, new, words):
    with pytest.raises(Unreadable, match=words):
        toml.loads(SKIFF.replace(old, new), Sheet)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("cost = 20.000", "write 20000"),
        ('cost = "1.250.000"', "write 1250000"),
        ("length_m = 1.600", "write 1600"),
        ("cost = 1.250.000", "dots between its thousands"),
        ("cost = 20 000", "dots between its thousands"),
    ],
)
def test_a_dot_that_may_mark_thousands_is_never_taken_for_a_decimal_point(line, says):
    with pytest.raises(Unreadable, match=says):
        toml.loads(f'name = "Tug"\n{line}', Sheet)
    assert toml.loads('name = "Tug"\nspace = 6.250\nlength_m = 26.125', Sheet) == Sheet(
        "Tug", space=6.25, length_m=26.125
    )


@pytest.mark.parametrize(
    "text", ['[skills]\ncommand = "5D"', 'skills = { command = "5D" }', "[settings]\n\njump_plot = 30"]
)
def test_a_file_with_no_name_is_told_so_and_not_taken_for_a_stat_block(text):
    with pytest.raises(Unreadable, match="The `name` is missing"):
        read_any(text)
