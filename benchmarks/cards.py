"""The cards that players are offered: how soon they come, whether they differ, and how the first ones play."""

from collections import Counter
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import d20
from msgspec.structs import replace

from benchmarks.measure import report, shown
from benchmarks.rulings import is_warship
from benchmarks.ships import mirror, real_ships
from d6bridge import Advance, Declare, Plan, fight, load_scenario, play, start
from d6bridge.advice.advisor import Planner
from d6bridge.advice.autoplay import TURN_LIMIT, decide
from d6bridge.advice.forecast import with_assumed_orders
from d6bridge.advice.plays.coach import Coach
from d6bridge.advice.plays.play import LONG_SHOT, MOST_PLAYS
from d6bridge.advice.simulator import process_pool
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.legality import spent_already
from d6bridge.rules.stations import STATIONS
from d6bridge.rules.turn import DECISIONS
from d6bridge.table.views.stations.cache import StationViews
from tests.table.rig import Rig

BATTLES = 400
SHIPS = 30
FOUR_PLAYERS = {
    station: player
    for player in (("captain", "comms"), ("pilot", "sensors"), ("gunnery", "wing"), ("shields", "engineering"))
    for station in player
}


def first_cards(battle, name, players, most=1):
    """The plan of a crew that takes its first cards one station after another, and the cards that each saw."""
    known = with_assumed_orders(battle, battle.ships[name].side)
    ship, planner, seen = known.ships[name], Planner(known, name, players), {}
    draft = Plan(with_standing_orders(ship.crew, spent_already(known, ship)), speed=ship.speed)
    draft, shots = planner.complete(draft, players, (), players), {}
    for station in (station for station in STATIONS if station in players):
        coach = Coach(known, name, replace(draft, shots=shots), players, decided=list(seen), planner=planner)
        seen[station] = cards = coach.plays(station, most)
        if cards:
            shots = cards[0].fields.get("shots", shots)
            draft = planner.complete(replace(cards[0].applied(draft, station), shots=shots), players, (), players)
    return draft, seen


def wins(scenario, players, seed):
    """Whether the first ship's side beats the regular captain: with first cards, or else with the best captain."""
    battle, ours = start(scenario, seed), scenario.ship[0]
    while battle.phase != "over" and battle.turn <= TURN_LIMIT:
        if battle.phase not in DECISIONS:
            action = Advance()
        elif players and battle.phase != "slots" and battle.waiting[0] == ours.name:
            action = Declare(ours.name, first_cards(battle, ours.name, players)[0])
        else:
            action = decide(battle, "best" if battle.ships[battle.waiting[0]].side == ours.side else "regular")
        battle, _ = play(battle, action)
    return battle.winner == ours.side


def outcome(planner, plan, station, card):
    """What a card comes to, judged apart from the words on it."""
    forecast = planner.forecast(planner.complete(card.applied(plan, station), STATIONS, (), STATIONS))
    orders = frozenset(order for order in card.orders if order.do != "assist")
    place = round(forecast.ship.x), round(forecast.ship.y)
    return orders, place, forecast.plan.teams, round(forecast.dealt, 1), round(forecast.taken, 1)


def screens(scenario, seed):
    """Screens in the first turns of a battle, and those with a repeated outcome, repeated words or a long shot."""
    battle, name, counts = start(scenario, seed), scenario.ship[0].name, Counter()
    for step in fight(battle):
        if isinstance(step.action, Declare) and step.action.ship == name and battle.phase == "declare":
            plan, seen = first_cards(battle, name, FOUR_PLAYERS, MOST_PLAYS)
            planner = Planner(with_assumed_orders(battle, battle.ships[name].side), name, STATIONS)
            for station, cards in seen.items():
                if station in planner.forecast(plan).ship.budget.commanded or station == "captain":
                    outcomes = [outcome(planner, plan, station, card) for card in cards]
                    counts["screens"] += 1
                    counts["outcome"] += len(set(outcomes)) < len(cards)
                    counts["words"] += any(
                        a.title == b.title or words(a) == words(b) for a, b in combinations(cards, 2)
                    )
                    counts["long shot"] += any(c.chance is not None and c.chance < LONG_SHOT for c in cards[1:])
        if (battle := step.battle).turn > 4:
            break
    return counts


def words(card):
    return card.effect, card.also, card.price, card.roll


def a_roll():
    """What d20 takes just now, which a busy machine slows alike."""
    began = process_time()
    for _ in range(200):
        d20.roll("4d6+1d6e6+2")
    return (process_time() - began) / 200


def one_order_in_fleet(stations, turns=4):
    """Processor time from each of some taps until every station has its new cards."""
    with TemporaryDirectory() as folder:
        rig, times = Rig(Path(folder)).start("fleet"), {"card": [], "other": []}
        name, cache = next(iter(rig.battle.ships)), StationViews()
        ada = rig.player("Ada", *stations, ship=name)
        ada.do("prefer", ask_points=False, slot="first")

        def views():
            return cache.of(rig.game, ada.actor, sheets=False)

        def timed(kind, command):
            began = process_time()
            rig.table.do(ada.actor, command, rig.version)
            views()
            times[kind].append((process_time() - began, a_roll()))

        for _ in range(turns):
            rig.until_due(name)
            views()
            for station in stations:
                cards = cache.at(rig.game, name, station, at_once=False).plays
                if cards[1:]:
                    timed("other", cards[1].command)
                timed("card", cards[0].command)
            ada.do("ready", ship=name)
        rig.close()
    return times


def run():
    for who, stations in (("nine stations", STATIONS), ("eight and an automatic first officer", tuple(FOUR_PLAYERS))):
        for kind, times in one_order_in_fleet(stations).items():
            time, rolls = median(time for time, _ in times), median(time / roll for time, roll in times)
            what = f"Taking {'a first' if kind == 'card' else 'another'} card in `fleet`, until {who} have caught up"
            report(what, f"median {shown(time)}, or {rolls:,.0f} of d20's rolls")
    with process_pool(2) as pool:
        if ships := [mirror(sheet) for sheet in real_ships() if is_warship(sheet)][:SHIPS]:
            counts = sum(pool.map(screens, ships, range(len(ships))), Counter())
            for what, key in (("alike in outcome", "outcome"), ("alike in words", "words"), ("under 10%", "long shot")):
                report(f"Screens of real warships with a second card {what}", f"{counts[key]} of {counts['screens']}")
        for who, players in (("the best captain", None), ("four players' first cards", FOUR_PLAYERS)):
            won = sum(pool.map(partial(wins, load_scenario("duel"), players), range(BATTLES), chunksize=10))
            report(f"`duel` won against the regular captain by {who}", f"{won / BATTLES:.1%} of {BATTLES}")
