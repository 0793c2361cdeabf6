import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("D6BRIDGE_DATA", str(tmp_path / "data"))
    return tmp_path
