"""The odds of gunfire, with what they depend on."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.odds.bands import Outcome
from d6bridge.advice.odds.fire import aim_of, fire_odds
from d6bridge.dice.pool import Pool
from d6bridge.rules.crews.combined import MARGIN_STEP, leader_pool
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.fire.evasion import evades_fully, evasion_of, swerving_firer
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.units import Ship
from d6bridge.table.views.stations.console import Console

_CHARTED = 0.9995  # of the chance, which leaves the long tail out


class Outlook(Struct, frozen=True):
    """`hit` is the chance that at least one shot does. Against a small craft, `bands` has that of each worst result."""

    hit: float
    mean: float
    destroy: float
    bands: dict[Outcome, float] | None


class SalvoView(Struct, frozen=True):
    """`expected` takes the target to make the `evasion` named. `if_full` is there if it could evade fully instead."""

    target: str
    evasion: str | None
    expected: Outlook
    if_full: Outlook | None


class VolleyView(Struct, frozen=True):
    """`hit`, `mean`, `destroy` and `spread` (the chance of each number of points from 0 up) are for the whole volley.

    `attack` is the first shot's pool, and `later` that of the others if they lack its assist. A tractor beam's `mean`
    is its chance to hold. A gun team's volley has its `helpers`, and its leader's chance to hit `alone`.
    A shot gains a die of `damage` for each `margin_step` that it hits by.
    """

    guns: str
    kind: str
    target: str
    arc: Arc
    system: str | None
    shots: int
    difficulty: int
    needs: str
    evasion: str | None
    attack: Pool
    later: Pool | None
    helpers: list[str]
    alone: float | None
    damage: Pool
    margin_step: int | None
    hit: float
    mean: float
    destroy: float
    spread: list[float]
    bands: dict[Outcome, float] | None
    if_full: Outlook | None


def salvo(console: Console, volleys: Sequence[Volley]) -> SalvoView | None:
    if not volleys:
        return None
    return SalvoView(
        volleys[0].target.name, _evasion(console, volleys), _outlook(console, volleys), _if_full(console, volleys)
    )


def volley_view(console: Console, volley: Volley) -> VolleyView:
    forecast = console.forecast
    odds, attack, helpers, alone = forecast.odds(volley), assisted(volley.attack, volley.assist), [], None
    if volley.team:
        pools, leader, attack = team_pools(forecast.ship, volley.team, "gunnery", attack)
        attack, helpers = leader_pool(attack, len(pools), 0), [f"{name} {pool.code}" for name, pool in pools.items()]
        alone = forecast.odds(replace(volley, team=Team((leader,)))).hit if pools else None
    guns = f"{volley.battery.name}, {counted(volley.guns, 'gun')}"
    if volley.attacker.name != console.ship.name:
        guns = f"{volley.attacker.name}: {guns}"
    return VolleyView(
        guns=f"{guns}, with {volley.partner[0].name}" if volley.partner else guns,
        kind=volley.battery.weapon.kind,
        target=volley.target.name,
        arc=volley.arc,
        system=volley.system,
        shots=volley.shots,
        difficulty=volley.difficulty,
        needs=_needs(console, volley),
        evasion=_evasion(console, [volley]),
        attack=attack,
        later=volley.attack if volley.assist and volley.shots > 1 else None,
        helpers=helpers,
        alone=alone,
        damage=volley.damage,
        margin_step=MARGIN_STEP if console.known.settings.margin_damage else None,
        hit=odds.hit,
        mean=odds.mean,
        destroy=odds.destroy,
        spread=odds.spread[: 1 + bisect(list(accumulate(odds.spread)), _CHARTED)],
        bands=odds.bands,
        if_full=_if_full(console, [volley]),
    )


def _needs(console: Console, volley: Volley) -> str:
    """The number that each shot must reach, and all that it is made of."""
    shot, evasion = console.forecast.to_hit(volley), _evasion(console, [volley])
    more = [
        "its evasion roll" * (evasion == "full"),
        f"{volley.for_speed} for its speed" * bool(volley.for_speed),
        f"{volley.dodge}D for its small size" * bool(volley.dodge),
        "our own full evasion roll" * bool(swerving_firer(volley)),
    ]
    told = f"{volley.difficulty}" + " or its evasion roll, if that is higher" * (evasion == "combat")
    return ", plus ".join(filter(None, (told, *more))) + f": about {shot.needed} in all" * shot.is_rough


def _outlook(console: Console, volleys: Sequence[Volley]) -> Outlook:
    odds = fire_odds(console.forecast.battle, volleys, "hull" if "hull" in map(aim_of, volleys) else None)
    return Outlook(odds.hit, odds.mean, odds.destroy, odds.bands)


def _evasion(console: Console, volleys: Sequence[Volley]) -> str | None:
    """Nothing evades a crossfire."""
    evasion = evasion_of(console.forecast.battle, volleys[0].target)
    return evasion.mode if evasion and not all(volley.partner for volley in volleys) else None


def _if_full(console: Console, volleys: Sequence[Volley]) -> Outlook | None:
    target = volleys[0].target
    if not isinstance(target, Ship) or _evasion(console, volleys) != "combat":
        return None
    orders = tuple(order for order in target.plan.orders if order.by != "pilot" and order.do != "evade")
    evading = replace(target, plan=replace(target.plan, orders=(*orders, Order("pilot", "evade", mode="full"))))
    return _outlook(console, [replace(volley, target=evading) for volley in volleys]) if evades_fully(evading) else None
