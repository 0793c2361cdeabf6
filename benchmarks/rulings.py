"""Whether our rulings make a good game, as best captains play it.

Real ships are read from the folder of stat blocks that D6BRIDGE_SHIPS names. Without it, their rows are left out.
"""

from collections import Counter
from functools import partial

from msgspec.structs import replace

from benchmarks.measure import lines_of, report
from benchmarks.ships import is_warship, mirror, real_ships
from d6bridge import Advance, Declare, fight, load_scenario, play, start
from d6bridge.advice.autoplay import TURN_LIMIT, decide
from d6bridge.advice.forecast import with_assumed_orders
from d6bridge.advice.plays.coach import Coach
from d6bridge.advice.simulator import process_pool
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.facts.fire import NO_DAMAGE, Shot
from d6bridge.rules.legality import legal_plan
from d6bridge.rules.setup.entries import SquadronEntry
from d6bridge.rules.setup.settings import SomeSettings
from d6bridge.rules.stations import ESSENTIAL, LEADERS, OFFICERS, STATIONS
from d6bridge.rules.turn import DECISIONS

SENSIBLE = 1 / 3  # of what the best play gains over doing nothing
DUELS = 400
DUELS_A_SHIP = 20


def cruisers_with_squadrons():
    duel = load_scenario("duel")
    ships = (
        replace(entry, squadron=(SquadronEntry(f"{entry.name} flight", "Hornbill bomber"),)) for entry in duel.ship
    )
    return Catalog().completed(replace(duel, ship=tuple(ships)))


def steps_with_idle(scenario, officer, seed):
    """Blue's orders are the best captain's, less those of one officer."""
    battle = start(scenario, seed)
    while battle.phase != "over" and battle.turn <= TURN_LIMIT:
        action = decide(battle, "best") if battle.phase in DECISIONS else Advance()
        if isinstance(action, Declare) and (ship := battle.ships[action.ship]).side == "blue":
            orders = tuple(order for order in action.plan.orders if order.by != officer)
            action = Declare(ship.name, legal_plan(battle, ship, replace(action.plan, orders=orders)))
        battle, _ = play(battle, action)
        yield battle


def wins_with_idle(scenario, officer, seed):
    *_, last = steps_with_idle(scenario, officer, seed)
    return last.winner == "blue"


def choices(scenario, seed):
    """For the first ship: turns on which a station has two sensible plays, or a leader too few dice, and a new best."""
    battle, counts, last = start(scenario, seed), Counter(), {}
    name = scenario.ship[0].name
    for step in fight(battle):
        if isinstance(step.action, Declare) and step.action.ship == name and battle.phase == "declare":
            coach = Coach(with_assumed_orders(battle, battle.ships[name].side), name, step.action.plan)
            counts[None] += bool(last)
            for station in STATIONS:
                plays = coach.plays(station)
                sensible = [play for play in plays if play.worth > max(0, SENSIBLE * plays[0].worth)]
                best = sensible and (Counter(sensible[0].orders), sensible[0].fields)
                has_choice = len(sensible) > 1
                if station in LEADERS:
                    met = {(order.do, order.to) for play in plays for order in (*play.orders, *play.backing)}
                    has_choice = any((use.order.do, use.order.to) not in met for use in coach.uses(station))
                counts[station] += has_choice and last.get(station, best) != best
                last[station] = best
        battle = step.battle
    return counts


def declared(scenario, seed):
    """Turns with each kind of order, with the three orders, and in all; and shots, with those that did damage."""
    counts = Counter()
    for step in fight(start(scenario, seed)):
        if isinstance(step.action, Declare):
            orders, bridge = step.action.plan.orders, step.battle.ships[step.action.ship].bridge
            commanded = {order.to for order in orders if order.do == "command"}
            counts.update({"turns", *(order.do for order in orders)})
            counts["three orders"] += set(ESSENTIAL) <= {*commanded, *bridge.disabled}
        for event in step.events:
            if isinstance(event.fact, Shot):
                counts["shots"] += 1
                counts["damaging"] += event.fact.success and event.result != NO_DAMAGE
    return counts


def ending(scenario, seed):
    *_, last = fight(start(scenario, seed))
    return last.battle.turn, last.battle.winner


def report_duels(what, sheets, pool, shortest=4, **settings):
    scenarios = [replace(mirror(sheet), settings=SomeSettings(**settings)) for sheet in sheets]
    duels = [list(pool.map(partial(ending, scenario), range(DUELS_A_SHIP))) for scenario in scenarios]
    lengths = [sorted(turns if winner else TURN_LIMIT for turns, winner in ends)[len(ends) // 2] for ends in duels]
    settled = sum(shortest <= turns <= 12 for turns in lengths)
    drawn = sum(not winner for ends in duels for _, winner in ends) / (len(duels) * DUELS_A_SHIP)
    report(
        f"{what} whose median mirror duel is {shortest} to 12 turns",
        f"{settled} of {len(duels)}; {drawn:.1%} of duels drawn",
    )


def run():
    ambush, duel = load_scenario("ambush"), cruisers_with_squadrons()
    mixed = [
        *[duel, ambush] * 10,
        *[load_scenario("fleet")] * 4,
        *[lines_of(["Wren corvette"] * 4, ["Monolith battleship"])] * 6,
        *[lines_of(["Palisade frigate"] * 3, ["Shrike raider"] * 3)] * 6,
    ]
    with process_pool(2) as pool:

        def total(count, scenarios):
            return sum(pool.map(count, scenarios, range(len(scenarios))), Counter())

        used, shots = total(declared, mixed), total(declared, [ambush] * 60)
        report("Plans that give the three orders", f"{used['three orders'] / used['turns']:.1%} of {used['turns']:,}")
        report("Shots in `ambush` that do damage", f"{shots['damaging'] / shots['shots']:.1%} of {shots['shots']:,}")
        for officer in OFFICERS:
            wins = sum(pool.map(partial(wins_with_idle, duel, officer), range(DUELS), chunksize=20))
            report(f"Mirror duels won with no orders from {officer}", f"{wins / DUELS:.0%} of {DUELS}")
        fresh = total(choices, [duel, ambush] * 20)
        for station in STATIONS:
            report(f"Turns with a real choice and a new best play: {station}", f"{fresh[station] / fresh[None]:.0%}")
        outgunned = list(pool.map(partial(ending, lines_of(["Wren corvette"], ["Monolith battleship"])), range(40)))
        report("A corvette against a battleship: longest of 40", f"{max(turns for turns, _ in outgunned)} turns")
        unarmed = mirror(replace(lines_of(["Aviary carrier"], ["Aviary carrier"]).sheets[0], weapon=()))
        report("Two unarmed carriers", f"over in {ending(unarmed, 1)[0]} turns")
        if sheets := list(filter(is_warship, real_ships())):
            report_duels("Real warships", sheets, pool)
            report_duels("By bands, real warships", sheets, pool, 3, capital_damage="bands")
    for kind in sorted(ORDER_RULES, key=lambda kind: -used[kind]):
        report(f"Turns with an order to `{kind}`", f"{used[kind] / used['turns']:.1%}")
