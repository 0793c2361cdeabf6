"""Views of the table, each worked out once for all who share it."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from d6bridge.errors import D6Error
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.events import Event
from d6bridge.store.galleries import gallery_of
from d6bridge.store.pictures import Gallery
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.history import history
from d6bridge.table.people import Actor
from d6bridge.table.table import Table
from d6bridge.table.views.crews import crew_views
from d6bridge.table.views.field import UnitView, unit_views
from d6bridge.table.views.ideas import idea_views
from d6bridge.table.views.lone_bridge.bridges import BridgeView, bridge_status, bridge_views
from d6bridge.table.views.memo import Memo
from d6bridge.table.views.mission import Mission, mission_of
from d6bridge.table.views.pictures import known_gallery, pictured
from d6bridge.table.views.sitters import Sitters, sitters
from d6bridge.table.views.stations.cache import StationViews
from d6bridge.table.views.status import status_of
from d6bridge.table.views.task import TaskView, task_odds, task_view
from d6bridge.table.views.viewpoint import Viewpoint, as_seen, heard, hidden_to, viewpoint_of


class Views:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.stations = StationViews()
        self._memo = Memo()

    def units(self, game: Game, viewpoint: Viewpoint) -> list[UnitView]:
        gallery = self.gallery(game, viewpoint)
        return self._memo.get(
            ("units", viewpoint),
            (game.battle, gallery),
            lambda: pictured(unit_views(as_seen(game.battle, viewpoint), viewpoint), gallery),
        )

    def gallery(self, game: Game, viewpoint: Viewpoint) -> Gallery:
        library, battle = self.table.library, game.battle
        inputs = (game.journal, library.changes, {unit.sheet.name for unit in battle.units()})
        whole = self._memo.get("gallery", inputs, lambda: gallery_of(library, game.journal, battle, self.campaign))
        if viewpoint.everything or whole == Gallery():
            return whole
        return self._memo.get(
            ("gallery", viewpoint), (whole, battle), lambda: known_gallery(whole, as_seen(battle, viewpoint))
        )

    def sitters(self, game: Game, viewpoint: Viewpoint) -> Sitters:
        ships = {unit.name for unit in self.units(game, viewpoint)}
        return sitters(game, self.table.lobby.players, ships, viewpoint, self.gallery(game, viewpoint).people)

    @property
    def campaign(self) -> Campaign | None:
        """The one that is open, unless it is damaged."""
        with suppress(D6Error):
            return self.table.campaigns.shown
        return None

    def plotted(self, game: Game, viewpoint: Viewpoint) -> list[UnitView]:
        """The units without what only their cards say, so that a slot or a modifier redraws no plot."""
        units = self.units(game, viewpoint)
        bare = partial(replace, slot=None, target=None, alarms=[], notes=[], orders=[])
        return self._memo.get(("plotted", viewpoint), units, lambda: [bare(unit) for unit in units])

    def log(self, game: Game, viewpoint: Viewpoint) -> list[tuple[int, list[Event]]]:
        """The latest steps that this viewpoint knows anything of, oldest first."""

        def listen() -> list[tuple[int, list[Event]]]:
            hidden = hidden_to(game.battle, viewpoint)
            steps = (
                (
                    number,
                    self._memo.get(
                        ("heard", viewpoint, number), (events, hidden), partial(heard, events, viewpoint, hidden)
                    ),
                )
                for number, events in game.recent
            )
            return [(number, events) for number, events in steps if events]

        return self._memo.get(("log", viewpoint), (game.recent, game.battle), listen)

    def mission(self, game: Game, viewpoint: Viewpoint) -> Mission:
        return self._memo.get(("mission", viewpoint), (game.journal, game.battle), partial(mission_of, game, viewpoint))

    def task(self, actor: Actor) -> TaskView:
        task = self.table.task
        terms = replace(task, rolls={}, players={})
        return task_view(self.table, actor, self._memo.get("task", terms, partial(task_odds, task)))

    def bridges(self, game: Game, actor: Actor) -> list[BridgeView]:
        return bridge_views(self.table, game, actor, self._memo)

    def everything(self, actor: Actor) -> dict[str, object]:
        """All that one person may see, for the JSON API."""
        table, game = self.table, self.table.game
        view: dict[str, object] = {"version": table.lobby.version, "name": actor.name or None, "task": self.task(actor)}
        if game is None:
            return view | {"status": None, "bridges": []}
        viewpoint = viewpoint_of(game, actor)
        view |= {
            "status": (bridge_status if game.battle.bridges else status_of)(table, game, actor),
            "bridges": self.bridges(game, actor),
            "ideas": idea_views(game, actor),
            "side": viewpoint.side,
            "mission": self.mission(game, viewpoint),
            "units": [] if game.battle.bridges else self.units(game, viewpoint),
            "crews": crew_views(table, game, actor),
            "stations": [] if game.battle.bridges else self.stations.of(game, actor),
            "log": [event.as_json() for _, events in self.log(game, viewpoint) for event in events],
        }
        return view | {"history": history(game)} if actor.is_gamemaster else view
