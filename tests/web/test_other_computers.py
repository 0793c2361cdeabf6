"""What differs on Windows and macOS, tried with what those systems would report."""

import mimetypes
import re
import runpy
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from d6bridge.errors import Unreadable
from d6bridge.web.network import addresses

ROOT = Path(__file__).parents[2]
ADAPTERS = {
    "linux": {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "10.0.0.7"},
    "macos": {"bridge100": "192.168.64.2", "utun3": "100.64.0.9", "en0": "10.0.0.7"},
    "windows": {
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.2",
        "VMware Virtual Ethernet Adapter for VMnet8": "192.168.40.2",
        "Hyper-V Virtual Ethernet Adapter": "192.168.16.2",
        "Some driver that nobody has heard of": "192.168.137.1",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.7",
    },
}


@pytest.mark.parametrize("system", ADAPTERS)
def test_the_qr_code_points_at_the_home_network(monkeypatch, system):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip), SimpleNamespace(ip=("fe80::1", 0, 0))])
        for name, ip in ADAPTERS[system].items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    found = addresses.home_addresses()
    assert found[0] == "10.0.0.7" and not {"127.0.0.1", "169.254.3.4"} & set(found)


@pytest.mark.parametrize("typed", ["table.example.test", " HTTPS://Table.example.test/ "])
def test_a_public_address_is_taken_as_people_type_it(typed):
    assert addresses.public_address(typed) == "https://table.example.test/"


@pytest.mark.parametrize("typed", ["", "ftp://a.test", "https://a.test/d6", "https://a.test:x", "a b", "me@a.test"])
def test_a_public_address_that_could_not_work_is_refused(typed):
    with pytest.raises(Unreadable, match="public address"):
        addresses.public_address(typed)


def test_scripts_are_scripts_whatever_the_registry_says(rig):
    for suffix in (".js", ".css"):
        mimetypes.add_type("text/plain", suffix)
    rig.restart()
    types = [rig.watcher.get(f"/static/{name}").headers["content-type"] for name in ("app.js", "base.css")]
    assert [each.partition(";")[0] for each in types] == ["text/javascript", "text/css"]


def test_the_styles_keep_to_what_safari_gets_right():
    for sheet in (ROOT / "src/d6bridge/web/static").glob("*.css"):
        css = sheet.read_text()
        assert css.count("user-select") == 2 * css.count("-webkit-user-select"), sheet.name
        assert not re.search(r":has\([^)]*:empty", css), f"{sheet.name}: Safari does not notice it fill. Use `> *`."


def test_ctrl_c_on_windows_waits_for_the_table_to_close(monkeypatch):
    main = runpy.run_path(str(ROOT / "run.py"))["main"]
    main.__globals__.update(install=lambda _: None, os=SimpleNamespace(name="nt"))
    monkeypatch.setattr(subprocess, "call", lambda _: signal.raise_signal(signal.SIGINT) or 7)
    before = signal.getsignal(signal.SIGINT)
    try:
        with pytest.raises(BaseException) as ended:
            main([])
    finally:
        signal.signal(signal.SIGINT, before)
    assert ended.type is SystemExit and ended.value.code == 7


def test_the_environment_is_made_again_when_python_is_replaced(tmp_path, monkeypatch):
    install, made = runpy.run_path(str(ROOT / "run.py"))["install"], []
    venv = SimpleNamespace(create=lambda _, clear, with_pip: made.append(clear))
    install.__globals__.update(ENVIRONMENT=tmp_path, PYTHON=tmp_path, venv=venv)
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 0)
    install("")
    install("[test]")
    assert made == [True]
    monkeypatch.setattr("sys.version", "3.99.0")
    install("")
    assert made == [True, True]
