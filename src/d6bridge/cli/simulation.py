"""`simulate`."""

import os
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from d6bridge.advice.simulator import MAX_WORKERS, Tally, battle_seed, process_pool
from d6bridge.advice.studies import Study, Trial
from d6bridge.advice.what_if import QUESTIONS
from d6bridge.cli.battles import new_seed
from d6bridge.cli.output import bar, print_json, printable, say
from d6bridge.cli.sources import captains, catalog, side_choices
from d6bridge.errors import Unreadable
from d6bridge.rules.deployment import start


def simulate(
    name: str,
    battles: int,
    seed: int | None,
    workers: int | None,
    chosen: Sequence[str],
    asked: Sequence[str],
    balance: int | None,
    plot: Path | None,
    rules: str | None,
    data: Path | None,
    as_json: bool,
) -> None:
    scenario, seed = catalog(data).scenario(name, rules), new_seed(seed)
    sides = start(scenario, seed).sides
    study = Study(scenario, battles, seed, captains(chosen, sides))
    study.main.title = f"{scenario.name} ({scenario.rules})" if scenario.rules else scenario.name
    for side, question in side_choices("--what-if", asked, sides, list(QUESTIONS)):
        study.ask(question, side)
    if balance:
        study.balance(scenario.player_sides[0], balance / 100)
    if plot and (plot.suffix.lower() != ".svg" or not plot.parent.is_dir()):
        raise Unreadable(
            f"--plot writes SVG, so give it a name that ends in .svg, in a folder that exists, not {plot}."
        )
    _run(study, min(battles, os.cpu_count() or 1, MAX_WORKERS) if workers is None else workers)
    if not study.main.tally:
        raise Unreadable("Stopped before any battle had ended.")

    played = [(trial, trial.tally) for trial in study.trials if trial.tally and trial.kind != "offer"]
    offers = [(trial, trial.tally) for trial in (study.aim.offers if study.aim else ()) if trial.tally]
    if as_json:
        first, *others = (_tally_json(study, trial, tally) for trial, tally in played)
        print_json(first | {"what_if": others, "balance": [_tally_json(study, *offer) for offer in offers]})
    else:
        for trial, tally in played:
            _print_tally(study, trial, tally)
        if aim := study.aim:
            say((f"To give {aim.side} {aim.chance:.0%}", "bold"), "" if offers else ": no change comes nearer.")
            for trial, tally in offers:
                say(f"  {tally.chance(aim.side):>4.0%}  {trial.title}")
            say()
        samples = study.main.tally.samples
        seeds = ", ".join(
            f"{side or 'draw'} {battle_seed(seed, samples[side][0])}" for side in (*sides, None) if side in samples
        )
        say((f"Seed {seed}. To watch one, give `d6bridge battle` the same captains and --seed: {seeds}.", "dim"))
    if plot:
        _write_plot(plot, played)


def _run(study: Study, workers: int) -> None:
    """Until it is done, or until Ctrl-C."""
    errors = Console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    with (
        nullcontext() if workers == 1 else process_pool(workers) as pool,
        Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress,
        suppress(KeyboardInterrupt),
    ):
        task = progress.add_task("")

        def show(trial: Trial) -> None:
            assert trial.tally
            chances = ", ".join(f"{side} {trial.tally.chance(side):.0%}" for side in study.sides)
            progress.update(task, total=trial.battles, completed=trial.tally.battles, description=printable(chances))

        study.run(pool, workers, show)


def _tally_json(study: Study, trial: Trial, tally: Tally) -> dict[str, object]:
    sides, seed = study.sides, trial.seed
    shifts = {side: shift._asdict() for side in sides if (shift := study.shift(trial, side))}
    return ({"shift": shifts} if shifts else {}) | {
        "title": trial.title,
        "seed": seed,
        "battles": tally.battles,
        "wins": {side: tally.wins[side] for side in sides},
        "draws": tally.draws,
        "rolls": tally.rolls,
        "chance": {side: tally.chance(side) for side in sides},
        "interval": {side: tally.interval(side) for side in sides},
        "turns": dict(sorted(tally.lengths.items())),
        "losses": dict(sorted(tally.losses.items())),
        "endings": dict(sorted(tally.endings.items())),
        "fates": {
            ship: {fate: count for (_, fate), count in fates}
            for ship, fates in groupby(sorted(tally.fates.items()), key=lambda entry: entry[0][0])
        },
        "sample_seeds": {side: [battle_seed(seed, number) for number in tally.samples.get(side, [])] for side in sides},
    }


def _print_tally(study: Study, trial: Trial, tally: Tally) -> None:
    sides, endings, fates = study.sides, tally.ending_shares(), tally.fate_shares()
    say(
        (trial.title, "bold"),
        f": {tally.battles:,} battles, {tally.mean_turns:.1f} turns on average "
        f"({min(tally.lengths)} to {max(tally.lengths)})",
    )
    for objective in trial.scenario.objective if trial is study.main else ():
        say((f"  {objective.side}: {objective}", "dim"))
    width = max(len(label) for label in (*(f"{side} wins" for side in sides), *dict(endings + fates)))
    for side in (*sides, *([None] if tally.draws else [])):
        low, high = tally.interval(side)
        shift = study.shift(trial, side) if side else None
        label, share = f"{side} wins" if side else "draw", tally.chance(side)
        say(
            f"  {label:<{width}} ",
            (bar(share, 24), "green"),
            f" {share:>4.0%} (95% sure: {low:.0%} to {high:.0%})",
            f", {shift}" if shift else "",
        )
    for rows, colour in ((endings, "yellow"), (fates, "red")):
        for label, share in rows:
            say(f"  {label:<{width}} ", (bar(share, 24), colour), f" {share:>4.0%}")
    say()


def _write_plot(plot: Path, played: list[tuple[Trial, Tally]]) -> None:
    from d6bridge.formats.charts import svg, tally_drawings

    drawings = [drawing for trial, tally in played for drawing in tally_drawings(trial.title, tally, trial.scenario)]
    try:
        plot.write_text(svg(*drawings), "utf-8")
    except OSError as error:
        raise Unreadable(f"Cannot write {plot}: {error.strerror}.") from None
