"""Many battles through the one engine, and what they add up to."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Generator, Mapping
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import partial
from math import sqrt
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from d6bridge.advice.autoplay import fought_out
from d6bridge.advice.captains import CAPTAINS, Captain
from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.deployment import start
from d6bridge.rules.facts.turn import Status
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle

MAX_BATTLES = 10_000_000
MAX_WORKERS = 256
MOST_ON_WINDOWS = 61  # it cannot wait on more handles
SAMPLES_KEPT = 3
BATCH_SECONDS = 0.2
Z_95 = 1.959964


class Tally(Struct):
    """What a number of battles came to. Its size does not grow with that number.

    `wins` has None for draws, `lengths` counts battles by turns, `endings` by how they ended, and
    `fates` by ship and by what became of it. `samples` has the lowest few battle numbers with each outcome.
    """

    battles: int = 0
    rolls: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    fates: Counter[tuple[str, Status]] = field(default_factory=Counter)
    samples: dict[str | None, list[int]] = {}

    @staticmethod
    def of(battle: Battle, number: int) -> Tally:
        assert battle.ending
        why = f"undecided after {battle.turn} turns" if battle.ending.reason == "called" else battle.ending.why
        ended = Counter([battle.winner]), Counter([battle.turn]), Counter([why]), Counter(battle.fates.items())
        return Tally(1, battle.rolls, *ended, {battle.winner: [number]})

    def __add__(self, other: Tally) -> Tally:
        samples = {
            outcome: sorted(self.samples.get(outcome, []) + other.samples.get(outcome, []))[:SAMPLES_KEPT]
            for outcome in self.samples | other.samples
        }
        return Tally(
            self.battles + other.battles,
            self.rolls + other.rolls,
            self.wins + other.wins,
            self.lengths + other.lengths,
            self.endings + other.endings,
            self.fates + other.fates,
            samples,
        )

    @property
    def draws(self) -> int:
        return self.wins[None]

    @property
    def losses(self) -> Counter[str]:
        """How often each ship was destroyed."""
        return Counter({ship: count for (ship, fate), count in self.fates.items() if fate == "destroyed"})

    def ending_shares(self) -> list[tuple[str, float]]:
        """Commonest first."""
        return [(why, count / self.battles) for why, count in sorted(self.endings.items(), key=lambda e: (-e[1], e[0]))]

    def fate_shares(self) -> list[tuple[str, float]]:
        """Each way in which a ship left the fight, such as `Tern jumped`, commonest first."""
        gone = [(f"{ship} {fate}", n) for (ship, fate), n in self.fates.items() if fate not in ("fighting", "absent")]
        return [(what, count / self.battles) for what, count in sorted(gone, key=lambda e: (-e[1], e[0]))]

    @property
    def mean_turns(self) -> float:
        return sum(turns * count for turns, count in self.lengths.items()) / self.battles

    def chance(self, side: str | None) -> float:
        return self.wins[side] / self.battles

    def interval(self, side: str | None) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1 and after few battles."""
        share, spread = self.chance(side), Z_95**2 / self.battles
        reach = sqrt(spread * share * (1 - share) + spread**2 / 4)
        return max(0, (share + spread / 2 - reach) / (1 + spread)), min(1, (share + spread / 2 + reach) / (1 + spread))


class Batch(NamedTuple):
    tally: Tally
    winners: list[str | None]


def battle_seed(seed: int, number: int) -> int:
    """The seed with which `start` replays one battle of a simulation."""
    return seed * MAX_BATTLES + number


def simulate(
    scenario: Scenario,
    battles: int = 200,
    *,
    seed: int = 0,
    captains: Mapping[str, Captain] | None = None,
    executor: Executor | None = None,
    parallelism: int | None = None,
) -> Tally:
    """Play so many battles. The result depends on the seed, and not on the executor or its workers.

    `parallelism` is how many of the executor's workers to keep busy: by default, as many as this machine has cores.
    """
    check_request(scenario, battles, captains := dict(captains or {}))
    workers = (parallelism or os.cpu_count() or 1) if executor else 1
    return sum((batch.tally for batch in batches(scenario, range(battles), seed, captains, executor, workers)), Tally())


def check_request(scenario: Scenario, battles: int, captains: Mapping[str, Captain]) -> None:
    if not 1 <= battles <= MAX_BATTLES:
        raise Unreadable(f"The number of battles must be from 1 to {MAX_BATTLES:,}.")
    sides = start(scenario, 0).sides
    for side, captain in captains.items():
        if side not in sides:
            raise Unreadable(unknown("side", side, sides))
        if captain not in CAPTAINS:
            raise Unreadable(unknown("captain", captain, CAPTAINS))


def batches(
    scenario: Scenario,
    numbers: range,
    seed: int,
    captains: Mapping[str, Captain],
    executor: Executor | None,
    workers: int,
) -> Generator[Batch, None, None]:
    """The battles with these numbers, in order and a few times a second. Close it to cancel."""
    play = partial(_play_batch, scenario, seed, dict(captains))
    size, most_running = 1, workers
    running: deque[Future[tuple[Batch, float]]] = deque()
    try:
        while numbers or running:
            while numbers and len(running) < most_running:
                count = max(1, min(size, len(numbers) // (2 * workers)))  # smaller near the end, to finish together
                running.append(executor.submit(play, numbers[:count]) if executor else _done(play(numbers[:count])))
                numbers = numbers[count:]
            batch, seconds = running.popleft().result()
            size = max(1, min(4 * size, int(batch.tally.battles * BATCH_SECONDS / max(seconds, 1e-6))))
            most_running = 2 * workers if executor else 1  # batches to spare, so that no worker waits for a slow one
            yield batch
    finally:
        for future in running:
            future.cancel()


def _done(result: tuple[Batch, float]) -> Future[tuple[Batch, float]]:
    future: Future[tuple[Batch, float]] = Future()
    future.set_result(result)
    return future


def _play_batch(scenario: Scenario, seed: int, captains: dict[str, Captain], numbers: range) -> tuple[Batch, float]:
    began, tally, winners, opening = time.perf_counter(), Tally(), [], start(scenario, 0)
    for number in numbers:
        battle = fought_out(replace(opening, seed=battle_seed(seed, number)), captains)
        tally += Tally.of(battle, number)
        winners.append(battle.winner)
    return Batch(tally, winners), time.perf_counter() - began


def process_pool(workers: int) -> ProcessPoolExecutor:
    """Local workers that give way to other programs, leave Ctrl-C to their parent, and do not outlive it."""
    if not 1 <= workers <= MAX_WORKERS:
        raise Unreadable(f"The number of workers must be from 1 to {MAX_WORKERS}.")
    if sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_become_worker)


def _become_worker() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
