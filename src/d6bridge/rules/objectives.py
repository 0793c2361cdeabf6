"""Objectives (section 9), and the end of a battle."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from d6bridge.errors import Unreadable, unknown
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import is_crippled
from d6bridge.rules.facts.turn import Ended, ObjectiveSettled, Status
from d6bridge.rules.geometry import Pose, distance, within
from d6bridge.rules.setup.adventure import OWN_SHIP_GOALS, Objective
from d6bridge.rules.state import Battle, Progress
from d6bridge.rules.units import Ship, Unit

_PRESENT = ("fighting", "absent")
_GONE = ("jumped", "withdrawn")
_LOST = ("destroyed", "captured", "surrendered")
_TAKEN = ("captured", "surrendered")


def side_named(battle: Battle, name: str, key: str) -> str:
    if side := next((side for side in battle.sides if side.casefold() == name.casefold()), None):
        return side
    raise Unreadable(f"{key}: {unknown('side', name, battle.sides)}")


def objectives_for(battle: Battle, objectives: Iterable[Objective]) -> tuple[Progress, ...]:
    """Each with the ships that it is about, and with any progress that the battle has made on it."""
    units = {unit.name.casefold(): unit.name for unit in battle.units()}
    before = {progress.objective: progress for progress in battle.objectives}
    listed = []
    for number, objective in enumerate(objectives, 1):
        for name in objective.ships:
            if name.casefold() not in units:
                raise Unreadable(f"objective {number}, ships: {unknown('ship', name, units.values())}")
        side = side_named(battle, objective.side, f"objective {number}, side")
        objective = replace(
            objective, side=side, ships=tuple(dict.fromkeys(units[n.casefold()] for n in objective.ships))
        )
        if objective.goal not in OWN_SHIP_GOALS and (own := _first_own_ship(battle, objective)):
            raise Unreadable(f"objective {number}, ships: {side} cannot {objective.goal} {own}, which is its own.")
        if objective not in before and (objective.turn or battle.turn) < battle.turn:
            raise Unreadable(f"objective {number}, turn: it is turn {battle.turn} already. Give a later one.")
        progress = before.get(objective) or _carried_over(battle, objective)
        if not objective.ships and progress.standing == "open":
            progress = replace(progress, ships=tuple(dict.fromkeys(progress.ships + _usual_ships(battle, objective))))
        listed.append(progress)
    return tuple(listed)


def _first_own_ship(battle: Battle, objective: Objective) -> str | None:
    """A ship that has changed hands is fair game for either side."""
    units = (battle.unit(name) for name in objective.ships)
    own = (unit for unit in units if unit.side == objective.side and not _has_changed_hands(battle, unit))
    return next((unit.name for unit in own), None)


def _has_changed_hands(battle: Battle, unit: Unit) -> bool:
    ship = battle.command_ship(unit)
    return bool(ship and ship.captured_from)


def _carried_over(battle: Battle, objective: Objective) -> Progress:
    """A new deadline, or another list of ships, does not undo what ships have done. Lasting is judged afresh."""
    aim = replace(objective, turn=1, ships=())
    alike = [old for old in battle.objectives if replace(old.objective, turn=1, ships=()) == aim]
    if objective.goal in ("survive", "protect"):
        alike = []
    ships = objective.ships or next((old.ships for old in alike if not old.objective.ships), ())
    return Progress(objective, ships, tuple(name for name in ships if any(name in old.done for old in alike)))


def _usual_ships(battle: Battle, objective: Objective) -> tuple[str, ...]:
    """Those that an objective is about if it names none. Any that have already left the fight are past helping it."""
    ours = objective.goal in OWN_SHIP_GOALS
    units = [unit for unit in _forces(battle) if (unit.side == objective.side) == ours]
    ships = [unit.name for unit in units if isinstance(unit, Ship) or objective.goal == "destroy"]
    return tuple(ships or [unit.name for unit in units])


def _forces(battle: Battle) -> Iterator[Unit]:
    """The ships and the lone squadrons that are in the fight, or still expected."""
    for ship in battle.glance().values():
        if ship.status in _PRESENT:
            yield ship
    yield from (flight for flight in battle.squadrons.values() if not flight.carrier and flight.status in _PRESENT)


def call_off(battle: Battle, ship: Ship) -> None:
    """A ship that will never arrive has no part in the objectives that did not name it."""
    battle.objectives = tuple(
        progress
        if progress.objective.ships
        else replace(progress, ships=tuple(n for n in progress.ships if n != ship.name))
        for progress in battle.objectives
    )


def must_stay(battle: Battle, ship: Ship) -> bool:
    """Whether a ship has a place to reach or a turn to see out, so that running from the enemy is not leaving."""
    return any(
        progress.objective.goal in ("reach", "survive")
        and ship.name in progress.ships
        and ship.name not in progress.done
        for progress in battle.objectives
        if progress.objective.side == ship.side and progress.standing == "open"
    )


def _fate(objective: Objective, unit: Unit) -> Status:
    """To the side that took it a prize is a ship like any other. To the rest it stays captured, whatever it does."""
    if not (isinstance(unit, Ship) and unit.is_prize):
        return unit.status
    if objective.goal in OWN_SHIP_GOALS and unit.side == objective.side:
        return "fighting" if unit.status == "captured" else unit.status
    return "captured"


def _achieved(battle: Battle, objective: Objective, unit: Unit, turn_ended: bool) -> bool | None:
    """Whether one ship has done its part: True if it has, False if it never can, and None if it yet may."""
    status, time_up = _fate(objective, unit), turn_ended and battle.turn == objective.turn
    match objective.goal:
        case "escape":
            done = status in _GONE
        case "survive":
            done = time_up and status not in _GONE + _LOST
        case "reach":
            place = Pose(objective.x or 0, objective.y or 0, 0)
            done = turn_ended and unit.fighting and within(distance(unit, place), objective.radius or 0)
        case "destroy":
            done = status in _LOST
        case "disable":
            done = status in _TAKEN or (unit.fighting and is_crippled(unit))
        case "capture":
            done = status in _TAKEN
        case "protect":
            return False if status in _LOST else time_up or None
    return True if done else False if status in _GONE + _LOST else None


def _updated(battle: Battle, progress: Progress, turn_ended: bool) -> Progress:
    objective, done, failed = progress.objective, [], False
    last = objective.turn or battle.turn + 1
    for name in progress.ships:
        unit = battle.unit(name)
        brought_back = _fate(objective, unit) == "fighting" and objective.goal in ("escape", "destroy")
        if name in progress.done and not brought_back:
            done.append(name)
        elif battle.turn <= last:
            achieved = _achieved(battle, objective, unit, turn_ended)
            done += [name] * bool(achieved)
            failed |= achieved is False
    met = len(done) == len(progress.ships) and bool(done or objective.goal not in OWN_SHIP_GOALS)
    failed |= battle.turn + turn_ended > last
    return replace(progress, done=tuple(done), standing="met" if met else "failed" if failed else "open")


def _track(context: StepContext, turn_ended: bool) -> None:
    battle = context.battle
    before, battle.objectives = battle.objectives, tuple(_updated(battle, p, turn_ended) for p in battle.objectives)
    for old, new in zip(before, battle.objectives, strict=True):
        if new.standing not in (old.standing, "open"):
            objective = new.objective
            named = [battle.unit(name) for name in objective.ships]
            context.emit(ObjectiveSettled(objective, new.standing == "met"), *named, audience=(objective.side,))


def _last_side(battle: Battle) -> Ended | None:
    # This is asked after every step. Sides are mostly listed together, so the two ends of the list soon settle it.
    ships, side = battle.glance().values(), None
    for ship in ships:
        if ship.status in _PRESENT:
            side = ship.side
            break
    for ship in reversed(ships):
        if ship.side != side and ship.status in _PRESENT:
            return None
    side = next((unit.side for unit in _forces(battle)), None)
    return Ended(side, "last_side") if all(unit.side == side for unit in _forces(battle)) else None


def outcome(battle: Battle) -> Ended | None:
    """How the battle ends, if it is decided."""
    if not battle.objectives:
        return _last_side(battle)
    present = {unit.side for unit in _forces(battle)}
    won, lost, striving = [], [], []
    for side in battle.sides:
        own = [progress for progress in battle.objectives if progress.objective.side == side]
        needed = [progress for progress in own if progress.objective.goal != "protect"]
        unmet = [progress for progress in needed if progress.standing == "open"]
        if failed := [progress for progress in own if progress.standing == "failed"] or unmet * (side not in present):
            lost.append((side, failed[0].objective.goal))
        elif needed and not unmet:
            won.append((side, needed[-1].objective.goal))
        elif needed:
            striving.append(side)
    if won:
        return Ended(won[0][0] if len(won) == 1 else None, "objectives", won[0][1])
    unbeaten = [side for side in battle.sides if side not in dict(lost)]
    left = [side for side in unbeaten if side in present]
    if striving or len(left) > 1:
        return None
    winner = left[0] if left else unbeaten[0] if len(unbeaten) == 1 else None
    return Ended(winner, "failed", lost[0][1], lost[0][0]) if lost else Ended(winner, "last_side")


def check_end(context: StepContext, *, turn_ended: bool = False) -> bool:
    """End the battle if it is decided, and say whether it was."""
    battle = context.battle
    if battle.objectives:
        _track(context, turn_ended)
    if battle.open_ended or not (ending := outcome(battle)):
        return False
    end(context, ending)
    if turn_ended:
        battle.stopped_at = ("over", ())  # there is nothing left of this turn to go on with
    return True


def end(context: StepContext, ending: Ended) -> None:
    battle = context.battle
    if battle.phase != "over":
        battle.stopped_at = (battle.phase, battle.waiting)
    battle.phase, battle.winner, battle.waiting, battle.ending = "over", ending.winner, (), ending
    context.emit(ending)
