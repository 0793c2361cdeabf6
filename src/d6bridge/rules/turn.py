"""The phases of a turn (section 4), and the tasks that each of its steps is made of."""

from collections.abc import Callable
from functools import lru_cache

from d6bridge.rules.actions import Advance
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.departments.boarding import fight_aboard
from d6bridge.rules.departments.command import relieve
from d6bridge.rules.departments.comms import punch_through
from d6bridge.rules.departments.gunnery import open_fire
from d6bridge.rules.departments.helm import move
from d6bridge.rules.departments.power import lapse_power
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.departments.repairs import damage_control
from d6bridge.rules.departments.sensors import update_locks
from d6bridge.rules.departments.shields import check_overloads, recharge
from d6bridge.rules.departments.struggling import holding_beam
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.lone_bridge.rolling import CALLED_ROLL, make_roll
from d6bridge.rules.objectives import check_end
from d6bridge.rules.orders import NO_PLAN, SLOT_STEPS, OrderKind, Step
from d6bridge.rules.pending import Task
from d6bridge.rules.pools.points import lapse_efforts
from d6bridge.rules.procedures.attempts import ATTEMPT, roll_attempt
from d6bridge.rules.procedures.effects import run_down_effects
from d6bridge.rules.procedures.firing import fire
from d6bridge.rules.procedures.hits import run_down_timers
from d6bridge.rules.procedures.initiative import roll_initiative, take_slot
from d6bridge.rules.procedures.status import bring_in_arrivals
from d6bridge.rules.squadrons.flying import fly_alone, send_in
from d6bridge.rules.squadrons.screens import raid
from d6bridge.rules.state import OPEN_SLOT, Battle
from d6bridge.rules.units import Ship
from d6bridge.rules.withdrawal import withdraw_the_fleeing

DECISIONS = ("slots", "declare", "redeclare")


def agenda_for(context: StepContext) -> list[Task]:
    """The tasks of the step that is due, in a phase that calls for no decision."""
    battle = context.battle
    if battle.phase == "initiative":
        return [Task("initiative")]
    if battle.phase == "tactical":
        return [Task("tactics", battle.waiting[0])]
    if battle.phase == "resolve":
        ship, battle.waiting = battle.ships[battle.waiting[0]], battle.waiting[1:]
        return [] if _lies_in_wait(context.step, ship) else slot_tasks(ship)
    return [
        *(Task("fly alone", name) for name, squadron in battle.squadrons.items() if not squadron.carrier),
        *(Task("fight aboard", boarding.target) for boarding in battle.boardings),
        *(task for ship in battle.ships.values() if ship.fighting for task in records_tasks(ship)),
        Task("end turn"),
    ]


def slot_tasks(ship: Ship, steps: tuple[Step, ...] = SLOT_STEPS) -> list[Task]:
    """Each step is what the ship does anyway, and then the orders that belong to it."""
    return [Task(do, ship.name) for do in _slot_sequence(ship.budget.kinds, steps, bool(ship.squadrons))]


def _begin_slot(_: StepContext, ship: Ship) -> None:
    """What lasts until a ship's next slot runs out."""
    ship.jamming, ship.jammed = None, False
    if ship.braced and not model_of(ship).shares_shields:
        ship.braced = ()


def _end_slot(context: StepContext, ship: Ship) -> None:
    """A tractor beam's hold on a ship with a bridge runs out, but not the boarders' grapples."""
    if ship.held:
        ship.held_by = ship.held_by if holding_beam(context.battle, ship) else None
        ship.held = bool(ship.held_by or context.battle.boarding_aboard(ship.name))
    ship.harried = False


@lru_cache(maxsize=1024)
def _slot_sequence(kinds: tuple[OrderKind, ...], steps: tuple[Step, ...], has_wing: bool) -> list[str]:
    rules = [rule for kind in kinds if (rule := ORDER_RULES[kind]).resolve]
    routine = {"power": "begin slot", "move": "move", "signals": "punch through", "guns": "guns"}
    routine |= {"squadrons": "squadrons"} if has_wing else {}
    tasks = [do for step in steps for do in (routine.get(step), *(r.kind for r in rules if r.step == step)) if do]
    return tasks + ["end slot"] * (steps[-1] == SLOT_STEPS[-1])


def records_tasks(ship: Ship) -> list[Task]:
    """A ship's own business at the end of the turn (4.5)."""
    due = (("overloads", ship.routes), ("recharge", ship.down), ("damage control", ship.damage))
    return [Task(do, ship.name) for do, needed in (*due, ("relief", ship.relief), ("timers", ship.by_bands)) if needed]


def do_task(context: StepContext, task: Task | Volley) -> None:
    if not isinstance(task, Task):
        (raid if task.raid else fire)(context, task)
    elif not task.ship:
        _FOR_ALL[task.do](context)
    elif task.do == "fly alone":
        if (squadron := context.battle.squadrons[task.ship]).fighting:
            fly_alone(context, squadron)
    elif (ship := context.battle.ships[task.ship]).status == "fighting":
        carry_out = _FOR_A_SHIP.get(task.do) or ORDER_RULES[task.do].resolve
        assert carry_out
        carry_out(context, ship)


def _lies_in_wait(step: Advance, ship: Ship) -> bool:
    return ship.hidden and step.lie_in_wait and not ship.springing and all(name != ship.name for name, _ in step.hands)


def next_phase(context: StepContext) -> None:
    """Move on to the next thing that needs an action, or end the battle."""
    battle = context.battle
    if battle.bridges:
        return
    update_locks(battle)
    if battle.boardings:
        battle.boardings = tuple(boarding for boarding in battle.boardings if battle.ships[boarding.target].fighting)
    if battle.phase == "over" or check_end(context):
        return
    if battle.phase == "redeclare" and not battle.ships[battle.waiting[0]].fighting:
        battle.phase = "tactical"
    battle.waiting = _fighting(battle, battle.waiting)
    if battle.phase == "slots" and len(battle.waiting) <= 1:
        for name in battle.waiting:
            take_slot(context, battle.ships[name], battle.first_open_slot)
        battle.order = tuple(name for name in battle.order if name != OPEN_SLOT)
        battle.phase, battle.waiting = "declare", _fighting(battle, battle.order)
    if battle.waiting:
        return
    if battle.phase == "declare":
        tacticians = (name for name in reversed(battle.order) if battle.ships[name].budget.given["tactics"])
        battle.phase, battle.waiting = "tactical", _fighting(battle, tuple(tacticians))
    if battle.phase == "tactical" and not battle.waiting:
        battle.phase, battle.waiting = "resolve", _fighting(battle, battle.order)
        for name in battle.waiting:
            lapse_power(context, battle.ships[name])
    if battle.phase == "resolve" and not battle.waiting:
        battle.phase = "records"


def _fighting(battle: Battle, names: tuple[str, ...]) -> tuple[str, ...]:
    ships = battle.glance()
    return tuple([name for name in names if ships[name].status == "fighting"])


def _end_turn(context: StepContext) -> None:
    battle = context.battle
    withdraw_the_fleeing(context)
    for unit in battle.units():
        unit.ion, unit.evasion = (unit.ion[1], 0), None
    for squadron in battle.squadrons.values():
        squadron.has_fired = False
    for ship in battle.ships.values():
        ship.plan, ship.declared, ship.link, ship.came_from = NO_PLAN, False, None, None
        lapse_efforts(ship)
        if ship.attempts:
            ship.forget_tries()
        if ship.deciphered:
            ship.deciphered = tuple(entry for entry in ship.deciphered if entry[1] > battle.turn)
    run_down_effects(battle)
    if not check_end(context, turn_ended=True):
        begin_turn(context)


def begin_turn(context: StepContext) -> None:
    battle = context.battle
    battle.turn += 1
    battle.phase, battle.order = "initiative", ()
    bring_in_arrivals(context)


_FOR_ALL: dict[str, Callable[[StepContext], None]] = {
    "initiative": roll_initiative,
    "end turn": _end_turn,
}
_FOR_A_SHIP: dict[str, Callable[[StepContext, Ship], None]] = {
    "begin slot": _begin_slot,
    "move": move,
    "punch through": punch_through,
    "guns": open_fire,
    "squadrons": send_in,
    "end slot": _end_slot,
    "fight aboard": fight_aboard,
    "timers": run_down_timers,
    "overloads": check_overloads,
    "recharge": recharge,
    "damage control": damage_control,
    "relief": relieve,
    CALLED_ROLL: make_roll,
    ATTEMPT: roll_attempt,
}
