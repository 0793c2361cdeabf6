"""The exact odds of fire at a target whose damage comes in bands, with tables that say what each breaks.

The tables are not written out again here. The rules' own `strike` is run for every way that its dice can fall, and
the conditions that it leaves are followed shot by shot. A long broadside leaves too many to follow, so the unlikely
ones are then merged, which makes the only figures that are not exact.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from d6bridge.advice.odds.bands import OUTCOMES
from d6bridge.advice.odds.outcome import Aim, FireOdds, aim_of, hit_points
from d6bridge.advice.odds.to_hit import Attack, Dodge, bare, merged, numbers_needed
from d6bridge.dice.odds import Chances, Distribution
from d6bridge.dice.pool import Pool, Wild
from d6bridge.rules.damage.blow import resistance
from d6bridge.rules.damage.condition import cannot_move, is_stalled
from d6bridge.rules.damage.model import Blow, Measure
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.facts.fire import CraftDamage
from d6bridge.rules.fire.volley import Volley, blow_of
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship

_MARGINS = np.arange(-1, 120)
MOST_CONDITIONS = 32
_TELLING = ("hull", "shields", "engines", "thrusters")  # the systems whose damage bears on later shots
_FAINT = 1e-12


class _Condition(NamedTuple):
    damage: tuple[tuple[str, int], ...]
    ion: tuple[int, int]
    frozen_until: int
    held: bool
    hull_before: tuple[int, int]
    evades: bool
    hull_left: int
    stalled: bool

    @staticmethod
    def of(ship: Ship, *, evades: bool) -> "_Condition":
        if ship.hull_left <= 0:
            return _Condition((), (0, 0), 0, False, (0, 0), False, 0, False)
        damage = tuple(sorted(entry for entry in ship.damage.items() if system_of(entry[0]) in _TELLING))
        stalled = bool(ship.frozen_until) or is_stalled(ship)
        return _Condition(
            damage, ship.ion, ship.frozen_until, ship.held, ship.hull_before, evades, ship.hull_left, stalled
        )


_State = tuple[_Condition, int]  # with the place in OUTCOMES of the worst that a shot is said to have done


@dataclass(frozen=True)
class _Strike:
    """A blow on a target in any condition. Those that are `alike` do the same, so one's results serve for all."""

    alike: tuple[object, ...]
    battle: Battle = field(compare=False)
    blow: Blow = field(compare=False)

    @staticmethod
    def of(battle: Battle, volley: Volley) -> "_Strike":
        ship, blow = volley.target, replace(blow_of(volley), attacker=None)
        assert isinstance(ship, Ship)
        target = id(ship.sheet), model_of(ship), ship.braced, ship.down, ship.routes, resistance(battle, blow)
        alone = replace(battle, ships={ship.name: ship}, squadrons={})
        return _Strike(
            (*target, battle.settings, battle.turn, blow.arc, blow.kind, blow.scale, blow.system), alone, blow
        )

    def on(self, condition: _Condition) -> tuple[Ship, Blow]:
        damage, ion, frozen_until, held, hull_before, *_ = condition
        assert isinstance(self.blow.target, Ship)
        ship = replace(self.blow.target, damage=dict(damage), ion=ion, frozen_until=frozen_until, held=held, evasion=1)
        ship.hull_before = hull_before
        return ship, replace(self.blow, target=ship)


class _Fire(NamedTuple):
    aim: Aim
    attack: Attack
    damage: Pool
    strike: _Strike


class _Results(NamedTuple):
    """`chances` has, for a miss and for each of the `measure`'s values, that of each of the `ends`."""

    resist: Pool
    measure: Measure
    ends: list[_State]
    chances: Chances


def odds_of(battle: Battle, volleys: Sequence[Volley], aim: Aim) -> FireOdds:
    target = volleys[0].target
    assert isinstance(target, Ship)
    fire = tuple(_Fire(aim_of(v), Attack.of(battle, v), bare(v.damage), _Strike.of(battle, v)) for v in volleys)
    return _odds(Dodge.of(battle, target), _Condition.of(target, evades=True), fire, aim)


@lru_cache(maxsize=1024)
def _odds(dodge: Dodge, start: _Condition, volleys: tuple[_Fire, ...], aim: Aim) -> FireOdds:
    numbers = numbers_needed(dodge, [volley.attack for volley in volleys])
    both, weights = merged(np.vstack((numbers.evading, numbers.stopped)), numbers.weights)
    states = {(start, 0): weights}  # by condition and worst outcome, then by row
    for volley, evading, stopped in zip(volleys, *np.split(both, 2), strict=True):
        for margins in zip(volley.attack.margins(stopped), volley.attack.margins(evading), strict=True):
            states = _after_shot(_fewer(states), volley, margins, is_counted=volley.aim == aim)
    worst, steps, finish = np.zeros(len(OUTCOMES)), np.zeros(start.hull_left + 1), 0.0
    for (end, outcome), rows in states.items():
        worst[outcome] += (chance := float(rows.sum()))
        steps[start.hull_left - end.hull_left] += chance
        finish += chance * {"hull": not end.hull_left, "ion": end.stalled}.get(aim, False)
    least = OUTCOMES.index("shields_blown" if aim in ("ion", "tractor") else "light")
    harm = float(worst[least:].sum())
    past = Distribution(0, steps if aim == "hull" else np.array([1 - harm, harm]))
    bands = dict(zip(OUTCOMES, worst.tolist(), strict=True))
    finish = harm if aim == "tractor" else finish
    return FireOdds(aim, float(worst[1:].sum()), harm, finish, past.mean, past, past.chances.tolist(), bands)


def _fewer(states: dict[_State, Chances]) -> dict[_State, Chances]:
    """Past the most that are followed, each joins the likeliest that differs from it only in lesser damage."""
    if len(states) <= MOST_CONDITIONS:
        return states
    kept: dict[_State, Chances] = {}
    alike: dict[object, _State] = {}
    for state, rows in sorted(states.items(), key=lambda entry: -round(entry[1].sum(), 12)):
        end, worst = state
        twin = alike.setdefault((end.hull_left, end.hull_before, end.evades, end.stalled, worst), state)
        if twin is state or len(kept) < MOST_CONDITIONS:
            kept[state] = rows
        else:
            kept[twin] = kept[twin] + rows
    return kept


def _after_shot(
    states: dict[_State, Chances], volley: _Fire, margins: Sequence[Chances], *, is_counted: bool
) -> dict[_State, Chances]:
    after: dict[_State, Chances] = {}
    by_roll: dict[tuple[Pool, Measure, bool], Chances] = {}
    for (condition, worst), rows in states.items():
        ends, flows = [(condition, 0)], rows[None, :]
        if condition.hull_left and rows.sum() > _FAINT:
            resist, measure, ends, chances = _results(volley.strike, condition)
            if (key := (resist, measure, condition.evades)) not in by_roll:
                shot = margins[condition.evades]
                table = _table(volley.damage, resist, measure, volley.attack.wild, shot.shape[1], len(chances))
                by_roll[key] = shot @ table
            flows = (by_roll[key] @ chances).T * rows
        for (end, outcome), flow in zip(ends, flows, strict=True):
            state = end, max(worst, outcome * is_counted)
            after[state] = after[state] + flow if state in after else flow
    return after


@lru_cache(maxsize=2048)
def _table(damage: Pool, resist: Pool, measure: Measure, wild: Wild, rows: int, columns: int) -> Chances:
    """For a miss and each number of extra dice, the chance of a miss and of each of the measure's values."""
    table = np.zeros((rows, columns))
    table[0, 0] = 1
    for extra in range(rows - 1):
        done = hit_points(damage.dice + extra, damage.pips, resist.dice, resist.pips, wild, measure)
        np.add.at(table[1 + extra], np.minimum(1 + done.values, columns - 1), done.chances)
    return table


@lru_cache(maxsize=1 << 14)
def _results(strike: _Strike, condition: _Condition) -> _Results:
    ship, blow = strike.on(condition)
    measure = model_of(ship).measure(blow)
    values = measure(_MARGINS)
    found = [Counter({(condition, 0): 1.0}), *(Counter() for _ in range(int(values.max()) + 1))]
    for value, place in zip(*np.unique(values, return_index=True), strict=True):
        for end, chance in _ways(strike, condition, int(_MARGINS[place]), min(int(value) + 1, len(OUTCOMES) - 1)):
            found[1 + value][end] += chance
    ends = list(dict.fromkeys(end for each in found for end in each))
    chances = np.array([[each[end] for end in ends] for each in found], dtype=np.float64)
    return _Results(bare(resistance(strike.battle, blow)), measure, ends, chances)


def _ways(strike: _Strike, condition: _Condition, beaten_by: int, outcome: int) -> Iterator[tuple[_State, float]]:
    """Each end of a hit, with its chance. The first draw is on a table, and any more only pick a gun or a delay."""
    face, faces = 0, [1]

    def draw(size: int) -> int:
        draws.append(size)
        return 0 if draws[1:] else face

    while face < faces[0]:
        (ship, blow), draws = strike.on(condition), list[int]()
        told = model_of(ship).strike(strike.battle, blow, beaten_by, draw)
        face, faces = face + 1, draws or [1]
        said = OUTCOMES.index(told.band) if isinstance(told, CraftDamage) and told.band in OUTCOMES else outcome
        evades = condition.evades and bool(ship.evasion) and not cannot_move(ship)
        yield (_Condition.of(ship, evades=evades), said), 1 / faces[0]
