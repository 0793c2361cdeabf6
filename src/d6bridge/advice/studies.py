"""A study of one scenario: how it goes as built, and with changes. The command line and the table both run these."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing
from functools import partial
from math import sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from d6bridge.advice.balance import LEVERS, Search, settings_of
from d6bridge.advice.captains import Captain
from d6bridge.advice.simulator import Z_95, Tally, batches, check_request
from d6bridge.advice.what_if import Change, what_if
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.deployment import start
from d6bridge.rules.setup.scenario import Scenario

PROBE = 16  # battles that balancing plays between one decision and the next
HUNCH = 32  # at a setting, before it is offered
OFFER = 144  # and before its figure is final
MOST_PER_LEVER = 80  # in looking for a hunch
MOST_IN_ALL = 672
MOST_OFFERS = 3
CLOSE_ENOUGH = 0.04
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

    @property
    def is_far_off(self) -> bool:
        return all(self.miss(offer) > NEAR for offer in self.offers)


class Stopped(Exception):
    pass


Play = Callable[[Trial], None]


class _Line(NamedTuple):
    """A lever that is being tried, with a trial for each of its settings."""

    search: Search
    trials: list[Trial]

    @property
    def best(self) -> Trial:
        return self.trials[self.search.best - 1]

    @property
    def miss(self) -> float:
        return self.search.miss(self.search.best)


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
        """Each lever is tried until there is a hunch for it. The best hunches are offered at once, and then checked."""
        play(self.main)
        lines: list[_Line] = []
        hunch, final = min(HUNCH, self.main.battles), min(OFFER, self.main.battles)

        def probe(line: _Line) -> None:
            if aim is not self.aim:
                raise Stopped
            setting, trial = line.search.best, line.best
            trial.battles = min(final, len(trial.winners) + PROBE)
            play(trial)
            line.search.note(setting, trial.winners.count(aim.side), len(trial.winners))
            self._offer(aim, [each.best for each in _nearest(lines) if len(each.best.winners) >= hunch])

        for line in self._lines(aim):
            lines.append(line)
            while len(line.best.winners) < hunch and line.search.battles < MOST_PER_LEVER:
                probe(line)
                if line.best.winners and line.miss > 2 * NEAR:
                    break
            if sum(each.miss <= NEAR for each in lines) == MOST_OFFERS:
                break
        while unchecked := [line for line in _nearest(lines) if len(line.best.winners) < final]:
            if sum(line.search.battles for line in lines) >= MOST_IN_ALL:
                break
            probe(unchecked[0])
        aim.offers = [offer for offer in aim.offers if 2 * len(offer.winners) >= final] or aim.offers
        aim.searched = True

    def _lines(self, aim: Aim) -> Iterator[_Line]:
        assert self.main.tally
        now = self.main.tally.chance(aim.side)
        for lever in LEVERS if aim.miss(self.main) > CLOSE_ENOUGH else ():
            if changes := settings_of(lever, self.scenario, aim.side, aim.chance > now):
                trials = [self._like_main("offer", f"With {each.title}", each.apply(self.scenario)) for each in changes]
                for trial, change in zip(trials, changes, strict=True):
                    trial.change = change
                yield _Line(Search(len(changes), now, aim.chance), trials)

    def _offer(self, aim: Aim, trials: list[Trial]) -> None:
        offers = sorted((trial for trial in trials if aim.miss(trial) < aim.miss(self.main)), key=aim.miss)
        self.trials += [offer for offer in offers if not any(offer is known for known in self.trials)]
        aim.offers = offers

    def _like_main(self, kind: Kind, title: str, scenario: Scenario) -> Trial:
        return Trial(kind, title, scenario, self.main.captains, self.main.battles, self.main.seed)

    def _add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._jobs.append(lambda play: play(trial))


def _nearest(lines: list[_Line]) -> list[_Line]:
    ranked = sorted(lines, key=lambda line: line.miss)[:MOST_OFFERS]
    return [line for line in ranked if line.miss <= ranked[0].miss + NEAR]
