"""Playing a step task by task, stopping where a roll belongs to a player, and going on from there."""

from contextlib import suppress
from copy import copy

from msgspec.structs import asdict

from d6bridge.dice.throw import Roll
from d6bridge.rules.actions import Advance, Throw
from d6bridge.rules.context import RollWanted, StepContext
from d6bridge.rules.events import Event
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.pending import Pending, StoredVolley, Task
from d6bridge.rules.state import Battle
from d6bridge.rules.turn import agenda_for, do_task, next_phase

FLEET = 24  # with fewer ships, it is quicker to copy them all for a slot

_BY_NAME = ("attacker", "battery", "target", "partner", "attack", "damage", "team", "backers")


def begin_step(battle: Battle, step: Advance, within: type[StepContext] = StepContext) -> tuple[Battle, list[Event]]:
    is_slot_in_fleet = len(battle.ships) >= FLEET and battle.phase == "resolve" and not step.hands
    context = within(battle, step, on_use=is_slot_in_fleet)
    context.agenda += agenda_for(context)
    after, events = run_step(context)
    after.ships = after.glance()
    return after, events


def resume_step(battle: Battle, answer: Throw) -> tuple[Battle, list[Event]]:
    return run_step(*_resumed(battle, answer))


def answered_roll(battle: Battle, answer: Throw) -> Roll | None:
    """What the roll that a battle waits for comes to, also where the program throws it."""
    context = _resumed(battle, answer)[0]
    with suppress(RollWanted):
        do_task(context, context.agenda.popleft())
    return context.last_answered


def _resumed(battle: Battle, answer: Throw) -> tuple[StepContext, int]:
    pending = battle.pending
    assert pending
    answers = zip((*pending.asked, pending.request), (*pending.answers, answer), strict=True)
    context = StepContext(battle, pending.step, answers)
    context.battle.pending = None
    context.stream, context.faces_used = pending.stream, pending.faces_used
    context.agenda += (task if isinstance(task, Task) else _volley(context.battle, task) for task in pending.agenda)
    return context, pending.events_told


def run_step(context: StepContext, told: int = 0) -> tuple[Battle, list[Event]]:
    """A task's events are held back until it is done, but for the first `told`, which are out already."""
    agenda, attended = context.agenda, context.attended
    while agenda:
        if attended:
            before, done = context.battle.copy(), len(context.events)
            stream, faces_used = context.stream, context.faces_used
            remaining = [task if isinstance(task, Task) else copy(task) for task in agenda]
            context.answered = []
        try:
            do_task(context, agenda.popleft())
        except RollWanted as wanted:
            before.pending = Pending(
                context.step,
                tuple(answer for _, answer in context.answered),
                wanted.request,
                max(0, told - done),
                tuple(task if isinstance(task, Task) else _stored(task) for task in remaining),
                tuple(asked for asked, _ in context.answered),
                stream,
                faces_used,
            )
            return before, context.events[told:done]
    next_phase(context)
    return context.battle, context.events[told:]


def _stored(volley: Volley) -> StoredVolley:
    partner = (volley.partner[0].name, volley.partner[1].name) if volley.partner else None
    rest = {name: value for name, value in asdict(volley).items() if name not in _BY_NAME}
    names = volley.attacker.name, volley.battery.name, volley.target.name
    return StoredVolley(*names, partner, volley.attack, volley.damage, volley.team, volley.backers, rest)


def _volley(battle: Battle, stored: StoredVolley) -> Volley:
    attacker, ally = battle.unit(stored.attacker), battle.ship(stored.partner[0]) if stored.partner else None
    return Volley(
        attacker=attacker,
        battery=attacker.sheet.batteries[stored.battery],
        target=battle.unit(stored.target),
        partner=(ally, ally.sheet.batteries[stored.partner[1]]) if ally and stored.partner else None,
        attack=stored.attack,
        damage=stored.damage,
        team=stored.team,
        backers=stored.backers,
        **stored.rest,
    )
