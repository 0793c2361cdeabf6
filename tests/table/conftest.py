import pytest

from tests.table.rig import Rig, convoy


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path / "data")
    yield rig
    rig.close()


@pytest.fixture
def ambush(rig):
    return rig.start()


@pytest.fixture
def escorted(rig):
    return rig.start(rig.gm.save("scenario", convoy()))
