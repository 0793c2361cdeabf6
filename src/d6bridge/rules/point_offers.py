"""Character Points that are spent once a roll has been seen (1.6, 15.2)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from d6bridge.dice.code import ONE_DIE
from d6bridge.dice.pool import FORCE_POINT, MAX_CHARACTER_POINTS, Effort, Pool
from d6bridge.dice.throw import Roll, seeded_faces, throw
from d6bridge.rules.pending import PointOffer, Request
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.units import Ship

if TYPE_CHECKING:
    from d6bridge.rules.context import StepContext

POINT_DIE = Pool.of((("Character Point", ONE_DIE),))
POINT_REACH = 6  # no point is offered for a roll that would need the die to explode
MOST_CRAFT_POINTS = 2  # on a small craft's skill roll; a dodge can take the usual five


def offer_points(
    context: StepContext,
    kind: RollKind,
    what: str,
    ship: Ship,
    station: Station,
    rolled: Roll,
    needed: int,
    backers: Iterable[str] = (),
    *,
    dodge: bool = False,
    adds_up: bool = False,
) -> Roll:
    """The roll with the dice that its backers buy, one at a time, while those could still turn it.

    Whoever rolls their own skill, as all on a small craft do, backs that roll too.
    """
    if any(reason == FORCE_POINT for reason, _ in rolled.pool.modifiers):
        return rolled
    seated = ship.crew.person(station)
    if (
        (officer := ship.officers.get(station))
        and not ship.crew.person(station)
        and context.battle.settings.officer_skills
    ):
        is_own = any(reason.startswith(f"{officer}'s ") for reason, _ in rolled.pool.ratings)
        backers = dict.fromkeys([*[officer] * is_own, *backers])
    most = MOST_CRAFT_POINTS if seated and not dodge else MAX_CHARACTER_POINTS
    posts = {name: post for post, name in ship.officers.items()} | {seated: station}
    for name in backers or (seated,):
        post = posts.get(name, station)
        while name in ship.aboard and (ship.name, post) in context.step.hands:
            left = min(ship.free_points(name), most - rolled.pool.character_points)
            if not 0 < needed - rolled.total <= POINT_REACH * left:
                break
            offer = PointOffer(name, rolled.total, left)
            answer = context.ask(
                Request(ship.name, post, what, POINT_DIE, needed, offer=offer, adds_up=adds_up, kind=kind)
            )
            if not answer.point:
                break
            ship.pay(name, Effort(1))
            context.last_answered = die = answer.read(POINT_DIE, "explode") or _bought_die(context.battle, name, rolled)
            rolled = rolled.with_point(die)
    return rolled


def _bought_die(battle: Battle, name: str, rolled: Roll) -> Roll:
    """From a stream of its own, so that buying it shifts no later roll."""
    key = f"{battle.seed}/{battle.rolls}/{name}/{rolled.pool.character_points}"
    return throw(POINT_DIE, "explode", seeded_faces(key))
