import pytest


@pytest.fixture
def bridge(rig):
    """The captain and first officer of the source's example, with the source's defaults for the rest."""
    rig.gm.do("start_bridge", name="Lantern", command={"captain": "5D", "first_officer": "4D"}, squadrons=2, seed=1)
    return rig


@pytest.fixture
def crewed(rig):
    rig.gm.do("start_bridge", name="Lantern", sheet="Meridian cruiser", party="Lantern crew", seed=1)
    return rig
