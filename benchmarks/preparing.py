"""What a gamemaster waits for between battles: balancing a fight, the builder's warning, and a campaign's page."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.measure import report, seconds, shown, typical
from d6bridge import load_scenario
from d6bridge.advice.forewarnings import forewarning
from d6bridge.advice.simulator import process_pool
from d6bridge.advice.studies import Study
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.scenario import Scenario
from tests.table.rig import Rig

BATTLES = 400
WORKERS = 2


def run():
    for name in ("duel", "blockade run", "fleet"):
        fair, first, whole, offers = balancing(load_scenario(name))
        figures = f"{shown(whole)} against {shown(fair)}: {whole / fair:.1f}x; first of {offers} in {shown(first)}"
        report(f'"Balance it" against "Is this fair?", `{name}`, moving the chance by 25 points', figures)
    slowest = max(seconds(lambda name=name: forewarning(load_scenario(name))) for name in Catalog().names(Scenario))
    report("The builder's unasked trial of a bundled scenario, at most", shown(slowest))
    (usual, quick), (large, slow) = campaign_page(1), campaign_page(10)
    sizes = f"{usual / 1000:.0f} KB in {shown(quick)}, then {large / 1000:.0f} KB in {shown(slow)}"
    report("The campaign's page, with 3 and 30 damaged ships, and 5 and 50 people", f"{sizes}: {large / usual:.1f}x")


def balancing(scenario):
    """Each has workers of its own to start, as at the table."""
    side, offered = scenario.player_sides[0], []
    study = Study(scenario, BATTLES, 1, dict.fromkeys(scenario.sides, "regular"))

    def play():
        began = perf_counter()
        with process_pool(WORKERS) as pool:
            study.run(
                pool, WORKERS, lambda _: study.aim and study.aim.offers and offered.append(perf_counter() - began)
            )
        return perf_counter() - began

    fair = play()
    now = study.main.tally.chance(side)
    study.balance(side, now - 0.25 if now > 0.6 else now + 0.25)
    whole = play()
    return fair, min(offered, default=whole), whole, len(study.aim.offers)


def campaign_page(times):
    people = [{"name": f"Hand {n}", "skills": {"repair": "4D", "command": f"{3 + n % 3}D"}} for n in range(5 * times)]
    damage = {"hull": 3, "engines": 1, "sensors": 2}
    ships = [{"name": f"Ship {n}", "class": "Meridian cruiser", "damage": damage} for n in range(3 * times)]
    reports = [
        {"title": f"Battle {n}: Victory", "lines": ["The party earned 1,000 credits."] * 6} for n in range(5 * times)
    ]
    names = [person["name"] for person in people]
    campaign = {
        "name": "Ours",
        "credits": 10**8,
        "people": names,
        "character": people,
        "ship": ships,
        "report": reports,
    }
    with TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch))
        rig.gm.do("open_campaign", campaign=rig.gm.save("campaign", campaign))
        size, time = len(rig.gm.get("/gm/campaign").content), typical(lambda: rig.gm.get("/gm/campaign"))
        rig.close()
    return size, time
