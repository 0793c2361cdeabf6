"""The exact odds of orders that turn on the enemy's rolls too, such as tactics, a ram, a hail and a boarding."""

from collections import defaultdict
from collections.abc import Callable, ItemsView
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.advice.odds.teams import team_distribution
from d6bridge.advice.odds.to_hit import Dodge
from d6bridge.dice.odds import distribution, opposed_chance, pool_chance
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
from d6bridge.rules.departments.comms import jamming_pool
from d6bridge.rules.departments.parley import hail_pools
from d6bridge.rules.departments.ramming import closing_speed, ram_damage
from d6bridge.rules.departments.sensors import signal_pool
from d6bridge.rules.departments.struggling import struggle_pools
from d6bridge.rules.departments.tactics import DECEIVE_DIFFICULTY, rival
from d6bridge.rules.fire.evasion import evasion_of, piloting_pool
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.space.paths import is_stuck, is_touching
from d6bridge.rules.state import Battle, Boarding
from d6bridge.rules.stations import RollKind
from d6bridge.rules.units import Ship

_NO_DICE = Pool(0, 0)


class Contest(NamedTuple):
    """`note` says what is at stake, or why there is no chance."""

    kind: RollKind
    what: str
    pool: Pool
    against: Pool | int | None
    chance: float
    note: str = ""


def contest_for(before: Battle, after: Battle, name: str, order: Order) -> Contest | None:
    """`before` is the battle with the ship's plan in it, and `after` as a rehearsal of the plan leaves it."""
    if order.do == "tactics":
        return _tactics(before, before.ships[name], order)
    ship = after.ships[name]
    if order.do == "struggle":
        return _struggle(before, before.ships[name])
    if order.do == "jam":
        return _jam(before, replace(ship, last_jam=before.ships[name].last_jam))
    if weigh := {"ram": _ram, "hail": _hail, "board": _board}.get(order.do):
        return weigh(after, ship, after.ship(str(order.target)))
    return None


def _tactics(known: Battle, ship: Ship, order: Order) -> Contest | None:
    wild, mode = known.settings.wild, order.effective_mode
    pool = tactics_pool(known, ship, "tactics", "Deceive" if mode == "deceive" else "Anticipate")
    if mode == "deceive":
        return Contest("tactics", "Deceive", pool, DECEIVE_DIFFICULTY, pool_chance(pool, wild, DECEIVE_DIFFICULTY))
    if ship.hidden or not (enemy := rival(known, ship, mode)):
        return None
    theirs = tactics_pool(known, enemy, "tactics")
    return Contest("tactics", f"Outguess {enemy.name}", pool, theirs, opposed_chance(pool, theirs, wild))


def _jam(known: Battle, ship: Ship) -> Contest | None:
    if not (enemy := known.nearest_enemy_ship(ship)):
        return None
    pool, theirs = jamming_pool(known, ship), signal_pool(known, enemy, "punch_through")
    chance = 1 - opposed_chance(theirs, pool, known.settings.wild)
    return Contest("jam", "Jamming", pool, theirs, chance, f"Against {enemy.name}, if its comms have no help.")


def _struggle(known: Battle, ship: Ship) -> Contest | None:
    if not (pools := struggle_pools(known, ship)):
        return None
    chance = 1 - opposed_chance(pools[1], pools[0], known.settings.wild)
    return Contest(
        "resistance",
        "Struggle",
        *pools,
        chance,
        "The odds hold if the beam has no more power or weak points than we know of.",
    )


def _ram(known: Battle, ship: Ship, target: Ship) -> Contest:
    what, pool, wild = f"Ram {target.name}", piloting_pool(known, ship, "ram"), known.settings.wild
    if not is_touching(ship, target) or ship.frozen_until or is_stuck(ship):
        return Contest("ram", what, pool, None, 0, f"{target.name} is out of reach, unless it comes closer first.")
    chance = (distribution(pool, wild) - Dodge.of(known, target).totals(wild)).at_least(0) * (pool.dice > 0)
    closing, evasion = closing_speed(ship, target), evasion_of(known, target)
    dealt, taken = ram_damage(ship, target, closing).code, ram_damage(target, ship, closing).code
    note = f"Once we reach it. It takes {dealt} of damage, and we take {taken}."
    return Contest("ram", what, pool, evasion.pool if evasion else 0, chance, note)


def _hail(known: Battle, ship: Ship, target: Ship) -> Contest:
    what = f"Hail {target.name}"
    if not (pools := hail_pools(known, ship, target)):
        note = f"As far as our scans show, {target.name} is not yet hurt and outmatched enough to listen."
        return Contest("hail", what, _NO_DICE, None, 0, note)
    chance = opposed_chance(*pools, known.settings.wild)
    return Contest("hail", what, *pools, chance, "The odds hold if their captain is as steady as most.")


def _board(known: Battle, ship: Ship, target: Ship) -> Contest:
    wild, team, led = known.settings.wild, ship.plan.team_for("board"), 0.0
    boarding, obstacle = boarding_of(ship, target, team, known.boardings), boarding_obstacle(known, ship, target)
    what, pools = f"Board {target.name}", loss_pools(boarding)
    ours, theirs = (round(strength / min(filter(None, boarding.strength)), 1) for strength in boarding.strength)
    strengths = f"In strength, our boarders are {ours:g} to their {theirs:g}."
    if not within(distance(ship, target), BOARDING_RANGE):
        return Contest("boarding", what, *pools, 0, f"{obstacle} {strengths}")
    if team:
        helpers, _, pool = team_pools(ship, team, team.skill, _NO_DICE)
        led = team_distribution(pool, list(helpers.values()), wild).at_least(LEAD_DIFFICULTY)
    chance = (1 - led) * boarding_chance(boarding, wild)
    chance += led and led * boarding_chance(replace(boarding, well_led=True), wild)
    note = f"{strengths} But not as things stand: {obstacle}" if obstacle else strengths
    return Contest("boarding", what, *pools, chance, note)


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
