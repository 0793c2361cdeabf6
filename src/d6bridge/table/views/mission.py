"""What the battle is about: the briefing, the objectives, and whatever is counting down."""

from collections.abc import Iterator
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.odds import distribution
from d6bridge.rules.departments.hyperspace import astrogation_pool, plot_needed
from d6bridge.rules.facts.fact import counted, sentence
from d6bridge.rules.space.terrain import around
from d6bridge.rules.state import Battle, Progress
from d6bridge.rules.units import FULL_STRENGTH, Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.views.viewpoint import Viewpoint, as_seen


class ObjectiveView(Struct, frozen=True):
    """`done` of its `ships` have done their part. `turns_left` counts this one."""

    side: str
    text: str
    standing: str
    done: int
    ships: int
    turns_left: int | None


class Mission(Struct, frozen=True, omit_defaults=True):
    """A side has its own `objectives`. The gamemaster has every side's, and alone has the `notes`."""

    briefing: str
    objectives: list[ObjectiveView]
    countdowns: list[str]
    notes: str = ""


def mission_of(game: Game, viewpoint: Viewpoint) -> Mission:
    seen, scenario = as_seen(game.battle, viewpoint), game.journal.scenario
    return Mission(
        briefing=scenario.briefing,
        objectives=[
            _objective_view(seen, progress, viewpoint)
            for progress in seen.objectives
            if viewpoint.everything or progress.objective.side == viewpoint.side
        ],
        countdowns=[] if seen.phase == "over" else list(_countdowns(seen)),
        notes=scenario.notes if viewpoint.everything else "",
    )


def _objective_view(seen: Battle, progress: Progress, viewpoint: Viewpoint) -> ObjectiveView:
    objective = progress.objective
    if progress.unseen:
        objective = replace(objective, ships=(*objective.ships, "what you have not yet found"))
    is_running = progress.standing == "open" and seen.phase != "over"
    left = objective.turn - seen.turn + 1 if objective.turn and is_running else None
    text = sentence(f"{objective if viewpoint.everything else objective.told('the marked place')}.")
    return ObjectiveView(objective.side, text, progress.standing, len(progress.done), len(progress.ships), left)


def _jump_countdown(seen: Battle, ship: Ship) -> str:
    once_clear = ", once it reaches open space" * bool(around(seen.terrain, "gravity_well", ship))
    if (short := plot_needed(ship) - ship.jump_plot) <= 0:
        return f"{ship.name} is ready to jump away{once_clear}."
    each_turn = max(1, distribution(astrogation_pool(seen, ship), seen.settings.wild).mean)
    turns = counted(ceil(short / each_turn), "turn")
    if once_clear:
        return f"{ship.name} needs about {turns} to plot its jump, and must also reach open space."
    return f"{ship.name} can jump away in about {turns}."


def _countdowns(seen: Battle) -> Iterator[str]:
    for boarding in seen.boardings:
        boarders, defenders = (f"{left / FULL_STRENGTH:.0%}" for left in boarding.left)
        yield f"Fighting aboard {boarding.target}: {boarders} of the boarders are left, and {defenders} of the crew."
    for ship in seen.ships.values():
        if ship.fighting and ship.doom:
            way_out = ", unless it shuts down its failing generator" * (ship.doom[0] == "generator")
            yield f"{ship.name} will break up at the end of turn {ship.doom[1]}{way_out}."
        if ship.fighting and ship.jump_plot:
            yield _jump_countdown(seen, ship)
    for unit in (*seen.ships.values(), *(flight for flight in seen.squadrons.values() if not flight.carrier)):
        if unit.status == "absent":
            yield f"{unit.name} arrives in {counted(unit.arrives - seen.turn, 'turn')}."
