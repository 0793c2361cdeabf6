"""Every command's options and help. The work is done in the modules beside this one."""

import sys
from pathlib import Path
from typing import Any

import click
from click import argument, option

INTERRUPTED = 130  # as a shell reports SIGINT
DEFAULT_HOST = "0.0.0.0"
DEFAULT_PORT = 8066

PATH = click.Path(path_type=Path, readable=False)
DIFFICULTY: dict[str, Any] = {"metavar": "N", "help": "A number, or a name from 'very easy' to 'heroic'."}

json_option = option("--json", "as_json", is_flag=True, help="Print one JSON value.")
difficulty_option = option("--difficulty", "-d", **DIFFICULTY)
wild_option = option(
    "--wild", default="cancel", metavar="MODE", help="What a 1 on the Wild Die does: cancel, explode or off."
)
points_option = option("--character-points", default=0, metavar="N", help="Character Points to spend, up to 5.")
force_option = option("--force-point", is_flag=True, help="Spend a Force Point, doubling the code.")
seed_option = option("--seed", type=int, metavar="N", help="The same seed gives the same dice.")
data_option = option("--data", type=PATH, metavar="DIR", help="The data folder, if not your usual one.")
rules_option = option(
    "--rules", metavar="NAME", help="A rule set or its file, in place of the scenario's or your default."
)
captain_option = option(
    "--captain",
    "chosen",
    multiple=True,
    metavar="[SIDE=]book|regular|best",
    help="Who commands a side, or all; best by default.",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        # Click would answer these two with status 1, which here means "forbidden".
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError as error:
            raise SystemExit from error


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="d6bridge", message="d6bridge %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """Capital-ship battles in the D6 system, with exact odds. With no command, starts the table.

    \b
    Examples:
      d6bridge                       start the table
      d6bridge odds 5D+2 -d 15       the exact chance of a roll
      d6bridge battle ambush         watch a whole battle
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


@app.command()
@option("--host", default=DEFAULT_HOST, metavar="ADDRESS", help="Where to listen; 127.0.0.1 keeps phones out.")
@option("--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), metavar="N", help="0 picks a free one.")
@data_option
@option("--share", is_flag=True, help="Let remote players in, through a Cloudflare quick tunnel.")
@option("--public-url", metavar="URL", help="The address of your own proxy or tunnel to this table.")
@option("--discord", metavar="URL", help="A Discord webhook to post each turn to. Also D6BRIDGE_DISCORD.")
@option("--browser/--no-browser", default=True, help="Open the gamemaster's page.")
@json_option
def serve(**options: Any) -> None:
    """Start the table, for a gamemaster's screen and players' phones.

    \b
    Examples:
      d6bridge serve --port 9000 --data campaign
      d6bridge serve --share
    """
    from d6bridge.cli import serving

    serving.serve(**options)


@app.command()
@argument("code")
@difficulty_option
@option(
    "--faces", metavar="3,1,6,2", help="Real dice: the plain ones, the Wild Die and its re-throws, then point dice."
)
@wild_option
@points_option
@force_option
@seed_option
@json_option
def roll(**options: Any) -> None:
    """Roll a die code.

    \b
    Examples:
      d6bridge roll 4D+2 --difficulty moderate
      d6bridge roll 3D --faces 2,5,6,1
    """
    from d6bridge.cli import dice

    dice.roll(**options)


@app.command()
@argument("code")
@difficulty_option
@option("--vs", metavar="CODE", help="An opposing roll, which loses ties.")
@wild_option
@points_option
@force_option
@json_option
def odds(**options: Any) -> None:
    """Show the exact odds of a roll.

    \b
    Examples:
      d6bridge odds 5D+2
      d6bridge odds 5D+2 --difficulty 15
      d6bridge odds 7D+1 --vs 6D
    """
    from d6bridge.cli import dice

    dice.odds(**options)


@app.command()
@option("--to-hit", required=True, metavar="CODE", help="Gunnery plus fire control.")
@option("--difficulty", "-d", required=True, **DIFFICULTY)
@option("--damage", required=True, metavar="CODE", help="The weapon's damage.")
@option("--resist", required=True, metavar="CODE", help="The target's hull, plus any shields on that arc.")
@option("--dodge", metavar="CODE", help="The target's dodge. The shot must meet both it and the difficulty.")
@wild_option
@option("--margin-damage/--no-margin-damage", default=True, help="1D more damage for each 10 that the shot hits by.")
@json_option
def attack(**options: Any) -> None:
    """Show the exact odds of one shot at a small craft.

    \b
    Example:
      d6bridge attack --to-hit 6D -d 15 --damage 5D --resist 4D --dodge 5D+1
    """
    from d6bridge.cli import dice

    dice.attack(**options)


@app.command()
@argument("party", required=False)
@option("--difficulty", "-d", required=True, **DIFFICULTY)
@option("--command", metavar="CODE", help="The leader's Command.")
@option("--skill", "--task", "skill", metavar="CODE", help="The leader's skill; with a party, its name.")
@option("--helper", "helpers", multiple=True, metavar="CODE", help="A helper's skill. Repeat it for each.")
@option("--leader", metavar="NAME", help="Who leads the party; else the best Command.")
@option("--limit", type=int, metavar="N", help="How many people the task has room for.")
@option("--fire", is_flag=True, help="Combined fire: six at most, with extra damage dice.")
@option("--rolled", metavar="8,11,17", help="Real totals: the helpers', then perhaps the leader's.")
@option("--odds", "odds_only", is_flag=True, help="Give the odds without rolling.")
@wild_option
@points_option
@force_option
@seed_option
@data_option
@json_option
def combine(**options: Any) -> None:
    """Make a combined action, or find a party's best team.

    PARTY is a party file, or a party in your library.

    \b
    Examples:
      d6bridge combine --command 4D --skill 4D+2 --helper 2D+2 --helper 3D -d 15
      d6bridge combine "Lantern crew" --skill repair -d 25 --odds
    """
    from d6bridge.cli import teams

    teams.combine(**options)


@app.command()
@argument("file", type=PATH)
@json_option
def orders(**options: Any) -> None:
    """Check one turn's orders against a bridge's Command.

    \b
    Example:
      d6bridge orders turn.toml

    \b
    where turn.toml holds:
      [command]
      captain = "5D"
      [[order]]
      by = "captain"
      do = "command"
      to = "pilot"
    """
    from d6bridge.cli import bridge

    bridge.check(**options)


@app.command()
@argument("name", metavar="SCENARIO")
@seed_option
@captain_option
@option("--rolls", is_flag=True, help="Show every roll, with its dice and reasons.")
@rules_option
@data_option
@json_option
def battle(**options: Any) -> None:
    """Play one automatic battle to its end.

    SCENARIO is a TOML file, a scenario in your library, or a bundled one such as ambush.

    \b
    Examples:
      d6bridge battle ambush
      d6bridge battle duel --seed 7 --captain red=book --rolls
    """
    from d6bridge.cli import battles

    battles.battle(**options)


@app.command()
@argument("name", metavar="SCENARIO")
@option("--ship", "typed", metavar="NAME", help="The ship to advise. Required.")
@rules_option
@data_option
@json_option
def advise(**options: Any) -> None:
    """Show the best few plans for a ship's turn.

    SCENARIO is a TOML file, a scenario in your library, or a bundled one such as ambush.

    \b
    Example:
      d6bridge advise ambush --ship Lantern
    """
    from d6bridge.cli import advice

    advice.advise(**options)


@app.command()
@argument("name", metavar="SCENARIO")
@option("--battles", default=200, metavar="N", help="How many to play. Ctrl-C reports those played so far.")
@seed_option
@option("--workers", type=int, metavar="N", help="Processes to use; one for each core by default.")
@captain_option
@option(
    "--what-if",
    "asked",
    multiple=True,
    metavar="SIDE=command|escort",
    help="Also try one more die of Command, or one more escort.",
)
@option(
    "--balance", type=click.IntRange(1, 99), metavar="PERCENT", help="Find changes that give the players this chance."
)
@option("--plot", type=PATH, metavar="FILE", help="Write the charts to an SVG file.")
@rules_option
@data_option
@json_option
def simulate(**options: Any) -> None:
    """Play many battles, to see whether a fight is fair.

    SCENARIO is a TOML file, a scenario in your library, or a bundled one such as ambush.

    \b
    Examples:
      d6bridge simulate ambush --plot ambush.svg
      d6bridge simulate duel --captain red=book --what-if red=escort
      d6bridge simulate "Last stand" --captain regular --balance 50
    """
    from d6bridge.cli import simulation

    simulation.simulate(**options)


@app.command("import")
@argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@option("--save", is_flag=True, help="Keep them in your library.")
@option("--replace", is_flag=True, help="Keep them, in place of your own entries of the same names.")
@data_option
@json_option
def import_blocks(**options: Any) -> None:
    """Read ships and characters from wiki, PDF or Foundry stat blocks.

    \b
    Example:
      d6bridge import cruiser.txt crew.json --save
    """
    from d6bridge.cli import library

    library.import_files(**options)


@app.command("library")
@argument("search", default="", metavar="[WORDS]")
@data_option
@json_option
def list_library(**options: Any) -> None:
    """List the ships, characters, parties and scenarios on hand.

    \b
    Example:
      d6bridge library cruiser
    """
    from d6bridge.cli import library

    library.list_entries(**options)


@app.command()
@argument("kind")
@argument("name")
@data_option
@json_option
def export(**options: Any) -> None:
    """Print an entry of the library as TOML, to edit or to share.

    KIND is ship, character, party, scenario or campaign, and NAME is as `d6bridge library` lists it.

    \b
    Example:
      d6bridge export ship "Meridian cruiser" > my-cruiser.toml
    """
    from d6bridge.cli import library

    library.export(**options)


@app.command()
@argument("file", type=click.Path(path_type=Path))
@data_option
@json_option
def backup(**options: Any) -> None:
    """Save everything as one file.

    The new FILE gets the library, the campaigns and every battle. The table may be open meanwhile.

    \b
    Example:
      d6bridge backup evening-12.sqlite3
    """
    from d6bridge.cli import backups

    backups.back_up(**options)


@app.command()
@argument("file", type=click.Path(path_type=Path))
@data_option
@json_option
def restore(**options: Any) -> None:
    """Go back to a backup. Stop the table first. What was stored until now is kept beside it.

    \b
    Example:
      d6bridge restore evening-12.sqlite3
    """
    from d6bridge.cli import backups

    backups.bring_back(**options)
