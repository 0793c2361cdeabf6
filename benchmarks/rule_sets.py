"""Whether every bundled scenario is still a fight under each bundled rule set, with regular captains."""

from benchmarks.measure import report
from d6bridge import simulate
from d6bridge.advice.simulator import process_pool
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario

BATTLES = 100  # enough to know any chance to within 10 points


def is_a_fight(scenario, tally):
    """Either side can win, and it is neither over at once nor endless. A lesson is meant to be won."""
    chance = tally.chance(scenario.player_sides[0])
    return 0.15 <= chance <= (1 if scenario.tip else 0.95) and 3 <= tally.mean_turns <= 15


def run():
    catalog, fights = Catalog(), []
    with process_pool(2) as pool:
        for name in catalog.names(Scenario):
            figures = []
            for rules in catalog.names(RuleSet):
                scenario = catalog.scenario(name, rules)
                regulars = dict.fromkeys(scenario.sides, "regular")
                tally = simulate(scenario, BATTLES, seed=1, captains=regulars, executor=pool, parallelism=2)
                fights.append(is_a_fight(scenario, tally))
                result = f"{tally.chance(scenario.player_sides[0]):.0%} in {tally.mean_turns:.1f} turns"
                figures.append(f"{rules}: {result}{'' if fights[-1] else ' (no fight)'}")
            report(f"The players win {name}", "; ".join(figures))
    report("Fights", f"{sum(fights)} of {len(fights)}")
