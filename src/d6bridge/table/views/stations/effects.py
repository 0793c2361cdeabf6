"""The effects that touch a station's rolls."""

from collections.abc import Collection

from d6bridge.rules.pools.modifiers import effects_on
from d6bridge.rules.setup.effects import SHOT_ROLLS, Effect
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, Station, UnitRoll
from d6bridge.rules.units import Ship

_ROLLED_AT: dict[Station, tuple[UnitRoll, ...]] = {
    "captain": ("initiative", "tactics", "hail", "resolve"),
    "first_officer": (),
    "pilot": ("evasion", "maneuver", "asteroids", "ram", "astrogation"),
    "shields": ("brace", "overload", "backup", "shut_down", "resistance"),
    "sensors": ("scan",),
    "comms": ("decipher", "punch_through", "jam", "distress"),
    "engineering": ("transfer", "repair"),
    "wing": SHOT_ROLLS,
    **dict.fromkeys(GUN_SEATS, SHOT_ROLLS),
}


def effects_at(known: Battle, ship: Ship, seats: Collection[Station], *, fires: bool) -> list[str]:
    """A small craft's pilot `fires` too, if they have guns."""

    def touches(effect: Effect, seat: Station) -> bool:
        kinds = (
            kind for kind in (*_ROLLED_AT[seat], *SHOT_ROLLS * fires) if kind in SHOT_ROLLS or not effect.is_for_shots
        )
        return effect.station in (None, seat) and any(map(effect.is_on, kinds))

    return [f"{e.name}: {e.does}." for e in effects_on(known, ship) if any(touches(e, seat) for seat in seats)]
