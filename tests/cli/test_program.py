"""The program as a whole: its help, what it loads, and its pipes."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.cli.running import refusal, shown

COMMANDS = [
    "serve", "roll", "odds", "attack", "combine", "orders", "battle", "advise", "simulate", "import", "library",
    "export", "backup", "restore",
]  # fmt: skip
WEB_STACK = {"starlette", "uvicorn", "jinja2", "sse_starlette", "segno", "d6bridge.web"}


def test_help_lists_every_command_in_full():
    listed = shown("--help").partition("Commands:\n")[2]
    assert [line.split()[0] for line in listed.splitlines()] == COMMANDS
    assert "..." not in listed


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"  d6bridge {command} " in shown(f"{command} -h").partition("Example")[2]


def test_a_misspelt_command_or_option():
    assert "'battle'" in refusal("batle duel")
    assert "--difficulty" in refusal("roll 3D --dificulty 5")


def test_version():
    assert shown("--version") == f"d6bridge {version('d6bridge')}\n"


def loaded_by(*lines):
    script = (
        "import sys\nfrom d6bridge.cli.commands import app\n"
        f"for line in {lines!r}: app(line.split(), standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_odds_loads_little():
    loaded = loaded_by("odds 5D+2 -d 15", "odds 3D --json")
    assert "numpy" in loaded
    assert not loaded & {*WEB_STACK, "rich", "sqlite3", "d6bridge.rules"}


@pytest.mark.slow
def test_only_serve_loads_the_web_stack(folder):
    (folder / "turn.toml").write_text('command.captain = "5D"')
    (folder / "ship.toml").write_text('name = "Skiff"')
    loaded = loaded_by(
        "roll 3D",
        "combine --command 3D --skill 3D -d 5",
        "orders turn.toml",
        "battle duel --captain book",
        "advise duel --ship Halcyon",
        "simulate duel --battles 1 --captain book --plot duel.svg",
        "import ship.toml --save",
        "library",
        "export scenario duel",
    )
    assert "d6bridge.cli.library" in loaded
    assert not loaded & WEB_STACK


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is another error elsewhere")
@pytest.mark.parametrize("line", ["roll 3D", "roll 3D --json", "battle duel --captain book --json"])
def test_a_broken_pipe_is_quiet(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "d6bridge", *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_without_unicode():
    command = [sys.executable, "-m", "d6bridge", "odds", "2D"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
