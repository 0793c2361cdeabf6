"""A small craft's crew: its seats, who sits in each, and which guns each fires (15.1)."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from d6bridge.rules.orders import OrderForm
from d6bridge.rules.schema import Record
from d6bridge.rules.setup.settings import USUAL, Settings
from d6bridge.rules.setup.sheets import Battery, Sheet, once_a_sheet
from d6bridge.rules.stations import GUN_SEATS, Station

_BEHIND_THE_GUNS: tuple[Station, ...] = ("shields", "sensors", "engineering")


class Mount(NamedTuple):
    """Guns of a battery that one seat fires. They are the battery's from number `first` on, counting from 0."""

    seat: Station
    battery: str
    first: int
    guns: int


class Cockpit(Record, frozen=True, cache_hash=True):
    """`seats` pairs each seat with the one who works it: a name, or `crew 2` and so on. One person may work several."""

    seats: tuple[tuple[Station, str], ...]
    mounts: tuple[Mount, ...] = ()
    disabled: tuple[Station, ...] = ()
    settings: Settings = USUAL
    tried: tuple[Station, ...] = ()  # once for each action that has gone on trying something this turn (18)

    @property
    def stations(self) -> tuple[Station, ...]:
        return tuple(seat for seat, _ in self.seats)

    @property
    def in_command(self) -> Station:
        return "pilot"

    @property
    def people(self) -> tuple[str, ...]:
        """Those who roll their own skill."""
        return tuple(dict.fromkeys(name for _, name in self.seats))

    def seats_with(self, seat: Station) -> tuple[Station, ...]:
        """All those of the person in it."""
        return self.seats_of(self.person(seat))

    def seat_for(self, duty: Station, ordered_by: Station | None = None) -> Station:
        """Whoever gives an order carries it out. Else the sensors work the comms, and the pilot what has no seat."""
        return ordered_by or ("sensors" if duty == "comms" else duty if duty in self.stations else "pilot")

    def may_give(self, form: OrderForm, station: Station, charge: Collection[Station]) -> bool:
        return station in form.seats

    def person(self, seat: Station) -> str:
        """The pilot does whatever has no seat."""
        return dict(self.seats).get(seat) or self.seats[0][1]

    def seats_of(self, person: str) -> tuple[Station, ...]:
        return tuple(seat for seat, name in self.seats if name == person)


@lru_cache(maxsize=256)
def _turrets(batteries: tuple[Battery, ...]) -> tuple[Mount, ...]:
    """A seat for each gun that is not fixed forward. Where seats run short, a battery's last takes the rest of it."""
    mounts: list[Mount] = []
    for place, battery in enumerate(batteries):
        seats = max(1, min(battery.guns, len(GUN_SEATS) - len(mounts) - (len(batteries) - place - 1)))
        for gun in range(seats):
            seat = GUN_SEATS[min(len(mounts), len(GUN_SEATS) - 1)]
            mounts.append(Mount(seat, battery.name, gun, battery.guns - gun if gun == seats - 1 else 1))
    return tuple(mounts)


def cockpit_for(sheet: Sheet, named: Mapping[Station, str], settings: Settings = USUAL) -> Cockpit:
    """Seats with no name go to the sheet's crew while they last, guns first, and after that to the pilot."""
    fixed = [battery for battery in sheet.batteries.values() if battery.arcs == ("front",)]
    mounts = _turrets(tuple(battery for battery in sheet.batteries.values() if battery.arcs != ("front",)))
    turrets = list(dict.fromkeys(mount.seat for mount in mounts))
    # The pilot fires the forward guns of a craft with turrets, unless it has a gunner to spare.
    spare: Station = next((seat for seat in GUN_SEATS[len(turrets) :] if seat in named or not turrets), "pilot")
    mounts += tuple(Mount(spare, battery.name, 0, battery.guns) for battery in fixed)
    gunners = [seat for seat in GUN_SEATS if any(mount.seat == seat for mount in mounts)]
    seats: list[Station] = ["pilot", *gunners, *(s for s in _BEHIND_THE_GUNS if s != "shields" or sheet.shield_points)]
    people = {seat: named[seat] for seat in seats if seat in named}
    if "captain" in named:
        people.setdefault("pilot", named["captain"])
    heads = max(1, sheet.complement or 1 + len(turrets))
    for seat in seats:
        if seat not in people:
            aboard = len(set(people.values()))
            people[seat] = f"crew {aboard + 1}" if aboard < heads or seat == "pilot" else people["pilot"]
    return Cockpit(tuple((seat, people[seat]) for seat in seats), mounts, settings=settings)


@once_a_sheet
def nameless_cockpits(sheet: Sheet) -> Callable[[Settings], Cockpit]:
    """As its enemies take it to be."""
    return lru_cache(maxsize=4)(partial(cockpit_for, sheet, {}))
