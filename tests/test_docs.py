"""The manual's examples, run as a reader would run them.

A TOML example whose first line is a comment such as `# turn.toml` is saved under that name for its page's commands.
"""

import doctest
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from d6bridge.formats import toml
from d6bridge.formats.imports import read_any
from d6bridge.formats.orders_file import OrdersFile
from tests.cli.running import run
from tests.formats.statblocks.invented import HERON, MARLOW

ROOT = Path(__file__).parent.parent
PATHS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {path.name: path.read_text("utf-8") for path in PATHS}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGES[page], re.MULTILINE | re.DOTALL)


def files(page):
    return {named[1]: block for block in blocks(page, "toml") if (named := re.match(r"# (\S+\.toml)\n", block))}


def commands(page):
    """Each command's arguments, and the output shown beneath it."""
    for block in blocks(page, "console"):
        for entry in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            line, _, output = entry.partition("\n")
            program, *arguments = shlex.split(line, comments=True)
            if program == "d6bridge" and arguments and arguments[0] != "serve":
                yield arguments, output


def matches(shown, printed):
    """Spacing is free, and `...` stands for anything."""
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return bool(re.fullmatch(".*".join(pieces), " ".join(printed.split())))


def prose(path):
    return re.sub(r"^```.*?^```$", "", path.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(path):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.fixture
def folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("D6BRIDGE_DATA", str(tmp_path / "data"))
    for name, text in {"heron.txt": HERON, "crew.txt": MARLOW, **files(page)}.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if ">>> " in text])
def test_python_examples(page, folder):
    text = re.sub(r"^```.*$", "", PAGES[page], flags=re.MULTILINE)  # or a fence would be taken for output
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert attempted and not failed


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))])
def test_commands(page, folder):
    for arguments, shown in commands(page):
        saved = arguments[-1] if arguments[-2:-1] == [">"] else None
        result = run(arguments[:-2] if saved else arguments)
        if saved:
            (folder / saved).write_text(result.out, "utf-8")
        report = f"d6bridge {shlex.join(arguments)}\n{result.out}{result.err}"
        if shown.strip():
            assert matches(shown, result.out + result.err), report
        # A refusal passes only where the page shows its words.
        assert result.status == 0 or (shown.strip() and result.err.split()[0] in shown), report


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "toml")])
def test_toml_examples(page):
    for block in blocks(page, "toml"):
        assert tomllib.loads(block)
    for text in files(page).values():
        assert toml.loads(text, OrdersFile) if "[[order]]" in text else read_any(text)


def test_shown_output_is_really_compared():
    assert matches("3D ...\n= 9", "3D\n2 3 [4]  = 9\n")
    assert not matches("3D ... = 9", "3D\n2 3 [4] = 10\n")
    assert not matches("3D", "3D\n2 3 [4] = 9\n")


@pytest.mark.parametrize("path", [*PATHS, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    assert list(broken_links(path)) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## 1. `Dice`\n[a](#1-dice) [b](page.md#1-dice) [c](#dice) [d](gone.md)\n", "utf-8")
    assert list(broken_links(page)) == ["#dice", "gone.md"]
