"""Playing a battle with nobody at the stations."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from d6bridge.advice.captains import Captain
from d6bridge.advice.captains.book import book_plan, fleet_targets
from d6bridge.advice.captains.craft.plan import craft_plan
from d6bridge.advice.captains.intent import AllyRequest, intent_of
from d6bridge.advice.captains.regular import regular_plan
from d6bridge.rules.actions import Action, Advance, Declare, End, PickSlot
from d6bridge.rules.context import StepContext, Unrecorded
from d6bridge.rules.events import Event
from d6bridge.rules.play import play
from d6bridge.rules.state import Battle
from d6bridge.rules.steps import FLEET
from d6bridge.rules.turn import DECISIONS

TURN_LIMIT = 50

_ADVANCE = Advance()


class Step(NamedTuple):
    action: Action
    battle: Battle
    events: list[Event]


def decide(
    battle: Battle, captain: Captain, request: AllyRequest | None = None, nearest: str | None = None
) -> PickSlot | Declare:
    """The decision of the ship that the battle is waiting for, which heeds an ally's `request` if it can."""
    ship = battle.ships[battle.waiting[0]]
    if battle.phase == "slots":  # firing first is worth at least as much as declaring last
        return PickSlot(ship.name, battle.first_open_slot)
    if ship.cockpit:
        return Declare(ship.name, craft_plan(battle, ship, intent_of(battle, ship, request), captain))
    if captain == "book":
        return Declare(ship.name, book_plan(battle, ship, request, nearest))
    if captain == "regular":
        return Declare(ship.name, regular_plan(battle, ship, request))
    # The advisor needs NumPy, which a battle between book captains should not wait for.
    from d6bridge.advice.advisor import best_plan

    return Declare(ship.name, best_plan(battle, ship.name, request))


def fight(battle: Battle, captains: Mapping[str, Captain] | None = None) -> Iterator[Step]:
    """Each step to the battle's end. Sides that are not in `captains` have the best captain."""
    return map(Step._make, _steps(battle, captains or {}, StepContext))


def fought_out(battle: Battle, captains: Mapping[str, Captain]) -> Battle:
    """The same end as `fight` comes to, but quicker, since no step on the way is kept or told."""
    last = deque(_steps(battle.copy(), captains, Unrecorded), maxlen=1)
    return last[0][1] if last else battle


def _steps(
    battle: Battle, captains: Mapping[str, Captain], within: type[StepContext]
) -> Iterator[tuple[Action, Battle, list[Event]]]:
    last_turn = max([TURN_LIMIT, *(progress.objective.turn or 0 for progress in battle.objectives)])
    nearest: dict[str, str] = {}
    charted = 0
    while battle.phase != "over":
        action: Action = _ADVANCE
        if battle.phase in DECISIONS:
            due = battle.ships[battle.waiting[0]]
            if battle.phase == "declare" and charted != battle.turn and len(battle.ships) >= FLEET:
                nearest, charted = fleet_targets(battle), battle.turn
            action = decide(battle, captains.get(due.side, "best"), nearest=nearest.get(due.name))
        elif battle.phase == "records" and battle.turn >= last_turn and not _is_deadline(battle):
            action = End()
        battle, events = play(battle, action, within)
        yield action, battle, events


def _is_deadline(battle: Battle) -> bool:
    """The end of this turn settles an objective, so it must be played out."""
    return any(progress.objective.turn == battle.turn for progress in battle.objectives)
