"""Is this fair? Simulations that run in other processes while the table plays on."""

import os
import secrets
from collections.abc import Callable
from threading import Lock, Thread
from typing import Annotated, Literal

from msgspec import Meta

from d6bridge.advice.autoplay import fight
from d6bridge.advice.captains import Captain
from d6bridge.advice.simulator import battle_seed, process_pool
from d6bridge.advice.studies import Study, Trial
from d6bridge.errors import Forbidden, Unreadable
from d6bridge.formats import toml
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.deployment import start
from d6bridge.rules.events import Event
from d6bridge.rules.schema import Name, Record
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.store.library import Library
from d6bridge.table.preparation.workshop import Done
from d6bridge.table.views.turns import TurnView, turn_between
from d6bridge.table.views.viewpoint import Viewpoint

MOST_BATTLES = 100_000
MOST_WORKERS = 8


class Simulate(Record, frozen=True, tag="simulate"):
    """A fresh start, unless it asks something of the results so far.

    That is a what-if, with a `question` and a `side`, or changes that give the players `balance` percent.
    """

    scenario: Name
    battles: Annotated[int, Meta(ge=1, le=MOST_BATTLES)] = 200
    captains: dict[Name, Captain] = {}
    question: Literal["command", "escort"] | None = None
    side: Name | None = None
    balance: Annotated[int, Meta(ge=1, le=99)] | None = None


class Cancel(Record, frozen=True, tag="cancel"):
    pass


class OpenSample(Record, frozen=True, tag="open_sample"):
    """Look at battle number `battle` of trial number `trial`, in private. The table is not touched."""

    trial: Annotated[int, Meta(ge=0)]
    battle: Annotated[int, Meta(ge=0, le=MOST_BATTLES)]


class TakeOffer(Record, frozen=True, tag="take_offer"):
    """Make the change that balancing tried in trial number `trial`."""

    trial: Annotated[int, Meta(ge=0)]


class TakeRemedy(Record, frozen=True, tag="take_remedy"):
    """Make the change that the builder suggested unasked."""

    scenario: Name


StudyCommand = Simulate | Cancel | OpenSample | TakeOffer | TakeRemedy


class BackgroundStudy(Study):
    """A study that is run by a thread of its own, from which `on_progress` is called."""

    def __init__(self, scenario: Scenario, request: Simulate, on_progress: Callable[[], object]) -> None:
        captains: dict[str, Captain] = dict.fromkeys(scenario.sides, "regular")
        captains |= {side: captain for side, captain in request.captains.items() if side in captains}
        super().__init__(scenario, request.battles, secrets.randbelow(1_000_000), captains)
        self.failure: str | None = None
        self.running = False
        self._on_progress = on_progress
        self._lock = Lock()

    @property
    def progress(self) -> tuple[int, int]:
        """The battles played, and those asked for."""
        return sum(len(trial.winners) for trial in self.trials), sum(trial.battles for trial in self.trials)

    def number_of(self, trial: Trial) -> int:
        return next(number for number, each in enumerate(self.trials) if each is trial)

    def resume(self) -> None:
        with self._lock:
            self.failure = None
            if not self.running:
                self.running = True
                Thread(target=self._work, daemon=True).start()

    def _goes_on(self) -> bool:
        """Finding no work and stopping are one step, or a question asked between the two would never be played."""
        with self._lock:
            self.running = self.has_work
            return self.running

    def _work(self) -> None:
        workers = min(MOST_WORKERS, os.cpu_count() or 1)
        pool = None
        try:
            pool = process_pool(workers)
            while self._goes_on():
                self.run(pool, workers, lambda _: self._on_progress())
        except Exception as error:  # whatever it is, the page must not go on waiting
            self.stop()
            self.failure, self.running = f"The simulation stopped: {error}", False
        finally:
            if pool:
                pool.shutdown(wait=False, cancel_futures=True)
            self._on_progress()


def studied(
    study: BackgroundStudy | None, scenario: Scenario, request: Simulate, on_progress: Callable[[], object]
) -> BackgroundStudy:
    """The study that answers a request, which is now running: the present one for a question, else a new one."""
    if not (request.question or request.balance):
        previous, study = study, BackgroundStudy(scenario, request, on_progress)
        if previous:
            previous.stop()
    elif request.balance:
        study = _still_about(study, scenario)
        study.balance(scenario.player_sides[0], request.balance / 100)
    elif request.question and request.side:
        study = _still_about(study, scenario)
        study.ask(request.question, request.side)
    else:
        raise Unreadable("Name the side that the question is about.")
    study.resume()
    return study


def trial_of(study: Study | None, number: int) -> Trial:
    if not study or number >= len(study.trials):
        raise Unreadable("There is no such trial. Simulate the scenario again.")
    return study.trials[number]


def take_offer(study: BackgroundStudy | None, library: Library, number: int) -> Done:
    """Makes a change that balancing offered to the library's scenario."""
    trial = trial_of(study, number)
    if not trial.change:
        raise Unreadable("That trial offers no change.")
    name, catalog = trial.scenario.name, Catalog(library)
    _still_about(study, catalog.scenario(name)).stop()
    changed = toml.within_limits(trial.change.apply(catalog.find(Scenario, name)))
    library.update(name, changed, "Balance it")
    return Done("scenario", [name], f"Saved with {trial.change.title}. Undo takes that back.")


def _still_about(study: BackgroundStudy | None, scenario: Scenario) -> BackgroundStudy:
    if not study or study.scenario != scenario:
        raise Forbidden("The scenario has changed. Ask whether it is fair again first.")
    return study


def sample_turns(trial: Trial, number: int) -> list[TurnView]:
    """One of a trial's battles, fought again."""
    before = start(trial.scenario, battle_seed(trial.seed, number))
    turns: list[TurnView] = []
    told: list[Event] = []
    for _, after, events in fight(before, trial.captains):
        told += events
        if after.turn != before.turn or after.phase == "over":
            turns.append(turn_between(before, after, told, Viewpoint(everything=True), before.turn))
            before, told = after, []
    return turns
