"""A ship's seats as the builder and the printed sheet list them."""

from typing import NamedTuple, cast

from d6bridge.dice.code import Code
from d6bridge.rules.setup.sheets import Skill
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship
from d6bridge.table.preparation.officers import SKILL_AT


class SeatRow(NamedTuple):
    """`source` is the name of the skill that `code` comes from, or of the attribute that stands in for it."""

    seat: Station
    person: str
    guns: list[str]
    code: Code
    source: str


def seat_rows(ship: Ship) -> list[SeatRow]:
    """A small craft's. A ship with a bridge has none."""
    rows = []
    for seat in filter(ship.crew.person, ship.crew.stations):
        person = ship.crew.person(seat)
        skill = SKILL_AT[seat]
        guns = [mount.battery for mount in ship.mounts if mount.seat == seat]
        if character := ship.aboard.get(person):
            code, source, _ = character.rating(
                skill, ship.sheet, ship.sheet.batteries[guns[0]] if guns and seat != "pilot" else None
            )
        else:
            code, source = ship.sheet.crew.skill(cast(Skill, skill)), skill
        rows.append(SeatRow(seat, person, guns, code, source))
    return rows
