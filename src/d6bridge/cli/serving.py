"""`serve`."""

import os
import sys
import threading
import webbrowser
from pathlib import Path

from d6bridge.cli.output import print_json
from d6bridge.store.database import data_folder
from d6bridge.web.server import Addresses, run


def serve(host: str, port: int, data: Path | None, browser: bool, as_json: bool) -> None:
    folder = data_folder(data)

    def announce(addresses: Addresses) -> None:
        if as_json:
            print_json({"gamemaster": addresses.gamemaster, "players": addresses.players, "data": str(folder)})
        else:
            print("The table is open. Ctrl-C closes it; every move is already saved.\n")
            print(f"  Gamemaster (keep this link to yourself): {addresses.gamemaster}")
            print(f"  Players: {'  or  '.join(addresses.players)}")
            print(f"  Data: {folder}")
        sys.stdout.flush()
        # Without a desktop, the "browser" would be a text one that takes over this terminal.
        has_desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
        if browser and has_desktop:
            threading.Thread(target=webbrowser.open, args=[addresses.gamemaster], daemon=True).start()

    run(host, port, folder, announce)
