"""The one function through which every battle moves."""

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.actions import (
    Action,
    Advance,
    Declare,
    End,
    MakeRoll,
    PickSlot,
    PlayOn,
    Preparation,
    SetOfficer,
    Spend,
    Throw,
    Try,
)
from d6bridge.rules.context import StepContext
from d6bridge.rules.events import Event
from d6bridge.rules.facts.turn import Declared, PointsSetAside
from d6bridge.rules.legality import problems
from d6bridge.rules.lone_bridge.play import play_bridge
from d6bridge.rules.overrides import override
from d6bridge.rules.procedures.attempts import begin_attempt
from d6bridge.rules.procedures.initiative import take_slot
from d6bridge.rules.state import Battle
from d6bridge.rules.steps import begin_step, resume_step, run_step
from d6bridge.rules.turn import DECISIONS, next_phase
from d6bridge.rules.units import Ship


def play(battle: Battle, action: Action, within: type[StepContext] = StepContext) -> tuple[Battle, list[Event]]:
    """The battle after an action, and what happened. The battle given is never changed, unless `within` says so.

    Raises Forbidden if the rules do not allow the action, and Unreadable if it names what is not there.
    """
    if battle.phase == "over" and not isinstance(action, End | PlayOn):
        raise Forbidden("The battle is over.")
    if battle.pending and not isinstance(action, Preparation):
        if not isinstance(action, Throw):
            raise Forbidden("A roll is waiting to be made. Throw it, or let the program roll it, first.")
        return resume_step(battle, action)
    if isinstance(action, Try):
        context = StepContext(battle, action.step)
        begin_attempt(context, context.battle.ship(action.ship), action.station, action.attempt)
        return run_step(context)
    if battle.bridges and not isinstance(action, Spend | Throw):
        return play_bridge(battle, action)
    if isinstance(action, Preparation | MakeRoll | SetOfficer):
        raise Forbidden("That is for a bridge by itself, and this is a battle.")
    if isinstance(action, Advance):
        if battle.phase in DECISIONS:
            raise Forbidden(f"The turn cannot go on until {battle.waiting[0]} has {_due(battle)}.")
        return begin_step(battle, action, within)
    if isinstance(action, Declare | PickSlot):
        return _decide(battle, action, within)
    context = StepContext(battle)
    match action:
        case Spend():
            _set_aside(context, action)
        case Throw():
            raise Forbidden("No roll is waiting to be made.")
        case _:
            override(context, action)
    next_phase(context)
    return context.battle, context.events


def _decide(battle: Battle, action: Declare | PickSlot, within: type[StepContext]) -> tuple[Battle, list[Event]]:
    """A decision changes only its own ship, unless it is the last of its phase. So it need not look at the others."""
    is_last = len(battle.waiting) <= 1 + isinstance(action, PickSlot) or battle.phase == "redeclare"
    context = within(battle, only=None if is_last else (action.ship,))
    if isinstance(action, Declare):
        _declare(context, action)
    else:
        take_slot(context, _whose_turn(context.battle, action.ship, ("slots",), "pick a slot"), action.slot)
    if is_last:
        next_phase(context)
    return context.battle, context.events


def _due(battle: Battle) -> str:
    return "picked a slot" if battle.phase == "slots" else "declared"


def _whose_turn(battle: Battle, name: str, phases: tuple[str, ...], to_do: str) -> Ship:
    """The ship, if it is next, which it then no longer is."""
    ship = battle.ship(name)
    if battle.phase not in phases or battle.waiting[0] != name:
        raise Forbidden(f"It is not {name}'s turn to {to_do} (section 4).")
    battle.waiting = battle.waiting[1:]
    return ship


def _declare(context: StepContext, action: Declare) -> None:
    battle, plan = context.battle, action.plan
    ship = _whose_turn(battle, action.ship, ("declare", "redeclare"), "declare")
    if context.keeps_record and (found := problems(battle, ship, plan)):  # a simulation's captains are trusted
        raise Forbidden(*found)
    ship.plan, ship.declared = plan, True
    if ship.cockpit:
        for name, effort in ship.efforts.items():
            ship.pay(name, effort)
    if battle.phase == "redeclare":
        battle.phase = "tactical"
    named = [battle.unit(plan.target)] if plan.target else []
    context.emit_private(Declared(ship.name, plan.turn, plan.speed, plan.target), None, ship, *named)


def _set_aside(context: StepContext, action: Spend) -> None:
    ship, effort, name = context.battle.ship(action.ship), action.effort, action.character
    if not (character := ship.aboard.get(name)):
        raise Unreadable(unknown("character", name, ship.aboard))
    if effort.character_points > character.character_points or effort.force_point > character.force_points:
        has = f"{character.character_points} Character Points and {character.force_points} Force Points"
        raise Forbidden(f"{name} has only {has} (rule 1.6).")
    if ship.cockpit and effort.character_points:
        raise Forbidden("On a small craft, Character Points are spent once the roll is seen (rule 15.2).")
    if ship.cockpit and ship.declared:
        raise Forbidden("A Force Point is declared with the turn's orders, and those have gone in (rule 15.2).")
    ship.efforts, ship.efforts_on = ship.efforts | {name: effort}, ship.efforts_on | {name: action.on}
    context.emit_private(PointsSetAside(ship.name, name, effort, action.on), None, ship)
