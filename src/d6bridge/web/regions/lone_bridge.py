"""The regions of a bridge by itself: on a phone, on the TV, and on the gamemaster's one screen."""

from d6bridge.rules.events import Event
from d6bridge.rules.facts.attempts import Tried
from d6bridge.rules.facts.lone_bridge import RollMade
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.stations import STATIONS
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.history import history
from d6bridge.table.ideas.handling import open_ideas
from d6bridge.table.people import WATCHER, Actor
from d6bridge.table.views.ideas import idea_view
from d6bridge.table.views.lone_bridge.bridges import BridgeView, bridge_status
from d6bridge.table.views.stations.roles import ROLES
from d6bridge.table.views.viewpoint import viewpoint_of
from d6bridge.web.regions.ideas import IdeaRegions
from d6bridge.web.regions.views import Views
from d6bridge.web.render import RenderMemo, element_id

ROLLS_SHOWN = 6


class BridgeRegions:
    def __init__(self, views: Views) -> None:
        self.views, self.table = views, views.table
        self._ideas = IdeaRegions()
        self._memo = RenderMemo()

    def play(self, game: Game, actor: Actor) -> dict[str, str]:
        bridges, status = self.views.bridges(game, actor), bridge_status(self.table, game, actor)
        gm, rolls = actor.is_gamemaster, self._rolls(game, actor)
        mine = [(bridge.name, s) for bridge in bridges for s in game.stations_of(actor.id, bridge.name)]
        calls = [(bridge.name, view) for bridge in bridges for view in bridge.calls]
        holder = game.seated(status.roll.ship).get(status.roll.station) if status.roll else None
        page = {
            "dice": self._memo.render(
                "bridge/dice",
                actor,
                gm=gm,
                status=status,
                waiting=bool(game.battle.pending) and bool(status.waiting_for),
                for_another=holder not in (None, actor.id),
                calls=calls,
                mine=mine,
                rolls=rolls if gm else [roll for roll in rolls[:1] if roll.turn == status.turn],
                several=len(bridges) > 1,
            )
        }
        ours = bridges[0].name
        if gm:
            unplayed = [station for station in STATIONS if game.seated(ours).get(station, actor.id) == actor.id]
            page |= {"ideas": self._ideas.rulings(game), "crises": self._ideas.crises(game, ours, unplayed)}
            return page | self._gamemaster(game, bridges)
        own = [station for _, station in mine]
        portraits = self.views.gallery(game, viewpoint_of(game, actor)).people
        return page | {
            "crises": self._ideas.crises(game, ours, own),
            "ideas": self._ideas.at_stations(game, actor, ours, own) if own else "",
            "heading": self._memo.render("bridge/heading", None, name=ours, turn=status.turn),
            "posts": self._memo.render("bridge/phone", actor, bridge=bridges[0], mine=own, portraits=portraits)
            if own
            else "",
            "crew": self._memo.render("bridge/seats", actor, bridge=bridges[0], mine=own, roles=ROLES) * bool(actor.id),
            "chain": self._memo.render("bridge/chain", None, bridge=bridges[0]),
            "rolls": self._memo.render("bridge/rolls", None, rolls=rolls, several=False),
        }

    def tv(self, game: Game) -> dict[str, str]:
        bridge, render = self.views.bridges(game, WATCHER)[0], self._memo.render
        ideas = [idea_view(game, idea) for idea in open_ideas(game) if idea.ruled and idea.ship == bridge.name]
        return {
            "heading": render("bridge/heading", None, name=bridge.name, turn=game.battle.turn),
            "chain": render("bridge/chain", None, bridge=bridge),
            "called": render("bridge/called", None, calls=bridge.calls, ideas=ideas),
            "rolls": render("bridge/rolls", None, rolls=self._rolls(game, WATCHER), several=False),
        }

    def _gamemaster(self, game: Game, bridges: list[BridgeView]) -> dict[str, str]:
        boards = {f"board-{element_id(bridge.name)}": bridge for bridge in bridges}
        catalog, render = self.table.catalog, self._memo.render
        return {
            "heading": render(
                "bridge/controls",
                None,
                name=game.battle.name,
                turn=game.battle.turn,
                history=history(game),
                can_repeat=any(bridge.repeatable for bridge in bridges),
                is_rolling=bool(game.battle.pending),
                unrolled=sum(len(bridge.calls) for bridge in bridges),
            ),
            "boards": render("parts/placeholders", None, ids=list(boards)),
            **{id: render("bridge/board", id, bridge=bridge) for id, bridge in boards.items()},
            "more": render(
                "bridge/more",
                None,
                sheets=catalog.own_first(Sheet),
                parties=catalog.own_first(Party),
                effects=game.battle.effects,
                ships=[bridge.name for bridge in bridges],
                real_dice=game.seating.real_dice,
            ),
        }

    def _rolls(self, game: Game, actor: Actor) -> list[Event]:
        """The latest first."""
        steps = self.views.log(game, viewpoint_of(game, actor))
        rolls = [event for _, events in steps for event in events if isinstance(event.fact, RollMade | Tried)]
        return rolls[::-1][:ROLLS_SHOWN]
