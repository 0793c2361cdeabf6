"""How quick the advisor is, and how strong."""

from functools import partial

from benchmarks.measure import BOOK, clear_caches, lines_of, report, report_time, seconds
from d6bridge import advise, fight, load_scenario, simulate, start
from d6bridge.advice.simulator import process_pool

OTHER_CLASSES = ("Palisade frigate", "Tempest battlecruiser", "Aviary carrier", "Shrike raider")


def run():
    for name, limit in (("ambush", 0.1), ("fleet", 0.3)):
        due = [step.battle for step in fight(start(load_scenario(name), 1), BOOK) if step.battle.phase == "declare"]
        times = [seconds(partial(advise, battle, battle.waiting[0])) for battle in due]
        report_time(f"Advice in `{name}`: slowest of {len(times)} states of one battle", max(times), limit)
        clear_caches()
        report_time(
            f"Advice in `{name}`, with every cache empty", seconds(partial(advise, due[0], due[0].waiting[0])), limit
        )

    with process_pool(2) as pool:
        for side, other in (("blue", "red"), ("red", "blue")):
            tally = simulate(load_scenario("duel"), 200, seed=1, captains={other: "book"}, executor=pool)
            report(
                f"Best captain as {side} in `duel`, 200 battles",
                f"wins {tally.chance(side):.1%}",
                "75%",
                tally.chance(side) >= 0.75,
            )
        for sheet in OTHER_CLASSES:
            tally = simulate(lines_of([sheet], [sheet]), 60, seed=1, captains={"red": "book"}, executor=pool)
            report(
                f"Best captain, two of {sheet}, 60 battles",
                f"wins {tally.chance('blue'):.1%}",
                "over half",
                tally.interval("blue")[0] > 0.5,
            )
