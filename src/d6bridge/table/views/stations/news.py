"""What has changed for a station since its ship last gave orders, most pressing first; and how things stand."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from d6bridge.dice.code import Code
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.geometry import arc_towards, distance, lies, within
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, Station, System, title
from d6bridge.rules.units import Ship
from d6bridge.table.views.field import shield_views


class _Changes:
    def __init__(self, before: Battle, now: Battle, name: str) -> None:
        self.before, self.now, self.was, self.ship = before, now, before.ships[name], now.ships[name]

    def damage(self, *systems: System) -> Iterator[str]:
        for part, lost in self.ship.damage.items():
            if lost > self.was.damage.get(part, 0) and (not systems or system_of(part) in systems):
                yield f"Our {part} took damage."

    def officers(self) -> Iterator[str]:
        was, now = self.was.bridge.disabled, self.ship.bridge.disabled
        yield from (f"{title(station)} is disabled." for station in now if station not in was)
        yield from (f"{title(station)} is manned again." for station in was if station not in now)

    def enemies(self) -> Iterator[str]:
        was, now = ({enemy.name for enemy in b.enemy_ships(self.ship)} for b in (self.before, self.now))
        yield from (f"New contact: {name}." for name in sorted(now - was))
        yield from (f"{name} is out of the fight." for name in sorted(was - now) if self.now.find(name))

    def held(self) -> Iterator[str]:
        if self.ship.held:
            yield "A tractor beam holds the ship."

    def fighters(self) -> Iterator[str]:
        for name in self.ship.squadrons:
            was, now = self.before.squadrons.get(name), self.now.squadrons[name]
            if was and (lost := was.fighters - now.fighters) > 0:
                yield f"{name} lost {counted(lost, 'fighter')}."


def _damage_to(*systems: System) -> Callable[[_Changes], Iterator[str]]:
    return lambda changes: changes.damage(*systems)


_LEADERS = (_Changes.officers, _Changes.enemies, _damage_to("hull"))
_CONCERNS: dict[Station, tuple[Callable[[_Changes], Iterator[str]], ...]] = {
    "captain": _LEADERS,
    "first_officer": _LEADERS,
    "pilot": (_Changes.held, _damage_to("engines", "thrusters"), _Changes.enemies),
    "shields": (_damage_to("shields", "hull"), _Changes.enemies),
    "sensors": (_Changes.enemies, _damage_to("sensors")),
    "comms": (_damage_to("comms"), _Changes.enemies),
    "engineering": (_Changes.damage,),
    "wing": (_Changes.fighters, _Changes.enemies),
}
_CONCERNS |= dict.fromkeys(GUN_SEATS, (_Changes.enemies, _damage_to("weapons")))


def news_for(before: Battle | None, now: Battle, ship: str, station: Station) -> list[str]:
    changes = _Changes(before or now, now, ship)
    return [line for concern in _CONCERNS[station] for line in concern(changes)]


class Hull(NamedTuple):
    """`whole` is the share that is left, or None if that is not known. `ion` is the dice that it loses to ion hits."""

    name: str
    condition: str
    whole: float | None
    where: str = ""
    shields: str = ""
    ion: int = 0


def hulls(ship: Ship, enemy: Ship | None) -> list[Hull]:
    """Ours, and that of the enemy that matters. They give the cards' damage and ranges a scale."""
    if not enemy:
        return [_hull(ship, ship)]
    gap = distance(ship, enemy)
    weapons = (battery.weapon for battery in ship.sheet.batteries.values())
    guns = sorted(weapons, key=lambda weapon: (weapon.kind == "gun", weapon.damage or Code(0)), reverse=True)
    bands = (band for gun in guns for band in zip(("short", "medium", "long"), gun.ranges, strict=False))
    reach = next((band for band, most in bands if within(gap, most)), "too far")
    where = f"{lies(ship, enemy)}, at range {gap:.0f} now" + f" ({reach} for our guns)" * bool(guns)
    is_known = model_of(enemy).in_plain_sight or ship.side in enemy.scanned_by
    return [
        _hull(ship, enemy),
        (_hull(enemy, ship) if is_known else Hull(enemy.name, "not scanned", None))._replace(where=where),
    ]


def _hull(ship: Ship, other: Ship) -> Hull:
    """With the shields that face the other, which damage comes off first."""
    model, arc = model_of(ship), arc_towards(ship, other)
    shield = None if model.shares_shields else shield_views(ship).get(arc)
    shields = f"{arc} shields {'off' if shield.down else f'{shield.points} of {shield.most}'}" if shield else ""
    condition = model.condition(ship).replace("/", " of ")
    return Hull(ship.name, condition, ship.hull_left / ship.hull_points, shields=shields, ion=model.ion_penalty(ship))
