"""The odds of gunfire, with what they depend on."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.forecast import PlannedRoll
from d6bridge.advice.odds.bands import Outcome
from d6bridge.dice.pool import Pool
from d6bridge.rules.crews.combined import MARGIN_STEP, leader_pool
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.fire.evasion import evades_fully, evasion_of
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.space.paths import easy_course
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship
from d6bridge.table.views.stations.console import Console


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
        evasion=_evasion(console, [volley]),
        attack=attack,
        later=volley.attack if volley.assist and volley.shots > 1 else None,
        helpers=helpers,
        alone=alone,
        damage=volley.damage,
        margin_step=MARGIN_STEP if console.known.settings.margin_damage else None,
        hit=odds.hit,
        mean=odds.points.mean,
        destroy=odds.destroy,
        spread=odds.points.chances[: odds.points.likely()[-1][0] + 1].tolist(),
        bands=odds.bands,
        if_full=_if_full(console, [volley]),
    )


def _outlook(console: Console, volleys: Sequence[Volley]) -> Outlook:
    odds = console.fire_odds(console.forecast.battle, volleys)
    return Outlook(odds.hit, odds.points.mean, odds.destroy, odds.bands)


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


def relied_on(console: Console, station: Station) -> list[PlannedRoll]:
    """The ship's own earlier rolls that a station's odds take to succeed: those without which they would differ."""
    plan, forecast, fired = console.plan, console.forecast, console.volleys_at(station)
    pools = {roll.what: roll.pool.code for roll in forecast.rolls if roll.station in console.seats_at(station)}
    turn, speed = easy_course(forecast.ship, plan.turn, plan.speed)
    kinds = ("scan", "transfer") if fired else ("transfer",) if pools else ()
    failures = [replace(plan, turn=turn, speed=speed)] if fired else []
    failures += [replace(plan, orders=tuple(o for o in plan.orders if o.do != kind)) for kind in kinds]
    found = []
    for failed in (console.forecast_of(other) for other in failures if other != plan):
        same_pools = all(pools.get(roll.what, roll.pool.code) == roll.pool.code for roll in failed.rolls)
        if not (same_pools and _as_rolled(fired) <= _as_rolled(failed.volleys)):
            still_made = {roll.what for roll in failed.rolls}
            found += [roll for roll in forecast.rolls if roll.what not in still_made and roll.chance is not None][:1]
    return found


def _as_rolled(volleys: Sequence[Volley]) -> set[object]:
    return {(v.attacker.name, v.battery.name, v.arc, v.difficulty, v.attack.code, v.damage.code) for v in volleys}
