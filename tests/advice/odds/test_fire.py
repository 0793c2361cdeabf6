"""The odds of gunfire, against a brute force and against the engine's own volleys."""

from collections import Counter
from functools import cache
from itertools import product

import pytest
from msgspec.structs import replace

from d6bridge.advice.odds.fire import fire_odds
from d6bridge.dice.pool import Effort
from d6bridge.rules.actions import Advance, Spend
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.model import ION_TO_STALL
from d6bridge.rules.fire.aiming import volleys
from d6bridge.rules.orders import SLOT_STEPS, Order, Team
from d6bridge.rules.play import play
from d6bridge.rules.turn import do_task, slot_tasks
from tests.support import GUN, Turn, after, armed, chances, duel, flights, oracle, person, plan, quiet, ship

COMBAT, FULL = (Order("pilot", "evade", mode=mode) for mode in ("combat", "full"))
FRAIL = {"sheet": {"hull": "1D+1", "length_m": 0, "shields": "1D", "maneuverability": None, "crew": {"grade": "3D"}}}
TRIALS = 1500


def ready(battle, ash, birch):
    return Turn(battle, Ash=ash, Birch=birch, until="resolve").battle


def odds_of(battle):
    context = StepContext(battle)
    shooter = context.battle.ships[battle.waiting[0]]
    for task in slot_tasks(shooter, SLOT_STEPS[: SLOT_STEPS.index("guns")]):
        do_task(context, task)
    return fire_odds(context.battle, volleys(context.battle, shooter))


def brute_force(mode, wild, margin):
    """Two shots of 7D+1, damage 5D+2, at short range on a hull of 1D+1 behind shields of 1D."""

    @cache
    def points(extra, lost):
        dice, pips = divmod(max(0, 3 - lost), 3)
        beaten_by = oracle(5 + extra, 2, wild) - oracle(1 + dice, 1 + pips, wild)
        return chances(beaten_by.map(lambda by: min(7, lost + max(0, by) // 5)))

    result = Counter()
    for evasion, weight in chances(oracle(3, 0, wild)).items() if mode else [(0, 1)]:
        needed = 10 + evasion if mode == "full" else max(10, evasion)
        extras = Counter()
        for total, share in chances(oracle(7, 1, wild)).items():
            extras[None if total < needed else (total - needed) // 10 * margin] += share
        states = {0: weight}
        for _ in range(2):
            following = Counter()
            for (lost, share), (extra, likelihood) in product(states.items(), extras.items()):
                for total, part in ({lost: 1} if extra is None else points(extra, lost)).items():
                    following[total] += share * likelihood * part
            states = following
        result.update(states)
        result["hit"] += weight * (1 - extras[None] ** 2)
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "wild", "margin"),
    [(None, "off", True), ("combat", "cancel", True), ("full", "explode", True), ("combat", "off", False)],
)
def test_the_odds_agree_with_a_brute_force(mode, wild, margin):
    evasion = [Order("pilot", "evade", mode=mode)] if mode else []
    odds = odds_of(ready(duel(None, FRAIL, wild=wild, margin_damage=margin), plan(shots={"Gun": 2}), quiet(*evasion)))
    expected = brute_force(mode, wild, margin)
    assert dict(enumerate(odds.spread)) == pytest.approx({points: expected[points] for points in range(8)}, abs=1e-9)
    assert (odds.hit, odds.destroy) == pytest.approx((expected["hit"], expected[7]), abs=1e-9)


def gun_team():
    people = [person("Oda", 3, command="3D", gunnery="2D"), person("Pike", gunnery="4D"), person("Quill", gunnery="3D")]
    battle = duel({"aboard": ["Oda", "Pike", "Quill"]}, FRAIL | {"y": 40}, people=people)
    team = Team(("Oda", "Pike", "Quill"), battery=GUN)
    return ready(after(battle, Spend("Ash", "Oda", Effort(1))), plan(teams=(team,)), quiet(COMBAT))


def joint_fire():
    link, join = Order("comms", "link"), Order("gunnery", "coordinate_fire", battery=GUN, ally="Ash", ally_battery=GUN)
    battle = duel({"sheet": armed(arcs={"front": 3, "turret": 1})}, None, ship("Cedar", "blue", x=2))
    lead = plan(link, Order("comms", "coordinate"), join, FULL, also="comms")
    plans = {"Cedar": lead, "Ash": plan(link, also="comms"), "Birch": quiet(COMBAT)}
    return after(Turn(battle, order=["Cedar", "Ash", "Birch"], until="resolve", **plans).battle, Advance())


TWICE = plan(shots={"Gun": 2})
PIPS = [Order("gunnery", "assist", roll="to_hit")] * 4
AIMED = Order("gunnery", "detail", battery=GUN, system="engines")
NEARLY_DEAD = {"damage": {"hull": 12, "front shields": 5}}
CASES = {
    "combat evasion": lambda: ready(duel(), TWICE, quiet(COMBAT)),
    "undeclared evasion": lambda: ready(duel(), plan(*PIPS, shots={"Gun": 4}), quiet(auto_evade=True)),
    "full evasion": lambda: ready(duel(None, FRAIL), TWICE, quiet(FULL)),
    "own full evasion": lambda: ready(duel(None, FRAIL), plan(FULL), quiet(COMBAT)),
    "two batteries": lambda: ready(duel({"sheet": armed(arcs={"front": 8, "turret": 2})}), TWICE, quiet(COMBAT)),
    "no margin": lambda: ready(duel(None, FRAIL, margin_damage=False), TWICE, quiet()),
    "small guns": lambda: ready(duel({"sheet": armed(scale="starfighter")}, FRAIL), TWICE, quiet(FULL)),
    "squadron": lambda: ready(duel(None, {"squadron": flights("Wasps")}), replace(TWICE, target="Wasps"), quiet()),
    "ion": lambda: ready(duel({"sheet": armed(kind="ion")}, NEARLY_DEAD), TWICE, quiet(COMBAT)),
    "tractor": lambda: ready(duel({"sheet": armed(kind="tractor", damage="2D")}), TWICE, quiet(COMBAT)),
    "system": lambda: ready(duel(None, NEARLY_DEAD), plan(AIMED, target="Birch"), quiet()),
    "gun team": gun_team,
    "joint fire": joint_fire,
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_odds_agree_with_the_engines_own_volleys(case):
    battle = CASES[case]()
    odds, name = odds_of(battle), battle.ships["Ash"].plan.target or "Birch"
    hits, destroyed, points = 0, 0, Counter()
    for seed in range(TRIALS):
        played, events = play(replace(battle, seed=seed), Advance())
        target = played.unit(name)
        hits += any(event.kind == "hit" for event in events)
        destroyed += not target.fighting
        points[
            sum(target.damage.values())
            - sum(battle.unit(name).damage.values())
            + min(ION_TO_STALL, sum(target.ion))
            + target.held
        ] += 1

    def agree(count, chance):
        return abs(count - TRIALS * chance) <= 4 * (TRIALS * chance * (1 - chance)) ** 0.5 + 1

    assert sum(odds.spread) == pytest.approx(1, abs=1e-9)
    assert agree(hits, odds.hit)
    assert agree(destroyed, odds.destroy)
    for least in range(1, max(points) + 2):
        assert agree(sum(count for done, count in points.items() if done >= least), sum(odds.spread[least:])), least
