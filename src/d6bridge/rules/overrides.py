"""The gamemaster's word, which the rules do not question but do record."""

from collections.abc import Callable

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.actions import (
    AddEffect,
    AddUnit,
    Disable,
    End,
    EndEffect,
    Hide,
    Modify,
    Override,
    Place,
    PlayOn,
    RuleBoarding,
    SetDamage,
    SetObjectives,
    Spring,
    Withdraw,
)
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.parts import change_damage, parts_of
from d6bridge.rules.damage.relief import set_disabled
from d6bridge.rules.departments.boarding import rule_boarding
from d6bridge.rules.facts.turn import Ended, Expected, Ruled, StatusChanged
from d6bridge.rules.knowledge import effects_known
from d6bridge.rules.objectives import call_off, end, objectives_for
from d6bridge.rules.procedures.effects import add_effects, end_effects
from d6bridge.rules.procedures.initiative import move_to_last_slot
from d6bridge.rules.procedures.status import change_status, check_destroyed, reveal, set_hidden, set_status
from d6bridge.rules.setup.adventure import MAX_SHIPS
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import require_unique
from d6bridge.rules.shipyard import Shipyard, launch_from_carrier
from d6bridge.rules.turn import begin_turn
from d6bridge.rules.units import Ship, Unit, names


def override(context: StepContext, action: Override) -> None:
    battle, ruled = context.battle, Ruled(action)
    match action:
        case SetDamage():
            _set_damage(context, action)
        case Place():
            unit = battle.unit(action.unit)
            unit.x, unit.y, unit.heading = action.x, action.y, action.heading % 360
            context.emit(ruled, unit)
        case Disable():
            set_disabled(ship := battle.ship(action.ship), action.station, action.disabled)
            context.emit_private(ruled, None, ship)
        case Modify():
            ship = battle.ship(action.ship)
            add_effects(battle, [action.effect(ship.squadrons)])
            context.emit_private(ruled, None, ship)
        case AddEffect():
            _tell_of(context, add_effects(battle, [action.effect]), AddEffect)
        case EndEffect():
            ended = end_effects(battle, action.name, action.ship)
            _tell_of(context, ended, lambda effect: EndEffect(effect.name, action.ship))
        case Hide(hidden=False):
            reveal(context, battle.ship(action.ship))
        case Hide():
            set_hidden(battle, ship := battle.ship(action.ship), True)
            move_to_last_slot(battle, ship)
            context.emit_private(ruled, None, ship)
        case Spring():
            ship = battle.ship(action.ship)
            ship.springing = ship.hidden
            context.emit_private(ruled, None, ship)
        case Withdraw():
            _withdraw(context, action)
        case AddUnit():
            _add_unit(context, action)
        case SetObjectives():
            battle.objectives, battle.open_ended = objectives_for(battle, action.objectives), False
            context.emit(Ruled(SetObjectives()))  # without them, since they may name what is hidden
        case RuleBoarding():
            rule_boarding(context, action)
        case PlayOn():
            _play_on(context, action)
        case End():
            if action.winner is not None and action.winner not in battle.sides:
                raise Unreadable(unknown("side", action.winner, battle.sides))
            end(context, Ended(action.winner, "called"))


def _tell_of(context: StepContext, effects: tuple[Effect, ...], ruling: Callable[[Effect], Override]) -> None:
    """Each side hears only as much of an effect as it may know."""
    battle = context.battle
    for effect in effects:
        if effect.is_for_all:
            context.emit(Ruled(ruling(effect)))
            continue
        audiences: dict[Effect, tuple[str, ...]] = {}
        for side in battle.sides:
            for known in effects_known(battle, (effect,), side):
                audiences[known] = (*audiences.get(known, ()), side)
        for known, sides in audiences.items():
            context.emit(Ruled(ruling(known)), *map(battle.unit, known.ships), audience=sides)


def _withdraw(context: StepContext, action: Withdraw) -> None:
    battle, ship = context.battle, context.battle.ship(action.ship)
    if ship.status == "destroyed":
        raise Forbidden(f"{ship.name} is destroyed. To bring it back, lower the damage to its hull.")
    if ship.status == "absent" and not action.withdrawn:
        ship.arrives = battle.turn
        change_status(context, ship, "fighting")
        return
    if ship.status == "absent":  # it never comes, so its enemies never learn of it
        set_hidden(battle, ship, True)
        call_off(battle, ship)
    set_status(battle, ship, "withdrawn" if action.withdrawn else "fighting")
    ship.turns_fleeing = ship.jump_plot = 0
    context.emit(Ruled(action), ship)


def _play_on(context: StepContext, action: PlayOn) -> None:
    battle = context.battle
    if battle.phase != "over":
        raise Forbidden("The battle is not over.")
    battle.phase, battle.waiting = battle.stopped_at or ("records", ())
    battle.winner = battle.ending = battle.stopped_at = None
    battle.open_ended = True
    context.emit(Ruled(action))
    if battle.phase == "over":  # it ended with its turn
        begin_turn(context)


def _add_unit(context: StepContext, action: AddUnit) -> None:
    battle, yard = context.battle, Shipyard(action.sheets, action.characters)
    entry = action.ship or action.squadron
    if entry is None or (action.ship and action.squadron):
        raise Unreadable("Give one ship or one squadron to add.")
    lone = [squadron for squadron in battle.squadrons.values() if not squadron.carrier]
    if len(battle.ships if action.ship else lone) >= MAX_SHIPS:
        raise Unreadable(f"A battle is limited to {MAX_SHIPS} ships, and as many squadrons with no ship.")
    flights = [flight.name for flight in action.ship.squadron] if action.ship else []
    require_unique("ship or squadron", [*names(battle.units()), entry.name, *flights])
    unit: Unit
    if isinstance(entry, ShipEntry):
        unit = yard.add_ship(battle, entry)
        launch_from_carrier(battle, entry)
    else:
        unit = yard.add_squadron(battle, entry)
    battle.objectives = objectives_for(battle, [progress.objective for progress in battle.objectives])
    if unit.fighting:
        context.emit(StatusChanged(unit.name, "fighting", unit.pose), unit)
    else:
        context.emit_private(Expected(unit.name, unit.arrives), None, unit)


def _set_damage(context: StepContext, action: SetDamage) -> None:
    unit = context.battle.unit(action.unit)
    if action.part not in parts_of(unit):
        raise Unreadable(unknown("part", action.part, parts_of(unit)))
    change_damage(unit, action.part, action.lost - unit.damage.get(action.part, 0))
    context.emit_private(Ruled(replace(action, lost=unit.damage.get(action.part, 0))), None, unit)
    if isinstance(unit, Ship) and unit.by_bands and action.part == "hull" and unit.hull_left > 1:
        unit.doom, unit.frozen_until = None, 0  # the one way to undo what only a refit would mend
    if unit.status == "destroyed" and unit.hull_left > 0:
        set_status(context.battle, unit, "fighting")
    check_destroyed(context, unit)
