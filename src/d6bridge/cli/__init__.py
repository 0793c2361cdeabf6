"""The command line. Each command imports what it needs when it runs, so that none pays for another."""

import io
import os
import sys
from typing import NoReturn

from d6bridge.errors import D6Error, Forbidden

BROKEN_PIPE = 141  # as a shell reports SIGPIPE


def main() -> None:
    # NumPy's own threads only slow the small sums here, and its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    from d6bridge.cli.commands import app

    try:
        try:
            app(prog_name="d6bridge")
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except D6Error as error:
        _fail(str(error), 1 if isinstance(error, Forbidden) else 2)
    except (OSError, SystemExit) as error:
        # Rich answers a closed pipe with status 1, which here means "forbidden".
        if isinstance(error, BrokenPipeError) or isinstance(error.__context__, BrokenPipeError):
            _drop_output()
            sys.exit(BROKEN_PIPE)
        if isinstance(error, SystemExit):
            raise
        _drop_output()
        _fail(f"Cannot go on: {error}", 2)


def _fail(message: str, status: int) -> NoReturn:
    from d6bridge.cli.output import printable

    print(printable(message), file=sys.stderr)
    sys.exit(status)


def _drop_output() -> None:
    """Or Python would try to write it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
