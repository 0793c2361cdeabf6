"""A study of one scenario: how it goes as built, and with changes. The command line and the table both run these."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing
from functools import partial
from math import sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from d6bridge.advice.balance import LEVERS, best_change
from d6bridge.advice.captains import Captain
from d6bridge.advice.simulator import Z_95, Tally, batches, check_request
from d6bridge.advice.what_if import Change, what_if
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.deployment import start
from d6bridge.rules.setup.scenario import Scenario

PROBE = 80  # battles for each setting that balancing tries
OFFER = 200  # and for the one that it offers
MOST_OFFERS = 3
NEAR = 0.1

Kind = Literal["as_built", "what_if", "offer"]


class Trial(Struct):
    """So many battles of one version of the scenario. `winners` has each battle's so far, in order."""

    kind: Kind
    title: str
    scenario: Scenario
    captains: Mapping[str, Captain]
    battles: int
    seed: int
    change: Change | None = None
    tally: Tally | None = None
    winners: list[str | None] = []


class Shift(NamedTuple):
    """How far a change moves a side's chance, give or take `margin` (95%), over `battles` played both ways."""

    by: float
    margin: float
    battles: int

    def __str__(self) -> str:
        return f"{100 * self.by:+.0f} points, give or take {100 * self.margin:.0f}"


class Aim(Struct):
    """The chance that a side is to have, and the changes that bring it nearest so far, best first."""

    side: str
    chance: float
    offers: list[Trial] = []
    searched: bool = False

    def miss(self, trial: Trial) -> float:
        assert trial.tally
        return abs(trial.tally.chance(self.side) - self.chance)


class Stopped(Exception):
    pass


Play = Callable[[Trial], None]


class Study:
    """Trials that share their captains and seeds. One thread may `run` it while another asks or stops."""

    def __init__(self, scenario: Scenario, battles: int, seed: int, captains: Mapping[str, Captain]) -> None:
        check_request(scenario, battles, captains)
        self.scenario, self.sides = scenario, scenario.sides
        self.main = Trial("as_built", "As built", scenario, captains, battles, seed)
        self.trials: list[Trial] = []
        self.aim: Aim | None = None
        self._jobs: deque[Callable[[Play], object]] = deque()
        self._stops = 0
        self._add(self.main)

    @property
    def has_work(self) -> bool:
        return bool(self._jobs)

    def ask(self, question: str, side: str) -> None:
        """Add a what-if, unless it has its answer."""
        title, variant = what_if(self.scenario, question, side)
        start(variant, 0)
        asked = next((trial for trial in self.trials if (trial.kind, trial.title) == ("what_if", title)), None)
        if asked is None:
            self._add(self._like_main("what_if", title, variant))
        elif asked.battles < self.main.battles:
            asked.battles = self.main.battles
            self._jobs.append(lambda play: play(asked))

    def balance(self, side: str, chance: float) -> None:
        """Look for changes that give a side this chance."""
        if side not in self.sides:
            raise Unreadable(unknown("side", side, self.sides))
        self.aim = Aim(side, chance)
        self._jobs.append(partial(self._balance, self.aim))

    def stop(self) -> None:
        """What has been played stands, and later trials are no longer than the main one has become."""
        self._stops += 1
        self._jobs.clear()
        for trial in self.trials:
            trial.battles = len(trial.winners) or (trial.battles if trial is self.main else 0)

    def shift(self, trial: Trial, side: str) -> Shift | None:
        """Each battle is set against the same one as built, so it does not matter where either trial stopped."""
        pairs = Counter(zip(trial.winners, self.main.winners, strict=False))
        if trial is self.main or not (battles := pairs.total()):
            return None
        gained = sum(count for (now, before), count in pairs.items() if now == side != before)
        lost = sum(count for (now, before), count in pairs.items() if before == side != now)
        # Agresti and Min's half a battle in each cell keeps the margin honest after a few battles.
        spread = gained + lost + 1 - (gained - lost) ** 2 / (battles + 2)
        return Shift((gained - lost) / battles, Z_95 * sqrt(spread) / (battles + 2), battles)

    def run(self, pool: Executor | None, workers: int, on_progress: Callable[[Trial], object]) -> None:
        """Play all that has been asked for."""
        while True:
            stops = self._stops
            try:
                job = self._jobs.popleft()
            except IndexError:
                return
            try:
                job(partial(self._play, pool, workers, on_progress, stops))
            except Stopped:
                continue
            except BrokenExecutor:
                raise Unreadable("A worker was stopped, perhaps for want of memory. Try fewer workers.") from None

    def _play(
        self, pool: Executor | None, workers: int, on_progress: Callable[[Trial], object], stops: int, trial: Trial
    ) -> None:
        numbers = range(len(trial.winners), trial.battles)
        with closing(batches(trial.scenario, numbers, trial.seed, trial.captains, pool, workers)) as played:
            for part, winners in played:
                if self._stops != stops:
                    raise Stopped
                trial.winners += winners
                trial.tally = trial.tally + part if trial.tally else part
                on_progress(trial)

    def _balance(self, aim: Aim, play: Play) -> None:
        play(self.main)
        assert self.main.tally
        probes: dict[str, Trial] = {}

        def chance(change: Change) -> float:
            probe = probes[change.title] = self._like_main("offer", f"With {change.title}", change.apply(self.scenario))
            probe.change, probe.battles = change, min(PROBE, self.main.battles)
            play(probe)
            return probe.winners.count(aim.side) / probe.battles

        for lever in LEVERS:
            if aim is not self.aim or sum(aim.miss(offer) <= NEAR for offer in aim.offers) == MOST_OFFERS:
                break
            if change := best_change(
                lever, self.scenario, aim.side, self.main.tally.chance(aim.side), aim.chance, chance
            ):
                offer = probes[change.title]
                offer.battles = min(OFFER, self.main.battles)
                play(offer)
                if aim.miss(offer) < aim.miss(self.main):
                    self.trials.append(offer)
                    ranked = sorted([*aim.offers, offer], key=aim.miss)[:MOST_OFFERS]
                    aim.offers = [each for each in ranked if aim.miss(each) <= aim.miss(ranked[0]) + NEAR]
        aim.searched = True

    def _like_main(self, kind: Kind, title: str, scenario: Scenario) -> Trial:
        return Trial(kind, title, scenario, self.main.captains, self.main.battles, self.main.seed)

    def _add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._jobs.append(lambda play: play(trial))
