"""How a battle ended, in one side's terms: for the end screen, and for a campaign's report."""

from collections.abc import Iterator
from typing import NamedTuple

from d6bridge.formats.highlights import best_moment, turning_points
from d6bridge.rules.facts.fact import counted, listed, sentence
from d6bridge.rules.facts.turn import Ended
from d6bridge.rules.setup.adventure import Goal, Objective
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.store.pictures import Gallery
from d6bridge.table.battle.game import Game
from d6bridge.table.views.field import UnitView, unit_views
from d6bridge.table.views.pictures import pictured
from d6bridge.table.views.viewpoint import Viewpoint, as_seen, known_log

MOST_REPORTED = 12

_AIMS: dict[Goal | None, str] = {
    "escape": "get away",
    "survive": "hold out",
    "reach": "reach its goal",
    "protect": "protect its ships",
}
_FATE_WANTED: dict[Goal, str] = {"capture": "captured", "destroy": "destroyed"}
_LOST = ("destroyed", "captured", "surrendered")
_FATES = {
    "destroyed": "{} {was} destroyed.",
    "captured": "{} {was} captured.",
    "surrendered": "{} surrendered.",
    "withdrawn": "{} withdrew.",
    "jumped": "{} jumped to hyperspace.",
}


class Moment(NamedTuple):
    """`player` is the id of whoever has the station."""

    ship: str
    station: Station
    player: str
    turn: int
    text: str


class Losses(NamedTuple):
    """The ships that one side no longer has."""

    text: str
    side_number: int
    ships: list[UnitView]


class Ending(NamedTuple):
    """`won` is None for a draw, or for a viewer with no side."""

    title: str
    won: bool | None
    why: str
    moments: list[Moment]
    losses: list[Losses]


class Report(NamedTuple):
    headline: str
    lines: list[str]


def ending(game: Game, side: str | None, gallery: Gallery | None = None) -> Ending:
    battle = game.battle
    return Ending(
        _title(battle, side),
        _won(battle, side),
        _why(battle, side),
        _moments(game, side),
        list(_losses(battle, side, gallery or Gallery())),
    )


def battle_report(game: Game, side: str | None) -> Report:
    """A battle in a few sentences, of which none says more than the side knows."""
    battle, events = game.battle, known_log(game, Viewpoint(side))
    ours = [unit.name for unit in as_seen(battle, Viewpoint(side)).units() if unit.side == side]
    lines = [f"Turn {turn}: {line}" for turn, line in turning_points(events, ours, MOST_REPORTED)]
    if battle.phase != "over":
        return Report(f"Broken off on turn {battle.turn}.", lines)
    return Report(f"{_title(battle, side)} on turn {battle.turn}. {_why(battle, side)}".strip(), lines)


def _moments(game: Game, side: str | None) -> list[Moment]:
    """The best of each of the side's players, whichever of their stations it was at. The very best comes first."""
    events = known_log(game, Viewpoint(side))
    found = [
        (best, Moment(ship.name, station, player, best.turn, best.text))
        for ship in game.battle.ships.values()
        if (ship.captured_from or ship.side) == side
        for station, player in game.crew(ship.name).items()
        if (best := best_moment(events, [ship.name, *ship.squadrons], station))
    ]
    moments: dict[str, Moment] = {}
    for _, moment in sorted(found, reverse=True):
        moments.setdefault(moment.player, moment)
    return list(moments.values())


def _losses(battle: Battle, side: str | None, gallery: Gallery) -> Iterator[Losses]:
    seen = as_seen(battle, Viewpoint(side))
    units = [unit for unit in pictured(unit_views(seen, Viewpoint(side)), gallery) if unit.name in seen.ships]
    numbers, began_on = {unit.side: unit.side_number for unit in units}, _first_sides(seen)
    for each in sorted(dict.fromkeys(began_on.values()), key=lambda each: each != side):
        lost = [u for u in units if began_on[u.name] == each and (u.status in _LOST or u.side != each)]
        who = "Your side" if each == side else sentence(each)
        yield Losses(f"{who} lost {counted(len(lost), 'ship') if lost else 'no ships'}", numbers.get(each, 1), lost)


def _first_sides(battle: Battle) -> dict[str, str]:
    return {name: ship.captured_from or ship.side for name, ship in battle.ships.items()}


def _won(battle: Battle, side: str | None) -> bool | None:
    return battle.winner == side if battle.winner and side else None


def _title(battle: Battle, side: str | None) -> str:
    if not battle.winner:
        return "A draw"
    return {True: "Victory", False: "Defeat", None: f"Victory for {battle.winner}"}[_won(battle, side)]


def _why(battle: Battle, side: str | None) -> str:
    """What decided it, and then what became of the ships that lost, and of those that an objective was about."""
    seen = as_seen(battle, Viewpoint(side))
    began_on = _first_sides(seen)
    missed = {name for p in seen.objectives if (p.objective.side, p.standing) == (side, "failed") for name in p.ships}
    ships = [s for s in seen.ships.values() if began_on[s.name] != battle.winner or s.name in missed]
    told = [_verdict(seen, seen.ending, side)] if seen.ending else []
    if seen.ending and not seen.ending.loser and (met := _decisive(seen, seen.ending, side)):
        ships = [ship for ship in ships if ship.name not in met.ships or ship.status != _FATE_WANTED.get(met.goal)]
    for fate, words in _FATES.items():
        for whose in dict.fromkeys(began_on.values()):
            if names := [ship.name for ship in ships if (ship.status, began_on[ship.name]) == (fate, whose)]:
                owner = "your" if whose == side else f"{whose}'s"
                who = f"{len(names)} of {owner} ships" if len(names) > 3 else listed(names)
                told.append(words.format(who, was="was" if len(names) == 1 else "were"))
    return " ".join(told).strip()


def _verdict(seen: Battle, ended: Ended, side: str | None) -> str:
    if ended.reason == "called":
        return "The gamemaster called the result."
    if ended.reason == "last_side":
        return ""
    if not (whose := ended.loser or ended.winner):
        return "Both sides met their objectives."
    did = "failed" if ended.loser else "managed"
    if decisive := _decisive(seen, ended, side):
        return f"You {did} to {decisive}."
    who = whose.capitalize() if side is None else "Your side" if whose == side else "The enemy"
    return f"{who} {did} to {_AIMS.get(ended.goal, f'{ended.goal} its targets')}."


def _decisive(seen: Battle, ended: Ended, side: str | None) -> Objective | None:
    """The objective that ended the battle, if it is the side's own."""
    if side != (ended.loser or ended.winner):
        return None
    own = (p for p in seen.objectives if (p.objective.side, p.objective.goal) == (side, ended.goal))
    return next((p.objective for p in own if not p.unseen and (p.standing == "met") == (not ended.loser)), None)
