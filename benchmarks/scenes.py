"""The unequal scenes that groups play, between real ships with regular captains.

Real ships are read from the folder of stat blocks that D6BRIDGE_SHIPS names. Without it, the bundled ones stand in.
"""

import re
from collections import Counter
from functools import cache
from itertools import product
from random import Random

from msgspec.structs import replace

from benchmarks.measure import report
from benchmarks.ships import bundled_ships, has_kind, is_warship, real_ships
from d6bridge import Code, fight, start
from d6bridge.advice.simulator import process_pool
from d6bridge.rules.facts.fire import Damage, Shot
from d6bridge.rules.setup.adventure import Objective
from d6bridge.rules.setup.entries import ShipEntry, SquadronEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario

BATTLES = 200
GAP = 30
TURNS_TO_CAPTURE = 12
_TRADER = re.compile(r"freight|transport|haul|barge|container|lighter", re.I)


@cache
def fleet():
    return list(real_ships()) or bundled_ships()


def warships():
    return [sheet for sheet in fleet() if is_warship(sheet)]


def traders():
    return [sheet for sheet in fleet() if _TRADER.search(sheet.name) and not is_warship(sheet)]


def chase(hunter, quarry, goal, **entry):
    """Blue runs north, with red astern."""
    ships = ShipEntry("Quarry", "Prey", "blue", 0, GAP, **entry), ShipEntry("Hunter", "Warship", "red")
    objectives = (Objective("blue", "escape"), *([Objective("red", goal)] if goal else []))
    sheets = replace(quarry, name="Prey"), replace(hunter, name="Warship")
    return Scenario(name=f"{hunter.name} after {quarry.name}", sheets=sheets, ship=ships, objective=objectives)


def captures():
    for hunter, trader in product(warships(), traders()):
        if has_kind(hunter, "tractor") and hunter.space >= trader.space:
            yield chase(hunter, replace(trader, hyperdrive=0), "capture")


def escapes(goal=None):
    skills = dict.fromkeys(("starship gunnery", "starship shields", "astrogation"), Code(4))
    pilot = Character("Pilot", skills=skills | {"space transports": Code(6)})
    for hunter, trader in product(warships(), traders()):
        if trader.scale == "starfighter" and trader.hyperdrive:
            yield replace(chase(hunter, trader, goal, officers={"pilot": pilot.name}), character=(pilot,))


def stops():
    corvettes = [sheet for sheet in warships() if (sheet.length_m or 0) <= 200 and sheet.space >= 5]
    for hunter, trader in product(corvettes, traders()):
        if trader.scale == "capital" and trader.hyperdrive_multiplier and not trader.weapon:
            yield chase(hunter, trader, "disable")


def carrier_actions():
    fighters = [
        sheet for sheet in fleet() if sheet.scale == "starfighter" and sheet.space >= 7 and has_kind(sheet, "gun")
    ]
    draw = Random(1)
    for pair in product(warships(), repeat=2):
        sheets, ships = [], []
        for side, sheet, x in zip(("blue", "red"), pair, (-24, 24), strict=True):
            wing = SquadronEntry(f"{side} flight", f"{side} fighter")
            sheets += [replace(sheet, name=side), replace(draw.choice(fighters), name=wing.sheet)]
            ships.append(ShipEntry(side.title(), side, side, x, 0, 90 if x < 0 else 270, squadron=(wing,)))
        yield Scenario(name=" against ".join(sheet.name for sheet in pair), sheets=tuple(sheets), ship=tuple(ships))


def sample(scenarios, battles=BATTLES):
    return Random(2).choices(found, k=battles) if (found := list(scenarios)) else []


def outcome(scenario, seed, captain="regular"):
    """What there is to count in one battle."""
    found, fired, told = Counter(), set(), set()
    for step in fight(start(scenario, seed), dict.fromkeys(scenario.sides, captain)):
        for event in step.events:
            found["empty roll"] |= any(rolled.roll.pool.dice < 1 for rolled in event.rolls)
            if isinstance(event.fact, Shot):
                fired.add(event.about[1])
                told |= {event.about[1]} if isinstance(event.result, Damage) and event.result.losses else set()
    battle = step.battle
    squadrons = battle.squadrons.keys()
    found.update(battles=1, squadrons=len(squadrons), fired=len(fired & squadrons), told=len(told & squadrons))
    if quarry := battle.ships.get("Quarry"):
        taken = quarry.status in ("captured", "surrendered")
        found["taken"] = taken and battle.turn <= TURNS_TO_CAPTURE
        found["destroyed"] = quarry.status == "destroyed"
        found["destroyed at once"] = quarry.status == "destroyed" and battle.turn <= 2
        found["away"] = quarry.status in ("jumped", "withdrawn")
        found["stopped"] = battle.winner == "red" and quarry.status != "destroyed"
    return found


def wing_is_worth(scenario, seed):
    """Blue's win with its squadron against a twin with none."""
    blue, red = scenario.ship
    *_, last = fight(
        start(replace(scenario, ship=(blue, replace(red, sheet=blue.sheet, squadron=()))), seed),
        {"blue": "regular", "red": "regular"},
    )
    return Counter(battles=1, won=int(last.battle.winner == "blue"))


ROWS = (
    ("A warship with tractor beams is to capture a trader that cannot jump", captures, outcome,
     {"taken": f"taken within {TURNS_TO_CAPTURE} turns", "destroyed": "destroyed"}),
    (f"A light freighter with a 6D pilot runs from a warship {GAP} behind", escapes, outcome,
     {"destroyed at once": "destroyed by turn 2", "away": "get away"}),
    ("The same, when the warship is told to destroy it", lambda: escapes("destroy"), outcome,
     {"destroyed at once": "destroyed by turn 2", "away": "get away"}),
    ("A corvette is to stop an unarmed bulk freighter in open space", stops, outcome, {"stopped": "stopped"}),
    ("Two warships, each with a squadron", carrier_actions, outcome,
     {"empty roll": "of battles have a roll with no dice", "fired": "of squadrons fire", "told": "do damage"}),
    ("A warship with a squadron, against its twin with none", carrier_actions, wing_is_worth, {"won": "won"}),
)  # fmt: skip


def figures(counts, words):
    return "; ".join(
        f"{counts[key] / counts['squadrons' if key in ('fired', 'told') else 'battles']:.0%} {said}"
        for key, said in words.items()
    )


def run():
    with process_pool(2) as pool:
        for what, scenes, count, words in ROWS:
            if scenarios := sample(scenes()):
                counts = sum(pool.map(count, scenarios, range(BATTLES), chunksize=10), Counter())
                report(f"{what}: {BATTLES} battles", figures(counts, words))
