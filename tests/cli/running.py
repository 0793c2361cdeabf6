"""The command line as a user meets it, but in this process, for speed."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from d6bridge.cli import main
from d6bridge.cli.output import console

PLAIN_TERMINAL = {"COLUMNS": "80", "FORCE_COLOR": "", "TTY_COMPATIBLE": "0"}


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(line):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2))
    arguments = shlex.split(line) if isinstance(line, str) else line
    status = 0
    console.cache_clear()
    with (
        patch.object(sys, "argv", ["d6bridge", *arguments]),
        patch.dict("os.environ", PLAIN_TERMINAL),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def shown(line):
    result = run(line)
    assert result.status == 0, result.err
    return result.out


def answer(line):
    return json.loads(shown(f"{line} --json"))


def refusal(line, status=2):
    result = run(line)
    assert result.status == status, result
    return result.err
