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
from d6bridge.rules.events import Event
from d6bridge.rules.pending import Pending, Request
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind
from d6bridge.rules.steps import run_step
from d6bridge.rules.turn import agenda_for
from d6bridge.rules.units import Unit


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
        self._told = deque(rolled for pause in pauses for event in pause.events for rolled in event.rolls)
        last_told = max((number for number, pause in enumerate(pauses) if pause.events), default=0)
        self._untold = deque(zip(pauses[last_told:], pending.answers[last_told:], strict=False))

    def at_the_table(
        self, kind: RollKind, request: Request, unit: Unit, by_hand: bool, backers: tuple[str, ...]
    ) -> Roll:
        if not self._told:
            return super().at_the_table(kind, request, unit, by_hand, backers)
        total, faces = request.needed or 0, 0  # a roll that format 1 did not have takes nothing away
        if any(rolled.what == request.what for rolled in self._told):
            while (rolled := self._told.popleft()).what != request.what:
                pass
            total, faces = rolled.roll.total, len(rolled.roll.faces)
        if by_hand and (request.ship, request.station) in self.step.hands:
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
