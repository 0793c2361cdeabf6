"""What makes the whole suite quicker."""

import gc
import os

# The tests start some hundreds of processes, each of which would otherwise compile the whole program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """The collector need not look again at the program and the tests, nor as often."""
    gc.freeze()
    gc.set_threshold(20_000)
