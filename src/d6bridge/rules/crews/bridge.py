"""A capital ship's officers, and their Command (section 3)."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from d6bridge.dice.code import NO_DICE, ONE_DIE, Code
from d6bridge.errors import Unreadable
from d6bridge.rules.crews.cockpit import Mount
from d6bridge.rules.orders import OrderForm
from d6bridge.rules.schema import Record
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.stations import OFFICERS, STATIONS, Station

HIGHEST_DEFAULT = Code(5)


class Bridge(Record, frozen=True, cache_hash=True):
    """The officers of one ship. `codes` are their Command, in the order of STATIONS."""

    codes: tuple[Code, ...]
    disabled: tuple[Station, ...] = ()
    squadrons: int = 0
    group_commanders: int = 0
    settings: Settings = Settings()
    tried: tuple[Station, ...] = ()  # once for each die that has gone on trying something this turn (18)

    @property
    def stations(self) -> tuple[Station, ...]:
        return STATIONS

    def command(self, station: Station) -> Code:
        return self.codes[STATIONS.index(station)]

    @property
    def in_command(self) -> Station:
        """Who has a captain's powers (3.8)."""
        return "first_officer" if "captain" in self.disabled else "captain"

    # What a cockpit answers otherwise. Here the crew does the work, and nobody works two stations.

    @property
    def people(self) -> tuple[str, ...]:
        return ()

    @property
    def mounts(self) -> tuple[Mount, ...]:
        return ()

    def person(self, seat: Station) -> str:
        return ""

    def seats_of(self, person: str) -> tuple[Station, ...]:
        return ()

    def seats_with(self, seat: Station) -> tuple[Station, ...]:
        return (seat,)

    def seat_for(self, duty: Station, ordered_by: Station | None = None) -> Station:
        return duty

    def may_give(self, form: OrderForm, station: Station, charge: Collection[Station]) -> bool:
        return form.is_open_to("captain" if station == self.in_command else station, charge)

    def keeps(self, station: Station) -> int:
        """The dice that a station must leave unspent (3.4)."""
        if station == "wing":
            return max(1, self.group_commanders or self.squadrons)
        return int(station in OFFICERS)


NO_BRIDGE = Bridge((NO_DICE,) * len(STATIONS))


def require_ratings(*codes: Code) -> None:
    """Only a modifier can be less than nothing."""
    if negative := [code for code in codes if min(code.dice, code.in_pips) < 0]:
        raise Unreadable(f"Nobody has a Command or a skill of {negative[0]}. Write a code such as 5D.")


def command_codes(stated: Mapping[Station, Code], settings: Settings) -> tuple[Code, ...]:
    """Everyone's Command, with defaults from the captain's (3.2)."""
    captain = stated["captain"]
    officer = min(lowered(captain, Code.parse(settings.officer_gap)), HIGHEST_DEFAULT)
    defaults = {"first_officer": lowered(captain, ONE_DIE), **dict.fromkeys(OFFICERS, officer), **stated}
    return tuple(defaults[station] for station in STATIONS)


@lru_cache(maxsize=256)  # like bridges then share their codes, and compare at once in the caches below
def lowered(command: Code, by: Code) -> Code:
    return command - by if command.dice > by.dice else ONE_DIE


def duty_boost(bridge: Bridge, giver: Station) -> Code:
    return ONE_DIE if giver == bridge.in_command else Code.parse(bridge.settings.first_officer_boost)
