"""The costliest inputs that the limits allow, each in a process of its own so that its memory can be read."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.measure import BOOK, report, shown
from d6bridge import Unreadable, fight, load_scenario, start
from d6bridge.formats import toml
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.store.battle_file import MAX_BATTLE_BYTES, MAX_PART_BYTES, export_battle, import_battle
from d6bridge.store.battles import Battles
from d6bridge.store.database import Database
from d6bridge.store.filing import MAX_BATCH
from d6bridge.store.library import Library

ENVELOPE = b'{"format":"d6bridge battle","version":2,"battle":{"scenario":%b,"opening":0,"position":0,"steps":[%b]}}'


def dotted_keys(_):
    keys = (f"a{number}.b.c.d.e.f.g.h = {{}}\n" for number in range(toml.MAX_VALUES // 9 - 1))
    return partial(toml.parse, "[a.b.c.d.e.f.g.h]\n" + "".join(keys))


def one_name(count, database):
    return partial(Library(database).add, [Sheet("Heron", length_m=metres) for metres in range(count)])


def largest_export(database):
    """One battle's steps, over and over."""
    scenario = load_scenario("fleet")
    journal = Battles(database).create(scenario, before := start(scenario, 1))
    with database.transaction():
        for step in fight(before, BOOK):
            journal.append(before, step.action, step.battle, step.events, None)
            before = step.battle
        steps = list(journal.steps()) * int(0.97 * MAX_BATTLE_BYTES / len(export_battle(journal)))
        journal.drop_after(0)
        for number, step in enumerate(steps, 1):
            journal.put_step(number, step)
    return lambda: database.path.with_name("battle.json").write_bytes(export_battle(journal))


def largest_import(database):
    return partial(import_battle, database, database.path.with_name("battle.json").read_bytes())


def refused(database, scenario, steps):
    with suppress(Unreadable):
        import_battle(database, ENVELOPE % (scenario, steps))


def tiny_steps(database):
    step = b'{"turn":1,"name":"","action":0,"events":0,"change":0}'
    return partial(refused, database, b"0", b",".join([step] * (MAX_BATTLE_BYTES // (len(step) + 2))))


def empty_lists(database):
    return partial(refused, database, b"[%b0]" % (b"[[]]," * (MAX_PART_BYTES // 5 - 99)), b"")


CASES = {
    "TOML with the most dotted keys": dotted_keys,
    "Saving 1,600 ships of one name": partial(one_name, 1600),
    f"Saving {MAX_BATCH:,} ships of one name": partial(one_name, MAX_BATCH),
    "The largest battle file: export": largest_export,
    "The largest battle file: import": largest_import,
    "A battle file of nothing but tiny steps": tiny_steps,
    "A battle file of nothing but empty lists": empty_lists,
}


def measured(case, folder):
    with closing(Database(folder)) as database:
        work, began = case(database), process_time()
        work()
        time = process_time() - began
    return time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run():
    fresh = get_context("forkserver")  # a spawned process would report this one's peak memory as its own
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool,
    ):
        for what, case in CASES.items():
            time, megabytes = pool.submit(measured, case, Path(folder)).result()
            report(what, f"{shown(time)}, {megabytes:.0f} MB")
