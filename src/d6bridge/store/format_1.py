"""Bringing forward a step that format 1 stored while it waited for dice.

That format kept the battle as the step found it, and played the step again with each answer. It is played once more
here, by today's rules but with the dice that fell then, as far as the roll that it waits for.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.dice.throw import Roll
from d6bridge.rules.actions import Throw
from d6bridge.rules.context import RollWanted, StepContext
from d6bridge.rules.departments.power import rerouted
from d6bridge.rules.departments.repairs import add_to_repair
from d6bridge.rules.events import Event, Rolled
from d6bridge.rules.facts.departments import Attempted, Repaired
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.pending import Pending, Request
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.steps import run_step
from d6bridge.rules.turn import agenda_for
from d6bridge.rules.units import Ship, Unit

_REPAIR = "Repair of "


class Pause(NamedTuple):
    """What a step told before it stopped, and the roll that it stopped for."""

    events: list[Event]
    request: Request


def is_from_format_1(pending: Pending | None) -> bool:
    return pending is not None and not pending.agenda


def brought_forward(battle: Battle, pauses: Sequence[Pause]) -> Battle:
    """`pauses` are all of the step's so far. If today's rules have no roll left to wait for, the step is finished."""
    assert battle.pending
    context = _Replay(battle, battle.pending, pauses)
    context.battle.pending = None
    context.agenda += agenda_for(context)
    after, events = run_step(context)
    if after.pending:  # the log already has what the task in hand has told
        after.pending = replace(after.pending, events_told=len(context.events) - len(events))
    return after


class _Replay(StepContext):
    """Each roll comes to the total that it had, whatever its pool now is. Format 1 knew rolls only by their labels."""

    def __init__(self, battle: Battle, pending: Pending, pauses: Sequence[Pause]) -> None:
        super().__init__(battle, pending.step)
        events = [event for pause in pauses for event in pause.events]
        self._told = deque((rolled, event.about) for event in events for rolled in event.rolls)
        last_told = max((number for number, pause in enumerate(pauses) if pause.events), default=0)
        self._untold = deque(zip(pauses[last_told:], pending.answers[last_told:], strict=False))
        self._later = {pause.request.what for pause in pauses[last_told:]}
        self._awaited = pending.request

    def at_the_table(
        self, kind: RollKind, request: Request, unit: Unit, by_hand: bool, backers: tuple[str, ...]
    ) -> Roll:
        is_told = any(rolled.what == request.what for rolled, _ in self._told)
        is_asked = by_hand and (request.ship, request.station) in self.step.hands
        if request.what in self._later and not is_told:  # so today's rules have none of those that are left
            self._told.clear()
        if not self._told:
            if not (is_asked or self._untold or kind == "size"):
                raise RollWanted(self._awaited)  # which has gone, but what comes next must be told
            return super().at_the_table(kind, request, unit, by_hand, backers)
        total, faces = request.needed or 0, 0  # a roll that format 1 did not have takes nothing away
        if is_told:
            while (rolled := self._told.popleft()[0]).what != request.what:
                pass
            total, faces = rolled.roll.total, len(rolled.roll.faces)
        if is_asked:
            self.answered.append((request, Throw(total=total)))
        else:
            self.skip_faces(faces)
        return Roll(request.pool, self.battle.settings.wild, (), total)

    def ask(self, request: Request) -> Throw:
        if not self._untold or self._untold[0][0].request.what != request.what:
            raise RollWanted(request)
        (_, asked), answer = self._untold.popleft()
        if asked.pool.code != request.pool.code and (rolled := answer.read(asked.pool, self.battle.settings.wild)):
            answer = Throw(total=rolled.total)
        self.answered.append((request, answer))
        return answer

    def emit_private(self, fact: Fact, station: Station | None, unit: Unit, *others: Unit) -> None:
        """Format 1 had no limit on rerouted power, nor on repairs meanwhile. What it has told of those stands."""
        super().emit_private(fact, station, unit, *others)
        if not isinstance(unit, Ship):
            return
        if isinstance(fact, Attempted) and fact.objection and fact.order.take:
            rolled = self._next_told("Power transfer", unit)
            if rolled and rolled.roll.reaches(rolled.needed or 0):
                unit.routes = rerouted(unit, fact.order).routes
        elif isinstance(fact, Repaired) and unit.routes:
            while rolled := self._next_told(_REPAIR, unit):
                add_to_repair(unit, rolled.what.removeprefix(_REPAIR), rolled.roll.total)

    def _next_told(self, label: str, ship: Ship) -> Rolled | None:
        is_next = self._told and self._told[0][0].what.startswith(label) and ship.name in self._told[0][1]
        return self._told.popleft()[0] if is_next else None
