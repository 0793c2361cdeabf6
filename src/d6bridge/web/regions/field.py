"""The regions that show the battle itself: the plot, the ships, the last turn, the log and the end."""

from collections.abc import Collection
from functools import partial

from d6bridge.formats.headlines import Players, headline
from d6bridge.formats.story import continues_volley, is_chore, is_news, summary
from d6bridge.rules.events import Event
from d6bridge.rules.stations import Station
from d6bridge.table.battle.game import Game
from d6bridge.table.people import WATCHER, Actor
from d6bridge.table.views.ending import ending
from d6bridge.table.views.field import UnitView, zone_views
from d6bridge.table.views.results import station_results
from d6bridge.table.views.sitters import Sitter, players_in
from d6bridge.table.views.status import awaited_players
from d6bridge.table.views.turns import last_finished
from d6bridge.table.views.viewpoint import Viewpoint, followed, viewpoint_of
from d6bridge.web.plot.layout import action, overview
from d6bridge.web.regions.views import Views
from d6bridge.web.render import RenderMemo, element_id, render

FIELD = ("ending", "recap", "plot", "cards", "log")
TV = ("ending", "recap", "plot", "roster", "players")

_ORDERS = ("initiative", "slot", "declare", "order")


class FieldRegions:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._memo = RenderMemo()

    def page(self, game: Game, actor: Actor) -> dict[str, str]:
        """For a player's page, or the gamemaster's. Most taps change only a draft, which is not shown here."""
        table = self.views.table
        inputs = (game.journal, game.battle, game.recent, game.seating, table.lobby.players, table.library.changes)
        return self._memo.get(("page", actor), inputs, partial(self._page, game, actor))

    def _page(self, game: Game, actor: Actor) -> dict[str, str]:
        viewpoint, ours = viewpoint_of(game, actor), followed(game, actor)
        units, steps = self.views.units(game, viewpoint), self.views.log(game, viewpoint)
        finished = last_finished(game.battle)
        log = partial(self._log, steps, viewpoint, ours, finished)
        return (
            self._everywhere(game, actor, most_lines=6)
            | self._memo.get(("cards", viewpoint), units, partial(self._cards, units, viewpoint))
            | self._memo.get(("log", viewpoint, ours), (steps, finished), log)
        )

    def tv(self, game: Game) -> dict[str, str]:
        units = _ours_first(self.views.units(game, viewpoint_of(game, WATCHER)))
        names, awaited = self.views.table.lobby.players, awaited_players(game, WATCHER)
        seated: dict[str, Sitter] = {}
        for sitter in self.views.sitters(game, viewpoint_of(game, WATCHER)).values():
            seated.setdefault(sitter.name, sitter)
        players = [(sitter, name in map(names.get, awaited)) for name, sitter in seated.items()]
        return self._everywhere(game, WATCHER, most_lines=0) | {
            "roster": self._memo.render("parts/roster", None, units=units),
            "players": self._memo.render("parts/players", None, players=players, begun=game.has_begun) * bool(players),
        }

    def _everywhere(self, game: Game, actor: Actor, most_lines: int) -> dict[str, str]:
        viewpoint, ours = viewpoint_of(game, actor), followed(game, actor)
        units, steps = self.views.plotted(game, viewpoint), self.views.log(game, viewpoint)
        fighting = [unit.name for unit in _ours_first(units) if unit.status == "fighting"]
        focus = [name for name in ours if name in fighting] or fighting[:1]
        layout = overview if viewpoint.everything else action
        drag = {"type": "place"} if viewpoint.everything else None
        posts = tuple(
            (ship, station) for ship in game.ships_of(actor.id) for station in game.stations_of(actor.id, ship)
        )
        turn, side = last_finished(game.battle), game.side_of(actor.id)
        told = [event for _, events in steps for event in events if event.turn == turn]
        zones, backdrop = zone_views(game.battle, viewpoint), self.views.gallery(game, viewpoint).backdrop
        players = players_in(self.views.sitters(game, viewpoint))
        return {
            "plot": self._memo.get(
                ("plot", viewpoint, *focus),
                (units, zones, backdrop),
                lambda: render("parts/plot", plot=layout(units, focus, zones), helm=None, drag=drag, backdrop=backdrop),
            ),
            "recap": self._memo.get(
                ("recap", viewpoint, ours, posts, most_lines),
                (game.journal.id, turn, told, players),
                partial(_recap, game, told, ours, players, posts, most_lines, viewpoint.everything),
            ),
            "ending": self._memo.get(
                ("ending", side),
                (game.battle, game.seating, self.views.table.library.changes),
                partial(self._ending, game, side),
            ),
        }

    def _ending(self, game: Game, side: str | None) -> str:
        if game.battle.phase != "over":
            return ""
        gallery = self.views.gallery(game, Viewpoint(side))
        return render("parts/ending", ending=ending(game, side, gallery), name_of=self.views.table.name_of)

    def _cards(self, units: list[UnitView], viewpoint: Viewpoint) -> dict[str, str]:
        cards = {
            f"card-{element_id(unit.name)}": self._memo.render("parts/card", (unit.name, viewpoint), unit=unit)
            for unit in _ours_first(units)
        }
        return {"cards": self._memo.render("parts/placeholders", ("cards", viewpoint), ids=list(cards)), **cards}

    def _log(
        self, steps: list[tuple[int, list[Event]]], viewpoint: Viewpoint, ours: tuple[str, ...], finished: int
    ) -> dict[str, str]:
        """Each step is a few regions of its own, so that a page is sent only what is new."""
        entries: dict[tuple[int, int, str], list[Event]] = {}
        start = 0
        for number, events in steps:
            start = start if continues_volley(events[0]) else number  # real dice spread a volley over many steps
            for event in events if viewpoint.everything else (e for e in events if not is_chore(e, ours)):
                entries.setdefault((event.turn, start, _fold(event, ours)), []).append(event)
        turns: dict[int, dict[str, list[str]]] = {}
        regions = {}
        for (turn, number, fold), events in entries.items():
            turns.setdefault(turn, {}).setdefault(fold, []).append(id := f"log-{turn}-{number}-{fold}")
            regions[id] = self._memo.render("parts/events", (viewpoint, ours, id), events=events)
        return {"log": render("parts/log", turns=turns, finished=finished, gamemaster=viewpoint.everything), **regions}


def _recap(
    game: Game,
    events: list[Event],
    ours: tuple[str, ...],
    players: Players,
    posts: tuple[tuple[str, Station], ...],
    most: int,
    gamemaster: bool,
) -> str:
    own = [
        (station, line)
        for ship, station in posts
        for line in station_results(events, [ship, *game.battle.ships[ship].squadrons], station)
    ]
    told = {line: station for station, line in reversed(own)}
    return render(
        "parts/recap",
        battle=game.journal.id,
        turn=last_finished(game.battle),
        headline=headline(events, ours, players, game.battle.squadrons),
        own=[(station, line) for station, line in own if told[line] == station],
        lines=[line for line in summary(events, ours) if line not in told],
        most=most,
        gamemaster=gamemaster,
    )


def _fold(event: Event, ours: Collection[str]) -> str:
    if event.kind in _ORDERS:
        return "orders"
    concerns_us = not (ours and event.about) or is_news(event) or any(name in ours for name in event.about)
    return "ours" if concerns_us else "others"


def _ours_first(units: list[UnitView]) -> list[UnitView]:
    return sorted(units, key=lambda unit: (not unit.ours, unit.side_number))
