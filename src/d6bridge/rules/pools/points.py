"""Character and Force Points that are set aside before a roll (1.6)."""

from d6bridge.dice.pool import NO_EFFORT, Effort, Pool
from d6bridge.rules.pools.craft_actions import action_penalty
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.units import Ship


def effort_for(ship: Ship, name: str, what: str | None) -> Effort:
    """The points set aside for this roll, or for whichever comes next. On a small craft they last all turn."""
    if ship.cockpit:
        return ship.efforts.get(name, NO_EFFORT)
    return ship.efforts.get(name, NO_EFFORT) if ship.efforts_on.get(name) in (None, what) else NO_EFFORT


def own_pool(ship: Ship, name: str, skill: str, what: str | None = None, battery: Battery | None = None) -> Pool:
    """A named character's pool, with any points that they have set aside for it."""
    rating = ship.aboard[name].rating(skill, ship.sheet, battery)
    pool = Pool.personal(f"{name}'s {rating.source}", rating.code, effort_for(ship, name, what))
    return Pool.of(pool.ratings, pool.modifiers + action_penalty(ship, name)) if ship.cockpit else pool


def pay_effort(ship: Ship, name: str, what: str | None = None) -> None:
    """Deduct the points set aside, now that the roll has been made."""
    if not ship.cockpit and (effort := effort_for(ship, name, what)) != NO_EFFORT:
        ship.pay(name, effort)
        ship.efforts = {other: promised for other, promised in ship.efforts.items() if other != name}


def lapse_efforts(ship: Ship) -> None:
    """At the end of a turn."""
    if ship.cockpit:
        ship.efforts, ship.dodge_points = {}, 0
