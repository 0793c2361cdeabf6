"""Measures d6bridge, alone and against its peers. Run `python -m benchmarks [PART ...]` from the checkout."""

import os
import platform
import sys
from importlib import import_module

PARTS = (
    "dice",
    "captains",
    "simulator",
    "table",
    "bridge",
    "cards",
    "playback",
    "large",
    "limits",
    "rulings",
    "scenarios",
    "scenes",
    "preparing",
    "craft",
    "effects",
    "rule_sets",
)

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    wanted = sys.argv[1:] or PARTS
    if unknown := set(wanted) - set(PARTS):
        sys.exit(f"No such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for part in wanted:
        print(f"\n### {part}\n\n| What | Measured |\n|---|---|", flush=True)
        import_module(f"benchmarks.{part}").run()
