"""Every figure that a forecast gives, against many plays of the real rules.

The seeds are fixed, so a run never varies. For a finer comparison, set D6BRIDGE_PLAYS to some thousands.
"""

import os
from itertools import cycle, product
from random import Random
from statistics import fmean, pstdev

import pytest
from msgspec.structs import asdict, replace

from d6bridge.advice.captains.book import book_plan
from d6bridge.advice.forecast import Forecast, with_assumed_orders
from d6bridge.advice.odds.fire import aim_of
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.play import Harm
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.actions import Advance
from d6bridge.rules.damage.condition import is_stalled
from d6bridge.rules.damage.model import ION_TO_STALL
from d6bridge.rules.facts.departments import Attempted, Repaired
from d6bridge.rules.facts.fire import CraftDamage, Shot
from d6bridge.rules.orders import Order, Plan, Team
from d6bridge.rules.play import play
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.units import Ship
from tests.effects import random_effect
from tests.support import (
    CANNON,
    DART,
    GUN,
    Turn,
    armed,
    battle_of,
    chances,
    craft,
    duel,
    flights,
    oracle,
    person,
    plan,
    quiet,
    ship,
)

pytestmark = pytest.mark.slow

PLAYS = int(os.environ.get("D6BRIDGE_PLAYS", 300))
COMBAT, FULL = (Order("pilot", "evade", mode=mode) for mode in ("combat", "full"))


def assert_chance(shown, happened, what):
    """Within four standard deviations, and a play or two for chances near the ends."""
    happened = list(map(bool, happened))
    room = 4 * (len(happened) * max(0, shown * (1 - shown))) ** 0.5 + 2
    assert abs(sum(happened) - shown * len(happened)) <= room, f"{what}: shown {shown:.3f}, was {fmean(happened):.3f}"


def assert_mean(shown, values, what, rounding=0):
    room = (4 * pstdev(values) + 0.3) / len(values) ** 0.5 + rounding
    assert abs(fmean(values) - shown) <= room, f"{what}: shown {shown:.2f}, was {fmean(values):.2f}"


def plays_of(battle, until):
    """The battle and its events, once for each seed, at the first moment for which `until` holds."""
    for seed in range(PLAYS):
        played, told = replace(battle, seed=seed), []
        while played.phase != "over" and played.turn == battle.turn and not until(played):
            played, events = play(played, Advance())
            told += events
        yield played, told


def declared(battle, until="resolve", **plans):
    return Turn(
        battle, order=list(plans) + [name for name in battle.ships if name not in plans], until=until, **plans
    ).battle


def forecast_of(battle, name="Ash"):
    """On the truth, since what a side does not know is no fault of the odds."""
    return Forecast(battle, name, battle.ships[name].plan)


# Gunfire

ATTACKERS = ("bridge", "gun team", "joint fire", "wing", "craft")
TARGETS = ("ship", "squadron", "craft")
WEAPONS = ("gun", "ion", "tractor", "missile", "aimed")
RULE_SETS = ("Full game", "Lean game", "Revised edition")
SETTINGS = list(product(("cancel", "explode", "off"), (True, False)))
CREW = [person("Oda", command="3D", gunnery="4D"), person("Pike", gunnery="4D"), person("Quill", gunnery="3D")]


def shooting(attacker, target, weapon, rng, **settings):
    """Ash fires the `weapon` at Birch or its squadron, and then a plain gun, about evenly matched."""
    is_small, mark = attacker in ("wing", "craft"), "Wasps" if target == "squadron" else "Birch"
    scale = "capital" if target == "ship" else "starfighter"
    plain = CANNON | {"scale": scale, "damage": "4D", "fire_control": "1D+1", "arcs": {"front": 1 if is_small else 3}}
    first = plain | {"name": "Torpedo" if weapon == "missile" else "First"}
    first |= {"kind": weapon} if weapon in ("ion", "tractor") else {"fire_control": "5D"} if weapon == "aimed" else {}
    guns, battery, system = (
        {"weapon": [first, plain]},
        f"{first['name']} (front)",
        "engines" if weapon == "aimed" else None,
    )
    dodge, shots = rng.choice([(), (COMBAT,), (COMBAT,), (FULL,)]), {first["name"]: 2, "Gun": 2}

    place = {"y": 10, "heading": rng.choice([90, 180])}
    if target == "craft":
        birch = craft(
            "Birch", "red", {"hull": "3D", "maneuverability": "1D"}, damage={"hull": rng.choice([0, 1, 2])}, **place
        )
    else:
        sheet = {"hull": "2D+1", "length_m": 0, "shields": "1D", "maneuverability": None, "space": 20}
        birch = ship("Birch", "red", sheet, squadron=flights("Wasps", fighters=2) * (target == "squadron"), **place)
    plans, ours = {}, [ship("Ash", "blue", guns, aboard=["Oda", "Pike", "Quill"])]
    aimed = (Order("gunnery", "detail", battery=battery, system=system, shots=2),) if system else ()
    own = plan(*aimed, Order("gunnery", "assist", roll="to_hit"), target=mark, shots=shots)
    if attacker == "bridge" and rng.random() < 0.3:
        own = replace(own, orders=(*own.orders, FULL))
    elif attacker == "gun team":
        own = replace(own, teams=(Team(("Oda", "Pike", "Quill"), battery=GUN if system else battery),))
    elif attacker == "joint fire":
        link, join = (
            Order("comms", "link"),
            Order("gunnery", "coordinate_fire", battery=GUN, ally="Elm", ally_battery=GUN),
        )
        own = plan(*own.orders[3:], link, Order("comms", "coordinate"), join, also="comms", target=mark, shots=shots)
        ours.append(ship("Elm", "blue", {"weapon": [plain]}, x=-3))
        plans = {"Elm": plan(link, also="comms", target=mark)}
    elif attacker == "wing":  # two squadrons, which come in on different arcs
        ours = [
            ship(
                "Ash", "blue", {"weapon": [plain]}, squadron=[{"name": n, "class": "Kite", "fighters": 2} for n in "XY"]
            )
        ]
        ours.append(
            ({"name": "Far", "class": "Kite", "side": "blue", "x": -900}, DART | {"name": "Kite", "weapon": [first]})
        )
        mission = Order("wing", "mission", squadron="X", target=mark, system=system)
        own = plan(mission, Order("wing", "assist", roll="to_hit"), also="wing", target=mark, shots={"Gun": 2})
    elif attacker == "craft":
        ours = [craft("Ash", "blue", guns | {"crew": {"grade": "7D"}})]
        fire = Order("gunnery", "fire", battery=battery, target=mark, shots=2, system=system)
        own = Plan((fire, Order("gunnery", "fire", battery=GUN, target=mark)), target=mark)
    battle = battle_of(*ours, birch, people=CREW, **settings)
    if attacker == "wing":
        battle.squadrons["Y"].x, battle.squadrons["Y"].y = 12, 10
    battle.ships["Birch"].speed = 3  # which a missile finds harder
    evading = Plan(dodge, shots={"Sting": 0}) if target == "craft" else quiet(*dodge)
    plans = {"Ash": own, **plans} if rng.random() < 0.5 else {**plans, "Ash": own}
    return declared(battle, **plans, Birch=evading)


def assert_fire(odds, start, ends, shots, what):
    """`ends` are the target after each play, and `shots` the events of the shots that have this aim."""

    def lost(end, *parts):
        return sum(end.damage.get(part, 0) - start.damage.get(part, 0) for part in parts)

    assert_chance(odds.hit, (any(event.fact.success for event in each) for each in shots), f"{what}, hit")
    if odds.bands:
        told = [{event.result.band for event in each if isinstance(event.result, CraftDamage)} for each in shots]
        harms = {"light", "heavy", "severe", "destroyed", "aimed", "ionized"}
        is_held = [odds.aim == "tractor" and any(getattr(e.result, "holds", False) for e in each) for each in shots]
        harmed = [bool(bands & (harms | {"held"})) or held for bands, held in zip(told, is_held, strict=True)]
        assert_chance(odds.harm, harmed, f"{what}, harm")
        if odds.aim == "hull":
            assert_mean(odds.mean, [lost(end, "hull") for end in ends], f"{what}, steps")
            for band, worse in (("light", {"heavy", "severe", "destroyed"}), ("heavy", {"severe", "destroyed"})):
                assert_chance(odds.bands[band], (band in each and not each & worse for each in told), f"{what}, {band}")
        if odds.aim == "ion":
            stalled = (end.fighting and (end.frozen_until or is_stalled(end)) for end in ends)
            assert_chance(odds.finish, stalled, f"{what}, stall")
    elif odds.aim == "tractor":
        assert_chance(odds.finish, (end.held for end in ends), f"{what}, hold")
    elif odds.aim == "ion":
        most = ION_TO_STALL - sum(start.ion) if isinstance(start, Ship) else 1000
        assert_mean(odds.mean, [min(most, end.ion[1]) for end in ends], f"{what}, ion")
        assert_chance(odds.finish, map(is_stalled, ends), f"{what}, stall")
    else:
        assert_chance(odds.past.at_least(1), (lost(end, odds.aim) for end in ends), f"{what}, past the shields")
        assert_mean(odds.past.mean, [lost(end, odds.aim) for end in ends], f"{what}, points past the shields")
        if odds.aim == "hull":
            done = [lost(end, "hull", *(part for part in end.damage if part.endswith("shields"))) for end in ends]
            assert_mean(odds.mean, done, f"{what}, points")
            assert_chance(odds.harm, done, f"{what}, harm")
    if odds.aim == "hull":
        assert_chance(odds.destroy, (not end.fighting for end in ends), f"{what}, destroy")


def assert_gunfire(battle, what):
    forecast, ours = forecast_of(battle), {"Ash", "Elm"}
    plays = list(plays_of(battle, lambda now: not ours.intersection(now.waiting) or now.phase != "resolve"))
    aims = {(volley.attacker.name, volley.battery.name): aim_of(volley) for volley in forecast.volleys}
    shots = [[event for event in events if isinstance(event.fact, Shot)] for _, events in plays]
    assert {(event.fact.unit, event.fact.battery) for each in shots for event in each} == set(aims), what
    for (name, aim), odds in forecast.results(forecast.volleys).items():
        own = [[event for event in each if aims[event.fact.unit, event.fact.battery] == aim] for each in shots]
        assert_fire(odds, battle.unit(name), [end.unit(name) for end, _ in plays], own, f"{what}, {aim}")
        if aim == "engines":
            assert figures.chance_to_wreck(forecast, forecast.volleys) == odds.past.at_least(1), what
        if aim == "hull":  # which is what a card leads with
            mean = None if odds.bands else forecast.dealt
            assert figures.harm_done(forecast, forecast.volleys) == Harm(name, odds.harm, mean, odds.destroy), what
    shown = forecast.to_hit(forecast.volleys[0])
    first = [next(rolled for rolled in each[0].rolls if rolled.kind == "to_hit") for each in shots]
    assert_chance(shown.chance, (each[0].fact.success for each in shots), f"{what}, first shot")
    assert_mean(shown.needed, [rolled.needed for rolled in first], f"{what}, number", rounding=0.5)
    assert shown.is_rough or sum(rolled.needed != shown.needed for rolled in first) < PLAYS / 30, what
    assert forecast.volleys[0].team or {rolled.roll.pool for rolled in first} == {shown.pool}, what


@pytest.mark.parametrize("target", [*TARGETS, "ship in bands"])
@pytest.mark.parametrize("attacker", ATTACKERS)
def test_gunfire(attacker, target):
    """The settings, the rule sets and random effects take turns, so that each meets every attacker and target."""
    rng = Random(f"{attacker} at {target}")
    settings = cycle(rng.sample(SETTINGS, len(SETTINGS)))
    names = {"ship": RULE_SETS[:2], "ship in bands": RULE_SETS[2:]}.get(target, RULE_SETS)
    weapons = WEAPONS if target.startswith("ship") else WEAPONS[:-1]
    for weapon, name, (wild, margin) in zip((*weapons, "gun", "gun")[:6], cycle(names), settings):
        rules = {
            key: value for key, value in asdict(Catalog().find(RuleSet, name).settings).items() if value is not None
        }
        battle = shooting(attacker, target.split()[0], weapon, rng, **rules | {"wild": wild, "margin_damage": margin})
        battle.effects = tuple(random_effect(rng, battle) for _ in range(rng.choice([0, 3])))
        assert_gunfire(battle, f"{weapon}, {name}, wild {wild}, margin {margin}")


@pytest.mark.parametrize("weapon", ["gun", "ion", "aimed"])
def test_gunfire_at_a_ship_that_is_hurt_already(weapon):
    battle = shooting("bridge", "ship", weapon, Random(1))
    birch = battle.ships["Birch"]
    birch.ion, birch.damage = (3, 0), {"hull": 3, "engines": 1} | {f"{arc} shields": 1 for arc in ("front", "right")}
    assert_gunfire(battle, weapon)


def test_the_total_for_several_targets_counts_each_point_once():
    sheet = {"weapon": [CANNON | {"arcs": {"front": 4}}, CANNON | {"name": "Flak", "fire_control": "6D"}]}
    battle = duel({"sheet": sheet}, {"sheet": {"space": 30}}, ship("Cedar", "red", x=2, y=12))
    details = (
        Order("gunnery", "detail", battery="Flak (front)", system="engines"),
        Order("gunnery", "detail", battery=GUN, guns=2, target="Cedar"),
    )
    battle = declared(battle, Ash=plan(*details, target="Birch", shots={"Gun": 2}))
    ends = [end for end, _ in plays_of(battle, lambda now: "Ash" not in now.waiting)]
    done = [sum(sum(end.ships[name].damage.values()) for name in ("Birch", "Cedar")) for end in ends]
    assert_mean(forecast_of(battle).dealt, done, "dealt")


@pytest.mark.parametrize("order", [("Ash", "Birch"), ("Birch", "Ash")])
@pytest.mark.parametrize("rules", ["points", "bands"])
def test_the_fire_of_an_enemy_that_goes_by_the_book(order, rules):
    """Ash turns its side to Birch and angles its shields, which is too late if Birch acts first."""
    theirs = {"y": 19, "squadron": flights("Wasps"), "sheet": {"weapon": [CANNON | {"damage": "6D"}]}}
    battle = duel({"sheet": {"crew": {"shields": "30D"}}}, theirs, capital_damage=rules, wild="explode")
    ours = quiet(COMBAT, Order("shields", "brace", arcs=("left",)), turn=45, speed=6)
    battle = Turn(battle, order=order, until="declare").battle
    plans = {"Ash": ours, "Birch": book_plan(battle, battle.ships["Birch"])}
    battle = Turn(battle, until="resolve", **plans).battle
    battle.ships["Ash"].heading = 30
    forecast = Forecast(with_assumed_orders(battle, "blue"), "Ash", ours)
    plays = list(plays_of(battle, lambda now: now.phase == "records"))
    shots = [[event for event in events if isinstance(event.fact, Shot)] for _, events in plays]
    assert_fire(forecast.danger, battle.ships["Ash"], [end.ships["Ash"] for end, _ in plays], shots, "taken")
    assert forecast.taken == forecast.danger.mean > 0.2
    mean = forecast.taken if rules == "points" else None
    assert figures.harm_suffered(forecast) == Harm("Ash", forecast.danger.harm, mean, forecast.danger.destroy)


def test_the_fire_of_a_squadron_with_no_ship():
    strays = {"name": "Strays", "class": "Dart", "side": "red", "y": 6, "heading": 180}
    battle = battle_of(craft("Ash", "blue"), ship("Birch", "red", y=500), scene={"squadron": [strays]})
    battle = declared(battle, Ash=Plan((COMBAT,)))
    plays = list(plays_of(battle, lambda _: False))
    shots = [[event for event in events if isinstance(event.fact, Shot)] for _, events in plays]
    assert_fire(forecast_of(battle).danger, battle.ships["Ash"], [end.ships["Ash"] for end, _ in plays], shots, "taken")


# Every other roll


def busy_ship():
    """Its guns hang on a transfer, a hard turn, either of two scans, and getting through an earlier enemy's jamming."""
    ash = {"damage": {"hull": 2, "left shields": 3}, "sheet": {"command": "12D", "crew": {"grade": "4D+1"}}}
    scene = {
        "terrain": [{"kind": "asteroids", "radius": 2, "x": 3, "y": 1}, {"kind": "mines", "radius": 1, "x": 4, "y": 2}]
    }
    battle = duel(ash, {"x": 12, "y": 2, "sheet": {"hull": "20D"}}, scene=scene)
    scan = Order("sensors", "scan", target="Birch")
    orders = (
        Order("engineering", "transfer", take=("thrusters",), give=(GUN,)),
        Order("shields", "brace", arcs=("front", "left")),
        Order("shields", "backup", arc="left"),
        *(scan, scan, Order("sensors", "assist", roll="scan")),
        Order("comms", "decipher", target="Birch"),
    )
    battle = declared(battle, Ash=plan(*orders, also="engineering sensors comms", turn=64, speed=6))
    battle.ships["Birch"].jamming = 15
    return battle


@pytest.mark.parametrize("bands", [False, True])
def test_the_chance_that_an_asteroid_does_damage(bands):
    scene = {"terrain": [{"kind": "asteroids", "density": "thick", "radius": 2, "x": 0, "y": 3}]}
    battle = duel({"sheet": {"hull": "3D"}}, {"x": 90}, scene=scene, capital_damage="bands" if bands else "points")
    battle = declared(battle, Ash=quiet(speed=6))
    ends = (end.ships["Ash"] for end, _ in plays_of(battle, lambda now: "Ash" not in now.waiting))
    hazard = forecast_of(battle).hazard
    assert 0.1 < hazard < 0.9
    assert_chance(hazard, (ship.damage or any(ship.ion) or not ship.fighting for ship in ends), "an asteroid")


def test_each_roll_and_what_the_guns_count_on():
    battle = busy_ship()
    forecast = forecast_of(battle)
    [volley], counted_on = forecast.volleys, forecast.counts_on(["gunnery"])
    assert [roll.kind for roll in counted_on] == [
        "transfer",
        "maneuver",
        "asteroids",
        "resistance",
        "scan",
        "punch_through",
    ]
    made, as_shown = {roll.what: [] for roll in forecast.rolls}, []
    for end, events in plays_of(battle, lambda now: "Ash" not in now.waiting):
        rolls = [rolled for event in events for rolled in event.rolls if rolled.side == "blue"]
        for shown in forecast.rolls:
            alike = (r for r in rolls if (r.what, r.roll.pool, r.needed) == (shown.what, shown.pool, shown.needed))
            made[shown.what] += [(shown, rolled) for rolled in alike]
        shots = [(r.roll.pool, r.because[0][1]) for r in rolls if r.kind == "to_hit"]
        worked = {r.what for r in rolls if r.needed is not None and r.roll.reaches(r.needed)}
        is_unhurt = end.ships["Ash"].hull_left == forecast.ship.hull_left
        if is_unhurt and worked >= {roll.what for roll in counted_on if roll.needed}:
            assert shots == [(volley.attack, volley.difficulty)]
        as_shown += ["Scan" in worked] * is_unhurt
    for shown in (roll for roll in forecast.rolls if roll.needed is not None and roll.kind != "repair"):
        rolled = [rolled.roll for each, rolled in made[shown.what] if each is shown]
        assert len(rolled) > PLAYS / 10, shown.what
        assert_chance(shown.chance, (roll.reaches(shown.needed) for roll in rolled), shown.what)
        assert_mean(shown.mean, [roll.total for roll in rolled], shown.what)
    assert_chance(counted_on[-2].chance, as_shown, "either scan")


def mending(*orders, people=(), **fields):
    ash = {"damage": {"hull": 2, "engines": 1}, "aboard": [each["name"] for each in people]}
    return duel(ash, people=people), quiet(*orders, also="engineering", **fields)


def plotting(**fields):
    """The jump hangs on the plot, and on a sprint out of a gravity well."""
    battle = duel({"sheet": {"hyperdrive": 1}}, {"y": 60}, scene={"terrain": [{"kind": "gravity_well", "radius": 9}]})
    battle.ships["Ash"].jump_plot = 32
    return battle, quiet(Order("pilot", "plot_jump"), Order("pilot", "jump"), speed=12, **fields)


def outmatched():
    birch = {"resolve": "wary", "damage": {"hull": 7}, "sheet": {"weapon": [CANNON | {"damage": "2D"}]}}
    battle = Turn(
        duel(None, birch), {"Scan": 30}, Ash=quiet(Order("sensors", "scan", target="Birch"), also="sensors")
    ).battle
    return battle, quiet(Order("comms", "hail", target="Birch"), also="comms")


def mended(part):
    return lambda end, events: any(
        isinstance(e.fact, Repaired) and e.fact.part == part and e.fact.points for e in events
    )


REPAIR, SMITHS = Order("engineering", "repair", part="hull"), [person(n, repair="4D", command="4D") for n in "AB"]
TROOPS = {"sheet": {"troops": 45, "complement": 10}}
# What is ordered last, and how to tell that it came off.
ORDERS = {
    "repairs that add up": (lambda: mending(REPAIR, repair="hull"), mended("hull")),
    "a repair beside the free one": (
        lambda: mending(replace(REPAIR, part="engines"), repair="hull"),
        mended("engines"),
    ),
    "a team's repair": (lambda: mending(REPAIR, people=SMITHS, teams=(Team(("A", "B")),)), mended("hull")),
    "jump": (plotting, lambda end, _: end.ships["Ash"].status == "jumped"),
    "two scans": (
        lambda: (duel(), quiet(*[Order("sensors", "scan", target="Birch")] * 2, also="sensors")),
        lambda end, _: "Birch" in end.ships["Ash"].weak_points,
    ),
    "ram": (
        lambda: (
            duel({"sheet": {"crew": {"piloting": "3D+1"}}}, {"y": 5}),
            quiet(Order("pilot", "ram", target="Birch")),
        ),
        lambda _, events: any(rolled.kind == "impact" for event in events for rolled in event.rolls),
    ),
    "hail": (outmatched, lambda end, _: end.ships["Birch"].status == "surrendered"),
    "jam": (
        lambda: (duel(), quiet(Order("comms", "jam"), also="comms")),
        lambda end, _: end.ships["Birch"].jammed,
    ),
    "act later": (
        lambda: (duel({"sheet": {"tactics": "5D"}}), quiet(Order("captain", "tactics", mode="later"))),
        lambda _, events: any(getattr(event.fact, "success", False) and event.kind == "tactics" for event in events),
    ),
}


@pytest.mark.parametrize("name", ORDERS)
def test_the_chance_of_an_order(name):
    scene, came_off = ORDERS[name]
    battle, orders = scene()
    birch = quiet(COMBAT, *[Order("comms", "link")] * (name == "jam"), also="comms")
    battle = declared(battle, until="tactical" if name == "act later" else "resolve", Ash=orders, Birch=birch)
    shown = forecast_of(battle).chance_of(orders.orders[-1])
    assert 0.05 < shown < 0.95
    assert_chance(shown, (came_off(*played) for played in plays_of(battle, lambda _: False)), name)


class Tied(Turn):
    def _answer(self, request, order):
        return super()._answer(request, order) or request.needed or 12


@pytest.mark.parametrize("name", ["ram", "hail", "jam", "act later"])
def test_a_contest_counts_a_tie_as_the_rules_do(name):
    """Too fine a point for so few plays, so the rules are asked who wins one, and icepool does the rest."""
    scene, came_off = ORDERS[name]
    battle, orders = scene()
    birch = quiet(COMBAT, *[Order("comms", "link")] * (name == "jam"), also="comms")
    waiting = declared(battle, until="tactical" if name == "act later" else "resolve", Ash=orders, Birch=birch)
    [shown] = forecast_of(waiting).rolls_for(orders.orders[-1])
    tied = Tied(battle, hands=["Ash"] * (name == "hail"), Ash=orders, Birch=birch)  # a player is never made to give in
    ours, theirs = (oracle(pool.dice, pool.pips) for pool in (shown.pool, shown.against))
    wins = ours >= theirs if came_off(tied.battle, tied.events) else ours > theirs
    assert shown.chance == pytest.approx(chances(wins)[True])


@pytest.mark.parametrize("total", [19, 20])
def test_a_deception_needs_the_number_that_its_chance_is_for(total):
    orders = quiet(Order("captain", "tactics", mode="deceive"))
    [shown] = forecast_of(declared(duel(), until="tactical", Ash=orders)).rolls_for(orders.orders[-1])
    [told] = [event.fact for event in Turn(duel(), {"Deceive": total}, Ash=orders).events if event.kind == "tactics"]
    assert told.success == (total >= shown.needed)
    assert shown.chance == pytest.approx(chances(oracle(shown.pool.dice, shown.pool.pips) >= shown.needed)[True])


def test_a_craft_must_beat_the_beam_that_holds_it():
    battle = battle_of(craft("Ash", "blue"), craft("Birch", "red", armed(kind="tractor"), y=3, heading=180))
    battle.ships["Ash"].held, battle.ships["Ash"].held_by = True, "Birch"
    orders = Plan((Order("pilot", "struggle"),))
    [shown] = Forecast(battle, "Ash", orders).rolls_for(orders.orders[0])
    ours, theirs = (oracle(pool.dice, pool.pips) for pool in (shown.pool, shown.against))
    assert [fact.success for fact in Tied(battle, {"Struggle": 12}, Ash=orders).facts(Attempted)] == [False]
    assert shown.chance == pytest.approx(chances(ours > theirs)[True])


@pytest.mark.parametrize(
    ("objectives", "gap"),
    [([], ("Birch", 5)), ([{"side": "blue", "goal": "reach", "x": 0, "y": 30, "radius": 4}], ("the goal", 21))],
)
def test_the_gap_is_what_the_move_leaves(objectives, gap):
    battle = declared(duel(scene={"objective": objectives}), Ash=quiet(speed=5))
    assert figures.gap_after(forecast_of(battle)) == (gap[0], pytest.approx(gap[1]))


def test_a_leader_alone_rolls_without_the_die_for_commanding():
    battle, orders = mending(REPAIR, people=SMITHS, teams=(Team(("A", "B")),))
    [led] = [roll for roll in forecast_of(declared(battle, Ash=orders)).rolls if roll.by_team]
    assert led.alone == pytest.approx(chances(oracle(4) >= led.needed)[True])


def test_what_an_order_is_said_to_change():
    brace = Order("shields", "brace", arcs=("front",))
    heavy = {"sheet": {"weapon": [CANNON | {"damage": "7D"}]}}
    known = with_assumed_orders(duel(heavy, heavy), "blue")
    known.order = ("Ash", "Birch")
    before, after = Forecast(known, "Ash", quiet()), Forecast(known, "Ash", plan(brace))
    more, less = round(after.dealt), round(before.taken - after.taken)
    assert figures.change(before, after)[0] == [
        f"we do about {more} more damage this turn",
        f"we take about {less} less damage this turn",
    ]


def test_the_chance_of_passing_mines_unhurt():
    battle = duel({"sheet": {"hull": "6D"}}, {"y": 40}, scene={"terrain": [{"kind": "mines", "radius": 2, "y": 4}]})
    battle = declared(battle, Ash=quiet(speed=6))
    [shown] = forecast_of(battle).rolls
    ends = plays_of(battle, lambda now: "Ash" not in now.waiting)
    assert_chance(shown.chance, (not end.ships["Ash"].damage for end, _ in ends), "mines")
