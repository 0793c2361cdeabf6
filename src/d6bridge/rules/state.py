"""A battle at one moment.

Only `rules.play` changes these, and only in a copy of its own. The copy shares dicts and tuples with the battle it
came from, so a rule replaces such a field (`ship.damage = ship.damage | ...`) and never updates it in place.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import repeat
from math import dist, hypot, inf
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.calls import BridgeTurn
from d6bridge.rules.copy_on_use import CopyOnUse
from d6bridge.rules.facts.turn import Ended, Status
from d6bridge.rules.geometry import distance
from d6bridge.rules.pending import Pending
from d6bridge.rules.setup.adventure import Objective, Terrain
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.units import Ship, Squadron, Unit, can_target

Phase = Literal["initiative", "slots", "declare", "tactical", "redeclare", "resolve", "records", "over", "bridge"]


OPEN_SLOT = ""


class Boarding(Struct, frozen=True, omit_defaults=True):
    """A fight aboard `target`. Each side's strength is as it began, and `left` is what remains of it, in twentieths."""

    ship: str
    side: str
    target: str
    strength: tuple[float, float]  # of the boarders, then of the defenders
    left: tuple[int, int]
    well_led: bool = False
    rounds: int = 0
    at_table: bool = False  # the gamemaster will say who won


class Progress(Struct, frozen=True, omit_defaults=True):
    """How far an objective has got. It is about `ships`, and to a viewer perhaps about some that are `unseen`."""

    objective: Objective
    ships: tuple[str, ...]
    done: tuple[str, ...] = ()
    standing: Literal["open", "met", "failed"] = "open"
    unseen: bool = False


class Battle(Struct, kw_only=True, omit_defaults=True):
    """`order` is this turn's slots, and `waiting` the ships still to be dealt with in this phase.

    `players` are the sides that the scenario gives to the players. A battle that is `open_ended` goes on until the
    gamemaster ends it; `stopped_at` is the phase and the queue to go on from.
    """

    name: str
    settings: Settings
    seed: int
    ships: dict[str, Ship]
    squadrons: dict[str, Squadron] = {}
    turn: int = 1
    phase: Phase = "initiative"
    order: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    rolls: int = 0
    winner: str | None = None
    pending: Pending | None = None
    players: tuple[str, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    objectives: tuple[Progress, ...] = ()
    boardings: tuple[Boarding, ...] = ()
    effects: tuple[Effect, ...] = ()
    ending: Ended | None = None
    open_ended: bool = False
    stopped_at: tuple[Phase, tuple[str, ...]] | None = None
    bridges: dict[str, BridgeTurn] = {}  # by ship, and only in the phase `bridge`: see `lone_bridge`

    def copy(self, only: Iterable[str] | None = None) -> Battle:
        """A copy in which any unit can be changed, or `only` the ships named. The rest are then shared."""
        twin = replace(self)
        if only is not None:
            twin.ships = self.ships | {name: replace(self.ship(name)) for name in only}
            return twin
        twin.ships = dict(zip(self.ships, map(replace, self.ships.values()), strict=True))
        twin.squadrons = {name: replace(flight) for name, flight in self.squadrons.items()} if self.squadrons else {}
        return twin

    def copy_on_use(self) -> Battle:
        """As `copy`, but each ship is copied only if it is asked for. Set `ships` to `glance()` when done."""
        twin = replace(self, ships=CopyOnUse(self.ships))
        twin.squadrons = {name: replace(flight) for name, flight in self.squadrons.items()}
        return twin

    def glance(self) -> dict[str, Ship]:
        """The ships, only to be read. A search through all of them starts here, so that it copies none."""
        ships = self.ships
        return ships if type(ships) is dict else cast(CopyOnUse, ships).now

    @property
    def sides(self) -> list[str]:
        of_ships = [ship.captured_from or ship.side for ship in self.glance().values()]
        return list(dict.fromkeys(of_ships + [flight.side for flight in self.squadrons.values() if not flight.carrier]))

    @property
    def fates(self) -> dict[str, Status]:
        return {name: ship.status for name, ship in self.ships.items()}

    @property
    def first_open_slot(self) -> int:
        return self.order.index(OPEN_SLOT) + 1

    @property
    def open_slots(self) -> list[int]:
        return [slot for slot, name in enumerate(self.order, 1) if name == OPEN_SLOT]

    def units(self) -> Iterator[Unit]:
        yield from self.ships.values()
        yield from self.squadrons.values()

    def find(self, name: str | None) -> Unit | None:
        return (self.ships.get(name) or self.squadrons.get(name)) if name else None

    def unit(self, name: str) -> Unit:
        if unit := self.find(name):
            return unit
        raise Unreadable(unknown("ship or squadron", name, [*self.ships, *self.squadrons]))

    def ship(self, name: str) -> Ship:
        if ship := self.ships.get(name):
            return ship
        raise Unreadable(unknown("ship", name, self.ships))

    def enemy_ships(self, unit: Unit) -> list[Ship]:
        return [other for other in self.ships.values() if can_target(unit, other)]

    def enemies(self, unit: Unit) -> list[Unit]:
        return [other for other in self.units() if can_target(unit, other)]

    def friends(self, ship: Ship) -> list[Ship]:
        return [
            other for other in self.ships.values() if other.side == ship.side and other.fighting and other is not ship
        ]

    def nearest_enemy_ship(self, unit: Unit) -> Ship | None:
        nearest, least, x, y, side = None, inf, unit.x, unit.y, unit.side
        for other in self.glance().values():
            if other.side != side and (gap := hypot(other.x - x, other.y - y)) < least and can_target(unit, other):
                nearest, least = other, gap
        return nearest and self.ships[nearest.name]

    def nearest_enemy_ships(self) -> dict[str, str]:
        """For every ship at once, by name, which in a fleet is much quicker than asking for each."""
        nearest, ships = {}, self.glance().values()
        for side, one in {ship.side: ship for ship in ships}.items():
            enemies = [other for other in ships if can_target(one, other)]
            places = [(enemy.x, enemy.y) for enemy in enemies]
            for ship in ships if enemies else ():
                if ship.side == side:
                    gaps = list(map(dist, repeat((ship.x, ship.y)), places))
                    nearest[ship.name] = enemies[gaps.index(min(gaps))].name
        return nearest

    def nearest_enemy(self, unit: Unit) -> Unit | None:
        """A ship if there is one, and otherwise a squadron."""
        if ship := self.nearest_enemy_ship(unit):
            return ship
        return min(self.enemies(unit), key=lambda enemy: distance(unit, enemy), default=None)

    def wing(self, ship: Ship) -> list[Squadron]:
        return [squadron for name in ship.squadrons if (squadron := self.squadrons[name]).fighting]

    def boarding_aboard(self, name: str) -> Boarding | None:
        return next((boarding for boarding in self.boardings if boarding.target == name), None)

    def command_ship(self, unit: Unit) -> Ship | None:
        """The ship whose crew answers for a unit. A squadron may have none."""
        return self.ships.get(unit.carrier if isinstance(unit, Squadron) else unit.name)
