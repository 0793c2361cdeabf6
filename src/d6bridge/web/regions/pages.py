"""The regions that make up each live page. A page is sent only those that have changed."""

from functools import partial

from markupsafe import Markup

from d6bridge.advice.studies import Study, Trial
from d6bridge.formats.charts import trial_chart
from d6bridge.table.battle.flow import slot_choice
from d6bridge.table.battle.game import Game
from d6bridge.table.combined.task import parties_in
from d6bridge.table.people import WATCHER, Actor
from d6bridge.table.views.crews import crew_views
from d6bridge.table.views.status import Status, status_of
from d6bridge.table.views.viewpoint import viewpoint_of
from d6bridge.web.regions.consoles import Consoles
from d6bridge.web.regions.field import FIELD, TV, FieldRegions
from d6bridge.web.regions.gamemaster import GamemasterRegions
from d6bridge.web.regions.lone_bridge import BridgeRegions
from d6bridge.web.regions.views import Views
from d6bridge.web.render import RenderMemo, element_id, render

Page = dict[str, str]  # HTML by element id; a region that holds others comes before them

_CRAFT_UNFOLDED = 8


class Regions:
    def __init__(self, views: Views) -> None:
        self.views = views
        self.table = views.table
        self.field = FieldRegions(views)
        self.consoles = Consoles(views)
        self.gamemaster = GamemasterRegions(self.table)
        self.bridge = BridgeRegions(views)
        self._memo = RenderMemo()

    def layout(self, page: str) -> str:
        """The table's page and the TV are laid out afresh for a bridge by itself."""
        return "bridge" if page in ("play", "tv") and self.table.game and self.table.game.battle.bridges else ""

    def play(self, actor: Actor, *, sheets: bool = True) -> Page:
        """A player's page, or the gamemaster's. For one who has a seat, the list of seats counts as a sheet."""
        game = self.table.game
        call = self._task_call(actor)
        is_repair = bool(call and self.table.campaigns.showing.mending)
        page = {
            "greeting": self._memo.render(
                "parts/greeting", actor, actor=actor, waiting=not game, task=call, is_repair=is_repair
            )
        }
        if not game:
            return page | dict.fromkeys(
                ("status", *FIELD, "mission", "briefing", "prompt", "station-tabs", "stations", "seats"), ""
            )
        if game.battle.bridges:
            return page | self.bridge.play(game, actor)
        status = status_of(self.table, game, actor)
        page |= {"prompt": self._prompt(game, actor, status)} | self.consoles.page(game, actor, status, sheets)
        if sheets or actor.is_gamemaster or not game.ships_of(actor.id):
            readiness = [(draft.turn, draft.ready) for draft in game.drafts.values()]
            seating = (game.journal, game.battle, game.seating, self.table.lobby.players, readiness)
            page |= self._memo.get(("seats", actor), seating, partial(self._seats, game, actor))
        if actor.is_gamemaster:
            page |= self.gamemaster.page(game, status)
        heading = self._heading(game, actor, status)
        # Until the battle begins, a phone has the briefing at the station, and not only beside the plot.
        briefing = heading["mission"] if not game.has_begun and not actor.is_gamemaster else ""
        return heading | {"briefing": briefing} | self.field.page(game, actor) | page

    def tv(self) -> Page:
        if not (game := self.table.game):
            return dict.fromkeys(("status", "mission", *TV), "")
        if game.battle.bridges:
            return self.bridge.tv(game)
        return self._heading(game, WATCHER, status_of(self.table, game, WATCHER)) | self.field.tv(game)

    def team(self, actor: Actor) -> Page:
        parties = parties_in(self.table.catalog) if actor.is_gamemaster else []
        return {
            "task": self._memo.render("parts/task", actor, view=self.views.task(actor), actor=actor, parties=parties)
        }

    def fairness(self, study: Study | None) -> Page:
        return {"fairness": render("parts/fairness", study=study, chart=self._chart)}

    def _chart(self, trial: Trial) -> Markup:
        return Markup(trial_chart(trial))

    def _heading(self, game: Game, actor: Actor, status: Status) -> Page:
        viewpoint = viewpoint_of(game, actor)
        mission = self.views.mission(game, viewpoint)
        left = min(filter(None, (objective.turns_left for objective in mission.objectives)), default=None)
        told = {field: getattr(status, field) for field in ("battle", "turn", "phase", "text")}
        return {
            "status": self._memo.render(
                "parts/status", (viewpoint, status.text), status=told, last_turn=left and status.turn + left - 1
            ),
            "mission": self._memo.render(
                "parts/mission", viewpoint, mission=mission, gm=actor.is_gamemaster, opening=not game.has_begun
            ),
        }

    def _prompt(self, game: Game, actor: Actor, status: Status) -> str:
        if not (status.roll or status.slots or status.last_roll):
            return ""
        for_another = status.roll and status.roll.station not in game.stations_of(actor.id, status.roll.ship)
        asks_once = not game.seating.preferences_of(actor.id).slot
        return self._memo.render("parts/prompt", actor, status=status, for_another=for_another, asks_once=asks_once)

    def _seats(self, game: Game, actor: Actor) -> Page:
        if not actor.id or game.battle.phase == "over":
            return {"seats": ""}
        views = crew_views(self.table, game, actor, self._memo)
        crews = {f"crew-{element_id(crew.ship)}": crew for crew in views if crew.open}
        gm, seated = actor.is_gamemaster, game.ships_of(actor.id)
        commanded = (
            ship for ship in seated if game.battle.ships[ship].crew.in_command in game.stations_of(actor.id, ship)
        )
        page = {
            "seats": self._memo.render(
                "parts/seats",
                actor,
                ids=list(crews),
                seated=bool(seated),
                gm=gm,
                locked=game.seating.seats_locked,
                preferences=game.seating.preferences_of(actor.id),
                real_dice=game.seating.real_dice,
                slot=next((slot_choice(game, ship) for ship in commanded), None),
            )
        }
        for place, (id, crew) in enumerate(crews.items()):
            # A ship's seats look the same to every player who has none of them.
            viewer = actor if gm or crew.ship in seated else None
            unfolded = not place or (crew.small_craft and not gm and place < _CRAFT_UNFOLDED)
            page[id] = self._memo.render("parts/crew", (id, viewer, unfolded), crew=crew, gm=gm, unfolded=unfolded)
        return page

    def _task_call(self, actor: Actor) -> str | None:
        """The name of the combined action that is waiting for this player's roll, if one is."""
        task = self.table.task
        owes = (
            name
            for name, id in task.players.items()
            if id == actor.id and name in task.helping and name not in task.rolls
        )
        return task.name if next(owes, None) else None
