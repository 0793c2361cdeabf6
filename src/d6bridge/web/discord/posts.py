"""What a Discord channel has yet to be told of a battle. It is told only what the TV knows."""

from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct

from d6bridge.formats.story import summary
from d6bridge.rules.schema import to_json
from d6bridge.table.battle.game import Game
from d6bridge.table.people import WATCHER
from d6bridge.table.views.ending import battle_report
from d6bridge.table.views.turns import last_finished, turn_view
from d6bridge.table.views.viewpoint import followed, known_log, viewpoint_of
from d6bridge.web.plot.layout import Plot, overview

MOST_TURNS_BEHIND = 10  # after a long outage, older turns are not posted


class Message(NamedTuple):
    """Its words are plain text."""

    title: str
    lines: list[str]
    plot: Plot | None = None


class Told(Struct, frozen=True):
    """The last turn that was posted. The `digest` of its events, up to `step`, shows whether it has been undone."""

    turn: int
    step: int
    digest: str


def told_through(game: Game, turn: int, step: int | None = None) -> Told:
    steps = list(game.journal.events(1, game.position if step is None else min(step, game.position), turn))
    return Told(turn, steps[-1][0] if steps else 0, digest(steps))


def digest(value: object) -> str:
    return sha256(to_json(value)).hexdigest()[:16]


def next_post(game: Game, told: Told) -> tuple[Message, Told] | None:
    name, finished = game.battle.name, last_finished(game.battle)
    if finished < told.turn or told_through(game, told.turn, told.step) != told:
        turn = min(finished + 1, told.turn)
        line = f"The gamemaster has gone back to turn {turn}. It will be posted again when it ends."
        return Message(f"{name}: turn {turn} undone", [line]), told_through(game, turn - 1)
    if finished == told.turn:
        return None
    turn, viewpoint = max(told.turn + 1, finished - MOST_TURNS_BEHIND + 1), viewpoint_of(game, WATCHER)
    if game.battle.bridges:
        rolls = [str(event) for event in known_log(game, viewpoint, turn) if event.rolls]
        return Message(f"{name}: turn {turn}", rolls or ["No dice were rolled."]), told_through(game, turn)
    view = turn_view(game, viewpoint, turn)
    lines = [str(line) for line in summary(view.events, followed(game, WATCHER))] or ["No shots were fired."]
    if game.battle.phase == "over" and turn == finished:
        lines = [battle_report(game, viewpoint.side).headline, "", *lines]
    return Message(f"{name}: turn {turn}", lines, overview(view.after, [], view.zones)), told_through(game, turn)
