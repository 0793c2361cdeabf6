"""Joining and leaving the fight, and coming out of hiding."""

from msgspec.structs import replace

from d6bridge.rules.context import StepContext
from d6bridge.rules.facts.turn import Revealed, Status, StatusChanged
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Unit


def check_destroyed(context: StepContext, unit: Unit) -> bool:
    if unit.hull_left <= 0 and unit.status != "destroyed":
        in_hangar = [flight for flight in context.battle.wing(unit) if flight.docked] if isinstance(unit, Ship) else []
        change_status(context, unit, "destroyed")
        for squadron in in_hangar:
            squadron.damage = {"hull": squadron.hull_points}
            change_status(context, squadron, "destroyed")
    return not unit.fighting


def change_status(context: StepContext, unit: Unit, status: Status) -> None:
    set_status(context.battle, unit, status)
    context.emit(StatusChanged(unit.name, status, unit.pose), unit)


def set_status(battle: Battle, unit: Unit, status: Status) -> None:
    """Squadrons leave the fight with their ship, and come back with it."""
    unit.status = status
    if not (ship := battle.command_ship(unit)) or not ship.squadrons:
        return
    for name in ship.squadrons:
        squadron = battle.squadrons[name]
        if squadron.status != "destroyed" and squadron.side == ship.side:
            squadron.status = ship.status if ship.status in ("fighting", "absent", "jumped") else "withdrawn"
    ship.bridge = replace(ship.bridge, squadrons=len(battle.wing(ship)))


def bring_in_arrivals(context: StepContext) -> None:
    battle = context.battle
    for unit in battle.units():
        if unit.status == "absent" and unit.arrives <= battle.turn and battle.command_ship(unit) in (None, unit):
            change_status(context, unit, "fighting")


def set_hidden(battle: Battle, ship: Ship, hidden: bool) -> None:
    ship.hidden, ship.springing = hidden, False
    for name in ship.squadrons:
        battle.squadrons[name].hidden = hidden


def reveal(context: StepContext, unit: Unit) -> None:
    """A ship appears together with its squadrons."""
    if ship := context.battle.command_ship(unit):
        set_hidden(context.battle, ship, False)
        context.emit(Revealed(ship.name, ship.pose), ship)
