"""The exact odds that shots hit, and by how much.

Shots at one target share its one evasion roll. So everything here has a row for each outcome of that roll, within
which the shots are independent.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from d6bridge.advice.odds.teams import team_distribution
from d6bridge.dice.odds import Chances, Distribution, Totals, code_distribution, distribution
from d6bridge.dice.pool import Pool, Wild
from d6bridge.rules.crews.combined import margin_dice
from d6bridge.rules.fire.evasion import evades_fully, evasion_of, swerving_firer
from d6bridge.rules.fire.volley import Volley, number_needed
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

_NEVER = Distribution(0, np.zeros(1))
_FAINT = 1e-13


def bare(pool: Pool) -> Pool:
    """Without its reasons, so that pools which roll alike are equal."""
    return Pool(pool.dice, pool.pips, character_points=pool.character_points)


class Dodge(NamedTuple):
    """A unit's evasion: the pool, or the total if it is rolled already."""

    unit: str
    roll: Pool | int
    full: bool

    @staticmethod
    def of(battle: Battle, unit: Unit) -> "Dodge":
        evasion = evasion_of(battle, unit) if unit.evasion is None else None
        return Dodge(unit.name, bare(evasion.pool) if evasion else unit.evasion or 0, evades_fully(unit))

    def totals(self, wild: Wild) -> Distribution:
        if isinstance(self.roll, int):
            return Distribution.certain(self.roll)
        return distribution(self.roll, wild).map(lambda totals: np.maximum(totals, 0))


class Attack(NamedTuple):
    """All that decides whether a volley's shots hit. `swerve` is the firer's own full evasion."""

    pool: Pool
    helpers: tuple[Pool, ...] | None
    assist: int
    shots: int
    difficulty: int
    for_speed: int
    size_dice: int
    evadable: bool
    swerve: Dodge | None
    wild: Wild
    margin_damage: bool

    @staticmethod
    def of(battle: Battle, volley: Volley) -> "Attack":
        pool, helpers, swerving = volley.attack, None, swerving_firer(volley)
        if volley.team and isinstance(volley.attacker, Ship):
            pools, _, pool = team_pools(volley.attacker, volley.team, "gunnery", pool)
            helpers = tuple(map(bare, pools.values()))
        return Attack(
            bare(pool),
            helpers,
            volley.assist,
            volley.shots,
            volley.difficulty,
            volley.for_speed,
            volley.dodge,
            volley.partner is None,  # nothing evades a crossfire
            Dodge.of(battle, swerving) if swerving else None,
            battle.settings.wild,
            battle.settings.margin_damage,
        )

    def margins(self, needed: Totals) -> list[Chances]:
        """For each shot and each number needed, the chance of a miss, and of a hit with 0, 1, 2... more damage dice."""
        least, most = int(needed.min()), int(needed.max())
        rows = {pips: _margins(self, least, most, pips)[needed - least] for pips in {self.assist, 0}}
        return [rows[self.assist], *[rows[0]] * (self.shots - 1)]


class Numbers(NamedTuple):
    """What each attack needs in each row, while the target is `evading` and once it is `stopped`."""

    evading: Totals
    stopped: Totals
    weights: Chances


def numbers_needed(dodge: Dodge, attacks: Sequence[Attack]) -> Numbers:
    wild = attacks[0].wild
    evasion = dodge.totals(wild)
    totals, chances = {dodge.unit: evasion.values}, evasion.chances
    for swerve in dict.fromkeys(attack.swerve for attack in attacks if attack.swerve):
        own = swerve.totals(wild)  # each outcome so far is paired with each total of this roll
        paired = np.outer(chances, own.chances)
        earlier, latest = (paired > _FAINT).nonzero()
        totals = {name: values[earlier] for name, values in totals.items()} | {swerve.unit: own.values[latest]}
        chances = paired[earlier, latest]
    more = [a.for_speed + (totals[a.swerve.unit] if a.swerve else np.zeros(len(chances), np.int64)) for a in attacks]
    evaded = [number_needed(a.difficulty, totals[dodge.unit] * a.evadable, dodge.full) for a in attacks]
    difficulties = np.array([[attack.difficulty] for attack in attacks])
    return Numbers(np.add(evaded, more), difficulties + np.array(more), chances)


def merged(needed: Totals, weights: Chances) -> tuple[Totals, Chances]:
    """With one row in place of those that need the same numbers."""
    needed, weights = needed[:, weights > _FAINT], weights[weights > _FAINT]
    order = np.lexsort(needed)
    needed = needed[:, order]
    (starts,) = np.concatenate(([True], (needed[:, 1:] != needed[:, :-1]).any(axis=0))).nonzero()
    return needed[:, starts], np.add.reduceat(weights[order], starts)


@lru_cache(maxsize=4096)
def first_shot(dodge: Dodge, attack: Attack) -> tuple[Distribution, float]:
    """The number that it will need, and its chance to hit."""
    numbers = numbers_needed(dodge, [attack])
    needed = Distribution(0, np.bincount(numbers.evading[0], numbers.weights).astype(np.float64, copy=False))
    chance = (_totals(attack, attack.assist) - needed).at_least(0)
    return needed + code_distribution(attack.size_dice, 0, attack.wild), chance


@lru_cache(maxsize=1024)
def _totals(attack: Attack, assist: int) -> Distribution:
    """The attack roll less the target's size dice, without the outcomes that fail whatever the number."""
    pool, wild = Pool(attack.pool.dice, attack.pool.pips + assist, (), (), attack.pool.character_points), attack.wild
    if attack.helpers is not None:
        totals = team_distribution(pool, list(attack.helpers), wild)
    else:
        totals = distribution(pool, wild) if pool.dice > 0 else _NEVER
    return totals - code_distribution(attack.size_dice, 0, wild) if attack.size_dice else totals


@lru_cache(maxsize=256)
def _margins(attack: Attack, least: int, most: int, assist: int) -> Chances:
    totals, needed = _totals(attack, assist), np.arange(least, most + 1)
    beaten_by = totals.values - needed[:, None]
    column = np.where(beaten_by < 0, 0, 1 + margin_dice(beaten_by) * attack.margin_damage)
    width = max(2, int(column.max()) + 1)
    cells = (column + width * np.arange(len(needed))[:, None]).ravel()
    margins = np.bincount(cells, np.tile(totals.chances, len(needed)), len(needed) * width).reshape(-1, width)
    margins[:, 0] = np.maximum(0, 1 - margins[:, 1:].sum(axis=1))
    return margins.astype(np.float64, copy=False)
