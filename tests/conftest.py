"""What makes the whole suite quicker."""

import gc
import os

# The tests start dozens of processes, each of which would otherwise compile the whole program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# NumPy's thread pool would reserve memory for every core, and spin on cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """The browser's tests spend half their time waiting, so their files are dealt out evenly among the others."""
    groups = [[item for item in items if (item.path.parent.name == "browser") == wanted] for wanted in (True, False)]
    place = {}
    for group in groups:
        for number, item in enumerate(group):
            place.setdefault(item.path, number / len(group))
    items.sort(key=lambda item: (place[item.path], item.path))


def pytest_collection_finish():
    """The collector need not look again at the program and the tests, nor as often."""
    gc.freeze()
    gc.set_threshold(20_000)
