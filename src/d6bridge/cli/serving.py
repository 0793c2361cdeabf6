"""`serve`."""

import os
import sys
import threading
import webbrowser
from pathlib import Path

from d6bridge.cli.output import print_json
from d6bridge.errors import Unreadable
from d6bridge.store.database import data_folder
from d6bridge.web.discord.channel import webhook_address
from d6bridge.web.network.addresses import public_address
from d6bridge.web.server import Addresses, run


def serve(
    host: str,
    port: int,
    data: Path | None,
    share: bool,
    public_url: str | None,
    discord: str | None,
    browser: bool,
    as_json: bool,
) -> None:
    if share and public_url is not None:
        raise Unreadable("Give --share or --public-url, not both: --share gets an address of its own.")
    folder, discord = data_folder(data), discord or os.environ.get("D6BRIDGE_DISCORD")

    def announce(addresses: Addresses) -> None:
        if as_json:
            print_json(addresses._asdict() | {"data": str(folder)})
        else:
            print("The table is open. Ctrl-C closes it; every move is already saved.\n")
            print(f"  Gamemaster (keep this link to yourself): {addresses.gamemaster}")
            print(f"  Players: {'  or  '.join(addresses.players)}")
            print(f"  Join code (already in that link): {addresses.join_code}")
            print(f"  Data: {folder}")
        sys.stdout.flush()
        # Without a desktop, the "browser" would be a text one that takes over this terminal.
        has_desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
        if browser and has_desktop:
            threading.Thread(target=webbrowser.open, args=[addresses.gamemaster], daemon=True).start()

    public = "" if public_url is None else public_address(public_url)
    run(host, port, folder, announce, public, share, webhook_address(discord) if discord else "")
