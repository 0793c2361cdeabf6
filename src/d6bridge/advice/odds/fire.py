"""The exact odds of gunfire.

Shots at one target are not independent: they share its one evasion roll, and each strips shields that the next
would have met. So the points done so far are followed shot by shot, separately for each value of the evasion.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec import Struct

from d6bridge.advice.odds.bands import Outcome
from d6bridge.advice.odds.teams import team_distribution
from d6bridge.dice.odds import Chances, Distribution, Totals, code_distribution, distribution
from d6bridge.dice.pool import Pool, Wild
from d6bridge.rules.crews.combined import margin_dice
from d6bridge.rules.damage.bands import BANDS, band_number, worsened
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.points import damage_points
from d6bridge.rules.fire.evasion import evades_fully, evasion_of, swerving_firer
from d6bridge.rules.fire.volley import Volley, dodge_pool, number_needed, resist_pool
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.state import Battle
from d6bridge.rules.units import CRAFT_HULL, Ship, Unit

OUTCOMES: tuple[Outcome, ...] = ("miss", *BANDS)
NEVER = Distribution(0, np.zeros(1))

Effect = Literal["points", "hold", "bands"]

_MOST_POINTS = 1000  # for fire that cannot destroy, which no hull puts an end to


class FireOdds(Struct, frozen=True):
    """`hit` is the chance of at least one. `points` stops at what destroys the target; a tractor's is 1 if it holds.

    At a small craft, `bands` has the chance of each as the worst that it suffers, and `points` counts the steps from
    unhurt through light, heavy and severe to destroyed. Every shot is taken to meet its shields as they now are, and
    the damage tables' own ways of destroying it are left out.
    """

    hit: float
    points: Distribution
    destroy: float
    bands: dict[Outcome, float] | None = None


def effect_of(volley: Volley) -> Effect:
    return "hold" if volley.battery.weapon.kind == "tractor" else "bands" if volley.target.cockpit else "points"


def fire_odds(battle: Battle, volleys: Sequence[Volley]) -> FireOdds:
    """The odds of volleys that one attacker fires in turn, with one kind of weapon, at one arc of one target."""
    first = volleys[0]
    if effect_of(first) == "bands":
        return _at_small_craft(battle, volleys)
    kind = first.battery.weapon.kind
    shields = shield_points(first.target, first.arc) if kind == "gun" else 0
    lethal = kind == "gun" and not first.system
    most = 1 if kind == "tractor" else shields + (first.target.hull_left if lethal else _MOST_POINTS)

    numbers, weights = _numbers_needed(battle, volleys)
    done = weights[:, None]  # by evasion, then by points done
    unscathed = weights
    for volley, needed in zip(volleys, numbers, strict=True):
        plain = _margins(battle, volley, needed, 0)
        for shot in range(volley.shots):
            margins = _margins(battle, volley, needed, volley.assist) if volley.assist and not shot else plain
            unscathed = unscathed * margins[:, 0]
            done = _after_shot(battle, done, margins, volley, shields, most)
    points = Distribution(0, done.sum(axis=0))
    return FireOdds(max(0.0, float(weights.sum() - unscathed.sum())), points, points.at_least(most) if lethal else 0.0)


def _at_small_craft(battle: Battle, volleys: Sequence[Volley]) -> FireOdds:
    """Two things are followed for each value of the dodge: the worst outcome so far, and the level of damage."""
    craft, wild, lethal = volleys[0].target, battle.settings.wild, volleys[0].battery.weapon.kind == "gun"
    numbers, weights = _numbers_needed(battle, volleys)
    before = craft.damage.get("hull", 0)
    no_worse_than = np.repeat(weights[:, None], len(OUTCOMES), axis=1)
    levels = np.outer(weights, np.arange(CRAFT_HULL + 1) == before)
    for volley, needed in zip(volleys, numbers, strict=True):
        for shot in range(volley.shots):
            margins = _margins(battle, volley, needed, 0 if shot else volley.assist)
            table = _points_table(
                _key(volley.damage), _key(resist_pool(battle, volley)), wild, "bands", margins.shape[1], len(BANDS)
            )
            outcomes = np.zeros_like(no_worse_than)
            outcomes[:, 0], outcomes[:, 1 : 1 + table.shape[1]] = margins[:, 0], margins[:, 1:] @ table[1:]
            no_worse_than *= outcomes.cumsum(axis=1)
            if lethal:
                levels = np.einsum("dl,do,lon->dn", levels, outcomes, _NEXT_LEVEL)
    worst = np.maximum(0, np.diff(no_worse_than.sum(axis=0), prepend=0)).tolist()
    steps = Distribution(0, levels.sum(axis=0)[before:])
    return FireOdds(
        max(0.0, 1 - worst[0]), steps, steps.at_least(craft.hull_left), dict(zip(OUTCOMES, worst, strict=True))
    )


def _next_level(level: int, outcome: Outcome) -> int:
    hit = OUTCOMES.index(outcome) - OUTCOMES.index("shields_blown")
    return level if hit < 1 else min(CRAFT_HULL, max(level, worsened(level, hit)))


_NEXT_LEVEL = np.eye(CRAFT_HULL + 1)[
    [[_next_level(level, each) for each in OUTCOMES] for level in range(CRAFT_HULL + 1)]
]


def evasion_distribution(battle: Battle, unit: Unit) -> Distribution:
    if unit.evasion is not None:
        return Distribution.certain(unit.evasion)
    evasion = evasion_of(battle, unit)
    if evasion is None:
        return Distribution.certain(0)
    return distribution(evasion.pool, battle.settings.wild).map(lambda totals: np.maximum(totals, 0))


def _numbers_needed(battle: Battle, volleys: Sequence[Volley]) -> tuple[list[Totals], Chances]:
    """For each distinct outcome of the evasion rolls, the number that each volley needs; and each outcome's chance."""
    target = volleys[0].target
    evasion = evasion_distribution(battle, target)
    totals, chances = {target.name: evasion.values}, evasion.chances
    cases = []
    for volley in volleys:
        swerving = swerving_firer(volley)
        cases.append((volley.difficulty, volley.partner is None, swerving.name if swerving else ""))
        if swerving and swerving.name not in totals:  # pair each outcome so far with each total of this roll
            own = evasion_distribution(battle, swerving)
            totals = {name: np.repeat(values, len(own.chances)) for name, values in totals.items()}
            totals[swerving.name] = np.tile(own.values, len(chances))
            chances = np.outer(chances, own.chances).ravel()
    full = evades_fully(target)
    numbers = {
        (base, evadable, firer): number_needed(base, totals[target.name] * evadable, full) + totals.get(firer, 0)
        for base, evadable, firer in set(cases)
    }
    outcome = np.zeros(len(chances), dtype=np.int64)
    for needed in numbers.values():
        _, distinct, outcome = np.unique(outcome * (needed.max() + 1) + needed, return_index=True, return_inverse=True)
    weights = np.bincount(outcome, chances).astype(np.float64, copy=False)
    return [numbers[case][distinct] for case in cases], weights


def attack_distribution(battle: Battle, volley: Volley, assist: int) -> Distribution:
    """The attack roll less the target's scale dice, without the outcomes that fail whatever the number."""
    wild, pool = battle.settings.wild, assisted(volley.attack, assist)
    if volley.team and isinstance(volley.attacker, Ship):
        helpers, _, pool = team_pools(volley.attacker, volley.team, "gunnery", pool)
        attack = team_distribution(pool, list(helpers.values()), wild)
    else:
        attack = distribution(pool, wild) if pool.dice > 0 else NEVER
    return attack - distribution(dodge_pool(volley), wild) if volley.dodge else attack


def _margins(battle: Battle, volley: Volley, needed: Totals, assist: int) -> Chances:
    """For each number needed, the chance of a miss (column 0), and of a hit with 0, 1, 2... extra damage dice."""
    attack = attack_distribution(battle, volley, assist)
    beaten_by = attack.values - needed[:, None]
    column = np.where(beaten_by < 0, 0, 1 + margin_dice(beaten_by) * battle.settings.margin_damage)
    width = max(2, int(column.max()) + 1)
    cells = (column + width * np.arange(len(needed))[:, None]).ravel()
    margins = np.bincount(cells, np.tile(attack.chances, len(needed)), len(needed) * width).reshape(-1, width)
    margins[:, 0] = np.maximum(0, 1 - margins[:, 1:].sum(axis=1))
    return margins.astype(np.float64, copy=False)


def _after_shot(battle: Battle, done: Chances, margins: Chances, volley: Volley, shields: int, most: int) -> Chances:
    wild = battle.settings.wild

    def spread(stripped: int) -> Chances:
        resist, effect = resist_pool(battle, volley, stripped), effect_of(volley)
        return margins @ _points_table(_key(volley.damage), _key(resist), wild, effect, margins.shape[1], most)

    width = done.shape[1]
    pieces = [(points, done[:, points, None] * spread(points)) for points in range(min(shields, width))]
    if width > shields:  # once the shields are gone every shot meets the same roll, so one convolution serves
        bare = spread(shields)
        size = width - shields + bare.shape[1] - 1
        padded = 1 << size.bit_length()
        product = np.fft.rfft(done[:, shields:], padded) * np.fft.rfft(bare, padded)
        pieces.append((shields, np.maximum(0, np.fft.irfft(product, padded)[:, :size])))
    after = np.zeros((len(done), max(start + piece.shape[1] for start, piece in pieces)))
    for start, piece in pieces:
        after[:, start : start + piece.shape[1]] += piece
    if after.shape[1] > most + 1:
        after[:, most] = after[:, most:].sum(axis=1)
    return after[:, : most + 1]


def _key(pool: Pool) -> tuple[int, int]:
    return pool.dice, pool.pips


@lru_cache(maxsize=2048)
def _points_table(
    damage: tuple[int, int], resist: tuple[int, int], wild: Wild, effect: Effect, rows: int, most: int
) -> Chances:
    """The chance of each number of points, for each column of `_margins`."""
    spreads = [hit_points(damage[0] + extra, damage[1], *resist, wild, effect) for extra in range(rows - 1)]
    table = np.zeros((rows, min(most + 1, max(spread.low + len(spread.chances) for spread in spreads))))
    table[0, 0] = 1
    for row, spread in enumerate(spreads, 1):
        np.add.at(table[row], np.minimum(spread.values, most), spread.chances)
    return table


@lru_cache(maxsize=2048)
def _lead(dice: int, other_dice: int, wild: Wild) -> Distribution:
    return code_distribution(dice, 0, wild) - code_distribution(other_dice, 0, wild)


@lru_cache(maxsize=16384)
def hit_points(dice: int, pips: int, resist_dice: int, resist_pips: int, wild: Wild, effect: Effect) -> Distribution:
    """The points that one hit does, or 1 if it holds, or the number of its band."""
    if dice < 1:
        return Distribution.certain(0)
    lead = _lead(dice, resist_dice, wild)
    beaten_by = Distribution(lead.low + pips - resist_pips * (resist_dice > 0), lead.chances)
    if effect == "hold":
        return beaten_by.map(lambda totals: (totals >= 0).astype(np.int64))
    return beaten_by.map(band_number) if effect == "bands" else beaten_by.map(damage_points)
