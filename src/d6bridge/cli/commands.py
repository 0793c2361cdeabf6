"""Every command's options and help. The work is done in the modules beside this one."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

DEFAULT_HOST = "0.0.0.0"
DEFAULT_PORT = 8066

CodeArgument = Annotated[str, Argument(metavar="CODE", help="A die code, such as 4D+2.")]
ScenarioArgument = Annotated[
    str, Argument(metavar="SCENARIO", help="A TOML file, a scenario in your library, or duel, ambush or fleet.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Difficulty = Annotated[
    str | None, Option("--difficulty", "-d", metavar="N", help="A number, or a name from 'very easy' to 'heroic'.")
]
Wild = Annotated[str, Option(metavar="MODE", help="What a 1 on the Wild Die does: cancel, explode or off.")]
CharacterPoints = Annotated[int, Option(metavar="N", help="Character Points to spend, up to 5.")]
ForcePoint = Annotated[bool, Option("--force-point", help="Spend a Force Point, doubling the code.")]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same dice.")]
Data = Annotated[Path | None, Option(metavar="DIR", help="The data folder, if not your usual one.")]
Captains = Annotated[
    list[str] | None,
    Option("--captain", metavar="[SIDE=]book|best", help="Who commands a side, or all; best by default."),
]
Kind = Annotated[str, Argument(metavar="KIND", help="ship, character, party or scenario.")]


@app.callback(invoke_without_command=True)
def table_by_default(
    context: typer.Context, version: Annotated[bool, Option("--version", help="Print the version.")] = False
) -> None:
    """Capital-ship battles in the D6 system, with exact odds. With no command, starts the table.

    \b
    Examples:
      d6bridge                       start the table
      d6bridge odds 5D+2 -d 15       the exact chance of a roll
      d6bridge battle ambush         watch a whole battle
    """
    if version:
        from importlib.metadata import version as installed

        print(f"d6bridge {installed('d6bridge')}")
    elif context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen; 127.0.0.1 keeps phones out.")] = DEFAULT_HOST,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = DEFAULT_PORT,
    data: Data = None,
    browser: Annotated[bool, Option(help="Open the gamemaster's page.")] = True,
    as_json: Json = False,
) -> None:
    """Start the table, for a gamemaster's screen and players' phones.

    \b
    Example:
      d6bridge serve --port 9000 --data campaign
    """
    from d6bridge.cli import serving

    serving.serve(host, port, data, browser, as_json)


@app.command()
def roll(
    code: CodeArgument,
    difficulty: Difficulty = None,
    faces: Annotated[
        str | None,
        Option(metavar="3,1,6,2", help="Real dice: the plain ones, the Wild Die and its re-throws, then point dice."),
    ] = None,
    wild: Wild = "cancel",
    character_points: CharacterPoints = 0,
    force_point: ForcePoint = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Roll a die code.

    \b
    Examples:
      d6bridge roll 4D+2 --difficulty moderate
      d6bridge roll 3D --faces 2,5,6,1
    """
    from d6bridge.cli import dice

    dice.roll(code, difficulty, faces, wild, character_points, force_point, seed, as_json)


@app.command()
def odds(
    code: CodeArgument,
    difficulty: Difficulty = None,
    vs: Annotated[str | None, Option(metavar="CODE", help="An opposing roll, which loses ties.")] = None,
    wild: Wild = "cancel",
    character_points: CharacterPoints = 0,
    force_point: ForcePoint = False,
    as_json: Json = False,
) -> None:
    """Show the exact odds of a roll.

    \b
    Examples:
      d6bridge odds 5D+2
      d6bridge odds 5D+2 --difficulty 15
      d6bridge odds 7D+1 --vs 6D
    """
    from d6bridge.cli import dice

    dice.odds(code, difficulty, vs, wild, character_points, force_point, as_json)


@app.command()
def combine(
    difficulty: Annotated[str, Option("--difficulty", "-d", metavar="N", help="A number, or a difficulty's name.")],
    party: Annotated[str | None, Argument(metavar="[PARTY]", help="A party file, or a party in your library.")] = None,
    command: Annotated[str | None, Option(metavar="CODE", help="The leader's Command.")] = None,
    skill: Annotated[
        str | None, Option("--skill", "--task", metavar="CODE", help="The leader's skill; with a party, its name.")
    ] = None,
    helper: Annotated[list[str] | None, Option(metavar="CODE", help="A helper's skill. Repeat it for each.")] = None,
    leader: Annotated[str | None, Option(metavar="NAME", help="Who leads the party; else the best Command.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="How many people the task has room for.")] = None,
    fire: Annotated[bool, Option("--fire", help="Combined fire: six at most, with extra damage dice.")] = False,
    rolled: Annotated[
        str | None, Option(metavar="8,11,17", help="Real totals: the helpers', then perhaps the leader's.")
    ] = None,
    odds_only: Annotated[bool, Option("--odds", help="Give the odds without rolling.")] = False,
    wild: Wild = "cancel",
    character_points: CharacterPoints = 0,
    force_point: ForcePoint = False,
    seed: Seed = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Make a combined action, or find a party's best team.

    \b
    Examples:
      d6bridge combine --command 4D --skill 4D+2 --helper 2D+2 --helper 3D -d 15
      d6bridge combine "Lantern crew" --skill repair -d 25 --odds
    """
    from d6bridge.cli import teams

    task = teams.Task(difficulty, limit, fire, wild, character_points, force_point)
    if party and (command or helper):
        raise typer.BadParameter("A party brings its own Command and helpers, so leave out --command and --helper.")
    if odds_only and rolled is not None:
        raise typer.BadParameter("--odds rolls nothing, so give --odds or --rolled, not both.")
    if party:
        team = teams.from_party(party, skill, leader, task, data)
    else:
        team = teams.from_codes(command, skill, helper or [], leader, task)
    teams.report(team, task, odds_only, rolled, seed, as_json)


@app.command()
def orders(file: Annotated[Path, Argument(metavar="FILE", help="An orders file.")], as_json: Json = False) -> None:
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

    bridge.check(file, as_json)


@app.command()
def battle(
    scenario: ScenarioArgument,
    seed: Seed = None,
    captain: Captains = None,
    rolls: Annotated[bool, Option("--rolls", help="Show every roll, with its dice and reasons.")] = False,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Play one automatic battle to its end.

    \b
    Examples:
      d6bridge battle ambush
      d6bridge battle duel --seed 7 --captain red=book --rolls
    """
    from d6bridge.cli import battles

    battles.battle(scenario, seed, captain or [], rolls, data, as_json)


@app.command()
def advise(
    scenario: ScenarioArgument,
    ship: Annotated[str | None, Option(metavar="NAME", help="The ship to advise. Required.")] = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Show the best few plans for a ship's turn.

    \b
    Example:
      d6bridge advise ambush --ship Lantern
    """
    from d6bridge.cli import advice

    advice.advise(scenario, ship, data, as_json)


@app.command()
def simulate(
    scenario: ScenarioArgument,
    battles: Annotated[int, Option(metavar="N", help="How many to play. Ctrl-C reports those played so far.")] = 200,
    seed: Seed = None,
    workers: Annotated[int | None, Option(metavar="N", help="Processes to use; one for each core by default.")] = None,
    captain: Captains = None,
    what_if: Annotated[
        list[str] | None,
        Option(metavar="SIDE=command|escort", help="Also try one more die of Command, or one more escort."),
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Write the charts to an SVG file.")] = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Play many battles, to see whether a fight is fair.

    \b
    Examples:
      d6bridge simulate ambush --plot ambush.svg
      d6bridge simulate duel --captain red=book --what-if red=escort
    """
    from d6bridge.cli import simulation

    simulation.simulate(scenario, battles, seed, workers, captain or [], what_if or [], plot, data, as_json)


@app.command("import")
def import_blocks(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Stat blocks, or a ship's or party's TOML.")],
    save: Annotated[bool, Option("--save", help="Keep them in your library.")] = False,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Read ships and characters from wiki, PDF or Foundry stat blocks.

    \b
    Example:
      d6bridge import cruiser.txt crew.json --save
    """
    from d6bridge.cli import library

    library.import_files(files, save, data, as_json)


@app.command("library")
def list_library(
    search: Annotated[str, Argument(metavar="[WORDS]", help="Part of a name.")] = "",
    data: Data = None,
    as_json: Json = False,
) -> None:
    """List the ships, characters, parties and scenarios on hand.

    \b
    Example:
      d6bridge library cruiser
    """
    from d6bridge.cli import library

    library.list_entries(search, data, as_json)


@app.command()
def export(
    kind: Kind,
    name: Annotated[str, Argument(metavar="NAME", help="As `d6bridge library` lists it.")],
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Print an entry of the library as TOML, to edit or to share.

    \b
    Example:
      d6bridge export ship "Meridian cruiser" > my-cruiser.toml
    """
    from d6bridge.cli import library

    library.export(kind, name, data, as_json)
