"""`import`, `library` and `export`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from d6bridge.cli.output import print_json, say
from d6bridge.cli.sources import catalog, one_of, store
from d6bridge.errors import Unreadable
from d6bridge.formats import toml
from d6bridge.formats.campaign_file import checked_campaign
from d6bridge.formats.completion import remarks_on
from d6bridge.formats.imports import Found, entry_of, read_file
from d6bridge.formats.kinds import KINDS, kind_of
from d6bridge.formats.statblocks import Reading, summary
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.schema import to_json, to_plain
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.database import Database, data_folder
from d6bridge.store.exports import packed_for_export
from d6bridge.store.library import Filed, Library


def import_files(files: Sequence[Path], save: bool, data: Path | None, as_json: bool, replace: bool) -> None:
    """Nothing is saved unless every file can be read."""
    found: list[Found] = []
    for file in files:
        found += [_checked(item, file, data) for item in read_file(toml.read_text(file), str(file))]
    entries, (names, notice), save = [entry_of(item) for item in found], Filed([], ""), save or replace
    if save:
        with closing(Database(data_folder(data))) as database:
            names, notice = Library(database).add(entries, range(len(entries)) if replace else ())
    if as_json:
        records = [summary(i) if isinstance(i, Reading) else {"kind": kind_of(type(i)), **to_plain(i)} for i in found]
        print_json(
            [record | {"saved_as": name} for record, name in zip(records, names, strict=True)] if save else records
        )
        return
    for item in found:
        _print_found(item)
    if not save:
        say(("Nothing was stored. Add --save to keep these.", "dim"))
        return
    say((f"Saved as {', '.join(names)}.", "green"))
    if notice:
        moved = not replace and names != [entry.name for entry in entries]
        say((notice + " To correct one of your own instead, use --replace." * moved, "yellow"))


def _checked(item: Found, file: Path, data: Path | None) -> Found:
    """With all that it names found, since the library could not find a file again."""
    if isinstance(item, Reading | RuleSet):
        return item
    shelf = catalog(data, file.parent)
    try:
        if isinstance(item, Campaign):
            return checked_campaign(item, shelf)
        return shelf.imported(item) if isinstance(item, Scenario) else shelf.gathered(item)
    except Unreadable as error:
        raise Unreadable(f"{file}: {error}") from None


def _print_found(item: Found) -> None:
    entry = entry_of(item)
    say((entry.name, "bold"), f" ({kind_of(type(entry))})")
    if isinstance(entry, Sheet):
        _print_ship(entry)
    elif isinstance(entry, Character):
        say("  ", ", ".join(f"{name} {code}" for name, code in (entry.attributes | entry.skills).items()))
        say(f"  Command {entry.command}")
    elif isinstance(entry, Campaign):
        say(f"  Day {entry.day}, {entry.credits:,} credits, battles fought: {len(entry.report)}")
        say("  ", ", ".join([*(f"{ship.name} ({ship.sheet})" for ship in entry.ship), *entry.people]))
    elif isinstance(entry, RuleSet):
        changed = (f"{key} = {to_json(value).decode()}" for key, value in to_plain(entry.settings).items())
        for line in (*changed, *map(str, entry.effect)):
            say("  ", line)
    elif isinstance(entry, Party):
        say("  ", ", ".join(f"{member.name} (Command {member.command})" for member in entry.character))
    else:
        say("  ", ", ".join(f"{ship.name} ({ship.sheet}, {ship.side})" for ship in entry.ship))
        for remark in remarks_on(entry):
            say(("  Note: ", "yellow"), remark)
    if isinstance(item, Reading):
        for reason in item.assumed.values():
            say(("  Assumed: ", "yellow"), reason)
        for line in item.unread:
            say(("  Not understood: ", "red"), line)
    say()


def _print_ship(sheet: Sheet) -> None:
    stats = {
        "hull": sheet.hull,
        "shields": sheet.shields,
        "backup": sheet.backup_shields,
        "maneuverability": sheet.maneuverability,
        "Space": None if sheet.space is None else f"{sheet.space:g}",
        "length": None if sheet.length_m is None else f"{sheet.length_m:g} m",
        "hyperdrive": f"x{sheet.hyperdrive:g}" if sheet.hyperdrive else None,
        "crew": None if sheet.complement is None else f"{sheet.complement:,}",
        "troops": None if sheet.troops is None else f"{sheet.troops:,}",
        "cost": None if sheet.cost is None else f"{sheet.cost:,}",
    }
    say(
        f"  {sheet.scale} scale, ", ", ".join(f"{label} {value}" for label, value in stats.items() if value is not None)
    )
    for weapon in sheet.weapon:
        arcs = ", ".join(f"{guns} {mount}" for mount, guns in weapon.arcs.items())
        ranges = "/".join(f"{limit:g}" for limit in weapon.ranges)
        damage = "not fired" if weapon.damage is None else f"damage {weapon.damage}"
        say(f"  {weapon.name}: {arcs}; fire control {weapon.fire_control}, range {ranges}, {damage}")


def list_entries(search: str, data: Path | None, as_json: bool) -> None:
    shelf = catalog(data)
    found = {kind: shelf.search(cls, search) for kind, cls in KINDS.items()}
    if as_json:
        print_json(found)
        return
    for kind, names in found.items():
        for name in names:
            say((f"{kind:<10}", "dim"), name)
    if not any(found.values()):
        say("Nothing in the library matches.")


def export(kind: str, name: str, data: Path | None, as_json: bool) -> None:
    entry = catalog(data, None).exported(KINDS[one_of("kind", kind, list(KINDS))], name)
    if database := store(data):
        entry = packed_for_export(database, entry)
    if as_json:
        print_json(to_plain(entry))
    else:
        sys.stdout.buffer.write(toml.dumps(entry).encode())  # TOML is UTF-8, whatever the terminal is
