"""The exact odds of a ram, a hail and a boarding, each of which turns on the enemy's rolls too."""

from collections import defaultdict
from collections.abc import Callable, ItemsView, Iterator
from functools import lru_cache
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.odds.fire import evasion_distribution
from d6bridge.advice.odds.teams import team_distribution
from d6bridge.dice.odds import distribution, opposed_chance
from d6bridge.dice.pool import Pool, Wild
from d6bridge.rules.departments.boarding import (
    BOARDING_RANGE,
    LEAD_DIFFICULTY,
    after_round,
    boarders_won,
    boarding_obstacle,
    boarding_of,
    loss_pools,
)
from d6bridge.rules.departments.parley import hail_pools
from d6bridge.rules.departments.ramming import closing_speed, ram_damage
from d6bridge.rules.fire.evasion import piloting_pool
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.space.paths import is_touching
from d6bridge.rules.state import Battle, Boarding
from d6bridge.rules.units import Ship


class Venture(Struct, frozen=True):
    """`note` says what is at stake, or why there is no chance."""

    order: Order
    what: str
    chance: float
    note: str


def ventures(known: Battle, ahead: Battle, name: str) -> Iterator[Venture]:
    """`ahead` is the battle as a forecast leaves it: with the ship's plan, and the moves made."""
    ship = ahead.ships[name]
    for kind, weigh in (("ram", _ram), ("hail", _hail), ("board", _board)):
        for order in ship.budget.given[kind]:
            pose = ahead.ship(str(order.target)).pose  # the forecast has let every order succeed, so the rest is spoilt
            target = replace(known.ship(str(order.target)), x=pose.x, y=pose.y, heading=pose.heading)
            yield Venture(order, f"{order.rule.title} {target.name}", *weigh(known, ship, target))


def _ram(known: Battle, ship: Ship, target: Ship) -> tuple[float, str]:
    if not is_touching(ship, target):
        return 0, f"{target.name} is out of reach, unless it comes closer first."
    pool, closing = piloting_pool(known, ship, "ram"), closing_speed(ship, target)
    beaten_by = distribution(pool, known.settings.wild) - evasion_distribution(known, target)
    dealt, taken = ram_damage(ship, target, closing).code, ram_damage(target, ship, closing).code
    return beaten_by.at_least(0) * (
        pool.dice > 0
    ), f"Once you reach it. It takes {dealt} of damage, and you take {taken}."


def _hail(known: Battle, ship: Ship, target: Ship) -> tuple[float, str]:
    if not (pools := hail_pools(known, ship, target)):
        return 0, f"As far as your scans show, {target.name} is not yet hurt and outmatched enough to listen."
    note = f"Your captain's {pools[0].code} against {pools[1].code}, if theirs is as steady as most."
    return opposed_chance(*pools, known.settings.wild), note


def _board(known: Battle, ship: Ship, target: Ship) -> tuple[float, str]:
    wild, team, led = known.settings.wild, ship.plan.team_for("board"), 0.0
    boarding, obstacle = boarding_of(ship, target, team, known.boardings), boarding_obstacle(known, ship, target)
    strengths = f"{boarding.strength[0]:g} against {boarding.strength[1]:g}"
    if not within(distance(ship, target), BOARDING_RANGE):
        return 0, f"{obstacle} The strengths would be {strengths}."
    if team:
        helpers, _, pool = team_pools(ship, team, team.skill, Pool(0, 0))
        led = team_distribution(pool, list(helpers.values()), wild).at_least(LEAD_DIFFICULTY)
    chance = (1 - led) * boarding_chance(boarding, wild)
    chance += led and led * boarding_chance(replace(boarding, well_led=True), wild)
    note = f"To take it, with a strength of {strengths}."
    return chance, f"{note} But not as things stand: {obstacle}" if obstacle else note


@lru_cache(maxsize=4096)
def boarding_chance(boarding: Boarding, wild: Wild) -> float:
    """That the boarders take the ship, following every way that the fight can stand after each round."""
    taken, rounds, fights = 0.0, boarding.rounds, {boarding.left: 1.0}
    while fights:
        following: dict[tuple[int, int], float] = defaultdict(float)
        for left, chance in fights.items():
            fight = replace(boarding, left=left, rounds=rounds)
            if (won := boarders_won(fight)) is not None:
                taken += chance * won
                continue
            for (one, first), (other, second) in product(*_survivors(fight, wild)):
                following[one, other] += chance * first * second
        rounds, fights = rounds + 1, following
    return taken


def _survivors(boarding: Boarding, wild: Wild) -> tuple[ItemsView[int, float], ItemsView[int, float]]:
    """How many of the boarders, and of the defenders, a round leaves. Each turns on the other side's roll alone."""
    ours, theirs = loss_pools(boarding)
    return (
        _chances(theirs, wild, lambda total: after_round(boarding, 0, total).left[0]).items(),
        _chances(ours, wild, lambda total: after_round(boarding, total, 0).left[1]).items(),
    )


def _chances(pool: Pool, wild: Wild, outcome: Callable[[int], int]) -> dict[int, float]:
    """Losses grow with the total up to a limit, so the long tail past it is one outcome."""
    totals = distribution(pool, wild)
    worst = outcome(int(totals.values[-1]))
    chances: dict[int, float] = defaultdict(float)
    for total, chance in zip(totals.values.tolist(), totals.chances.tolist(), strict=True):
        if (left := outcome(total)) == worst:
            break
        chances[left] += chance
    return chances | {worst: 1 - sum(chances.values())}
