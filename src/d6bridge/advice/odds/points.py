"""The exact odds of fire at a target that counts points.

Each hit strips shields that the next would have met, so the points done so far are followed shot by shot. Within a
row of `to_hit`, what happens on one arc is independent of the others, until together they destroy the target.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from d6bridge.advice.odds.outcome import Aim, FireOdds, aim_of, hit_points
from d6bridge.advice.odds.to_hit import Attack, Dodge, Numbers, merged, numbers_needed
from d6bridge.dice.odds import Chances, Distribution, Totals
from d6bridge.dice.pool import Wild
from d6bridge.rules.damage.condition import shield_points
from d6bridge.rules.damage.model import ION_TO_STALL, Measure
from d6bridge.rules.damage.parts import capacity, model_of
from d6bridge.rules.fire.volley import Volley, blow_of, resist_pool
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit

_NO_LIMIT = 200  # points, for fire that nothing puts an end to
_STOPPING: tuple[Aim, ...] = ("ion", "tractor")  # a target that is stalled or held no longer evades
_Code = tuple[int, int]


class _Fire(NamedTuple):
    """A volley in plain numbers. `resists` has the target's roll with 0, 1, 2... points of its shields gone.

    `room` is the points past the shields that do all that it is aimed at. Volleys of one `lane` add to one tally.
    """

    aim: Aim
    lane: str
    attack: Attack
    damage: _Code
    resists: tuple[_Code, ...]
    measure: Measure
    room: int

    @property
    def shields(self) -> int:
        return len(self.resists) - 1


def odds_of(battle: Battle, volleys: Sequence[Volley], aim: Aim) -> FireOdds:
    shields: dict[str, int] = {}

    def plain(volley: Volley) -> _Fire:
        own_aim, target = aim_of(volley), volley.target
        lane = own_aim if own_aim in _STOPPING else volley.arc
        worn = range(1 + shields.setdefault(lane, 0 if own_aim in _STOPPING else shield_points(target, volley.arc)))
        resists = tuple([(pool.dice, pool.pips) for pool in (resist_pool(battle, volley, lost) for lost in worn)])
        damage, measure = (volley.damage.dice, volley.damage.pips), model_of(target).measure(blow_of(volley))
        return _Fire(own_aim, lane, Attack.of(battle, volley), damage, resists, measure, _room(target, own_aim))

    return _odds(Dodge.of(battle, volleys[0].target), tuple(map(plain, volleys)), aim)


def _room(target: Unit, aim: Aim) -> int:
    if aim == "tractor":
        return 1
    if aim == "ion":
        stalled = sum(target.ion) >= ION_TO_STALL
        return max(1, ION_TO_STALL - sum(target.ion[stalled:])) if isinstance(target, Ship) else _NO_LIMIT
    return _NO_LIMIT if aim in ("weapons", "bridge") else capacity(target, aim) - target.damage.get(aim, 0)


class _Tallies(NamedTuple):
    """All by row. `done` has each lane's chance of each number of points, and `past` that of those past the shields."""

    done: list[Chances]
    past: Chances
    unhit: Chances
    stripped: Chances


@lru_cache(maxsize=2048)
def _odds(dodge: Dodge, volleys: tuple[_Fire, ...], aim: Aim) -> FireOdds:
    numbers, weights = _with_stops(numbers_needed(dodge, [volley.attack for volley in volleys]), volleys, aim)
    first = [volley.aim for volley in volleys].index(aim)
    if aim in _STOPPING and (guns := [volley for volley in volleys[:first] if volley.aim == "hull"]):
        weights = weights * _followed(volleys[:first], numbers[:first], "hull").past[:, : guns[0].room].sum(axis=1)
    done, past, unhit, stripped = _followed(volleys, numbers, aim)
    through = Distribution(0, weights @ past)
    return FireOdds(
        aim,
        hit=max(0.0, float(weights @ (1 - unhit))),
        harm=max(0.0, float(weights @ (1 - np.prod([lane[:, 0] for lane in done], axis=0)))),
        finish=through.at_least(volleys[first].room),
        mean=float(weights @ stripped) + through.mean,
        past=through,
        spread=(weights @ done[0]).tolist() if len(done) == 1 else [],
    )


def _followed(volleys: Sequence[_Fire], numbers: Totals, aim: Aim) -> _Tallies:
    room, rows = next(volley.room for volley in volleys if volley.aim == aim), numbers.shape[1]
    tallies: dict[str, Chances] = {}
    past: dict[str, Chances] = {}
    unhit, stripped = np.ones(rows), np.zeros(rows)
    for volley, needed in zip(volleys, numbers, strict=True):
        if volley.aim != aim and (volley.aim in _STOPPING or aim in _STOPPING):
            continue
        margins, shields = volley.attack.margins(needed), volley.shields
        before = tallies.get(volley.lane, np.ones((rows, 1)))
        tallies[volley.lane] = done = _after(before, volley, margins, room if volley.aim == aim else 0)
        # A shot strips shields only while its own arc has let nothing through, so only the others can have ended it.
        others = [through for lane, through in past.items() if lane != volley.lane]
        standing = _summed(others, room)[:, :room].sum(axis=1) if others and aim == "hull" else 1
        stripped += standing * (_mean_up_to(done, shields) - _mean_up_to(before, shields))
        past[volley.lane] = np.hstack((done[:, : shields + 1].sum(axis=1, keepdims=True), done[:, shields + 1 :]))
        for shot in margins if volley.aim == aim else ():
            unhit *= shot[:, 0]
    return _Tallies(list(tallies.values()), _summed(past.values(), room), unhit, stripped)


def _with_stops(numbers: Numbers, volleys: Sequence[_Fire], aim: Aim) -> tuple[Totals, Chances]:
    """Each row is split by the volley, if any, whose ion fire or tractor beam stops the target from evading."""
    if not any(volley.aim in _STOPPING and volley.aim != aim for volley in volleys[:-1]):
        return merged(numbers.evading, numbers.weights)
    both, weights = merged(np.vstack((numbers.evading, numbers.stopped)), numbers.weights)
    evading, stopped = np.split(both, 2)
    cases, shares, free = [], [], np.ones(len(weights))
    tallies: dict[str, Chances] = {}
    rooms = {volley.lane: volley.room for volley in volleys}
    for place, volley in enumerate(volleys[:-1]):
        if volley.aim in _STOPPING and volley.aim != aim and (evading != stopped).any():
            before = tallies.get(volley.lane, np.ones((len(weights), 1)))
            tallies[volley.lane] = _after(before, volley, volley.attack.margins(evading[place]), volley.room)
            still_free = np.prod([done[:, : rooms[lane]].sum(axis=1) for lane, done in tallies.items()], axis=0)
            cases.append(np.vstack((evading[: place + 1], stopped[place + 1 :])))
            shares.append(weights * (free - still_free))
            free = still_free
    if not cases:
        return evading, weights
    counted = [volley.aim == aim or volley.aim not in _STOPPING for volley in volleys]  # the rest may as well agree
    return merged(np.hstack((*cases, evading)) * np.array(counted)[:, None], np.concatenate((*shares, weights * free)))


def _after(done: Chances, volley: _Fire, shots: list[Chances], room: int) -> Chances:
    """A tally after more shots. With no `room` they only strip the shields, and what gets past goes elsewhere."""
    shields, rows = volley.shields, len(done)
    spreads: Chances = np.zeros(0)
    last = None
    for margins in shots:
        if margins is not last:
            table = _table(volley.damage, volley.resists, volley.measure, volley.attack.wild, margins.shape[1], room)
            spreads, last = (margins @ table.reshape(len(table), -1)).reshape(rows, shields + 1, -1), margins
        worn = min(shields, done.shape[1])
        after = np.einsum("rs,rsp->rp", done[:, :worn], spreads[:, :worn])
        if done.shape[1] > shields:  # once the shields are gone every shot meets the same roll
            bare = _summed((done[:, shields:], spreads[:, shields, shields:]), room) if room else done[:, shields:]
            after = np.pad(after, ((0, 0), (0, max(0, shields + bare.shape[1] - after.shape[1]))))
            after[:, shields : shields + bare.shape[1]] += bare
        done = after
    return done


@lru_cache(maxsize=2048)
def _table(damage: _Code, resists: tuple[_Code, ...], measure: Measure, wild: Wild, rows: int, room: int) -> Chances:
    """The chance of each tally after a shot: for a miss and each number of extra dice, and for each tally before."""
    most = len(resists) - 1 + room
    table = np.zeros((rows, len(resists), most + 1))
    for worn, resist in enumerate(resists):
        table[0, worn, worn] = 1
        for extra in range(rows - 1):
            chances = _points(damage[0] + extra, damage[1], resist, wild, measure)
            kept = min(len(chances), most - worn)
            table[1 + extra, worn, worn : worn + kept] = chances[:kept]
            table[1 + extra, worn, most] = chances[kept:].sum()
    reached = np.flatnonzero(table.sum(axis=(0, 1)))
    return np.ascontiguousarray(table[:, :, : reached[-1] + 1])


@lru_cache(maxsize=16384)
def _points(dice: int, pips: int, resist: _Code, wild: Wild, measure: Measure) -> Chances:
    """From 0 up."""
    done = hit_points(dice, pips, *resist, wild, measure)
    return np.concatenate((np.zeros(done.low), done.chances))


def _summed(tallies: Iterable[Chances], most: int) -> Chances:
    """Row by row, the sum of independent tallies, which stops at the `most`."""

    def add(one: Chances, other: Chances) -> Chances:
        size = one.shape[1] + other.shape[1] - 1
        padded = 1 << size.bit_length()
        total = np.fft.irfft(np.fft.rfft(one, padded) * np.fft.rfft(other, padded))[:, :size]
        if size > most + 1:
            total[:, most] = total[:, most:].sum(axis=1)
        return np.maximum(0, total[:, : most + 1])

    return reduce(add, tallies)


def _mean_up_to(done: Chances, most: int) -> Chances:
    return done @ np.minimum(np.arange(done.shape[1]), most)
