"""Installs d6bridge into .venv beside this file, on first use, and runs it.

python3 run.py [COMMAND ...]    the table, or any other d6bridge command
python3 run.py test [...]       the tests
python3 run.py benchmark [...]  the benchmark
"""

import os
import signal
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Four workers keep two cores busy while some wait on a browser.
TOOLS = {"test": ("[test]", ["pytest", "-n", "4", "--dist", "worksteal"]), "benchmark": ("[bench]", ["benchmarks"])}


def holds(file: Path, text: str) -> bool:
    return file.exists() and file.read_text("utf-8") == text


def install(extras: str) -> None:
    """Needs the network only when Python or the dependencies have changed, so the table starts without one."""
    python = f"{sys.version} in {sys.base_prefix}"
    wanted = sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    made_by, stamp = ENVIRONMENT / "made-by", ENVIRONMENT / f"installed{extras}"
    is_usable = holds(made_by, python) and PYTHON.exists()
    if is_usable and holds(stamp, wanted):
        return
    print("Installing d6bridge into .venv ...", file=sys.stderr)
    if not is_usable:  # an environment serves only the Python that made it
        if Path(sys.prefix) == ENVIRONMENT:
            sys.exit("The folder .venv must be made again. Run `deactivate`, then this.")
        venv.create(ENVIRONMENT, clear=True, with_pip=True)
        made_by.write_text(python, "utf-8")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip says why above. The first run needs the internet.")
    stamp.write_text(wanted)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("d6bridge needs Python 3.11 or later.")
    extras, module = TOOLS.get(arguments[0] if arguments else "", ("", ["d6bridge"]))
    install(extras)
    if extras:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *module, *arguments[bool(extras) :]]
    if os.name == "nt":  # which has no true exec
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the table too, which closes in its own time
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
