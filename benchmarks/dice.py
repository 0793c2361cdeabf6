"""Rolls, odds and imports."""

from functools import cache, partial
from statistics import median

import d20
import icepool
from msgspec.structs import replace

from benchmarks.measure import (
    clear_caches,
    command,
    python,
    report,
    report_time,
    seconds,
    shown,
    side_by_side,
    stat_block,
    typical,
)
from d6bridge import Code, CombinedAction, load_scenario, read_stat_blocks, roll, start
from d6bridge.advice.captains.book import book_plan
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.odds import points
from d6bridge.advice.odds.fire import fire_odds

HELPERS = ["2D+2", "3D", "4D+1", "3D+2", "5D", "2D", "4D", "3D+1", "4D+2", "2D+1", "5D+1"]


def by_icepool(skill, helpers, difficulty):
    """The same sum in icepool, each pool size worked out once. The Wild Die explodes to depth 9."""
    d6 = icepool.Die(range(1, 7))
    rethrown = d6.explode(depth=8)

    @cache
    def dice(count):
        plain = (count - 1) @ d6
        cancelled = d6.pool(count - 1).lowest(count - 2).sum() if count > 2 else icepool.Die([0])
        return d6.map(lambda wild: cancelled if wild == 1 else plain + 6 + rethrown if wild == 6 else plain + wild)

    bonus = sum((dice(code.dice) + code.pips) // 10 for code in map(Code.parse, helpers))
    total = bonus.map(lambda extra: dice(skill.dice - 1 + extra) + skill.pips)
    return float(total.probability(">=", difficulty))


def team_of_four():
    """Run in a fresh process: seconds for the very first odds, then with our caches emptied, then for icepool."""

    def ours():
        clear_caches()
        return seconds(lambda: CombinedAction(command="12D", skill="4D+2", helpers=HELPERS[:3]).chance(22))

    first = ours()
    print(first, median(ours() for _ in range(21)), seconds(partial(by_icepool, Code(4, 2), HELPERS[:3], 22)))


def run():
    fresh = [python("-c", "from benchmarks.dice import team_of_four; team_of_four()").split() for _ in range(7)]
    first, cold, theirs = (median(map(float, times)) for times in zip(*fresh, strict=True))
    for what, ours in (("cold", cold), ("the process's very first call", first)):
        figures = f"{shown(ours)} against {shown(theirs)}: {theirs / ours:.0f}x"
        report(f"Odds of a team of 4 against icepool, in a fresh process: {what}", figures)

    ours, theirs = side_by_side(
        lambda: [roll("5D+2") for _ in range(5000)], lambda: [d20.roll("4d6+1d6e6+2") for _ in range(5000)]
    )
    figures = f"{shown(ours / 5000)} against {shown(theirs / 5000)}: {theirs / ours:.1f}x"
    report('`roll("5D+2")` against d20', figures)

    for size in (6, 8, 10, 12):
        helpers, difficulty = HELPERS[: size - 1], 10 + 3 * size

        def cold(helpers=helpers, difficulty=difficulty):
            clear_caches()
            return seconds(lambda: CombinedAction(command="12D", skill="4D+2", helpers=helpers).chance(difficulty))

        peer = partial(by_icepool, Code(4, 2), helpers, difficulty)
        assert abs(peer() - CombinedAction(command="12D", skill="4D+2", helpers=helpers).chance(difficulty)) < 1e-6
        theirs, ours = typical(peer, 3), sorted(cold() for _ in range(21))[10]
        figures = f"{shown(ours)} against {shown(theirs)}: {theirs / ours:.0f}x"
        report(f"Odds of a team of {size}, cold, against icepool", figures)

    def afresh(battle, volley):
        points._odds.cache_clear()
        fire_odds(battle, [volley])

    battle = start(load_scenario("fleet"), 0)
    for shots in (1, 4):
        times = []
        for ship in battle.ships.values():
            known = with_assumed_orders(battle, ship.side)
            plan = book_plan(known, ship)
            forecast = Forecast(known, ship.name, replace(plan, shots=dict.fromkeys(plan.shots, shots)))
            times += [typical(partial(afresh, forecast.battle, volley)) for volley in forecast.volleys]
        report_time(f"Odds of a volley of {shots}, warm: slowest of {len(times)} in `fleet`", max(times))

    report_time("Reading a stat block, warm", typical(partial(read_stat_blocks, stat_block("Heron"))))
    ours, theirs = side_by_side(
        partial(command, "odds", "5D+2", "-d", 15), partial(python, "-c", "import numpy"), runs=15
    )
    figures = f"{shown(ours)} against {shown(theirs)}: {ours / theirs:.2f}x"
    report("`d6bridge odds` against `import numpy`", figures)
