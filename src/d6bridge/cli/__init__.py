"""The command line. Each command imports what it needs when it runs, so that none pays for another."""

import io
import os
import sys

from d6bridge.errors import D6Error, Forbidden


def main() -> None:
    # NumPy's own threads only slow the small sums here, and its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    from d6bridge.cli.commands import app

    try:
        app()
    except D6Error as error:
        from d6bridge.cli.output import printable

        print(printable(str(error)), file=sys.stderr)
        sys.exit(1 if isinstance(error, Forbidden) else 2)
