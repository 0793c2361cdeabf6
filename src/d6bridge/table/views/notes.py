"""The short lines on a unit's card. They are made from the unit as it is seen, so they tell no more than that."""

from collections.abc import Iterator

from d6bridge.rules.damage.condition import extra_power, is_crippled
from d6bridge.rules.damage.model import CONTROLS_DEAD
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.hyperspace import plot_needed
from d6bridge.rules.fire.weak_points import opened, scanned
from d6bridge.rules.pools.modifiers import effects_on
from d6bridge.rules.pools.skills import ion_penalty, quarters_lost
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import title
from d6bridge.rules.units import Ship, Squadron, Unit


def power_notes(unit: Unit) -> list[str]:
    parts = dict.fromkeys(part for route in unit.routes for part in reversed(route) if part)
    return [f"{part} {extra_power(unit, part):+}D" for part in parts]


def alarms(seen: Battle, unit: Unit) -> Iterator[str]:
    """What the whole table should notice."""
    if isinstance(unit, Ship):
        if unit.doom:
            cause, turn = unit.doom
            yield f"{'Generator blows' if cause == 'generator' else 'Breaks up'} at the end of turn {turn}"
        if unit.frozen_until:
            yield "Controls dead" if unit.frozen_until >= CONTROLS_DEAD else f"Frozen through turn {unit.frozen_until}"
        if unit.jump_plot:
            needed = plot_needed(unit)
            yield "Jump plotted" if unit.jump_plot >= needed else f"Plotting a jump: {unit.jump_plot} of {needed}"
        if unit.jammed:
            yield "Jammed"
    yield from (f"Boarded by {boarding.ship}" for boarding in seen.boardings if boarding.target == unit.name)
    if is_crippled(unit):
        yield "Held by a tractor beam" if unit.held else "Cannot move"


def notes(seen: Battle, unit: Unit, open_to_us: bool) -> Iterator[str]:
    yield from (f"{effect.name}: {effect.does}" for effect in effects_on(seen, unit) if not effect.is_for_all)
    if power := power_notes(unit):
        yield f"Power: {', '.join(power)}"
    if hurt := list(_damaged_parts(unit)):
        yield f"Damaged: {', '.join(hurt)}"
    if any(unit.ion):
        yield f"Ionized: -{ion_penalty(unit)}D"
    if isinstance(unit, Squadron) and open_to_us:
        yield f"Mission: {unit.mission} {unit.mark or ''}".strip()
    if isinstance(unit, Ship):
        if unit.fighting and (dice := quarters_lost(unit)):
            yield f"Crew rolls at -{dice}D"
        yield from (f"{title(station)} disabled" for station in unit.crew.disabled)
        if unit.fighting and (dice := opened(seen, unit)):
            yield f"Weak points open: hits on it do +{dice}D"
        for name in unit.locks:
            yield f"Lock on {name}" + (
                f", with a weak point (+{dice}D)" if (dice := scanned(seen, unit, seen.unit(name))) else ""
            )


def _damaged_parts(unit: Unit) -> Iterator[str]:
    """The hull, and the shields of each arc, have gauges instead."""
    return (model_of(unit).loss_words(unit, part) for part in unit.damage if part not in ("hull", *SHIELD.values()))
